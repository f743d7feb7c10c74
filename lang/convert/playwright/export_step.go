package playwright

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/internal/steptable"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

var page = jsgen.Page

// Step writes the steps that jsgen leaves to its target.
func (b *block) Step(step ir.Step, rest []ir.Step) {
	switch s := step.(type) {
	case *ir.Call:
		b.settleBefore(s)
		if s.Verb != nil && s.Verb.Action.Effect == schema.Acts {
			b.unsettled, b.acted = true, true
		}
		b.Call(s, func(code jsgen.Code) jsgen.Code {
			code = b.allowingErrors(s, code)
			if b.mayOpenDialog(s, rest) && code.Promise() != code {
				return jsgen.Await(b.Support("mayOpenDialog", code.Promise()))
			}
			return code
		})
	case *ir.Expect:
		b.expect(s)
	case *ir.WaitUntil:
		b.waitUntil(s)
	case *ir.Run:
		b.unsettled, b.acted = true, true
		b.Run(s)
	}
}

// leavingActions end a document, and with it the work that earlier actions began there.
var leavingActions = []string{"navigate.goto", "navigate.reload", "navigate.back", "navigate.forward"}

// settleBefore lets the page finish that work first, as seq does.
func (b *block) settleBefore(s *ir.Call) {
	if b.acted && !b.Config.LikePlaywright && s.Verb != nil && slices.Contains(leavingActions, s.Verb.Action.FullName()) {
		b.Statement(jsgen.Await(b.Support("settle", page)))
		b.acted = false
	}
}

// allowingErrors lets an action cause errors in the page, if its step says so.
func (b *block) allowingErrors(s *ir.Call, action jsgen.Code) jsgen.Code {
	allowed := s.Args.Get("allowErrors")
	if allowed == nil {
		return action
	}
	args := []jsgen.Code{page, jsgen.Arrow("", action)}
	if jsgen.LiteralValue(allowed) != true {
		args = append(args, b.Expr(allowed))
	}
	return jsgen.Await(b.Support("allowingErrors", args...))
}

// Special spells `skip`, and a mock that page.route can stand for.
func (b *block) Special(s *ir.Call, args ir.Args) (jsgen.Code, bool) {
	switch steptable.Name(s.Verb) {
	case "skip":
		if reason := args.Get("reason"); reason != nil {
			return b.Use("test").Method("skip", jsgen.Literal(true), b.Expr(reason)), true
		}
		return b.Use("test").Method("skip"), true
	case "mock":
		if !b.runs.needsContextRoute(b.Sequence) {
			return b.route(args), true
		}
	}
	return jsgen.Code{}, false
}

// Argument spells targets, and the values that Playwright has other words for.
func (b *block) Argument(s *ir.Call, param *schema.Param, value ir.Expr) (jsgen.Code, bool) {
	switch text, _ := ir.Text(value); {
	case param.Type == schema.Target && !param.Required && ir.IsNull(value):
	case param.Type == schema.Target:
		countsMatches := s.Verb.Action.Tool.Name == "wait" || s.Verb.Action.Tool.Name == "assert"
		return b.target(value, matchCount(countsMatches)), true
	case param.Name == "waitUntil" && table.LoadStates[text] != "":
		return jsgen.String(table.LoadStates[text]), true
	}
	return jsgen.Code{}, false
}

// ExtraOptions forces a click that is to be sent at once and without proof.
func (b *block) ExtraOptions(s *ir.Call, row *steptable.Row) []jsgen.Entry {
	if s.Verb.Action.Name == "click" && row.On == steptable.OnTarget && jsgen.LiteralValue(s.Args.Get("verify")) == false {
		return []jsgen.Entry{entry("force", jsgen.Literal(true))}
	}
	return nil
}

// needsContextRoute reports whether a step rules out page.route for the mocks of its run: a tab,
// which they must reach too, or a mock that is more than a glob with a constant answer.
func needsContextRoute(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	if !ok || call.Verb == nil {
		return false
	}
	if tool := call.Verb.Action.Tool.Name; tool != "mock" {
		return tool == "tab" || tool == "unmock"
	}
	glob, _ := ir.Text(call.Args.Get("url"))
	_, isRegex := call.Args.Get("url").(*ir.Regex)
	answer := answerOf(call.Args)
	if !isRegex && !strings.HasPrefix(glob, "*") {
		return true
	}
	if abort := answer.Get("abort"); abort != nil {
		return jsgen.LiteralValue(abort) != true || len(answer) > 1
	}
	return slices.ContainsFunc(answer, func(arg ir.Arg) bool {
		isPlain := slices.Contains([]string{"status", "json", "body", "headers"}, arg.Name.Text)
		return !isPlain || !jsgen.IsConstant(arg.Value) || ir.IsNull(arg.Value)
	})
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
	return ok && call.Verb != nil && strings.HasSuffix(steptable.Name(call.Verb), "Dialog")
}

// mayOpenDialog reports whether the next thing done to the page may be to answer a dialog that this step opens.
func (b *block) mayOpenDialog(s *ir.Call, rest []ir.Step) bool {
	if s.SaveAs.Text != "" && s.Verb.Action.Tool.Name != "inspect" {
		return false // Its result would be lost.
	}
	effect := s.Verb.Action.Effect
	if effect != schema.Acts && effect != schema.Navigates || answersDialog(s) || !b.runs.answersDialogs(b.Sequence) {
		return false
	}
	for _, next := range rest {
		switch next := next.(type) {
		case *ir.Call:
			if next.Verb != nil && next.Verb.Action.Effect != schema.Local && steptable.Name(next.Verb) != "request" {
				return answersDialog(next)
			}
		case *ir.Let, *ir.Expect:
			if slices.ContainsFunc(ir.Exprs(next), b.LooksAtPage) {
				return false
			}
		default:
			return true
		}
	}
	return true
}
