package live

import (
	"slices"
	"sync"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// edits follows the files of a run, and says what each new text has made of the steps of the one before.
// A step of an old text leads through one revision for each edit to those of the newest.
type edits struct {
	loader      *workspace.Loader
	breakpoints *Breakpoints

	mu sync.Mutex
	// files holds the newest text that was taken up of each, by the path of its source.
	files     map[string]*ir.File
	revisions map[ir.Step]*interp.Revision
	// done holds the steps that were put into a file after they had been run by hand. Each is passed over once.
	done map[ir.Step]bool
}

func newEdits(loader *workspace.Loader, sequence *ir.Sequence, breakpoints *Breakpoints) *edits {
	e := &edits{
		loader: loader, breakpoints: breakpoints,
		files: map[string]*ir.File{}, revisions: map[ir.Step]*interp.Revision{}, done: map[ir.Step]bool{},
	}
	if loader != nil {
		e.watch(sequence)
	}
	return e
}

func (e *edits) watch(roots ...*ir.Sequence) {
	for _, sequence := range ir.Reachable(e.loader, roots...) {
		if path := sequence.File.Source.Path; e.files[path] == nil {
			e.files[path] = sequence.File
		}
	}
}

func (e *edits) revised(step ir.Step) *interp.Revision {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.done[step] {
		delete(e.done, step)
		return &interp.Revision{Sequence: &ir.Sequence{}}
	}
	return e.revisions[step]
}

// latest follows a step to the newest text. If an edit removed it, the result is the place where it was last seen, and no step.
func (e *edits) latest(place interp.Place, step ir.Step) (interp.Place, ir.Step) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for revision := e.revisions[step]; revision != nil; revision = e.revisions[step] {
		if len(revision.Instead) == 0 {
			return place, nil
		}
		step = revision.Instead[len(revision.Instead)-1]
		place = interp.Place{Sequence: revision.Sequence, Span: step.Info().Head}
	}
	return place, step
}

// newest returns what has become of a sequence in the newest text of its file.
func (e *edits) newest(sequence *ir.Sequence) *ir.Sequence {
	e.mu.Lock()
	defer e.mu.Unlock()
	if file := e.files[sequence.File.Source.Path]; file != nil {
		if found := counterpart(sequence, file); found != nil {
			return found
		}
	}
	return sequence
}

// counterpart returns the sequence of the same name in an edited file or, if it was renamed, the one in its place.
func counterpart(sequence *ir.Sequence, edited *ir.File) *ir.Sequence {
	if found := edited.Named(sequence.Name.Text); found != nil {
		return found
	}
	old := sequence.File
	at := slices.Index(old.Sequences, old.Named(sequence.Name.Text))
	if at >= 0 && len(edited.Sequences) == len(old.Sequences) && old.Named(edited.Sequences[at].Name.Text) == nil {
		return edited.Sequences[at]
	}
	return nil
}

// reload takes up every file that has changed. One that is gone or empty, as while it is being written, stays as it was.
func (e *edits) reload() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	var changed []*ir.File
	for path, known := range e.files {
		if source, _, err := fileio.ReadSource(path); err == nil && source.Text != "" && source.Text != e.loader.Open(path).Source.Text {
			e.loader.Changed(path)
		}
		file := e.loader.Open(path)
		if file.Source.Text == known.Source.Text || file.Source.Text == "" {
			continue
		}
		if diag.HasErrors(file.Diagnostics) {
			return &Mistakes{file.Diagnostics}
		}
		changed = append(changed, file.IR)
	}
	for _, file := range changed {
		e.adopt(file)
	}
	return nil
}

func (e *edits) adopt(file *ir.File) {
	path := file.Source.Path
	old := e.files[path]
	e.files[path] = file
	lines := map[int]int{}
	for _, before := range old.Sequences {
		after := counterpart(before, file)
		if after == nil {
			continue
		}
		e.align(after, before.Steps, after.Steps)
		e.align(after, before.Teardown, after.Teardown)
		for step := range ir.AllSteps(before.Steps, before.Teardown) {
			if revision := e.revisions[step]; revision != nil && len(revision.Instead) > 0 {
				successor := revision.Instead[len(revision.Instead)-1]
				lines[old.Source.Line(step.Info().Head.Start)] = file.Source.Line(successor.Info().Head.Start)
			}
		}
	}
	e.breakpoints.move(path, lines)
	e.watch(file.Sequences...)
}

// align revises each step of an old block. One whose head is unchanged keeps its identity, and takes
// with it the new steps directly above. Between two such, changed steps pair off from the bottom.
func (e *edits) align(sequence *ir.Sequence, old, edited []ir.Step) {
	pairs := append(commonSubsequence(headlines(old), headlines(edited)), [2]int{len(old), len(edited)})
	i, j := 0, 0
	for _, pair := range pairs {
		gone, added := old[i:pair[0]], edited[j:pair[1]]
		for k := len(gone) - 1; k >= 0; k-- {
			share := min(len(added), 1)
			if k == 0 {
				share = len(added)
			}
			e.revise(sequence, gone[k], added[len(added)-share:])
			added = added[:len(added)-share]
		}
		i, j = pair[0], pair[1]
		switch {
		case i < len(old):
			e.revise(sequence, old[i], edited[j-len(added):j+1])
		case i > 0:
			e.revisions[old[i-1]].After = added
		}
		i, j = i+1, j+1
	}
}

func (e *edits) revise(sequence *ir.Sequence, step ir.Step, instead []ir.Step) {
	e.revisions[step] = &interp.Revision{Sequence: sequence, Instead: instead}
	if len(instead) == 0 {
		return
	}
	// The run may be inside the old step, and then meets the steps of its blocks one by one.
	if old, edited := ir.Blocks(step), ir.Blocks(instead[len(instead)-1]); len(old) == len(edited) {
		for i := range old {
			e.align(sequence, old[i], edited[i])
		}
	}
}

func headlines(steps []ir.Step) []string {
	texts := make([]string, len(steps))
	for i, step := range steps {
		texts[i] = interp.Headline(step)
	}
	return texts
}

// absorb takes up an edit that has put, ahead of the step, that many others which were already run by hand.
// It is told where they are, since steps that look alike cannot be told apart.
func (e *edits) absorb(at interp.Place, step ir.Step, count int) error {
	_, step = e.latest(at, step)
	block, index := blockOf(e.newest(at.Sequence), step)
	if err := e.reload(); err != nil || block == nil {
		return err
	}
	place, successor := e.latest(at, step)
	edited, _ := blockOf(place.Sequence, successor)
	if len(edited) != len(block)+count {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for i, old := range block {
		from, to := i, i+1
		if i >= index {
			to += count
		}
		if i > index {
			from += count
		}
		e.revise(place.Sequence, old, edited[from:to])
	}
	for _, added := range edited[index : index+count] {
		e.done[added] = true
	}
	return nil
}

// blockOf returns the block that holds a step, and its place there.
func blockOf(sequence *ir.Sequence, step ir.Step) ([]ir.Step, int) {
	blocks := [][]ir.Step{sequence.Steps, sequence.Teardown}
	for outer := range ir.AllSteps(blocks[0], blocks[1]) {
		blocks = append(blocks, ir.Blocks(outer)...)
	}
	for _, block := range blocks {
		if i := slices.Index(block, step); i >= 0 {
			return block, i
		}
	}
	return nil, 0
}
