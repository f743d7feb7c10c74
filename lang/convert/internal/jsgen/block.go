package jsgen

import (
	"slices"
	"strconv"
	"strings"

	"seq/lang/examples"
	"seq/lang/ir"
)

// Page is the first parameter of every test and function, whichever library drives it.
var Page = Raw("page")

// ParamTypes maps the types of params to TypeScript's.
var ParamTypes = map[string]string{
	"": "any", "string": "string", "number": "number", "boolean": "boolean", "list": "any[]",
	"object": "Record<string, any>", "locator": "Locator | string", "regex": "RegExp",
}

// The keys under which a module names the variables of a loop over examples.
type (
	rowIndex struct{}
	rowValue struct{}
)

// writeTests writes a sequence's test, in a loop if it has examples.
func (m *Module) writeTests(seq *ir.Sequence) {
	f := m.newFunc(seq, false)
	title := f.target.Title()
	if seq.Examples == nil {
		f.target.Test(String(title), func() { f.testBody("") })
		return
	}
	var items []Code
	f.Guard(seq.Examples.Where(), func() { items = f.exampleRows() })
	list := m.names.of(&seq.Examples, seq.Name.Text+"-examples")
	index, row := m.names.of(rowIndex{}, "rowIndex"), m.names.of(rowValue{}, "row")
	m.Line("const ", list, m.annotation("Record<string, unknown>[]"), " = ", Array(items...).Text, ";")
	m.Blank()
	m.Block("for (const ["+index+", "+row+"] of "+list+".entries()) {", func() {
		f.target.Test(Raw("`"+escape(title, '`')+" #${"+index+" + 1}`"), func() { f.testBody(row) })
	}, "}")
}

func (f *Func) exampleRows() (items []Code) {
	rows, problems := examples.Rows(f.Sequence)
	if len(problems) > 0 {
		f.Refuse("its examples cannot be read: %s", problems[0].Message)
	}
	for _, row := range rows {
		items = append(items, f.Expr(row))
	}
	if Array(items...).Awaits {
		f.Refuse("an example looks at the page, or runs code")
		return nil
	}
	return items
}

func (f *Func) testBody(row string) {
	seq := f.Sequence
	if row != "" {
		f.Statement(f.Support("example", Raw(row)))
	}
	f.declareGuards()
	for _, param := range seq.Params {
		f.Guard(param.Span, func() { f.testParam(param) })
	}
	f.declareLocals()
	for _, socket := range seq.Sockets {
		f.Statement(f.Support("requireSocket", f.Expr(socket)))
	}
	for _, given := range seq.Givens {
		f.Guard(given.Span, func() { f.Statement(f.given(given)) })
	}
	f.target.Begin()
	if seq.Start != nil {
		f.Guard(seq.Start.Where(), f.start)
	}
	for _, browser := range seq.Browsers {
		f.Guard(browser.Span, func() { f.openBrowser(browser) })
	}
	f.Blank()
	if f.isFunction(seq) {
		f.callSelf()
		return
	}
	if seq.Teardown != nil {
		f.teardown("", "atOwnEnd")
		f.Blank()
	}
	f.steps(seq.Steps)
}

// testParam writes the statement by which a test takes one of its inputs.
func (f *Func) testParam(param *ir.Param) {
	var options []Entry
	if param.Type.Text != "" {
		options = append(options, Entry{"type", String(param.Type.Text)})
	}
	if param.Default != nil {
		value := f.paramDefault(param)
		if !IsConstant(param.Default) {
			value = Arrow("", value)
		}
		options = append(options, Entry{"default", value})
	}
	function, keyword := "param", "const "
	if param.Secret {
		function = "secret"
	}
	if f.locals.bindings[param.Name.Text] > 0 {
		keyword = "let "
	}
	f.Line(keyword, f.ident(param.Name.Text), " = ", f.Support(function, WithOptions(options, String(param.Name.Text))...).Text, ";")
}

// paramDefault spells the default of a param, which cannot await anything.
func (f *Func) paramDefault(param *ir.Param) Code {
	value := f.Expr(param.Default)
	if value.Awaits {
		return f.Refuse("the default of %q looks at the page, or runs code", param.Name.Text)
	}
	return value
}

// start sets where relative addresses lead, and opens that page unless the first step opens another.
func (f *Func) start() {
	seq := f.Sequence
	if f.opensPageFirst(seq) && seq.StartStatus == nil {
		f.Statement(Await(f.Support("startAt", Page, f.address(seq.Start), Object(Entry{"open", Literal(false)}))))
		return
	}
	f.Statement(f.expectStatus(Await(f.Support("startAt", Page, f.address(seq.Start))), seq.StartStatus, f.fails(errorPage)))
}

func (f *Func) opensPageFirst(seq *ir.Sequence) bool {
	for _, step := range ir.StepsInOrder(f.Resolver, seq) {
		if _, isRun := step.(*ir.Run); !isRun {
			call, ok := step.(*ir.Call)
			return ok && call.Verb != nil && call.Verb.Action.OpensPage()
		}
	}
	return false
}

func (f *Func) openBrowser(browser *ir.Browser) {
	var options []Entry
	for _, arg := range browser.Args {
		switch arg.Name.Text {
		case "profile":
			f.Refuse("the browser %q uses a saved profile, and an exported test starts from nothing", browser.Name.Text)
		case "proxy":
			f.Refuse("the browser %q uses a proxy, which an exported test would go around", browser.Name.Text)
		case "url":
			options = append(options, Entry{"url", f.address(arg.Value)})
		default:
			options = append(options, Entry{arg.Name.Text, f.Expr(arg.Value)})
		}
	}
	if browser.Given != nil {
		options = append(options, Entry{"given", Arrow("page", f.given(browser.Given))})
	}
	f.Statement(Await(f.Support("openBrowser", WithOptions(options, Page, String(browser.Name.Text))...)))
}

// teardown hands the teardown to a function of the support file.
func (f *Func) teardown(prefix, function string) {
	tail := "});"
	if f.Sequence.TeardownRequired {
		tail = "}, { required: true });"
	}
	f.Block(prefix+f.Use(function).Text+"(async () => {", func() { f.steps(f.Sequence.Teardown) }, tail)
}

// teardownName is the key under which a module names the variable that holds a helper's teardown.
type teardownName struct{}

func (m *Module) writeFunction(seq *ir.Sequence) {
	keepsVariables := seq.Helper && m.Program.teardownReadsShared(seq)
	f := m.newFunc(seq, !seq.Helper || keepsVariables)
	if seq.Helper || !m.Program.isRoot[seq] {
		m.Comment(seq.Comment)
	}
	f.writeDoc()
	head := m.exportKeyword() + "async function " + m.FunctionName(seq) + "(" + f.pageParam()
	f.Guard(seq.Name.Span, func() { head += f.signature() })
	head += ")"
	if seq.Returns() {
		head += m.annotation("Promise<any>")
	}
	m.Block(head+" {", func() { f.functionBody(keepsVariables) }, "}")
}

func (f *Func) functionBody(keepsVariables bool) {
	seq := f.Sequence
	for _, param := range seq.Params {
		if param.Secret {
			f.Statement(f.Support("keepSecret", Raw(f.ident(param.Name.Text))))
		}
	}
	f.declareLocals()
	steps := func() { f.steps(seq.Steps) }
	switch {
	case seq.Teardown == nil:
		steps()
	case !seq.Helper:
		f.Block("try {", steps, "")
		f.Block("} finally {", func() { f.teardown("await ", "tearDown") }, "}")
	case keepsVariables:
		name := f.names.of(teardownName{}, "teardown")
		f.teardown("const "+name+" = ", "atEnd")
		f.Blank()
		f.Block("try {", steps, "")
		f.Block("} finally {", func() { f.Statement(f.Support("keepVariables", Raw(name))) }, "}")
	default:
		f.teardown("", "atEnd")
		f.Blank()
		steps()
	}
}

// pageParam declares the page as a parameter.
func (f *Func) pageParam() string { return Page.Text + f.typeAnnotation("Page") }

// typeAnnotation is annotation for a type that may name one of the library's.
func (f *Func) typeAnnotation(typeName string) string {
	if own, _, _ := strings.Cut(typeName, " "); f.Dialect.Typed && (own == "Page" || own == "Locator") {
		f.Use("type " + own)
	}
	return f.annotation(typeName)
}

func (f *Func) writeDoc() {
	seq := f.Sequence
	var lines []string
	if seq.Description != "" {
		lines = append(lines, docLine(seq.Description))
	}
	if seq.Outcome != "" {
		lines = append(lines, OutcomeTag+" "+docLine(seq.Outcome))
	}
	for _, lock := range seq.Locks {
		lines = append(lines, LockTag+" "+docLine(lock.Text))
	}
	if !seq.Helper {
		lines = append(lines, SequenceTag)
	}
	if len(lines) == 1 {
		f.Line("/** ", lines[0], " */")
	} else if len(lines) > 1 {
		f.Line("/**\n * ", strings.Join(lines, "\n * "), "\n */")
	}
}

// docLine gives a text as one line of a doc comment: as it is if that loses nothing, and else in quotes.
func docLine(text string) string {
	collapsed := text != "" && strings.Join(strings.Fields(text), " ") == text
	printable := strconv.CanBackquote(strings.ReplaceAll(text, "`", ""))
	if collapsed && printable && !strings.ContainsAny(text[:1], `"@`) && !strings.Contains(text, "*") {
		return text
	}
	return strings.ReplaceAll(strconv.Quote(text), "*", `\x2a`)
}

// signature spells the params as one object, after a comma.
func (f *Func) signature() string {
	params := f.Sequence.Params
	if len(params) == 0 {
		return ""
	}
	var names, types []string
	for _, param := range params {
		key, name := Key(param.Name.Text), f.ident(param.Name.Text)
		if key != name {
			name = key + ": " + name
		}
		if param.Default != nil {
			name, key = name+" = "+f.paramDefault(param).Text, key+"?"
		}
		typeName, known := ParamTypes[param.Type.Text]
		if !known {
			typeName = "any"
		}
		if param.Secret {
			typeName += " " + SecretMark
		}
		names, types = append(names, name), append(types, key+f.typeAnnotation(typeName))
	}
	signature := ", { " + strings.Join(names, ", ") + " }" + f.annotation("{ "+strings.Join(types, "; ")+" }")
	if slices.ContainsFunc(params, func(param *ir.Param) bool { return param.Default == nil }) {
		return signature
	}
	return signature + " = {}"
}

// callee gives the identifier of what a name means.
func (f *Func) callee(name ir.Name) string {
	callee := f.Program.Callee(f.Sequence, name)
	if callee == nil {
		return f.Refuse("no sequence or helper is named %q", name.Text).Text
	}
	return f.FunctionName(callee)
}

// Run writes a `run` step.
func (f *Func) Run(s *ir.Run) {
	callee := f.Program.Callee(f.Sequence, s.Name)
	if callee != nil && callee.Helper && len(callee.Browsers)+len(callee.Sockets) > 0 {
		f.Refuse("the helper %q declares a `browser` or a `socket`; for an export, declare it in the sequence", s.Name.Text)
	}
	call := Await(Call(f.callee(s.Name), WithOptions(f.movedEntries(s.Args), Page)...))
	if f.Program.returns[callee] && f.Program.writesShared(callee) {
		call = Await(f.Support("inOwnScope", Arrow("", call)))
	}
	f.Bind(s.SaveAs.Text, f.within(s, f.withParams(call)), nil)
}

// withParams wraps the call of a helper, if that may read params of this block.
func (f *Func) withParams(call Code) Code {
	var params []Entry
	for _, param := range f.Sequence.Params {
		if name := param.Name.Text; f.Program.isShared(f.Sequence, name) {
			params = append(params, Entry{name, Raw(f.ident(name))})
		}
	}
	if params == nil {
		return call
	}
	return Await(f.Support("lending", Object(params...), Arrow("", call)))
}

func (f *Func) given(given *ir.Given) Code {
	return Await(f.Support("given", WithOptions(f.movedEntries(given.Args), Page, Raw(f.callee(given.Name)))...))
}

// callSelf is the test of a sequence that is also called, and so has its steps in a function.
func (f *Func) callSelf() {
	var args []Entry
	for _, param := range f.Sequence.Params {
		args = append(args, Entry{param.Name.Text, Raw(f.ident(param.Name.Text))})
	}
	f.Statement(Await(Call(f.FunctionName(f.Sequence), WithOptions(args, Page)...)))
}
