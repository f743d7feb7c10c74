package devharness

import (
	"errors"
	"fmt"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/internal/jsontree"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Document is one JSON file.
type Document struct {
	// File is what it was written from.
	File *ir.File
	// Sequence is the one that it holds, whole or one block of it. It is nil in a document of shared definitions.
	Sequence *ir.Sequence
	// Name is its name in JSON, which no other sequence of the export has.
	Name string
	// Helper is set on all that are never run by themselves, blocks among them.
	Helper, Block bool
	// Gaps counts what devharness cannot run of the sequence.
	Gaps int
	Text []byte
}

// Export writes sequences as JSON; they should include all that they call. Those of the files that hold
// definitions alone are written even if nothing uses them. If there are refusals, the documents are of no use.
func Export(sequences []*ir.Sequence, resolver ir.Resolver, registry *schema.Registry, files ...*ir.File) ([]Document, []diag.Diagnostic) {
	var documents []Document
	var refusals []diag.Diagnostic
	add := func(document Document, content *ir.Object) {
		var err error
		document.Text, err = encode(content)
		if err != nil {
			refusals = append(refusals, diag.Diagnostic{
				Source: document.File.Source, Severity: diag.Error, Code: CodeLossy,
				Message: fmt.Sprintf("the JSON of %s could not be read again: %v", diag.Quote(document.Name), err),
			})
		}
		documents = append(documents, document)
	}
	names, definitions := newNaming(sequences, resolver), newSharing(sequences, files, resolver)
	for _, s := range sequences {
		w := &writer{registry: registry, sequence: s, names: names, definitions: definitions.carried(s)}
		if fileio.IsJSON(s.File.Source.Path) && names.of(s) == s.Name.Text {
			// A run's reading of a JSON file leaves out its spelling.
			w.sequence = importer(s.File.Source, registry).file().Sequences[0]
		}
		content := w.file()
		refusals = append(refusals, w.refusals...)
		add(Document{File: s.File, Sequence: s, Name: names.of(s), Helper: s.Helper, Gaps: len(w.gaps)}, content)
		for _, block := range w.blocks {
			add(Document{File: s.File, Sequence: s, Name: textOf(block.Fields, "name"), Helper: true, Block: true}, block)
		}
	}
	for _, file := range definitions.shared {
		add(Document{File: file, Name: sharedName(file), Helper: true}, sharedJSON(file))
	}
	return documents, refusals
}

// encode writes a document, and makes sure that it can be read.
func encode(content *ir.Object) ([]byte, error) {
	text, err := jsontree.Encode(content)
	if err != nil {
		return nil, err
	}
	if _, mistake := decode(diag.NewSource("", string(text))); mistake != nil {
		return nil, errors.New(mistake.Message)
	}
	return text, nil
}

// Gaps reports each declaration and step of a sequence that devharness cannot run.
func Gaps(s *ir.Sequence, resolver ir.Resolver, registry *schema.Registry) []diag.Diagnostic {
	definitions := newSharing([]*ir.Sequence{s}, nil, resolver).carried(s)
	w := &writer{registry: registry, sequence: s, names: newNaming(nil, nil), definitions: definitions}
	w.file()
	return w.gaps
}

// naming keeps the names of an export apart. Helpers of one name may live in several
// .seq files, while devharness looks for a name in all folders, and ignores its case.
type naming struct {
	resolver ir.Resolver
	renamed  map[*ir.Sequence]string
	taken    map[string]bool
	blocks   map[*ir.Sequence]int
}

func newNaming(sequences []*ir.Sequence, resolver ir.Resolver) *naming {
	n := &naming{resolver: resolver, renamed: map[*ir.Sequence]string{}, taken: map[string]bool{}, blocks: map[*ir.Sequence]int{}}
	var clashing []*ir.Sequence
	for _, helpers := range []bool{false, true} {
		for _, s := range sequences {
			if s.Helper == helpers && !n.take(s.Name.Text) && n.isCalled(s, sequences) {
				clashing = append(clashing, s)
			}
		}
	}
	for _, s := range clashing {
		name := fileio.Stem(s.File.Source.Path) + "-" + s.Name.Text
		n.renamed[s] = name
		for i := 2; !n.take(n.renamed[s]); i++ {
			n.renamed[s] = fmt.Sprintf("%s-%d", name, i)
		}
	}
	return n
}

// isCalled reports whether anything depends on the name of s. Sequences that are only run may share theirs.
func (n *naming) isCalled(s *ir.Sequence, sequences []*ir.Sequence) bool {
	for _, caller := range sequences {
		for _, name := range caller.Calls() {
			if strings.EqualFold(name.Text, s.Name.Text) {
				return true
			}
		}
	}
	return s.Helper
}

func (n *naming) take(name string) bool {
	key := strings.ToLower(name)
	free := !n.taken[key]
	n.taken[key] = true
	return free
}

func (n *naming) of(s *ir.Sequence) string {
	if name, ok := n.renamed[s]; ok {
		return name
	}
	return s.Name.Text
}

// called returns what a name in a sequence is to be in JSON.
func (n *naming) called(from *ir.Sequence, name string) string {
	if len(n.renamed) > 0 {
		if renamed, ok := n.renamed[n.resolver.Resolve(from.File, name)]; ok {
			return renamed
		}
	}
	return name
}

// block returns a new name for a block of a sequence.
func (n *naming) block(s *ir.Sequence) string {
	for {
		n.blocks[s]++
		if name := fmt.Sprintf("%s-block-%d", n.of(s), n.blocks[s]); n.take(name) {
			return name
		}
	}
}
