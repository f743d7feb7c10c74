package live

import (
	"context"
	"errors"
	"fmt"

	"seq/interp"
)

// Insert writes steps that were run by hand into the file, at the place of the pause. This run does not run them again.
func (p *Pause) Insert(steps []string) error {
	return p.withScope(context.Background(), func(context.Context) error {
		edits := p.run.edits
		if err := p.reload(); err != nil {
			return err
		}
		place, above := p.Where(), p.Step
		if above != nil {
			_, above = edits.latest(p.Place, p.Step)
		}
		switch {
		case IsJSON(place.Source().Path):
			return fmt.Errorf("%s is JSON; `seq import` makes a .seq file of it", place.Source().Path)
		case above == nil && p.Reason != AtEnd:
			return errors.New("the run is not paused at a step that the file has")
		}
		text, err := InsertSteps(place.Sequence, above, steps)
		if err == nil {
			err = Replace(place.Source(), text)
		}
		if err != nil {
			return err
		}
		return edits.absorb(p.Place, p.Step, len(steps))
	})
}

// Inserted says that the file has just gained steps that were run by hand already, after the top-level
// step of that number, which is one that the run is past.
func (p *Pause) Inserted(after, count int) error {
	return p.withScope(context.Background(), func(context.Context) error {
		sequence := p.run.edits.newest(p.run.Sequence)
		if after >= len(sequence.Steps) {
			return nil
		}
		return p.run.edits.absorb(interp.Place{Sequence: sequence}, sequence.Steps[after], count)
	})
}
