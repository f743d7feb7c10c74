package reader

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
)

// This file reads the declarations of the tests and functions that export writes.

// supportDeclaration reads the calls that stand for a block's declarations and its teardown.
func (r *exportReader) supportDeclaration(name string, args []value) (value, bool) {
	seq, first, second := r.frame.sequence, arg(args, 0), arg(args, 1)
	switch name {
	case "param", "secret":
		options := r.options(second)
		param := &ir.Param{Name: ir.Name{Text: r.knownText(first, "the param")}, Secret: name == "secret"}
		param.Type.Text, _ = ir.Text(r.option(options, "type"))
		if fallback, given := options.get("default"); given {
			if _, lazy := fallback.(*function); lazy {
				fallback = r.callback(fallback)
			}
			param.Default = r.data(fallback)
		}
		seq.Params = append(seq.Params, param)
		return param, true
	case "requireSocket":
		seq.Sockets = append(seq.Sockets, r.data(first))
	case "startAt":
		seq.Start = r.data(second)
		return startDeclared{}, true
	case "given":
		seq.Givens = append(seq.Givens, &ir.Given{Name: r.exportedHelper(second).sequence.Name, Args: r.namedArgs(arg(args, 2))})
	case "openBrowser":
		r.openBrowser(r.knownText(second, "the browser"), r.options(arg(args, 2)))
	case "atEnd", "atOwnEnd", "tearDown":
		// It stands before the steps, and reads what they bind.
		r.frame.teardown = first
		seq.TeardownRequired = literalIs(r.option(r.options(second), "required"), true)
		return host{path: "teardown"}, true
	default:
		return nil, false
	}
	return undefined{}, true
}

func (r *exportReader) openBrowser(name string, options *object) {
	seq, browser := r.frame.sequence, &ir.Browser{Name: ir.Name{Text: name}}
	for i, key := range options.keys {
		if key != "given" {
			browser.Args = append(browser.Args, named(key, r.data(options.values[i])))
			continue
		}
		own := len(seq.Givens)
		r.callback(options.values[i], r.page)
		if len(seq.Givens) > own {
			browser.Given, seq.Givens = seq.Givens[own], seq.Givens[:own]
		}
	}
	seq.Browsers = append(seq.Browsers, browser)
}

// exportedTeardown reads the teardown that a block has registered, now that its variables are all declared.
func (r *exportReader) exportedTeardown() {
	if job := r.frame.teardown; job != nil {
		r.frame.sequence.Teardown = r.block(func() { r.callback(job) })
	}
}

func (r *exportReader) exportedHeading(seq *ir.Sequence, t *test, title string) {
	seq.Name.Text = title
	if t.rows != nil {
		seq.Name.Text = strings.TrimSuffix(title, " #")
		// Earlier releases wrote the comment above the loop over the rows.
		lines, _ := r.scope.module.script.Comments(t.rows.declaration)
		seq.Comment = cmp.Or(seq.Comment, comment(lines))
	}
	for _, tag := range r.suite.tagsOf(t.details) {
		seq.Tags = append(seq.Tags, ir.Name{Text: tag})
	}
	notes, _ := t.details.get("annotation")
	for _, note := range r.itemsOf(notes) {
		switch said, _ := constant[string](r.at(note, "description")); {
		case literalIs(r.at(note, "type"), "description"):
			seq.Description = said
		case literalIs(r.at(note, "type"), "outcome"):
			seq.Outcome = said
		}
	}
}

func (r *exportReader) runExported(f *function, args []value) value {
	run := &ir.Run{Name: r.exportedHelper(f).sequence.Name, Args: r.namedArgs(arg(args, 1))}
	r.emit(run)
	return r.capture("result", fact{}, &run.SaveAs)
}

// exportedHelper reads a function that export wrote, once, with the params that its signature declares.
func (r *exportReader) exportedHelper(v value) *helper {
	f := r.asFunction(v)
	m := f.scope.module
	if known := slices.IndexFunc(m.helpers, func(h *helper) bool { return h.node == f.node }); known >= 0 {
		return m.helpers[known]
	}
	outer, revisions := r.position, r.revisions
	r.position = position{scope: f.scope, page: r.test.own}
	seq := r.helpers.open(f).sequence
	h := &helper{sequence: seq, name: cmp.Or(m.names[f.name], jsgen.KebabCase(f.name)), module: m, node: f.node}
	m.helpers = append(m.helpers, h)
	r.helpers.register(h)
	r.helpers.describe(seq, f)
	seq.Steps = r.block(func() { r.enter(f, undefined{}, false, func() { r.exportedParams(f, seq) }) })
	r.exportedTeardown()
	r.tidy(&seq.Steps, &seq.Teardown)
	r.position, r.revisions = outer, revisions
	return h
}

func (r *exportReader) exportedParams(f *function, seq *ir.Sequence) {
	if len(f.params.List) > 0 {
		r.bind(f.params.List[0].Target, r.page, r.pass)
	}
	if len(f.params.List) < 2 {
		return
	}
	pattern, ok := f.params.List[1].Target.(*ast.ObjectPattern)
	if !ok {
		cannot("import cannot tell the params of this function")
	}
	signature := r.scope.module.script.ParameterText(f.node)
	types := signature[strings.LastIndex(signature, "}: {")+1:]
	for _, property := range pattern.Properties {
		name, target, fallback := r.patternField(property)
		param := &ir.Param{Name: ir.Name{Text: name}}
		if fallback != nil {
			param.Default = r.data(r.eval(fallback))
		}
		declaration := regexp.MustCompile(`[{;] ` + regexp.QuoteMeta(jsgen.Key(name)) + `\??: ([^;}]*)`)
		if found := declaration.FindStringSubmatch(types); found != nil {
			typeName, secret := strings.CutSuffix(strings.TrimSpace(found[1]), " "+jsgen.SecretMark)
			param.Type.Text, _ = table.KeyOf(jsgen.ParamTypes, typeName)
			param.Secret = secret
		}
		seq.Params = append(seq.Params, param)
		script.EachName(target, func(id *ast.Identifier) { r.introduce(id, &ir.Var{Name: name}).name = name })
	}
}

// namedArgs gives the fields of an object as the arguments of a call.
func (r *exportReader) namedArgs(v value) ir.Args { return r.data(r.options(v)).(*ir.Object).Fields }
