package mcp

import (
	"cmp"
	"context"
	"slices"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/policy"
	"seq/interp/report"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// The parameters that a call of any step may have.
var (
	connectionParam = optional("connectionReason", schema.String, "The browser or tab. Without one: the paused run's, else the selected one.")
	timeoutParam    = optional("timeout", schema.Number, "How many milliseconds the step may wait.")
	saveAsParam     = optional("saveAs", schema.String, "A variable to keep the result in. Later arguments read it as {{var:NAME.path}}.")
)

// readOnlyTools change nothing in a page and write no file. Others that only look do write, as screenshot does, or
// run code in the page, as audit does.
var readOnlyTools = []string{"detectModals", "dom", "expectTree", "find", "getSourceCode", "readPage", "snapshot"}

// stepTools offers each tool that seq runs.
func (s *server) stepTools() []tool {
	var tools []tool
	for _, declared := range s.Tools.Schemas.Tools() {
		actions := slices.DeleteFunc(slices.Clone(declared.Actions), func(a *schema.Action) bool { return a.Refusal != "" })
		// The server's own `replay` takes the place of the step.
		if len(actions) > 0 && declared.Name != "replay" {
			tools = append(tools, s.stepTool(declared, actions))
		}
	}
	return tools
}

func (s *server) stepTool(declared *schema.Tool, actions []*schema.Action) tool {
	params := append(paramsOf(actions), connectionParam)
	if params.Named(timeoutParam.Name) == nil {
		params = append(params, timeoutParam)
	}
	if slices.ContainsFunc(actions, func(a *schema.Action) bool { return a.Result != nil }) {
		params = append(params, saveAsParam)
	}
	t := tool{name: declared.Name, doc: summaryOf(declared), params: params}
	t.readOnly = slices.Contains(readOnlyTools, t.name)
	t.onlyRefuses = func(rules policy.Policy) bool {
		if t.name == "exec" {
			return rules.CheckExec(t.name) != nil
		}
		return !slices.ContainsFunc(actions, func(a *schema.Action) bool { return s.Tools.Allows(rules, a) })
	}
	t.answer = func(ctx context.Context, args *value.Object) (reply, error) {
		step, err := s.stepOf(t.name, args)
		if err != nil {
			return reply{}, err
		}
		if t.readOnly && slices.ContainsFunc(ir.Exprs(step), holdsCode) {
			return reply{}, fault.New(fault.BadArgs, "`%s` only reads, so its arguments can hold no JavaScript", t.name).WithNext("Use `runSeq`.")
		}
		return s.enter(ctx, args.String(connectionParam.Name), input{step: step})
	}
	return t
}

func holdsCode(e ir.Expr) bool {
	return ir.Contains(e, func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.JS, *ir.NodeJS:
			return true
		}
		return false
	})
}

// input is what a client runs by hand: .seq text, or the step of a tool's call.
type input struct {
	text string
	// step is the first of the text, and may then be nil.
	step ir.Step
}

func (s *server) inputOf(text string) input {
	if steps := s.parse(text); len(steps) > 0 {
		return input{text, steps[0]}
	}
	return input{text: text}
}

// action returns the one that the input begins with, or an empty one.
func (in input) action() *schema.Action {
	if call, ok := in.step.(*ir.Call); ok && call.Verb != nil {
		return call.Verb.Action
	}
	return &schema.Action{}
}

func (in input) run(ctx context.Context, pause *live.Pause, connection string) (live.Reply, error) {
	if in.text == "" && in.step != nil {
		return pause.Do(ctx, connection, in.step)
	}
	return pause.EnterOn(ctx, connection, in.text)
}

// enter runs an input, and keeps its steps in the history.
func (s *server) enter(ctx context.Context, connection string, in input) (reply, error) {
	done, err := s.send(ctx, connection, in)
	answer := describeReply(done)
	var steps []fields
	for _, step := range done.Done {
		entry := live.EntryOf(step)
		entry.Connection = ir.PageKey(connection)
		if entry.Connection == "" {
			entry.Page = s.selected()
		}
		entry = s.history.Add(entry)
		for _, record := range step.Steps {
			steps = append(steps, fields{
				"historyIndex": entry.Index, "text": record.Text, "depth": record.Depth,
				"status": record.Status, "value": report.Value{V: record.Value},
			})
		}
		answer = answer.and("[history %d] %s", entry.Index, entry.Shown).with("historyIndex", entry.Index)
		if err := s.log.add(entry); err != nil {
			answer = answer.warn("the step is not in history.log: %v", err)
		}
	}
	if in.text != "" && steps != nil {
		answer = answer.with("steps", steps)
	}
	return answer, err
}

// send runs an input where its connection is: in the paused run that has it, else in the session.
func (s *server) send(ctx context.Context, connection string, in input) (live.Reply, error) {
	if err := s.startApp(ctx, s.store.Workspace(), s.Settings.BaseURL); err != nil {
		return live.Reply{}, err
	}
	if launches(in.step) {
		connection = ""
	}
	if pause, name := s.jobs.pausedWith(connection, introduced(in.step), launches(in.step)); pause != nil {
		return in.run(ctx, pause, name)
	}
	return s.session.enter(ctx, connection, in)
}

// selected returns the page that a call which names none goes to, or nil.
func (s *server) selected() interp.Connection {
	pause, _ := s.jobs.pausedWith("", "", false)
	named, _ := cmp.Or(pause, s.session.pause).Pages(nil)
	return named[""]
}

func (s *server) parse(text string) []ir.Step {
	steps, _ := ir.ParseSteps(diag.NewSource(live.InputName, text), s.Tools.Schemas)
	return steps
}

func describeReply(done live.Reply) reply {
	var answer reply
	if done.IsValue {
		answer = say("%s", value.Show(done.Value)).with("value", report.Value{V: done.Value})
		if value.KindOf(done.Value) == schema.KindLocator {
			answer = answer.and("%s", done.DescribeMatches()).with("matches", done.Matches).with("found", done.Found)
		}
	}
	for _, step := range done.Done {
		switch given := step.Steps[0].Value; {
		case step.Status == interp.Skipped:
			answer = answer.and("skipped")
		case step.Status != interp.Passed:
		case given != nil:
			answer = answer.and("%s", value.Text(given)).with("value", report.Value{V: given})
		case len(done.Done) == 1:
			answer = answer.and("done")
		}
		answer = answer.withRecord(step.Result)
	}
	return answer
}
