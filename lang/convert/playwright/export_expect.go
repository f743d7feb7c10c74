package playwright

import (
	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// assertion is expect(subject).matcher(args), perhaps negated.
type assertion struct {
	subject jsgen.Code
	not     bool
	matcher string
	args    []jsgen.Code
}

func (a assertion) on(expectation jsgen.Code, options []jsgen.Entry) jsgen.Code {
	if a.not {
		expectation = expectation.Member("not")
	}
	return expectation.Method(a.matcher, jsgen.WithOptions(options, a.args...)...)
}

// options spells those of a step's options that are given.
func (b *block) options(step ir.Step, names ...string) []jsgen.Entry {
	var entries []jsgen.Entry
	for _, name := range names {
		if value := step.Info().Options.Get(name); value != nil {
			entries = append(entries, jsgen.Entry{Key: name, Value: b.Expr(value)})
		}
	}
	return entries
}

func (b *block) expect(s *ir.Expect) {
	for _, target := range b.SuspectTargets(s) {
		b.Statement(jsgen.Await(b.Support("refuseNearMiss", b.target(target, anyNumber))))
		b.unsettled = false
	}
	if b.LooksAtPage(s.Condition) {
		if b.unsettled && denies(s.Condition) {
			b.Statement(jsgen.Await(b.Support("settle", page)))
		}
		b.unsettled = false
	}
	b.Softly(s, b.check(s))
}

// check spells an expectation.
func (b *block) check(s *ir.Expect) jsgen.Code {
	expect := func(subject jsgen.Code) jsgen.Code {
		if message := s.Options.Get("message"); message != nil {
			return b.Support("expect", subject, b.Expr(message))
		}
		return b.Support("expect", subject)
	}
	timeout := b.options(s, "timeout")
	// To Playwright's own retries, a timeout of 0 means no limit.
	ms, _ := ir.Number(s.Options.Get("timeout"))
	mayRetry := timeout == nil || ms > 0
	if mayRetry {
		if a, ok := b.webFirst(s.Condition); ok {
			return jsgen.Await(a.on(expect(a.subject), timeout))
		}
	}
	a := b.plain(s.Condition)
	switch {
	case mayRetry && a.subject.Text == "page.url()" && !a.args[0].Awaits:
		poll := b.Use("expect").Method("poll", jsgen.WithOptions(b.options(s, "message", "timeout"), jsgen.Arrow("", a.subject))...)
		return jsgen.Await(a.on(poll, nil))
	case b.LooksAtPage(s.Condition) || timeout != nil:
		return jsgen.Await(b.Support("eventually", jsgen.WithOptions(timeout, jsgen.Arrow("", a.on(expect(a.subject), nil)))...))
	}
	return a.on(expect(a.subject), nil)
}

// denies reports whether a condition says that something is not so, which may hold only because the page is not done yet.
func denies(condition ir.Expr) (found bool) {
	ir.Inspect(condition, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.Is:
			found = found || e.Not || e.State.Text == "absent" || e.State.Text == "hidden"
		case *ir.Unary:
			found = found || e.Op == "not"
		case *ir.Binary:
			found = found || e.Op.Text == "!="
		}
		return !found
	})
	return found
}

// comparison takes a condition apart. `a != b` and `not a contains b` are negated comparisons.
func comparison(e ir.Expr) (c *ir.Binary, op string, not bool) {
	if unary, ok := e.(*ir.Unary); ok && unary.Op == "not" {
		if c, ok := unary.X.(*ir.Binary); ok && (c.Op.Text == "contains" || c.Op.Text == "matches") {
			return c, c.Op.Text, true
		}
	}
	c, ok := e.(*ir.Binary)
	switch {
	case !ok:
		return nil, "", false
	case c.Op.Text == "!=":
		return c, "==", true
	}
	return c, c.Op.Text, false
}

// webFirst finds the matcher that retries by itself and means exactly what the condition does.
func (b *block) webFirst(e ir.Expr) (assertion, bool) {
	if is, ok := e.(*ir.Is); ok {
		return b.webFirstState(is)
	}
	c, op, not := comparison(e)
	if c == nil || b.LooksAtPage(c.Right) {
		return assertion{}, false
	}
	a := assertion{not: not, subject: page}
	switch left := c.Left.(type) {
	case *ir.Global:
		switch isRegex := b.Is(c.Right, schema.KindRegex); {
		case left.Name == "url" && op == "matches" && isRegex:
			a.matcher = "toHaveURL"
		case left.Name == "title" && (op == "matches" && isRegex || op == "==" && b.Is(c.Right, schema.KindString)):
			a.matcher = "toHaveTitle"
		}
	case *ir.Read:
		a.matcher = b.readMatcher(left, op, c.Right)
		if a.matcher == "" {
			return a, false
		}
		a.subject = b.target(left.X, matchesOfRead(left))
		if name := left.Args.Get("name"); name != nil {
			a.args = append(a.args, b.Expr(name))
		}
	}
	if a.matcher != "" {
		a.args = append(a.args, b.Moved(c.Right))
	}
	return a, a.matcher != ""
}

func (b *block) readMatcher(read *ir.Read, op string, right ir.Expr) string {
	what, isText := read.What.Text, b.Is(right, schema.KindString)
	fits := op == "==" && isText
	switch {
	case b.TypeOf(read.X).Kind&schema.KindStored != 0 && what == "value":
		return ""
	case op == "contains" && isText:
		return table.PartMatchers[what]
	case what == "texts" || what == "contents":
		list, written := right.(*ir.List)
		fits = op == "==" && written && len(list.Items) > 0 && b.TypeOf(list).Elem.Kind == schema.KindString
	case what == "count":
		fits = op == "==" && b.Is(right, schema.KindNumber)
	case what == "style":
		name, _ := ir.Text(read.Args.Get("name"))
		fits = fits && name != "" && jsgen.KebabCase(name) == name
	}
	if !fits {
		return ""
	}
	return table.ReadMatchers[what]
}

func lastLink(e ir.Expr) string {
	if link, ok := e.(*ir.Apply); ok {
		return link.Name.Text
	}
	return ""
}

func (b *block) webFirstState(is *ir.Is) (assertion, bool) {
	state := is.State.Text
	switch {
	case table.StateMatchers[state] != "":
		return assertion{subject: b.target(is.X, matchesOfState(is)), not: is.Not, matcher: table.StateMatchers[state]}, true
	case is.Not:
	case (state == "present" || state == "absent") && b.Is(is.X, schema.Target.Kind):
		return assertion{subject: b.target(is.X, anyNumber).Method("first"), not: state == "absent", matcher: "toBeAttached"}, true
	}
	return assertion{}, false
}

// plain spells a condition with a matcher of plain values, so that a failure shows both sides where it can.
func (b *block) plain(e ir.Expr) assertion {
	if c, op, not := comparison(e); c != nil && table.ValueMatchers[op] != "" && b.suitsMatcher(c, op) {
		a := assertion{not: not, matcher: table.ValueMatchers[op], subject: b.Operand(c.Left, c)}
		a.args = []jsgen.Code{b.Operand(c.Right, c)}
		if _, path := c.Left.(*ir.Field); path && !not && !b.LooksAtPage(c.Right) {
			a.subject = b.Unchecked(c.Left)
		}
		switch jsgen.LiteralValue(c.Right).(type) {
		case string, float64:
			if op == "==" && jsgen.LiteralValue(c.Right) != 0.0 {
				a.matcher = "toBe"
			}
		}
		return a
	}
	wanted := true
	if unary, ok := e.(*ir.Unary); ok && unary.Op == "not" {
		e, wanted = unary.X, false
	}
	return assertion{subject: b.Unchecked(e), matcher: "toBe", args: []jsgen.Code{jsgen.Literal(wanted)}}
}

// suitsMatcher reports whether the operator's matcher does with these operands what the operator does.
func (b *block) suitsMatcher(c *ir.Binary, op string) bool {
	switch op {
	case "==":
		return true
	case "contains":
		return b.Is(c.Right, schema.KindString) && !mayBeUnset(c.Left) ||
			b.Is(c.Left, schema.KindList) && b.Is(c.Right, schema.KindNumber|schema.KindBoolean)
	case "matches":
		return b.Is(c.Right, schema.KindRegex) && !mayBeUnset(c.Left)
	}
	return b.Is(c.Left, schema.KindNumber) || b.Is(c.Right, schema.KindNumber)
}

// mayBeUnset reports whether e reads an attribute, whose null would make a matcher throw.
func mayBeUnset(e ir.Expr) bool {
	read, ok := e.(*ir.Read)
	return ok && read.What.Text == "attr"
}

func (b *block) waitUntil(s *ir.WaitUntil) {
	if code, ok := b.waitFor(s); ok {
		b.Bind("", jsgen.Await(code), nil)
		return
	}
	b.WaitUntil(s, jsgen.Arrow("", b.Unchecked(s.Condition)), b.options(s, "timeout", "message"))
}

// waitFor spells a wait for an element's state as locator.waitFor.
func (b *block) waitFor(s *ir.WaitUntil) (jsgen.Code, bool) {
	is, ok := s.Condition.(*ir.Is)
	timeout := s.Options.Get("timeout")
	if !ok || is.Not || table.WaitStates[is.State.Text] == "" || !b.Is(is.X, schema.Target.Kind) ||
		len(s.Body) > 0 || s.Options.Get("message") != nil || !b.suitsWaitFor(timeout) {
		return jsgen.Code{}, false
	}
	if timeout == nil {
		timeout = &ir.Literal{Value: table.WaitLimit}
	}
	options := []jsgen.Entry{{Key: "timeout", Value: b.Expr(timeout)}}
	if is.State.Text == "rendered" {
		return b.target(is.X, justOne).Method("waitFor", jsgen.Object(options...)), true
	}
	options = append([]jsgen.Entry{{Key: "state", Value: jsgen.String(table.WaitStates[is.State.Text])}}, options...)
	return b.target(is.X, anyNumber).Method("first").Method("waitFor", jsgen.Object(options...)), true
}

// suitsWaitFor reports whether locator.waitFor can be given a wait's timeout, in a way that reads back the same.
func (b *block) suitsWaitFor(timeout ir.Expr) bool {
	if timeout == nil {
		return b.Config.Timeouts.Wait == 0
	}
	ms, _ := ir.Number(timeout)
	return ms > 0 && ms != table.WaitLimit
}
