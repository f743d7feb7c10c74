package seqjson

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Import reads a file for conversion. Unlike Read, it joins neighbouring steps into `on` blocks,
// and keeps in `meta` whatever Export needs to give the same JSON value again.
func Import(src *diag.Source, registry *schema.Registry) (*ir.File, []diag.Diagnostic) {
	speller := &writer{registry: registry, names: newNaming(nil, nil)}
	r := &reader{src: src, registry: registry, joins: true, speller: speller}
	return r.file(), r.found
}

// Fold puts the blocks that Export moved out back where they were, and returns the files that are left.
// A block stays a helper if more than one step calls it, or if it has been given declarations.
func Fold(files []*ir.File) []*ir.File {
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
	fold := func(body *[]ir.Step) {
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
					fold(&step.Then)
				case *ir.ForEach:
					fold(&step.Body)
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
	return s.Meta != nil && s.Teardown == nil && same(&header, bare)
}

// soleRun returns the step of a block that does nothing but call a sequence, or nil.
func soleRun(block []ir.Step) *ir.Run {
	if len(block) == 1 {
		if run, ok := block[0].(*ir.Run); ok && len(run.Args)+len(run.Options) == 0 && run.Comment == "" {
			return run
		}
	}
	return nil
}
