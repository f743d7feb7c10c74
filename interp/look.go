package interp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// look is one evaluation of an expression. The page only answers questions; every operator is worked out here.
type look struct {
	*Scope
	ctx context.Context
	// timeout is how long a read waits for an element that is not there.
	timeout time.Duration
	locals  map[string]value.Value
	page    Page
	seen    []observation
	// unequal is the last `==` that did not hold.
	unequal observation
	// unmatched holds the targets that matched nothing.
	unmatched []locator.Locator
	// emptyEvery is set when the last `every` had no items.
	emptyEvery bool
	// nesting counts the definitions being worked out, items those that comprehensions have gone through, and made their results.
	nesting, items int
	made           value.Size
}

func (sc *Scope) newLook(ctx context.Context, timeout time.Duration) *look {
	return &look{Scope: sc, ctx: ctx, timeout: timeout}
}

// Eval evaluates an expression as `let` does: the page settles first, and a read waits for its element. The result is plain.
func (sc *Scope) Eval(ctx context.Context, e ir.Expr) (value.Value, error) {
	v, err := sc.handOn(ctx, e)
	return value.Plain(v), err
}

// handOn is Eval for a value that stays in the sequence, and so keeps what JSON lacks.
func (sc *Scope) handOn(ctx context.Context, e ir.Expr) (value.Value, error) {
	return sc.lookOnce(ctx, e, cmp.Or(sc.ownTimeout, sc.session.settings.Timeouts.Target))
}

func (sc *Scope) lookOnce(ctx context.Context, e ir.Expr, timeout time.Duration) (value.Value, error) {
	return sc.withLook(ctx, timeout, sc.session.links.LooksAtPage(e), func(l *look) (value.Value, error) { return l.eval(e) })
}

// testOnce evaluates a condition on the settled page, and waits for nothing.
func (sc *Scope) testOnce(ctx context.Context, e ir.Expr, locals map[string]value.Value) (bool, error) {
	holds, err := sc.withLook(ctx, 0, sc.session.links.LooksAtPage(e), func(l *look) (value.Value, error) {
		l.locals = locals
		return l.test(e)
	})
	return holds == true, err
}

func (sc *Scope) withLook(
	ctx context.Context, timeout time.Duration, atPage bool, work func(*look) (value.Value, error),
) (v value.Value, err error) {
	limit := max(sc.session.settings.Timeouts.Step, timeout+answerTime)
	err = sc.within(ctx, limit, func(ctx context.Context) (err error) {
		if atPage {
			err = sc.settle(ctx)
		}
		if err == nil {
			v, err = work(sc.newLook(ctx, timeout))
		}
		return err
	})
	return v, sc.withNearest(ctx, err)
}

func (l *look) currentPage() (page Page, err error) {
	l.page, err = l.Page(l.ctx)
	return l.page, err
}

// ask puts one question to the page.
func (l *look) ask(query locator.Query) (v value.Value, matches int, err error) {
	page, err := l.currentPage()
	if err != nil {
		return nil, 0, err
	}
	l.target = query.Target
	answer, err := page.Read(l.ctx, query)
	if fault.CodeOf(err) == fault.NotFound && l.timeout > 0 {
		err = l.retry(l.ctx, Retry{Timeout: l.timeout, Look: func(ctx context.Context, page Page) (err error) {
			answer, err = page.Read(ctx, query)
			return err
		}}, nil)
	}
	if err != nil {
		return nil, 0, err
	}
	if answer.Matches == 0 {
		l.warnIfBlank(page)
		l.unmatched = append(l.unmatched, query.Target)
	} else {
		l.session.nearMisses.noteMatch(query.Target)
	}
	if !query.AcceptsSeveral() {
		l.warnIfSeveral(query.Target, answer.Matches)
	}
	v, err = value.Parse(answer.Value)
	if err != nil {
		return nil, 0, fault.New(fault.ToolFailed, "the page gave no answer about %v", query.Target)
	}
	return v, answer.Matches, nil
}

// warnIfBlank says that nothing matched because the run has not opened any address.
func (sc *Scope) warnIfBlank(page Page) {
	openedNothing := len(sc.session.pages.navigated) == 0 && sc.session.urls.start == ""
	if sc.step != nil && openedNothing && cmp.Or(page.URL(), "about:blank") == "about:blank" {
		sc.session.warn(sc.step.Place, "BLANK_PAGE", "this looks at a blank page, where nothing matches; open one with `start` or `goto` first")
	}
}

func (sc *Scope) warnIfSeveral(target locator.Locator, matches int) {
	if matches > 1 && sc.step != nil {
		sc.session.warn(sc.step.Place, "SEVERAL_MATCHES", fmt.Sprintf("%v matches %d elements, and the first was used", target, matches))
	}
}

func (l *look) stored(entry value.Stored) (v value.Value, present bool, err error) {
	page, err := l.currentPage()
	if err != nil {
		return nil, false, err
	}
	return page.Stored(l.ctx, entry)
}

func (l *look) storedValue(entry value.Stored) (v value.Value, err error) {
	read := func(context.Context, Page) (err error) {
		var present bool
		v, present, err = l.stored(entry)
		if err == nil && !present {
			return fault.New(fault.NotFound, "there is no %v", entry).WithNext("To ask whether it is there, use `is present`.")
		}
		return err
	}
	l.target = nil
	if l.timeout == 0 {
		err = read(l.ctx, nil)
	} else {
		err = l.retry(l.ctx, Retry{Timeout: l.timeout, Look: read}, nil)
	}
	return v, err
}

func (l *look) read(e *ir.Read) (value.Value, error) {
	builtin := schema.Reads.Named(e.What.Text)
	if builtin == nil {
		return nil, fault.New(fault.BadArgs, "`%s of` is not something that can be read", e.What.Text)
	}
	args, err := l.builtinArguments(builtin, e.Args)
	if err != nil {
		return nil, err
	}
	subject, err := l.evalAs(e.X, builtin.Subject)
	if err != nil {
		return nil, err
	}
	if entry, ok := subject.(value.Stored); ok {
		return l.storedValue(entry)
	}
	v, _, err := l.ask(locator.Query{Target: value.Target(subject), What: builtin.Name, Name: args.String("name")})
	return v, err
}

func (l *look) is(e *ir.Is) (value.Value, error) {
	seen, err := l.state(e)
	if err != nil {
		return nil, err
	}
	holds, ok := seen.value.(bool)
	if !ok {
		return nil, fault.New(fault.ToolFailed, "the page did not say whether %s is %s", ir.PrintExpr(e.X), e.State.Text)
	}
	l.seen = append(l.seen, seen)
	return holds != e.Not, nil
}

func (l *look) state(e *ir.Is) (seen observation, err error) {
	seen.expr = e
	builtin := schema.States.Named(e.State.Text)
	if builtin == nil {
		return seen, fault.New(fault.BadArgs, "`%s` is not a state", e.State.Text)
	}
	subject, err := l.evalAs(e.X, builtin.Subject)
	if builtin.Name == "defined" {
		seen.value = err == nil && !value.IsNullish(subject)
		if fault.CodeOf(err) == fault.Unresolved || errors.Is(err, errNoOwner) {
			err = nil
		}
		return seen, err
	}
	if err != nil {
		return seen, err
	}
	if entry, ok := subject.(value.Stored); ok {
		_, present, err := l.stored(entry)
		seen.value = present == (builtin.Name == "present")
		return seen, err
	}
	seen.target = value.Target(subject)
	if e.Not && builtin.Name == "visible" {
		// It speaks of every match, as `hidden` does.
		seen.value, seen.matches, err = l.ask(locator.Query{Target: seen.target, What: "hidden"})
		seen.value = seen.value != true
		return seen, err
	}
	seen.value, seen.matches, err = l.ask(locator.Query{Target: seen.target, What: builtin.Name})
	return seen, err
}

func (l *look) global(name string) (value.Value, error) {
	switch name {
	case "undefined":
		return l.undefined(""), nil
	case "timestamp":
		return float64(l.session.result.Started.UnixMilli()), nil
	case "clipboard":
		page, err := l.currentPage()
		if err != nil {
			return nil, err
		}
		return page.Clipboard(l.ctx)
	}
	connection, err := l.connection(l.ctx)
	if err != nil {
		return nil, err
	}
	address, title, err := connection.Location(l.ctx)
	switch {
	case err != nil:
		return nil, err
	case name == "title":
		return title, nil
	case name == "path":
		return pathOf(address), nil
	}
	return address, nil
}

// script makes a js`…` literal, or a string of source text, ready to run.
func (l *look) script(e ir.Expr) (value.Script, error) {
	if err := l.session.settings.Policy.CheckScript("this step"); err != nil {
		return value.Script{}, err
	}
	literal, ok := e.(*ir.JS)
	if !ok {
		code, err := l.evalAs(e, schema.String)
		return value.Script{Code: value.Text(code), Exact: l.likeJavaScript()}, err
	}
	script := value.Script{Exact: l.likeJavaScript()}
	for _, part := range literal.Parts {
		if part.Hole == nil {
			script.Code += part.Text
			continue
		}
		v, err := l.eval(part.Hole)
		if target, isElement := v.(locator.Locator); isElement && err == nil {
			_, _, err = l.ask(locator.Query{Target: target, What: "found"})
		}
		if err != nil {
			return value.Script{}, err
		}
		addHole(&script, v)
	}
	return script, nil
}

// scriptHoles reports whether making a script ready, without running it, looks at the page.
func (sc *Scope) scriptHoles(e ir.Expr) bool {
	if literal, ok := e.(*ir.JS); ok {
		e = &ir.Template{Parts: literal.Parts}
	}
	return sc.session.links.LooksAtPage(e)
}

func (l *look) run(script value.Script) (value.Value, error) {
	connection, err := l.connection(l.ctx)
	if err != nil {
		return nil, err
	}
	return connection.Eval(l.ctx, script)
}
