package mcp

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/interp/suite"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
)

func (s *server) run(ctx context.Context, args replayArgs) (reply, error) {
	opened, err := s.chosen(args, false)
	if err != nil {
		return reply{}, err
	}
	if opened.Sequence.Helper {
		return reply{}, fault.New(fault.BadArgs, "`%s` is a helper, which only runs when it is called", opened.Name).
			WithNext("Give `runSeq` the step `run %s`.", live.Spell(opened.Name))
	}
	if err := opened.Check(); err != nil {
		return reply{}, err
	}
	// Text that a person wrote into a .seq file is no recording, and is meant as it stands.
	if typed := s.recordedTexts(opened); len(typed) > 0 && args.Variables == nil && (opened.Path == "" || live.IsJSON(opened.Path)) {
		answer := reply{}.with("variables", typed)
		return answer, fault.New(fault.BadArgs, "`%s` types recorded text, so nothing was run without `variables`", opened.Name).
			WithFound(typed...).WithNext("Pass `variables: {}` to keep the text, or the keys of what is to change.")
	}
	if args.StepTo != nil && *args.StepTo < args.StartFrom {
		return reply{}, fault.New(fault.BadArgs, "`stepTo` comes before `startFrom`")
	}
	p := &player{server: s, job: &job{title: opened.Name, opened: opened}, args: args, loader: opened.Loader}
	if err := p.plan(workspace.SelectionOf(opened.File), suite.Choice{Names: []string{opened.Name}, FirstProject: true}); err != nil {
		return reply{}, err
	}
	return p.begin(ctx, valueOr(args.Wait, false))
}

// recordedTexts lists the keys by which typed text can be replaced, each with that text.
func (s *server) recordedTexts(opened *store.Opened) (lines []string) {
	for _, typed := range suite.TypedTexts(opened.Sequence) {
		if text, isPlain := ir.Text(typed.Call.Args.Get("text")); isPlain {
			lines = append(lines, typed.Keys[0]+" = "+value.Show(s.maskOf(opened)(text)))
		}
	}
	return lines
}

func (s *server) runAll(ctx context.Context, args replayArgs) (reply, error) {
	loader, folder := s.store.Loader(), strings.Trim(filepath.ToSlash(filepath.Clean(args.Folder)), "/")
	var files []*workspace.File
	for _, file := range s.store.ProjectFiles(loader) {
		below, inFolder := strings.CutPrefix(s.store.Below(file.Path), folder+"/")
		if (inFolder || folder == ".") && !strings.Contains("/"+filepath.ToSlash(filepath.Dir(below)), "/_") {
			s.store.AddCallees(loader, file)
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return reply{}, fault.New(store.NotFound, "no sequence is saved in the folder `%s`", folder).
			WithNext("`export` saves one, and `listSaved` shows where they are.")
	}
	selection := workspace.SelectionOf(withoutExports(files)...)
	if found := store.Errors(loader, selection); len(found) > 0 {
		return reply{}, &live.Mistakes{Diagnostics: found}
	}
	p := &player{server: s, job: &job{title: "runAll"}, args: args, loader: loader}
	choice := suite.Choice{}
	if len(args.Tags) > 0 {
		choice.Tags = args.Tags
	}
	if err := p.plan(selection, choice); err != nil {
		return reply{}, err
	}
	return p.begin(ctx, valueOr(args.Wait, true))
}

// withoutExports leaves out the saved JSON whose sequence the workspace has as .seq too.
func withoutExports(files []*workspace.File) []*workspace.File {
	return slices.DeleteFunc(slices.Clone(files), func(file *workspace.File) bool {
		return len(file.IR.Sequences) == 1 && slices.ContainsFunc(files, func(other *workspace.File) bool {
			return file.Workspace.Devharness && !other.Workspace.Devharness && other.IR.Named(file.IR.Sequences[0].Name.Text) != nil
		})
	})
}

func (p *player) plan(selection *workspace.Selection, choice suite.Choice) (err error) {
	choice.Overrides, err = p.overrides()
	if err != nil {
		return err
	}
	choice.Vars = map[string]string{}
	// The server's own values are for whichever sequences declare them.
	for _, sequence := range ir.Reachable(p.loader, selection.Sequences()...) {
		for _, param := range sequence.Params {
			if text, given := p.Vars[param.Name.Text]; given && !sequence.Helper && (choice.Names == nil || sequence.Name.Text == choice.Names[0]) {
				choice.Vars[param.Name.Text] = text
			}
		}
	}
	maps.Copy(choice.Vars, p.args.Variables)
	p.cases, err = suite.Plan(p.loader, selection, choice)
	if err != nil {
		return fault.New(fault.BadArgs, "%s", interp.AsParameters(err))
	}
	return nil
}

// overrides are the settings of the workspace that is served, whichever holds the sequence, under those of the call.
func (p *player) overrides() (interp.Settings, error) {
	settings, args := p.settings(), p.args
	settings.BaseURL, settings.StartURL = valueOr(args.BaseURL, settings.BaseURL), args.StartURL
	base, err := url.Parse(settings.BaseURL)
	if args.BaseURL != nil && (err != nil || base.Host == "" || !strings.HasPrefix(base.Scheme, "http")) {
		return settings, fault.New(fault.BadArgs, "`baseUrl` takes a full address such as http://localhost:3000, not %q", *args.BaseURL)
	}
	settings.Timeouts.Step = cmp.Or(args.StepTimeout, settings.Timeouts.Step)
	settings.Timeouts.Run = cmp.Or(args.TotalTimeout, settings.Timeouts.Run)
	settings.From, settings.To = args.StartFrom, 0
	settings.Strict = cmp.Or(args.Strict, settings.Strict)
	settings.RequireSockets = args.RequireSockets || settings.RequireSockets
	settings.Connections = map[string]string{}
	for name, other := range args.Connections {
		settings.Connections[ir.PageKey(name)] = ir.PageKey(other)
	}
	if slices.Contains(slices.Collect(maps.Values(settings.Connections)), "") {
		return settings, fault.New(fault.BadArgs, "`connections` maps a name to an empty one")
	}
	return settings, nil
}

// begin starts the job. A client that waits for it, and gives up, has cancelled it.
func (p *player) begin(ctx context.Context, waits bool) (reply, error) {
	if err := p.start(ctx); err != nil {
		return reply{}, err
	}
	j := p.job
	if !waits {
		return say("Run started in the background. Run id: `%s`", j.id).
			and("`status` with this runId follows it (with `wait: true`, to its pause or end), and `cancel` stops it.").
			with("runId", j.id).with("state", running), nil
	}
	j.settle(ctx)
	if ctx.Err() != nil {
		j.cancel()
	}
	return j.describe(), nil
}

// pausedJob returns the job that a call names, or else the one that is paused.
func (s *server) pausedJob(args replayArgs) (*job, *live.Pause, error) {
	candidates := s.jobs.inState(paused)
	if args.RunID != nil {
		j, err := s.jobs.find(*args.RunID)
		if err != nil {
			return nil, nil, err
		}
		candidates = []*job{j}
	}
	if len(candidates) > 1 {
		return nil, nil, several(candidates, "paused")
	}
	for _, j := range candidates {
		if pause := j.pause(); pause != nil {
			return j, pause, nil
		}
	}
	return nil, nil, fault.New(fault.NotPaused, "no such run is paused").
		WithNext("`run` with `stepTo` pauses one, and `status` with `wait: true` waits for that.")
}

func several(jobs []*job, state string) error {
	var ids []string
	for _, j := range jobs {
		ids = append(ids, j.id+" of "+j.title)
	}
	return fault.New(fault.Ambiguous, "%d runs are %s", len(jobs), state).WithFound(ids...).WithNext("Say which with `runId`.")
}

func (s *server) step(ctx context.Context, args replayArgs) (reply, error) {
	count := valueOr(args.StepCount, 1)
	if count == 0 {
		return reply{}, fault.New(fault.BadArgs, "`stepCount` counts from 1")
	}
	return s.resume(ctx, args, func(pause *live.Pause) live.Motion { return pause.Steps(count) })
}

func (s *server) finish(ctx context.Context, args replayArgs) (reply, error) {
	return s.resume(ctx, args, func(*live.Pause) live.Motion { return nil })
}

func (s *server) resume(ctx context.Context, args replayArgs, motion func(*live.Pause) live.Motion) (reply, error) {
	j, pause, err := s.pausedJob(args)
	if err != nil {
		return reply{}, err
	}
	if err := pause.Resume(motion(pause)); err != nil {
		return reply{}, err
	}
	j.settle(ctx)
	return j.describe(), nil
}

func (s *server) status(ctx context.Context, args replayArgs) (reply, error) {
	if args.RunID != nil {
		j, err := s.jobs.find(*args.RunID)
		if err != nil {
			return reply{}, err
		}
		if valueOr(args.Wait, false) {
			j.settle(ctx)
		}
		return j.describe(), nil
	}
	all := s.jobs.list()
	answer, listed := say("%s.", diag.Count(len(all), "run")), []fields{}
	for _, j := range all {
		state, current := j.look()
		line, data := j.id+" `"+j.title+"` "+state, fields{"runId": j.id, "name": j.title, "state": state}
		if current.Pause != nil {
			data["step"] = j.numberOf(current.Pause)
			line += " at step " + value.Text(float64(j.numberOf(current.Pause))) + ": " + current.Pause.Text()
		}
		answer, listed = answer.and("%s", line), append(listed, data)
	}
	return answer.with("runs", listed), nil
}

func (s *server) cancel(ctx context.Context, args replayArgs) (reply, error) {
	j, err := s.jobToCancel(args)
	if err != nil {
		return reply{}, err
	}
	if state, _ := j.look(); j.isOver() {
		return say("`%s` had ended already, as %s.", j.id, state).with("runId", j.id).with("state", state), nil
	}
	j.cancel()
	select {
	case <-j.done:
	case <-ctx.Done():
	}
	state, _ := j.look()
	return say("`%s` is %s. `status` has its steps and its teardown.", j.id, state).with("runId", j.id).with("state", state), nil
}

// jobToCancel prefers a paused job to a running one, and never picks among several.
func (s *server) jobToCancel(args replayArgs) (*job, error) {
	if args.RunID != nil {
		return s.jobs.find(*args.RunID)
	}
	for _, state := range []string{paused, running} {
		if candidates := s.jobs.inState(state); len(candidates) == 1 {
			return candidates[0], nil
		} else if len(candidates) > 1 {
			return nil, several(candidates, state)
		}
	}
	return nil, fault.New(runNotFound, "no run is paused or running")
}
