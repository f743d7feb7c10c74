package live

import (
	"context"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/syntax"
)

// Reason says why a run has paused.
type Reason string

// The reasons.
const (
	AtStep       Reason = "step"
	AtBreakpoint Reason = "breakpoint"
	AtFailure    Reason = "failure"
	AtEnd        Reason = "end"
)

// Pause is one halt of a run. Its methods fail with NOT_PAUSED once it is over.
type Pause struct {
	Reason Reason
	// Stop has no Step at the end of the run, nor at a failure of its declarations. Its Scope is for this package.
	interp.Stop
	Failure *interp.Failure

	run *Run
	ctx context.Context
	end context.CancelFunc
	// again is set when the failed step is to be tried once more.
	again bool
	// marked is the page in which a locator's matches are shown.
	marked *page.Tab
}

// Motion says whether a run that was resumed stops at a step. Begun counts the top-level steps that have started.
type Motion func(stop interp.Stop, begun int) bool

// Into stops at the very next step, wherever that is.
func Into(interp.Stop, int) bool { return true }

// Past stops at the first top-level step after the one of that number.
func Past(number int) Motion {
	return func(stop interp.Stop, _ int) bool { return isTop(stop) && stop.Number > number }
}

func isTop(stop interp.Stop) bool { return stop.Depth == 0 && !stop.Teardown }

// Over stops at the next step that is not inside a call which starts here. It does enter blocks.
func (p *Pause) Over() Motion {
	calls := len(p.Scope.Calls())
	return func(stop interp.Stop, _ int) bool { return len(stop.Scope.Calls()) <= calls }
}

// Out stops once the call that the pause is in has returned.
func (p *Pause) Out() Motion {
	calls := len(p.Scope.Calls())
	return func(stop interp.Stop, _ int) bool { return len(stop.Scope.Calls()) < calls }
}

// Steps stops after that many top-level steps, of which the one that the pause is in is the first.
func (p *Pause) Steps(count int) Motion {
	p.run.mu.Lock()
	goal := p.run.begun + count
	p.run.mu.Unlock()
	if p.Depth > 0 {
		goal--
	}
	return func(stop interp.Stop, begun int) bool { return isTop(stop) && begun >= goal }
}

// withScope does work that needs the paused run's scope. The work is cancelled if the run is.
func (p *Pause) withScope(ctx context.Context, work func(context.Context) error) error {
	p.run.scopeMu.Lock()
	defer p.run.scopeMu.Unlock()
	if p.ctx.Err() != nil {
		return fault.New(fault.NotPaused, "the run is not paused there any more")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.ctx, cancel)()
	return work(ctx)
}

// Resume goes on to where the motion leads, or without one to the next breakpoint. It takes up any
// edit to the run's files, and tries a failed step again. If an edited file cannot be read, the run stays paused.
func (p *Pause) Resume(motion Motion) error {
	return p.withScope(context.Background(), func(context.Context) error {
		if p.Failure != nil && p.Step == nil {
			return fault.New(fault.BadArgs, "the run failed before its first step, so there is none to try again").
				WithNext("End this run, and start another.")
		}
		before := len(p.run.edits.newest(p.run.Sequence).Steps)
		if err := p.reload(); err != nil {
			return err
		}
		if added := len(p.run.edits.newest(p.run.Sequence).Steps) - before; added > 0 && p.Reason == AtEnd {
			return fault.New(fault.BadArgs, "the file has gained %s, which this run is past and has not run", diag.Count(added, "step")).
				WithNext("Start another run to try that. Going on again ends this one.")
		}
		p.leave(motion, p.Failure != nil)
		return nil
	})
}

// reload takes up the edits to the run's files, and the secrets that they spell.
func (p *Pause) reload() error {
	edits := p.run.edits
	if err := edits.reload(); err != nil {
		return err
	}
	if edited := edits.newest(p.run.Sequence); edits.loader != nil {
		p.Scope.KeepSecretsIn(edited, edits.loader)
	}
	return nil
}

// Continue is Resume without a motion, except that it lets a failure stand.
func (p *Pause) Continue() error {
	if p.Failure == nil {
		return p.Resume(nil)
	}
	return p.withScope(context.Background(), func(context.Context) error {
		p.leave(nil, false)
		return nil
	})
}

func (p *Pause) leave(motion Motion, again bool) {
	r := p.run
	p.unmark(p.ctx)
	p.again = again
	r.update(func() {
		r.motion, r.state.Pause = motion, nil
		r.leaving = p.Step != nil && (p.Failure == nil || again)
		p.end()
	})
}

// Where is the place of the pause in the newest text of its file.
func (p *Pause) Where() interp.Place {
	switch {
	case p.Step != nil:
		place, _ := p.run.edits.latest(p.Place, p.Step)
		return place
	case p.Reason == AtEnd:
		return endOf(p.run.edits.newest(p.Place.Sequence))
	}
	return p.Place
}

// Stack lists the place of the pause, and then the `run` steps that led there.
func (p *Pause) Stack() []interp.Place { return append([]interp.Place{p.Where()}, p.Scope.Calls()...) }

// Mask hides the run's secrets in a text. It works after the pause too.
func (p *Pause) Mask(text string) string { return p.Scope.Mask(text) }

// KeepSecretsOf masks the secrets of a run that is over here too, since a page that it has left may show them.
func (p *Pause) KeepSecretsOf(ended *Run) { p.Scope.KeepSecretsOf(ended.top) }

// Variables returns all that a step here can read, with secrets masked.
func (p *Pause) Variables() (variables *value.Object, err error) {
	err = p.withScope(context.Background(), func(context.Context) error {
		variables = p.Scope.Variables()
		return nil
	})
	return variables, err
}

// Pages returns the run's browsers and tabs by key, after handing them to change, if that is set.
func (p *Pause) Pages(change func(map[string]interp.Connection)) (pages map[string]interp.Connection, err error) {
	err = p.withScope(context.Background(), func(context.Context) error {
		pages = p.Scope.Pages()
		if change != nil {
			change(pages)
			p.Scope.SetPages(pages)
		}
		return nil
	})
	return pages, err
}

// Page returns the page that a step here would go to.
func (p *Pause) Page(ctx context.Context) (page interp.Page, err error) {
	err = p.withScope(ctx, func(ctx context.Context) (err error) {
		page, err = p.Scope.Page(ctx)
		return err
	})
	return page, err
}

// VariableWith names a variable that holds a text, which may be a secret; "" if none does.
func (p *Pause) VariableWith(text string) string {
	variables, _ := p.Variables()
	for name, v := range variables.All() {
		if _, isText := v.(string); !isText || !syntax.IsName(name) {
			continue
		}
		if reply, _ := p.Evaluate(p.ctx, name+" == "+syntax.Quote(text)); reply.Value == true {
			return name
		}
	}
	return ""
}
