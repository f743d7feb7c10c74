package devharness

import (
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// stepKeys are the keys of a step that mean something.
var stepKeys = []string{"tool", "params", "comment", "delay", keyVerb, keyOn}

// rawStep is a JSON step, taken apart.
type rawStep struct {
	info ir.StepInfo
	tool ir.Name
	verb string
	// params leaves out the connection.
	params ir.Args
}

func (raw rawStep) bad() ir.Step {
	bad := &ir.BadStep{StepInfo: raw.info}
	for _, key := range []string{"saveAs", "as"} {
		if name := nameOf(raw.params.Get(key)); name.Text != "" {
			bad.Binds = append(bad.Binds, name)
		}
	}
	return bad
}

// nameOf returns a JSON string as a name, which is empty for any other value.
func nameOf(node ir.Expr) ir.Name {
	if text, ok := ir.Text(node); ok {
		return ir.Name{Text: text, Span: node.Where()}
	}
	return ir.Name{}
}

// steps reads a list of steps. The result is never nil.
func (r *reader) steps(nodes []ir.Expr, joins bool) []ir.Step {
	outer := r.scope
	defer func() { r.scope = outer }()
	r.scope = nil
	steps := []ir.Step{}
	var open *ir.On
	for _, node := range nodes {
		step, page := r.step(node)
		r.scope = r.scope.after(step)
		opens := fieldsOf(node).Get(keyOn)
		needed := page != nil && (commentOf(opens) != "" || open != nil && same(open.Page, page))
		if opens != nil && !needed && r.speller != nil {
			info := step.Info()
			info.Options = with(info.Options, "meta", object(with(fieldsOf(info.Options.Get("meta")), keyOn, opens)))
		}
		switch {
		case page == nil:
			steps, open = append(steps, step), nil
		case joins && open != nil && opens == nil && same(open.Page, page):
			open.Body, open.Span = append(open.Body, step), open.Span.To(node.Where())
		default:
			info := ir.StepInfo{Span: node.Where(), Head: page.Where(), Comment: commentOf(opens)}
			open = &ir.On{StepInfo: info, Page: page, Body: []ir.Step{step}}
			steps = append(steps, open)
		}
	}
	return steps
}

// step reads one step, and the connection that it names, if any.
func (r *reader) step(node ir.Expr) (step ir.Step, page ir.Expr) {
	raw, ok := r.takeApart(node)
	if !ok {
		return raw.bad(), nil
	}
	if name, ok := ir.Text(raw.params.Get("connectionReason")); ok {
		if span := raw.params.Get("connectionReason").Where(); name != "" {
			page = spliced(r.tokens(name, span), span)
		}
		raw.params = without(raw.params, "connectionReason")
	}
	step = r.flow(raw)
	if step == nil {
		step = r.call(raw)
	}
	meta := without(fieldsOf(node), stepKeys...)
	if r.speller != nil && !diag.HasErrors(r.found) {
		meta = r.spelling(without(fieldsOf(node), keyOn), step, page)
	}
	if len(meta) > 0 {
		step.Info().Options = append(step.Info().Options, named("meta", &ir.Object{At: ir.At{Span: node.Where()}, Fields: meta}))
	}
	return step, page
}

func (r *reader) takeApart(node ir.Expr) (raw rawStep, ok bool) {
	fields := fieldsOf(node)
	raw = rawStep{
		info: ir.StepInfo{Span: node.Where(), Head: node.Where(), Comment: commentOf(fields.Get("comment"))},
		tool: nameOf(fields.Get("tool")), verb: textOf(fields, keyVerb), params: fieldsOf(fields.Get("params")),
	}
	if raw.tool.Text == "" {
		r.errorf(codeShape, node.Where(), "a step is due here: an object with a `tool` and its `params`")
		return raw, false
	}
	// A failure shows the first line of the head, which had better be more than a brace.
	raw.info.Head.Start = fields[indexOf(fields, "tool")].Name.Span.Start
	params := fields.Get("params")
	if _, isObject := params.(*ir.Object); !isObject && params != nil && !ir.IsNull(params) {
		r.errorf(codeShape, params.Where(), "`params` must be an object")
		return raw, false
	}
	if delay, isNumber := ir.Number(fields.Get("delay")); !isNumber {
		r.ignore(fields, "delay", "a number")
	} else if delay >= 0 {
		raw.info.Options = ir.Args{named("after", asDuration(fields.Get("delay")))}
	}
	return raw, true
}

// ignore warns that a key, if it is there, is not of the type that is due.
func (r *reader) ignore(fields ir.Args, key, due string) {
	if value := fields.Get(key); value != nil && !ir.IsNull(value) {
		r.report(diag.Warning, codeIgnored, value.Where(), "`"+key+"` has no effect, because "+due+" is due")
	}
}

// commentOf returns as much of a JSON string as comment lines can hold.
func commentOf(node ir.Expr) string {
	text, _ := ir.Text(node)
	if ir.FitsComment(text) {
		return text
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		lines[i] = syntax.TrimBlanks(line)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// name reads a string that must not be empty.
func (r *reader) name(node ir.Expr) ir.Name {
	name := nameOf(node)
	if name.Text == "" {
		r.errorf(codeShape, node.Where(), "a name is due here, as a string")
		name.Span = node.Where()
	}
	return name
}

func (r *reader) page(node ir.Expr) ir.Expr {
	page := r.value(node)
	if _, isTemplate := page.(*ir.Template); isTemplate || nameOf(page).Text != "" {
		return page
	}
	return &ir.Template{At: ir.At{Span: node.Where()}, Parts: []ir.Part{{Span: node.Where(), Hole: page}}}
}

// called reads the name of a sequence as the block that runs it.
func (r *reader) called(node ir.Expr) []ir.Step {
	info := ir.StepInfo{Span: node.Where(), Head: node.Where()}
	if name := r.name(node); name.Text != "" {
		return []ir.Step{&ir.Run{StepInfo: info, Name: name}}
	}
	return []ir.Step{&ir.BadStep{StepInfo: info}}
}

// block reads a list of steps. A nil one stays nil.
func (r *reader) block(node ir.Expr) []ir.Step {
	list, ok := node.(*ir.List)
	if ok {
		return r.steps(list.Items, true)
	}
	if node != nil {
		r.errorf(codeShape, node.Where(), "a list of steps is due here")
	}
	return nil
}

func (r *reader) arguments(node ir.Expr) ir.Args {
	if _, ok := node.(*ir.Object); !ok && node != nil {
		r.errorf(codeShape, node.Where(), "an object of arguments is due here")
	}
	return r.values(fieldsOf(node))
}
