package ir

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// maxDiagnostics is how many mistakes of one file are reported.
const maxDiagnostics = 100

// Parse reads .seq text. The file is never nil: it holds all that could be read, with a BadStep
// for each statement that could not. Names and types are left to the checker.
func Parse(src *diag.Source, tools *schema.Registry) (*File, []diag.Diagnostic) {
	tree, found := syntax.Parse(src)
	l := newLowering(src, tree, tools, found)
	l.directives = l.readDirectives(tree.Comments)
	for _, stmt := range tree.Statements {
		if stmt.Kind == "let" && stmt.Name != nil {
			l.defined.add(tree.Text(*stmt.Name))
		}
	}
	file := &File{Source: src}
	for _, stmt := range tree.Statements {
		if stmt.Kind != "let" {
			file.Sequences = append(file.Sequences, l.sequence(file, stmt))
		} else if definition := l.definition(file, stmt); definition != nil {
			file.Definitions = append(file.Definitions, definition)
		}
	}
	file.Directives = l.placeDirectives()
	for i := range l.found {
		l.callOfNoVerb(file, &l.found[i])
	}
	return file, l.diagnostics()
}

// callOfNoVerb corrects what the parser says of `name(…)` as a statement, if the name is a locator's or a helper's.
func (l *lowering) callOfNoVerb(file *File, d *diag.Diagnostic) {
	name, called := strings.CutSuffix(l.src.Slice(d.Span), "(")
	switch {
	case d.Code != syntax.CodeCallStyle || !called || d.Fix == nil || l.verb(name) != nil:
	case file.Named(name) != nil:
		d.Fix = nil
		d.Message = fmt.Sprintf("`%s(…)` is written like a call: write `run %[1]s`, and its arguments as `, name: value`", name)
	case schema.Locators().Named(name) != nil || file.Defined(name) != nil:
		d.Message, d.Fix = fmt.Sprintf("`%s(…)` only finds an element: a verb comes first, as in `click %[1]s(…)`", name), nil
	}
}

// ParseSteps reads steps that stand in no sequence, as at a prompt. The variables that exist
// already hide the built-ins and verbs of the same names.
func ParseSteps(src *diag.Source, tools *schema.Registry, variables ...string) ([]Step, []diag.Diagnostic) {
	tree, found := syntax.ParseSteps(src)
	l := newLowering(src, tree, tools, found)
	l.bound.add(variables...)
	return l.steps(tree.Statements), l.diagnostics()
}

// ParseExpr reads a text that is one expression; with a mistake, the result is a *BadExpr.
// The variables that exist already hide the built-ins of the same names.
func ParseExpr(src *diag.Source, variables ...string) (Expr, []diag.Diagnostic) {
	e, tree, found := syntax.ParseExpr(src)
	if e == nil {
		return &BadExpr{At{diag.Span{End: len(src.Text)}}}, found
	}
	l := newLowering(src, tree, nil, found)
	l.bound.add(variables...)
	return l.expr(e), l.diagnostics()
}

// scope holds the names that a block has bound so far, in the order of its text.
type scope map[string]bool

func (s scope) add(names ...string) {
	for _, name := range names {
		s[name] = true
	}
}

// with binds a name while do runs.
func (s scope) with(name string, do func()) {
	before := s[name]
	s[name] = true
	do()
	s[name] = before
}

// lowering turns the tree of one source into IR.
type lowering struct {
	src   *diag.Source
	tree  *syntax.Tree
	tools *schema.Registry
	bound scope
	// defined holds the names of the file's definitions.
	defined scope
	// inLoop and inTeardown say where the next step stands.
	inLoop, inTeardown bool
	found              []diag.Diagnostic

	directives []pendingDirective
	// headers lists the statements' headers in order, if there are directives to place.
	headers []diag.Span
}

func newLowering(src *diag.Source, tree *syntax.Tree, tools *schema.Registry, found []diag.Diagnostic) *lowering {
	return &lowering{src: src, tree: tree, tools: tools, bound: scope{}, defined: scope{}, found: found}
}

// report adds an error, and returns it for the caller to complete.
func (l *lowering) report(code diag.Code, at diag.Span, format string, args ...any) *diag.Diagnostic {
	d := diag.Diagnostic{Source: l.src, Span: at, Severity: diag.Error, Code: code, Message: fmt.Sprintf(format, args...)}
	if len(l.found) >= 2*maxDiagnostics {
		return &d
	}
	l.found = append(l.found, d)
	return &l.found[len(l.found)-1]
}

func (l *lowering) diagnostics() []diag.Diagnostic {
	slices.SortStableFunc(l.found, func(a, b diag.Diagnostic) int { return a.Span.Start - b.Span.Start })
	return l.found[:min(len(l.found), maxDiagnostics)]
}

func (l *lowering) verb(name string) *schema.Verb {
	if l.tools == nil {
		return nil
	}
	return l.tools.Verb(name)
}
