package devharness

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"seq/lang/fileio"
	"seq/lang/ir"
)

// headerKeys are the keys of a file that declare something.
// Under toolDeclare a header holds that step, which in the file is the first of `commands`.
var headerKeys = []string{
	"name", "description", "expectedOutcome", "startUrl", "tags", "requiredConnections", "requiredSockets",
	keyKind, keyComment, toolDeclare,
}

var (
	declareShape = shape{0, []string{
		"start", "startStatus", "browsers", "sockets", "params", "examples", "given", "definitions",
		"timeout", "retries", "locks", "fails", "lateTeardown", "teardownRequired",
	}}
	paramShape   = shape{1, []string{"name", "type", "secret", "default"}}
	givenShape   = shape{1, []string{"name", "with"}}
	browserShape = shape{1, []string{"name", "with", "given"}}
	browserKeys  = []string{"profile", "url", "role", "forceNewInstance"}
)

func (r *reader) file() *ir.File {
	file := &ir.File{Source: r.src, Lenient: true}
	root, fault := decode(r.src)
	if fault != nil {
		r.found = append(r.found, *fault)
		return file
	}
	if only(fieldsOf(root), keyDefinitions) && r.speller != nil {
		r.definitions(file, r.optionalList(fieldsOf(root), keyDefinitions))
		return file
	}
	header, commands, teardown := r.split(root)
	if commands == nil {
		return file
	}
	s := r.header(header, fileio.Stem(r.src.Path))
	file, s.Span = s.File, root.Where()
	if r.speller != nil {
		r.speller.sequence, r.speller.definitions = s, byName(file.Definitions)
	}
	meta := without(header, headerKeys...)
	if textOf(meta, "id") == generatedID(s.Name.Text) {
		meta, r.joins = without(meta, "id"), true
	} else {
		file.Foreign = !mentionsSeq(root)
	}
	s.Steps = r.steps(commands.Items, r.joins)
	if teardown != nil {
		s.Teardown = r.steps(teardown.Items, r.joins)
	}
	r.checkJumps(s.Steps, false, false)
	r.checkJumps(s.Teardown, false, true)
	if r.speller != nil {
		meta = differences(header, r.speller.header())
	}
	if len(meta) > 0 {
		s.Meta = &ir.Object{At: ir.At{Span: root.Where()}, Fields: meta}
	}
	return file
}

// mentionsSeq reports whether a file has any of the keys or tools that seq adds to the format.
func mentionsSeq(root ir.Expr) bool {
	return ir.Contains(root, func(e ir.Expr) bool {
		fields := fieldsOf(e)
		return strings.HasPrefix(textOf(fields, "tool"), "seq.") ||
			slices.ContainsFunc(fields, func(field ir.Arg) bool { return strings.HasPrefix(field.Name.Text, "seq.") })
	})
}

// split takes a file's steps out of it, and leaves its header.
func (r *reader) split(root ir.Expr) (header ir.Args, commands, teardown *ir.List) {
	fields := fieldsOf(root)
	commands, ok := fields.Get("commands").(*ir.List)
	if !ok {
		r.errorf(codeShape, cmp.Or(fields.Get("commands"), root).Where(), "a sequence is an object whose `commands` is a list of steps")
		return nil, nil, nil
	}
	header = without(fields, "commands")
	teardown, ok = fields.Get("teardown").(*ir.List)
	if ok {
		header = without(header, "teardown")
	} else {
		r.ignore(fields, "teardown", "a list of steps")
	}
	if i := indexOf(header, toolDeclare); i >= 0 {
		r.errorf(codeShape, header[i].Name.Span, "`%s` is a step, and goes first in `commands`", toolDeclare)
	}
	if len(commands.Items) > 0 && textOf(fieldsOf(commands.Items[0]), "tool") == toolDeclare {
		header, commands = with(header, toolDeclare, commands.Items[0]), &ir.List{Items: commands.Items[1:]}
	}
	return header, commands, teardown
}

// header reads the declarations into a sequence with a file of its own. A sequence without a name takes the fallback.
func (r *reader) header(fields ir.Args, fallback string) *ir.Sequence {
	kind := textOf(fields, keyKind)
	s := &ir.Sequence{
		Name: r.optionalName(fields, "name"), Helper: kind == kindHelper || kind == kindBlock, Comment: commentOf(fields.Get(keyComment)),
		Description: r.optionalName(fields, "description").Text, Outcome: r.optionalName(fields, "expectedOutcome").Text,
	}
	s.Name.Text = cmp.Or(s.Name.Text, fallback)
	s.File = &ir.File{Source: r.src, Lenient: true, Sequences: []*ir.Sequence{s}}
	if r.optionalName(fields, "startUrl").Text != "" {
		s.Start = fields.Get("startUrl")
	}
	for _, item := range r.optionalList(fields, "tags") {
		if tag := nameOf(item); tag.Text != "" {
			s.Tags = append(s.Tags, tag)
		}
	}
	s.Sockets = r.optionalList(fields, "requiredSockets")
	for _, item := range r.optionalList(fields, "requiredConnections") {
		missing := ir.Expr(&ir.BadExpr{At: ir.At{Span: item.Where()}})
		browser := &ir.Browser{Span: item.Where(), Name: r.name(cmp.Or(fieldsOf(item).Get("reference"), missing))}
		for _, key := range browserKeys {
			if i := indexOf(fieldsOf(item), key); i >= 0 && !ir.IsNull(fieldsOf(item)[i].Value) {
				browser.Args = append(browser.Args, fieldsOf(item)[i])
			}
		}
		s.Browsers = append(s.Browsers, browser)
	}
	if step := fields.Get(toolDeclare); step != nil {
		r.declarations(s, fieldsOf(step))
	}
	return s
}

func (r *reader) optionalName(fields ir.Args, key string) ir.Name {
	if _, ok := ir.Text(fields.Get(key)); !ok {
		r.ignore(fields, key, "a string")
	}
	return nameOf(fields.Get(key))
}

func (r *reader) optionalList(fields ir.Args, key string) []ir.Expr {
	list, ok := fields.Get(key).(*ir.List)
	if !ok {
		r.ignore(fields, key, "a list")
		return nil
	}
	return list.Items
}

// declarations reads the step that holds what devharness cannot declare.
func (r *reader) declarations(s *ir.Sequence, step ir.Args) {
	params := fieldsOf(step.Get("params"))
	r.hasShape(nameOf(step.Get("tool")), params, declareShape)
	s.Start, s.Examples = cmp.Or(r.value(params.Get("start")), s.Start), r.value(params.Get("examples"))
	s.StartStatus = r.value(params.Get("startStatus"))
	r.definitions(s.File, r.optionalList(params, "definitions"))
	r.runSettings(s, params)
	for _, socket := range r.optionalList(params, "sockets") {
		s.Sockets = append(s.Sockets, r.value(socket))
	}
	for _, item := range r.optionalList(params, "params") {
		if fields, ok := r.entry("param", item, paramShape); ok {
			s.Params = append(s.Params, &ir.Param{
				Span: item.Where(), Name: r.name(fields.Get("name")), Type: r.optionalName(fields, "type"),
				Secret: same(literal(true), fields.Get("secret")), Default: r.value(fields.Get("default")),
			})
		}
	}
	for _, item := range r.optionalList(params, "given") {
		if given := r.given(item); given != nil {
			s.Givens = append(s.Givens, given)
		}
	}
	for _, item := range r.optionalList(params, "browsers") {
		if fields, ok := r.entry("browser", item, browserShape); ok {
			s.Browsers = append(s.Browsers, &ir.Browser{
				Span: item.Where(), Name: r.name(fields.Get("name")), Args: r.arguments(fields.Get("with")), Given: r.given(fields.Get("given")),
			})
		}
	}
}

// runSettings reads the declarations that tell a suite how to run the sequence.
func (r *reader) runSettings(s *ir.Sequence, params ir.Args) {
	number := func(key string, least, most float64) (float64, bool) {
		n, ok := ir.Number(params.Get(key))
		ok = ok && least <= n && n <= most && (key == "timeout" || n == math.Trunc(n))
		if !ok && params.Get(key) != nil {
			r.errorf(codeShape, params.Get(key).Where(), "`%s` takes a whole number from %.0f to %.0f", key, least, most)
		}
		return n, ok
	}
	if ms, ok := number("timeout", 1, float64(ir.MaxTimeout.Milliseconds())); ok {
		s.Timeout = time.Duration(ms * float64(time.Millisecond))
	}
	if count, ok := number("retries", 0, ir.MaxRetries); ok {
		s.Retries = new(int(count))
	}
	for _, lock := range r.optionalList(params, "locks") {
		s.Locks = append(s.Locks, r.name(lock))
	}
	s.Fails = r.nameIfAny(params.Get("fails")).Text
	s.TeardownRequired = same(literal(true), params.Get("teardownRequired"))
}

func (r *reader) entry(what string, node ir.Expr, want shape) (ir.Args, bool) {
	return fieldsOf(node), node != nil && r.hasShape(ir.Name{Text: what, Span: node.Where()}, fieldsOf(node), want)
}

func (r *reader) given(node ir.Expr) *ir.Given {
	fields, ok := r.entry("given", node, givenShape)
	if !ok {
		return nil
	}
	return &ir.Given{Span: node.Where(), Name: r.name(fields.Get("name")), Args: r.arguments(fields.Get("with"))}
}
