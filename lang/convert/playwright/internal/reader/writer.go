package reader

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/check"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// writer holds where reading stands, what is known of values, and the steps written so far, all of which can be undone.
type writer struct {
	parts
	position
	registry *schema.Registry
	typer    *check.Typer
	// config is that of the spec being read, and test the test being read, or a blank one while a module is.
	config *config
	test   *testState
	work   int
	// moment grows wherever time may pass, or a step may be reached by another way.
	moment int
	facts  map[ir.Expr]*fact
	// journal undoes what reading has changed of the spec's state, and revisions what it has changed of the result.
	journal, revisions []func()
	// owners says whose each variable is. All share one store, so no two blocks may use one name.
	owners map[string]any
	// unnumbered gives the name that a variable wanted, for each that has a number.
	unnumbered map[string]string
	// numbered holds the helpers, by the numbers that are their names until all is read.
	numbered map[string]*helper
	// unneeded holds steps that were written in case they are needed, and are not.
	unneeded map[ir.Step]bool
	misses   map[ir.Step]*miss
	warnings []diag.Diagnostic
	// places lists the absolute paths that the result mentions.
	places []string
}

// workLimit bounds the statements and calls followed for one test or module, which may loop or recurse without end.
const workLimit = 200_000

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
	// replaying is set while a listener is read for the entries of a log.
	replaying bool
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
func (r *writer) inExport() bool { return r.scope.module.exported }

func (r *writer) countWork() {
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

func (r *writer) mark() mark { return mark{r.position, len(r.journal), len(r.revisions)} }

func (r *writer) undo(to mark) {
	r.restoreState(to)
	for _, undo := range slices.Backward(r.revisions[to.revisions:]) {
		undo()
	}
	r.revisions = r.revisions[:to.revisions]
}

// restoreState is undo for a reading whose result is kept.
func (r *writer) restoreState(to mark) {
	for _, undo := range slices.Backward(r.journal[to.journal:]) {
		undo()
	}
	r.journal, r.position = r.journal[:to.journal], to.position
}

// undoer is the writer, or any part that stands on it.
type undoer interface{ base() *writer }

func (r *writer) base() *writer { return r }

// change sets something that an undo must put back.
func change[T any](r undoer, place *T, value T) { record(&r.base().journal, place, value) }

// revise is change for a part of the result, which restoreState leaves as it is.
func revise[T any](r undoer, place *T, value T) { record(&r.base().revisions, place, value) }

func record[T any](undos *[]func(), place *T, value T) {
	old := *place
	*undos = append(*undos, func() { *place = old })
	*place = value
}

// try runs read. If that gives up, all that it did is undone, and try says why. Any other panic is a bug, and goes on.
func (r *writer) try(read func()) (why string) {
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
func (r *writer) attempt(read func()) bool {
	return r.try(func() {
		steps := r.block(read)
		if r.missesIn(steps) > 0 {
			cannot("a statement was missed")
		}
		r.emit(steps...)
	}) == ""
}

func (r *writer) emit(steps ...ir.Step) {
	if r.frame == nil && len(steps) > 0 {
		cannot("it acts outside a test")
	}
	r.steps = append(r.steps, steps...)
	isInstant := func(step ir.Step) bool { return isLet(step) && !volatile(step.(*ir.Let).Value) }
	if !every(steps, isInstant) {
		r.moment++
	}
}

// block collects the steps that read writes.
func (r *writer) block(read func()) []ir.Step {
	outer := r.steps
	r.steps = []ir.Step{}
	read()
	inner := r.steps
	r.steps = outer
	return inner
}

// branch is block for steps that may or may not run.
func (r *writer) branch(read func()) []ir.Step {
	r.branches++
	steps := r.block(read)
	if len(steps) > 0 {
		r.moment++
	}
	r.branches--
	return steps
}

// emitOn writes a step that goes to a page.
func (r *writer) emitOn(p *page, steps ...ir.Step) {
	switch {
	case p == nil || p == r.page || len(steps) == 0:
		r.emit(steps...)
	case p.reference != nil:
		r.emit(&ir.On{Page: p.reference, Body: steps})
	case p.name == nil && r.frame != nil && r.frame.outer != nil:
		panic(needsCaller{})
	case p.name == nil:
		cannot("the test's own page is out of reach here")
	default:
		r.emit(&ir.On{Page: p.name, Body: steps})
	}
}

// waitUntilOn writes a wait that takes the steps before each look. The timeout may be nil.
func (r *writer) waitUntilOn(p *page, condition, timeout ir.Expr, steps ...ir.Step) {
	wait := &ir.WaitUntil{Condition: condition, Body: steps}
	addOption(wait, "timeout", timeout)
	r.emitOn(p, wait)
}

// step makes a call of a verb, from pairs of a parameter's name and its value. A nil value is left out.
func (r *writer) step(verb string, pairs ...any) *ir.Call {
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
func (r *writer) failure(node ast.Node, why string) ir.Step {
	step := r.step("fail", "message", text("not imported: "+why))
	step.Comment = comment(r.scope.module.script.Text(node))
	r.misses[step] = &miss{r.scope.module.script, node, why}
	return step
}

// allSteps visits the steps of the blocks, and those of the helpers that they call.
func (r *writer) allSteps(visit func(ir.Step), blocks ...[]ir.Step) {
	entered := map[*helper]bool{}
	for len(blocks) > 0 {
		for step := range ir.AllSteps(blocks[0]) {
			visit(step)
			if run, ok := step.(*ir.Run); ok {
				if h := r.numbered[run.Name.Text]; h != nil && !entered[h] {
					entered[h] = true
					blocks = append(blocks, h.sequence.Steps, h.sequence.Teardown)
				}
			}
		}
		blocks = blocks[1:]
	}
}

func (r *writer) missesIn(blocks ...[]ir.Step) int {
	nodes := map[ast.Node]bool{}
	r.allSteps(func(step ir.Step) {
		if missed := r.misses[step]; missed != nil {
			nodes[missed.node] = true
		}
	}, blocks...)
	return len(nodes)
}

// refuseMisses gives up on steps whose `fail` would not count.
func (r *writer) refuseMisses(steps []ir.Step) {
	r.allSteps(func(step ir.Step) {
		if missed := r.misses[step]; missed != nil {
			cannot("%s", missed.why)
		}
	}, steps)
}

// asserts reports whether any of the steps checks something, and so must not go where its failure does not count.
func (r *writer) asserts(steps []ir.Step) (found bool) {
	r.allSteps(func(step ir.Step) {
		call, isCall := step.(*ir.Call)
		_, isExpect := step.(*ir.Expect)
		found = found || isExpect || isCall && call.Verb.Action.Asserts
	}, steps)
	return found
}

func (r *writer) warn(src *diag.Source, span diag.Span, message, advice string) {
	r.warnings = append(r.warnings, diag.Diagnostic{
		Source: src, Span: span, Severity: diag.Warning, Code: CodeUnreadable, Message: message, Advice: advice,
	})
}

// lastStep gives the step that has just been written.
func (r *writer) lastStep() ir.Step {
	if len(r.steps) == 0 {
		cannot("import found no step here")
	}
	return r.steps[len(r.steps)-1]
}

// eachHelper visits those that a sequence calls, at any depth.
func (r *writer) eachHelper(seq *ir.Sequence, visit func(*helper)) {
	seen := map[*helper]bool{nil: true}
	for queue := seq.Calls(); len(queue) > 0; queue = queue[1:] {
		if h := r.numbered[queue[0].Text]; !seen[h] {
			seen[h] = true
			visit(h)
			queue = append(queue, h.sequence.Calls()...)
		}
	}
}
