package reader

import (
	"cmp"
	"slices"
	"strings"

	"seq/lang/convert/internal/steptable"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/ir"
	"seq/lang/schema"
)

// expectReader reads assertions.
type expectReader struct {
	*evaluator
	// matchers holds those that expect.extend has added.
	matchers map[string]value
	// polling is set while the matcher of an expect.poll is read.
	polling bool
}

// expectation is expect(subject), before its matcher.
type expectation struct {
	subject value
	not     bool
	// message and timeout may be nil.
	message, timeout ir.Expr
	// configured is the timeout of expect.configure, or nil.
	configured  ir.Expr
	polls, soft bool
}

// retryLimit is how long Playwright's expect.poll waits by default, in milliseconds.
const retryLimit = 5000.0

func (r *expectReader) expectCall(h host, args []value) value {
	path, e := h.path, &expectation{subject: arg(args, 0), polls: h.path == "expect.poll", soft: h.path == "expect.soft"}
	e.configured, _ = h.of.(ir.Expr)
	switch path {
	case "expect", "expect.soft", "expect.poll":
	case "expect.configure":
		return host{path: "expect", of: cmp.Or(r.timeout(r.options(arg(args, 0))), e.configured)}
	case "expect.extend":
		added := r.options(arg(args, 0))
		for i, name := range added.keys {
			r.matchers[name] = added.values[i]
		}
		return host{path: "expect", of: h.of}
	default:
		return host{path: path + "()", of: r.newArray(args...)}
	}
	if options, ok := r.shape(arg(args, 1)).(*object); ok {
		e.message, e.timeout = r.option(options, "message"), r.timeout(options)
	} else if len(args) > 1 {
		r.try(func() { e.message = r.data(args[1]) })
	}
	if r.frame != nil && !r.inExport() && r.failsOnData(e.message) {
		e.message = r.keep(e.message, "message") // seq works a message out only after a failure.
	}
	return e
}

func (r *expectReader) expectMember(e expectation, name string) value {
	switch name {
	case "not":
		e.not = !e.not
	case "resolves":
		e.subject = r.await(e.subject)
	default:
		cannot("seq has nothing like expect(…).%s", name)
	}
	return &e
}

// matcher writes the step that an assertion is.
func (r *expectReader) matcher(e expectation, name string, args []value) value {
	if r.frame == nil {
		return cannot("it acts outside a test")
	}
	if name == "toPass" && !e.not {
		r.toPass(e.subject, r.options(arg(args, 0)))
		return undefined{}
	}
	if name == "toMatchAriaSnapshot" && !e.not {
		return r.ariaSnapshot(e.subject, args)
	}
	if custom := r.matchers[name]; custom != nil {
		r.customMatcher(e, custom, args)
		return undefined{}
	}
	if name == "toHaveScreenshot" {
		r.pages.screenshot(e, args)
		return undefined{}
	}
	var condition ir.Expr
	outer, about := r.probing, &probe{}
	_, onPage := e.subject.(*page)
	locator, isData := e.subject.(ir.Expr)
	steps := r.block(func() {
		switch {
		case e.polls:
			r.moment++
			if f, ok := e.subject.(*function); !ok || r.inExport() || script.IsOneReturn(f.body) {
				r.probing = about // Any other takes steps before each look, and so may call helpers.
			}
			polled := r.polled(e.subject)
			r.polling = true
			defer func() { r.polling = false }()
			condition = r.valueCondition(polled, name, args, e.not)
			r.probing = outer
		case (onPage || isData && r.isLocator(locator)) && optionsAt[name] > 0:
			if r.fact(locator).class == "handle" {
				cannot("%s takes a locator, and no handle", name)
			}
			r.pages.expectUsable(e.subject)
			condition, about.page = r.webFirst(&e, name, args)
		case r.inExport() || r.probing != nil:
			condition = r.valueCondition(e.subject, name, args, e.not)
		default:
			// Playwright looks once, where an `expect` would go on until it saw what is wanted.
			for i, wanted := range args {
				args[i] = r.readOnce(wanted, "wanted")
			}
			condition = r.valueCondition(r.readOnce(e.subject, "actual"), name, args, e.not)
			if ir.Contains(condition, isLook) {
				e.timeout = number(0)
			}
		}
	})
	if e.polls || about.page != nil {
		e.timeout = cmp.Or(e.timeout, e.configured)
	}
	if e.polls && len(steps) > 0 {
		r.retried(about.page, condition, steps, e.timeout)
		return undefined{}
	}
	r.emit(steps...)
	r.expect(about.page, condition, e)
	return undefined{}
}

// polled reads the function of expect.poll. If that throws, the wait ends, so what may fail on the data is a step of its own.
func (r *expectReader) polled(function value) value {
	v := r.callback(function)
	if e, ok := v.(ir.Expr); ok && !r.inExport() && !isPath(e) && r.failsOnData(e) {
		return r.keep(e, "actual")
	}
	return v
}

// customMatcher reads one that expect.extend has added.
func (r *expectReader) customMatcher(e expectation, matcher value, args []value) {
	f, ok := matcher.(*function)
	if !ok || e.polls {
		cannot("import cannot follow this matcher")
	}
	state := r.newObject()
	state.put("isNot", literal(e.not))
	judging := *f
	judging.judges = &e
	r.await(r.invoke(&judging, state, append([]value{e.subject}, args...)))
}

// judge reads what such a matcher returns.
func (r *expectReader) judge(e expectation, name string, result value) {
	holds := negateIf(e.not, r.truth(r.member(result, "pass")))
	given := e.message
	e.message = cmp.Or(given, text(name))
	r.try(func() {
		r.replaying = true // It reads what the verdict has read.
		defer func() { r.replaying = false }()
		var message value
		if steps := r.block(func() { message = r.callback(r.member(result, "message")) }); len(steps) > 0 {
			cannot("it takes steps")
		}
		e.message = cmp.Or(given, r.asText(message))
	})
	if literalIs(holds, false) && !e.soft {
		r.emit(r.step("fail", "message", e.message))
		return
	}
	if ir.Contains(holds, isLook) {
		e.timeout = number(0)
	}
	r.expect(nil, holds, e)
}

func (r *expectReader) expect(p *page, condition ir.Expr, e expectation) {
	if holds, settled := constant[bool](condition); settled && !r.inExport() && (holds || !e.soft) {
		if !holds {
			code := strings.Join(strings.Fields(r.scope.module.script.Text(r.current)), " ")
			r.emit(r.step("fail", "message", text("this assertion can never hold: "+code)))
		}
		return
	}
	step := &ir.Expect{Condition: condition}
	addOption(step, "message", e.message)
	addOption(step, "timeout", e.timeout)
	if e.soft {
		addOption(step, "soft", literal(true))
	}
	r.emitOn(p, step)
}

// ariaSnapshot reads toMatchAriaSnapshot with its outline in the code.
func (r *expectReader) ariaSnapshot(subject value, args []value) value {
	p, isPage := subject.(*page)
	if isPage {
		subject = r.locators.chain(p, nil, "css", text("body"))
	}
	outline := arg(args, 0)
	if r.kind(outline)&schema.KindString == 0 {
		cannot("seq takes an outline from the code only, and not from a file")
	}
	if written, known := constant[string](outline); known && !r.inExport() {
		outline = text(dedent(written))
	}
	return r.pages.action(steptable.OnExpectation, r.fact(subject).page, "toMatchAriaSnapshot", []value{subject, outline, arg(args, 1)})
}

// dedent takes off the blank lines around a text, and the indentation of its first line.
func dedent(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	indent := ""
	for i, line := range lines {
		if i == 0 {
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		lines[i] = strings.TrimPrefix(line, indent)
	}
	return strings.Join(lines, "\n")
}

// retried writes a wait that takes its steps again before each look.
func (r *expectReader) retried(p *page, condition ir.Expr, steps []ir.Step, timeout ir.Expr) {
	if p != nil && p != r.page {
		cannot("seq cannot repeat steps of one page while it looks at another")
	}
	if timeout == nil {
		timeout = duration(number(cmp.Or(r.config.expectTimeout, retryLimit)))
	}
	r.waitUntilOn(nil, condition, timeout, steps...)
}

// toPass reads a block that is tried until its assertions hold.
func (r *expectReader) toPass(block value, options *object) {
	steps, timeout := r.flow.rounds(nil, func() ending { r.callback(block); return falls }), r.timeout(options)
	if r.missesIn(steps) > 0 {
		r.emit(steps...)
		return
	}
	var conditions []ir.Expr
	for _, step := range steps {
		// A wait ends if its script throws, or if it reads a field of null.
		if expect, ok := step.(*ir.Expect); ok && !ir.Contains(expect.Condition, isScript) && !r.failsOnData(expect.Condition) {
			conditions = append(conditions, expect.Condition)
		}
	}
	wait := &ir.WaitUntil{Condition: both("and", conditions...)}
	if len(conditions) < len(steps) {
		blank, done := &ir.Let{Value: literal(false)}, &ir.Let{Value: literal(true)}
		r.emit(blank)
		wait.Condition = r.capture("passed", fact{kind: schema.KindBoolean}, &blank.Name, &done.Name)
		wait.Body = []ir.Step{&ir.Try{Body: append(steps, done), Catch: []ir.Step{}}}
	}
	addOption(wait, "timeout", timeout)
	r.emit(wait)
}
