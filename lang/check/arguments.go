package check

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// signature is anything that takes arguments: a step, a built-in, a sequence, a declaration.
type signature struct {
	name   ir.Name
	params schema.Params
	// also lists names that are right here, and are checked elsewhere.
	also []string
	// verb is set for a step; builtin for a built-in; declaredAt for a sequence; definition for a function.
	definition *ir.Definition
	verb       *schema.Verb
	builtin    *schema.Builtin
	declaredAt *ir.Sequence
	// passed, if set, is told the type of each argument.
	passed func(param string, t *schema.Type)
}

func (sig *signature) example() string {
	switch {
	case sig.verb != nil:
		return usage(sig.verb.Example)
	case sig.builtin != nil:
		return usage(sig.builtin.Example)
	case sig.definition != nil:
		return "It is defined as `" + usageOf(sig.definition) + "`."
	}
	return ""
}

// takesNull reports whether null may be given: to a sequence as a value, and to a step to leave an argument out.
func (sig *signature) takesNull(param *schema.Param) bool {
	return sig.declaredAt != nil || !param.Required && sig.builtin == nil
}

func (sig *signature) fixes(name string) bool {
	if sig.verb == nil {
		return false
	}
	_, fixed := sig.verb.Fixed[name]
	return fixed
}

// arguments checks a list of them. complete is false if one was not understood, and might be any that is missing.
func (w *walker) arguments(sig signature, args ir.Args) (given func(name string) bool, complete bool) {
	complete, surplus := true, false
	seen := make([]string, 0, len(args))
	// With one too many, any of those without a name may be the odd one.
	shifted := slices.ContainsFunc(args, func(arg ir.Arg) bool { return arg.Name.Text == "" })
	for _, arg := range args {
		name := arg.Name.Text
		param := sig.params.Named(name)
		switch {
		case name == "":
			if !surplus {
				w.reportSurplus(&sig, arg)
			}
			complete, surplus = false, true
		case param == nil:
			complete = w.unknownParameter(&sig, arg) && complete
		case slices.Contains(seen, name) || sig.fixes(name):
			w.report(placeOf(arg), codeDuplicate, "%s is given twice to %s", diag.Quote(name), diag.Quote(sig.name.Text))
		case shifted && arg.Positional:
			seen = append(seen, name)
		default:
			seen = append(seen, name)
			w.argument(&sig, param, arg)
			continue
		}
		w.quietly(func() { w.expr(arg.Value) })
	}
	given = func(name string) bool {
		if !slices.Contains(seen, name) {
			return sig.fixes(name)
		}
		param := sig.params.Named(name)
		leftOut := sig.verb != nil && !w.File.Lenient && ir.IsNullish(args.Get(name)) && !param.Required && !param.TakesNull
		return !leftOut
	}
	if sig.verb != nil && !w.File.Lenient {
		w.reportNullJSON(args)
	}
	if complete {
		complete = w.requireAll(&sig, given)
	}
	return given, complete
}

func placeOf(arg ir.Arg) diag.Span {
	if arg.Positional || arg.Name.Span == (diag.Span{}) {
		return arg.Value.Where()
	}
	return arg.Name.Span
}

func (w *walker) argument(sig *signature, param *schema.Param, arg ir.Arg) {
	if w.reportUnquoted(param, arg.Value) {
		return
	}
	t := w.requireOf(arg.Value, param.Type, subject{name: param.Name, owner: sig.name.Text, takesNull: sig.takesNull(param)})
	w.demand(arg.Value, param.Type, param.Use)
	if sig.passed != nil {
		sig.passed(param.Name, t)
	}
	if !w.silent || param.Use == schema.KnownPage {
		w.use(param.Use, arg.Value)
	}
	isStep := sig.declaredAt == nil && sig.definition == nil && sig.builtin == nil
	if n, _ := ir.Number(arg.Value); n < 0 && isStep && slices.Contains(timeParams, param.Name) {
		w.report(arg.Value.Where(), codeWrongType, "%s is a duration, and cannot be negative", diag.Quote(param.Name))
	}
}

var timeParams = []string{"timeout", "after", "ms", "timeoutMs"}

func (w *walker) reportSurplus(sig *signature, arg ir.Arg) {
	if _, bad := arg.Value.(*ir.BadExpr); bad {
		return
	}
	places := 0
	switch {
	case sig.verb != nil:
		places = len(sig.verb.Positional)
	case sig.builtin != nil:
		places = sig.builtin.Positional
	case sig.definition != nil:
		places = len(sig.params)
	}
	takes := map[int]string{0: "no argument", 1: "1 argument"}[places]
	if takes == "" {
		takes = fmt.Sprint(places, " arguments")
	}
	d := w.report(arg.Value.Where(), codeSurplusArgument, "%s takes %s without a name, so %s is one too many",
		diag.Quote(sig.name.Text), takes, w.quote(arg.Value))
	d.Advice = sig.example()
	if len(sig.params.Listed()) > places {
		d.Advice = "Write `name: value`. The parameters are " + strings.Join(sig.params.Listed().Names(), ", ") + "."
	}
}

// unknownParameter reports an argument's name. Lenient code may give an action any parameter of its tool.
func (w *walker) unknownParameter(sig *signature, arg ir.Arg) (accepted bool) {
	name := ir.Name{Text: arg.Name.Text, Span: placeOf(arg)}
	if sig.verb != nil && sig.verb.Action.Tool.Param(name.Text) != nil && (w.File.Lenient || w.file.directives.lenientAt(name.Span.Start)) {
		return true
	}
	known := func() []string { return append(sig.params.Names(), sig.also...) }
	d, near := w.unknown(name, codeUnknownParameter, diag.Quote(sig.name.Text)+" has no parameter "+diag.Quote(name.Text), known)
	switch {
	case name.Text == "connectionReason":
		d.Advice = "To run a step in another browser or tab, put it in `on NAME { }`."
	case name.Text == "saveAs":
		d.Advice = "To keep a step's result, write `let x = …` before it."
	case near == "" && len(sig.params.Listed()) > 0:
		d.Advice = "Its parameters are " + strings.Join(sig.params.Listed().Names(), ", ") + "."
	}
	return false
}

func (w *walker) requireAll(sig *signature, given func(string) bool) bool {
	var missing []string
	for i := range sig.params {
		if param := &sig.params[i]; param.Required && !given(param.Name) {
			missing = append(missing, param.Name)
		}
	}
	if missing == nil {
		return true
	}
	d := w.report(sig.name.Span, codeMissingArgument, "%s needs an argument for `%s`", diag.Quote(sig.name.Text),
		strings.Join(missing, "` and `"))
	d.Advice = sig.example()
	if callee := sig.declaredAt; callee != nil {
		declared := callee.Param(missing[0]).Name.Span
		d.Related = []diag.Related{{Source: callee.File.Source, Span: declared, Message: "declared here, without a default"}}
	}
	return false
}

// reportNullJSON warns of `json: null`, which reads as a body and sends none.
func (w *walker) reportNullJSON(args ir.Args) {
	for _, arg := range args {
		if arg.Name.Text != "json" || !ir.IsNull(arg.Value) {
			continue
		}
		const body = `body: "null", headers: {content-type: "application/json"}`
		span := diag.Span{Start: arg.Name.Span.Start, End: arg.Value.Where().End}
		d := w.report(span, codeNullJSON, "`json: null` sends no body, since null leaves an argument out")
		d.Advice = "To send the JSON value null, write `" + body + "`."
		if args.Get("headers") == nil && args.Get("body") == nil {
			w.offer(d, span, body)
		}
	}
}
