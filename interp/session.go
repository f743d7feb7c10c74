// Package interp runs sequences: values, control flow, variables, budgets, teardown and events.
// It knows no tool by name, prints nothing, and declares as interfaces what it needs of a browser.
package interp

import (
	"cmp"
	"context"
	"slices"
	"time"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// Options is what a run is handed.
type Options struct {
	Tools *Toolbox
	// Resolver finds what `run` names. Without one, names resolve in their own file only.
	Resolver ir.Resolver
	Browsers Browsers
	Settings Settings
	// Params sets the sequence's params, and Args sets more of them from expressions, such as a row of `examples`.
	Params *value.Object
	Args   ir.Args
	// Given supplies what a `given` declaration starts from. Without it, such a declaration fails.
	Given SetupProvider
	// Secrets are texts to mask from the start: those of the run that this one is given to.
	Secrets []string
	// Nested prepares a run that a step starts. Without it, such a step fails.
	Nested Nested
	// Listener, if set, hears every event.
	Listener func(Event)
	// Debugger, if set, may hold the run at any step.
	Debugger Debugger
	// Trial, if set, makes the run one of those of `seq prove`.
	Trial *Trial
	// OnlyWaiting, if set, is called from another goroutine when the last step has passed, no teardown follows,
	// and the pages are slow to settle.
	OnlyWaiting func()
}

// Session is one run of one sequence. Its methods are for one goroutine at a time.
type Session struct {
	options  Options
	settings Settings
	result   *Result
	top      *Scope
	jars     jars

	// links gives the definition of each use in the sequences that are linked.
	links   ir.Links
	linked  map[*ir.Sequence]bool
	secrets *secrets
	pages   *pages
	urls    *urls
	clock   clock
	node    nodeProcess
	// pendingTeardowns holds the calls of helpers whose teardown waits for the end of the run.
	pendingTeardowns []*Scope
	deferred         []deferredCheck
	endings          []func(context.Context)
	state            map[any]any
	warned           map[Warning]bool
	// blocked describes the last request that the policy stopped.
	blocked   string
	blockedAt time.Time
	// waited totals the time spent here waiting for a condition or an element.
	waited time.Duration
	// nesting counts the runs around this one.
	nesting int
	// sockets holds those that the called helpers declare.
	sockets      []socket
	watchSockets bool
	// lastAction is the last step that acted or navigated, and before any the sequence's name.
	lastAction     Place
	lastActionAt   time.Time
	expectationRan bool
	nearMisses     nearMisses
	// declared is set once the declarations have run, and stepsRun counts the steps since.
	declared bool
	stepsRun int
	// requiredFailure is the first failure of a teardown that is declared `required`.
	requiredFailure *Failure
	traced          map[Page]*traced
	// omitted is set once a trial has left its step out.
	omitted bool
	// checked is set once the last checks are made.
	checked bool
}

// Run runs a sequence to its end, teardown included. Cancelling ctx stops the step in flight, but not the teardown.
func Run(ctx context.Context, sequence *ir.Sequence, options Options) *Result {
	session := NewSession(sequence, options)
	session.Play(ctx)
	return session.End(ctx)
}

// NewSession prepares a run. The caller must End it.
func NewSession(sequence *ir.Sequence, options Options) *Session {
	s := &Session{
		options: options, settings: options.Settings.withDefaults(), clock: newClock(), secrets: &secrets{},
		links: ir.Links{}, linked: map[*ir.Sequence]bool{}, state: map[any]any{}, warned: map[Warning]bool{},
	}
	s.result = &Result{Sequence: sequence, Status: Passed, Started: time.Now(), Assets: map[string]string{}, secrets: s.secrets}
	if s.settings.LikePlaywright {
		s.settings.Timeouts = s.settings.Timeouts.within(sequence.Timeout)
	}
	s.traced, s.jars = map[Page]*traced{}, jars{}
	s.pages = &pages{session: s, named: map[string]Connection{}, lost: map[Connection]error{}}
	if s.options.Resolver == nil {
		s.options.Resolver = ir.OwnFile{}
	}
	reached := ir.Reachable(s.options.Resolver, sequence)
	s.urls = s.newURLs()
	s.lastAction = Place{Sequence: sequence, Span: sequence.Name.Span}
	s.secrets.addWritten(reached, s.options.Resolver)
	s.secrets.addPasswordIn(s.settings.Site())
	s.secrets.addPasswordIn(s.settings.StartURL)
	for _, text := range slices.Concat(options.Secrets, s.settings.Secrets) {
		s.secrets.add(text)
	}
	s.watchSockets = s.settings.RequireSockets || slices.ContainsFunc(reached, func(each *ir.Sequence) bool {
		return len(each.Sockets) > 0 && (each == sequence || each.Helper)
	})
	s.top = &Scope{
		session: s, frame: newFrame(sequence), on: new(string),
		budget: s.newBudget(cmp.Or(sequence.Timeout, s.settings.Timeouts.Run), fault.RunTimeout, "the run"),
	}
	s.link(sequence)
	s.emit(RunStarted, nil)
	return s
}

// Play runs the declarations and the steps, and returns the record so far.
func (s *Session) Play(ctx context.Context) *Result {
	err := s.findNode()
	if err == nil {
		err = s.declare(ctx)
	}
	s.declared = err == nil
	if err == nil {
		_, err = returnedBy(s.playSteps(ctx))
	}
	if err == nil {
		err = s.finishLastAction(ctx)
	}
	if err == nil {
		err = s.checkEnding()
	}
	s.deferred = nil
	s.conclude(ctx, err)
	return s.result
}

// End runs the teardown, makes the last checks, closes the browsers and returns the complete record.
func (s *Session) End(ctx context.Context) *Result {
	s.tearDownAll(ctx)
	s.checkLast(ctx)
	s.settleVerdict()
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingTime)
	defer cancel()
	for _, ending := range s.endings {
		ending(closing)
	}
	if err := s.closeBrowsers(closing); err != nil {
		s.warn(s.top.place(s.result.Sequence.Name.Span), "CLOSE_FAILED", "could not close the browser: "+err.Error())
	}
	s.maskRecordsAgain()
	s.result.Duration = time.Since(s.result.Started)
	s.emit(RunEnded, nil)
	return s.result
}

// checkLast makes, once, the checks that belong to no step.
func (s *Session) checkLast(ctx context.Context) {
	if s.checked {
		return
	}
	s.checked = true
	if s.result.Status == Passed {
		s.conclude(ctx, s.checkSockets(ctx))
	}
	if s.result.Status == Passed {
		s.conclude(ctx, s.checkConsoles())
	}
	if s.result.Status == Passed {
		s.conclude(ctx, s.checkNode(ctx))
	}
}

// maskRecordsAgain hides the secrets that became known after a step had shown them.
func (s *Session) maskRecordsAgain() {
	steps := s.result.Steps
	if s.result.Teardown != nil {
		steps = slices.Concat(steps, s.result.Teardown.Steps)
	}
	known := len(s.secrets.all())
	for _, step := range steps {
		if step.secretsKnown < known {
			step.Value = s.secrets.maskValue(step.Value)
			step.Text = s.secrets.mask(step.Text)
			for i, line := range step.Logs {
				step.Logs[i] = s.secrets.mask(line)
			}
		}
	}
	for i, warning := range s.result.Warnings {
		s.result.Warnings[i].Message = s.secrets.mask(warning.Message)
	}
}

// closingTime bounds what follows the teardown, which a frozen browser would otherwise hold up.
const closingTime = 5 * time.Second

func (s *Session) playSteps(ctx context.Context) error {
	startIsDue := true
	for i, step := range s.result.Sequence.Steps {
		number := i + 1
		if number < s.settings.From || s.settings.To > 0 && number > s.settings.To {
			continue
		}
		if action := s.firstAction(step); startIsDue && !action.Launches {
			startIsDue = false
			if !action.OpensPage() {
				if err := s.openStart(ctx); err != nil {
					return err
				}
			}
		}
		scope := *s.top
		scope.number = number
		if err := scope.run(ctx, step); err != nil {
			return err
		}
	}
	if startIsDue {
		return s.openStart(ctx)
	}
	return nil
}

func (s *Session) emit(kind EventKind, step *StepResult) {
	if s.options.Listener != nil {
		s.options.Listener(Event{Kind: kind, Run: s.result, Step: step})
	}
}

func (s *Session) warn(place Place, code, message string) {
	warning := Warning{Place: place, Code: code, Message: s.secrets.mask(message)}
	if !s.warned[warning] {
		s.warned[warning] = true
		s.result.Warnings = append(s.result.Warnings, warning)
	}
}
