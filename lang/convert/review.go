package convert

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

const lenientMark = "# seq:" + string(ir.Lenient)

// review checks the .seq files of an import as they will lie in out. Where a finding is an error
// only because they are .seq, it marks the line, so that the run decides as it did before.
func (p *Plan) review(out string, registry *schema.Registry) {
	// A check shows only so many findings of one file, so it may take several.
	for p.markOnce(out, registry) {
	}
}

// markOnce reports whether it marked a line.
func (p *Plan) markOnce(out string, registry *schema.Registry) (marked bool) {
	loader := workspace.NewLoader(registry)
	loader.AddFolder(out)
	written := map[string]*output{}
	for i, file := range p.outputs {
		if path.Ext(file.path) == ".seq" {
			written[filepath.Join(out, file.path)] = &p.outputs[i]
			loader.SetText(filepath.Join(out, file.path), string(file.text))
		}
	}
	paths := slices.Sorted(maps.Keys(written))
	var files []*workspace.File
	for _, path := range paths {
		files = append(files, loader.Open(path))
	}
	selection := workspace.SelectionOf(files...)
	strict := loader.Errors(selection)
	if len(strict) == 0 {
		return false
	}
	makeLenient(loader, selection)
	lasting := loader.Errors(selection)
	for i, file := range files {
		var spans []diag.Span
		for _, d := range strict {
			same := func(other diag.Diagnostic) bool { return other.Source == d.Source && other.Span == d.Span }
			if d.Source == file.Source && !slices.ContainsFunc(lasting, same) {
				spans = append(spans, d.Span)
			}
		}
		if target := written[paths[i]]; target.role == converted {
			target.text = []byte(markLenient(file.IR, spans))
			marked = marked || len(target.text) > len(file.Source.Text)
		}
	}
	return marked
}

// markLenient returns a file's text with a directive above each statement that holds one of the spans.
func markLenient(file *ir.File, spans []diag.Span) string {
	src, lines := file.Source, map[int]bool{}
	heads := statementHeads(file)
	for _, span := range spans {
		if i := slices.IndexFunc(heads, func(head diag.Span) bool { return head.Contains(span.Start) }); i >= 0 {
			span = heads[i]
		}
		if line := src.Line(span.Start); strings.TrimSpace(src.Slice(src.LineSpan(line-1))) != lenientMark {
			lines[line] = true
		}
	}
	var text strings.Builder
	done := 0
	for _, number := range slices.Sorted(maps.Keys(lines)) {
		span := src.LineSpan(number)
		line := src.Slice(span)
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		if strings.HasPrefix(line[len(indent):], "}") {
			indent += "  " // Above `} else if`, a comment is the last line of the block before.
		}
		text.WriteString(src.Text[done:span.Start] + indent + lenientMark + "\n")
		done = span.Start
	}
	return text.String() + src.Text[done:]
}

// statementHeads lists the stretches of a file that may span lines with no room for a comment between them.
func statementHeads(file *ir.File) []diag.Span {
	var heads []diag.Span
	for _, s := range file.Sequences {
		for _, param := range s.Params {
			heads = append(heads, param.Span)
		}
		for _, browser := range s.Browsers {
			heads = append(heads, browser.Span)
		}
		for _, given := range s.Givens {
			heads = append(heads, given.Span)
		}
		for _, e := range append([]ir.Expr{s.Start, s.Examples}, s.Sockets...) {
			if e != nil {
				heads = append(heads, e.Where())
			}
		}
		for step := range ir.AllSteps(s.Steps, s.Teardown) {
			heads = append(heads, step.Info().Head)
		}
	}
	return heads
}
