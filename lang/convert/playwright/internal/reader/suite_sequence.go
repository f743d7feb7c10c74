package reader

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/output"
	"seq/lang/ir"
)

// testState is what reading one test has set up so far.
type testState struct {
	sequence *ir.Sequence
	spec     *module
	// title is the test's in full, and pictures counts its screenshots that have no name.
	title    string
	pictures int
	// doubtful holds the values, other than data, that a function gives only on some of its paths.
	doubtful []value
	// declared is the test being read, and titles holds the steps that give its helpers its titles.
	declared *test
	titles   []*ir.Let
	// fields lists the variables that stand for fields.
	fields []string
	// readClock is set once it has asked the time.
	readClock bool
	// savedAt is one more than the number of actions before it saved its storage, if it did.
	savedAt int
	// jars counts the contexts for requests that it has made.
	jars int
	// fixtureJar names the cookies of the `request` fixture in beforeAll, which no test shares.
	fixtureJar string
	// holdsKeys is set from a keyboard.down until the next keyboard.up.
	holdsKeys bool
	// mocked lists the patterns of its routes.
	mocked []string
	// actions counts the steps that have acted on a page.
	actions  int
	fixtures map[fixtureKey]value
	// options holds what test.use sets.
	options *object
	// own is the page that a run starts with. ownTaken is set once the spec has hold of it.
	own      *page
	ownTaken bool
	pages    []*page
	// closing holds checks that Playwright makes after the test's body.
	closing   []ir.Step
	listeners []*listener
	handlers  []*dialogHandler
	lastClick *ir.Call
	// awaitsChooser is set from a wait for a file chooser until its files are set.
	awaitsChooser bool
	// lastDownload is the latest that the spec has saved, and savedAs where.
	lastDownload ir.Expr
	savedAs      value
}

func newTestState(seq *ir.Sequence, spec *module) *testState {
	own := &page{context: &browserContext{}}
	own.context.first = own
	return &testState{sequence: seq, spec: spec, fixtures: map[fixtureKey]value{}, options: &object{}, own: own}
}

var (
	tagInTitle = regexp.MustCompile(`(?:^|\s)@([\w-]+)`)
	// keepsPage matches a beforeAll hook that opens a page for all the tests of its group.
	keepsPage = regexp.MustCompile(`(?m)^\s*[\w.$]+ = .*\.newPage\(`)
)

// sequences reads a file's tests. Those that go on in one page become one sequence.
func (r *suiteReader) sequences(tests []*test) (all []*ir.Sequence) {
	for len(tests) > 0 {
		shared, n := r.sharedGroup(tests[0]), 1
		for shared != nil && n < len(tests) && r.sharedGroup(tests[n]) == shared {
			n++
		}
		if shared != nil {
			all = append(all, r.sequence(unrolled(tests[:n]), shared))
			r.noteTests(all[len(all)-1], unrolled(tests[:n]))
		} else {
			all = append(all, r.withExamples(tests[0])...)
		}
		tests = tests[n:]
	}
	return all
}

func unrolled(tests []*test) (plain []*test) {
	for _, t := range tests {
		if t.plain == nil {
			plain = append(plain, t)
		}
		plain = append(plain, unrolled(t.plain)...)
	}
	return plain
}

func (r *suiteReader) sharedGroup(t *test) *group {
	for _, g := range t.group.chain() {
		for _, hook := range g.hooks["beforeAll"] {
			if f, ok := hook.body.(*function); ok && keepsPage.MatchString(f.scope.module.script.Code(f.node)) {
				return g
			}
		}
	}
	return nil
}

// withExamples reads a test with its rows as examples, unless one sequence for each row reads more of it.
func (r *suiteReader) withExamples(t *test) []*ir.Sequence {
	seq := r.sequence([]*test{t}, nil)
	if t.plain != nil && !r.readsAsWell(seq, t) {
		return r.sequences(t.plain)
	}
	r.noteTests(seq, unrolled([]*test{t}))
	return []*ir.Sequence{seq}
}

// readsAsWell reports whether a sequence has the rows of a test, and misses no more than that of one row would.
func (r *suiteReader) readsAsWell(seq *ir.Sequence, t *test) bool {
	if rows, _ := seq.Examples.(*ir.List); rows == nil || len(rows.Items) == 0 {
		return false
	}
	missed := r.missesIn(seq.Steps, seq.Teardown)
	if missed == 0 {
		return true
	}
	first := r.sequence(unrolled(t.plain)[:1], nil)
	return r.missesIn(first.Steps, first.Teardown) >= missed
}

// sequence reads one test, or those of a group that shares a page.
func (r *suiteReader) sequence(tests []*test, shared *group) *ir.Sequence {
	first, start := tests[0], r.mark()
	defer r.restoreState(start)
	seq := &ir.Sequence{}
	r.work = 0
	r.test = newTestState(seq, first.scope.module)
	r.position = position{scope: first.scope, frame: &frame{sequence: seq, module: first.scope.module}, page: r.test.own}
	if first.rows != nil {
		for _, param := range first.rows.params {
			r.frame.used = append(r.frame.used, param.Name)
		}
	}
	r.guarded(first, func() { r.heading(seq, first, shared) })
	if shared != nil {
		r.inOnePage(tests, shared)
	} else {
		r.configure(first, first.group.chain())
		r.groupSetup(first.group.chain(), false)
		r.readTest(first, false)
	}
	r.finish(seq, first)
	return seq
}

// guarded runs read, and writes a `fail` for the statement that declared t if that gives up.
func (r *suiteReader) guarded(t *test, read func()) {
	outer := r.scope
	r.scope = t.scope
	if why := r.try(read); why != "" {
		r.emit(r.failure(t.statement, why))
	}
	r.scope = outer
}

func (r *suiteReader) heading(seq *ir.Sequence, t *test, shared *group) {
	title, tags := r.titleText(t.title), []string{}
	if t.broken != "" {
		seq.Name.Text = jsgen.KebabCase(r.fileStem() + " " + title)
		return
	}
	lines, _ := r.scope.module.script.Comments(t.statement)
	seq.Comment = comment(lines)
	r.declarationsOfTest(seq, t)
	if r.inExport() {
		r.exports.exportedHeading(seq, t, title)
		return
	}
	var titles []string
	for _, g := range t.group.chain() {
		titles, tags = append(titles, g.title), append(tags, g.tags...)
		if g == shared {
			title, seq.Comment = cmp.Or(g.title, r.fileStem()), "These tests go on in one page, so they are one sequence."
			titles = titles[:len(titles)-1]
			break
		}
	}
	r.test.title = strings.Join(slices.DeleteFunc(append(slices.Clone(titles), title), func(part string) bool { return part == "" }), ": ")
	for _, found := range tagInTitle.FindAllStringSubmatch(r.test.title, -1) {
		tags = append(tags, found[1])
	}
	for _, each := range titles {
		if plain := withoutTags(each); plain != "" {
			r.groups[seq] = append(r.groups[seq], comment(plain))
		}
	}
	title = withoutTags(title)
	seq.Name.Text = output.Name(title)
	if seq.Name.Text == "" || seq.Name.Text == "test" {
		seq.Name.Text = cmp.Or(output.Name(r.fileStem()), "test")
	}
	if !output.SaysAll(title) {
		seq.Description = title
	}
	for _, tag := range append(tags, r.tagsOf(t.details)...) {
		if name := (ir.Name{Text: tag}); !slices.Contains(seq.Tags, name) {
			seq.Tags = append(seq.Tags, name)
		}
	}
}

func withoutTags(title string) string {
	return strings.TrimSpace(tagInTitle.ReplaceAllString(title, ""))
}

func (r *suiteReader) fileStem() string {
	stem, _, _ := strings.Cut(filepath.Base(r.scope.module.script.Source.Path), ".")
	return stem
}

// configure applies the options of the config, and the skips and options of the groups around a test.
func (r *suiteReader) configure(t *test, groups []*group) {
	if !r.inExport() {
		r.guarded(t, func() { r.fixtures.use(&test{body: r.config.options}) })
	}
	r.groupOptions(groups)
	if state, _ := r.test.options.get("storageState"); !t.fixtures.defines("storageState") {
		r.guarded(t, func() { r.fixtures.loadState(r.test.own, state) })
	}
}

func (r *suiteReader) groupOptions(groups []*group) {
	for _, g := range groups {
		for _, skip := range g.skips {
			r.guarded(skip, func() { r.skip(skip.body.(*array).items) })
		}
		for _, use := range g.uses {
			r.guarded(use, func() { r.fixtures.use(use) })
		}
	}
}

// groupSetup reads the beforeAll hooks of the groups around a test.
func (r *suiteReader) groupSetup(groups []*group, shared bool) {
	for _, g := range groups {
		if !shared {
			r.onceForGroup(g)
			continue
		}
		for _, hook := range g.hooks["beforeAll"] {
			r.guarded(hook, func() { r.runBody(hook) })
		}
	}
}

// onceForGroup makes one helper of beforeAll and afterAll, which the test is given.
func (r *suiteReader) onceForGroup(g *group) {
	hooks := slices.Concat(g.hooks["beforeAll"], g.hooks["afterAll"])
	if len(hooks) == 0 {
		return
	}
	r.guarded(hooks[0], func() {
		browsers, taken := len(r.test.sequence.Browsers), r.test.ownTaken
		r.test.ownTaken = true
		change(r, &r.test.fixtureJar, "before-all")
		h := r.hookHelper(r.asFunction(hooks[0].body), output.Name(cmp.Or(withoutTags(g.title), r.fileStem()))+"-before-all", func() {
			for i, hook := range hooks {
				if i == len(g.hooks["beforeAll"]) {
					r.startTeardown()
				}
				r.runBody(hook)
			}
		})
		r.test.ownTaken = taken
		change(r, &r.test.fixtureJar, "")
		if h != nil && r.asserts(h.sequence.Teardown) {
			// The teardown of a `given` fails no test, as a check in afterAll does.
			change(r, &r.test.closing, slices.Concat(h.sequence.Teardown, r.test.closing))
			h = r.helpers.withoutTeardown(h)
		}
		switch {
		case h == nil:
		case len(h.free) > 0, len(r.test.sequence.Browsers) > browsers, len(r.test.sequence.Givens) > 0,
			r.fixtures.inherits() && r.fixtures.needsPage(h):
			r.emit(&ir.Run{Name: h.sequence.Name})
		default:
			revise(r, &r.test.sequence.Givens, []*ir.Given{{Name: h.sequence.Name}})
		}
	})
}

func (r *suiteReader) hookName(g *group, kind string) string {
	if title := output.Name(withoutTags(g.title)); title != "" && title != output.Name(r.fileStem()) {
		return title + "-" + kind
	}
	return kind
}

func (r *suiteReader) startTeardown() {
	r.moment++ // The whole test lies between the steps so far and the next.
	revise(r, &r.frame.teardownFrom, ir.Step(&ir.Let{Value: literal(nil)}))
	r.emit(r.frame.teardownFrom)
}

// hookHelper makes a helper of what read writes. It gives nil if that is nothing.
func (r *suiteReader) hookHelper(f *function, name string, read func()) *helper {
	inner := r.helpers.open(f)
	h := r.helpers.close(inner, r.block(read), name, f)
	if h == nil {
		cannot("its steps cannot stand apart from the test")
	}
	if len(h.sequence.Steps)+len(h.sequence.Teardown) == 0 {
		return nil
	}
	return h
}

func (r *suiteReader) runBody(t *test) {
	f := r.asFunction(t.body)
	read := func(args ...value) value { return r.await(r.inline(f, undefined{}, args)) }
	if t.isGlobal {
		r.discard(r.library.inOwnModule(f, nil, func() value { return read(r.configArgument()) }))
		return
	}
	r.discard(read(r.fixtures.fixtureArgs(f, t.fixtures)...))
}

// runHook reads beforeEach or afterEach as a helper.
func (r *suiteReader) runHook(hook *test, kind string) {
	r.guarded(hook, func() {
		f := r.asFunction(hook.body)
		args := r.fixtures.fixtureArgs(f, hook.fixtures)
		h := r.hookHelper(f, r.hookName(hook.group, kind), func() { r.discard(r.await(r.inline(f, undefined{}, args))) })
		if h != nil {
			r.emit(&ir.Run{Name: h.sequence.Name})
		}
	})
}

func (r *suiteReader) readTest(t *test, shared bool) {
	if t.broken != "" {
		r.guarded(t, func() { cannot("%s", t.broken) })
		return
	}
	if t.skipped {
		r.skip(nil)
	}
	groups := t.group.chain()
	r.test.declared = t
	if !shared {
		r.guarded(t, func() { r.fixtures.overriddenOptions(t.fixtures) })
	}
	r.guarded(t, func() { r.fixtures.automatic(t.fixtures) })
	for _, g := range groups {
		for _, hook := range g.hooks["beforeEach"] {
			r.runHook(hook, "before-each")
		}
	}
	r.guarded(t, func() { r.runBody(t) })
	if !slices.ContainsFunc(r.steps, isSkip) {
		r.afterHooks(groups, "afterEach", shared)
	}
}

// afterHooks reads hooks as teardown.
func (r *suiteReader) afterHooks(groups []*group, kind string, inPlace bool) {
	steps := r.block(func() {
		for _, g := range slices.Backward(groups) {
			for _, hook := range g.hooks[kind] {
				r.runHook(hook, jsgen.KebabCase(kind))
			}
		}
	})
	if inPlace {
		r.emit(steps...)
	} else if len(steps) > 0 {
		r.test.sequence.Teardown = slices.Concat(r.test.sequence.Teardown, steps)
	}
}

// finish completes a sequence.
func (r *suiteReader) finish(seq *ir.Sequence, t *test) {
	if r.test.savedAt > 0 && r.test.actions >= r.test.savedAt {
		r.guarded(t, func() {
			cannot("seq hands on the storage that a sequence ends with, and this test acts after it has saved it")
		})
	}
	r.events.replayRemaining()
	for _, handler := range r.test.handlers {
		r.events.unanswered(handler)
	}
	r.guarded(t, r.exports.exportedTeardown)
	seq.Steps = slices.Concat(r.steps, r.test.closing)
	r.tidy(&seq.Steps, &seq.Teardown)
	if !t.scope.module.exported {
		// A hook that fails fails its test.
		seq.TeardownRequired = len(seq.Teardown) > 0
	}
	r.dropUnread(r.frame, nil)
	read := r.variablesRead(seq.Steps, seq.Teardown)
	for _, let := range slices.Backward(slices.Concat(r.initial, r.test.titles)) {
		isSetBy := func(v *ir.Var) bool {
			return v.Name == let.Name.Text && r.fact(v).frame == nil && cmp.Or(r.fact(v).initial, let) == let
		}
		if slices.ContainsFunc(read, isSetBy) {
			seq.Steps = slices.Insert(seq.Steps, 0, ir.Step(&ir.Let{Name: let.Name, Value: let.Value}))
			ir.EachVar(let.Value, func(v *ir.Var) { read = append(read, v) })
		}
	}
	r.finishDeclarations(seq)
	switch {
	case t.rows == nil:
	case t.rows.written != nil:
		seq.Examples = t.rows.written
	default:
		t.rows.declare(r, seq, read)
	}
}
