package reader

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"seq/lang/ir"
	"seq/lang/schema"
)

// A test's timeout, retries, locks and expected failure become declarations of its sequence.

// unexplained is the reason of a test.fail that gives none.
const unexplained = "it is marked as failing"

func (r *suiteReader) declarationsOfTest(seq *ir.Sequence, t *test) {
	var locks []string
	for _, g := range t.group.chain() {
		seq.Retries = cmp.Or(g.retries, seq.Retries)
		locks = append(locks, g.locks...)
		if g.timeout > 0 {
			seq.Timeout = time.Duration(runLimit(g.timeout)) * time.Millisecond
		}
		if g.serial && literalIs(r.configs.inProject(r.config, r.config.project, "fullyParallel"), true) {
			locks = append(locks, r.fileStem())
		}
	}
	for _, lock := range append(locks, r.locksOf(t.details)...) {
		seq.Locks = append(seq.Locks, ir.Name{Text: lock})
	}
	if t.fails {
		seq.Fails = unexplained
	}
}

func (r *suiteReader) locksOf(details *object) (locks []string) {
	listed, _ := details.get("lock")
	for _, lock := range r.itemsOf(listed) {
		locks = append(locks, r.knownText(lock, "a lock"))
	}
	return locks
}

// configureGroup reads test.describe.configure.
func (r *suiteReader) configureGroup(options *object) {
	if limit := r.option(options, "timeout"); limit != nil {
		r.setTimeout(limit)
	}
	if mode := r.option(options, "mode"); mode != nil && r.group != nil {
		r.group.serial = !literalIs(mode, "parallel")
	}
	if retries, known := constant[float64](r.option(options, "retries")); known && retries >= 0 && r.group != nil {
		r.group.retries = new(int(retries))
	}
}

// isInTestBody reports whether a statement is sure to run, as part of the test itself.
func (r *suiteReader) isInTestBody() bool {
	return r.frame != nil && r.frame.outer == nil && r.branches == 0
}

// setTimeout reads test.setTimeout.
func (r *suiteReader) setTimeout(limit value) {
	ms, known := constant[float64](r.knownValue(limit))
	switch {
	case !known:
		cannot("the timeout is not known until the test runs")
	case r.frame == nil && r.group != nil:
		r.group.timeout = ms
	case ms >= 1:
		if !r.inExport() {
			ms = runLimit(ms)
		}
		revise(r, &r.test.sequence.Timeout, time.Duration(ms)*time.Millisecond)
	}
}

// slow reads test.slow, which triples the time.
func (r *suiteReader) slow(condition []value) {
	if len(condition) == 0 || !literalIs(condition[0], false) {
		r.setTimeout(number(3 * r.config.testTimeout))
	}
}

// expectFailure reads test.fail(condition, reason) inside a test.
func (r *suiteReader) expectFailure(args []value) {
	holds, known := true, true
	if len(args) > 0 {
		holds, known = constant[bool](r.truth(args[0]))
	}
	if !known || holds && !r.isInTestBody() {
		cannot("whether the test is expected to fail is not known until it runs")
	}
	if reason, _ := constant[string](arg(args, 1)); holds {
		revise(r, &r.test.sequence.Fails, cmp.Or(reason, unexplained))
	}
}

func (r *suiteReader) finishDeclarations(seq *ir.Sequence) {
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

// titleOwner owns the variables in which helpers find the titles of their test.
type titleOwner struct{}

// ownTitle gives a title of the test. A helper reads it from a variable, so that all tests can share that helper.
func (r *suiteReader) ownTitle(name string, title value) value {
	if r.frame == nil || r.frame.outer == nil || r.sharedGroup(r.test.declared) != nil {
		return title
	}
	name = r.claim(name, nil, titleOwner{})
	if !slices.ContainsFunc(r.test.titles, func(let *ir.Let) bool { return let.Name.Text == name }) {
		r.test.titles = append(r.test.titles, &ir.Let{Name: ir.Name{Text: name}, Value: r.data(title)})
	}
	f := fact{kind: r.kind(title), class: textsClass}
	if f.kind == schema.KindString {
		f.class, f.samples = "", r.like(title).samples
	}
	return r.note(&ir.Var{Name: name}, f)
}

// textsClass is the class of a list of texts.
const textsClass = "texts"

// titlePath lists the test's file, from the config's testDir, and the titles down to its own.
func (r *suiteReader) titlePath(t *test) value {
	testDir, _ := constant[string](r.configs.inProject(r.config, r.config.project, "testDir"))
	file, _ := filepath.Rel(r.config.pathOf(testDir), r.config.spec)
	titles := r.newArray(text(file))
	for _, g := range t.group.chain() {
		if g.title != "" {
			titles.items = append(titles.items, text(g.title))
		}
	}
	titles.items = append(titles.items, t.title)
	return titles
}
