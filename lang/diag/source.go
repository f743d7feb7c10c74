package diag

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Span is a half-open range of byte offsets in a Source's text.
type Span struct{ Start, End int }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// Contains reports whether offset is inside s or touches its end.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset <= s.End }

// Position is a place as people count it: both from 1, the column in characters.
type Position struct{ Line, Column int }

// Source is the text of one file, as UTF-8 without a byte order mark.
// Line ends stay as they were saved, so that offsets agree with an editor's.
type Source struct {
	Path string
	Text string

	index      sync.Once
	lineStarts []int
	secrets    secrets
}

// NewSource names a text.
func NewSource(path, text string) *Source { return &Source{Path: path, Text: text} }

func (s *Source) starts() []int {
	s.index.Do(func() {
		s.lineStarts = append(make([]int, 0, strings.Count(s.Text, "\n")+1), 0)
		for i := range len(s.Text) {
			if s.Text[i] == '\n' || s.Text[i] == '\r' && !strings.HasPrefix(s.Text[i+1:], "\n") {
				s.lineStarts = append(s.lineStarts, i+1)
			}
		}
	})
	return s.lineStarts
}

func (s *Source) clamp(offset int) int { return min(max(offset, 0), len(s.Text)) }

// Line returns the number of the line that holds offset.
func (s *Source) Line(offset int) int { return sort.SearchInts(s.starts(), s.clamp(offset)+1) }

// Position returns the line and column of offset.
func (s *Source) Position(offset int) Position {
	line := s.Line(offset)
	return Position{line, utf8.RuneCountInString(s.Text[s.starts()[line-1]:s.clamp(offset)]) + 1}
}

// LineSpan returns the span of a line without its line end. A line past the last is empty.
func (s *Source) LineSpan(line int) Span {
	starts := s.starts()
	if line > len(starts) {
		return Span{len(s.Text), len(s.Text)}
	}
	line = max(line, 1)
	start, end := starts[line-1], len(s.Text)
	if line < len(starts) {
		end = starts[line]
	}
	return Span{start, start + len(strings.TrimRight(s.Text[start:end], "\r\n"))}
}

// Slice returns the text of a span.
func (s *Source) Slice(span Span) string {
	start := s.clamp(span.Start)
	return s.Text[start:max(start, s.clamp(span.End))]
}
