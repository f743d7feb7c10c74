package ir

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// grouped prints X in parentheses that precedence does not ask for.
type grouped struct {
	At
	X Expr
}

func levelOf(e Expr) syntax.Level {
	switch e := e.(type) {
	case *Binary:
		return syntax.LevelOfOperator(e.Op.Text)
	case *Is:
		return syntax.LevelCompare
	case *Range:
		return syntax.LevelRange
	case *Read:
		return syntax.LevelOf
	case *Unary:
		if e.Op == "not" {
			return syntax.LevelNot
		}
		return syntax.LevelNegate
	case *Literal:
		if number, ok := e.Value.(float64); ok && math.Signbit(number) {
			return syntax.LevelNegate
		}
	}
	return syntax.LevelPostfix
}

// expr writes e, in parentheses if it binds less tightly than level.
func (p *printer) expr(e Expr, level syntax.Level) {
	if p.overflow {
		return
	}
	if levelOf(e) < level {
		e = &grouped{X: e}
	}
	switch e := e.(type) {
	case *grouped:
		p.inside("(", ")", func() { p.expr(e.X, syntax.LevelOr) })
	case *Binary:
		p.binary(e)
	case *Range:
		p.expr(e.From, syntax.LevelSum)
		p.write("..")
		p.expr(e.To, syntax.LevelSum)
	case *Comprehension:
		p.inside("[", "]", func() { p.comprehension(e) })
	case *Unary:
		p.unary(e)
	case *Is:
		p.expr(e.X, syntax.LevelRange)
		p.write(" is ")
		if e.Not {
			p.write("not ")
		}
		p.write(e.State.Text)
	case *Read:
		p.write(e.What.Text)
		if len(e.Args) > 0 {
			p.callArgs(e.Args)
		}
		p.write(" of ")
		p.expr(e.X, syntax.LevelOf)
	case *Field:
		p.field(e)
	case *Index:
		p.expr(e.X, syntax.LevelPostfix)
		p.inside("[", "]", func() { p.expr(e.Key, syntax.LevelOr) })
	case *Apply:
		if e.Receiver != nil {
			p.expr(e.Receiver, syntax.LevelPostfix)
			p.write(".")
		}
		p.write(e.Name.Text)
		p.callArgs(e.Args)
	default:
		p.operand(e)
	}
}

func (p *printer) operand(e Expr) {
	switch e := e.(type) {
	case *Literal:
		p.write(literalText(e))
	case *Template:
		p.write(p.template(e.Parts))
	case *JS:
		p.write(p.javascript(e.Parts))
	case *NodeJS:
		p.write("node" + strings.TrimPrefix(p.javascript(e.Parts), "js"))
	case *Regex:
		p.write("/" + regexSource(e.Pattern) + "/" + e.Flags)
	case *List:
		p.bracketed("[", "]", len(e.Items), func(i int) { p.expr(e.Items[i], syntax.LevelOr) })
	case *Object:
		p.bracketed("{", "}", len(e.Fields), func(i int) { p.named(e.Fields[i]) })
	case *bareName:
		p.name(e.text)
	case *Var:
		if syntax.IsName(e.Name) && (p.bound[e.Name] || schema.Globals.Named(e.Name) == nil) {
			p.write(e.Name)
		} else {
			p.write("var(" + syntax.Quote(e.Name) + ")")
		}
	case *Global:
		if p.bound[e.Name] {
			p.write("global(" + syntax.Quote(e.Name) + ")")
		} else {
			p.write(e.Name)
		}
	default:
		p.write("?")
	}
}

func (p *printer) comprehension(e *Comprehension) {
	p.bound.with(e.Item.Text, func() { p.expr(e.Value, syntax.LevelOr) })
	p.write(" for ")
	p.name(e.Item.Text)
	p.write(" in ")
	p.expr(e.List, syntax.LevelOr)
	p.bound.with(e.Item.Text, func() { p.clause("where", e.Filter) })
}

// clause writes a keyword and its value, unless that is nil.
func (p *printer) clause(keyword string, value Expr) {
	if value != nil {
		p.write(" " + keyword + " ")
		p.expr(value, syntax.LevelOr)
	}
}

// field writes X.name, or X["name"], which reads back as an Index, if the name is not a word.
func (p *printer) field(e *Field) {
	p.expr(e.X, syntax.LevelPostfix)
	if syntax.IsWord(e.Name.Text) {
		p.write("." + e.Name.Text)
	} else {
		p.write("[" + syntax.Quote(e.Name.Text) + "]")
	}
}

func (p *printer) unary(e *Unary) {
	if e.Op == "not" {
		p.write("not ")
		p.expr(e.X, syntax.LevelNot)
		return
	}
	p.write("-")
	// Without parentheses, -1 would read back as one literal.
	if _, isNumber := Number(e.X); isNumber || levelOf(e.X) == syntax.LevelNegate {
		p.expr(&grouped{X: e.X}, syntax.LevelOr)
	} else {
		p.expr(e.X, syntax.LevelNegate)
	}
}

// binary writes a run of operators of one level. A long run of `and` or `or` breaks after each.
func (p *printer) binary(e *Binary) {
	level := levelOf(e)
	run, first := []*Binary{e}, level
	for left, ok := e.Left.(*Binary); ok && levelOf(left) == level && level != syntax.LevelCompare; {
		run = append(run, left)
		left, ok = left.Left.(*Binary)
	}
	slices.Reverse(run)
	if level == syntax.LevelCompare {
		first++
	}
	write := func(gap func()) {
		p.expr(run[0].Left, first)
		for i := 0; i < len(run) && !p.overflow; i++ {
			p.write(" " + run[i].Op.Text)
			gap()
			p.expr(run[i].Right, level+1)
		}
	}
	space := func() { p.write(" ") }
	if level > syntax.LevelAnd {
		write(space)
	} else if !p.fits(func() { write(space) }) {
		write(p.newline)
	}
}

func (p *printer) named(arg Arg) {
	if syntax.IsWord(arg.Name.Text) {
		p.write(arg.Name.Text + ": ")
	} else {
		p.write(syntax.Quote(arg.Name.Text) + ": ")
	}
	if !p.textBlock(arg.Value) {
		p.expr(arg.Value, syntax.LevelOr)
	}
}

// argument writes args[i]. One that is marked positional after a named one must be named too.
func (p *printer) argument(args Args, i, positional int) {
	if i >= positional {
		p.named(args[i])
	} else if !p.textBlock(args[i].Value) {
		p.expr(args[i].Value, syntax.LevelOr)
	}
}

func positionalCount(args Args) int {
	if i := slices.IndexFunc(args, func(arg Arg) bool { return !arg.Positional }); i >= 0 {
		return i
	}
	return len(args)
}

// callArgs writes a built-in's arguments. They are short by nature, and breaking them hides the chain.
func (p *printer) callArgs(args Args) {
	positional := positionalCount(args)
	p.unbroken(func() { p.bracketed("(", ")", len(args), func(i int) { p.argument(args, i, positional) }) })
}

// stepArgs writes a step's arguments, after a comma if leadingComma is set. If they are too long,
// each named one gets a line, except a single list or object, which breaks by itself.
func (p *printer) stepArgs(args Args, leadingComma bool) {
	positional := positionalCount(args)
	write := func(broken bool) {
		for i := range args {
			if i > 0 || leadingComma {
				p.write(",")
				if broken && i >= positional {
					p.newline()
				} else {
					p.write(" ")
				}
			}
			p.argument(args, i, positional)
		}
	}
	if !p.fits(func() { write(false) }) {
		write(len(args) != positional+1 || !isCollection(args[positional].Value))
	}
}

func isCollection(e Expr) bool {
	switch e.(type) {
	case *List, *Object:
		return true
	}
	return false
}

func literalText(e *Literal) string {
	switch value := e.Value.(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(value)
	case string:
		return syntax.Quote(value)
	case float64:
		if !e.Duration {
			return numberText(value)
		}
		for _, unit := range [...]string{"h", "m", "s"} {
			if count := value / syntax.UnitMilliseconds(unit); count != 0 && count == math.Trunc(count) && math.Abs(value) < 1<<53 {
				return numberText(count) + unit
			}
		}
		return numberText(value) + "ms"
	}
	return "?"
}

func numberText(n float64) string {
	if size := math.Abs(n); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.FormatFloat(n, 'g', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// regexSource escapes what would end a regex literal early.
func regexSource(pattern string) string {
	if pattern == "" {
		return "(?:)"
	}
	var out strings.Builder
	inClass, escaped := false, false
	for _, r := range pattern {
		if (r == '\n' || r == '\r' || r == '/' && !inClass) && !escaped {
			out.WriteByte('\\')
		}
		switch {
		case r == '\n':
			r = 'n'
		case r == '\r':
			r = 'r'
		case !escaped && (r == '[' || r == ']'):
			inClass = r == '['
		}
		out.WriteRune(r)
		escaped = r == '\\' && !escaped
	}
	return out.String()
}

func (p *printer) hole(e Expr) string {
	inner := printer{bound: p.bound, writer: writer{layout: oneLine}}
	inner.expr(e, syntax.LevelOr)
	if text := string(inner.out); !strings.HasPrefix(text, "{") && !strings.HasSuffix(text, "}") {
		return "{{" + text + "}}"
	}
	return "{{ " + string(inner.out) + " }}"
}

// joinParts writes the holes as they are, and each run of text between them through escape.
func (p *printer) joinParts(parts []Part, escape func(text string, beforeHole bool) string) string {
	var out, text strings.Builder
	for _, part := range parts {
		if part.Hole == nil {
			text.WriteString(part.Text)
			continue
		}
		out.WriteString(escape(text.String(), true) + p.hole(part.Hole))
		text.Reset()
	}
	return out.String() + escape(text.String(), false)
}

func (p *printer) template(parts []Part) string {
	var all strings.Builder
	for _, part := range parts {
		all.WriteString(part.Text)
	}
	quote := syntax.QuoteFor(all.String())
	body := p.joinParts(parts, func(text string, beforeHole bool) string { return escapeText(text, quote, beforeHole) })
	return string(quote) + body + string(quote)
}

// textBlock writes a string of three lines or more between triple quotes, and reports whether it did.
// It does not where the text's own white space would be taken for indentation, or be lost in an editor.
func (p *printer) textBlock(e Expr) bool {
	var parts []Part
	if text, ok := Text(e); ok && strings.Contains(text, "\n") {
		parts = []Part{{Text: text}}
	} else if template, ok := e.(*Template); ok {
		parts = template.Parts
	}
	breaks := 0
	for _, part := range parts {
		breaks += strings.Count(part.Text, "\n")
	}
	if breaks < 2 || p.layout == oneLine {
		return false
	}
	body := p.joinParts(parts, func(text string, beforeHole bool) string {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = escapeText(line, 0, beforeHole && i == len(lines)-1)
		}
		return strings.Join(lines, "\n")
	})
	lines := strings.Split(body, "\n")
	if len(lines) != breaks+1 || strings.Contains(body, `"""`) || strings.Contains(body+"\n", " \n") ||
		!slices.ContainsFunc(lines, func(line string) bool { return line != "" && line[0] != ' ' }) {
		return false
	}
	p.write(`"""`)
	margin := strings.Repeat("  ", p.lineIndent+1)
	for i, line := range lines {
		if line != "" {
			lines[i] = margin + line
		}
	}
	p.write("\n" + strings.Join(lines, "\n") + "\n" + margin + `"""`)
	return true
}

// escapeText writes a run of a string's text. A brace before a hole must not join the hole's own.
func escapeText(text string, quote byte, beforeHole bool) string {
	if beforeHole && strings.HasSuffix(text, "{") {
		return strings.TrimSuffix(syntax.Escape(text+"{", quote), `\{`)
	}
	return syntax.Escape(text, quote)
}

func (p *printer) javascript(parts []Part) string {
	return syntax.Fence(p.joinParts(parts, func(code string, _ bool) string {
		// Braces that would read as a hole can only be meant inside a literal, where `\{` is a brace too.
		for strings.Contains(code, "{{") && hasHoles(code) {
			code = strings.ReplaceAll(code, "{{", `{\{`)
		}
		return code
	}))
}

// jsParts returns the parts that code has when it is read as js`…`, and whether it can be.
func jsParts(code string) ([]Part, bool) {
	literal, _ := ParseExpr(diag.NewSource("", syntax.Fence(code)))
	js, ok := literal.(*JS)
	if !ok {
		return nil, false
	}
	return js.Parts, true
}

func hasHoles(code string) bool {
	parts, _ := jsParts(code)
	return slices.ContainsFunc(parts, func(part Part) bool { return part.Hole != nil })
}

// FitsJS reports whether code comes back exactly when it is printed as js`…`. It does not if part
// of it reads as a hole; a string that holds the code has no such limit.
func FitsJS(code string) bool {
	parts, ok := jsParts(code)
	return ok && (code == "" || len(parts) == 1 && parts[0].Text == code) && strings.ToValidUTF8(code, "") == code
}
