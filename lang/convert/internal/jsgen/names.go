package jsgen

import (
	"strconv"
	"strings"
	"unicode"
)

// keywords cannot name a variable in a module.
var keywords = wordSet(`arguments await break case catch class const continue debugger default delete do else enum eval
	export extends false finally for function if implements import in instanceof interface let new null package private
	protected public return static super switch this throw true try typeof var void while with yield`)

// builtins are names that generated code relies on.
var builtins = wordSet(`undefined NaN Infinity async of page _ JSON Error RegExp Record Promise process console require exports module`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func inIdentifier(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || r >= '0' && r <= '9'
}

// isIdentifier reports whether name may follow a dot.
func isIdentifier(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool { return !inIdentifier(r) })
}

// CamelCase makes an identifier of any name: "sign-in" becomes signIn.
func CamelCase(name string) string {
	var out strings.Builder
	for i, word := range strings.FieldsFunc(name, func(r rune) bool { return !inIdentifier(r) }) {
		letters := []rune(word)
		if i > 0 {
			letters[0] = unicode.ToUpper(letters[0])
		}
		out.WriteString(string(letters))
	}
	if !isIdentifier(out.String()) {
		return "_" + out.String()
	}
	return out.String()
}

// KebabCase gives the name that a function or a test has in seq: signIn becomes sign-in.
func KebabCase(name string) string {
	letters := []rune(name)
	var spaced strings.Builder
	for i, r := range letters {
		endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(letters[i-1]) || endsAcronym) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Join(strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

// names gives each thing in a file an identifier of its own.
type names struct {
	reserved, taken map[string]bool
	given           map[any]string
}

// newNames makes a set of names that avoids the reserved ones, and JavaScript's own.
func newNames(reserved map[string]bool) *names {
	return &names{reserved: reserved, taken: map[string]bool{}, given: map[any]string{}}
}

// of returns the identifier of the thing that key stands for, making one from name at the first call.
func (n *names) of(key any, name string) string {
	if ident, ok := n.given[key]; ok {
		return ident
	}
	base := CamelCase(name)
	ident := base
	for i := 2; n.taken[ident] || n.reserved[ident] || keywords[ident] || builtins[ident]; i++ {
		ident = base + strconv.Itoa(i)
	}
	n.taken[ident], n.given[key] = true, ident
	return ident
}
