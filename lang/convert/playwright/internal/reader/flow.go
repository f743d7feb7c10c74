package reader

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"seq/lang/convert/internal/steptable"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
)

// flowReader reads statements: blocks, branches, loops and `try`.
type flowReader struct {
	*evaluator
	// seen holds the statements that count towards the total.
	seen map[ast.Node]bool
}

// ending says how a run of statements ends.
type ending int

const (
	falls ending = iota
	continues
	breaks
	returns
)

// statements reads a block. last is the jump that means the same as reaching its end, if any does.
func (r *flowReader) statements(list []ast.Statement, last ending) ending {
	for _, statement := range list {
		if declared, ok := statement.(*ast.FunctionDeclaration); ok {
			r.introduce(declared.Function.Name, r.function(declared.Function))
		}
	}
	for i, statement := range list {
		end, tookRest := r.statement(statement, list[i+1:], last)
		if end != falls || tookRest {
			return end
		}
	}
	return falls
}

// statement reads one statement, or writes a `fail` for it. A branch that jumps takes the rest of the block along.
func (r *flowReader) statement(statement ast.Statement, rest []ast.Statement, last ending) (end ending, tookRest bool) {
	first, outer := len(r.steps), r.current
	r.current = statement
	if script.IsCounted(statement) && r.frame != nil && !isImplied(statement) {
		r.seen[statement] = true
	}
	why := r.try(func() {
		r.countWork()
		end, tookRest = r.read(statement, rest, last)
	})
	r.current = outer
	if why != "" {
		end, tookRest = r.giveUp(statement, why), false
	}
	if len(r.steps) > first {
		r.annotate(statement, r.steps[first])
	}
	return end, tookRest
}

// isImplied reports whether a statement gives nothing and takes no step. Import makes such ones too.
func isImplied(statement ast.Statement) bool {
	s, ok := statement.(*ast.ReturnStatement)
	return ok && s.Argument == nil
}

// annotate gives a step the comments of its statement, and what an export keeps beside it.
func (r *flowReader) annotate(statement ast.Statement, step ir.Step) {
	source, info := r.scope.module.script, step.Info()
	if !script.IsCounted(statement) || isImplied(statement) && !r.inExport() {
		return
	}
	lines, _ := source.Comments(statement)
	info.Comment = joinLines(comment(lines), info.Comment)
	if call, ok := step.(*ir.Call); ok && r.inExport() {
		if kept, found := strings.CutPrefix(source.Remark(statement), steptable.IdleRemark); found {
			r.pages.restoreOptions(call, kept)
		}
	}
}

// mayDeclareTests reports whether a statement outside the tests uses anything that could reach Playwright's `test`.
func (r *flowReader) mayDeclareTests(statement ast.Statement) bool {
	if script.IsAssignment(statement) {
		return false
	}
	return slices.ContainsFunc(script.FreeNames(statement, func() {}), func(name string) bool {
		b := r.scope.lookup(name)
		if b == nil {
			return false
		}
		switch v := b.value.(type) {
		case unknown:
			return script.Calls(statement, name)
		case host:
			from, isPackage := v.of.(nodePackage)
			return !isPackage || r.loader.mayUsePlaywright(from.specifier)
		}
		return !r.isData(b.value) && !isUndefined(b.value)
	})
}

// giveUp deals with a statement that cannot be read.
func (r *flowReader) giveUp(statement ast.Statement, why string) ending {
	if r.strict || r.work > workLimit && r.call != nil && r.call.outer != nil {
		cannot("%s", why)
	}
	source := r.scope.module.script
	declares := r.declareUnknown(statement, why)
	switch {
	case r.frame != nil:
		r.emit(r.failure(statement, why))
	case r.scope.module.isConfig && !declares:
		r.warn(source.Source, source.Span(statement), "this statement of the config was not imported: "+why,
			"The sequences run without what it sets. See whether they need it.")
	case declares || !r.scope.module.isSpec && r.call == nil:
	case r.mayDeclareTests(statement):
		r.group.addBroken(r.evaluator, statement, why)
	default:
		r.warn(source.Source, source.Span(statement), "this statement was not imported: "+why,
			"It stands outside the tests. See whether they need it.")
	}
	if _, ok := statement.(*ast.ReturnStatement); ok && r.call != nil {
		r.call.result = unknown{why}
		return returns
	}
	return falls
}

// declareUnknown marks the names that an unread statement declares or sets, and reports whether it is a declaration.
func (r *flowReader) declareUnknown(statement ast.Statement, why string) bool {
	bindings, declares := script.DeclarationsOf(statement)
	for _, b := range bindings {
		script.EachName(b.Target, func(id *ast.Identifier) { r.introduce(id, unknown{why}) })
	}
	if declared, ok := statement.(*ast.ClassDeclaration); ok {
		r.introduce(declared.Class.Name, unknown{why})
		return true
	}
	script.EachAssigned(statement, func(id *ast.Identifier) {
		if b := r.scope.lookup(id.Name.String()); b != nil {
			change(r, &b.value, value(unknown{why}))
		}
	})
	return declares
}

func (r *flowReader) read(statement ast.Statement, rest []ast.Statement, last ending) (end ending, tookRest bool) {
	if script.IsLoop(statement) && r.frame != nil && r.call != nil && !r.inExport() && script.Jumps([]ast.Statement{statement}) {
		return r.loopThatMayReturn(statement, rest, last)
	}
	if try, ok := statement.(*ast.TryStatement); ok && r.swallows(try) {
		return r.tryAndGoOn(try, rest, last)
	}
	if len(rest) > 0 && !script.IsBranching(statement) {
		last = falls
	}
	if bindings, ok := script.DeclarationsOf(statement); ok {
		r.declarations(bindings)
		return falls, false
	}
	if r.inExport() && r.frame != nil && r.exports.exportedStatement(statement) {
		return falls, false
	}
	switch s := statement.(type) {
	case *ast.EmptyStatement, *ast.FunctionDeclaration, *ast.DebuggerStatement:
	case *ast.ExpressionStatement:
		r.discard(r.eval(s.Expression))
	case *ast.ClassDeclaration:
		r.introduce(s.Class.Name, r.class(s.Class))
	case *ast.BlockStatement:
		r.inScope(func() { end = r.statements(s.List, last) })
	case *ast.IfStatement:
		return r.choose(r.condition(s.Test), script.BlockOf(s.Consequent), script.BlockOf(s.Alternate), rest, last)
	case *ast.SwitchStatement:
		return r.choose(literal(true), []ast.Statement{r.asBranches(s)}, nil, rest, last)
	case *ast.ReturnStatement:
		r.readReturn(s)
		return returns, false
	case *ast.BranchStatement:
		return jump(s), false
	case *ast.ThrowStatement:
		r.throw(s.Argument)
	case *ast.TryStatement:
		end = r.tryStatement(s, last)
	default:
		end = r.readLoop(statement)
	}
	return end, false
}

func jump(s *ast.BranchStatement) ending {
	if s.Label != nil {
		cannot("seq has no jump to a label")
	}
	if s.Token == token.BREAK {
		return breaks
	}
	return continues
}

func (r *flowReader) declarations(bindings []*ast.Binding) {
	for _, b := range bindings {
		id, simple := b.Target.(*ast.Identifier)
		if simple && r.scope.parent == nil && slices.Contains(interop, id.Name.String()) {
			continue
		}
		var v value = undefined{}
		if simple && r.scope.lookup(id.Name.String()) == nil {
			r.introduce(id, v) // An enum reads its own name.
		}
		if b.Initializer != nil {
			refuseRace(b.Initializer)
			strict := r.strict
			r.strict = strict || r.frame == nil
			v = r.begun(b.Initializer, simple && r.isAwaitedCheck(id, b.Initializer))
			r.strict = strict
		}
		if f, ok := v.(*function); ok && simple && r.inExport() {
			f.declaration = id
		}
		if param, ok := v.(*ir.Param); ok && simple {
			r.introduce(id, &ir.Var{Name: param.Name.Text})
			continue
		}
		if _, takesItems := b.Target.(*ast.ArrayPattern); takesItems {
			v = r.library.iterable(v)
		}
		r.bind(b.Target, v, r.declare)
	}
}

// choose reads an `if`. After a branch that may jump, the rest of the block goes inside the branches.
func (r *flowReader) choose(condition ir.Expr, yes, no, rest []ast.Statement, last ending) (end ending, tookRest bool) {
	tookRest = !r.inExport() && (script.Jumps(yes) || script.Jumps(no))
	if tookRest {
		yes, no = slices.Concat(yes, rest), slices.Concat(no, rest)
	} else {
		last = falls
	}
	if holds, settled := constant[bool](condition); settled && !r.inExport() {
		if !holds {
			yes = no
		}
		r.inScope(func() { end = r.statements(yes, last) })
		return end, tookRest
	}
	if r.frame == nil && script.Rethrows(yes) && no == nil && calls(condition, "env") {
		return falls, false // An env() that is not set fails the run by itself.
	}
	var ends [2]ending
	step := &ir.If{Condition: condition}
	var set [2]map[*binding]bool
	step.Then, set[0] = r.surelySet(func() { r.inScope(func() { ends[0] = r.statements(yes, last) }) })
	if no != nil {
		step.Else, set[1] = r.surelySet(func() { r.inScope(func() { ends[1] = r.statements(no, last) }) })
		r.forgetEarlier(set[0], set[1])
	}
	end = r.joinEndings(ends, [2]*[]ir.Step{&step.Then, &step.Else}, last)
	if len(step.Then)+len(step.Else) == 0 && !r.inExport() {
		r.discard(condition)
	}
	r.emit(step)
	return end, tookRest
}

// joinEndings gives the one way in which two branches end. Inside a loop, it may add a jump to each.
func (r *flowReader) joinEndings(ends [2]ending, branches [2]*[]ir.Step, last ending) ending {
	switch {
	case ends[0] == ends[1]:
		return ends[0]
	case min(ends[0], ends[1]) == falls && max(ends[0], ends[1]) == last:
		return falls
	case r.loop == nil:
		cannot("seq cannot leave a block from inside a branch")
	}
	for i, end := range ends {
		if end != last {
			*branches[i] = append(*branches[i], r.branch(func() { r.jumpOut(end) })...)
		}
	}
	return falls
}

// asBranches rewrites a switch as the chain of ifs that it means.
func (r *flowReader) asBranches(s *ast.SwitchStatement) ast.Statement {
	subject := &ast.Identifier{Name: "switch", Idx: s.Switch}
	r.introduce(subject, r.hold(r.eval(s.Discriminant), "choice"))
	bodyFrom := func(i int) ast.Statement {
		block := &ast.BlockStatement{LeftBrace: s.Switch}
		for _, each := range s.Body[i:] {
			list := each.Consequent
			if len(list) == 1 {
				list = script.BlockOf(list[0])
			}
			for _, statement := range list {
				if jump, ok := statement.(*ast.BranchStatement); ok && jump.Token == token.BREAK {
					return block
				}
				block.List = append(block.List, statement)
			}
		}
		return block
	}
	var chain ast.Statement = &ast.EmptyStatement{Semicolon: s.Switch}
	if s.Default >= 0 {
		chain = bodyFrom(s.Default)
	}
	for i, each := range slices.Backward(s.Body) {
		if each.Test != nil {
			test := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: subject, Right: each.Test}
			chain = &ast.IfStatement{If: each.Case, Test: test, Consequent: bodyFrom(i), Alternate: chain}
		}
	}
	return chain
}

func isLet(step ir.Step) bool {
	_, ok := step.(*ir.Let)
	return ok
}
