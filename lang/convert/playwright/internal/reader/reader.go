// Package reader turns Playwright specs into sequences, without running them.
//
// It walks the code as an interpreter would, but knows only what the code itself says. What is
// settled before a test runs (modules, classes, fixtures, loops over literal data) it works out.
// What depends on the page becomes an ir.Expr, and what acts on the page becomes a step.
// A statement that it cannot follow becomes a `fail` step, so that no check is ever lost.
package reader

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/check"
	"seq/lang/convert/playwright/internal/output"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// The codes of import's findings.
const (
	CodeUnreadable diag.Code = "unreadable-code"
	CodeSyntax     diag.Code = "script-syntax"
)

// workLimit bounds the statements and calls followed for one test or module, which may loop or recurse without end.
const workLimit = 200_000

type reader struct {
	registry *schema.Registry
	typer    *check.Typer
	modules  map[string]*module
	config   *config
	warnings []diag.Diagnostic
	// sources holds the absolute path of each spec, and givenConfigs that of each config that the user has named.
	sources, givenConfigs []string
	// unusedKeys holds the keys of a config that are about Playwright itself, and usedOptions those of `use` that a fixture has read.
	unusedKeys, usedOptions map[string]bool
	suite                   suiteSetUp
	tests                   []Test
	// roots holds the sequences, and groups the titles of the groups of each, from the outside in.
	roots  []*output.Block
	groups map[*ir.Sequence][]string
	// places lists the absolute paths that the result mentions.
	places []string

	position
	// test is the test being read, or a blank one while a module is.
	test  *testState
	work  int
	facts map[ir.Expr]*fact
	// journal undoes what reading has changed of the spec's state, and revisions what it has changed of the result.
	journal, revisions []func()
	// owners says whose each variable is. All share one store, so no two blocks may use one name.
	owners map[string]any
	// unnumbered gives the name that a variable wanted, for each that has a number.
	unnumbered map[string]string
	// changed lists the variables that have been set inside a branch or a loop.
	changed []*binding
	// initial holds the `let` of each variable that is declared outside the tests.
	initial []*ir.Let

	// savers holds the sequence that saves each file of storage, and stateUsers the pages that start from one.
	savers     map[string]*ir.Sequence
	stateUsers []stateUser

	namedLocators []*namedLocator
	// matchers holds those that expect.extend has added.
	matchers map[string]value

	helpers     map[string]*helper
	definitions map[ast.Node]*definition
	// before is the helper that an exported config runs before all tests, or nil.
	before *helper
	// alwaysHelper holds the functions of which no more can be read inline than as helpers.
	alwaysHelper map[ast.Node]bool
	// worthHelper holds the functions of one `return` that take steps or run a script.
	worthHelper map[ast.Node]bool
	// unneeded holds steps that were written in case they are needed, and are not.
	unneeded map[ir.Step]bool
	seen     map[ast.Node]bool
	misses   map[ir.Step]*miss
}

// position is where reading stands. It is put back when an attempt is given up.
type position struct {
	// current is the innermost statement.
	current ast.Statement
	scope   *scope
	frame   *frame
	call    *activation
	group   *group
	// steps is the block being written, and page the one that its steps go to.
	steps []ir.Step
	page  *page
	// branches counts the conditions and loops around this place that only a run decides.
	branches int
	// rows is the examples of the tests being declared, if they have any.
	rows *rows
	// route is the request that a route's handler is being read for.
	route *route
	// probing is set while a condition is read that may be about any one page.
	probing *probe
	// live is set where a value is read afresh at each use.
	live bool
	// loop is the innermost loop of this call, if only a run can count it.
	loop *runningLoop
	// strict is set where no statement may be passed over.
	strict bool
}

// unreadable is the panic with which reading gives up on a statement.
type unreadable struct{ why string }

// needsCaller is the panic of a helper that cannot be one, since it reaches for its caller's page.
type needsCaller struct{}

// miss is a statement that could not be read.
type miss struct {
	script *script.Script
	node   ast.Node
	why    string
}

// cannot gives up on the statement. It has a result so that it can follow `return`.
func cannot(format string, args ...any) ir.Expr { panic(unreadable{fmt.Sprintf(format, args...)}) }

// inExport reports whether the code being read is an export of ours, which is read step for step.
func (r *reader) inExport() bool { return r.scope.module.exported }

func (r *reader) countWork() {
	r.work++
	if r.work > workLimit {
		cannot("there is too much code to follow")
	}
}

// mark is a state to go back to.
type mark struct {
	position
	journal, revisions int
}

func (r *reader) mark() mark { return mark{r.position, len(r.journal), len(r.revisions)} }

func (r *reader) undo(to mark) {
	r.restoreState(to)
	for _, undo := range slices.Backward(r.revisions[to.revisions:]) {
		undo()
	}
	r.revisions = r.revisions[:to.revisions]
}

// restoreState is undo for a reading whose result is kept.
func (r *reader) restoreState(to mark) {
	for _, undo := range slices.Backward(r.journal[to.journal:]) {
		undo()
	}
	r.journal, r.position = r.journal[:to.journal], to.position
}

// change sets something that an undo must put back.
func change[T any](r *reader, place *T, value T) {
	old := *place
	r.journal = append(r.journal, func() { *place = old })
	*place = value
}

// revise is change for a part of the result, which restoreState leaves as it is.
func revise[T any](r *reader, place *T, value T) {
	old := *place
	r.revisions = append(r.revisions, func() { *place = old })
	*place = value
}

// try runs read. If that gives up, all that it did is undone, and try says why. Any other panic is a bug, and goes on.
func (r *reader) try(read func()) (why string) {
	start := r.mark()
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case unreadable:
			r.undo(start)
			why = failure.why
		default:
			panic(failure)
		}
	}()
	read()
	return ""
}

// attempt is try for a reading that is worth keeping only if it misses nothing.
func (r *reader) attempt(read func()) bool {
	return r.try(func() {
		steps := r.block(read)
		if r.missesIn(steps) > 0 {
			cannot("a statement was missed")
		}
		r.emit(steps...)
	}) == ""
}

func (r *reader) emit(steps ...ir.Step) {
	if r.frame == nil && len(steps) > 0 {
		cannot("it acts outside a test")
	}
	r.steps = append(r.steps, steps...)
}

// block collects the steps that read writes.
func (r *reader) block(read func()) []ir.Step {
	outer := r.steps
	r.steps = []ir.Step{}
	read()
	inner := r.steps
	r.steps = outer
	return inner
}

// branch is block for steps that may or may not run.
func (r *reader) branch(read func()) []ir.Step {
	r.branches++
	steps := r.block(read)
	r.branches--
	return steps
}

// emitOn writes a step that goes to a page.
func (r *reader) emitOn(p *page, steps ...ir.Step) {
	switch {
	case p == nil || p == r.page || len(steps) == 0:
		r.emit(steps...)
	case p.name == nil && r.frame != nil && r.frame.outer != nil:
		panic(needsCaller{})
	case p.name == nil:
		cannot("the test's own page is out of reach here")
	default:
		r.emit(&ir.On{Page: p.name, Body: steps})
	}
}

// step makes a call of a verb, from pairs of a parameter's name and its value. A nil value is left out.
func (r *reader) step(verb string, pairs ...any) *ir.Call {
	call := &ir.Call{Name: ir.Name{Text: verb}, Verb: r.registry.Verb(verb)}
	if call.Verb == nil {
		cannot("seq has no step for it")
	}
	for i := 0; i < len(pairs); i += 2 {
		if value, given := pairs[i+1].(ir.Expr); given {
			setArg(call, pairs[i].(string), value)
		}
	}
	return call
}

func addOption(step ir.Step, name string, value ir.Expr) {
	if value != nil {
		step.Info().Options = append(step.Info().Options, ir.Arg{Name: ir.Name{Text: name}, Value: value})
	}
}

// failure makes the step that stands for a statement that cannot be read.
func (r *reader) failure(node ast.Node, why string) ir.Step {
	step := r.step("fail", "message", text("not imported: "+why))
	step.Comment = comment(r.scope.module.script.Text(node))
	r.misses[step] = &miss{r.scope.module.script, node, why}
	return step
}

// allSteps visits the steps of the blocks, and those of the helpers that they call.
func (r *reader) allSteps(visit func(ir.Step), blocks ...[]ir.Step) {
	entered := map[*helper]bool{}
	for len(blocks) > 0 {
		for step := range ir.AllSteps(blocks[0]) {
			visit(step)
			if run, ok := step.(*ir.Run); ok {
				if h := r.helpers[run.Name.Text]; h != nil && !entered[h] {
					entered[h] = true
					blocks = append(blocks, h.sequence.Steps, h.sequence.Teardown)
				}
			}
		}
		blocks = blocks[1:]
	}
}

func (r *reader) missesIn(blocks ...[]ir.Step) int {
	nodes := map[ast.Node]bool{}
	r.allSteps(func(step ir.Step) {
		if missed := r.misses[step]; missed != nil {
			nodes[missed.node] = true
		}
	}, blocks...)
	return len(nodes)
}

// refuseMisses gives up on steps whose `fail` would not count.
func (r *reader) refuseMisses(steps []ir.Step) {
	r.allSteps(func(step ir.Step) {
		if missed := r.misses[step]; missed != nil {
			cannot("%s", missed.why)
		}
	}, steps)
}

// asserts reports whether any of the steps checks something, and so must not go where its failure does not count.
func (r *reader) asserts(steps []ir.Step) (found bool) {
	r.allSteps(func(step ir.Step) {
		call, isCall := step.(*ir.Call)
		_, isExpect := step.(*ir.Expect)
		found = found || isExpect || isCall && call.Verb.Action.Asserts
	}, steps)
	return found
}

func (r *reader) warn(src *diag.Source, span diag.Span, message, advice string) {
	r.warnings = append(r.warnings, diag.Diagnostic{
		Source: src, Span: span, Severity: diag.Warning, Code: CodeUnreadable, Message: message, Advice: advice,
	})
}
