package jsregex

import (
	"iter"
	"regexp"
	"strconv"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// Match is one match in a text. Start and End count bytes.
type Match struct {
	Start, End int
	found      *regexp2.Match
}

// All yields the matches in a text, as the flag g does. The time limit holds for them all together, and an error ends them.
func (r *Regex) All(text string) iter.Seq2[Match, error] {
	return func(yield func(Match, error) bool) {
		deadline := time.Now().Add(matchLimit)
		found, err := r.compiled.FindStringMatch(text)
		for err == nil && found != nil && time.Now().Before(deadline) {
			start, length := found.ByteRange()
			if !yield(Match{Start: start, End: start + length, found: found}, nil) {
				return
			}
			found, err = r.compiled.FindNextMatch(found)
		}
		if err != nil || found != nil {
			yield(Match{}, errTooSlow)
		}
	}
}

var reference = regexp.MustCompile(`\$(?:[$&]|\d\d?|<[^>]*>)`)

// Expand yields the pieces of a replacement, with `$1`, `$<name>`, `$&` and `$$` read as JavaScript reads them.
func (m Match) Expand(replacement string) iter.Seq[string] {
	return func(yield func(string) bool) {
		from := 0
		for _, at := range reference.FindAllStringIndex(replacement, -1) {
			if !yield(replacement[from:at[0]]) || !yield(m.referred(replacement[at[0]+1:at[1]])) {
				return
			}
			from = at[1]
		}
		yield(replacement[from:])
	}
}

// referred returns what the text after a dollar sign stands for. A group that the regex lacks stands for itself.
func (m Match) referred(name string) string {
	switch name[0] {
	case '$':
		return "$"
	case '&':
		return m.found.String()
	case '<':
		if group := m.found.GroupByName(name[1 : len(name)-1]); group != nil {
			return group.String()
		}
		return "$" + name
	}
	// With fewer than twelve groups, $12 is the first and then a 2.
	for digits := len(name); digits > 0; digits-- {
		number, _ := strconv.Atoi(name[:digits])
		if number > 0 && number < m.found.GroupCount() {
			return m.found.GroupByNumber(number).String() + name[digits:]
		}
	}
	return "$" + name
}
