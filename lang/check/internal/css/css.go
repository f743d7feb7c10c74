// Package css says whether a selector is one that Chromium's querySelector accepts, once seq's
// tests of text are taken out. The grammar is that of Selectors Level 4.
package css

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"seq/lang/diag"
)

// Problem is the first thing wrong with a selector.
type Problem struct {
	Span           diag.Span
	Reason, Advice string
	// Tolerated is set when the selector only ends too soon, and browsers close what is open.
	Tolerated bool
}

const maxDepth = 200

type parser struct {
	text string
	at   int
	// inLocator allows what Playwright adds to CSS.
	inLocator bool
	inHas     bool
	depth     int
	textTests int
	// elements holds the element names that were met, as they are written.
	elements []string
	// problem is the first. Once it is set, the parser stands at the end, so that every loop stops.
	problem *Problem
}

// Check returns what is wrong with a selector, or nil. Inside a locator, Playwright's additions are allowed.
func Check(selector string, inLocator bool) *Problem {
	p := &parser{text: selector, inLocator: inLocator}
	p.list(inLocator)
	if !p.done() {
		p.unexpected()
	}
	if p.problem != nil {
		p.problem.Tolerated = p.problem.Tolerated && !inLocator
		p.problem.Advice = cmp.Or(otherNotation(selector), p.problem.Advice)
	}
	return p.problem
}

func otherNotation(selector string) string {
	engine, _, found := strings.Cut(selector, "=")
	switch {
	case strings.HasPrefix(strings.TrimLeft(selector, "(."), "/") || found && engine == "xpath":
		return "For XPath, write xpath(\"…\")."
	case found && (engine == "text" || engine == "role" || engine == "css"):
		return "A string is CSS. For this, write " + engine + "(\"…\")."
	case strings.Contains(selector, ">>"):
		return "Locators are chained with a dot, and pierce open shadow roots: css(\"a\").css(\"b\")."
	}
	return ""
}

// fail records a problem from start to the current place, or at the character there.
// One that is only tolerated gives way to it.
func (p *parser) fail(start int, reason string) *Problem {
	_, size := utf8.DecodeRuneInString(p.text[start:])
	problem := &Problem{Span: diag.Span{Start: start, End: max(p.at, start+size)}, Reason: reason}
	p.at = len(p.text)
	if p.problem == nil || p.problem.Tolerated {
		p.problem = problem
	}
	return problem
}

func (p *parser) unclosed(start int) {
	if p.problem == nil {
		p.at = start
		p.fail(start, "the "+p.text[start:start+1]+" is not closed").Tolerated = true
	}
}

func (p *parser) unexpected() *Problem {
	if p.done() {
		return p.fail(p.at, "it ends too soon")
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.at:])
	return p.fail(p.at, diag.Quote(string(r))+" cannot stand there")
}

// close reads the bracket that ends what was opened at start.
func (p *parser) close(start int, bracket string) {
	p.space()
	if p.done() {
		p.unclosed(start)
	} else if !p.take(bracket) {
		p.unexpected()
	}
}

// list reads selectors parted by commas. A relative one may start with a combinator.
func (p *parser) list(relative bool) {
	p.depth++
	if p.depth > maxDepth {
		p.fail(p.at, "it is nested too deeply")
	}
	p.complex(relative)
	for p.take(",") {
		p.complex(relative)
	}
	p.depth--
}

func (p *parser) combinator() bool { return p.take(">") || p.take("+") || p.take("~") }

func (p *parser) complex(relative bool) {
	p.space()
	if relative && p.combinator() {
		p.space()
	}
	for {
		start := p.at
		pseudoElement := p.compound()
		if p.at == start && strings.TrimSpace(p.text) == "" {
			p.fail(0, "it is empty")
		} else if p.at == start {
			p.unexpected().Advice = "A string is CSS. To find an element by its words, write text(\"…\") or button(\"…\")."
		}
		spaced := p.space()
		if p.done() || p.peek() == ',' || p.peek() == ')' {
			return
		}
		if pseudoElement {
			p.fail(p.at, "nothing can follow a pseudo-element")
		} else if !p.combinator() && !spaced {
			p.unexpected().Advice = "If it is part of an id or a class, put a backslash before it."
		}
		p.space()
	}
}

// compound reads what describes one element, and reports whether it ends in a pseudo-element.
func (p *parser) compound() (pseudoElement bool) {
	first := p.at
	if p.qualifiedName(true) {
		p.elements = append(p.elements, p.text[first:p.at])
	}
	for {
		p.comments()
		switch start, c := p.at, p.peek(); {
		case c == ':':
			pseudoElement = p.pseudo() || pseudoElement
		case pseudoElement:
			return true
		case c == '#' || c == '.':
			p.idOrClass()
		case c == '[':
			p.attribute()
			p.close(start, "]")
		case c == '&':
			p.at++
		default:
			return false
		}
	}
}

// qualifiedName reads a name, if one stands here, with the only namespaces that need no declaration: `*|` and `|`.
func (p *parser) qualifiedName(wildcard bool) bool {
	start := p.at
	prefixed := p.take("*|") || p.byteAt(p.at+1) != '=' && p.take("|")
	switch {
	case p.atName():
		p.name()
		if p.peek() == '|' && p.byteAt(p.at+1) != '=' {
			p.fail(start, "a namespace cannot be named")
		}
	case wildcard && p.take("*"):
	case prefixed:
		p.unexpected()
	}
	return p.at > start
}

func (p *parser) idOrClass() {
	start, isID := p.at, p.peek() == '#'
	p.at++
	if !isID {
		p.comments()
	}
	valid, from := p.atName(), p.at
	p.name()
	switch name := p.text[from:p.at]; {
	case valid:
	case name == "":
		p.fail(start, "a name must follow "+diag.Quote(p.text[start:start+1]))
	case isID:
		p.fail(start, "an id cannot start with "+diag.Quote(name[:1])).Advice = "Write [id='" + name + "'] instead."
	default:
		p.fail(start, "a class cannot start with "+diag.Quote(name[:1])).
			Advice = "Write [class~='" + name + "'] instead, or put a backslash before a `.` that is part of a name."
	}
}

func (p *parser) attribute() {
	p.at++
	p.space()
	if !p.qualifiedName(false) {
		p.unexpected()
	}
	p.space()
	if p.done() || p.peek() == ']' {
		return
	}
	if strings.IndexByte("~|^$*", p.peek()) >= 0 && p.byteAt(p.at+1) == '=' {
		p.at++
	}
	if !p.take("=") {
		p.unexpected()
	}
	p.space()
	p.attributeValue()
}

func (p *parser) attributeValue() {
	start, isQuoted := p.at, p.atString()
	if isQuoted {
		p.quoted()
	} else if p.atName() {
		p.name()
	}
	hasValue := p.at > start
	p.space()
	if hasValue && p.atName() {
		// The standard's `s` is for attributes that ignore case; browsers differ on it.
		if flag := p.at; !slices.Contains([]string{"i", "s"}, p.name()) {
			p.at = flag
		}
		p.space()
	}
	if hasValue && (isQuoted || p.done() || p.peek() == ']') {
		return
	}
	value, _, _ := strings.Cut(p.text[start:], "]")
	p.at = start + len(value)
	p.fail(start, "the attribute's value "+diag.Quote(value)+" needs quotes").Advice = "Write it as '" + value + "'."
}
