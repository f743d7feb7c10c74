package reader

import (
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// A test that saves its storage to a file is the `given` of those that start from that file.

// stateUser is a page that starts with what a sequence has left.
type stateUser struct {
	sequence *ir.Sequence
	page     *page
	saver    *ir.Sequence
}

// saversFirst puts the specs that may save a state before those that may need one.
func saversFirst(sources []*diag.Source) []*diag.Source {
	rank := func(src *diag.Source) int {
		if strings.Contains(src.Text, ".storageState(") || strings.Contains(filepath.Base(src.Path), "setup") {
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(sources), func(a, b *diag.Source) int { return rank(a) - rank(b) })
}

func (r *fixtureReader) statePath(v value) string {
	if template, ok := r.origin(v).(*ir.Template); ok {
		v = r.withKnownHoles(template)
	}
	return r.config.workPath(r.knownText(v, "the file of the saved storage"))
}

// saveState reads context.storageState({path}).
func (r *fixtureReader) saveState(p *page, options *object) value {
	path, given := options.get("path")
	if loaded := p.context.loaded; loaded != nil && !p.visited && r.test.actions == 0 {
		if given { // Nothing can have changed it.
			write := r.library.nodeCall(`require("fs").writeFileSync`, []value{path, apply(nil, "toJson", r.data(loaded))})
			r.emit(&ir.RunNode{Code: write})
		}
		return loaded
	}
	if !given {
		state := r.newObject()
		state.put("cookies", r.pages.perform(p, r.step("storage.getCookies", "all", literal(true))))
		state.put("origins", unknown{"seq cannot list the localStorage of all origins"})
		if !p.visited && len(r.test.pages) == 0 && p.context.loaded == nil && !r.inherits() {
			state.put("origins", r.newArray())
		}
		return state
	}
	if p != r.test.own || r.branches > 0 {
		cannot("seq hands on only the storage that a sequence's own page is left with")
	}
	r.savers[r.statePath(path)] = r.test.sequence
	change(r, &r.test.savedAt, r.test.actions+1)
	return unknown{"seq does not give the saved storage as a value"}
}

// loadState reads the option storageState.
func (r *fixtureReader) loadState(p *page, state value) {
	if isUndefined(state) || r.isBlankState(state) {
		return
	}
	var path string
	r.try(func() { path = r.statePath(state) })
	saver := r.savers[path]
	switch {
	case saver == r.test.sequence || slices.ContainsFunc(r.stateUsers, func(h stateUser) bool { return h.page == p }):
	case saver != nil:
		revise(r, &r.stateUsers, append(slices.Clip(r.stateUsers), stateUser{r.test.sequence, p, saver}))
		return
	case path == "" || fileio.IsFile(path) || r.usesNode(r.steps): // Code that has run in Node may have written the file.
		r.loadAsData(p, state)
		return
	}
	cannot("no imported test saves this storage; import the spec that does too, " +
		"or write the sign-in as a helper and declare it as `given`")
}

// loadAsData gives a page a state that is written out, or that a file holds when the test runs.
func (r *fixtureReader) loadAsData(p *page, state value) {
	if _, written := r.shape(state).(*object); !written {
		file := r.hold(r.library.fromNodeFolder(state), "stateFile")
		r.library.callsNode = true
		state = r.keep(r.library.nodeScript(`JSON.parse(require("fs").readFileSync(`, inList{file}, `, "utf8"))`), "storageState")
	}
	context, ownTaken, taken, actions := p.context, r.test.ownTaken, p.context.taken, r.test.actions
	r.test.ownTaken, context.taken = true, true // The tab that it opens is none of the spec's.
	defer func() { r.test.ownTaken, context.taken, r.test.actions = ownTaken, taken, actions }()
	r.invoke(r.loader.ownFunction("loadStorage"), undefined{}, []value{p, state})
	r.frame.escapes = append(r.frame.escapes, state)
	change(r, &context.loaded, state)
}

func (r *fixtureReader) isBlankState(v value) bool {
	state, ok := r.shape(v).(*object)
	return ok && every(state.values, func(part value) bool { return len(r.itemsOf(part)) == 0 })
}

// inherits reports whether the test's own page starts from a saved state.
func (r *fixtureReader) inherits() bool {
	return slices.ContainsFunc(r.stateUsers, func(h stateUser) bool { return h.page == r.test.own })
}

// needsPage reports whether a helper would leave storage, of which a page can inherit only one.
func (r *fixtureReader) needsPage(h *helper) (found bool) {
	r.allSteps(func(step ir.Step) {
		call, isCall := step.(*ir.Call)
		found = found || slices.ContainsFunc(ir.Exprs(step), ir.LooksAtPage) ||
			isCall && !slices.Contains([]string{"request", "log", "fail"}, call.Name.Text) ||
			isCall && literalIs(call.Args.Get("cookies"), "browser")
	}, h.sequence.Steps, h.sequence.Teardown)
	return found
}

// addGivens writes each `given`, once the sequences have their final names.
func (r *fixtureReader) addGivens() {
	for _, h := range r.stateUsers {
		if given := (&ir.Given{Name: h.saver.Name}); h.page.declared != nil {
			h.page.declared.Given = given
		} else {
			h.sequence.Givens = append(h.sequence.Givens, given)
		}
	}
}
