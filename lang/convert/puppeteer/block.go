package puppeteer

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/examples"
	"seq/lang/ir"
)

var page = jsgen.Raw("page")

// block writes one sequence or helper. It is jsgen's Target.
type block struct {
	*jsgen.Func
	module *module
}

func (m *module) block(s *ir.Sequence, hoist bool) *block {
	b := &block{module: m}
	b.Func = m.Func(s, b, hoist)
	return b
}

func (m *module) describe(s *ir.Sequence) {
	m.Comment(s.Comment)
	m.Comment(s.Description)
	if s.Outcome != "" {
		m.Comment("Outcome: " + s.Outcome)
	}
}

// writeTest puts the tags into the title, where --test-name-pattern finds them.
func (m *module) writeTest(s *ir.Sequence) {
	b, title := m.block(s, false), s.Name.Text
	for _, tag := range s.Tags {
		title += " @" + tag.Text
	}
	m.describe(s)
	if s.Examples == nil {
		b.testCall(jsgen.String(title), "")
		return
	}
	var items []jsgen.Code
	b.Guard(s.Examples.Where(), func() {
		rows, problems := examples.Rows(s)
		for _, row := range rows {
			items = append(items, b.Expr(row))
		}
		if len(problems) > 0 {
			b.Refuse("its examples cannot be read: %s", problems[0].Message)
		} else if jsgen.Array(items...).Awaits {
			items = nil
			b.Refuse("an example looks at the page")
		}
	})
	type key string
	list, index, row := m.Names.Of(&s.Examples, s.Name.Text+"-examples"), m.Names.Of(key("index"), "rowIndex"), m.Names.Of(key("row"), "row")
	m.Line("const ", list, " = ", jsgen.Array(items...).Text, ";")
	m.Block("for (const ["+index+", "+row+"] of "+list+".entries()) {", func() {
		b.testCall(jsgen.Raw(strings.TrimSuffix(b.Template(title, nil).Text, "`")+" #${"+index+" + 1}`"), row)
	}, "}")
}

func (b *block) testCall(title jsgen.Code, row string) {
	s := b.Sequence
	b.Used["test"] = true
	b.Block("test("+title.Text+", async (page) => {", func() {
		if row != "" {
			b.Line(b.Support("example", jsgen.Raw(row)).Text, ";")
		}
		b.declarations()
		if !b.Program.IsCalled(s) {
			b.teardown("atOwnEnd")
			b.Steps(s.Steps)
			return
		}
		b.CallSelf()
	}, "});")
}

func (b *block) declarations() {
	s := b.Sequence
	b.Preconditions()
	if s.Start != nil {
		var options []jsgen.Entry
		if opensAPage(s.Steps) {
			options = append(options, jsgen.Entry{Key: "open", Value: jsgen.Literal(false)})
		}
		b.Line(jsgen.Await(b.Support("startAt", jsgen.WithOptions(options, page, b.address(s.Start))...)).Text, ";")
	}
	for _, browser := range s.Browsers {
		b.Guard(browser.Span, func() { b.openBrowser(browser) })
	}
	b.Blank()
}

func opensAPage(steps []ir.Step) bool {
	if len(steps) == 0 {
		return false
	}
	call, ok := steps[0].(*ir.Call)
	return ok && call.Verb != nil && call.Verb.Action.FullName() == "navigate.goto"
}

func (b *block) openBrowser(browser *ir.Browser) {
	if browser.Args.Get("profile") != nil {
		b.Refuse("the browser %q uses a saved profile, and an exported test starts from nothing", browser.Name.Text)
	}
	var options []jsgen.Entry
	for _, arg := range browser.Args {
		if arg.Name.Text == "url" {
			options = append(options, jsgen.Entry{Key: "url", Value: b.address(arg.Value)})
		} else if !slices.Contains([]string{"role", "forceNewInstance"}, arg.Name.Text) {
			b.Refuse("Puppeteer has no `%s` for one browser of several", arg.Name.Text)
		}
	}
	if browser.Given != nil {
		options = append(options, jsgen.Entry{Key: "given", Value: jsgen.Arrow("page", b.Given(browser.Given))})
	}
	b.Line(jsgen.Await(b.Support("openBrowser", jsgen.WithOptions(options, page, jsgen.String(browser.Name.Text))...)).Text, ";")
	if role, ok := ir.Text(browser.Args.Get("role")); ok {
		b.Remark(role)
	}
}

// teardown hands the teardown, if there is one, to a function of the support file.
func (b *block) teardown(call string) {
	if len(b.Sequence.Teardown) > 0 {
		b.Teardown(call)
		b.Blank()
	}
}

func (m *module) writeFunction(s *ir.Sequence) {
	b := m.block(s, !s.Helper)
	m.describe(s)
	head := "async function " + m.FunctionName(s) + "(page"
	if len(m.tests) == 0 {
		head = "export " + head
	}
	b.Guard(s.Name.Span, func() { head += b.signature() })
	m.Block(head+") {", func() {
		b.BeginFunction()
		if s.Helper || len(s.Teardown) == 0 {
			b.teardown("atEnd")
			b.Steps(s.Steps)
			return
		}
		b.Block("try {", func() { b.Steps(s.Steps) }, "")
		b.Block("} finally {", func() { b.teardown("await tearDown") }, "}")
	}, "}")
}

// signature spells the params as one object, after a comma.
func (b *block) signature() string {
	var names []string
	for _, param := range b.Sequence.Params {
		name := b.Ident(param.Name.Text)
		if key := jsgen.Key(param.Name.Text); key != name {
			name = key + ": " + name
		}
		if param.Default != nil {
			name += " = " + b.ParamDefault(param).Text
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return ""
	}
	return ", { " + strings.Join(names, ", ") + " } = {}"
}
