package store

import (
	"path/filepath"
	"slices"
	"strings"

	"seq/interp/live"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// Change gives the new .seq text of the file that holds a sequence.
type Change func(*ir.Sequence) (string, error)

// Edit makes changes, in turn, to a sequence in memory and in its file. If they would give it a
// mistake, nothing is touched. With a new name, they go to an unsaved copy.
func (s *Store) Edit(o *Opened, newName string, changes ...Change) (Entry, error) {
	entry := o.Entry
	if live.IsJSON(entry.Path) {
		// JSON is changed as the .seq text that means the same, with one step for each command.
		entry.Path, entry.Text = strings.TrimSuffix(entry.Path, filepath.Ext(entry.Path))+".unsaved.seq", ir.Print(o.File.IR)
	}
	if newName != "" {
		entry = s.copyOf(o, newName)
	}
	draft := s.Open(entry)
	before := draft.errors()
	for _, change := range changes {
		var err error
		entry.Text, err = change(draft.Sequence)
		if err != nil {
			return entry, err
		}
		draft = s.Open(entry)
	}
	added := slices.DeleteFunc(draft.errors(), func(d diag.Diagnostic) bool {
		return slices.ContainsFunc(before, func(old diag.Diagnostic) bool { return old.Code == d.Code && old.Message == d.Message })
	})
	if len(added) > 0 {
		return entry, &live.Mistakes{Diagnostics: added}
	}
	if newName != "" || o.Path == "" {
		return s.Keep(entry), nil
	}
	return s.writeBack(o, draft)
}

// copyOf gives a sequence another name. The helpers of its file come along; the other sequences do not.
func (s *Store) copyOf(o *Opened, name string) Entry {
	source := o.File.Source
	if live.IsJSON(o.Path) {
		renamed := *o.Sequence
		renamed.Name.Text = name
		if renamed.Meta != nil {
			isID := func(field ir.Arg) bool { return field.Name.Text == "id" }
			renamed.Meta = &ir.Object{Fields: slices.DeleteFunc(slices.Clone(renamed.Meta.Fields), isID)}
		}
		return Entry{Name: name, Text: ir.Print(&ir.File{Source: source, Sequences: []*ir.Sequence{&renamed}})}
	}
	own := o.Sequence
	texts := []string{source.Text[own.Span.Start:own.Name.Span.Start] + live.Spell(name) + source.Text[own.Name.Span.End:own.Span.End]}
	for _, called := range ir.Reachable(o.Loader, own)[1:] {
		if called.File == own.File && called.Helper {
			texts = append(texts, source.Slice(called.Span))
		}
	}
	return Entry{Name: name, Text: strings.Join(texts, "\n\n") + "\n"}
}

func (s *Store) writeBack(o, draft *Opened) (Entry, error) {
	entry := o.Entry
	entry.Text = draft.Text
	if live.IsJSON(o.Path) {
		files, err := s.asJSON(draft, []*ir.Sequence{draft.Sequence}, o.Path)
		if err != nil {
			return entry, err
		}
		entry.Text = string(files[0].text)
		for _, block := range files[1:] {
			if err := fileio.WriteAtomic(block.path, block.text); err != nil {
				return entry, err
			}
		}
	}
	if err := live.Replace(diag.NewSource(o.Path, o.Text), entry.Text); err != nil {
		return entry, err
	}
	return s.Keep(entry), nil
}

// InsertAfter is the change that adds steps after the top-level step of that number; 0 puts them first.
func InsertAfter(number int, steps []string) Change {
	return func(sequence *ir.Sequence) (string, error) {
		if number < len(sequence.Steps) {
			return live.InsertSteps(sequence, sequence.Steps[number], steps)
		}
		return live.InsertSteps(sequence, nil, steps)
	}
}

// Pin is the change that sends each of the chosen top-level steps to a connection by name.
func Pin(connection string, chosen func(ir.Step) bool) Change {
	return func(sequence *ir.Sequence) (string, error) {
		var edits []diag.Edit
		for _, step := range slices.Concat(sequence.Steps, sequence.Teardown) {
			if span := step.Info().Span; chosen(step) {
				edits = append(edits, diag.Edit{Span: span, Text: live.On(connection, sequence.File.Source.Slice(span))})
			}
		}
		return live.Rewrite(sequence.File.Source, edits...)
	}
}

// Declare is the change that puts lines in place of all the declarations that begin with a keyword.
func Declare(keyword string, lines []string) Change {
	return func(sequence *ir.Sequence) (string, error) {
		source := sequence.File.Source
		tree, _ := syntax.Parse(source)
		statements := live.Statements(tree, sequence)
		var edits []diag.Edit
		for _, statement := range statements {
			if statement.Kind == keyword {
				edits = append(edits, diag.Edit{Span: wholeLines(source, statement.Span)})
			}
		}
		at, like := afterDeclarations(sequence, statements)
		if len(edits) > 0 {
			at = edits[0].Span.Start
		}
		if len(lines) > 0 {
			edits = slices.Insert(edits, 0, live.InsertionAt(source, at, like, lines))
		}
		return live.Rewrite(source, edits...)
	}
}

// afterDeclarations returns where a further declaration goes, and a place that is indented as it should be.
func afterDeclarations(sequence *ir.Sequence, statements []*syntax.Statement) (at, like int) {
	source := sequence.File.Source
	declared := len(statements) - len(sequence.Steps)
	if sequence.Teardown != nil {
		declared--
	}
	end := sequence.Name.Span.End + strings.IndexByte(source.Text[sequence.Name.Span.End:], '{') + 1
	if declared > 0 {
		end = statements[declared-1].Span.End
	}
	like = -1
	if len(statements) > 0 {
		like = statements[0].Span.Start
	}
	return live.EndOfStatement(source, end), like
}

// wholeLines widens a statement to its lines, if it has them to itself.
func wholeLines(source *diag.Source, span diag.Span) diag.Span {
	first, last := source.Line(span.Start), source.Line(span.End)
	lines := diag.Span{Start: source.LineSpan(first).Start, End: source.LineSpan(last + 1).Start}
	if strings.TrimSpace(source.Slice(lines)) == source.Slice(span) {
		return lines
	}
	return span
}
