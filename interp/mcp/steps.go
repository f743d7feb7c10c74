package mcp

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/report"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

var connectionParam = may("connectionReason", schema.String, "The name of the browser or tab. Without one: the paused run's, else the selected one.")

// stepTools offers each tool that seq runs. A call becomes a step as it would in a JSON file, and takes the same way from there.
func (s *server) stepTools() []tool {
	var tools []tool
	for _, declared := range s.Tools.Schemas.Tools() {
		actions := slices.DeleteFunc(slices.Clone(declared.Actions), func(a *schema.Action) bool { return a.Refusal != "" })
		if len(actions) == 0 {
			continue
		}
		params := append(paramsOf(actions), connectionParam)
		if params.Named("timeout") == nil {
			params = append(params, may("timeout", schema.Number, "How many milliseconds the step may wait."))
		}
		if slices.ContainsFunc(actions, func(a *schema.Action) bool { return a.Result != nil }) {
			params = append(params, may("saveAs", schema.String, "A variable to keep the result in. Later arguments read it as {{var:NAME.path}}."))
		}
		onlyLooks := !slices.ContainsFunc(actions, func(a *schema.Action) bool { return a.Effect != schema.Looks })
		tools = append(tools, tool{
			Tool: &sdk.Tool{
				Name: declared.Name, Description: describeTool(declared, actions), InputSchema: jsonSchema(recordOf(params), ""),
				Annotations: &sdk.ToolAnnotations{ReadOnlyHint: onlyLooks},
			},
			answer: func(ctx context.Context, args *value.Object) (reply, error) {
				text, err := s.spell(declared.Name, args)
				if err != nil {
					return reply{}, err
				}
				return s.enter(ctx, args.String(connectionParam.Name), text)
			},
		})
	}
	return tools
}

// enter runs .seq text by hand, and keeps its steps in the history.
func (s *server) enter(ctx context.Context, connection, text string) (reply, error) {
	done, err := s.send(ctx, connection, text)
	answer := describeReply(done)
	for _, step := range done.Done {
		entry := live.EntryOf(step)
		if entry.Connection = ir.PageKey(connection); entry.Connection == "" {
			entry.Page = s.selected()
		}
		entry = s.history.Add(entry)
		answer = answer.and("[history %d] %s", entry.Index, entry.Shown).with("historyIndex", entry.Index)
		if err := s.log.add(entry); err != nil {
			answer = answer.warn("the step is not in history.log: %v", err)
		}
	}
	return answer, err
}

// send runs .seq text where its connection is: in the paused run that has it, else at the desk.
func (s *server) send(ctx context.Context, connection, text string) (live.Reply, error) {
	if err := s.startApp(ctx, s.shelf.Workspace(), s.Settings.BaseURL); err != nil {
		return live.Reply{}, err
	}
	action, launched := s.firstAction(text)
	if action.Launches {
		connection = ""
	}
	if pause, name := s.jobs.pausedWith(connection, launched, action.Launches); pause != nil {
		return pause.EnterOn(ctx, name, text)
	}
	return s.desk.enter(ctx, connection, text, action.OpensPage())
}

// selected returns the page that a call which names none goes to, or nil.
func (s *server) selected() interp.Page {
	pause, _ := s.jobs.pausedWith("", "", false)
	named, _ := cmp.Or(pause, s.desk.pause).Pages(nil)
	return named[""]
}

// firstAction returns the action that a text begins with, if any, and the name that it gives a page.
func (s *server) firstAction(text string) (action *schema.Action, named string) {
	if steps := s.parse(text); len(steps) > 0 {
		if call, ok := steps[0].(*ir.Call); ok && call.Verb != nil {
			return call.Verb.Action, introduced(call)
		}
	}
	return &schema.Action{}, ""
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
