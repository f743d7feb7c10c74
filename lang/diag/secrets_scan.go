package diag

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// token is a word or a number, a quoted text, or one other character.
type token struct {
	Span
	// text leaves out the quotes, and inner is where it stands.
	text   string
	inner  Span
	quoted bool
}

func (t token) is(text string) bool { return !t.quoted && t.text == text }

func (t token) isWord() bool { return !t.quoted && t.text != "" && isWordByte(t.text[0]) }

func (t token) isNumber() bool { return t.isWord() && t.text[0] >= '0' && t.text[0] <= '9' }

func isWordByte(c byte) bool {
	return c == '_' || c == '-' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// secretScanner finds the values of secrets in .seq, JSON and TOML alike, however broken the text is:
// what follows `secret NAME`, what is given to a name that is a secret's or sounds like one, what is
// typed into a password's field, and the password in an address. It would rather mask too much.
type secretScanner struct {
	text string
	toml bool
	// at is where the next token is read.
	at    int
	names map[string]bool
	// verdicts remembers isSecret.
	verdicts map[string]bool
	found    []Span
}

func scanSecrets(source *Source, names map[string]bool) []Span {
	s := &secretScanner{text: source.Text, toml: filepath.Ext(source.Path) == ".toml", names: map[string]bool{}, verdicts: map[string]bool{}}
	maps.Copy(s.names, names)
	s.eachToken(s.declaration)
	if s.toml {
		s.settings()
	}
	s.eachToken(s.use)
	return s.found
}

// eachToken calls visit with each token, and the one before it. visit may read on.
func (s *secretScanner) eachToken(visit func(before, t token)) {
	before := token{text: "\n"}
	for s.at = 0; s.at < len(s.text); {
		t := s.next()
		visit(before, t)
		before = t
	}
}

func (s *secretScanner) next() token {
	s.at += len(s.text[s.at:]) - len(strings.TrimLeft(s.text[s.at:], " \t"))
	start, rest := s.at, s.text[s.at:]
	switch {
	case rest == "":
	case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, `'''`):
		return s.quoted(rest[:3], true)
	case rest[0] == '"' || rest[0] == '\'':
		return s.quoted(rest[:1], false)
	case isWordByte(rest[0]):
		for s.at < len(s.text) && isWordByte(s.text[s.at]) {
			s.at++
		}
	default:
		s.at++
	}
	span := Span{start, s.at}
	return token{Span: span, inner: span, text: strings.ReplaceAll(s.text[start:s.at], "\r", "\n")}
}

// quoted reads a text up to its closing quote, or as far as it can go without one.
func (s *secretScanner) quoted(quote string, multiline bool) token {
	start := s.at
	end := start + len(quote)
	for end < len(s.text) && !strings.HasPrefix(s.text[end:], quote) && (multiline || s.text[end] != '\n' && s.text[end] != '\r') {
		if s.text[end] == '\\' && end+1 < len(s.text) && s.text[end+1] > ' ' {
			end++
		}
		end++
	}
	s.at = end
	if strings.HasPrefix(s.text[end:], quote) {
		s.at += len(quote)
	}
	inner := Span{start + len(quote), end}
	return token{Span: Span{start, s.at}, inner: inner, text: s.text[inner.Start:end], quoted: true}
}

func (s *secretScanner) peek() token {
	at := s.at
	t := s.next()
	s.at = at
	return t
}

func startsStatement(before token) bool { return before.is("\n") || before.is("{") }

func (s *secretScanner) declaration(before, t token) {
	if !startsStatement(before) && !before.is("#") || !t.isWord() || t.text != "secret" && Nearest(t.text, []string{"secret"}) == "" {
		return
	}
	name := s.peek()
	if !name.isWord() && !name.quoted || t.text != "secret" && isStep(t.text) {
		return
	}
	s.next()
	if before.is("#") && !s.peek().is("=") {
		return
	}
	s.names[name.text] = true
	if s.peek().is(":") {
		s.next()
		if typeName := s.peek(); typeName.isWord() && (isTypeName(typeName.text) || strings.HasPrefix(s.text[typeName.End:], " =")) {
			s.next()
		}
	}
	if s.peek().is("=") {
		s.next()
	}
	s.hideAssigned()
}

// isStep knows the first words that are a slip away from `secret`.
func isStep(word string) bool { return word == "select" || word == "socket" }

func isTypeName(word string) bool {
	return slices.Contains([]string{"string", "number", "boolean", "list", "object", "any"}, word)
}

// hideAssigned hides the value of a declaration or a setting. One that lacks its quotes is hidden to the end of the line.
func (s *secretScanner) hideAssigned() {
	first := s.peek()
	rest := s.text[first.End:]
	isCall := first.isWord() && (strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "`"))
	if first.quoted || isCall || first.is("[") || first.is("{") {
		s.hideLiterals()
		// A quote inside the text ends it early, and what follows is still the secret.
		first = s.peek()
		if first.Start != s.at || first.is("}") || first.is(",") {
			return
		}
	}
	if first.is("\n") || first.is("#") && first.Start > s.at || first.is("}") || first.is("null") {
		return
	}
	line := s.text[first.Start:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	s.at = first.Start + len(line)
	s.found = append(s.found, Span{first.Start, first.Start + len(strings.TrimRight(line, " \t"))})
}

// hideLiterals hides the texts and numbers of one value, but for the name of an environment variable.
func (s *secretScanner) hideLiterals() {
	depth := 0
	var last, beforeLast token
	for {
		t := s.peek()
		closes := t.is(")") || t.is("]") || t.is("}")
		ends := closes || t.is(",") || t.is("\n") || t.is("#") || last.quoted && t.Start == last.End
		if t.Start == t.End || depth == 0 && ends {
			return
		}
		s.next()
		switch {
		case closes:
			depth--
		case t.is("(") || t.is("[") || t.is("{"):
			depth++
		case t.quoted && last.is("(") && beforeLast.is("env"):
		case t.quoted || t.isNumber():
			s.hideText(t)
		}
		beforeLast, last = last, t
	}
}

// hideText leaves out the holes of a text, which hold names.
func (s *secretScanner) hideText(t token) {
	opening, closing := "{{", "}}"
	if s.toml {
		opening, closing = "${", "}"
	}
	at := t.inner.Start
	for {
		before, after, _ := strings.Cut(s.text[at:t.inner.End], opening)
		hole, _, closed := strings.Cut(after, closing)
		if !closed {
			s.found = append(s.found, Span{at, t.inner.End})
			return
		}
		s.found = append(s.found, Span{at, at + len(before)})
		at += len(before) + len(opening) + len(hole) + len(closing)
	}
}

// settings hides every value in the tables of seq.toml that may hold a secret.
func (s *secretScanner) settings() {
	holdsSecrets := func(t token) bool { return t.is("vars") || t.is("headers") || t.is("auth") }
	var inHeader, inTable, onLine bool
	s.eachToken(func(before, t token) {
		switch {
		case t.is("\n"):
			inHeader, onLine = false, false
		case t.is("[") && before.is("\n"):
			inHeader, inTable = true, false
		case inHeader:
			inTable = holdsSecrets(t) || t.is("env") && before.is(".") || inTable && t.is("]")
		case holdsSecrets(t):
			onLine = true
		case (t.is("=") || t.is(":")) && (inTable || onLine):
			s.hideAssigned()
		}
	})
}

func (s *secretScanner) use(before, t token) {
	if t.quoted {
		s.hideUserInfo(t)
	}
	if startsStatement(before) && (t.is("fill") || t.is("type")) {
		s.typedPassword()
		return
	}
	if !t.quoted && !t.isWord() {
		return
	}
	if sign := s.peek(); !sign.is(":") && !sign.is("=") || strings.HasPrefix(s.text[sign.Start:], "==") || !s.isSecret(t.text) {
		return
	}
	s.next()
	switch value := s.peek(); {
	case s.toml:
		s.hideAssigned()
	case value.quoted, value.isNumber(), value.is("env"), s.names[t.text] && (value.is("[") || value.is("{")):
		s.hideLiterals()
	}
}

// typedPassword hides the text of a `fill` or a `type` whose target speaks of a password.
func (s *secretScanner) typedPassword() {
	start, depth := s.at, 0
	for t := s.next(); t.Start < t.End && !t.is("\n"); t = s.next() {
		if t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
		// Without its comma, the text follows the target at once.
		targetEnds := t.is(",") || (t.quoted || t.is(")")) && s.peek().quoted
		if depth > 0 || !targetEnds {
			continue
		}
		if strings.Contains(strings.ToLower(s.text[start:t.End]), "passw") {
			s.hideLiterals()
			return
		}
		break
	}
	s.at = start
}

func (s *secretScanner) hideUserInfo(t token) {
	before, rest, found := strings.Cut(t.text, "://")
	if !found {
		return
	}
	authority, _, _ := strings.Cut(rest, "/")
	colon, at := strings.Index(authority, ":"), strings.LastIndex(authority, "@")
	if colon >= 0 && colon < at {
		start := t.inner.Start + len(before) + len("://")
		s.hideText(token{inner: Span{start + colon + 1, start + at}})
	}
}

var secretEndings = []string{"password", "passwd", "passphrase", "secret", "token", "apikey", "authorization"}

// isSecret reports whether a name is a secret's, a slip for one, or what credentials are usually called.
func (s *secretScanner) isSecret(name string) bool {
	const mostCompared = 1000
	verdict, known := s.verdicts[name]
	if known {
		return verdict
	}
	folded := fold(name)
	verdict = s.names[name] || slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(folded, ending) })
	if !verdict && len(s.verdicts) < mostCompared && len(s.names) < mostCompared {
		verdict = Nearest(name, append(slices.Collect(maps.Keys(s.names)), "password")) != ""
	}
	s.verdicts[name] = verdict
	return verdict
}
