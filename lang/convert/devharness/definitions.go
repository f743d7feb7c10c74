package devharness

import (
	"cmp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// A JSON sequence sees no other file's definitions, so it carries a copy of each that it uses. A .seq
// file whose definitions are shared is also written as a document of its own, which no run reads.
// Import makes that a file again, and drops the copies.

var definitionShape = shape{2, []string{"name", "value", "params", "comment"}}

// definitions reads a list of them into a file.
func (r *reader) definitions(file *ir.File, entries []ir.Expr) {
	for _, entry := range entries {
		fields, ok := r.entry("definition", entry, definitionShape)
		if !ok {
			continue
		}
		definition := &ir.Definition{
			File: file, Span: entry.Where(), Name: r.name(fields.Get("name")), Comment: commentOf(fields.Get("comment")),
		}
		_, definition.Function = fields.Get("params").(*ir.List)
		for _, param := range r.optionalList(fields, "params") {
			definition.Params = append(definition.Params, r.name(param))
		}
		definition.Value = r.source(fields.Get("value"))
		file.Definitions = append(file.Definitions, definition)
	}
}

func definitionJSON(definition *ir.Definition) ir.Expr {
	fields := ir.Args{named("name", literal(definition.Name.Text))}
	if definition.Function {
		params := &ir.List{}
		for _, param := range definition.Params {
			params.Items = append(params.Items, literal(param.Text))
		}
		fields = with(fields, "params", params)
	}
	return object(withText(with(fields, "value", source(definition.Value)), "comment", definition.Comment))
}

// sharing knows which definitions the sequences of an export use, and which files share theirs.
type sharing struct {
	used   map[*ir.Sequence][]*ir.Definition
	shared []*ir.File
}

// newSharing looks at the sequences, and at further files whose definitions are to be kept even if nothing uses them.
func newSharing(sequences []*ir.Sequence, files []*ir.File, resolver ir.Resolver) *sharing {
	s := &sharing{used: map[*ir.Sequence][]*ir.Definition{}}
	share := func(file *ir.File) {
		if len(file.Definitions) > 0 && !slices.Contains(s.shared, file) {
			s.shared = append(s.shared, file)
		}
	}
	for _, sequence := range sequences {
		s.used[sequence] = ir.Link(resolver, sequence).Definitions(sequence)
		for _, definition := range s.used[sequence] {
			if definition.File != sequence.File {
				share(definition.File)
			}
		}
		if len(sequence.File.Sequences) > 1 {
			share(sequence.File)
		}
	}
	for _, file := range files {
		if len(file.Sequences) == 0 {
			share(file)
		}
	}
	// A shared file comes back whole, so what any of its definitions uses must come back too.
	for i := 0; i < len(s.shared); i++ {
		for _, definition := range s.shared[i].Definitions {
			for _, name := range definition.FreeNames() {
				if other := resolver.Definition(s.shared[i], name.Text); other != nil {
					share(other.File)
				}
			}
		}
	}
	return s
}

// SharedFiles returns the files whose definitions Export writes as documents of their own.
func SharedFiles(sequences []*ir.Sequence, files []*ir.File, resolver ir.Resolver) []*ir.File {
	return newSharing(sequences, files, resolver).shared
}

// carried returns the definitions that go into a sequence's document, by name.
func (s *sharing) carried(sequence *ir.Sequence) []*ir.Definition {
	carried := slices.Clone(s.used[sequence])
	if !slices.Contains(s.shared, sequence.File) {
		for _, own := range sequence.File.Definitions {
			if !slices.Contains(carried, own) {
				carried = append(carried, own)
			}
		}
	}
	return byName(carried)
}

func byName(definitions []*ir.Definition) []*ir.Definition {
	return slices.SortedStableFunc(slices.Values(definitions), func(a, b *ir.Definition) int { return cmp.Compare(a.Name.Text, b.Name.Text) })
}

// carriedDefinitions writes the sequence's copies, or returns nil if it needs none.
func (w *writer) carriedDefinitions() ir.Expr {
	for i, definition := range w.definitions {
		if i > 0 && w.definitions[i-1].Name.Text == definition.Name.Text {
			w.refusef(w.sequence.Name.Span, "%s uses two definitions named %s, in %s and %s, and its JSON can hold one: rename either",
				diag.Quote(w.sequence.Name.Text), diag.Quote(definition.Name.Text), w.definitions[i-1].File.Source.Path, definition.File.Source.Path)
		}
	}
	if len(w.definitions) > 0 {
		w.gapf(w.sequence.Name.Span, "devharness has no definitions, and %s is one", diag.Quote(w.definitions[0].Name.Text))
	}
	return listOf(w.definitions, definitionJSON)
}

func sharedJSON(file *ir.File) *ir.Object {
	return object(ir.Args{named(keyDefinitions, listOf(file.Definitions, definitionJSON))})
}

func sharedName(file *ir.File) string {
	if len(file.Sequences) > 0 {
		return fileio.Stem(file.Source.Path) + "-definitions"
	}
	return fileio.Stem(file.Source.Path)
}

// IsShared reports whether a JSON file holds definitions alone. Only Import reads such a file.
func IsShared(src *diag.Source) bool {
	if !strings.Contains(src.Text, `"`+keyDefinitions+`"`) {
		return false
	}
	root, _ := decode(src)
	return only(fieldsOf(root), keyDefinitions)
}

// dropCopies takes from the sequences' files each definition that a shared file has, if its name means nothing else anywhere.
// It reports whether there was one.
func dropCopies(files []*ir.File) (dropped bool) {
	originals, unclear := map[string]*ir.Definition{}, map[string]bool{}
	for _, file := range files {
		for _, definition := range file.Definitions {
			if name := definition.Name.Text; len(file.Sequences) == 0 {
				unclear[name], originals[name] = originals[name] != nil, definition
			}
		}
	}
	for _, file := range files {
		for _, definition := range file.Definitions {
			if name := definition.Name.Text; !same(definition, originals[name]) {
				unclear[name] = true
			}
		}
	}
	for _, file := range files {
		if count := len(file.Definitions); len(file.Sequences) > 0 {
			file.Definitions = slices.DeleteFunc(file.Definitions, func(d *ir.Definition) bool { return !unclear[d.Name.Text] })
			dropped = dropped || len(file.Definitions) < count
		}
	}
	return dropped
}

// importedFiles resolves names among the files of an import, as the workspace that they go to would at best.
type importedFiles struct {
	ir.OwnFile
	byName map[string][]*ir.Definition
}

func newImportedFiles(files []*ir.File) importedFiles {
	all := importedFiles{byName: map[string][]*ir.Definition{}}
	for _, file := range files {
		for _, definition := range file.Definitions {
			all.byName[definition.Name.Text] = append(all.byName[definition.Name.Text], definition)
		}
	}
	return all
}

func (f importedFiles) Definition(from *ir.File, name string) *ir.Definition {
	if own := from.Defined(name); own != nil || len(f.byName[name]) != 1 {
		return own
	}
	return f.byName[name][0]
}
