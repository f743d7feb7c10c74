package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/report"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/seqjson"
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

// spell returns the .seq text of a command in devharness's JSON, without its connection.
func (s *server) spell(toolName string, args *value.Object) (string, error) {
	if name, given := args.Lookup(connectionParam.Name); given {
		if err := interp.Conform(name, connectionParam.Type, connectionParam.Name); err != nil {
			return "", err
		}
	}
	found := locators{stem: "locator"}
	for strings.Contains(string(value.JSON(args)), found.stem) {
		found.stem += "_"
	}
	params := value.NewObject()
	for name, v := range args.All() {
		if name != connectionParam.Name {
			params.Set(name, found.setAside(v, s.typeOf(toolName, args.String("action"), name)))
		}
	}
	command := value.NewObject().Set("tool", toolName).Set("params", params)
	document := value.NewObject().Set("name", toolName).Set("commands", []value.Value{command})
	file, mistakes := seqjson.Read(diag.NewSource(toolName, string(value.JSON(document))), s.Tools.Schemas)
	for _, mistake := range mistakes {
		if mistake.Severity == diag.Error || mistake.Code == seqjson.CodeBadCondition {
			return "", fault.New(fault.BadArgs, "%s", mistake.Message).WithNext("%s", mistake.Advice)
		}
	}
	if len(file.Sequences) != 1 || len(file.Sequences[0].Steps) != 1 {
		return "", fault.New(fault.BadArgs, "`%s` is no step", toolName)
	}
	return strings.NewReplacer(found.pairs...).Replace(ir.PrintStep(file.Sequences[0].Steps[0])), nil
}

// typeOf returns the declared type of a parameter, or nil.
func (s *server) typeOf(toolName, actionName, name string) *schema.Type {
	if declared := s.Tools.Schemas.Tool(toolName); declared != nil {
		for _, action := range declared.Actions {
			if param := action.Params.Named(name); param != nil && (action.Name == actionName || action.Name == "") {
				return param.Type
			}
		}
	}
	return nil
}

// locators carries those that were given as .seq text through the reading of JSON, each as a variable of a name that nothing else has.
type locators struct {
	stem string
	// pairs holds each such name, followed by its locator.
	pairs []string
}

func (l *locators) setAside(v value.Value, t *schema.Type) value.Value {
	if t == nil {
		return v
	}
	switch v := v.(type) {
	case string:
		if e, mistakes := ir.ParseExpr(diag.NewSource("", v)); takesLocator(t) && !diag.HasErrors(mistakes) && isLocator(e) {
			name := fmt.Sprintf("%s%d_", l.stem, len(l.pairs))
			l.pairs = append(l.pairs, name, ir.PrintExpr(e))
			return "{{var:" + name + "}}"
		}
	case []value.Value:
		items := make([]value.Value, len(v))
		for i, item := range v {
			items[i] = l.setAside(item, t.Elem)
		}
		return items
	case *value.Object:
		object := value.NewObject()
		for key, item := range v.All() {
			due := t.Elem
			if field := t.Field(key); field != nil {
				due = field.Type
			}
			object.Set(key, l.setAside(item, due))
		}
		return object
	}
	return v
}

// isLocator reports whether an expression is a call. CSS never is one, so a misspelt locator is named as such.
func isLocator(e ir.Expr) bool {
	_, isCall := e.(*ir.Apply)
	return isCall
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
