package check

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// firstWords lists what a statement may start with.
func (w *walker) firstWords() []string {
	words := w.Registry.ListedVerbNames()
	for _, keyword := range schema.Keywords() {
		if (keyword.Kind == schema.Statement || keyword.Kind == schema.Declaration) && !strings.Contains(keyword.Name, " ") {
			words = append(words, keyword.Name)
		}
	}
	return words
}

// foreignVerbs are what other tools call our steps.
var foreignVerbs = map[string]string{
	"visit": "goto", "open": "goto", "navigate": "goto", "sleep": "wait", "pause": "wait", "waitFor": "wait until",
	"waitUntil": "wait until", "waitForSelector": "wait until", "assert": "expect",
	"call": "run", "do": "run", "dblclick": "doubleClick", "selectOption": "select", "setInputFiles": "upload",
	"evaluate": "eval", "print": "log", "echo": "log", "refresh": "reload", "goBack": "back", "goForward": "forward",
	"verify": "expect", "should": "expect", "route": "mock", "fetch": "request", "sendKeys": "type", "dragTo": "drag",
}

// call checks a step that runs a tool.
func (w *walker) call(s *ir.Call) {
	if s.Verb == nil || s.Name.Text == "assert" && len(s.Args) > 0 && s.Args[0].Name.Text == "" {
		w.unknownVerb(s)
		return
	}
	action := s.Verb.Action
	if action.Refusal != "" {
		w.report(s.Name.Span, codeRefused, "seq does not run %s: %s", diag.Quote(s.Name.Text), action.Refusal)
	}
	before := w.mistakes
	sig := signature{name: s.Name, params: action.Params, verb: s.Verb, also: stepOptionNames}
	if given, complete := w.arguments(sig, s.Args); complete && !action.Satisfied(given) {
		w.reportAlternatives(s, given)
	}
	w.options(s, s.Name.Text, schema.StepOptions)
	if w.mistakes == before {
		w.absenceIn(s)
	}
	for _, k := range appendPages(nil, s) {
		w.set(k, variable{t: schema.Any})
	}
	if s.SaveAs.Text != "" {
		w.capture(s)
	}
	isPause := action.Tool.Name == "wait" && s.Args.Get("ms") != nil
	if isPause && w.polls == 0 && w.mistakes == before {
		w.report(s.Head, codeFixedWait, "a fixed `wait` is too long on a fast machine, and too short on a slow one").
			Advice = "Say what you are waiting for: `wait until …`, or an `expect`, which retries."
	}
	w.result.asserts = w.result.asserts || action.Asserts || action.Tool.Name == "wait" && !isPause
	if action.Ends {
		w.scope.dead, w.result.mayEnd = true, true
	}
}

var stepOptionNames = schema.StepOptions.Names()

func (w *walker) capture(s *ir.Call) {
	result := s.Verb.Action.Result
	if result == nil {
		w.report(s.Name.Span, codeNoResult, "%s gives no result for `let` to keep", diag.Quote(s.Name.Text)).
			Advice = "Write the step by itself, and read the page on the next line."
		result, w.used[s.SaveAs.Text] = schema.Any, true
	}
	w.bind(&s.SaveAs, Let, variable{t: result})
}

func (w *walker) reportAlternatives(s *ir.Call, given func(string) bool) {
	var ways []string
	for _, set := range s.Verb.Action.OneOf {
		way := "`" + strings.Join(set, "` and `") + "`"
		if missing := slices.DeleteFunc(slices.Clone(set), given); len(missing) < len(set) {
			ways = []string{"`" + strings.Join(missing, "` and `") + "` as well"}
			break
		}
		ways = append(ways, way)
	}
	w.report(s.Name.Span, codeMissingArgument, "%s needs %s", diag.Quote(s.Name.Text), strings.Join(ways, ", or ")).
		Advice = usage(s.Verb.Example)
}

func usage(example string) string {
	if example == "" {
		return ""
	}
	return "For example: " + example
}

func (w *walker) unknownVerb(s *ir.Call) {
	meant := w.reportVerb(s.Name)
	w.incomplete = true
	w.quietly(func() {
		for _, e := range ir.Exprs(s) {
			w.expr(e)
		}
	})
	if verb := w.Registry.Verb(meant); verb == nil && meant != "expect" {
		w.scope.open = true
	} else if verb != nil && slices.ContainsFunc(verb.Action.Params, namesPage) {
		w.set(anyPage, variable{t: schema.Any})
	}
	w.bind(&s.SaveAs, Let, variable{t: schema.Any})
}

// reportVerb says that a step's first word is unknown, and returns what it was meant to be, if that is clear.
func (w *walker) reportVerb(name ir.Name) (meant string) {
	word := diag.Quote(name.Text)
	toolName, actionName, isFull := strings.Cut(name.Text, ".")
	tool := w.Registry.Tool(toolName)
	switch {
	case !w.silent && w.file.suggestions < maxSuggestions && w.File.Named(name.Text) != nil:
		w.report(name.Span, codeUnknownVerb, "%s is not a step; did you mean `run %s`?", word, name.Text)
	case foreignVerbs[name.Text] != "":
		meant = foreignVerbs[name.Text]
		problem := "is not a step"
		if tool != nil {
			problem = "takes no condition"
		}
		w.report(name.Span, codeUnknownVerb, "%s %s; did you mean `%s`?", word, problem, meant)
	case tool != nil && len(tool.ListedActions()) > 0:
		var full []string
		for _, action := range tool.ListedActions() {
			full = append(full, action.FullName())
		}
		message := "the tool " + diag.Quote(toolName) + " has no action " + diag.Quote(actionName)
		if !isFull {
			message = word + " is a tool, and needs one of its actions"
		}
		var d *diag.Diagnostic
		d, meant = w.unknown(name, codeUnknownVerb, message, listed(full))
		d.Advice = "Its actions are " + strings.Join(full, ", ") + "."
	default:
		var d *diag.Diagnostic
		d, meant = w.unknown(name, codeUnknownVerb, word+" is not a step", w.firstWords)
		if meant == "" {
			d.Advice = "`seq doc` lists the steps. A helper is called with `run`."
		}
	}
	return meant
}
