package puppeteer

import (
	"cmp"
	"slices"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/internal/steptable"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Step writes the steps that jsgen leaves to its target.
func (b block) Step(step ir.Step, _ []ir.Step) {
	switch s := step.(type) {
	case *ir.Call:
		b.Call(s, func(code jsgen.Code) jsgen.Code { return code })
	case *ir.Expect:
		b.expect(s)
	case *ir.WaitUntil:
		b.WaitUntil(s, jsgen.Arrow("", b.Condition(s.Condition)), b.options(s, "timeout", "message"))
	case *ir.Run:
		b.refuseLocks(b.Program.Callee(b.Sequence, s.Name))
		b.Run(s)
	}
}

// Special spells `skip`.
func (b block) Special(s *ir.Call, args ir.Args) (jsgen.Code, bool) {
	if steptable.Name(s.Verb) != "skip" {
		return jsgen.Code{}, false
	}
	if reason := args.Get("reason"); reason != nil {
		return b.Support("skip", b.Expr(reason)), true
	}
	return b.Support("skip"), true
}

// Argument leaves every value to jsgen.
func (block) Argument(*ir.Call, *schema.Param, ir.Expr) (jsgen.Code, bool) {
	return jsgen.Code{}, false
}

// ExtraOptions gives none.
func (block) ExtraOptions(*ir.Call, *steptable.Row) []jsgen.Entry { return nil }

func (b block) expect(s *ir.Expect) {
	for _, target := range b.SuspectTargets(s) {
		b.Statement(jsgen.Await(b.Support("refuseNearMiss", page, b.Expr(target))))
	}
	assertion := b.assertion(s.Condition, s.Options.Get("message"))
	if b.LooksAtPage(s.Condition) {
		assertion = jsgen.Await(b.Support("eventually", jsgen.WithOptions(b.options(s, "timeout"), jsgen.Arrow("", assertion))...))
	}
	b.Softly(s, assertion)
}

var assertMethods = map[string]string{"==": "deepEqual", "!=": "notDeepEqual", "matches": "match"}

// assertion spells a condition as the call of node:assert that shows most when it fails.
func (b block) assertion(condition, message ir.Expr) jsgen.Code {
	b.ImportFrom("node:assert/strict", jsgen.DefaultImport+"assert")
	method, args := "ok", []jsgen.Code(nil)
	if test, ok := condition.(*ir.Binary); ok {
		_, isRegex := test.Right.(*ir.Regex)
		if name := assertMethods[test.Op.Text]; name != "" && (name != "match" || isRegex) {
			method, args = name, []jsgen.Code{b.Operand(test.Left, test), b.Operand(test.Right, test)}
		}
	}
	if args == nil {
		args, message = []jsgen.Code{b.Condition(condition)}, cmp.Or(message, ir.Expr(&ir.Literal{Value: ir.PrintExpr(condition)}))
	}
	if message != nil {
		args = append(args, b.Expr(message))
	}
	return jsgen.Raw("assert").Method(method, args...)
}

func (b block) options(step ir.Step, names ...string) []jsgen.Entry {
	isOther := func(arg ir.Arg) bool { return !slices.Contains(names, arg.Name.Text) }
	return b.Entries(slices.DeleteFunc(slices.Clone(step.Info().Options), isOther))
}
