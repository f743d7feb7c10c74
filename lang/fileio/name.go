package fileio

import (
	"strings"
	"unicode"
)

// SafeName turns any text into one short file name that stays in its folder on every system.
func SafeName(text string) string {
	const longest = 60
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	name := []rune(strings.Join(words, "-"))
	if len(name) == 0 {
		return "unnamed"
	}
	return string(name[:min(len(name), longest)])
}
