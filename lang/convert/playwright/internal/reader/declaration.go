package reader

import (
	"cmp"
	"slices"
	"time"

	"seq/lang/ir"
)

// A test's timeout, retries, locks and expected failure become declarations of its sequence.

// unexplained is the reason of a test.fail that gives none.
const unexplained = "it is marked as failing"

func (r *reader) declarationsOfTest(seq *ir.Sequence, t *test) {
	var locks []string
	for _, g := range t.group.chain() {
		seq.Retries = cmp.Or(g.retries, seq.Retries)
		locks = append(locks, g.locks...)
	}
	for _, lock := range append(locks, r.locksOf(t.details)...) {
		seq.Locks = append(seq.Locks, ir.Name{Text: lock})
	}
	if t.fails {
		seq.Fails = unexplained
	}
}

func (r *reader) locksOf(details *object) (locks []string) {
	listed, _ := details.get("lock")
	for _, lock := range r.itemsOf(listed) {
		locks = append(locks, r.knownText(lock, "a lock"))
	}
	return locks
}

// configureGroup reads test.describe.configure.
func (r *reader) configureGroup(options *object) {
	if retries, known := constant[float64](r.option(options, "retries")); known && retries >= 0 && r.group != nil {
		r.group.retries = new(int(retries))
	}
}

// isInTestBody reports whether a statement is sure to run, as part of the test itself.
func (r *reader) isInTestBody() bool {
	return r.frame != nil && r.frame.outer == nil && r.branches == 0
}

// setTimeout reads test.setTimeout. One that only a run could work out leaves seq's own limit, which is long.
func (r *reader) setTimeout(limit value) {
	if ms, _ := constant[float64](r.knownValue(limit)); ms >= 1 && r.isInTestBody() {
		revise(r, &r.test.sequence.Timeout, time.Duration(ms)*time.Millisecond)
	}
}

// expectFailure reads test.fail(condition, reason) inside a test.
func (r *reader) expectFailure(args []value) {
	holds, known := true, true
	if len(args) > 0 {
		holds, known = constant[bool](r.truth(args[0]))
	}
	if !known || !r.isInTestBody() {
		cannot("whether the test is expected to fail is not known until it runs")
	}
	if reason, _ := constant[string](arg(args, 1)); holds {
		revise(r, &r.test.sequence.Fails, cmp.Or(reason, unexplained))
	}
}

func (r *reader) finishDeclarations(seq *ir.Sequence) {
	if r.missesIn(seq.Steps, seq.Teardown) > 0 {
		seq.Fails = "" // A statement that was not imported must not pass for the known failure.
	}
	if len(seq.Locks) == 0 {
		return
	}
	// An exported test also lists the locks of its helpers.
	r.eachHelper(seq, func(h *helper) {
		if h.sequence.Helper || h.name != seq.Name.Text {
			seq.Locks = slices.DeleteFunc(seq.Locks, func(lock ir.Name) bool { return slices.Contains(h.sequence.Locks, lock) })
		}
	})
}

// eachHelper visits those that a sequence calls, at any depth.
func (r *reader) eachHelper(seq *ir.Sequence, visit func(*helper)) {
	seen := map[*helper]bool{nil: true}
	for queue := seq.Calls(); len(queue) > 0; queue = queue[1:] {
		if h := r.helpers[queue[0].Text]; !seen[h] {
			seen[h] = true
			visit(h)
			queue = append(queue, h.sequence.Calls()...)
		}
	}
}
