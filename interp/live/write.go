package live

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// NewSequence spells a sequence that is made of these lines: declarations first, then steps.
func NewSequence(name string, declarations, steps []string) string {
	var sections []string
	for _, lines := range [][]string{declarations, steps} {
		if len(lines) > 0 {
			sections = append(sections, indented(lines, "  ", "\n"))
		}
	}
	return "sequence " + Spell(name) + " {\n" + strings.Join(sections, "\n") + "}\n"
}

// Spell writes the name of a sequence, a browser or a tag: bare if it can be, else in quotes.
func Spell(name string) string {
	if syntax.IsName(name) {
		return name
	}
	return syntax.Quote(name)
}

// On spells steps that go to a named browser or tab.
func On(name string, steps ...string) string {
	return "on " + Spell(name) + " {\n" + indented(steps, "  ", "\n") + "}"
}

// indented joins statements as whole lines. The lines inside JavaScript are part of its value, and stay as they are.
func indented(statements []string, indent, lineEnd string) string {
	var out strings.Builder
	for _, text := range statements {
		tokens := syntax.Tokens(diag.NewSource("", text))
		at := 0
		for line := range strings.Lines(text + "\n") {
			inScript := func(offset int) bool {
				return slices.ContainsFunc(tokens, func(t syntax.Token) bool { return t.Kind == syntax.KindJS && t.Start < offset && offset < t.End() })
			}
			if !inScript(at) && line != "\n" {
				out.WriteString(indent)
			}
			at += len(line)
			if !inScript(at - 1) {
				line = strings.TrimRight(line, "\r\n") + lineEnd
			}
			out.WriteString(line)
		}
	}
	return out.String()
}

// InsertSteps returns the text of a sequence's file with steps added above one of its steps or,
// without one, after its last. Everything else stays as it was written.
func InsertSteps(sequence *ir.Sequence, above ir.Step, steps []string) (string, error) {
	at, like := placeAbove(sequence, above)
	return Rewrite(sequence.File.Source, InsertionAt(sequence.File.Source, at, like, steps))
}

// placeAbove returns the offset above a step or, without one, after the last; and that of a line to indent as.
func placeAbove(sequence *ir.Sequence, above ir.Step) (at, like int) {
	source := sequence.File.Source
	tree, _ := syntax.Parse(source)
	switch {
	case above != nil:
		like = above.Info().Span.Start
		at = startOfComments(source, tree, like)
	case len(sequence.Steps) > 0:
		last := sequence.Steps[len(sequence.Steps)-1].Info().Span
		at, like = EndOfStatement(source, last.End), last.Start
	default:
		at, like = sequence.Span.End-1, -1
		for _, statement := range Statements(tree, sequence) {
			if statement.Kind == "teardown" {
				at = startOfComments(source, tree, statement.Span.Start)
			}
		}
	}
	return at, like
}

// Statements returns the declarations, steps and teardown of a sequence in the tree of its file.
func Statements(tree *syntax.Tree, sequence *ir.Sequence) []*syntax.Statement {
	for _, statement := range tree.Statements {
		if statement.Span.Contains(sequence.Name.Span.Start) {
			return statement.Steps()
		}
	}
	return nil
}

// InsertionAt returns the edit that puts statements on lines of their own at an offset. They are
// indented as the line at the offset `like` is, or by one level if that is negative.
func InsertionAt(source *diag.Source, at, like int, statements []string) diag.Edit {
	lineEnd, indent := "\n", "  "
	if strings.Contains(source.Text, "\r\n") {
		lineEnd = "\r\n"
	}
	if like >= 0 {
		line := source.Slice(source.LineSpan(source.Line(like)))
		indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	text := indented(statements, indent, lineEnd)
	if start := source.LineSpan(source.Line(at)).Start; strings.TrimSpace(source.Text[start:at]) == "" {
		at = start
	} else {
		text = lineEnd + text
	}
	return diag.Edit{Span: diag.Span{Start: at, End: at}, Text: text}
}

// startOfComments returns where the comment lines directly above a statement start, or else the statement.
func startOfComments(source *diag.Source, tree *syntax.Tree, statement int) int {
	if start := source.LineSpan(source.Line(statement)).Start; strings.TrimSpace(source.Text[start:statement]) != "" {
		return statement
	}
	for _, comment := range slices.Backward(tree.Comments) {
		if comment.OwnLine && source.Line(comment.Span.Start) == source.Line(statement)-1 {
			statement = comment.Span.Start
		}
	}
	return statement
}

// EndOfStatement returns the start of the next line, unless more than a comment follows on this one.
func EndOfStatement(source *diag.Source, end int) int {
	line := source.Line(end)
	if rest := strings.TrimSpace(source.Text[end:source.LineSpan(line).End]); rest == "" || rest[0] == '#' {
		return source.LineSpan(line + 1).Start
	}
	return end
}

// Rewrite applies edits, which are in the order of the text. A file that was in the formatter's style stays in it.
func Rewrite(source *diag.Source, edits ...diag.Edit) (string, error) {
	text := source.Text
	for _, edit := range slices.Backward(edits) {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	formatted, mistakes := syntax.Format(diag.NewSource(source.Path, text))
	if diag.HasErrors(mistakes) {
		return "", fmt.Errorf("the change does not fit at that place in %s: %s", source.Path, mistakes[0].Message)
	}
	if before, _ := syntax.Format(source); before == source.Text {
		return formatted, nil
	}
	return text, nil
}

// Replace writes a new text over a file, in the encoding that it has, unless it has changed since it was read.
func Replace(read *diag.Source, text string) error {
	current, encoding, err := fileio.ReadSource(read.Path)
	if err != nil {
		return err
	}
	if current.Text != read.Text {
		return fmt.Errorf("%s has changed meanwhile, and was left as it is", read.Path)
	}
	return fileio.WriteAtomic(read.Path, encoding.Encode(text))
}

// IsJSON reports whether a file holds JSON rather than .seq text.
func IsJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// Append adds a new sequence to a file, which is made if need be.
func Append(path, name string, declarations, steps []string) error {
	text := NewSequence(name, declarations, steps)
	source, _, err := fileio.ReadSource(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fileio.WriteAtomic(path, []byte(text))
	}
	if err != nil {
		return err
	}
	if file, _ := ir.Parse(source, nil); file.Named(name) != nil {
		return fmt.Errorf("%s has a sequence named `%s` already", path, name)
	}
	if strings.TrimSpace(source.Text) != "" {
		text = strings.Repeat("\n", 2-strings.Count(source.Text[len(source.Text)-1:], "\n")) + text
	}
	if strings.Contains(source.Text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return Replace(source, source.Text+text)
}
