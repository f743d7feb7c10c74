package interp

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"seq/interp/value"
	"seq/lang/ir"
)

// masked is what stands in a secret's place.
const masked = "••••••"

// secrets is the texts that no output may show. Reports read it while the run goes on.
type secrets struct {
	mu      sync.Mutex
	texts   []string
	pattern *regexp.Regexp
}

// addWritten takes note of the secrets that stand in the source, before any step can show its own text.
func (s *secrets) addWritten(sequences []*ir.Sequence, resolver ir.Resolver) {
	addArgs := func(callee *ir.Sequence, args ir.Args) {
		for _, arg := range args {
			if param := callee.Param(arg.Name.Text); param != nil && param.Secret {
				s.addLiteral(arg.Value)
			}
		}
	}
	for _, sequence := range sequences {
		for _, param := range sequence.Params {
			if param.Secret {
				s.addLiteral(param.Default)
			}
		}
		givens := slices.Clone(sequence.Givens)
		for _, browser := range sequence.Browsers {
			if browser.Given != nil {
				givens = append(givens, browser.Given)
			}
		}
		for _, given := range givens {
			if callee := resolver.Resolve(sequence.File, given.Name.Text); callee != nil {
				addArgs(callee, given.Args)
			}
		}
		ir.Inspect(sequence.Examples, func(e ir.Expr) bool {
			row, isRow := e.(*ir.Object)
			if isRow {
				addArgs(sequence, row.Fields)
			}
			return !isRow
		})
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			if run, ok := step.(*ir.Run); ok {
				if callee := resolver.Resolve(sequence.File, run.Name.Text); callee != nil {
					addArgs(callee, run.Args)
				}
			}
		}
	}
}

func (s *secrets) addLiteral(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Literal:
		s.addValue(e.Value)
	case *ir.List:
		for _, item := range e.Items {
			s.addLiteral(item)
		}
	case *ir.Object:
		for _, field := range e.Fields {
			s.addLiteral(field.Value)
		}
	case *ir.Apply:
		if name, ok := ir.Text(e.Args.Get("name")); ok && e.Name.Text == "env" {
			s.add(os.Getenv(name))
		}
		s.addLiteral(e.Args.Get("default"))
	}
}

func (s *secrets) addValue(v value.Value) {
	switch v := v.(type) {
	case nil, bool:
	case []value.Value:
		for _, item := range v {
			s.addValue(item)
		}
	case *value.Object:
		for _, item := range v.All() {
			s.addValue(item)
		}
	default:
		s.add(value.Text(v))
	}
}

func (s *secrets) add(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text = strings.ToValidUTF8(text, "\ufffd"); strings.TrimSpace(text) != "" && !slices.Contains(s.texts, text) {
		s.texts, s.pattern = append(s.texts, text), nil
	}
}

func (s *secrets) all() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.texts)
}

func (s *secrets) mask(text string) string {
	if s == nil {
		return text
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.texts) == 0 {
		return text
	}
	if s.pattern == nil {
		s.pattern = secretPattern(s.texts)
	}
	text = s.pattern.ReplaceAllLiteralString(text, masked)
	for _, secret := range s.texts {
		text = maskBeginning(text, secret)
	}
	return text
}

func (s *secrets) maskValue(v value.Value) value.Value {
	if len(s.all()) == 0 {
		return v
	}
	switch v := v.(type) {
	case nil, bool:
		return v
	case []value.Value:
		items := make([]value.Value, len(v))
		for i, item := range v {
			items[i] = s.maskValue(item)
		}
		return items
	case *value.Object:
		object := value.NewObject()
		for key, item := range v.All() {
			object.Set(s.mask(key), s.maskValue(item))
		}
		return object
	}
	if text := value.Text(v); s.mask(text) != text {
		return s.mask(text)
	}
	return v
}

// secretPattern matches each secret in any case, with each of its characters written in any of the
// ways that a URL, JSON or HTML has for it. Encoders differ in which characters they escape.
func secretPattern(texts []string) *regexp.Regexp {
	longestFirst := slices.SortedFunc(slices.Values(texts), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var forms []string
	for _, text := range longestFirst {
		var form strings.Builder
		for _, r := range strings.TrimSpace(text) {
			form.WriteString(spellings(r))
		}
		forms = append(forms, form.String())
		if len(text) >= 6 {
			forms = append(forms, regexp.QuoteMeta(base64.RawStdEncoding.EncodeToString([]byte(text))))
		}
	}
	pattern, err := regexp.Compile("(?i)" + strings.Join(forms, "|"))
	if err != nil {
		// Only a secret of megabytes is too much for a pattern, and then nothing is safe to show.
		return regexp.MustCompile(`(?s).+`)
	}
	return pattern
}

func spellings(r rune) string {
	char := string(r)
	if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return char
	}
	var percent strings.Builder
	for _, b := range []byte(char) {
		percent.WriteString("%" + strconv.FormatInt(int64(b)+0x100, 16)[1:])
	}
	inJSON := strings.Trim(string(value.JSON(char)), `"`)
	if r == '"' {
		inJSON = `\"`
	}
	ways := []string{
		strings.ReplaceAll(percent.String(), "%", "%25"), percent.String(), strings.ReplaceAll(inJSON, `\`, `\\`), `\` + inJSON, inJSON,
		asciiEscape(r), html.EscapeString(char), "&#" + strconv.Itoa(int(r)) + ";", url.QueryEscape(char), char,
	}
	if r == '"' {
		ways = slices.Insert(ways, 0, `\\\"`, "&quot;")
	}
	for i, way := range ways {
		ways[i] = regexp.QuoteMeta(way)
	}
	if unicode.IsSpace(r) {
		return "(?:" + strings.Join(ways, "|") + `|\s|\+|%2B|)`
	}
	return "(?:" + strings.Join(ways, "|") + ")"
}

func asciiEscape(r rune) string {
	unit := func(r rune) string { return `\u` + strconv.FormatInt(int64(r)+0x10000, 16)[1:] }
	if r > 0xffff {
		return unit(0xd800+(r-0x10000)>>10) + unit(0xdc00+(r-0x10000)&0x3ff)
	}
	return unit(r)
}

// maskBeginning hides the start of a secret that a field or a message has cut short.
func maskBeginning(text, secret string) string {
	const shortest = 4
	if len(secret) <= shortest {
		return text
	}
	var out strings.Builder
	for {
		at := strings.Index(text, secret[:shortest])
		if at < 0 {
			return out.String() + text
		}
		end := at
		for end < len(text) && end-at < len(secret) && text[end] == secret[end-at] {
			end++
		}
		rest := text[end:]
		if strings.HasPrefix(rest, "…") || strings.HasPrefix(rest, `"`) && strings.HasSuffix(text[:at], `"`) {
			out.WriteString(text[:at] + masked)
		} else {
			out.WriteString(text[:end])
		}
		text = rest
	}
}

// KeepSecretsOf masks another run's secrets in this one too. Any goroutine may call it.
func (sc *Scope) KeepSecretsOf(other *Scope) {
	for _, secret := range other.session.secrets.all() {
		sc.session.secrets.add(secret)
	}
}

// KeepSecretsIn masks the secrets that are written in a sequence, or in what it calls.
func (sc *Scope) KeepSecretsIn(sequence *ir.Sequence, resolver ir.Resolver) {
	sc.session.secrets.addWritten(ir.Reachable(resolver, sequence), resolver)
}

// MaskOf returns what hides the secrets that are written in a sequence, or in what it calls.
func MaskOf(sequence *ir.Sequence, resolver ir.Resolver) func(string) string {
	written := &secrets{}
	written.addWritten(ir.Reachable(resolver, sequence), resolver)
	return written.mask
}
