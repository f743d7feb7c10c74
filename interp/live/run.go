// Package live is a run that can be paused, stepped and added to, with a history of what was added.
// The prompt, the debug adapter and the MCP server are its front ends.
//
// A run plays on a goroutine of its own. At a pause that goroutine waits inside the interpreter,
// and lends its scope to one caller at a time until the run is resumed or cancelled.
package live

import (
	"context"
	"sync"

	"seq/interp"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Plan says where a run pauses.
type Plan struct {
	// Motion leads to the first pause. Without one, only breakpoints and failures pause the run.
	Motion      Motion
	Breakpoints *Breakpoints
	// Catches, if set, chooses the failures to pause at.
	Catches func(interp.Stop, *interp.Failure) bool
	// HoldsAtEnd pauses a run that has passed ahead of its teardown.
	HoldsAtEnd bool
	// KeepsFailure leaves a run failed even if the step passed when it was tried again.
	KeepsFailure bool
	// KeepsOrigins sends a step that is run by hand to the very URL that it spells, unless it calls a sequence.
	KeepsOrigins bool
	// Pages are browsers and tabs that are open already, by key.
	Pages map[string]interp.Connection
	// SecretsOf, if set, is another run's pause, whose secrets those pages may show.
	SecretsOf *Pause
	// Loader, if set, has read the run's files. An edit to one of them then counts from the next resumption.
	Loader *workspace.Loader
}

// AnyFailure is the Plan.Catches that pauses at every failure.
func AnyFailure(interp.Stop, *interp.Failure) bool { return true }

// Run is one run of a sequence. Its methods are safe for concurrent use.
type Run struct {
	Sequence *ir.Sequence

	plan    Plan
	options interp.Options
	edits   *edits
	// top is the scope of the top-level steps, once they have begun.
	top    *interp.Scope
	ctx    context.Context
	cancel context.CancelFunc
	// scopeMu is held by whoever uses the scope of a pause.
	scopeMu sync.Mutex
	// caught is the last failure that the run paused at, and first the first outside a teardown.
	caught, first *interp.Failure

	mu      sync.Mutex
	state   State
	changed chan struct{}
	motion  Motion
	// leaving is set from a resumption until a step starts, so that the run does not stop where it stands.
	leaving bool
	// begun counts the top-level steps that have started.
	begun int
}

// State is where a run stands. If it has neither a Pause nor a Result, it is running.
type State struct {
	Pause  *Pause
	Result *interp.Result
	// Number and Text are those of the step that started last.
	Number int
	Text   string
	// Cancelled is set once Cancel has been called.
	Cancelled bool
	// Pages holds the browsers and tabs that the run had at its end.
	Pages map[string]interp.Connection
}

// Start begins a run. It ends, with its teardown and the closing of its browsers, when its steps
// are done, when it is cancelled, or when ctx ends.
func Start(ctx context.Context, sequence *ir.Sequence, options interp.Options, plan Plan) *Run {
	r := &Run{Sequence: sequence, plan: plan, options: options, motion: plan.Motion, changed: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.edits = newEdits(plan.Loader, sequence, plan.Breakpoints)
	listener := options.Listener
	options.Debugger, options.Listener = debugger{r}, func(event interp.Event) {
		r.follow(event)
		if listener != nil {
			listener(event)
		}
	}
	go r.play(options)
	return r
}

func (r *Run) play(options interp.Options) {
	defer r.cancel()
	session := interp.NewSession(r.Sequence, options)
	top := session.Scope()
	r.update(func() { r.top = top })
	top.SetPages(r.plan.Pages)
	if r.plan.SecretsOf != nil {
		top.KeepSecretsOf(r.plan.SecretsOf.Scope)
	}
	result := session.Play(r.ctx)
	switch {
	case result.Status == interp.Failed && result.Failure != r.caught && r.catches(interp.Stop{Scope: top}, result.Failure):
		r.hold(&Pause{Reason: AtFailure, Stop: interp.Stop{Scope: top, Place: result.Failure.Place}, Failure: result.Failure})
	case result.Status == interp.Passed && r.plan.HoldsAtEnd:
		r.hold(&Pause{Reason: AtEnd, Stop: interp.Stop{Scope: top, Place: endOf(r.Sequence)}})
	}
	if r.plan.KeepsFailure && r.first != nil && result.Status != interp.Failed {
		result.Status, result.Failure = interp.Failed, r.first
	}
	session.End(r.ctx)
	r.update(func() { r.state.Result, r.state.Pages = result, top.Pages() })
}

// endOf is the closing brace of a sequence.
func endOf(sequence *ir.Sequence) interp.Place {
	place := interp.Place{Sequence: sequence, Span: sequence.Span}
	place.Span.Start = max(place.Span.End-1, 0)
	return place
}

func (r *Run) catches(stop interp.Stop, failure *interp.Failure) bool {
	return r.plan.Catches != nil && r.plan.Catches(stop, failure) && !r.ending()
}

// ending reports whether the run has been told to end, after which it pauses no more.
func (r *Run) ending() bool { return r.State().Cancelled || r.ctx.Err() != nil }

func (r *Run) follow(event interp.Event) {
	if event.Kind != interp.StepStarted {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.leaving, r.state.Number, r.state.Text = false, event.Step.Number, event.Step.Text
	if event.Step.Depth == 0 && !event.Step.Teardown {
		r.begun++
	}
}

// update changes the state, and wakes those who wait for that.
func (r *Run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	close(r.changed)
	r.changed = make(chan struct{})
}

// State returns where the run stands.
func (r *Run) State() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

// Mask hides the secrets that the run has met so far.
func (r *Run) Mask(text string) string {
	r.mu.Lock()
	top := r.top
	r.mu.Unlock()
	if top == nil {
		return text
	}
	return top.Mask(text)
}

// Wait returns the state once the run has paused or ended, or once ctx has ended.
func (r *Run) Wait(ctx context.Context) State {
	return r.await(ctx, func(s State) bool { return s.Pause != nil || s.Result != nil })
}

// WaitPast returns once a pause is over.
func (r *Run) WaitPast(pause *Pause) {
	r.await(context.Background(), func(s State) bool { return s.Pause != pause })
}

// Result waits for the end of the run, and returns its record.
func (r *Run) Result() *interp.Result {
	return r.await(context.Background(), func(s State) bool { return s.Result != nil }).Result
}

func (r *Run) await(ctx context.Context, reached func(State) bool) State {
	for {
		r.mu.Lock()
		state, changed := r.state, r.changed
		r.mu.Unlock()
		if reached(state) {
			return state
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return state
		}
	}
}

// Interrupt has a running run pause ahead of its next step.
func (r *Run) Interrupt() { r.update(func() { r.motion = Into }) }

// Cancel ends the run without waiting for that. Its teardown runs, and pauses nowhere.
// A run that is paused at a failure ends as failed, and one that is paused at its end as passed.
func (r *Run) Cancel() {
	r.update(func() {
		pause := r.state.Pause
		if r.state.Result != nil {
			return
		}
		r.state.Cancelled, r.state.Pause = true, nil
		if pause == nil || pause.Teardown || pause.Reason != AtFailure && pause.Reason != AtEnd {
			r.cancel()
		}
		if pause != nil {
			pause.end()
		}
	})
}

// debugger is a run as the interpreter sees it.
type debugger struct{ *Run }

func (d debugger) Stops(ctx context.Context, stop interp.Stop) bool {
	return !d.ending() && d.reasonFor(ctx, stop) != ""
}

func (r *Run) reasonFor(ctx context.Context, stop interp.Stop) Reason {
	r.mu.Lock()
	motion, leaving, begun := r.motion, r.leaving, r.begun
	r.mu.Unlock()
	switch {
	case leaving:
	case r.plan.Breakpoints.hit(ctx, stop):
		return AtBreakpoint
	case motion != nil && motion(stop, begun):
		return AtStep
	}
	return ""
}

func (d debugger) Hold(stop interp.Stop) {
	if reason := d.reasonFor(d.ctx, stop); reason != "" {
		d.hold(&Pause{Reason: reason, Stop: stop})
	}
}

func (d debugger) Failed(stop interp.Stop, failure *interp.Failure) bool {
	if !d.catches(stop, failure) {
		return false
	}
	d.caught = failure
	if d.first == nil && !stop.Teardown {
		d.first = failure
	}
	pause := &Pause{Reason: AtFailure, Stop: stop, Failure: failure}
	d.hold(pause)
	return pause.again
}

func (d debugger) Revised(step ir.Step) *interp.Revision { return d.edits.revised(step) }

// hold publishes a pause, and returns when it is over and nobody is using its scope.
func (r *Run) hold(pause *Pause) {
	pause.run = r
	pause.ctx, pause.end = context.WithCancel(r.ctx)
	defer pause.end()
	r.update(func() {
		if r.state.Cancelled {
			pause.end()
		} else {
			r.state.Pause = pause
		}
	})
	<-pause.ctx.Done()
	r.scopeMu.Lock()
	defer r.scopeMu.Unlock()
	r.update(func() { r.state.Pause = nil })
}
