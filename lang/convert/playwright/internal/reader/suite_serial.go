package reader

import (
	"slices"

	"seq/lang/ir"
)

// inOnePage reads tests that go on in the page which the group shared has opened.
func (r *suiteReader) inOnePage(tests []*test, shared *group) {
	outer := shared.chain()
	r.configure(tests[0], outer)
	r.groupSetup(outer, true)
	r.inGroups(tests, len(outer))
	r.afterHooks(outer, "afterAll", false)
}

// inGroups reads tests whose first groups, up to depth, are set up already.
func (r *suiteReader) inGroups(tests []*test, depth int) {
	for len(tests) > 0 {
		first, n := tests[0], 1
		groups := first.group.chain()
		for len(groups) > depth && n < len(tests) && slices.Contains(tests[n].group.chain(), groups[depth]) {
			n++
		}
		steps := r.block(func() {
			if len(groups) > depth {
				r.groupOptions(groups[depth : depth+1])
				r.groupSetup(groups[depth:depth+1], true)
				r.inGroups(tests[:n], depth+1)
				r.afterHooks(groups[depth:depth+1], "afterAll", true)
			} else if !first.skipped {
				r.emit(&ir.Let{StepInfo: ir.StepInfo{Comment: comment(r.titleText(first.title))}, Value: literal(nil)})
				r.readTest(first, true)
			}
		})
		r.guarded(first, func() { r.emit(r.withoutSkips(steps)...) })
		tests = tests[n:]
	}
}

// withoutSkips makes a skip pass over the rest of these steps only. As a step, it would end the tests after them too.
func (r *suiteReader) withoutSkips(steps []ir.Step) []ir.Step {
	for i, step := range steps {
		if isSkip(step) {
			return steps[:i]
		}
		if branch, ok := step.(*ir.If); ok && len(branch.Then) == 1 && isSkip(branch.Then[0]) {
			rest := r.withoutSkips(slices.Concat(branch.Else, steps[i+1:]))
			return append(steps[:i:i], &ir.If{StepInfo: branch.StepInfo, Condition: negate(branch.Condition), Then: rest})
		}
		r.allSteps(func(inner ir.Step) {
			if isSkip(inner) {
				cannot("seq cannot skip this test alone, since it shares its page with others")
			}
		}, steps[i:i+1])
	}
	return steps
}

func isSkip(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	return ok && call.Name.Text == "skip"
}
