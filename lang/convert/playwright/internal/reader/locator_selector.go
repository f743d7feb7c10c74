package reader

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

var (
	engine       = regexp.MustCompile(`(?s)^\*?([a-zA-Z][\w:-]*)\s*=\s*(.*)$`)
	looksXPath   = regexp.MustCompile(`^(\(*//|\.\.)`)
	quotedText   = regexp.MustCompile(`(?s)^(?:"(.*)"|'(.*)')([is]?)$`)
	regexText    = regexp.MustCompile(`(?s)^/(.+)/([a-z]*)$`)
	textBegun    = regexp.MustCompile(`(?s)^\s*text\s*=.`)
	roleProperty = regexp.MustCompile(`\[\s*([\w-]+)\s*` +
		`(?:([|~^$*]?=)\s*((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/(?:\\.|[^/\\])+/)\s*[a-z]*|[^\]]*))?\]`)
	backslashed = regexp.MustCompile(`(?s)\\(.)`)
	cssQuotes   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	lightPseudo = regexp.MustCompile(`:light\(`)
)

// splitChain cuts a selector at each >> outside quotes. A quote in the middle of a bare text opens nothing.
func splitChain(selector string) (parts []string) {
	var quote byte
	start := 0
	for i := 0; i < len(selector); i++ {
		switch c := selector[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case strings.IndexByte("\"'`", c) >= 0 && !textBegun.MatchString(selector[start:i]):
			quote = c
		case strings.HasPrefix(selector[i:], ">>"):
			parts, start = append(parts, strings.TrimSpace(selector[start:i])), i+2
			i++
		}
	}
	return append(parts, strings.TrimSpace(selector[start:]))
}

func isPlainCSS(selector string) bool {
	return len(splitChain(selector)) == 1 && !engine.MatchString(selector) &&
		!looksXPath.MatchString(selector) && !quotedText.MatchString(selector)
}

// selector reads Playwright's selector language.
func (r *locatorReader) selector(p *page, receiver ir.Expr, v value) ir.Expr {
	e := r.data(v)
	if r.inExport() {
		return r.exports.exportedSelector(p, receiver, e)
	}
	if r.isLocator(e) {
		return r.appendChain(p, receiver, e)
	}
	if r.kind(e)&schema.KindString == 0 {
		cannot("import found no selector here")
	}
	h := r.holed(e)
	if len(h.holes) > 0 && strings.HasPrefix(h.text, string(firstHole)) {
		samples := r.fact(h.holes[0]).samples
		if !every(samples, func(sample value) bool { return isPlainCSS(r.holed(r.data(sample)).text) }) {
			if len(samples) > 1 {
				cannot("the selectors of this loop are of different kinds")
			}
			h = r.holed(r.join(samples[0], r.fill(h, strings.TrimPrefix(h.text, string(firstHole)))))
		}
	}
	for _, part := range splitChain(h.text) {
		receiver = r.selectorPart(p, receiver, h, part)
	}
	if whole, isCSS := isCall(receiver, "css"); isCSS && literalIs(e, h.text) && literalIs(whole.Args[0].Value, h.text) {
		whole.Args[0].Value = e // It may be a constant with a name.
	}
	return receiver
}

// appendChain continues a chain with the links of another.
func (r *locatorReader) appendChain(p *page, receiver, other ir.Expr) ir.Expr {
	link, ok := r.origin(other).(*ir.Apply)
	if !ok {
		return cannot("the inner locator is not known until the test runs")
	}
	copied := *link
	copied.Receiver = receiver
	if link.Receiver != nil {
		copied.Receiver = r.appendChain(p, receiver, link.Receiver)
	}
	if link.Name.Text == "or" || link.Name.Text == "and" {
		copied.Args = slices.Clone(link.Args)
		copied.Args[0].Value = r.appendChain(p, receiver, link.Args[0].Value)
	}
	return r.note(&copied, fact{kind: schema.KindLocator, page: p})
}

func (r *locatorReader) selectorPart(p *page, receiver ir.Expr, h holed, part string) ir.Expr {
	name, body := "css", part
	_, spaced, _ := strings.Cut(part, "=")
	switch found := engine.FindStringSubmatch(part); {
	case found != nil && !strings.HasPrefix(part, "*"):
		name, body = found[1], found[2]
	case looksXPath.MatchString(part):
		name = "xpath"
	case quotedText.MatchString(part):
		name = "text"
	}
	switch index, err := strconv.Atoi(body); {
	case lightPseudo.MatchString(body) || strings.HasPrefix(part, "*") && engine.MatchString(part):
	case name == "css" || name == "xpath":
		return r.chain(p, receiver, name, r.fill(h, body))
	case name == "text" && strings.HasPrefix(spaced, " ") && strings.ContainsAny(body[:min(1, len(body))], `"'/`):
		return r.chain(p, receiver, "text", r.fill(h, body)) // After a space, quotes and slashes are text.
	case name == "text":
		pattern, exact := r.textPattern(h, body, true)
		if exact {
			// In quotes, it is about the text that stands directly in the element.
			return r.chain(p, receiver, "css", r.ownTextSelector(pattern, receiver))
		}
		return r.chain(p, receiver, "text", pattern)
	case name == "id" || strings.HasPrefix(name, "data-test"):
		return r.chain(p, receiver, "css", r.fill(h, "["+name+`="`+strings.Trim(body, `"'`)+`"]`))
	case name == "role":
		return r.roleSelector(p, receiver, h, body)
	case name == "nth" && receiver != nil && err == nil:
		return r.link(receiver, "nth", number(index))
	case name == "nth" && receiver != nil:
		return r.link(receiver, "nth", r.library.toNumber(r.fill(h, body)))
	case name == "visible" && receiver != nil && body == "true":
		return r.onlyRendered(receiver)
	}
	return cannot("seq has no locator like %q", part)
}

// ownTextSelector finds the elements that have a text directly in them. As with any text, the outer match may be one.
func (r *locatorReader) ownTextSelector(pattern, receiver ir.Expr) ir.Expr {
	test := r.join(text(`:text-is("`), r.mapText(pattern, cssQuotes.Replace), text(`")`))
	if _, inFrame := isCall(receiver, "frame"); receiver == nil || inFrame {
		return test
	}
	return r.join(text(":scope"), test, text(", "), test)
}

// textPattern reads the text of a selector: bare, in quotes, or a regex.
func (r *locatorReader) textPattern(h holed, body string, quotesAreExact bool) (pattern ir.Expr, exact bool) {
	if found := quotedText.FindStringSubmatch(body); found != nil {
		return r.fill(h, backslashed.ReplaceAllString(found[1]+found[2], "$1")), found[3] == "s" || quotesAreExact && found[3] != "i"
	}
	if found := regexText.FindStringSubmatch(body); found != nil {
		return r.library.regex(r.fill(h, found[1]), text(found[2])), false
	}
	return r.fill(h, body), false
}

func (r *locatorReader) roleSelector(p *page, receiver ir.Expr, h holed, body string) ir.Expr {
	role, _, _ := strings.Cut(body, "[")
	options := r.newObject()
	for _, found := range roleProperty.FindAllStringSubmatch(body, -1) {
		switch key, written := plainName(found[1]), strings.TrimSpace(found[3]); key {
		case "name":
			pattern, exact := r.textPattern(h, strings.Replace(written, `" `, `"`, 1), true)
			if found[2] != "=" {
				pattern, exact = r.partOfName(found[2], pattern, exact), false
			}
			options.put("name", pattern)
			options.put("exact", literal(exact))
		case "level":
			options.put(key, r.library.toNumber(r.fill(h, written)))
		default:
			if !slices.Contains([]string{"", "true", "false"}, written) {
				cannot("seq finds no role by the state %s", found[0])
			}
			options.put(key, literal(written != "false"))
		}
	}
	return r.byRole(p, receiver, []value{text(strings.TrimSpace(role)), options})
}

// partOfName gives the regex that an operator of CSS means.
func (r *locatorReader) partOfName(operator string, part ir.Expr, heedsCase bool) ir.Expr {
	forms := map[string]string{"^=": "^%s", "$=": "%s$", "*=": "%s", "~=": "(^| )%s( |$)", "|=": "^%s(-|$)"}
	if forms[operator] == "" {
		cannot("the selector names no name")
	}
	regex := &ir.Regex{Pattern: strings.Replace(forms[operator], "%s", quoteRegex(r.knownText(part, "the name")), 1)}
	if !heedsCase {
		regex.Flags = "i"
	}
	return regex
}
