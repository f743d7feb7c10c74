// Package prove finds the checks of a suite that cannot fail.
//
// It runs the suite, then each passing sequence once for each of its input steps with that step left out, and
// then the suite again. The last run shows which sequences are steadily green, what each step that nothing
// missed changes on the page, and whether the targets that are expected to be absent ever match.
// A sequence that gets a suggestion runs once more, since one run cannot tell a text that lasts from a random one.
package prove

import (
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"sync"

	"seq/interp"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/lang/check"
	"seq/lang/diag"
)

// Options say how a suite is proved.
type Options struct {
	// Shard, if set, takes a part of the findings to look for. Each shard still runs the whole suite twice.
	Shard *suite.Shard
	// Progress is told that a run of a stage has ended.
	Progress func(stage Stage, done, total int)
}

// Stage is a part of the work.
type Stage string

// The stages, in order.
const (
	FirstRun   Stage = "running the suite"
	Omitting   Stage = "leaving out each input step"
	LastRun    Stage = "running the suite again"
	Confirming Stage = "confirming the suggestions"
)

// prover is one proof in progress. The runner calls it from several goroutines.
type prover struct {
	Options
	runner *batch.Runner
	plan   *batch.Plan

	mu     sync.Mutex
	result Result
	// passed holds the first run of each case that has not failed since, by its ID.
	passed   map[string]*interp.Result
	actions  []*action
	absences absences
}

// Run proves a plan's cases. An error means that it could not be done.
func Run(ctx context.Context, runner *batch.Runner, plan *batch.Plan, options Options) (*Result, error) {
	p := &prover{Options: options, runner: runner, plan: plan, passed: map[string]*interp.Result{}}
	if err := p.inSuite(ctx, p.runAndOmit); err != nil {
		return nil, err
	}
	if err := p.inSuite(ctx, p.runAgain); err != nil {
		return nil, err
	}
	if len(p.passed)+len(p.result.Unsteady) == 0 {
		return nil, errors.New("there is nothing to prove: every sequence is skipped, or known to fail")
	}
	for _, action := range p.actions {
		p.result.Steps++
		if p.isUnchecked(action) {
			p.add(action.place, action.finding())
		}
	}
	for _, absence := range p.absences.neverMatched(p.passed) {
		if p.isOurs(absence.place) {
			p.add(absence.place, absence.finding())
		}
	}
	diag.Sort(p.result.Findings)
	p.result.Sequences = len(p.passed)
	return &p.result, nil
}

// inSuite does work between the suite's setups and their teardown.
func (p *prover) inSuite(ctx context.Context, work func(context.Context, *suite.Runner)) error {
	runner, err := p.runner.Start(ctx, p.plan)
	if err != nil {
		return err
	}
	runner.Halts = func(*suite.Outcome) bool { return p.runner.Pool.Unavailable() != nil }
	work(ctx, runner)
	runner.Listener = nil
	runner.Finish(ctx)
	if err := p.runner.Pool.Unavailable(); err != nil {
		return err
	}
	return ctx.Err()
}

// run carries out the cases of a stage, and hands on their outcomes one at a time.
func (p *prover) run(ctx context.Context, runner *suite.Runner, stage Stage, cases []*suite.Case, ended func(*suite.Outcome)) {
	done := 0
	runner.Listener = func(event suite.Event) {
		if event.Outcome == nil || event.Case.Trial == nil {
			return
		}
		done++
		p.Progress(stage, done, len(cases))
		p.mu.Lock()
		defer p.mu.Unlock()
		ended(event.Outcome)
	}
	runner.RunMore(ctx, cases)
}

func (p *prover) runAndOmit(ctx context.Context, runner *suite.Runner) {
	var plain []*suite.Case
	for _, c := range p.plan.Cases {
		// One that is known to fail has nothing to prove.
		if c.Sequence.Fails == "" {
			plain = append(plain, c.InTrial(&interp.Trial{}))
		}
	}
	p.run(ctx, runner, FirstRun, plain, func(outcome *suite.Outcome) {
		if p.noteVerdict(outcome) {
			p.passed[outcome.ID] = outcome.Result
		}
	})
	p.findActions()
	tries, actionOf := p.tries()
	runner.Skips = func(try *suite.Case) bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return len(actionOf[try].missedBy) > 0
	}
	p.run(ctx, runner, Omitting, tries, func(outcome *suite.Outcome) {
		if len(outcome.Result.Steps) > 0 {
			p.result.Tries++
		}
		if action := actionOf[outcome.Case]; outcome.Result.Status == interp.Passed {
			action.passedWithout = append(action.passedWithout, outcome.ID)
		} else {
			action.missedBy = append(action.missedBy, outcome.ID)
		}
	})
}

// noteVerdict reports whether a run with no step left out has passed.
func (p *prover) noteVerdict(outcome *suite.Outcome) bool {
	if outcome.Result.Status == interp.Failed {
		p.result.Unsteady = append(p.result.Unsteady, outcome)
	}
	return outcome.Result.Status == interp.Passed
}

func (p *prover) runAgain(ctx context.Context, runner *suite.Runner) {
	for id, result := range p.passed {
		p.absences.note(id, result)
	}
	trial := &interp.Trial{Around: p.examine, Watch: p.absences.targets(), Matched: p.absences.noteMatch}
	var again []*suite.Case
	for _, c := range p.plan.Cases {
		if p.passed[c.ID] != nil {
			again = append(again, c.InTrial(trial))
		}
	}
	p.run(ctx, runner, LastRun, again, func(outcome *suite.Outcome) {
		if p.noteVerdict(outcome) {
			p.absences.confirm(outcome.Result)
		} else {
			delete(p.passed, outcome.ID)
		}
	})
	p.confirmEffects(ctx, runner)
}

// confirmEffects examines the unchecked steps in one more run of the sequences that reach them.
func (p *prover) confirmEffects(ctx context.Context, runner *suite.Runner) {
	var once []*suite.Case
	for _, c := range p.plan.Cases {
		hasSuggestion := func(a *action) bool {
			return slices.Contains(a.cases, c) && p.isUnchecked(a) && a.lastingEffect() != ""
		}
		if p.passed[c.ID] != nil && slices.ContainsFunc(p.actions, hasSuggestion) {
			once = append(once, c.InTrial(&interp.Trial{Around: p.examine}))
		}
	}
	p.run(ctx, runner, Confirming, once, func(outcome *suite.Outcome) {
		if !p.noteVerdict(outcome) {
			delete(p.passed, outcome.ID)
		}
	})
}

// add keeps a finding, unless a comment or seq.toml turns it off.
func (p *prover) add(place interp.Place, finding diag.Diagnostic) {
	p.result.Findings = append(p.result.Findings, p.adjusted(place, finding)...)
}

func (p *prover) adjusted(place interp.Place, finding diag.Diagnostic) []diag.Diagnostic {
	file := place.Sequence.File
	finding.Source, finding.Span, finding.Severity = file.Source, place.Span, diag.Warning
	return check.Adjust(file, []diag.Diagnostic{finding}, p.plan.Loader.FileOf(file).Workspace.Config.Warnings)
}

// isOurs reports whether a step belongs to this shard. It goes by the step's text, which is the same on every machine.
func (p *prover) isOurs(place interp.Place) bool {
	if p.Shard == nil {
		return true
	}
	sum := crc32.ChecksumIEEE([]byte(place.Sequence.Name.Text + "\n" + place.Source().Slice(place.Span)))
	return int(sum)%p.Shard.Total+1 == p.Shard.Index
}
