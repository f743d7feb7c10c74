package check

import (
	"regexp"
	"strings"
	"sync"

	"seq/lang/diag"
	"seq/lang/examples"
	"seq/lang/ir"
	"seq/lang/schema"
)

var profileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`) })

func (w *walker) declarations() {
	rows := w.exampleRows()
	first := map[string]ir.Name{}
	for _, param := range w.Params {
		w.once(first, param.Name.Text, param.Name, "the param %s is declared twice")
		w.param(param, rows)
	}
	for _, given := range w.Givens {
		w.given(given)
	}
	w.browsers()
	if w.Start != nil {
		w.require(w.Start, schema.String, "`start`")
	}
	if w.StartStatus != nil {
		w.requireOf(w.StartStatus, schema.StatusType, subject{name: "status", owner: "start", takesNull: true})
	}
	for _, socket := range w.Sockets {
		w.require(socket, schema.String, "`socket`")
		if text, ok := ir.Text(socket); ok && strings.TrimSpace(text) == "" {
			d := w.report(socket.Where(), codeImpossible, "`socket` needs a part of the WebSocket's address: an empty one names none")
			d.Advice = `Write it as in socket "/api/sync". For any WebSocket, write socket "://".`
			if text == "" {
				w.offer(d, socket.Where(), `"://"`)
			}
		}
		w.result.asserts = true
	}
}

// once reports the second of two names that must differ.
func (w *walker) once(first map[string]ir.Name, identity string, name ir.Name, format string) *diag.Diagnostic {
	earlier, seen := first[identity]
	if !seen || name.Text == "" {
		first[identity] = name
		return &diag.Diagnostic{}
	}
	d := w.report(name.Span, codeDuplicate, format, diag.Quote(name.Text))
	d.Related = []diag.Related{{Source: w.File.Source, Span: earlier.Span, Message: "first here"}}
	return d
}

func (w *walker) exampleRows() []*ir.Object {
	if w.Examples == nil || w.summarizing {
		return nil
	}
	if w.Helper {
		w.report(w.Examples.Where(), codeImpossible, "a helper cannot have `examples`: no suite runs it").
			Advice = "Make it a `sequence`, or call it in a `forEach`."
		return nil
	}
	rows, found := examples.Rows(w.Sequence)
	for _, d := range found {
		w.report(d.Span, d.Code, "%s", d.Message).Advice = d.Advice
	}
	if len(found) > 0 {
		return nil
	}
	return rows
}

func (w *walker) param(param *ir.Param, rows []*ir.Object) {
	name := diag.Quote(param.Name.Text)
	declared := schema.Named(param.Type.Text)
	if declared == nil && param.Type.Text != "" {
		d, _ := w.unknown(param.Type, codeUnknownType, diag.Quote(param.Type.Text)+" is not a type", listed(schema.TypeNames))
		d.Advice = "The types are " + strings.Join(schema.TypeNames, ", ") + "."
		declared = schema.Any
	}
	if w.Helper && schema.StepOptions.Named(param.Name.Text) != nil {
		w.report(param.Name.Span, codeUnreachableParam, "`run` cannot pass %s: there it is an option of the step itself", name).
			Advice = "Give the param another name."
	}
	var inferred *schema.Type
	accept := func(value ir.Expr) {
		if declared == nil {
			inferred = Join(inferred, w.expr(value))
		} else if !ir.IsNullish(value) {
			w.require(value, declared, name)
		}
	}
	if param.Default != nil {
		accept(param.Default)
	}
	w.paramInRows(param, rows, accept)
	switch {
	case declared == nil:
		w.bind(&param.Name, Param, variable{t: w.paramType(param, inferred, rows != nil), fromCallers: true})
	case ir.IsNullish(param.Default):
		w.bind(&param.Name, Param, variable{t: declared.Or(schema.KindNull)})
	default:
		w.bind(&param.Name, Param, variable{t: declared})
	}
}

func (w *walker) paramInRows(param *ir.Param, rows []*ir.Object, accept func(ir.Expr)) {
	var lacking *ir.Object
	given := false
	for _, row := range rows {
		if value := row.Fields.Get(param.Name.Text); value != nil {
			given = true
			accept(value)
		} else if lacking == nil {
			lacking = row
		}
	}
	if _, set := w.file.Vars[param.Name.Text]; given && lacking != nil && param.Default == nil && !set {
		w.report(lacking.Span, codeIncompleteRow, "this row gives no %s, and the param has no default", diag.Quote(param.Name.Text)).
			Advice = "Add the field, or give the param a default."
	}
}

// paramType works out the type of a param that declares none, from its default, its rows and its callers.
func (w *walker) paramType(param *ir.Param, own *schema.Type, hasRows bool) *schema.Type {
	_, configured := w.file.Vars[param.Name.Text]
	fromOutside := w.inSuite() && param.Default == nil && !hasRows
	if w.summarizing || w.recursive || configured || fromOutside || !w.inSuite() && w.entry.calls == 0 {
		return schema.Any
	}
	t := Join(own, w.entry.params[param.Name.Text])
	if t == nil || t.Kind == schema.KindNull {
		return schema.Any
	}
	return t
}

func (w *walker) browsers() {
	names, profiles := map[string]ir.Name{}, map[string]ir.Name{}
	for _, browser := range w.Browsers {
		w.once(names, ir.PageKey(browser.Name.Text), browser.Name, "the browser %s is declared twice")
		keyword := ir.Name{Text: "browser", Span: browser.Name.Span}
		w.arguments(signature{name: keyword, params: schema.BrowserOptions, also: []string{"given"}}, browser.Args)
		if profile, ok := ir.Text(browser.Args.Get("profile")); ok {
			w.profile(ir.Name{Text: profile, Span: browser.Args.Get("profile").Where()}, profiles)
		}
		if browser.Given != nil {
			w.given(browser.Given)
		}
		w.set(pageKey(browser.Name.Text), variable{t: schema.Any})
	}
}

func (w *walker) profile(name ir.Name, first map[string]ir.Name) {
	if !profileName().MatchString(name.Text) {
		w.report(name.Span, codeImpossible, "%s cannot name a profile", diag.Quote(name.Text)).
			Advice = "A profile's name is 1 to 64 letters, digits, `.`, `_` or `-`, and starts with a letter or a digit."
		return
	}
	d := w.once(first, name.Text, name, "two browsers share the profile %s")
	d.Code, d.Advice = codeImpossible, "A profile is open in one browser at a time. Give each its own."
}
