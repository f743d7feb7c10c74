package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/lang/convert"
	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// Destination says how and where to export.
type Destination struct {
	// Format is "sequence" (JSON), "seq", "playwright" or "puppeteer".
	Format string
	// Filename is a path below the format's folder; without one, the sequence's name gives it.
	Filename          string
	Global, Overwrite bool
}

type output struct {
	path string
	text []byte
}

// Export writes a sequence, with what it calls that could not be found from there, and returns the
// paths. Test code comes with the JSON. If any file is in the way, nothing is written.
func (s *Store) Export(o *Opened, to Destination) (written []string, err error) {
	saved := o.Path != "" && fileio.Exists(o.Path)
	if to.Format == "seq" && !to.Global && to.Filename == "" && saved && !live.IsJSON(o.Path) {
		return nil, fault.New(Conflict, "`%s` is saved as .seq already, in %s", o.Name, o.Path).WithNext("For a copy, give a `filename`.")
	}
	isCode := to.Format == "playwright" || to.Format == "puppeteer"
	files, err := s.sourceFiles(o, to)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		old, err := os.ReadFile(file.path)
		if err == nil && !to.Overwrite && (i == 0 && !isCode || !bytes.Equal(old, file.text)) {
			return nil, conflict(file.path)
		}
	}
	if lost := s.lostTo(files[0]); len(lost) > 0 {
		names := strings.Join(lost, "`, `")
		return nil, fault.New(Conflict, "%s also holds `%s`, which would be lost, so nothing was written", files[0].path, names).
			WithNext("Give another `filename`, or edit the file itself.")
	}
	if isCode {
		written, err = s.writeCode(o, to)
		if err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		if err := fileio.WriteAtomic(file.path, file.text); err != nil {
			return written, err
		}
		written = append(written, file.path)
	}
	if !saved || to.Format == "seq" && live.IsJSON(o.Path) {
		s.Keep(Entry{ID: o.ID, Name: o.Name, Path: files[0].path, Text: string(files[0].text)})
	}
	return written, nil
}

// lostTo names the sequences and helpers that writing over a .seq file of several would remove.
func (s *Store) lostTo(file output) (names []string) {
	source, _, err := fileio.ReadSource(file.path)
	if err != nil || live.IsJSON(file.path) {
		return nil
	}
	before, _ := ir.Parse(source, s.tools)
	after, _ := ir.Parse(diag.NewSource(file.path, string(file.text)), s.tools)
	for _, sequence := range before.Sequences {
		if len(before.Sequences) > 1 && after.Named(sequence.Name.Text) == nil {
			names = append(names, sequence.Name.Text)
		}
	}
	return names
}

func conflict(path string) error {
	return fault.New(Conflict, "%s exists already, so nothing was written", path).WithNext("Pass `overwrite: true` to replace it.")
}

// sourceFiles returns the sequence as .seq or JSON. The first file is its own.
func (s *Store) sourceFiles(o *Opened, to Destination) ([]output, error) {
	folder, extension := s.Folder, ".json"
	if to.Format == "seq" {
		folder, extension = s.Root, ".seq"
	}
	if to.Global {
		folder = s.global
	}
	name := withoutExtension(cmp.Or(to.Filename, fileio.SafeName(o.Name))) + extension
	if folder == "" || !filepath.IsLocal(name) {
		return nil, fault.New(fault.BadArgs, "`%s` is no path inside the folder of sequences", name)
	}
	path := filepath.Join(folder, name)
	if live.IsJSON(o.Path) && extension == ".json" && !to.Global && to.Filename == "" {
		path = o.Path
	}
	if path == o.Path {
		return []output{{path, []byte(o.Text)}}, nil
	}
	// The paths in a sequence are about to change, so it is read afresh.
	o = s.Open(o.Entry)
	if extension == ".json" {
		return s.asJSON(o, s.neededAt(o, path), path)
	}
	return []output{{path, []byte(s.asSeq(o, path))}}, nil
}

// neededAt returns the sequence, and all that it calls which a file at path would not find.
func (s *Store) neededAt(o *Opened, path string) []*ir.Sequence {
	loader, there := s.Loader(), &ir.File{Source: diag.NewSource(path, "")}
	all := ir.Reachable(o.Loader, o.Sequence)
	return slices.DeleteFunc(all, func(called *ir.Sequence) bool {
		found := loader.Resolve(there, called.Name.Text)
		if called == o.Sequence || found == nil || loader.FileOf(found.File).Path == path {
			return false
		}
		// One of the same name that is a copy of it, as from an earlier export, is written again.
		return found.File.Source.Text == called.File.Source.Text
	})
}

func (s *Store) asJSON(o *Opened, sequences []*ir.Sequence, path string) ([]output, error) {
	helpers := filepath.Join(workspaceAt(s.Loader(), filepath.Dir(path)).Root, "_helpers")
	for _, sequence := range sequences[1:] {
		movePaths(sequence, helpers)
	}
	movePaths(sequences[0], filepath.Dir(path))
	documents, refusals := devharness.Export(sequences, o.Loader, s.tools)
	if diag.HasErrors(refusals) {
		return nil, &live.Mistakes{Diagnostics: refusals}
	}
	files := []output{{path, documents[0].Text}}
	for _, document := range documents[1:] {
		files = append(files, output{filepath.Join(helpers, fileio.SafeName(document.Name)+".json"), document.Text})
	}
	return files, nil
}

// asSeq returns one text for the sequence and what it needs.
func (s *Store) asSeq(o *Opened, path string) string {
	var texts []string
	var copied []*ir.File
	needed := s.neededAt(o, path)
	// Another sequence of its file would run twice, if it were in the copy too.
	alone := !slices.ContainsFunc(o.File.IR.Sequences, func(other *ir.Sequence) bool {
		return !other.Helper && !slices.Contains(needed, other)
	})
	for _, sequence := range needed {
		file, moved := sequence.File, movePaths(sequence, filepath.Dir(path))
		switch {
		case slices.Contains(copied, file):
		case file == o.File.IR && alone && !moved && !live.IsJSON(o.Path):
			texts, copied = append(texts, file.Source.Text), append(copied, file)
		default:
			texts = append(texts, ir.Print(&ir.File{Source: file.Source, Sequences: []*ir.Sequence{sequence}}))
		}
	}
	// A definition that is not saved yet has to come along.
	for _, definition := range ir.Link(o.Loader, needed...).Definitions(needed...) {
		if file := definition.File; !slices.Contains(copied, file) && !fileio.Exists(o.Loader.FileOf(file).Path) {
			texts = slices.Insert(texts, 0, file.Source.Slice(definition.Span)+"\n")
		}
	}
	return strings.Join(texts, "\n")
}

// movePaths respells the relative paths of the files that a sequence reads, for a copy of it in another folder.
func movePaths(sequence *ir.Sequence, folder string) (moved bool) {
	from, err := filepath.Abs(filepath.Dir(sequence.File.Source.Path))
	if err != nil || from == folder {
		return false
	}
	for _, e := range convert.PathArguments(sequence) {
		if path, isText := ir.Text(e); isText && !filepath.IsAbs(path) {
			if relative, err := filepath.Rel(folder, filepath.Join(from, path)); err == nil {
				e.(*ir.Literal).Value, moved = filepath.ToSlash(relative), true
			}
		}
	}
	return moved
}

func (s *Store) writeCode(o *Opened, to Destination) ([]string, error) {
	plan, err := s.plan(o, to.Format)
	if err != nil {
		return nil, err
	}
	written, err := plan.Write(devharness.CodeFolder(s.Folder, to.Format), to.Overwrite)
	if taken, ok := errors.AsType[*convert.TakenError](err); ok {
		return nil, conflict(taken.Paths[0])
	}
	return written, err
}

func (s *Store) plan(o *Opened, format string) (*convert.Plan, error) {
	plan, err := convert.ExportSequence(o.Loader, o.Sequence, s.tools, convert.ExportOptions{Format: format})
	if err == nil && diag.HasErrors(plan.Diagnostics) {
		err = &live.Mistakes{Diagnostics: plan.Diagnostics}
	}
	return plan, err
}

// Preview returns a sequence as "commands" (the JSON of its steps), or as the code of a test.
func (s *Store) Preview(o *Opened, format string) (string, error) {
	if format != "commands" {
		plan, err := s.plan(o, format)
		if err != nil {
			return "", err
		}
		return plan.Text(), nil
	}
	documents, refusals := devharness.Export([]*ir.Sequence{o.Sequence}, o.Loader, s.tools)
	if diag.HasErrors(refusals) {
		return "", &live.Mistakes{Diagnostics: refusals}
	}
	var file struct{ Commands json.RawMessage }
	var commands bytes.Buffer
	err := json.Unmarshal(documents[0].Text, &file)
	if err == nil {
		err = json.Indent(&commands, file.Commands, "", "  ")
	}
	return commands.String(), err
}
