package lsp

import (
	"math"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"seq/lang/diag"
	"seq/lsp/internal/assist"
)

// mapper converts between a source's byte offsets and the editor's positions.
type mapper struct {
	src  *diag.Source
	utf8 bool
	// last and lastColumn remember the latest conversion, so that those along one line take linear time.
	last, lastColumn int
}

func (s *server) mapper(src *diag.Source) *mapper { return &mapper{src: src, utf8: s.editor.utf8} }

func toUint(n int) uint32 { return uint32(min(max(n, 0), math.MaxInt32)) } //nolint:gosec // It is clamped.

// width returns how many of the editor's units a character takes.
func (m *mapper) width(r rune, size int) int {
	if m.utf8 {
		return size
	}
	return utf16.RuneLen(r)
}

func (m *mapper) position(offset int) protocol.Position {
	line := m.src.Line(offset)
	whole := m.src.LineSpan(line)
	offset = min(max(offset, whole.Start), whole.End)
	if m.last < whole.Start || m.last > offset {
		m.last, m.lastColumn = whole.Start, 0
	}
	for m.last < offset {
		r, size := utf8.DecodeRuneInString(m.src.Text[m.last:])
		m.last, m.lastColumn = m.last+size, m.lastColumn+m.width(r, size)
	}
	return protocol.Position{Line: toUint(line - 1), Character: toUint(m.lastColumn)}
}

// offset takes a position past the end of its line for that end, and one inside a character for its start.
func (m *mapper) offset(position protocol.Position) int {
	line := m.src.LineSpan(int(position.Line) + 1)
	at, left := line.Start, int(position.Character)
	for at < line.End {
		r, size := utf8.DecodeRuneInString(m.src.Text[at:])
		left -= m.width(r, size)
		if left < 0 {
			break
		}
		at += size
	}
	return at
}

func (m *mapper) rangeOf(span diag.Span) protocol.Range {
	return protocol.Range{Start: m.position(span.Start), End: m.position(span.End)}
}

func (m *mapper) span(r protocol.Range) diag.Span {
	start, end := m.offset(r.Start), m.offset(r.End)
	return diag.Span{Start: min(start, end), End: max(start, end)}
}

func (m *mapper) edits(edits []diag.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: m.rangeOf(edit.Span), NewText: edit.Text}
	}
	return converted
}

func (s *server) location(at assist.Location) protocol.Location {
	return protocol.Location{URI: s.uriOf(at.Source.Path), Range: s.mapper(at.Source).rangeOf(at.Span)}
}
