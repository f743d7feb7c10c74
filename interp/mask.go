package interp

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"seq/interp/value"
	"seq/lang/diag"
)

const (
	// A text of fewer than distinctive characters turns up by chance in others.
	distinctive = 6
	// A part of a secret of fewer than telling characters gives nothing away.
	telling = 4
	// separators are what a field puts between the characters of a card or telephone number, and takes out of them.
	separators = " \u00a0-./()"
	// gap matches what a field may have put between two characters, also as a URL spells it.
	gap = `(?:[\s\x{a0}./()+-]|%20|%2[89F]){0,3}`
)

func (s *secrets) mask(text string) string {
	if s == nil {
		return text
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.known) == 0 {
		return text
	}
	if s.pattern == nil {
		s.pattern = secretPattern(s.known)
	}
	text = s.pattern.ReplaceAllLiteralString(text, diag.Masked)
	for _, each := range s.known {
		text = maskBeginning(text, each.text)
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
	case value.Undefined:
		return value.Undefined{Why: s.mask(v.Why)}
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

// secretPattern matches each secret in any case, spaced out or not, with each of its characters written in any
// of the ways that a URL, JSON or HTML has for it. Encoders differ in which characters they escape.
func secretPattern(known []secret) *regexp.Regexp {
	longestFirst := slices.SortedFunc(slices.Values(known), func(a, b secret) int { return cmp.Compare(len(b.text), len(a.text)) })
	var forms []string
	for _, each := range longestFirst {
		forms = append(forms, each.form())
		if len(each.text) >= distinctive {
			forms = append(forms, base64Forms(each.text)...)
		}
	}
	pattern, err := regexp.Compile("(?i)" + strings.Join(forms, "|"))
	if err != nil {
		// Only a secret of megabytes is too much for a pattern, and then nothing is safe to show.
		return regexp.MustCompile(`(?s).+`)
	}
	return pattern
}

// base64Symbols allows for the URL alphabet, and for the standard one in a URL.
var base64Symbols = strings.NewReplacer("+", `(?:[+-]|%2B)`, "/", `(?:[/_]|%2F)`)

// base64Forms match a text in base64, by itself or within a longer one such as a basic authorization's.
// Its spelling depends on its place among each three bytes, and the symbols at its ends on its neighbours too.
func base64Forms(text string) []string {
	forms := []string{base64Symbols.Replace(base64.RawStdEncoding.EncodeToString([]byte(text)))}
	for before := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, before), text...))
		first, end := (before*8+5)/6, (before+len(text))*8/6
		forms = append(forms, base64Symbols.Replace(encoded[first:end]))
	}
	return forms
}

// longestSpaced is the length of the longest text that a field is thought to space out.
const longestSpaced = 64

func (s secret) form() string {
	text := strings.TrimSpace(s.text)
	var characters []string
	if kept := significant(text); len(kept) >= telling && len(text) <= longestSpaced {
		for _, r := range kept {
			characters = append(characters, spellings(r))
		}
	}
	var exact strings.Builder
	for _, r := range text {
		exact.WriteString(spellings(r))
	}
	form := exact.String()
	// Short words are not spaced out, and would be found across the words of a sentence.
	if len(characters) >= distinctive || characters != nil && !isLetters(text) {
		form += "|" + strings.Join(characters, gap)
	}
	// Nobody asked for a wrong password such as "x" to be hidden inside every word.
	if s.undeclared && len(text) < distinctive && wordPattern.MatchString(text) {
		return `\b(?:` + form + `)\b`
	}
	return form
}

var wordPattern = regexp.MustCompile(`^\w+$`)

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

func significant(text string) []rune { return slices.DeleteFunc([]rune(text), isSeparator) }

func isLetters(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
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

// maskBeginning hides the start of a secret that a field or a message has cut short, spaced out or not.
func maskBeginning(text, secret string) string {
	wanted := significant(secret)
	if len(wanted) <= telling {
		return text
	}
	first := string([]rune{unicode.ToLower(wanted[0]), unicode.ToUpper(wanted[0])})
	var out strings.Builder
	written := 0
	for from := 0; ; {
		offset := strings.IndexAny(text[from:], first)
		if offset < 0 {
			return out.String() + text[written:]
		}
		start := from + offset
		length, matched := matchBeginning(text[start:], wanted)
		from = start + max(length, 1)
		if matched >= telling && givesAway(text[:start], text[start:from], text[from:], secret) {
			out.WriteString(text[written:start] + diag.Masked)
			written = from
		}
	}
}

// matchBeginning returns how many bytes of the text spell how many of the wanted characters.
func matchBeginning(text string, wanted []rune) (length, matched int) {
	for at, r := range text {
		switch {
		case matched < len(wanted) && unicode.ToLower(r) == unicode.ToLower(wanted[matched]):
			matched++
			length = at + utf8.RuneLen(r)
		case !isSeparator(r) && r != '+' || at-length >= 3:
			return length, matched
		}
	}
	return length, matched
}

// givesAway tells the beginning of a secret from a word that only happens to begin it, by what stands around it.
func givesAway(before, found, after, secret string) bool {
	if isLetters(found) && !strings.HasPrefix(secret, found) {
		return false
	}
	after = strings.TrimLeft(after, " -")
	isValue := before == "" || strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "=") || strings.HasSuffix(before, ": ")
	endsValue := after == "" || strings.ContainsAny(after[:1], "\"&\n\\")
	if strings.HasPrefix(after, "…") || isValue && endsValue {
		return true
	}
	// A secret that is an address begins as many others do.
	return len(found) >= distinctive && !isLetters(string(significant(found))) && !strings.Contains(found, "://")
}
