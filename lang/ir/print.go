package ir

import (
	"slices"
	"sort"
	"strings"
	"time"

	"seq/lang/diag"
	"seq/lang/syntax"
)

// Print returns a file as .seq text in the formatter's style, which Parse reads back to the same IR.
// A directive is written above the first statement whose header starts inside its Span.
// What could not be read, a BadStep or a BadExpr, is written as `?`, which does not parse.
func Print(file *File) string {
	p := newPrinter()
	p.directives = slices.Clone(file.Directives)
	slices.SortStableFunc(p.directives, func(a, b Directive) int { return a.Span.Start - b.Span.Start })
	for i, definition := range file.Definitions {
		if i > 0 && definition.Comment != "" {
			p.newline()
		}
		p.definition(definition)
		p.newline()
	}
	for _, seq := range file.Sequences {
		if len(p.out) > 0 {
			p.newline()
		}
		p.sequence(seq)
		p.newline()
	}
	return string(p.out)
}

// PrintStep returns a step with its comment and its blocks, not indented and without a last line end.
// The variables that exist already need no var("…") around them.
func PrintStep(step Step, variables ...string) string {
	p := newPrinter()
	p.bound.add(variables...)
	p.step(step)
	return string(p.out)
}

// PrintLine is PrintStep for a step without blocks, on one line however long.
func PrintLine(step Step) string {
	p := newPrinter()
	p.layout = oneLine
	p.step(step)
	return string(p.out)
}

// PrintExpr returns an expression on one line, unless JavaScript in it has several.
// The variables that exist already need no var("…") around them.
func PrintExpr(e Expr, variables ...string) string {
	p := newPrinter()
	p.bound.add(variables...)
	p.layout = oneLine
	p.expr(e, syntax.LevelOr)
	return string(p.out)
}

type printer struct {
	writer
	bound scope
	// directives are in the order of their spans. Those that are printed lose their Kind.
	directives []Directive
}

func newPrinter() *printer { return &printer{bound: scope{}} }

// above writes the comment and the directives of the statement whose header starts at.
func (p *printer) above(comment string, at diag.Span) {
	lines := commentLines(comment)
	past := sort.Search(len(p.directives), func(i int) bool { return p.directives[i].Span.Start > at.Start })
	first := past
	for first > 0 && p.directives[first-1].Span.Start == p.directives[past-1].Span.Start {
		first--
	}
	for i := first; i < past; i++ {
		if d := &p.directives[i]; d.Kind != "" && (at.Start < d.Span.End || at == d.Span) {
			lines = append(lines, d.text())
			d.Kind = ""
		}
	}
	for _, line := range lines {
		p.write(line)
		p.newline()
	}
}

func (p *printer) name(name string) {
	if syntax.IsName(name) {
		p.write(name)
	} else {
		p.write(syntax.Quote(name))
	}
}

func (p *printer) definition(definition *Definition) {
	clear(p.bound)
	p.above(definition.Comment, definition.Span)
	p.write("let ")
	p.name(definition.Name.Text)
	if definition.Function {
		p.unbroken(func() {
			p.bracketed("(", ")", len(definition.Params), func(i int) { p.name(definition.Params[i].Text) })
		})
	}
	for _, param := range definition.Params {
		p.bound.add(param.Text)
	}
	p.write(" = ")
	p.statement(func() { p.expr(definition.Value, syntax.LevelOr) })
}

func (p *printer) sequence(seq *Sequence) {
	clear(p.bound)
	for _, param := range seq.Params {
		p.bound.add(param.Name.Text)
	}
	p.above(seq.Comment, seq.Span)
	if seq.Helper {
		p.write("helper ")
	} else {
		p.write("sequence ")
	}
	p.name(seq.Name.Text)
	p.write(" {")
	p.indent++
	start := len(p.out)
	section := func() {
		if len(p.out) > start {
			p.newline()
		}
	}
	p.declarations(seq)
	if len(seq.Steps) > 0 {
		section()
		p.steps(seq.Steps)
	}
	if seq.Teardown != nil {
		section()
		p.newline()
		p.write("teardown")
		if seq.TeardownRequired {
			p.write(" required: true")
		}
		p.block(seq.Teardown)
	}
	p.indent--
	p.newline()
	p.write("}")
}

func (p *printer) declaration(keyword string, at diag.Span) {
	p.newline()
	p.above("", at)
	p.write(keyword + " ")
}

func (p *printer) property(keyword string, value Expr) {
	if value != nil {
		p.declaration(keyword, value.Where())
		if misreadAfterVerb(value, keyword, false) {
			value = &grouped{X: value}
		}
		p.statement(func() { p.expr(value, syntax.LevelOr) })
	}
}

func (p *printer) declarations(seq *Sequence) {
	for _, prose := range [][2]string{{"description ", seq.Description}, {"outcome ", seq.Outcome}} {
		if prose[1] != "" {
			p.newline()
			p.write(prose[0] + syntax.Quote(prose[1]))
		}
	}
	p.property("start", seq.Start)
	if seq.Start != nil && seq.StartStatus != nil {
		p.statement(func() { p.stepArgs(Args{{Name: Name{Text: "status"}, Value: seq.StartStatus}}, true) })
	}
	for i, tag := range seq.Tags {
		if i == 0 {
			p.declaration("tags", tag.Span)
		} else {
			p.write(", ")
		}
		p.name(tag.Text)
	}
	p.runSettings(seq)
	for _, param := range seq.Params {
		p.param(param)
	}
	p.property("examples", seq.Examples)
	for _, given := range seq.Givens {
		p.declaration("given", given.Span)
		p.name(given.Name.Text)
		p.statement(func() { p.stepArgs(given.Args, true) })
	}
	for _, browser := range seq.Browsers {
		p.browser(browser)
	}
	for _, socket := range seq.Sockets {
		p.property("socket", socket)
	}
	if seq.Meta != nil {
		p.property("meta", seq.Meta)
	}
}

// runSettings writes the declarations that tell a suite how to run the sequence.
func (p *printer) runSettings(seq *Sequence) {
	line := func(keyword string, value *Literal) {
		p.newline()
		p.write(keyword + " " + literalText(value))
	}
	if seq.Timeout > 0 {
		line("timeout", &Literal{Value: float64(seq.Timeout) / float64(time.Millisecond), Duration: true})
	}
	if seq.Retries != nil {
		line("retries", &Literal{Value: float64(*seq.Retries)})
	}
	for _, lock := range seq.Locks {
		line("lock", &Literal{Value: lock.Text})
	}
	if seq.Fails != "" {
		line("fails", &Literal{Value: seq.Fails})
	}
}

func (p *printer) param(param *Param) {
	if param.Secret {
		p.declaration("secret", param.Span)
	} else {
		p.declaration("param", param.Span)
	}
	p.name(param.Name.Text)
	if param.Type.Text != "" {
		p.write(": " + param.Type.Text)
	}
	if param.Default != nil {
		p.write(" = ")
		delete(p.bound, param.Name.Text)
		p.statement(func() { p.expr(param.Default, syntax.LevelOr) })
		p.bound.add(param.Name.Text)
	}
}

// bareName prints as a name where the grammar wants an expression.
type bareName struct {
	At
	text string
}

func (p *printer) browser(browser *Browser) {
	p.declaration("browser", browser.Span)
	p.name(browser.Name.Text)
	args := browser.Args
	if given := browser.Given; given != nil {
		args = slices.Concat(args, Args{{Name: Name{Text: "given"}, Value: &bareName{text: given.Name.Text}}}, given.Args)
	}
	p.statement(func() { p.stepArgs(args, true) })
}

func (p *printer) steps(steps []Step) {
	for _, step := range steps {
		p.newline()
		p.step(step)
	}
}

func (p *printer) block(steps []Step) {
	p.write(" {")
	p.indent++
	p.steps(steps)
	p.indent--
	p.newline()
	p.write("}")
}

func (p *printer) step(step Step) {
	info := step.Info()
	p.above(info.Comment, info.Head)
	switch step := step.(type) {
	case *Call:
		p.call(step)
	case *Let:
		p.let(step)
	case *Expect:
		p.header("expect ", step.Condition, info)
	case *WaitUntil:
		p.header("wait until ", step.Condition, info)
		if len(step.Body) > 0 {
			p.block(step.Body)
		}
	case *Run:
		p.run(step)
	case *RunNode:
		p.expr(step.Code, syntax.LevelOr)
		p.statement(func() { p.stepArgs(info.Options, true) })
	case *Return:
		if step.Value == nil {
			p.bare("return", info)
		} else {
			p.header("return ", step.Value, info)
		}
	case *Break:
		p.bare("break", info)
	case *Continue:
		p.bare("continue", info)
	case *While:
		p.while(step)
	case *Try:
		p.try(step)
	case *If:
		p.branch(step)
	case *ForEach:
		p.loop(step)
	case *On:
		page := step.Page
		if name, ok := Text(page); ok {
			page = &bareName{text: name}
		}
		p.header("on ", page, info)
		p.block(step.Body)
	default:
		p.write("?")
	}
}

func (p *printer) run(run *Run) {
	if run.SaveAs.Text != "" {
		p.binding(run.SaveAs.Text)
		defer p.bound.add(run.SaveAs.Text)
	}
	p.write("run ")
	p.name(run.Name.Text)
	p.statement(func() { p.stepArgs(slices.Concat(run.Args, run.Options), true) })
}

func (p *printer) while(loop *While) {
	p.write("while ")
	p.statement(func() {
		p.expr(loop.Condition, syntax.LevelOr)
		p.clause("max", loop.Max)
		p.stepArgs(loop.Options, true)
	})
	p.block(loop.Body)
}

func (p *printer) try(try *Try) {
	p.bare("try", &try.StepInfo)
	p.block(try.Body)
	p.write(" catch")
	if try.Error.Text != "" {
		p.write(" ")
		p.name(try.Error.Text)
		p.bound.add(try.Error.Text)
	}
	p.block(try.Catch)
}

// bare writes a keyword that no value follows, and the step's options.
func (p *printer) bare(keyword string, info *StepInfo) {
	p.write(keyword)
	if len(info.Options) > 0 {
		p.write(" ")
		p.statement(func() { p.stepArgs(info.Options, false) })
	}
}

func (p *printer) header(keyword string, value Expr, info *StepInfo) {
	p.write(keyword)
	p.statement(func() { p.stepArgs(slices.Concat(Args{{Positional: true, Value: value}}, info.Options), false) })
}

func (p *printer) binding(name string) {
	p.write("let ")
	p.name(name)
	p.write(" = ")
}

func (p *printer) call(call *Call) {
	args, verb := slices.Concat(call.Args, call.Options), call.Name.Text
	if verb == "" && call.Verb != nil {
		verb = call.Verb.Name
	}
	captured := call.SaveAs.Text != ""
	if captured {
		p.binding(call.SaveAs.Text)
		defer p.bound.add(call.SaveAs.Text)
	}
	p.write(verb)
	if len(args) == 0 {
		if captured && p.bound[rootName(verb)] {
			p.write("()")
		}
		return
	}
	p.write(" ")
	if first := args[0]; first.Positional && misreadAfterVerb(first.Value, verb, captured) {
		args[0].Value = &grouped{X: first.Value}
	}
	p.statement(func() { p.stepArgs(args, false) })
}

// misreadAfterVerb reports whether a first argument starts in a way that would give the line another meaning.
func misreadAfterVerb(first Expr, verb string, captured bool) bool {
	if !captured && verb != "wait" && !syntax.TakesPath(verb) {
		return false
	}
	text := PrintExpr(first)
	if strings.HasPrefix(text, "/") {
		return syntax.TakesPath(verb) || strings.HasPrefix(text, "/ ") || strings.Contains(text, " /")
	}
	return verb == "wait" && strings.HasPrefix(text, "until") ||
		captured && (strings.HasPrefix(text, "-") || strings.HasPrefix(text, "not ") || strings.HasPrefix(text, "{}"))
}

func (p *printer) let(let *Let) {
	p.binding(let.Name.Text)
	// A name that the block has not bound might be taken for a verb.
	value := let.Value
	if field, ok := value.(*Field); ok {
		value = field.X
	}
	if variable, ok := value.(*Var); ok && !p.bound[variable.Name] {
		value = &grouped{X: let.Value}
	} else {
		value = let.Value
	}
	p.header("", value, &let.StepInfo)
	p.bound.add(let.Name.Text)
}

func (p *printer) branch(branch *If) {
	for {
		p.header("if ", branch.Condition, &branch.StepInfo)
		p.block(branch.Then)
		if branch.Else == nil {
			return
		}
		p.write(" else")
		var next *If
		if len(branch.Else) == 1 {
			next, _ = branch.Else[0].(*If)
		}
		if next == nil || next.Comment != "" || p.hasDirective(next.Head) {
			p.block(branch.Else)
			return
		}
		p.write(" ")
		branch = next
	}
}

func (p *printer) hasDirective(head diag.Span) bool {
	i := sort.Search(len(p.directives), func(i int) bool { return p.directives[i].Span.Start >= head.Start })
	return i < len(p.directives) && p.directives[i].Span.Start == head.Start && p.directives[i].Kind != ""
}

func (p *printer) loop(loop *ForEach) {
	p.write("forEach ")
	p.name(loop.Item.Text)
	p.write(" in ")
	p.statement(func() {
		p.expr(loop.List, syntax.LevelOr)
		p.bound.add(loop.Item.Text, loop.IndexName())
		p.clause("where", loop.Where)
		p.clause("max", loop.Max)
		p.stepArgs(loop.Options, true)
	})
	p.block(loop.Body)
}
