package reader

import (
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

func (r *flowReader) throw(thrown ast.Expression) {
	var message value = text("an error is thrown")
	if made, ok := thrown.(*ast.NewExpression); !ok {
		message = r.eval(thrown)
	} else if len(made.ArgumentList) > 0 {
		message = r.eval(made.ArgumentList[0])
	}
	if r.inExport() {
		r.emit(r.step("fail", "message", r.data(message)))
		return
	}
	r.emit(r.step("fail", "message", r.asText(message)))
}

// swallows reports whether a `catch` may let the test go on. One that only throws again changes no verdict.
func (r *flowReader) swallows(s *ast.TryStatement) bool {
	return s.Catch != nil && r.frame != nil && !r.inExport() && !script.Rethrows(s.Catch.Body.List)
}

// tryCatch writes a `try`. What import has missed in it must not be caught.
func (r *flowReader) tryCatch(body func(), handler func(failure value)) *ir.Try {
	step := &ir.Try{Body: r.branch(body)}
	r.refuseMisses(step.Body)
	r.pages.endWithTheTest(step.Body)
	failure := r.capture("error", fact{kind: schema.KindObject, class: caughtClass, ownWording: r.throwsOwnWords(step.Body)}, &step.Error)
	step.Catch = r.branch(func() { handler(failure) })
	r.emit(step)
	return step
}

// caughtClass is the class of an error that a `catch` has, and wordingClass that of a message which seq has worded.
const caughtClass, wordingClass = "caught", "wording"

// throwsOwnWords reports whether only a `throw` or a script of the spec can make the steps fail.
func (r *flowReader) throwsOwnWords(steps []ir.Step) bool {
	own := true
	r.allSteps(func(step ir.Step) {
		switch step := step.(type) {
		case *ir.Call:
			own = own && slices.Contains([]string{"fail", "eval", "log"}, step.Name.Text)
		case *ir.Expect, *ir.WaitUntil:
			own = false
		}
		for _, e := range ir.Exprs(step) {
			own = own && !ir.Contains(e, func(e ir.Expr) bool { return r.needsElement(e) || r.fact(e).page != nil })
		}
	}, steps)
	return own
}

// ofError reads a field of an error that was caught.
func (r *evaluator) ofError(failure ir.Expr, name string) ir.Expr {
	if name != "message" && !r.inExport() {
		cannot("seq's errors have no `%s`", name)
	}
	f := fact{kind: schema.KindString}
	if !r.fact(failure).ownWording {
		f.class = wordingClass
	}
	return r.note(field(failure, name), f)
}

// refuseWording gives up on a check of what a failed step says, since seq and Playwright word that differently.
func (r *evaluator) refuseWording(v value) {
	e, _ := r.origin(v).(ir.Expr)
	isWording := func(part ir.Expr) bool { return r.fact(part).class == wordingClass }
	if !r.inExport() && ir.Contains(e, isWording) {
		cannot("a failure of seq has other words than Playwright's")
	}
}

// tryAndGoOn reads a `try` that swallows. If it may return, a flag says so to what follows, which must stay outside it.
func (r *flowReader) tryAndGoOn(s *ast.TryStatement, rest []ast.Statement, last ending) (end ending, tookRest bool) {
	var ends [2]ending
	blank := &ir.Let{Value: literal(false)}
	r.emit(blank)
	inner := falls
	if len(rest) == 0 && s.Finally == nil {
		inner = last
	}
	step := r.tryCatch(func() { r.inScope(func() { ends[0] = r.statements(s.Body.List, inner) }) }, func(failure value) {
		r.inScope(func() {
			r.bind(s.Catch.Parameter, failure, func(id *ast.Identifier, v value) { r.introduce(id, v) })
			ends[1] = r.statements(s.Catch.Body.List, inner)
		})
	})
	branches := [2]*[]ir.Step{&step.Body, &step.Catch}
	if s.Finally != nil {
		if r.loop != nil && ends[0] != ends[1] {
			cannot("seq has no `finally` for a block that leaves a loop")
		}
		r.inScope(func() { r.statements(s.Finally.List, falls) })
	}
	if r.loop != nil || min(ends[0], ends[1]) != falls || max(ends[0], ends[1]) != returns || inner == returns {
		return r.joinEndings(ends, branches, inner), false
	}
	set, returning := &ir.Let{Value: literal(true)}, branches[slices.Index(ends[:], returns)]
	*returning = append(*returning, set)
	flag := r.capture("done", fact{kind: schema.KindBoolean}, &blank.Name, &set.Name)
	return r.choose(flag, []ast.Statement{&ast.ReturnStatement{Return: s.Try}}, nil, rest, last)
}

// tryStatement reads a `try` whose failure fails the test.
func (r *flowReader) tryStatement(s *ast.TryStatement, last ending) (end ending) {
	r.inScope(func() { end = r.statements(s.Body.List, last) })
	if s.Finally == nil {
		return end
	}
	closing := r.block(func() { r.inScope(func() { r.statements(s.Finally.List, falls) }) })
	endsTest := last == returns && r.frame != nil && r.frame.outer == nil && r.call != nil && r.call.outer == nil && r.branches == 0
	if endsTest && len(closing) > 0 {
		revise(r, &r.frame.sequence.Teardown, slices.Concat(closing, r.frame.sequence.Teardown))
		return end
	}
	r.emit(closing...)
	return end
}
