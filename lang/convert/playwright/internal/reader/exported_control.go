package reader

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
)

// exportedStatement reads the statements that export writes for jumps, `try` and `on`, and reports whether this is one.
func (r *exportReader) exportedStatement(statement ast.Statement) bool {
	switch s := statement.(type) {
	case *ast.BranchStatement:
		if s.Token == token.BREAK {
			r.emit(&ir.Break{})
		} else {
			r.emit(&ir.Continue{})
		}
		return true
	case *ast.ReturnStatement:
		if slices.Contains(r.scope.module.bodies[s.Argument], statement) {
			return false // It is the expression of an arrow function.
		}
		r.exportedReturn(s.Argument)
		return true
	case *ast.TryStatement:
		if s.Catch != nil {
			r.exportedTry(s)
		}
		return s.Catch != nil
	case *ast.BlockStatement:
		return r.exportedOn(s.List)
	}
	return false
}

func (r *exportReader) exportedReturn(result ast.Expression) {
	step := &ir.Return{}
	steps := r.block(func() {
		if result != nil {
			step.Value = r.data(r.eval(result))
		}
	})
	// With a timeout, the value has been read into a `let`.
	if len(steps) == 1 && isLet(steps[0]) {
		step.Options, step.Value, steps = steps[0].Info().Options, steps[0].(*ir.Let).Value, nil
	}
	r.emit(append(steps, step)...)
}

func (r *exportReader) exportedTry(s *ast.TryStatement) {
	step := &ir.Try{}
	step.Body = r.branch(func() { r.inScope(func() { r.flow.statements(s.Body.List, falls) }) })
	r.inScope(func() {
		if id, ok := s.Catch.Parameter.(*ast.Identifier); ok {
			r.introduce(id, step)
		}
		step.Catch = r.branch(func() { r.flow.statements(s.Catch.Body.List, falls) })
	})
	r.emit(step)
	if s.Finally != nil {
		cannot("seq has no `finally`")
	}
}

// caughtFailure reads caught(), whose result is the variable of a `catch`.
func (r *exportReader) caughtFailure(thrown value) value {
	step, ok := thrown.(*ir.Try)
	if !ok {
		cannot("import cannot tell what is caught here")
	}
	return r.capture("error", fact{}, &step.Error)
}

// namedPage is what pageNamed gives.
type namedPage struct{ name ir.Expr }

// exportedOn reads a block that starts by giving `page` another meaning, and reports whether this is one.
func (r *exportReader) exportedOn(list []ast.Statement) bool {
	if len(list) == 0 {
		return false
	}
	bindings, _ := script.DeclarationsOf(list[0])
	if len(bindings) != 1 {
		return false
	}
	id, simple := bindings[0].Target.(*ast.Identifier)
	if !simple || r.scope.module.script.Name(id) != "page" {
		return false
	}
	other, ok := r.eval(bindings[0].Initializer).(*namedPage)
	if !ok {
		cannot("import cannot tell which page this is")
	}
	r.inScope(func() {
		r.introduce(id, r.page)
		r.emit(&ir.On{Page: other.name, Body: r.block(func() { r.flow.statements(list[1:], falls) })})
	})
	return true
}

// softly reads an expectation that lets the test go on.
func (r *exportReader) softly(check, soft value) {
	if isUndefined(soft) {
		soft = literal(true)
	}
	r.callback(check)
	addOption(r.lastStep(), "soft", r.data(soft))
}

// allowingErrors reads an action that may cause errors in the page.
func (r *exportReader) allowingErrors(action, allowed value) value {
	if isUndefined(allowed) {
		allowed = literal(true)
	}
	result := r.callback(action)
	call, ok := r.lastStep().(*ir.Call)
	if !ok {
		cannot("import cannot tell which step may cause errors")
	}
	setArg(call, "allowErrors", r.data(allowed))
	return result
}

// startDeclared is what startAt gives.
type startDeclared struct{}

// expectStatus gives a status to the step, or the `start`, whose answer is checked.
func (r *exportReader) expectStatus(answer, status value) value {
	if isUndefined(status) {
		return answer
	}
	if answer == (startDeclared{}) {
		r.frame.sequence.StartStatus = r.data(status)
		return answer
	}
	call, ok := r.lastStep().(*ir.Call)
	if !ok {
		cannot("import cannot tell whose status this is")
	}
	setArg(call, "status", r.data(status))
	return answer
}

// comprehension reads mapItems(list, value, where).
func (r *exportReader) comprehension(list, mapping, where value) ir.Expr {
	f := r.asFunction(mapping)
	e := &ir.Comprehension{List: r.data(list), Item: ir.Name{Text: r.library.paramName(f)}}
	e.Value = r.data(r.callback(f, &ir.Var{Name: e.Item.Text}))
	if !isUndefined(where) {
		e.Filter = r.data(r.callback(where, &ir.Var{Name: e.Item.Text}))
	}
	return e
}
