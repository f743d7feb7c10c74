package syntax

import (
	"fmt"
	"unicode/utf8"

	"seq/lang/diag"
)

// mistake is a syntax error that does not yet know its source.
type mistake struct {
	code            diag.Code
	span            diag.Span
	message, advice string
	fix             *diag.Fix
}

func newMistake(code diag.Code, at diag.Span, format string, args ...any) *mistake {
	return &mistake{code: code, span: at, message: fmt.Sprintf(format, args...)}
}

func (m *mistake) advise(advice string) *mistake {
	m.advice = advice
	return m
}

// becomes gives the mistake the fix that writes text in its place.
func (m *mistake) becomes(text string) *mistake {
	m.fix = diag.Replace(m.span, text)
	return m
}

func (m *mistake) edit(title string, edits ...diag.Edit) *mistake {
	m.fix = &diag.Fix{Title: title, Edits: edits}
	return m
}

func (m *mistake) diagnostic(src *diag.Source) diag.Diagnostic {
	return diag.Diagnostic{Source: src, Span: m.span, Severity: diag.Error, Code: m.code, Message: m.message, Advice: m.advice, Fix: m.fix}
}

// excerpt shortens text for a message.
func excerpt(text string) string {
	const longest = 60
	end := lineEnd(text[:min(len(text), longest)], 0)
	if end == len(text) {
		return text
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

func tooDeep(at diag.Span) *mistake {
	return newMistake(codeTooDeep, at, "nesting is too deep here: the limit is %d levels", MaxNesting).
		advise("Name a part with `let`, or move steps into a helper.")
}

func tooLong(at diag.Span) *mistake {
	return newMistake(codeTooDeep, at, "this chain is too long: the limit is %d links", MaxChain).
		advise("Name a part with `let`, or put the values in a list.")
}
