package check

import (
	"fmt"
	"maps"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// maxSuggestions bounds the searches for a nearest name in one file.
const maxSuggestions = 300

// maxShared bounds a summary. Past it the checker assumes the best, and stays linear.
const maxShared = 256

// summary is what a call of a sequence does, as its caller sees it.
type summary struct {
	sets map[key]variable
	// reads holds the names that it, or what it calls, may take from its caller.
	reads map[key]bool
	// setsUnknown and readsUnknown are set when there may be more than those listed.
	setsUnknown, readsUnknown bool
	asserts, mayEnd, ends     bool
	// value is the type of what `return` gives; nil if nothing does.
	value *schema.Type
}

// entry is what all the callers of a sequence have in store when they call it.
type entry struct {
	calls  int
	vars   map[key]variable
	params map[string]*schema.Type
	// lacking holds, for a name, the first call at which it is not set.
	lacking map[key]diag.Related
	// caller is the first one.
	caller *node
}

// walker goes once through one sequence.
type walker struct {
	*checker
	*node
	// summarizing is set on the first walk, which knows no caller. A silent walker reports nothing.
	summarizing, silent bool
	scope               *scope
	// unseenCallers is set when a caller that the checker does not know may have set any name.
	unseenCallers bool
	// late is set where any step of any sequence may have run before.
	late bool
	// everSet holds what any path sets, for a teardown, which runs after a failure too.
	everSet    map[key]variable
	inTeardown bool
	// inLoops holds the names that a loop sets.
	inLoops map[key]bool
	// guards counts the blocks around this point that may not run; polls, those of `wait until`.
	guards, polls int
	result        summary
	// mistakes counts the errors met, so that an expression that has one gets no second.
	mistakes int
	strays   []*ir.Var
	// unset holds the diagnostic for each variable that lacks its `let`, which is one mistake however often it is read.
	unset      map[string]*diag.Diagnostic
	nested     map[string]bool
	overwrites map[overwriteKey]bool
	// elementless holds the targets that have been reported for naming no element.
	elementless map[ir.Expr]bool
	// firstRandomUse holds where each definition that calls random() was first read.
	firstRandomUse map[*ir.Definition]diag.Span
	// loop is the innermost one, and returns the end of the steps. Each is nil where there is none to go to.
	loop, returns *exits
	// mayReturn is set once a `return` has been met.
	mayReturn bool

	// definition is set while its value is checked; locals holds its params, and the items of comprehensions.
	definition *ir.Definition
	locals     []*local
	// conditional is set inside a part of an expression that may not be worked out.
	conditional bool
	// variableType stands in for the store when a Typer asks.
	variableType func(name string) *schema.Type
}

func (c *checker) summarize(n *node) *summary {
	w := &walker{checker: c, node: n, summarizing: true, silent: true, unseenCallers: true, scope: &scope{}}
	w.result.reads = map[key]bool{}
	w.walk()
	s := &w.result
	s.sets, s.ends, s.setsUnknown = w.scope.vars, w.scope.dead, w.scope.open
	for _, param := range n.Params {
		delete(s.sets, key{name: param.Name.Text})
	}
	if n.private {
		maps.DeleteFunc(s.sets, func(k key, _ variable) bool { return !k.page })
	}
	if len(s.sets) > maxShared {
		s.sets, s.setsUnknown = nil, true
	}
	s.readsUnknown = s.readsUnknown || n.incomplete
	if c.info != nil {
		for _, v := range s.sets {
			c.info.Leaves[n.Sequence] = append(c.info.Leaves[n.Sequence], v.bindings...)
		}
	}
	return s
}

func (c *checker) judge(n *node) {
	n.judged = true
	inherited := &scope{vars: n.entry.vars}
	for k, v := range inherited.vars {
		if _, lacks := n.entry.lacking[k]; lacks || n.inSuite() {
			v.maybe, v.assumed = true, false
		}
		v.fromCallers, v.overwritten, v.value = true, nil, nil
		if n.recursive {
			v.t = schema.Any
		}
		inherited.vars[k] = v
	}
	w := &walker{checker: c, node: n, silent: !n.reported, scope: inherited.branch(), late: n.recursive}
	w.unseenCallers = !n.inSuite() && (n.entry.calls == 0 || n.summary.readsUnknown)
	w.walk()
	w.reportStrays()
	n.file.broken = n.file.broken || n.incomplete
	c.anyIncomplete = c.anyIncomplete || n.incomplete
	if c.info != nil && n.private {
		c.info.Results[n.Sequence] = w.result.value
	}
	if n.inSuite() && !n.shared && !w.result.asserts && !w.scope.dead && !n.incomplete {
		const message = "the sequence %s expects nothing, so it passes whatever the page shows"
		d := w.report(n.Name.Span, codeNoExpectation, message, diag.Quote(n.Name.Text))
		d.Advice = "End it with an `expect` for what should have happened."
		if n.Teardown != nil && !n.TeardownRequired {
			d.Advice += " One in the teardown counts only with `teardown required: true`."
		}
	}
}

func (w *walker) walk() {
	if w.Teardown != nil {
		w.everSet = map[key]variable{}
	}
	w.declarations()
	w.body()
	if w.Teardown == nil {
		return
	}
	before, mayEnd, asserts := w.scope, w.result.mayEnd, w.result.asserts
	w.inTeardown, w.late = true, w.late || w.Helper
	w.scope = before.branch()
	w.scope.dead = false
	w.block(w.Teardown)
	if !w.TeardownRequired {
		// Its failure leaves the verdict alone.
		w.result.asserts = asserts
	}
	if w.Helper {
		// A helper's teardown waits for the end of the run, so its caller sees nothing of it.
		w.scope, w.result.mayEnd = before, mayEnd
	} else {
		w.scope.dead = before.dead
		before.merge(w.scope)
		w.scope = before
	}
}

func (w *walker) report(span diag.Span, code diag.Code, format string, args ...any) *diag.Diagnostic {
	if !isWarning(code) {
		w.mistakes++
	}
	if w.silent {
		return &diag.Diagnostic{}
	}
	return w.checker.report(w.File, span, code, fmt.Sprintf(format, args...))
}

// quietly runs a part of the walk for its effects on variables alone.
func (w *walker) quietly(walk func()) {
	silent := w.silent
	w.silent = true
	walk()
	w.silent = silent
}

// nearest is diag.Nearest, within the file's allowance.
func (w *walker) nearest(word string, known func() []string) (name string, certain bool) {
	if w.silent || w.file.suggestions >= maxSuggestions {
		return "", false
	}
	w.file.suggestions++
	return diag.NearestForFix(word, known())
}

// unknown reports a word that is none of the known ones, and offers the nearest: as a fix, if that is certain.
func (w *walker) unknown(word ir.Name, code diag.Code, message string, known func() []string) (d *diag.Diagnostic, near string) {
	near, certain := w.nearest(word.Text, known)
	if meant := foreignWord(code, word.Text, known); meant != "" && !certain {
		near = meant
	}
	if near == "" {
		return w.report(word.Span, code, "%s", message), ""
	}
	d = w.report(word.Span, code, "%s; did you mean %s?", message, diag.Quote(near))
	if certain {
		d.Fix = w.respell(word, near)
	}
	return d, near
}

// respell returns the fix that writes a name in another's place, inside its quotes if it has any.
func (w *walker) respell(word ir.Name, name string) *diag.Fix {
	switch written := w.File.Source.Slice(word.Span); {
	case written == word.Text && isPlainName(name):
		return diag.Replace(word.Span, name)
	case (written == `"`+word.Text+`"` || written == `'`+word.Text+`'`) && isPlainText(name):
		return diag.Replace(diag.Span{Start: word.Span.Start + 1, End: word.Span.End - 1}, name)
	}
	return nil
}

func listed(names []string) func() []string { return func() []string { return names } }
