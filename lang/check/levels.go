package check

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"seq/lang/diag"
	"seq/lang/ir"
)

// directives are a file's, in the order of their spans. Those overlap only where they are the same.
type directives []ir.Directive

func sortedDirectives(file *ir.File) directives {
	return slices.SortedStableFunc(slices.Values(file.Directives), func(a, b ir.Directive) int {
		return cmp.Compare(a.Span.Start, b.Span.Start)
	})
}

// at yields the directives that speak of an offset, innermost first.
func (ds directives) at(offset int) iter.Seq[ir.Directive] {
	const mostNested = 8
	return func(yield func(ir.Directive) bool) {
		end := sort.Search(len(ds), func(i int) bool { return ds[i].Span.Start > offset })
		for _, d := range slices.Backward(ds[max(0, end-mostNested):end]) {
			if d.Span.Contains(offset) && !yield(d) {
				return
			}
		}
	}
}

func (ds directives) lenientAt(offset int) bool {
	for d := range ds.at(offset) {
		if d.Kind == ir.Lenient {
			return true
		}
	}
	return false
}

// levelAt returns the level that a directive gives to a warning, or "". One that names no code speaks of all.
func (ds directives) levelAt(offset int, code diag.Code) string {
	for d := range ds.at(offset) {
		if len(d.Codes) > 0 && !slices.ContainsFunc(d.Codes, func(name ir.Name) bool { return name.Text == string(code) }) {
			continue
		}
		switch d.Kind {
		case ir.Ignore:
			return "off"
		case ir.Deny:
			return "error"
		}
	}
	return ""
}

// Adjust turns one file's warnings off or up, as its directives say, or else as levels does:
// "off", "warning" or "error" for a code. Errors stay as they are.
func Adjust(file *ir.File, list []diag.Diagnostic, levels map[diag.Code]string) []diag.Diagnostic {
	ds := sortedDirectives(file)
	var kept []diag.Diagnostic
	for _, d := range list {
		if d.Severity == diag.Warning {
			switch cmp.Or(ds.levelAt(d.Span.Start, d.Code), levels[d.Code]) {
			case "off":
				continue
			case "error":
				d.Severity = diag.Error
			}
		}
		kept = append(kept, d)
	}
	return kept
}

// Directives reports the codes in a file's directives that are not among the known ones.
func Directives(file *ir.File, known func() []diag.Explanation) []diag.Diagnostic {
	var codes []string
	var found []diag.Diagnostic
	for _, directive := range file.Directives {
		for _, name := range directive.Codes {
			if codes == nil {
				for _, explanation := range known() {
					codes = append(codes, string(explanation.Code))
				}
			}
			if !slices.Contains(codes, name.Text) {
				found = append(found, diag.Diagnostic{
					Source: file.Source, Span: name.Span, Severity: diag.Warning, Code: codeUnknownCode,
					Message: "no diagnostic has the code " + diag.Quote(name.Text) + diag.DidYouMean(name.Text, codes),
				})
			}
		}
	}
	return found
}
