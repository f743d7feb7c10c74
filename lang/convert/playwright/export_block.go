package playwright

import (
	"slices"
	"strconv"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/examples"
	"seq/lang/ir"
	"seq/lang/schema"
)

// block writes one sequence or helper. It is jsgen's Target.
type block struct {
	*jsgen.Func
	module *module
	// run is every block that may run in one test with this one.
	run []*ir.Sequence
	// unsettled is set after a step whose effects may still be under way.
	unsettled bool
}

func (m *module) block(seq *ir.Sequence, hoist bool) *block {
	b := &block{module: m, unsettled: m.program.IsCalled(seq), run: ir.Reachable(m.Resolver, seq)}
	for _, root := range m.program.Roots {
		if run := ir.Reachable(m.Resolver, root); root != seq && slices.Contains(run, seq) {
			b.run = append(b.run, run...)
		}
	}
	b.Func = m.Func(seq, b, hoist)
	return b
}

// anyStep reports whether a step that may run in the same test passes the test.
func (b *block) anyStep(test func(ir.Step) bool) bool {
	for _, seq := range b.run {
		for step := range ir.AllSteps(seq.Steps, seq.Teardown) {
			if test(step) {
				return true
			}
		}
	}
	return false
}

func (m *module) writeTest(seq *ir.Sequence) {
	m.playwright["test"] = true
	b := m.block(seq, false)
	if seq.Examples == nil {
		m.Comment(seq.Comment)
		b.writeTestCall(jsgen.String(seq.Name.Text), func() {})
		return
	}
	found, problems := examples.Rows(seq)
	items := make([]jsgen.Code, len(found))
	for i, row := range found {
		items[i] = b.Expr(row)
	}
	name, index, row := m.Names.Of(&seq.Examples, seq.Name.Text+"-examples"), m.Names.Of(rowIndex{}, "rowIndex"), m.Names.Of(rowValue{}, "row")
	b.Guard(seq.Examples.Where(), func() {
		if len(problems) > 0 {
			b.Refuse("its examples cannot be read: %s", problems[0].Message)
		} else if slices.ContainsFunc(items, func(c jsgen.Code) bool { return c.Awaits }) {
			b.Refuse("an example looks at the page")
		}
	})
	m.Line("const ", name, ": Record<string, unknown>[] = ", jsgen.Array(items...).Text, ";")
	m.Blank()
	m.Comment(seq.Comment)
	m.Block("for (const ["+index+", "+row+"] of "+name+".entries()) {", func() {
		title := strings.TrimSuffix(b.Template(seq.Name.Text, nil).Text, "`") + " #${" + index + " + 1}`"
		b.writeTestCall(jsgen.Raw(title), func() { m.Line(m.Support("example", jsgen.Raw(row)).Text, ";") })
	}, "}")
}

type (
	rowIndex struct{}
	rowValue struct{}
)

func (b *block) writeTestCall(title jsgen.Code, first func()) {
	seq := b.Sequence
	head := "test(" + title.Text + ", "
	if details := b.details(); len(details) > 0 {
		head += jsgen.Object(details...).Text + ", "
	}
	b.Block(head+"async ({ page }) => {", func() {
		if extra := b.statedWaits(); extra > table.WaitLimit {
			b.Line("test.setTimeout(", jsgen.Number(extra+2*table.WaitLimit).Text, ");")
		}
		first()
		if b.anyStep(answersDialog) {
			b.Line(b.Support("holdDialogs").Text, ";")
		}
		b.declarations()
		if b.Program.IsCalled(seq) {
			b.CallSelf()
			return
		}
		b.body(b.teardownAtEnd)
	}, "});")
}

func (b *block) details() []jsgen.Entry {
	var details []jsgen.Entry
	var tags, notes []jsgen.Code
	for _, tag := range b.Sequence.Tags {
		tags = append(tags, jsgen.String("@"+tag.Text))
	}
	note := func(kind, text string) {
		if text != "" {
			notes = append(notes, jsgen.Object(jsgen.Entry{Key: "type", Value: jsgen.String(kind)}, jsgen.Entry{Key: "description", Value: jsgen.String(text)}))
		}
	}
	note("description", b.Sequence.Description)
	note("outcome", b.Sequence.Outcome)
	for i, list := range [][]jsgen.Code{tags, notes} {
		if key := []string{"tag", "annotation"}[i]; len(list) == 1 {
			details = append(details, jsgen.Entry{Key: key, Value: list[0]})
		} else if len(list) > 1 {
			details = append(details, jsgen.Entry{Key: key, Value: jsgen.Array(list...)})
		}
	}
	return details
}

// statedWaits adds up the pauses and timeouts that the steps spell out, for which Playwright's limit must leave room.
func (b *block) statedWaits() (total float64) {
	for _, seq := range ir.Reachable(b.Program.Resolver, b.Sequence) {
		for step := range ir.AllSteps(seq.Steps) {
			waits := []ir.Expr{step.Info().Options.Get("timeout"), step.Info().Options.Get("after")}
			if call, ok := step.(*ir.Call); ok {
				waits = append(waits, call.Args.Get("ms"), call.Args.Get("timeoutMs"))
			}
			for _, wait := range waits {
				ms, _ := literalValue(wait).(float64)
				total += ms
			}
		}
	}
	return total
}

func (b *block) declarations() {
	seq := b.Sequence
	b.Preconditions()
	if seq.Start != nil {
		b.Line(jsgen.Await(b.Support("startAt", page, b.address(seq.Start))).Text, ";")
	}
	for _, browser := range seq.Browsers {
		b.Guard(browser.Span, func() { b.openBrowser(browser) })
	}
	b.Blank()
}

func (b *block) openBrowser(browser *ir.Browser) {
	var options []jsgen.Entry
	for _, arg := range browser.Args {
		switch arg.Name.Text {
		case "profile":
			b.Refuse("the browser %q uses a saved profile, and a Playwright test starts from nothing", browser.Name.Text)
		case "proxy":
			b.Refuse("the browser %q uses a proxy, which an exported test would go around", browser.Name.Text)
		case "url":
			options = append(options, jsgen.Entry{Key: "url", Value: b.address(arg.Value)})
		default:
			options = append(options, jsgen.Entry{Key: arg.Name.Text, Value: b.Expr(arg.Value)})
		}
	}
	if browser.Given != nil {
		options = append(options, jsgen.Entry{Key: "given", Value: jsgen.Arrow("page", b.Given(browser.Given))})
	}
	b.Line(jsgen.Await(b.Support("openBrowser", jsgen.WithOptions(options, page, jsgen.String(browser.Name.Text))...)).Text, ";")
}

// body writes the steps, inside what teardown writes if there is one.
func (b *block) body(teardown func(steps func())) {
	steps := func() { b.Steps(b.Sequence.Steps) }
	if b.Sequence.Teardown == nil {
		steps()
		return
	}
	teardown(steps)
}

func (b *block) teardownAtEnd(steps func()) {
	if b.Sequence.Helper {
		b.Teardown("atEnd")
	} else {
		b.Teardown("atOwnEnd")
	}
	b.Blank()
	steps()
}

func (b *block) teardownOnReturn(steps func()) {
	b.Block("try {", steps, "")
	b.Block("} finally {", func() { b.Teardown("await tearDown") }, "}")
}

func (m *module) writeFunction(seq *ir.Sequence) {
	b := m.block(seq, !seq.Helper)
	m.playwright["type Page"] = true
	if seq.Helper || !slices.Contains(m.program.Roots, seq) {
		m.Comment(seq.Comment)
	}
	b.writeDoc()
	head := "async function " + m.FunctionName(seq) + "(page: Page"
	if len(m.tests) == 0 {
		head = "export " + head
	}
	b.Guard(seq.Name.Span, func() { head += b.signature() })
	m.Block(head+") {", func() {
		b.BeginFunction()
		if seq.Helper {
			b.body(b.teardownAtEnd)
		} else {
			b.body(b.teardownOnReturn)
		}
	}, "}")
}

func (b *block) writeDoc() {
	var lines []string
	if description := b.Sequence.Description; description != "" {
		lines = append(lines, docLine(description))
	}
	if outcome := b.Sequence.Outcome; outcome != "" {
		lines = append(lines, table.OutcomeTag+" "+docLine(outcome))
	}
	if !b.Sequence.Helper {
		lines = append(lines, table.SequenceTag)
	}
	if len(lines) == 1 {
		b.Line("/** ", lines[0], " */")
	} else if len(lines) > 1 {
		b.Line("/**\n * ", strings.Join(lines, "\n * "), "\n */")
	}
}

// docLine gives a text as one line of a doc comment: as it is if that loses nothing, and else in quotes.
func docLine(text string) string {
	if strings.Join(strings.Fields(text), " ") != text || strings.ContainsAny(text[:1], `"@`) || strings.Contains(text, "*") || !strconv.CanBackquote(strings.ReplaceAll(text, "`", "")) {
		return strings.ReplaceAll(strconv.Quote(text), "*", `\x2a`)
	}
	return text
}

// signature spells the params as one object, after a comma.
func (b *block) signature() string {
	var names, types []string
	fallback := " = {}"
	for _, param := range b.Sequence.Params {
		key, name := jsgen.Key(param.Name.Text), b.Ident(param.Name.Text)
		if key != name {
			name = key + ": " + name
		}
		if param.Default != nil {
			name, key = name+" = "+b.ParamDefault(param).Text, key+"?"
		} else {
			fallback = ""
		}
		typeName, known := table.ParamTypes[param.Type.Text]
		if !known {
			typeName = "any"
		}
		if schema.Named(param.Type.Text) == schema.Target {
			b.module.playwright["type Locator"] = true
		}
		if param.Secret {
			typeName += " " + table.SecretMark
		}
		names, types = append(names, name), append(types, key+": "+typeName)
	}
	if len(names) == 0 {
		return ""
	}
	return ", { " + strings.Join(names, ", ") + " }: { " + strings.Join(types, "; ") + " }" + fallback
}

// literalValue gives the value of a literal, and nil for anything else.
func literalValue(e ir.Expr) any {
	if literal, ok := e.(*ir.Literal); ok {
		return literal.Value
	}
	return nil
}
