package output

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"seq/lang/convert/internal/irbuild"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// row is the steps that stand in one place of a merged block, one for each variant that has any.
type row struct {
	variants []*Block
	steps    []ir.Step
}

// filesParam is that of an upload. Each call names its own files, which is where a reader looks for them.
const filesParam = "files"

// mostPairs bounds the pairs of steps that are compared for two blocks.
const mostPairs = 10_000

// mergeBlocks gives one block that takes the steps of each variant's own.
func (m *merger) mergeBlocks(variants []*Block, blocks [][]ir.Step) (merged []ir.Step, ok bool) {
	var rows []row
	for i, b := range variants {
		if len(rows)*len(blocks[i]) > mostPairs {
			return nil, false
		}
		rows = m.align(rows, b, blocks[i])
	}
	if blocks[0] != nil {
		merged = []ir.Step{}
	}
	// take merges the rows at the start that are those of the same variants.
	take := func(some []*Block) (steps []ir.Step) {
		for ; len(rows) > 0 && slices.Equal(rows[0].variants, some); rows = rows[1:] {
			step := m.mergeStep(rows[0])
			steps, ok = append(steps, step), ok && step != nil
		}
		return steps
	}
	for ok = true; len(rows) > 0 && ok; {
		some := rows[0].variants
		others := slices.DeleteFunc(slices.Clone(variants), func(b *Block) bool { return slices.Contains(some, b) })
		if len(others) == 0 {
			merged = append(merged, take(some)...)
			continue
		}
		guard := m.guardFor(some, others)
		then := take(some)
		rows = withFirst(rows, others)
		otherwise := take(others)
		switch hasField, inSome := m.fieldOf(some, others); {
		case ok && guard != nil:
			merged = append(merged, guarded(guard, then, otherwise))
		case ok && hasField != nil && inSome:
			merged = append(merged, &ir.If{Condition: hasField, Then: then, Else: otherwise})
		case ok && hasField != nil:
			merged = append(merged, &ir.If{Condition: irbuild.Negate(hasField), Then: then, Else: otherwise})
		default:
			return nil, false
		}
	}
	return merged, ok
}

// withFirst moves the rows of some variants ahead of those that none of them has.
func withFirst(rows []row, variants []*Block) []row {
	var own, passed []row
	for ; len(rows) > 0; rows = rows[1:] {
		switch {
		case slices.Equal(rows[0].variants, variants):
			own = append(own, rows[0])
		case slices.ContainsFunc(rows[0].variants, func(b *Block) bool { return slices.Contains(variants, b) }):
			return slices.Concat(own, passed, rows)
		default:
			passed = append(passed, rows[0])
		}
	}
	return append(own, passed...)
}

// guarded gives the plainest `if` that chooses between two blocks by a test of a param.
func guarded(guard *ir.Binary, then, otherwise []ir.Step) ir.Step {
	isGiven, given, omitted := ir.Expr(guard), then, otherwise
	if guard.Op.Text == "==" {
		isGiven, given, omitted = irbuild.Negate(guard), otherwise, then
	}
	if len(given) == 0 {
		return &ir.If{Condition: guard, Then: omitted}
	}
	// The function may ask itself whether it has the argument.
	switch own, ok := given[0].(*ir.If); {
	case !ok || len(given) > 1:
	case printSteps(own.Else) == printSteps(omitted):
		own.Condition = irbuild.Join("and", isGiven, own.Condition)
		return own
	case printSteps(own.Then) == printSteps(omitted):
		own.Condition = irbuild.Join("or", irbuild.Negate(isGiven), own.Condition)
		return own
	}
	return &ir.If{Condition: isGiven, Then: given, Else: omitted}
}

// printSteps prints steps without the comment above each.
func printSteps(steps []ir.Step) (text string) {
	for _, step := range steps {
		bare := copyStep(step)
		bare.Info().Comment = ""
		text += ir.PrintStep(bare) + "\n"
	}
	return text
}

// align adds a variant's steps to the rows, so that as many as can be share a row, and equal ones above all.
func (m *merger) align(rows []row, b *Block, steps []ir.Step) (aligned []row) {
	own := func(j int) row { return row{[]*Block{b}, steps[j : j+1 : j+1]} }
	joined := func(i, j int) row {
		return row{append(slices.Clip(rows[i].variants), b), append(slices.Clip(rows[i].steps), steps[j])}
	}
	// best[i][j] is the score of the rows from i with the steps from j.
	best := make([][]int, len(rows)+1)
	for i := len(rows); i >= 0; i-- {
		best[i] = make([]int, len(steps)+1)
		for j := len(steps) - 1; j >= 0 && i < len(rows); j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1])
			if score := m.likeness(joined(i, j)); score > 0 {
				best[i][j] = max(best[i][j], best[i+1][j+1]+score)
			}
		}
	}
	for i, j := 0, 0; i < len(rows) || j < len(steps); {
		switch {
		case i < len(rows) && best[i][j] == best[i+1][j]:
			aligned, i = append(aligned, rows[i]), i+1
		case i == len(rows) || best[i][j] == best[i][j+1]:
			aligned, j = append(aligned, own(j)), j+1
		default:
			aligned, i, j = append(aligned, joined(i, j)), i+1, j+1
		}
	}
	return aligned
}

// likeness is 0 for steps that cannot be merged, 1 for those that need a new param, and else 2.
func (m *merger) likeness(r row) int {
	if heading(r.steps[0]) != heading(r.steps[len(r.steps)-1]) {
		return 0
	}
	trial := *m
	trial.bound, trial.added = maps.Clone(m.bound), nil
	if trial.mergeStep(r) == nil {
		return 0
	}
	return 2 - min(len(trial.added), 1)
}

// heading gives what steps must have in common to be merged at all.
func heading(step ir.Step) string {
	text := fmt.Sprintf("%T %v", step, ir.Binds(step))
	switch step := step.(type) {
	case *ir.Call:
		text += step.Name.Text
	case *ir.Run:
		text += step.Name.Text
	}
	return text
}

// mergeStep gives one step that does what each of a row does, or nil.
func (m *merger) mergeStep(r row) ir.Step {
	switch r.steps[0].(type) {
	case *ir.ForEach, *ir.While, *ir.WaitUntil:
		maps.Copy(m.bound, boundIn(r.steps)) // An earlier round may have set them.
	}
	copies, operands := make([]ir.Step, len(r.steps)), make([][]ir.Expr, len(r.steps))
	for i, step := range r.steps {
		copies[i] = m.withDefaults(copyStep(step))
		operands[i] = blankOut(copies[i])
		if stepShape(copies[i]) != stepShape(copies[0]) {
			return nil
		}
	}
	merged := copies[0]
	for at, place := range operandsOf(merged) {
		exprs := column(operands, at)
		call, isCall := merged.(*ir.Call)
		differs := func(e ir.Expr) bool { return !isSame(e, exprs[0]) }
		if place.name == filesParam && isCall && slices.ContainsFunc(exprs, differs) {
			*place.value = m.addParam(r.variants, exprs, place.name) // Whole, so that the files can be found from the calls.
		} else {
			*place.value = m.mergeExprs(r.variants, exprs, place.name)
		}
		isFixed := isCall && (call.Name.Text == "fail" || namesSomething(call, place.name) && call.Name.Text != "upload")
		if *place.value == nil || isFixed && !isSame(*place.value, exprs[0]) {
			return nil
		}
	}
	m.dropDefaults(merged)
	for at, place := range blocksOf(merged) {
		var blocks [][]ir.Step
		for _, step := range r.steps {
			blocks = append(blocks, ir.Blocks(step)[at])
		}
		block, ok := m.mergeBlocks(r.variants, blocks)
		if !ok {
			return nil
		}
		*place = block
	}
	maps.Copy(m.bound, boundIn(r.steps))
	return merged
}

// withDefaults gives a `run` an argument for each param, in their order.
func (m *merger) withDefaults(step ir.Step) ir.Step {
	if run, ok := step.(*ir.Run); ok {
		var args ir.Args
		for _, param := range m.Helpers[run.Name.Text].Params {
			if value := cmp.Or(run.Args.Get(param.Name.Text), param.Default); value != nil {
				args = append(args, irbuild.Named(param.Name.Text, value))
			}
		}
		run.Args = args
	}
	return step
}

func (m *merger) dropDefaults(step ir.Step) {
	if run, ok := step.(*ir.Run); ok {
		helper := m.Helpers[run.Name.Text]
		run.Args = slices.DeleteFunc(run.Args, func(given ir.Arg) bool { return given.Value == helper.Param(given.Name.Text).Default })
	}
}

// blankOut takes the operands out of a step or an expression, and gives them.
func blankOut(node any) (taken []ir.Expr) {
	for _, place := range operandsOf(node) {
		taken, *place.value = append(taken, *place.value), &ir.Var{Name: "x"}
	}
	return taken
}

// stepShape prints a step without its blocks and its comment.
func stepShape(step ir.Step) string {
	bare := copyStep(step)
	for _, block := range blocksOf(bare) {
		*block = nil
	}
	return printSteps([]ir.Step{bare})
}

func column(table [][]ir.Expr, at int) (exprs []ir.Expr) {
	for _, operands := range table {
		exprs = append(exprs, operands[at])
	}
	return exprs
}

func isSame(a, b ir.Expr) bool { return a == b || ir.PrintExpr(a) == ir.PrintExpr(b) }

// mergeExprs gives one expression that has the value of each variant's own, or nil.
func (m *merger) mergeExprs(variants []*Block, exprs []ir.Expr, name string) ir.Expr {
	for _, candidate := range exprs {
		fits := true
		for i, b := range variants {
			isLeftOut := ir.IsUndefined(exprs[i]) && m.isOmitted(b, ir.VarName(candidate)) && !m.bound[ir.VarName(candidate)]
			fits = fits && (isLeftOut || isSame(candidate, exprs[i]))
		}
		if fits {
			return candidate
		}
	}
	added := m.added
	if merged := m.mergeOperands(variants, exprs); merged != nil {
		return merged
	}
	m.added = added
	if use, ok := exprs[0].(*ir.Apply); ok && m.isLocator(use) || m.isDefined(ir.VarName(exprs[0])) {
		name = "target"
	} else if _, ok := exprs[0].(*ir.Regex); ok {
		name = "pattern"
	}
	return m.addParam(variants, exprs, name)
}

// mergeOperands is mergeExprs for expressions that differ only inside.
func (m *merger) mergeOperands(variants []*Block, exprs []ir.Expr) ir.Expr {
	copies, operands := make([]ir.Expr, len(exprs)), make([][]ir.Expr, len(exprs))
	for i, e := range exprs {
		copies[i] = shallowCopy(e)
		operands[i] = blankOut(copies[i])
		if _, hasItem := e.(*ir.Comprehension); hasItem || !isSame(copies[i], copies[0]) {
			return nil
		}
	}
	for at, place := range operandsOf(copies[0]) {
		*place.value = m.mergeExprs(variants, column(operands, at), place.name)
		if *place.value == nil {
			return nil
		}
	}
	return copies[0]
}

func (p *Program) isDefined(name string) bool {
	return slices.ContainsFunc(p.Definitions, func(d *Definition) bool { return d.Name.Text == name })
}

// isLocator reports whether a call gives one.
func (p *Program) isLocator(call *ir.Apply) bool {
	if builtin := schema.Callable(call.Name.Text, call.Receiver != nil); builtin != nil {
		return builtin.Result.Kind == schema.KindLocator
	}
	return slices.ContainsFunc(p.Definitions, func(d *Definition) bool {
		_, isChain := d.Value.(*ir.Apply)
		return d.Name.Text == call.Name.Text && isChain
	})
}

// isPlainParam reports whether a param of that name hides nothing of seq's own.
func isPlainParam(name string) bool {
	return syntax.IsName(name) && schema.Globals.Named(name) == nil && schema.StepOptions.Named(name) == nil
}
