package devharness

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Import reads files for conversion to .seq. Unlike Read, it joins neighbouring steps into `on` blocks,
// folds generated blocks and copies of definitions back,
// and keeps in `meta` whatever Export needs to give the same JSON again.
// It tries that out, and reports a file for which it fails.
func Import(sources []*diag.Source, registry *schema.Registry) ([]*ir.File, []diag.Diagnostic) {
	files, found := readAll(sources, registry)
	if diag.HasErrors(found) {
		return nil, found
	}
	// Blocks that somebody has renamed, and copies that somebody has edited, stay as they are.
	for _, tidy := range []struct{ blocks, copies bool }{{true, true}, {true, false}, {false, true}} {
		tidied := files
		if tidy.blocks {
			tidied = fold(files)
		}
		dropped := tidy.copies && dropCopies(tidied)
		if len(tidied) == len(files) && !dropped {
			continue
		}
		if len(losses(tidied, sources, registry)) == 0 {
			return tidied, found
		}
		files, found = readAll(sources, registry)
	}
	return files, append(found, losses(files, sources, registry)...)
}

func readAll(sources []*diag.Source, registry *schema.Registry) (files []*ir.File, found []diag.Diagnostic) {
	for _, src := range sources {
		r := importer(src, registry)
		files, found = append(files, r.file()), append(found, r.found...)
	}
	return files, found
}

func importer(src *diag.Source, registry *schema.Registry) *reader {
	return &reader{src: src, registry: registry, joins: true, speller: &writer{registry: registry, names: newNaming(nil, nil)}}
}

// losses reports the sources that do not come back when the files are printed, parsed and exported.
func losses(files []*ir.File, sources []*diag.Source, registry *schema.Registry) []diag.Diagnostic {
	written, blocks := map[*diag.Source]ir.Expr{}, map[string]ir.Expr{}
	var printed []*ir.File
	var sequences []*ir.Sequence
	origins := map[*ir.File]*diag.Source{}
	for _, file := range files {
		if again, found := ir.Parse(diag.NewSource(file.Source.Path, ir.Print(file)), registry); !diag.HasErrors(found) {
			printed, sequences, origins[again] = append(printed, again), append(sequences, again.Sequences...), file.Source
		}
	}
	definitions := newSharing(sequences, nil, newImportedFiles(printed))
	for _, file := range printed {
		if len(file.Sequences) == 0 {
			written[origins[file]] = sharedJSON(file)
			continue
		}
		s := file.Sequences[0]
		w := &writer{registry: registry, sequence: s, names: newNaming(nil, nil), definitions: definitions.carried(s)}
		written[origins[file]] = w.file()
		for _, block := range w.blocks {
			blocks[textOf(block.Fields, "name")] = block
		}
	}
	var lost []diag.Diagnostic
	for _, src := range sources {
		original, _ := decode(src)
		if !same(original, written[src]) && !same(original, blocks[textOf(fieldsOf(original), "name")]) {
			lost = append(lost, diag.Diagnostic{
				Source: src, Span: firstDifference(original, written[src]), Severity: diag.Error, Code: CodeLossy,
				Message: "a .seq file cannot hold this so that it exports as it is",
			})
		}
	}
	return lost
}

func firstDifference(original, written ir.Expr) diag.Span {
	for _, field := range fieldsOf(original) {
		if other := fieldsOf(written).Get(field.Name.Text); written != nil && !same(field.Value, other) {
			return firstDifference(field.Value, other)
		}
	}
	list, isList := original.(*ir.List)
	if other, ok := written.(*ir.List); ok && isList {
		for i, item := range list.Items[:min(len(list.Items), len(other.Items))] {
			if !same(item, other.Items[i]) {
				return firstDifference(item, other.Items[i])
			}
		}
	}
	return original.Where()
}

// fold puts the blocks that Export moved out back where they were, and returns the files that are left.
// A block stays a helper if more than one step calls it, or if it has been given declarations.
func fold(files []*ir.File) []*ir.File {
	blocks, calls := map[string]*ir.Sequence{}, map[string]int{}
	for _, file := range files {
		for _, s := range file.Sequences {
			if isBlock(s) {
				blocks[s.Name.Text] = s
			}
			for _, name := range s.Calls() {
				calls[name.Text]++
			}
		}
	}
	folded := map[*ir.File]bool{}
	putBack := func(body *[]ir.Step) {
		if run := soleRun(*body); run != nil && calls[run.Name.Text] == 1 && blocks[run.Name.Text] != nil {
			block := blocks[run.Name.Text]
			*body, folded[block.File] = block.Steps, true
		}
	}
	for _, file := range files {
		for _, s := range file.Sequences {
			if isBlock(s) {
				continue
			}
			// AllSteps looks at a step's blocks after yielding it, so it goes on into those just folded.
			for step := range ir.AllSteps(s.Steps, s.Teardown) {
				switch step := step.(type) {
				case *ir.If:
					putBack(&step.Then)
				case *ir.ForEach:
					putBack(&step.Body)
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file *ir.File) bool { return folded[file] })
}

func isBlock(s *ir.Sequence) bool {
	bare := &ir.Sequence{Name: s.Name, Helper: true, Meta: object(ir.Args{named(keyKind, literal(kindBlock))})}
	header := *s
	header.Steps = nil
	return s.Meta != nil && s.Teardown == nil && len(s.File.Definitions) == 0 && same(&header, bare)
}

// soleRun returns the step of a block that does nothing but call a sequence, or nil.
func soleRun(block []ir.Step) *ir.Run {
	if len(block) == 1 {
		if run, ok := block[0].(*ir.Run); ok && len(run.Args)+len(run.Options) == 0 && run.Comment == "" && run.SaveAs.Text == "" {
			return run
		}
	}
	return nil
}
