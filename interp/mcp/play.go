package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// player carries out a job's cases.
type player struct {
	*server
	job    *job
	args   replayArgs
	loader *workspace.Loader
	cases  []*suite.Case
	lease  lease
	// named is set when the client chose the job's connection.
	named bool
	// played counts the cases that have begun.
	played int
	// kept and closed name the browsers that the runs opened, by what became of them.
	kept, closed []string
	closeErrs    []error
}

// start leases the connections that the cases name, and plays them in the background.
func (p *player) start(ctx context.Context) error {
	j := p.job
	j.id, j.firstIndex, j.done, j.next = p.jobs.newID(), len(p.history.All()), make(chan struct{}), make(chan struct{})
	for _, c := range p.cases {
		if err := p.startApp(ctx, c.Workspace, c.Settings.BaseURL); err != nil {
			return err
		}
	}
	keys, err := p.connect(ctx)
	if err != nil {
		return err
	}
	p.lease, err = p.session.acquire(fmt.Sprintf("the run `%s`", j.id), keys)
	if err != nil {
		return err
	}
	if p.own() != nil && slices.ContainsFunc(p.cases, func(c *suite.Case) bool { return len(c.Sequence.Givens) > 0 }) {
		refusal := fault.New(fault.BadArgs, "a sequence with a `given` starts from that one's cookies and storage, "+
			"so it cannot run in the open connection `%s`", j.connection)
		return errors.Join(refusal.WithNext("Name a new connection, or none."), p.session.release(p.lease, nil))
	}
	ctx, j.stop = context.WithCancel(p.lifetime)
	p.jobs.add(j)
	go p.playAll(ctx)
	return nil
}

// own returns the open connection that the cases run in, or nil if they open their own.
func (p *player) own() interp.Connection {
	if !p.named {
		return nil
	}
	return p.lease.pages[p.job.connection]
}

func (p *player) playAll(ctx context.Context) {
	defer p.job.stop()
	var text strings.Builder
	terminal := &report.Terminal{Out: &text, Total: len(p.cases), Verbose: p.job.opened != nil}
	collector := report.NewCollector(nil, false)
	runner := &suite.Runner{
		Tools: p.Tools, Resolver: p.loader, Browsers: func(int) interp.Browsers { return p.pools.source() }, Play: p.play,
		Halts: func(outcome *suite.Outcome) bool {
			return outcome.Result.Status == interp.Failed && !valueOr(p.args.ContinueOnFailure, true)
		},
		Listener: func(event suite.Event) {
			if event.Outcome != nil {
				terminal.Ended(collector.Add(event.Outcome))
			} else if step := event.Run.Step; event.Run.Kind == interp.StepEnded && step.Depth == 0 && !step.Teardown {
				p.noteStep(step)
			}
		},
	}
	runner.Run(ctx, p.cases)
	finished := collector.Finish()
	if p.job.opened == nil || len(p.cases) > 1 {
		terminal.Summary(finished)
	}
	var closed interp.Connection
	if p.kills(ctx) && p.own() != nil {
		closed, p.closed = p.own(), append(p.closed, p.job.connection)
	}
	p.closeErrs = append(p.closeErrs, p.session.release(p.lease, closed))
	p.job.conclude(p.describe(finished, text.String()))
}

func (p *player) noteStep(step *interp.StepResult) {
	p.job.noteStep(step)
	if p.args.Record {
		entry := live.Entry{Text: ir.PrintStep(step.Step), Shown: step.Text, Status: step.Status}
		if p.named {
			entry.Connection = p.job.connection
		}
		p.history.Add(entry)
	}
}

// kills reports whether the client asked for the job's browsers to be closed, and has not cancelled it since.
func (p *player) kills(ctx context.Context) bool {
	return p.args.KillChromeOnFinish && ctx.Err() == nil
}

// play is interp.Run with the session's connections, and with pauses.
func (p *player) play(ctx context.Context, sequence *ir.Sequence, options interp.Options) *interp.Result {
	opener := &opener{server: p.server, showsInput: p.args.ShowReplayOverlay}
	options.Browsers = opener
	plan := live.Plan{Pages: maps.Clone(p.lease.pages), Loader: p.loader, KeepsOrigins: true, SecretsOf: p.session.pause}
	if own := p.own(); own != nil {
		plan.Pages[""] = own
	}
	if p.job.opened != nil {
		plan.Catches = failsClickValidation
	}
	// Of the rows of `examples` only the first pauses, or `finish` would not run the rest.
	p.played++
	if p.args.StepTo != nil && p.played == 1 {
		plan.Motion = live.Past(*p.args.StepTo)
	}
	// A declared browser that is open already is used as it is.
	sequence = new(*sequence)
	sequence.Browsers = slices.DeleteFunc(slices.Clone(sequence.Browsers), func(b *ir.Browser) bool {
		return plan.Pages[options.Settings.PageKey(b.Name.Text)] != nil
	})
	run := live.Start(ctx, sequence, options, plan)
	p.job.follow(run)
	result := run.Result()
	p.session.pause.KeepSecretsOf(run)
	p.leave(ctx, opener, sequence, options.Settings, run.State().Pages)
	return result
}

// failsClickValidation chooses the failures at which a run pauses.
func failsClickValidation(stop interp.Stop, failure *interp.Failure) bool {
	call, isCall := stop.Step.(*ir.Call)
	ofClicks := []fault.Code{fault.ConsoleError, fault.NavigationFailed, fault.RequestFailed, fault.AssertFailed}
	return isCall && call.Verb != nil && call.Verb.Action.FullName() == "input.click" &&
		slices.Contains(ofClicks, failure.Fault.Code) && len(failure.Calls) == 0 && !stop.Teardown
}

// leave hands the session what a run has opened. A single run's browsers stay, to be looked at; the declared ones never do.
func (p *player) leave(ctx context.Context, opener *opener, sequence *ir.Sequence, settings interp.Settings, left pages) {
	borrowed := slices.Collect(maps.Values(p.lease.pages))
	maps.DeleteFunc(left, func(_ string, page interp.Connection) bool {
		// A run lets go of its processes as it ends.
		return slices.Contains(borrowed, page) || tabOf(page) == nil || isDead(page)
	})
	if own := left[""]; own != nil && nameOf(left, own) == "" {
		left[p.job.connection] = own
	}
	closing := map[interp.Connection]bool{}
	for _, declared := range sequence.Browsers {
		closing[left[settings.PageKey(declared.Name.Text)]] = true
	}
	for _, key := range namesOf(left) {
		if p.kills(ctx) || len(p.cases) > 1 || p.job.opened == nil || p.sharesBrowser(left[key], closing) {
			p.closed = append(p.closed, key)
			p.closeTab(left[key])
			delete(left, key)
		}
	}
	runName := p.job.connection
	if p.named {
		runName = ""
	}
	kept, err := p.session.adopt(opener, left, runName)
	p.kept, p.closeErrs = append(p.kept, kept...), append(p.closeErrs, err)
}

func (p *player) sharesBrowser(page interp.Connection, others map[interp.Connection]bool) bool {
	for other := range others {
		if other != nil && browserOf(other) == browserOf(page) {
			return true
		}
	}
	return false
}

// closeTab closes a tab that a run opened in a borrowed browser, which itself stays.
func (p *player) closeTab(page interp.Connection) {
	borrowed := map[interp.Connection]bool{}
	for _, other := range p.lease.pages {
		borrowed[other] = true
	}
	if p.sharesBrowser(page, borrowed) {
		ctx, cancel := context.WithTimeout(context.Background(), closingTime)
		defer cancel()
		p.closeErrs = append(p.closeErrs, tabOf(page).Close(ctx))
	}
}

func (p *player) describe(finished *report.Report, text string) (verdict string, answer reply) {
	answer = reply{}.with("summary", finished.Summary)
	if p.job.opened != nil {
		answer = answer.with("sequences", withoutEvidence(finished.Sequences))
	} else {
		answer = answer.with("sequences", withoutSteps(finished.Sequences))
	}
	verdicts := finished.Verdicts()
	broken := slices.IndexFunc(verdicts, func(s *report.Sequence) bool { return s.Status == interp.Failed && s.Error != nil })
	answer = answer.and("%s", text)
	switch {
	case broken >= 0:
		first := verdicts[broken]
		verdict, answer = failed, answer.failing(fmt.Sprintf("%s: %s", first.Error.Code, first.Error.Message), first.Error)
	case finished.Summary.Cancelled > 0:
		verdict, answer = cancelled, answer.failedWith(fault.New(fault.Cancelled, "the run was cancelled"))
	default:
		verdict = completed
	}
	if p.job.opened != nil && len(p.closed) > 0 {
		answer = answer.and("Browsers closed: %s", strings.Join(p.closed, ", ")).with("closed", p.closed)
	}
	if len(p.kept) > 0 {
		answer = answer.and("Left open, as connectionReason: %s", strings.Join(p.kept, ", ")).with("open", p.kept)
	}
	if err := errors.Join(p.closeErrs...); err != nil {
		answer = answer.warn("a browser could not be closed: %v", err)
	}
	if o := p.job.opened; o != nil && o.Stale != "" {
		answer = answer.warn("the copy in memory ran, because its file cannot be read: %s", o.Stale)
	}
	return verdict, answer
}

// withoutEvidence drops what a client can ask the open page for, and would pay for in every reply.
func withoutEvidence(sequences []*report.Sequence) []*report.Sequence {
	for _, s := range sequences {
		if s.Error != nil {
			s.Error.Snapshot, s.Error.Network = "", nil
		}
	}
	return sequences
}

func withoutSteps(sequences []*report.Sequence) []*report.Sequence {
	for _, s := range sequences {
		s.Steps = []report.Step{}
	}
	return withoutEvidence(sequences)
}

func (s *server) startApp(ctx context.Context, space *workspace.Workspace, baseURL string) error {
	if s.StartApp == nil {
		return nil
	}
	// A sequence that is saved outside it, or for every project, tests the app of the workspace that is served.
	if space.Config.Server.Command == "" {
		space = s.store.Workspace()
	}
	return s.StartApp(ctx, space, baseURL)
}
