package assist

import (
	"slices"
	"strings"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// Symbol is a definition, a sequence, or something that one declares.
type Symbol struct {
	ir.Name
	Kind   Kind
	Detail string
	// Whole is the span of the declaration, with its block.
	Whole    diag.Span
	Children []Symbol
}

// Symbols returns a file's definitions, and its sequences with their params, browsers and variables.
func Symbols(file *ir.File) []Symbol {
	var symbols []Symbol
	for _, definition := range file.Definitions {
		if definition.Name.Text != "" {
			symbols = append(symbols, Symbol{Name: definition.Name, Kind: kindOfDefinition(definition), Detail: "let", Whole: definition.Span})
		}
	}
	for _, sequence := range file.Sequences {
		if strings.TrimSpace(sequence.Name.Text) == "" {
			continue
		}
		symbol := Symbol{Name: sequence.Name, Kind: KindSequence, Detail: "sequence", Whole: sequence.Span, Children: declaredIn(sequence)}
		if sequence.Helper {
			symbol.Detail = "helper"
		}
		symbols = append(symbols, symbol)
	}
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return a.Whole.Start - b.Whole.Start })
	return symbols
}

func declaredIn(sequence *ir.Sequence) []Symbol {
	var symbols []Symbol
	add := func(name ir.Name, kind Kind, detail string, whole diag.Span) {
		if strings.TrimSpace(name.Text) != "" {
			symbols = append(symbols, Symbol{Name: name, Kind: kind, Detail: detail, Whole: whole})
		}
	}
	for _, param := range sequence.Params {
		add(param.Name, KindVariable, "param", param.Span)
	}
	for _, browser := range sequence.Browsers {
		add(browser.Name, KindPage, "browser", browser.Span)
	}
	for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
		switch step := step.(type) {
		case *ir.Let:
			add(step.Name, KindVariable, "let", step.Span)
		case *ir.Run:
			add(step.SaveAs, KindVariable, "let", step.Span)
		case *ir.Call:
			add(step.SaveAs, KindVariable, "let", step.Span)
		}
	}
	return symbols
}

// Matches reports whether the letters of query stand in name in the same order, in any case.
func Matches(name, query string) bool {
	rest := strings.ToLower(name)
	for _, r := range strings.ToLower(query) {
		var found bool
		_, rest, found = strings.Cut(rest, string(r))
		if !found {
			return false
		}
	}
	return true
}

// Fold is a run of lines, counted from 1, that an editor can hide behind the first.
type Fold struct {
	First, Last int
	Comment     bool
}

// Folds returns the blocks, brackets, scripts and comments that take several lines. A closing line stays in sight.
func (v *View) Folds() []Fold {
	if !v.isSeq() {
		return nil
	}
	src := v.File.Source
	var folds []Fold
	var open []int
	add := func(fold Fold) {
		if fold.Last > fold.First {
			folds = append(folds, fold)
		}
	}
	comments, lastLine := Fold{Comment: true}, 0
	for _, token := range syntax.Tokens(src) {
		line := src.Line(token.Start)
		switch {
		case token.Kind == syntax.KindOpen || nesting(token) > 0:
			open = append(open, line)
		case (token.Kind == syntax.KindClose || nesting(token) < 0) && len(open) > 0:
			add(Fold{First: open[len(open)-1], Last: line - 1})
			open = open[:len(open)-1]
		case token.Kind == syntax.KindJS || token.Kind == syntax.KindString:
			add(Fold{First: line, Last: src.Line(token.End()) - 1})
		case token.Kind == syntax.KindComment && line > lastLine:
			if comments.Last != line-1 || comments.First == 0 {
				add(comments)
				comments.First = line
			}
			comments.Last = line
		}
		lastLine = src.Line(token.End())
	}
	add(comments)
	return folds
}

// Word is a word to colour.
type Word struct {
	Span diag.Span
	Kind Kind
	// Declares is set where the name gets its meaning, and Param on a param of a sequence or a function.
	Declares, Param bool
}

// Words returns, in order, the words whose meaning a grammar alone cannot tell. None overlaps another.
func (v *View) Words() []Word {
	if !v.isSeq() {
		return nil
	}
	var words []Word
	end := 0
	for _, o := range v.occurrences() {
		if o.Span.Start >= end && !strings.ContainsAny(v.File.Source.Slice(o.Span), "\r\n") {
			isParam := o.kind == KindVariable && o.owner != nil && o.owner.Param(o.Text) != nil || o.kind == KindLocal && o.definition != nil
			words = append(words, Word{o.Span, o.kind, o.declares, isParam})
			end = o.Span.End
		}
	}
	return words
}

// Hint is a label to show at an offset.
type Hint struct {
	Offset int
	Label  string
}

// Hints gives the types of the variables inside a span, where they are known and not written.
func (v *View) Hints(within diag.Span) []Hint {
	if !v.isSeq() {
		return nil
	}
	var hints []Hint
	for _, binding := range v.info().Bindings {
		at := binding.Name.Span.End
		if binding.Sequence.File != v.File.IR || binding.Kind == check.LoopIndex || binding.Kind == check.Caught || !within.Contains(at) ||
			binding.Type == nil || binding.Type.Kind == schema.KindAny || strings.HasPrefix(strings.TrimLeft(v.text()[at:], " "), ":") {
			continue
		}
		hints = append(hints, Hint{at, ": " + shortType(binding.Type)})
	}
	return hints
}
