package workspace

import (
	"regexp"
	"slices"
	"sync"

	"seq/lang/diag"
	"seq/lang/ir"
)

// maskSecrets keeps the values of secrets out of the report's diagnostics. A source finds those that it
// declares itself; here it learns of the ones that it passes to other files.
func (l *Loader) maskSecrets(report *Report) {
	if len(report.Diagnostics) == 0 {
		return
	}
	shown := map[*diag.Source]bool{}
	for _, d := range report.Diagnostics {
		shown[d.Source] = true
		for _, related := range d.Related {
			shown[related.Source] = true
		}
	}
	for _, file := range report.Files {
		if shown[file.Source] {
			file.Source.KeepSecret(l.secretsPassedBy(file))
		}
	}
	for i, d := range report.Diagnostics {
		report.Diagnostics[i] = d.WithoutSecrets()
	}
}

// secretsPassedBy returns the names of the secrets of what a file calls, and the arguments that may be meant for them.
func (l *Loader) secretsPassedBy(file *File) (names []string, spans []diag.Span) {
	passed := func(name ir.Name, args ir.Args) {
		callee := l.Resolve(file.IR, name.Text)
		own := secretNames(callee)
		names = append(names, own...)
		for _, arg := range args {
			_, isLiteral := arg.Value.(*ir.Literal)
			meantForOne := callee == nil || own != nil && (callee.Param(arg.Name.Text) == nil || slices.Contains(own, arg.Name.Text))
			if isLiteral && meantForOne {
				spans = append(spans, withoutQuotes(file.Source, arg.Value.Where()))
			}
		}
	}
	for _, sequence := range file.IR.Sequences {
		for _, param := range sequence.Params {
			if _, isLiteral := param.Default.(*ir.Literal); isLiteral && param.Secret {
				spans = append(spans, withoutQuotes(file.Source, param.Default.Where()))
			}
		}
		names = append(names, secretNames(sequence)...)
		for _, given := range sequence.Givens {
			passed(given.Name, given.Args)
		}
		for _, browser := range sequence.Browsers {
			if browser.Given != nil {
				passed(browser.Given.Name, browser.Given.Args)
			}
		}
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			if run, ok := step.(*ir.Run); ok {
				passed(run.Name, run.Args)
			}
		}
	}
	return names, append(spans, l.secretsInBrokenCalls(file)...)
}

var (
	callLine     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:run|given):?\s+["']?([^\s,"'(]+)["']?`) })
	literalValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\b\d+`) })
)

// secretsInBrokenCalls returns every literal of each call that did not parse, if what it calls takes a secret.
func (l *Loader) secretsInBrokenCalls(file *File) []diag.Span {
	var spans []diag.Span
	for _, d := range file.Diagnostics {
		line := file.Source.LineSpan(file.Source.Line(d.Span.Start))
		text := file.Source.Slice(line)
		call := callLine().FindStringSubmatchIndex(text)
		if file.IR.Lenient || call == nil || secretNames(l.Resolve(file.IR, text[call[2]:call[3]])) == nil {
			continue
		}
		start := line.Start + call[1]
		for _, at := range literalValue().FindAllStringIndex(text[call[1]:], -1) {
			spans = append(spans, withoutQuotes(file.Source, diag.Span{Start: start + at[0], End: start + at[1]}))
		}
	}
	return spans
}

func secretNames(sequence *ir.Sequence) []string {
	if sequence == nil {
		return nil
	}
	var names []string
	for _, param := range sequence.Params {
		if param.Secret {
			names = append(names, param.Name.Text)
		}
	}
	return names
}

func withoutQuotes(source *diag.Source, span diag.Span) diag.Span {
	if written := source.Slice(span); len(written) >= 2 && (written[0] == '"' || written[0] == '\'') && written[0] == written[len(written)-1] {
		return diag.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return span
}
