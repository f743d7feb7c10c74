package devharness

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// The actions that statements of the language stand for.
const (
	actionEval   = "inspect.evaluateExpression"
	actionAssert = "assert"
	actionWait   = "wait"
)

// call reads a step that names a tool.
func (r *reader) call(raw rawStep) ir.Step {
	action, name := r.action(raw)
	if action == nil {
		return raw.bad()
	}
	call := &ir.Call{StepInfo: raw.info, Name: name}
	params := without(raw.params, paramOnly)
	if action.Name != "" {
		params = without(params, "action")
	}
	if saveAs := nameOf(params.Get("saveAs")); saveAs.Text != "" {
		call.SaveAs, params = saveAs, without(params, "saveAs")
	}
	for _, arg := range r.values(params) {
		param := action.Params.Named(arg.Name.Text)
		switch key := arg.Name.Text; {
		case key == "timeout" || key == "timeoutMs" && param != nil && params.Get("timeout") == nil:
			call.Options = append(call.Options, ir.Arg{Name: ir.Name{Text: "timeout", Span: arg.Name.Span}, Value: asDuration(arg.Value)})
		case key == "after" && !isData(arg.Value) && raw.info.Options == nil:
			call.Options = append(call.Options, arg)
		case param == nil:
			call.Args = append(call.Args, arg)
		case key != requiredThere[action.FullName()] || !same(arg.Value, literal(param.Default)):
			call.Args = append(call.Args, ir.Arg{Name: arg.Name, Value: idiomatic(param, arg.Value)})
		}
	}
	if statement := r.statement(call, action, raw.verb); statement != nil {
		return statement
	}
	setVerb(call, r.verbFor(action, call.Args, raw.verb))
	return call
}

func (r *reader) action(raw rawStep) (*schema.Action, ir.Name) {
	tool := r.registry.Tool(raw.tool.Text)
	if tool == nil {
		r.errorf(codeUnknownTool, raw.tool.Span, "unknown tool %s%s", diag.Quote(raw.tool.Text), r.toolHint(raw.tool.Text))
		return nil, raw.tool
	}
	if action := tool.Action(""); action != nil {
		return action, raw.tool
	}
	name := nameOf(raw.params.Get("action"))
	if action := tool.Action(name.Text); action != nil {
		return action, name
	}
	var names []string
	for _, action := range tool.Actions {
		names = append(names, action.Name)
	}
	hint := diag.DidYouMean(name.Text, names)
	if hint == "" {
		hint = "; it has " + strings.Join(names, ", ")
	}
	if name.Text == "" {
		r.errorf(codeUnknownTool, raw.tool.Span, "the tool `%s` needs an `action`%s", tool.Name, hint)
	} else {
		r.errorf(codeUnknownTool, name.Span, "the tool `%s` has no action %s%s", tool.Name, diag.Quote(name.Text), hint)
	}
	return nil, name
}

func (r *reader) toolHint(word string) string {
	if verb := r.registry.Verb(word); verb != nil {
		return "; in JSON that is the tool `" + verb.Action.Tool.Name + "` with the action `" + verb.Action.Name + "`"
	}
	names := []string{"conditional", "forEach"}
	for _, tool := range r.registry.Tools() {
		names = append(names, tool.Name)
	}
	return diag.DidYouMean(word, names)
}

// idiomatic gives a value the spelling that a person would choose for the parameter.
func idiomatic(param *schema.Param, value ir.Expr) ir.Expr {
	if param.Name == "ms" || strings.HasSuffix(param.Name, "Ms") {
		return asDuration(value)
	}
	if code, ok := ir.Text(value); ok && param.Use == schema.Script && code != "" && ir.FitsJS(code) {
		return &ir.JS{At: ir.At{Span: value.Where()}, Parts: []ir.Part{{Span: value.Where(), Text: code}}}
	}
	return value
}

// statement returns the `let`, `expect` or `wait until` that means what a call does, or nil.
func (r *reader) statement(call *ir.Call, action *schema.Action, verb string) ir.Step {
	name, saves := action.FullName(), call.SaveAs.Text != ""
	switch {
	case name == actionEval && verb == "" && saves && only(call.Args, "expression"):
		if js, ok := call.Args[0].Value.(*ir.JS); ok {
			return &ir.Let{StepInfo: call.StepInfo, Name: call.SaveAs, Value: js}
		}
	case name == actionAssert && verb != name && !saves:
		if condition := r.expectation(without(call.Args, "message"), verb == "expect", call.Span); condition != nil {
			expect := &ir.Expect{StepInfo: call.StepInfo, Condition: condition}
			expect.Options = with(expect.Options, "message", call.Args.Get("message"))
			return expect
		}
	case name == actionWait && verb != name && !saves:
		if condition := awaited(call.Args, call.Span); condition != nil {
			return &ir.WaitUntil{StepInfo: call.StepInfo, Condition: condition}
		}
	}
	return nil
}

// verbFor returns the wanted verb if that fits the arguments, else the one that stands for most of them.
func (r *reader) verbFor(action *schema.Action, args ir.Args, wanted string) *schema.Verb {
	if verb := r.registry.Verb(wanted); verb != nil && verb.Action == action && fits(verb, args) {
		return verb
	}
	best := r.registry.Verb(action.FullName())
	if slices.ContainsFunc(args, func(arg ir.Arg) bool { return isSplicedScript(action, arg) }) {
		return best
	}
	for _, verb := range action.Verbs {
		if fits(verb, args) && (best.IsFullForm() || len(verb.Fixed) > len(best.Fixed)) {
			best = verb
		}
	}
	return best
}

func fits(verb *schema.Verb, args ir.Args) bool {
	for name, value := range verb.Fixed {
		if !same(literal(value), args.Get(name)) {
			return false
		}
	}
	return true
}

func isSplicedScript(action *schema.Action, arg ir.Arg) bool {
	param := action.Params.Named(arg.Name.Text)
	_, isJS := arg.Value.(*ir.JS)
	return param != nil && param.Use == schema.Script && !isJS && !isData(arg.Value)
}

// setVerb leaves out the arguments that the verb stands for, and puts its positional ones first.
func setVerb(call *ir.Call, verb *schema.Verb) {
	call.Verb, call.Name.Text = verb, verb.Name
	var leading ir.Args
	rest := slices.DeleteFunc(call.Args, func(arg ir.Arg) bool { _, fixed := verb.Fixed[arg.Name.Text]; return fixed })
	for _, name := range verb.Positional {
		value := rest.Get(name)
		if value == nil {
			break
		}
		leading, rest = append(leading, positional(name, value)), without(rest, name)
	}
	call.Args = slices.Concat(leading, rest)
}
