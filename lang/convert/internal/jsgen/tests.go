package jsgen

import (
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
)

// codeNoEquivalent is the code of a step that cannot be exported.
const codeNoEquivalent diag.Code = "no-equivalent"

// Diagnostic reports a refusal of the export to a library: as an error, or with partial as a warning.
func (r Refusal) Diagnostic(library string, partial bool) diag.Diagnostic {
	d := diag.Diagnostic{
		Source: r.Source, Span: r.Span, Severity: diag.Error, Code: codeNoEquivalent,
		Message: "cannot export to " + library + ": " + r.Why, Advice: "Change the step, or pass --partial to write code that throws in its place.",
	}
	if partial {
		d.Severity, d.Advice = diag.Warning, "The exported test throws here."
	}
	return d
}

// SourceFile says what becomes of the blocks of one file. A sequence may be both a test and a function.
type SourceFile struct {
	File             *ir.File
	Tests, Functions []*ir.Sequence
	// Lent is set when another file calls one of the functions.
	Lent bool
}

// Sources lists the files that hold the program.
func (p *Program) Sources() []SourceFile {
	var sources []SourceFile
	listed := map[*ir.File]bool{}
	for _, first := range p.Sequences {
		if listed[first.File] {
			continue
		}
		listed[first.File] = true
		source := SourceFile{File: first.File}
		for _, seq := range first.File.Sequences {
			isRoot := slices.Contains(p.Roots, seq)
			if isRoot && !seq.Helper {
				source.Tests = append(source.Tests, seq)
			}
			if p.IsCalled(seq) || isRoot && seq.Helper {
				source.Functions = append(source.Functions, seq)
			}
			source.Lent = source.Lent || slices.ContainsFunc(p.callers[seq], func(site callSite) bool { return site.from.File != seq.File })
		}
		sources = append(sources, source)
	}
	return sources
}

// testParam writes the statement by which a test takes one of its inputs.
func (f *Func) testParam(param *ir.Param) {
	var options []Entry
	if param.Type.Text != "" {
		options = append(options, Entry{"type", String(param.Type.Text)})
	}
	if param.Default != nil {
		value := f.ParamDefault(param)
		if !IsConstant(param.Default) {
			value = Arrow("", value)
		}
		options = append(options, Entry{"default", value})
	}
	function, keyword := "param", "const "
	if param.Secret {
		function = "secret"
	}
	if f.rebinds(param.Name.Text) {
		keyword = "let "
	}
	f.Line(keyword, f.Ident(param.Name.Text), " = ", f.Support(function, WithOptions(options, String(param.Name.Text))...).Text, ";")
}

// ParamDefault spells the default of a param, which cannot await anything.
func (f *Func) ParamDefault(param *ir.Param) Code {
	value := f.Expr(param.Default)
	if value.Awaits {
		return f.Refuse("the default of %q looks at the page", param.Name.Text)
	}
	return value
}

// WithOptions gives the arguments, and after them an object of the options if there are any.
func WithOptions(options []Entry, args ...Code) []Code {
	if len(options) > 0 {
		return append(args, Object(options...))
	}
	return args
}

// IsConstant reports whether an expression is made of literals alone.
func IsConstant(e ir.Expr) bool {
	return !ir.Contains(e, func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Literal, *ir.Regex, *ir.List, *ir.Object, *ir.Unary:
			return false
		}
		return true
	})
}
