package devharness

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"seq/lang/diag"
)

// placer finds the source of a stretch of a string's value.
type placer struct {
	whole diag.Span
	// offsets holds the source offset of each byte of the value; nil if the string has no escapes.
	offsets []int
}

func newPlacer(src *diag.Source, whole diag.Span) placer {
	p, raw := placer{whole: whole}, src.Slice(whole)
	if !strings.Contains(raw, `\`) {
		return p
	}
	for i := 1; i < len(raw); {
		written, meant := nextCharacter(raw[i:])
		for range meant {
			p.offsets = append(p.offsets, whole.Start+i)
		}
		i += written
	}
	return p
}

// nextCharacter returns how many bytes the first character of a valid JSON string takes as written, and in the value.
func nextCharacter(text string) (written, meant int) {
	switch {
	case text[0] != '\\':
		return 1, 1
	case !strings.HasPrefix(text, `\u`) || len(text) < 6:
		return 2, 1
	}
	unit, _ := strconv.ParseUint(text[2:6], 16, 16)
	if utf16.IsSurrogate(rune(unit)) {
		return 12, 4
	}
	return 6, utf8.RuneLen(rune(unit))
}

func (p placer) span(start, end int) diag.Span {
	switch {
	case p.offsets == nil && p.whole.Start+end < p.whole.End:
		return diag.Span{Start: p.whole.Start + 1 + start, End: p.whole.Start + 1 + end}
	case start <= end && end < len(p.offsets):
		return diag.Span{Start: p.offsets[start], End: p.offsets[end]}
	}
	return p.whole
}
