package playwright

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

var page = jsgen.Raw("page")

// Step writes the steps that jsgen leaves to its target.
func (b *block) Step(step ir.Step, rest []ir.Step) {
	switch s := step.(type) {
	case *ir.Call:
		b.call(s, rest)
	case *ir.Expect:
		b.expect(s)
	case *ir.WaitUntil:
		b.waitUntil(s)
	case *ir.Run:
		b.unsettled = true
		b.Run(s)
	}
}

func (b *block) call(s *ir.Call, rest []ir.Step) {
	if s.Verb == nil {
		b.Refuse("%q is not a step", s.Name.Text)
		return
	}
	b.unsettled = b.unsettled || s.Verb.Action.Effect == schema.Acts
	var args ir.Args
	var unused []string
	for _, arg := range slices.Concat(s.Args, s.Options) {
		if slices.Contains(table.Idle, arg.Name.Text) && table.RowName(s.Verb) != "skip" {
			unused = append(unused, arg.Name.Text+": "+ir.PrintExpr(arg.Value))
		} else if !slices.ContainsFunc(s.Options, func(option ir.Arg) bool { return option.Name == arg.Name }) {
			args = append(args, arg)
		}
	}
	if name := table.RowName(s.Verb); name == "fail" {
		b.Line("throw new Error(", b.Expr(args.Get("message")).Text, ");")
	} else {
		code, timed := b.action(s, name, args)
		if s.SaveAs.Text != "" && s.Verb.Action.Tool.Name == "screenshot" {
			b.Refuse("Playwright's screenshot gives the picture itself, not its path and size")
		}
		if b.mayOpenDialog(s, rest) && code.Promise() != code {
			code = jsgen.Await(b.Support("mayOpenDialog", code.Promise()))
		}
		if !timed {
			code = b.Within(s, code)
		}
		b.Bind(s.SaveAs.Text, code, nil)
	}
	if len(unused) > 0 {
		b.Remark(table.IdleRemark + strings.Join(unused, ", "))
	}
}

// action spells a call, and reports whether the code sees to the step's timeout.
func (b *block) action(s *ir.Call, name string, args ir.Args) (code jsgen.Code, timed bool) {
	switch name {
	case "eval":
		return b.evaluate(s, args), false
	case "log":
		if slices.ContainsFunc(b.run, hasSecrets) {
			return b.Support("logMasked", b.Expr(args.Get("value"))), false
		}
		return jsgen.Call("console.log", b.Expr(args.Get("value"))), false
	case "initScript":
		if script, ok := args.Get("script").(*ir.JS); ok {
			return b.script("initScript", script), false
		}
	case "skip":
		b.module.playwright["test"] = true
		if reason := args.Get("reason"); reason != nil {
			return jsgen.Call("test.skip", jsgen.Literal(true), b.Expr(reason)), false
		}
		return jsgen.Call("test.skip"), false
	case "mock":
		if !b.anyStep(needsContextRoute) {
			return b.route(args), false
		}
	}
	given := make([]string, len(args))
	for i, arg := range args {
		given[i] = arg.Name.Text
	}
	for _, r := range table.Rows {
		if r.Verb == name && !r.ImportOnly && r.Fits(given) {
			return b.spell(r, s, args)
		}
	}
	return b.Refuse("%s", whyNoRow(s, name, given)), false
}

func hasSecrets(seq *ir.Sequence) bool {
	return slices.ContainsFunc(seq.Params, func(param *ir.Param) bool { return param.Secret })
}

func whyNoRow(s *ir.Call, name string, given []string) string {
	if !slices.ContainsFunc(table.Rows, func(r table.Row) bool { return r.Verb == name && !r.ImportOnly }) {
		return "`" + s.Name.Text + "`: " + cmp.Or(table.RefusalOf(s.Verb.Action), "Playwright has no such step")
	}
	return "Playwright has no `" + s.Name.Text + "` that takes " + strings.Join(given, ", ")
}

func (b *block) spell(r table.Row, s *ir.Call, args ir.Args) (code jsgen.Code, timed bool) {
	var passed []jsgen.Code
	positions, _ := r.Positions()
	for _, name := range positions {
		if value := args.Get(name); value != nil {
			passed = append(passed, b.argument(s, name, value))
		}
	}
	var options []jsgen.Entry
	for _, name := range slices.Sorted(maps.Keys(r.Fixed)) {
		options = append(options, jsgen.Entry{Key: name, Value: jsgen.Literal(r.Fixed[name])})
	}
	names := r.OptionNames()
	for _, arg := range args {
		if theirs := names[arg.Name.Text]; theirs != "" {
			options = append(options, jsgen.Entry{Key: theirs, Value: b.argument(s, arg.Name.Text, arg.Value)})
		}
	}
	if limit := s.Options.Get("timeout"); limit != nil && names["timeout"] != "" {
		options, timed = append(options, jsgen.Entry{Key: "timeout", Value: b.Expr(limit)}), true
	}
	if passed = jsgen.WithOptions(options, passed...); len(passed) == 0 && r.Args == "" && r.Options != "" && names["timeout"] == "" {
		passed = append(passed, jsgen.Object())
	}
	switch r.On {
	case table.OnTarget:
		code = passed[0].Method(r.Method, passed[1:]...)
	case table.OnPage:
		code = page.Method(r.Method, passed...)
	case table.OnContext:
		code = page.Method("context").Method(r.Method, passed...)
	case table.InSupport:
		code = b.Support(r.Method, passed...)
	case table.InSupportWithPage:
		code = b.Support(r.Method, append([]jsgen.Code{page}, passed...)...)
	default:
		code = page.Member(string(r.On)).Method(r.Method, passed...)
	}
	return jsgen.Await(code), timed
}

// argument spells the value of one parameter, by what the schema says of it.
func (b *block) argument(s *ir.Call, name string, value ir.Expr) jsgen.Code {
	param := s.Verb.Action.Tool.Param(name)
	if own := s.Verb.Action.Params.Named(name); own != nil {
		param = own
	}
	text, literal := ir.Text(value)
	switch {
	case param == nil:
	case param.Type == schema.Target && s.Verb.Action.Waits && name != "target":
		return b.target(value, anyNumber)
	case param.Type == schema.Target:
		return b.target(value, justOne)
	case param.Use == schema.URL:
		return b.address(value)
	case param.Use == schema.InputFile || name == "baseline":
		return b.Support("filesIn", jsgen.String(path.Dir(b.module.path)), b.Expr(value))
	case param.Use == schema.Script:
		return b.scriptText(value)
	case param.Use == schema.Key && literal:
		if keys, unknown := schema.ParseChord(text); unknown == "" {
			return jsgen.String(strings.Join(keys, "+"))
		}
	case name == "waitUntil" && table.LoadStates[text] != "":
		return jsgen.String(table.LoadStates[text])
	}
	return b.Expr(value)
}

// writtenStart gives the text with which a string or a template starts, and whether e is one.
func writtenStart(e ir.Expr) (string, bool) {
	if template, ok := e.(*ir.Template); ok && len(template.Parts) > 0 {
		return template.Parts[0].Text, template.Parts[0].Hole == nil
	}
	return ir.Text(e)
}

var httpAddress = regexp.MustCompile(`(?i)^https?://`)

// address spells a URL. One with an origin, or beside a `start`, goes through the function that applies the base URL.
func (b *block) address(e ir.Expr) jsgen.Code {
	start, written := writtenStart(e)
	started := slices.ContainsFunc(b.run, func(seq *ir.Sequence) bool { return seq.Start != nil && seq.Start != e })
	if written && (started || httpAddress.MatchString(start)) {
		return b.Support("address", b.Expr(e))
	}
	return b.Expr(e)
}

func (b *block) scriptText(e ir.Expr) jsgen.Code {
	script, ok := e.(*ir.JS)
	if !ok {
		return b.Expr(e)
	}
	source, holes := b.Script(script)
	if len(holes) > 0 {
		return b.Refuse("JavaScript with holes works in `wait until`, but not here")
	}
	return jsgen.Source(source)
}

func (b *block) evaluate(s *ir.Call, args ir.Args) jsgen.Code {
	if wait := args.Get("awaitPromise"); wait != nil && literalValue(wait) != true || args.Get("callFrameId") != nil {
		return b.Refuse("Playwright evaluates only in the page, and always awaits a promise")
	}
	if script, ok := args.Get("expression").(*ir.JS); ok && s.SaveAs.Text == "" {
		return b.Page(script)
	} else if ok {
		return b.script("evaluate", script)
	}
	return jsgen.Await(b.Support("evaluateText", page, b.Expr(args.Get("expression"))))
}

// needsContextRoute reports whether a step rules out page.route for the mocks of its run: a tab, which
// they must reach too, or a mock that is not constant, since a handler runs later.
func needsContextRoute(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	if !ok || call.Verb == nil {
		return false
	}
	if tool := call.Verb.Action.Tool.Name; tool != "mock" {
		return tool == "tab" || tool == "unmock"
	}
	answer := answerOf(call.Args)
	abort := answer.Get("abort")
	return !jsgen.IsConstant(&ir.Object{Fields: answer}) || answer.Get("method") != nil || abort != nil && (literalValue(abort) != true || len(answer) > 1)
}

func answerOf(mock ir.Args) ir.Args {
	return slices.DeleteFunc(slices.Clone(mock), func(arg ir.Arg) bool { return arg.Name.Text == "url" })
}

// route spells a mock as people write it.
func (b *block) route(args ir.Args) jsgen.Code {
	handler := jsgen.Raw("route").Method("abort")
	if args.Get("abort") == nil {
		handler = jsgen.Raw("route").Method("fulfill", jsgen.Object(b.Entries(answerOf(args))...))
	}
	return jsgen.Await(page.Method("route", b.Expr(args.Get("url")), jsgen.Arrow("route", handler)))
}

func answersDialog(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	return ok && call.Verb != nil && strings.HasSuffix(table.RowName(call.Verb), "Dialog")
}

// mayOpenDialog reports whether the next thing done to the page may be to answer a dialog that this step opens.
func (b *block) mayOpenDialog(s *ir.Call, rest []ir.Step) bool {
	if effect := s.Verb.Action.Effect; effect != schema.Acts && effect != schema.Navigates || answersDialog(s) || !b.anyStep(answersDialog) {
		return false
	}
	for _, next := range rest {
		switch next := next.(type) {
		case *ir.Call:
			if next.Verb != nil && next.Verb.Action.Effect != schema.Local && table.RowName(next.Verb) != "request" {
				return answersDialog(next)
			}
		case *ir.Let, *ir.Expect:
			if slices.ContainsFunc(ir.Exprs(next), ir.LooksAtPage) {
				return false
			}
		default:
			return true
		}
	}
	return true
}
