package reader

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/playwright/internal/script"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// Test is one test of a spec, and what it has become.
type Test struct {
	// Spec is the file that has the test, and File and Line say where it is declared. The paths are absolute.
	Spec, File string
	Line       int
	// Sequence is shared by the rows of its examples, and by tests that go on in one page.
	Sequence *ir.Sequence
	// Row counts from 1, and is 0 without examples.
	Row int
	// Whole is set if no statement of it was missed.
	Whole bool
	// Config is the path of its config, and Project the name of its project. Either may be empty.
	Config, Project string
	// WorkFolder is where Playwright is run with that config.
	WorkFolder string
}

// Miss is a statement that could not be read, and the number of tests that it fails.
type Miss struct {
	Path, Why   string
	Line, Tests int
}

// noteTests records that tests have become a sequence.
func (r *suiteReader) noteTests(seq *ir.Sequence, tests []*test) {
	for i, t := range tests {
		source := t.scope.module.script
		made := Test{
			File: fileio.Absolute(source.Source.Path), Line: source.Source.Line(source.Offset(t.statement)),
			Spec: r.config.spec, Sequence: seq, Project: r.configs.textAt(r.config.project, "name"),
		}
		if seq.Examples != nil {
			made.Row = i + 1
		}
		if r.config.module != nil {
			made.Config, made.WorkFolder = r.config.module.script.Source.Path, r.config.workFolder
		}
		r.tests = append(r.tests, made)
	}
}

// count warns of each statement that was missed. Those inside it count as missed too.
func (r *suiteReader) count(result *Result) {
	missed, costs := map[ast.Node]bool{}, map[ast.Node]*Miss{}
	for _, t := range r.tests {
		own := map[ast.Node]bool{}
		r.allSteps(func(step ir.Step) {
			if m := r.misses[step]; m != nil && !own[m.node] {
				own[m.node] = true
				if costs[m.node] == nil {
					costs[m.node] = r.report(m, missed)
				}
				costs[m.node].Tests++
			}
		}, blocksOf(t.Sequence)...)
		t.Whole = len(own) == 0
		if !t.Sequence.Helper {
			result.Tests = append(result.Tests, t)
		}
	}
	result.Total, result.Converted = len(r.flow.seen), len(r.flow.seen)-len(missed)
	result.Misses = slices.SortedFunc(maps.Values(costs), func(a, b *Miss) int {
		return cmp.Or(b.Tests-a.Tests, cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
}

func (r *suiteReader) report(m *miss, missed map[ast.Node]bool) *Miss {
	src, span := m.script.Source, m.script.Span(m.node)
	r.warn(src, span, "this statement became a `fail` step: "+m.why,
		"Write its steps by hand. The code stands above the `fail`, as a comment.")
	script.Walk(m.node, func(node ast.Node) bool {
		if script.IsCounted(node) {
			r.flow.seen[node], missed[node] = true, true
		}
		return true
	})
	return &Miss{Path: src.Path, Line: src.Line(span.Start), Why: m.why}
}
