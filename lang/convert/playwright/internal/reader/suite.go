package reader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/output"
	"seq/lang/ir"
)

// suiteReader collects the tests, groups and hooks that a spec declares, and reads each test as a sequence.
type suiteReader struct {
	*evaluator
	around suiteSetUp
	tests  []Test
	// roots holds the sequences, and groups the titles of the groups of each, from the outside in.
	roots  []*output.Block
	groups map[*ir.Sequence][]string
}

// group is a file of tests, or a describe block.
type group struct {
	parent      *group
	title       string
	tags, locks []string
	// retries is nil unless it sets them.
	retries *int
	// timeout is in milliseconds, or 0. serial is set if its tests take turns.
	timeout float64
	serial  bool
	// hooks holds the functions of beforeEach and its kin, and uses the arguments of test.use.
	hooks map[string][]*test
	uses  []*test
	// skips holds the arguments of each test.skip that stands outside a test.
	skips []*test
	// tests is the list of its file, in the order declared.
	tests *[]*test
}

// test is a test, a hook or a test.use, as it was declared.
type test struct {
	group          *group
	fixtures       *fixtures
	title          value
	details        *object
	body           value
	skipped, fails bool
	// isGlobal is set on a global set-up or teardown.
	isGlobal bool
	rows     *rows
	// plain holds the tests, one for each row, that stand in if this one cannot be read with its rows as examples.
	plain []*test
	// statement declares it, in scope. broken says why that cannot be read.
	statement ast.Node
	scope     *scope
	broken    string
}

// rows is the examples that a loop over literal data stands for.
type rows struct {
	params []*ir.Var
	values [][]value
	// written is an export's own list.
	written     ir.Expr
	declaration ast.Node
}

func isBroken(t *test) bool { return t.broken != "" }

func (g *group) addBroken(r *evaluator, statement ast.Statement, why string) {
	line := r.scope.module.script.Source.Line(r.scope.module.script.Offset(statement))
	g.add(r, &test{group: g, title: text("unread code at line " + strconv.Itoa(line)), statement: statement, scope: r.scope, broken: why})
}

func (g *group) add(r undoer, tests ...*test) {
	change(r, g.tests, slices.Concat(*g.tests, tests))
}

// chain lists the groups around a test, outermost first.
func (g *group) chain() []*group {
	if g == nil {
		return nil
	}
	return append(g.parent.chain(), g)
}

// testCall reads test(…) and all its methods.
func (r *suiteReader) testCall(h host, args []value) value {
	words := strings.Split(h.path, ".")[1:]
	words = slices.DeleteFunc(words, func(word string) bool { return word == "only" || word == "serial" || word == "parallel" })
	set, _ := h.of.(*fixtures)
	switch method := strings.Join(words, "."); method {
	case "":
		r.declareTest(set, args, false)
	case "skip", "fixme":
		if _, declares := arg(args, len(args)-1).(*function); declares && len(args) > 1 && r.frame == nil {
			r.declareTest(set, args, true)
		} else if r.frame == nil {
			r.group.skips = append(r.group.skips, r.declaration(set, undefined{}, r.newArray(args...)))
		} else {
			r.skip(args)
		}
	case "fail":
		if _, declares := arg(args, len(args)-1).(*function); declares && r.frame == nil && len(args) > 1 {
			r.declareTest(set, args, false).fails = true
		} else {
			r.expectFailure(args)
		}
	case "describe", "describe.skip", "describe.fixme":
		r.describeBlock(args, method != "describe", strings.Contains(h.path, "serial"))
	case "beforeEach", "afterEach", "beforeAll", "afterAll":
		r.outsideTests()
		r.group.hooks[method] = append(r.group.hooks[method], r.declaration(set, undefined{}, arg(args, len(args)-1)))
	case "use":
		r.outsideTests()
		r.group.uses = append(r.group.uses, r.declaration(set, undefined{}, arg(args, 0)))
	case "extend":
		return host{path: "test", of: &fixtures{parent: set, definitions: r.options(arg(args, 0))}}
	case "step":
		return r.testStep(args)
	case "info":
		return host{path: "testInfo"}
	case "expect":
		return r.library.callHost(host{path: "expect"}, args)
	case "describe.configure":
		r.configureGroup(r.options(arg(args, 0)))
	case "setTimeout":
		r.setTimeout(arg(args, 0))
	case "slow":
		r.slow(args)
	default:
		cannot("seq has nothing like test.%s", method)
	}
	return undefined{}
}

func (r *suiteReader) outsideTests() {
	if r.frame != nil || r.group == nil || r.branches > 0 {
		cannot("whether this is declared is not known until the tests run")
	}
}

func (r *suiteReader) declaration(set *fixtures, title, body value) *test {
	return &test{
		group: r.group, fixtures: set, title: title, body: body, details: r.newObject(),
		rows: r.rows, statement: r.current, scope: r.scope,
	}
}

func (r *suiteReader) declareTest(set *fixtures, args []value, skipped bool) *test {
	r.outsideTests()
	t := r.declaration(set, arg(args, 0), arg(args, len(args)-1))
	t.skipped = skipped
	if len(args) > 2 {
		t.details = r.options(args[1])
	}
	r.group.add(r, t)
	return t
}

func (r *suiteReader) describeBlock(args []value, skipped, serial bool) {
	r.outsideTests()
	outer := r.group
	r.group = &group{parent: outer, hooks: map[string][]*test{}, tests: outer.tests, serial: serial}
	if len(args) > 1 {
		r.group.title = r.titleText(args[0])
	}
	if len(args) > 2 {
		r.group.tags, r.group.locks = r.tagsOf(r.options(args[1])), r.locksOf(r.options(args[1]))
	}
	if skipped {
		r.group.skips = []*test{r.declaration(nil, undefined{}, r.newArray())}
	}
	r.callback(arg(args, len(args)-1))
	r.group = outer
}

func (r *suiteReader) tagsOf(details *object) (tags []string) {
	listed, _ := details.get("tag")
	for _, tag := range r.itemsOf(listed) {
		tags = append(tags, strings.TrimPrefix(r.knownText(tag, "a tag"), "@"))
	}
	return tags
}

func (r *suiteReader) testStep(args []value) (result value) {
	steps := r.block(func() { result = r.callback(arg(args, 1), host{path: "testInfo"}) })
	if len(steps) > 0 {
		steps[0].Info().Comment = joinLines(comment(r.knownPart(arg(args, 0))), steps[0].Info().Comment)
	}
	r.emit(steps...)
	return result
}

// skip reads test.skip(condition, reason).
func (r *suiteReader) skip(args []value) {
	var condition value = literal(true)
	if len(args) > 0 {
		condition = args[0]
	}
	if f, ok := condition.(*function); ok {
		condition = r.inline(f, undefined{}, r.fixtures.fixtureArgs(f, nil))
	}
	step := r.step("skip")
	if reason := arg(args, 1); !isUndefined(reason) {
		setArg(step, "reason", r.data(reason))
	}
	test := r.truth(condition)
	if holds, settled := constant[bool](test); !settled {
		r.emit(&ir.If{Condition: test, Then: []ir.Step{step}})
	} else if holds {
		r.emit(step)
	}
}

// repeatTests reads a loop outside the tests. If it declares tests, it reads them once more with the item as params.
func (r *suiteReader) repeatTests(loop iteration, list *array) ending {
	if r.inExport() {
		r.rows = &rows{written: r.data(list), declaration: r.current}
		loop.body(undefined{}, number(0))
		r.rows = nil
		return falls
	}
	if r.group == nil {
		return r.flow.unroll(loop, list)
	}
	all, first := r.group.tests, len(*r.group.tests)
	end := r.flow.unroll(loop, list)
	plain := slices.Clone((*all)[first:])
	if len(plain) < 2 || len(plain)%len(list.items) != 0 || r.rows != nil || slices.ContainsFunc(plain, isBroken) {
		return end
	}
	r.try(func() {
		change(r, all, (*all)[:first:first])
		item, index := r.asRows(loop.item, list)
		loop.body(item, index)
		r.rows = nil
		each := (*all)[first:]
		if len(each)*len(list.items) != len(plain) || slices.ContainsFunc(each, isBroken) {
			cannot("the rows declare different tests")
		}
		for i, t := range plain {
			each[i%len(each)].plain = append(each[i%len(each)].plain, t)
		}
	})
	return end
}

// asRows sets r.rows, and gives the item and the index of a round in terms of its params.
func (r *suiteReader) asRows(name string, list *array) (item, index value) {
	r.rows = &rows{}
	column := func(name string, pick func(item value) value) value {
		var values []value
		for _, item := range list.items {
			v := pick(item)
			ir.EachVar(r.data(v), func(*ir.Var) { cannot("a row is no literal") })
			if !isUndefined(v) && !r.isData(v) {
				cannot("a row is no literal")
			}
			values = append(values, v)
		}
		f := r.oneOf(values)
		f.param = true
		param := r.note(&ir.Var{Name: r.claim(plainName(name), nil, anyTest{})}, f).(*ir.Var)
		if slices.ContainsFunc(r.rows.params, func(other *ir.Var) bool { return other.Name == param.Name }) {
			cannot("two columns have one name")
		}
		r.rows.params, r.rows.values = append(r.rows.params, param), append(r.rows.values, values)
		return param
	}
	place := -1
	index = column("rowIndex", func(value) value { place++; return number(place) })
	switch first := list.items[0].(type) {
	case *object:
		fields := r.newObject()
		for _, row := range list.items {
			for _, key := range r.options(row).keys {
				if _, done := fields.get(key); !done {
					fields.put(key, column(key, func(item value) value { return r.member(item, key) }))
				}
			}
		}
		return fields, index
	case *array:
		items := r.newArray()
		for i := range first.items {
			items.items = append(items.items, column(name+strconv.Itoa(i+1), func(item value) value { return r.index(item, number(i)) }))
		}
		return items, index
	}
	return column(name, func(item value) value { return item }), index
}

// declare gives a sequence the columns that it reads.
func (rows *rows) declare(r *suiteReader, seq *ir.Sequence, read []*ir.Var) {
	examples := &ir.List{}
	for i, param := range rows.params {
		if !slices.ContainsFunc(read, func(v *ir.Var) bool { return v.Name == param.Name }) {
			continue
		}
		seq.Params = append(seq.Params, &ir.Param{Name: ir.Name{Text: param.Name}})
		for row, v := range rows.values[i] {
			if row == len(examples.Items) {
				examples.Items = append(examples.Items, &ir.Object{})
			}
			fields := examples.Items[row].(*ir.Object)
			fields.Fields = append(fields.Fields, named(param.Name, r.data(v)))
		}
	}
	seq.Examples = examples
}
