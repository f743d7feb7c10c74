// Package devharness reads sequences in devharness's JSON format into the IR, and writes the IR back.
//
// A step has one canonical JSON form: devharness's own where that means the same, and otherwise one
// that devharness refuses. The writer takes a form only if reading it gives the step again. In the
// other direction, Import keeps in `meta` each key in which a file differs from the canonical form,
// and the writer puts such a key back for as long as it still reads as the step that it is on.
package devharness

import (
	"fmt"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// What seq adds to the format. devharness ignores unknown keys of a file or a step,
// so those only carry spelling; it refuses unknown tools and parameters, so those carry meaning.
const (
	// keyKind marks a file as a helper, or as a block that was moved out of its sequence.
	keyKind    = "seq.kind"
	kindHelper = "helper"
	kindBlock  = "block"
	// keyComment holds the comment above a sequence.
	keyComment = "seq.comment"
	// keyVerb names a step's first word, where reading would choose another.
	keyVerb = "seq.verb"
	// keyOn starts a new `on` block at a step, and holds that block's comment.
	keyOn = "seq.on"
	// keyExpr is the only key of an object that stands for an expression in .seq source.
	keyExpr = "seq.expr"
	// keyDefinitions is the only key of a file of shared definitions.
	keyDefinitions = "seq.definitions"
	// paramOnly makes devharness refuse a step of one of its own tools.
	paramOnly = "seq.only"

	toolDeclare   = "seq.declare"
	toolLet       = "seq.let"
	toolExpect    = "seq.expect"
	toolWaitUntil = "seq.waitUntil"
	toolRun       = "seq.run"
	toolReturn    = "seq.return"
	toolNode      = "seq.node"
	toolWhile     = "seq.while"
	toolBreak     = "seq.break"
	toolContinue  = "seq.continue"
	toolTry       = "seq.try"
	toolIf        = "seq.if"
	toolForEach   = "seq.forEach"
	toolOn        = "seq.on"
)

// Read gives the sequence that a JSON file holds. The file is never nil; after a syntax error it is empty.
func Read(src *diag.Source, registry *schema.Registry) (*ir.File, []diag.Diagnostic) {
	r := &reader{src: src, registry: registry}
	return r.file(), r.found
}

// reader turns JSON into the IR.
type reader struct {
	src      *diag.Source
	registry *schema.Registry
	found    []diag.Diagnostic
	scope    *scope
	// joins is set when neighbouring steps on one connection form one `on` block.
	// In a run of devharness's own files they do not, so that each keeps its number.
	joins bool
	// speller, if set, gives the canonical form of what is read, so that differences can be kept.
	speller *writer
}

const maxDiagnostics = 100

func (r *reader) report(severity diag.Severity, code diag.Code, span diag.Span, message string) {
	if len(r.found) < maxDiagnostics || severity == diag.Error && !diag.HasErrors(r.found) {
		r.found = append(r.found, diag.Diagnostic{Source: r.src, Span: span, Severity: severity, Code: code, Message: message})
	}
}

func (r *reader) errorf(code diag.Code, span diag.Span, format string, args ...any) {
	r.report(diag.Error, code, span, fmt.Sprintf(format, args...))
}

// writer turns one sequence into JSON.
type writer struct {
	registry *schema.Registry
	sequence *ir.Sequence
	names    *naming
	scope    *scope
	// definitions are those that the sequence's document carries.
	definitions []*ir.Definition
	// blocks are the sequences generated so far.
	blocks []*ir.Object
	// gaps says what devharness cannot run; refusals, what JSON cannot hold.
	gaps, refusals []diag.Diagnostic
	// foreign is the first expression without a token since it was last cleared.
	foreign ir.Expr
}

func (w *writer) diagnostic(code diag.Code, span diag.Span, format string, args ...any) diag.Diagnostic {
	d := diag.Diagnostic{Span: span, Severity: diag.Error, Code: code, Message: fmt.Sprintf(format, args...)}
	if w.sequence.File != nil {
		d.Source = w.sequence.File.Source
	}
	return d
}

func (w *writer) gapf(span diag.Span, format string, args ...any) {
	w.gaps = append(w.gaps, w.diagnostic(codeNotPortable, span, format, args...))
}

func (w *writer) refusef(span diag.Span, format string, args ...any) {
	w.refusals = append(w.refusals, w.diagnostic(CodeLossy, span, format, args...))
}

// reader returns one that reads what is written next as a run would.
func (w *writer) reader() *reader {
	return &reader{src: diag.NewSource("", ""), registry: w.registry, scope: w.scope, joins: true}
}
