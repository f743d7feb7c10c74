package check

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
)

// overwrite is a call that replaces the value which its caller gave to a variable. It is a mistake once the caller reads it.
type overwrite struct {
	call         ir.Name
	own, helpers *Binding
}

// overwriteBy returns the overwrite that a call makes by setting k to v, or nil. A helper that reads the
// variable first, as in `let n = n + 1`, means to change it.
func (w *walker) overwriteBy(callee *node, call ir.Name, k key, v variable) *overwrite {
	if w.silent || k.page {
		return nil
	}
	old, _ := w.scope.lookup(k)
	if old.overwritten != nil {
		return old.overwritten
	}
	if len(v.bindings) == 0 || callee.summary.reads[k] || callee.summary.readsUnknown || callee == w.node {
		return nil
	}
	at := slices.IndexFunc(old.bindings, func(b *Binding) bool { return b.Sequence == w.Sequence })
	if at < 0 {
		return nil
	}
	return &overwrite{call: call, own: old.bindings[at], helpers: v.bindings[0]}
}

func (w *walker) reportOverwrite(lost *overwrite, read *ir.Var) {
	w.markUsed(variable{bindings: []*Binding{lost.own}})
	place := overwriteKey{lost.call.Span, read.Name}
	if w.silent || w.overwrites[place] {
		return
	}
	put(&w.overwrites, place, true)
	d := w.report(lost.call.Span, codeOverwritten, "%s overwrites the variable %s, which is set before this call and read after it",
		diag.Quote(lost.call.Text), diag.Quote(read.Name))
	d.Advice = "Rename one of the two. " +
		"A helper with `return` keeps its variables to itself: `let " + read.Name + " = run …` takes its result."
	d.Related = []diag.Related{
		lost.own.related("set here"),
		lost.helpers.related("overwritten here"),
		{Source: w.File.Source, Span: read.Span, Message: "read here"},
	}
}

// overwriteKey makes one report of an overwrite, however often the variable is read.
type overwriteKey struct {
	call diag.Span
	name string
}
