package devharness

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"seq/lang/diag"
	"seq/lang/ir"
)

// generatedID gives a sequence the id that devharness needs. A file that has it was written from .seq.
func generatedID(name string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name))
	return fmt.Sprintf("seq-%016x", hash.Sum64())
}

// file writes the whole sequence.
func (w *writer) file() *ir.Object {
	s := w.sequence
	var meta ir.Expr
	if s.Meta != nil {
		meta = s.Meta
	}
	canonical := w.header()
	name := textOf(canonical, "name")
	header := w.respelled(canonical, meta, append(slices.Clip(headerKeys), "commands", "teardown"), func(fields ir.Args) bool {
		_, hasTeardown := fields.Get("teardown").(*ir.List)
		keepsSteps := fields.Get("commands") == nil && !hasTeardown
		got, want := w.reader().header(fields, name), w.reader().header(canonical, name)
		return keepsSteps && same(got, want) && same(byName(got.File.Definitions), want.File.Definitions)
	})
	commands := w.steps(s.Steps)
	if declare := header.Get(toolDeclare); declare != nil {
		commands.Items = slices.Insert(commands.Items, 0, declare)
	}
	fields := with(without(header, toolDeclare), "commands", commands)
	if s.Teardown != nil {
		fields = with(fields, "teardown", w.steps(s.Teardown))
	}
	return object(inSavedOrder(fields))
}

// inSavedOrder puts keys where devharness does, so that a converted file differs little from the original.
func inSavedOrder(fields ir.Args) ir.Args {
	order := []string{
		"_comment", "id", "name", keyKind, keyComment, "description", "expectedOutcome", "startUrl",
		"commands", "teardown", "createdAt", "recordedConnection",
	}
	place := func(field ir.Arg) uint { return uint(slices.Index(order, field.Name.Text)) }
	slices.SortStableFunc(fields, func(a, b ir.Arg) int { return cmp.Compare(place(a), place(b)) })
	return fields
}

// header writes the declarations, without `meta`.
func (w *writer) header() ir.Args {
	s := w.sequence
	name := w.names.of(s)
	fields := ir.Args{named("id", literal(generatedID(name))), named("name", literal(name))}
	if s.Helper {
		fields = withText(fields, keyKind, kindHelper)
	}
	fields = withText(withText(withText(fields, keyComment, s.Comment), "description", s.Description), "expectedOutcome", s.Outcome)
	fields = with(fields, "tags", listOf(s.Tags, func(tag ir.Name) ir.Expr { return literal(tag.Text) }))

	var own ir.Args
	if url, _ := ir.Text(s.Start); url != "" {
		fields = with(fields, "startUrl", s.Start)
		if isRelative(s.Start) {
			w.gapf(s.Start.Where(), "devharness cannot `start` at a relative URL")
		}
	} else if s.Start != nil {
		own = with(own, "start", w.declared(s.Start, "a computed `start`"))
	}
	if slices.ContainsFunc(s.Browsers, func(b *ir.Browser) bool {
		return b.Given != nil || b.Args.Get("proxy") != nil || !isData(object(b.Args))
	}) {
		own = with(own, "browsers", listOf(s.Browsers, w.browser))
		w.gapf(s.Browsers[0].Span, "devharness cannot declare a `browser` with `given`, a `proxy` or computed arguments")
	} else {
		fields = with(fields, "requiredConnections", listOf(s.Browsers, w.requiredConnection))
	}
	if sockets := (&ir.List{Items: s.Sockets}); !isData(sockets) {
		sockets.Span = s.Sockets[0].Where()
		own = with(own, "sockets", w.declared(sockets, "a computed `socket`"))
	} else if s.Helper && len(s.Sockets) > 0 {
		// devharness would pass over it in a call, and pass.
		sockets.Span = s.Sockets[0].Where()
		own = with(own, "sockets", w.declared(sockets, "a helper's `socket`"))
	} else if len(s.Sockets) > 0 {
		fields = with(fields, "requiredSockets", sockets)
	}
	own = slices.Concat(own, w.ownDeclarations(), w.runSettings())
	if len(own) > 0 {
		fields = with(fields, toolDeclare, object(assemble(toolDeclare, own, &ir.StepInfo{}, nil)))
	}
	return fields
}

// ownDeclarations writes what devharness never has.
func (w *writer) ownDeclarations() ir.Args {
	s := w.sequence
	own := with(nil, "params", listOf(s.Params, w.param))
	own = with(own, "definitions", w.carriedDefinitions())
	if s.StartStatus != nil {
		own = with(own, "startStatus", w.declared(s.StartStatus, "the `status` of `start`"))
	}
	if s.Examples != nil {
		own = with(own, "examples", w.declared(s.Examples, "`examples`"))
	}
	own = with(own, "given", listOf(s.Givens, func(given *ir.Given) ir.Expr {
		w.gapf(given.Span, "devharness has no `given`")
		return object(w.invocation(given.Name, given.Args))
	}))
	if s.Helper && len(s.Teardown) > 0 {
		w.gapf(s.Name.Span, "devharness would run the `teardown` of this helper as it returns, not at the end of the run")
		own = with(own, "lateTeardown", literal(true))
	}
	return own
}

// runSettings writes the declarations that tell a suite how to run the sequence.
func (w *writer) runSettings() (own ir.Args) {
	s := w.sequence
	declare := func(key, keyword string, value ir.Expr) {
		w.gapf(s.Name.Span, "devharness has no `%s`", keyword)
		own = with(own, key, value)
	}
	if s.Timeout > 0 {
		declare("timeout", "timeout", literal(float64(s.Timeout)/float64(time.Millisecond)))
	}
	if s.Retries != nil {
		declare("retries", "retries", literal(float64(*s.Retries)))
	}
	if len(s.Locks) > 0 {
		declare("locks", "lock", listOf(s.Locks, func(lock ir.Name) ir.Expr { return literal(lock.Text) }))
	}
	if s.Fails != "" {
		declare("fails", "fails", literal(s.Fails))
	}
	if s.TeardownRequired {
		declare("teardownRequired", "teardown required: true", literal(true))
	}
	return own
}

func (w *writer) declared(e ir.Expr, what string) ir.Expr {
	w.gapf(e.Where(), "devharness cannot declare %s", what)
	return w.value(e)
}

func (w *writer) param(param *ir.Param) ir.Expr {
	w.gapf(param.Span, "devharness has no params, and %s is one", diag.Quote(param.Name.Text))
	fields := withText(withText(nil, "name", param.Name.Text), "type", param.Type.Text)
	if param.Secret {
		fields = with(fields, "secret", literal(true))
	}
	return object(with(fields, "default", w.value(param.Default)))
}

func (w *writer) requiredConnection(browser *ir.Browser) ir.Expr {
	if !isReference(browser.Name.Text) {
		w.gapf(browser.Name.Span,
			"devharness needs three words of its own for the name of a browser, and %s is not", diag.Quote(browser.Name.Text))
	} else if url := browser.Args.Get("url"); isRelative(url) {
		w.gapf(url.Where(), "devharness cannot open a browser at a relative URL")
	}
	return object(append(ir.Args{named("reference", literal(browser.Name.Text))}, browser.Args...))
}

func (w *writer) browser(browser *ir.Browser) ir.Expr {
	fields := withText(nil, "name", browser.Name.Text)
	if len(browser.Args) > 0 {
		fields = with(fields, "with", object(w.values(browser.Args)))
	}
	if browser.Given != nil {
		fields = with(fields, "given", object(w.invocation(browser.Given.Name, browser.Given.Args)))
	}
	return object(fields)
}
