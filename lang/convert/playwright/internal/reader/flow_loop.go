package reader

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// roundLimit bounds a loop whose counter is worked out here.
const roundLimit = 1000

// iteration is a loop, whether it is written with `for` or with a callback.
type iteration struct {
	over value
	// item names the variable, and body reads one round.
	item string
	body func(item, index value) ending
}

// entries is list.entries(), or an exported loop's list with its `where` and `max`.
type entries struct {
	list    value
	paired  bool
	options *object
}

// matches is locator.all(): one locator for each match.
type matches struct {
	locator ir.Expr
	// count is how many there were when the list was stored; else nil.
	count ir.Expr
	// handles is the list of the elements themselves, for $$; else nil.
	handles ir.Expr
}

func (r *flowReader) readLoop(statement ast.Statement) ending {
	switch s := statement.(type) {
	case *ast.ForOfStatement:
		return r.forOf(s.Into, r.eval(s.Source), s.Body)
	case *ast.ForInStatement:
		return r.forOf(s.Into, r.library.callHost(host{path: "Object.keys"}, []value{r.eval(s.Source)}), s.Body)
	case *ast.ForStatement:
		var end ending
		if r.try(func() { end = r.counted(s) }) != "" {
			r.anyFor(s)
		}
		return end
	case *ast.WhileStatement:
		r.while(s.Test, s.Body, nil)
	case *ast.DoWhileStatement:
		r.while(nil, s.Body, func() { r.breakUnless(s.Test) })
	default:
		cannot("seq has no such statement")
	}
	return falls
}

// runningLoop is a loop that only a run can count.
type runningLoop struct {
	// next writes what comes between a round and the next one. It may be nil.
	next func()
}

// endless is the `max` of a loop that ends by its own condition, or by the run's time.
const endless = 1_000_000

// while reads a loop whose test, which may be nil, comes before each round.
func (r *flowReader) while(test ast.Expression, body ast.Statement, next func()) {
	loop := &ir.While{Condition: literal(true), Max: number(endless)}
	loop.Body = r.rounds(&runningLoop{next}, func() ending {
		r.breakUnless(test)
		return r.round(body)
	})
	if len(loop.Body) > 0 && test != nil {
		if first, ok := loop.Body[0].(*ir.If); ok && len(first.Then) == 1 && isBreak(first.Then[0]) && len(first.Else) == 0 {
			loop.Condition, loop.Body = negate(first.Condition), loop.Body[1:]
		}
	}
	r.emit(loop)
}

func (r *flowReader) breakUnless(test ast.Expression) {
	if test != nil {
		r.when(negate(r.condition(test)), func() { r.emit(&ir.Break{}) }, func() {})
	}
}

// anyFor reads a `for` that does not simply count.
func (r *flowReader) anyFor(s *ast.ForStatement) {
	r.inScope(func() {
		switch start := s.Initializer.(type) {
		case *ast.ForLoopInitializerLexicalDecl:
			r.declarations(start.LexicalDeclaration.List)
		case *ast.ForLoopInitializerVarDeclList:
			r.declarations(start.List)
		case *ast.ForLoopInitializerExpression:
			r.discard(r.eval(start.Expression))
		}
		r.while(s.Test, s.Body, func() {
			if s.Update != nil {
				r.discard(r.eval(s.Update))
			}
		})
	})
}

// jumpOut writes the jump by which a block ends inside a loop that only a run can count.
func (r *flowReader) jumpOut(end ending) {
	switch end {
	case continues:
		r.nextRound()
		r.emit(&ir.Continue{})
	case returns:
		flag := &ir.Let{Value: literal(true)}
		f := r.fact(r.call.returned)
		f.slots = append(f.slots, &flag.Name)
		r.emit(flag, &ir.Break{})
	case breaks:
		r.emit(&ir.Break{})
	}
}

func (r *flowReader) nextRound() {
	if r.loop.next != nil {
		r.loop.next()
	}
}

// loopThatMayReturn reads a loop with a `return` inside. That sets a flag and ends the loop, and what follows asks the flag.
func (r *flowReader) loopThatMayReturn(loop ast.Statement, rest []ast.Statement, last ending) (end ending, tookRest bool) {
	blank, call := &ir.Let{Value: literal(false)}, r.call
	if r.loop == nil {
		r.emit(blank)
		change(r, &call.returned, ir.Expr(r.capture("done", fact{kind: schema.KindBoolean}, &blank.Name)))
	}
	flag := call.returned
	jumps := len(r.fact(flag).slots)
	end = r.readLoop(loop)
	if len(r.fact(flag).slots) == jumps {
		return end, false
	}
	return r.choose(flag, []ast.Statement{&ast.ReturnStatement{Return: loop.Idx0()}}, nil, rest, last)
}

func (r *flowReader) round(body ast.Statement) (end ending) {
	r.inScope(func() { end = r.statements(script.BlockOf(body), continues) })
	return end
}

// rounds reads the body of a loop that only a run can count.
// If it sets variables of the code around it, it is read again, since a later round starts with those values.
// The loop is nil where no jump can leave the body.
func (r *flowReader) rounds(loop *runningLoop, body func() ending) []ir.Step {
	read := func() {
		r.moment++
		outer := r.loop
		r.loop = loop
		if end := body(); loop != nil && end > continues {
			r.jumpOut(end)
		} else if loop != nil {
			r.nextRound()
		}
		r.loop = outer
	}
	start, earlier := r.mark(), len(r.changed)
	steps := r.branch(read)
	var homes []*binding
	var later []value
	for _, b := range r.changed[earlier:] {
		if b.branches <= r.branches && !slices.Contains(homes, b) && r.isData(b.value) {
			homes, later = append(homes, b), append(later, b.value)
		}
	}
	if len(homes) == 0 || r.inExport() {
		return steps
	}
	r.undo(start)
	for i, b := range homes {
		r.widen(b, later[i])
	}
	return r.branch(read)
}

// widen forgets what is known of a variable's value, which may also be like later.
func (r *flowReader) widen(b *binding, later value) {
	if list, ok := b.value.(*array); ok && list.holder == b {
		r.library.asVariable(list)
		return
	}
	f := *r.fact(later)
	f.kind, f.samples, f.origin, f.found = r.kind(later)|r.kind(b.value), nil, nil, nil
	f.unset, f.assigned = f.unset || isUndefined(b.value) || r.mayBeUnset(b.value), nil
	name := r.nameOf(b)
	if held, ok := b.value.(*ir.Var); b.blank != nil && isUndefined(b.value) {
		revise(r, &b.blank.Name.Text, name)
	} else if !ok || held.Name != name {
		r.noteSet(b.frame)
		r.emit(&ir.Let{Name: ir.Name{Text: name}, Value: r.data(b.value)})
	}
	change(r, &b.value, value(r.note(&ir.Var{Name: name}, f)))
}

func (r *flowReader) forOf(into ast.ForInto, over value, body ast.Statement) ending {
	var target ast.Expression
	set := func(id *ast.Identifier, v value) { r.introduce(id, v) }
	switch into := into.(type) {
	case *ast.ForDeclaration:
		target = into.Target
	case *ast.ForIntoVar:
		target = into.Binding.Target
	case *ast.ForIntoExpression:
		target = into.Expression
	}
	if loop, ok := over.(*ir.While); ok {
		loop.Body = r.rounds(&runningLoop{}, func() ending { return r.round(body) })
		r.emit(loop)
		return falls
	}
	list, isEntries := over.(*entries)
	if !isEntries {
		list = &entries{list: over, options: r.newObject()}
	}
	item := target
	if pair, ok := target.(*ast.ArrayPattern); ok && list.paired && len(pair.Elements) == 2 {
		item = pair.Elements[1]
	}
	if r.inExport() && r.frame != nil {
		r.exports.exportedLoop(list, item, target, body)
		return falls
	}
	return r.iterate(iteration{over: list.list, item: r.itemName(item), body: func(item, index value) (end ending) {
		if list.paired {
			item = r.newArray(index, item)
		}
		r.inScope(func() {
			r.bind(target, item, set)
			end = r.round(body)
		})
		return end
	}})
}

// iterate writes a loop as a forEach where it can, and else writes out each round.
func (r *flowReader) iterate(loop iteration) ending {
	if all, ok := loop.over.(*matches); ok && all.handles != nil {
		body := loop.body
		loop.over = all.handles
		loop.body = func(item, index value) ending { return body(r.pages.handleOf(all, r.data(item)), index) }
	} else if ok {
		body := loop.body
		loop.over = r.look(all.locator, apply(nil, "all", all.locator))
		loop.body = func(_, index value) ending { return body(r.locators.link(all.locator, "nth", r.data(index)), index) }
	}
	if pairs, ok := loop.over.(*dictionary); ok {
		loop.over = r.library.dictionaryMethod(pairs, "entries", nil)
	}
	loop.over = r.library.asList(loop.over)
	if pages, ok := loop.over.(*openPages); ok {
		return r.pages.eachPage(pages, loop)
	}
	list, known := r.shape(loop.over).(*array)
	switch {
	case !known:
		r.forEach(loop, nil)
		return falls
	case r.frame == nil:
		return r.suite.repeatTests(loop, list)
	case (len(list.items) > 1 || r.fact(loop.over).param) && r.isData(loop.over) && r.attempt(func() { r.forEach(loop, list) }):
		return falls
	}
	return r.unroll(loop, list)
}

func (r *flowReader) unroll(loop iteration, list *array) ending {
	outer := r.loop
	r.loop = nil
	defer func() { r.loop = outer }()
	for i, item := range slices.Clone(list.items) {
		switch end := loop.body(item, number(i)); end {
		case breaks:
			return falls
		case returns:
			return end
		}
	}
	return falls
}

func (r *flowReader) forEach(loop iteration, known *array) {
	if r.frame == nil || r.kind(loop.over)&schema.KindList == 0 {
		r.usable(loop.over)
		cannot("what this loop goes over is not known")
	}
	step := &ir.ForEach{Item: ir.Name{Text: r.claim(loop.item, r.frame, nil, "Index")}, List: r.data(loop.over)}
	item := fact{frame: r.frame}
	if known != nil {
		item = r.oneOf(known.items)
		if len(known.items) > jsgen.LoopLimit {
			step.Max = number(len(known.items))
		}
	} else if r.isFilledByListener(loop.over) {
		step.Max = number(endless)
	}
	if known == nil {
		item.kind = r.itemKind(loop.over)
	}
	index := r.note(&ir.Var{Name: step.IndexName()}, fact{kind: schema.KindNumber, class: indexClass, frame: r.frame})
	step.Body = r.rounds(&runningLoop{}, func() ending { return loop.body(r.note(&ir.Var{Name: step.Item.Text}, item), index) })
	r.emit(step)
}

// countedClass is the class of the list of a counter's values.
const countedClass = "counted"

// counted reads `for (let i = a; i < b; i++)`.
func (r *flowReader) counted(s *ast.ForStatement) ending {
	counter, start := r.counter(s)
	test, _ := s.Test.(*ast.BinaryExpression)
	stride := r.stride(s.Update, counter)
	if test == nil || !script.IsName(test.Left, counter) {
		cannot("seq has no loop with such a condition")
	}
	bound := r.eval(test.Right)
	round := func(i value) (end ending) {
		r.inScope(func() {
			r.introduce(counter, i)
			end = r.round(s.Body)
		})
		return end
	}
	loop := iteration{item: r.variableName(counter), body: func(item, _ value) ending { return round(item) }}
	if values, ok := r.countOut(start, test.Operator, bound, stride); ok {
		loop.over = values
		return r.iterate(loop)
	}
	if first, _ := constant[float64](start); first == 0 && isLiteral(start) && stride == 1 && test.Operator == token.LESS {
		if list := r.countedList(bound); list != nil {
			return r.iterate(iteration{over: list, item: "item", body: func(_, index value) ending { return round(index) }})
		}
	}
	loop.over = r.compute(schema.KindList, "((list) => { for (let i = ", start, "; i "+test.Operator.String()+" ", bound,
		"; i += ", number(stride), ") list.push(i); return list; })([])")
	r.fact(loop.over).class = countedClass
	return r.iterate(loop)
}

func (r *flowReader) counter(s *ast.ForStatement) (*ast.Identifier, value) {
	var declared []*ast.Binding
	switch start := s.Initializer.(type) {
	case *ast.ForLoopInitializerLexicalDecl:
		declared = start.LexicalDeclaration.List
	case *ast.ForLoopInitializerVarDeclList:
		declared = start.List
	}
	if len(declared) == 1 && declared[0].Initializer != nil {
		if id, ok := declared[0].Target.(*ast.Identifier); ok {
			script.EachAssigned(s.Body, func(other *ast.Identifier) {
				if other.Name == id.Name {
					cannot("the body of this loop changes its counter")
				}
			})
			return id, r.eval(declared[0].Initializer)
		}
	}
	cannot("seq has no loop that starts like this")
	return nil, nil
}

func (r *flowReader) stride(update ast.Expression, counter *ast.Identifier) float64 {
	signs := map[token.Token]float64{token.INCREMENT: 1, token.PLUS: 1, token.DECREMENT: -1, token.MINUS: -1}
	switch update := update.(type) {
	case *ast.UnaryExpression:
		if script.IsName(update.Operand, counter) && signs[update.Operator] != 0 {
			return signs[update.Operator]
		}
	case *ast.AssignExpression:
		if script.IsName(update.Left, counter) && signs[update.Operator] != 0 {
			if by, _ := constant[float64](r.knownValue(r.eval(update.Right))); by != 0 {
				return signs[update.Operator] * by
			}
		}
	}
	cannot("seq has no loop that counts like this")
	return 0
}

// countOut lists a counter's values, if its bounds are written in the code.
func (r *flowReader) countOut(start value, op token.Token, bound value, stride float64) (*array, bool) {
	i, startKnown := constant[float64](r.knownValue(start))
	if _, boundKnown := constant[float64](r.knownValue(bound)); !startKnown || !boundKnown || r.fact(bound).param {
		return nil, false
	}
	values := r.newArray()
	for ; ; i += stride {
		if goesOn, _ := constant[bool](r.operate(op, number(i), r.knownValue(bound))); !goesOn {
			return values, true
		}
		values.items = append(values.items, number(i))
		if len(values.items) > roundLimit {
			cannot("the loop has more than %d rounds", roundLimit)
		}
	}
}

// countedList gives the list whose length a bound is, or nil.
func (r *flowReader) countedList(bound value) value {
	if counted, ok := bound.(*ir.Var); ok && len(r.steps) > 0 {
		last, ok := r.steps[len(r.steps)-1].(*ir.Let)
		if ok && (counted.Name != "" && last.Name.Text == counted.Name || slices.Contains(r.fact(counted).slots, &last.Name)) {
			bound = last.Value // Nothing has happened since it was counted.
		}
	}
	if count, ok := bound.(*ir.Read); ok && count.What.Text == "count" {
		return apply(nil, "all", count.X)
	}
	if length, ok := isCall(bound, "len"); ok && r.kind(length.Args[0].Value) != schema.KindString {
		return length.Args[0].Value
	}
	if length, ok := bound.(*ir.Field); ok && length.Name.Text == "length" {
		return length.X
	}
	return nil
}

func isBreak(step ir.Step) bool {
	_, ok := step.(*ir.Break)
	return ok
}
