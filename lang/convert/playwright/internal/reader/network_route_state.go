package reader

import (
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
)

// What a handler of page.route shares with its test: variables that it sets, and promises that it waits for.

// withoutBookkeeping splits a handler into what answers, and what only sets variables of the code around it. That may be nil.
func withoutBookkeeping(f *function) (answers, notes *function) {
	var set []string
	answering, noting := *f, *f
	answering.body, noting.body = nil, nil
	for _, statement := range f.body {
		if name := script.VariableSetBy(statement); f.scope.lookup(name) != nil {
			set, noting.body = append(set, name), append(noting.body, statement)
		} else {
			answering.body = append(answering.body, statement)
		}
	}
	rest := &ast.BlockStatement{List: answering.body}
	isSet := func(name string) bool { return slices.Contains(set, name) }
	if len(set) == 0 || slices.ContainsFunc(script.FreeNames(rest, func() {}), isSet) {
		return f, nil
	}
	return &answering, &noting
}

// gate is a promise that the test fulfils itself, and for which a handler waits.
type gate struct {
	// held lists the mocks that wait for it.
	held []heldMock
	open bool
}

type heldMock struct {
	page *page
	mock *ir.Call
}

// heldFor is the delay of such a mock, in milliseconds. `unmock` ends it.
const heldFor = 3_600_000

func (r *networkReader) awaitGate(g *gate) {
	switch {
	case g.open:
	case r.route == nil || r.route.answering != nil:
		cannot("import cannot follow a promise made by hand")
	default:
		r.route.gate = g
	}
}

// holdBack makes the mocks of a handler wait for its gate.
func (r *networkReader) holdBack(p *page, steps []ir.Step) []ir.Step {
	if r.route.continues {
		steps = append(steps, r.step("mock", "url", r.route.url, "passThrough", literal(true)))
	}
	for _, step := range steps {
		if mock, ok := step.(*ir.Call); ok {
			prompt := *mock
			prompt.Args = slices.Clone(mock.Args)
			change(r, &r.route.gate.held, append(slices.Clip(r.route.gate.held), heldMock{p, &prompt}))
			setArg(mock, "delay", duration(number(heldFor)))
			for _, given := range mock.Args {
				r.frame.escapes = append(r.frame.escapes, given.Value)
			}
		}
	}
	return steps
}

func (r *networkReader) openGate(g *gate) {
	if r.branches > 0 {
		cannot("whether this promise is fulfilled is not known until the test runs")
	}
	for _, held := range g.held {
		r.emitOn(held.page, r.step("unmock", "url", held.mock.Args.Get("url")), held.mock)
	}
	change(r, g, gate{open: true})
}
