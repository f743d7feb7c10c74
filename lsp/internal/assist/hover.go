package assist

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/manual"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// Hover describes the word at offset in Markdown, which is empty if there is nothing to say.
func (v *View) Hover(offset int) (diag.Span, string) {
	if o, ok := v.occurrenceAt(offset); ok {
		return o.Span, v.describe(o)
	}
	if !v.isSeq() {
		return diag.Span{}, ""
	}
	// Keywords are not in the IR, and neither is the verb of a line that does not parse yet.
	caret := syntax.CaretAt(v.text(), offset)
	word, before := v.File.Source.Slice(caret.Word), tokens(caret.Before)
	if caret.Inert || caret.Quote != 0 || before.at(-1).Is(".") || strings.HasPrefix(v.text()[caret.Word.End:], ":") {
		return diag.Span{}, ""
	}
	if word == "until" || word == "wait" && strings.HasPrefix(strings.TrimSpace(v.text()[caret.Word.End:]), "until") {
		word = "wait until"
	}
	if k, ok := keywordsByName()[word]; ok {
		return caret.Word, paragraphs(manual.CodeBlock("seq", k.Usage), k.Doc)
	}
	if verb := v.registry.Verb(word); verb != nil && len(before) == 0 && !caret.InHole {
		return caret.Word, verbCallable(verb).markdown()
	}
	return diag.Span{}, ""
}

func (v *View) describe(o occurrence) string {
	switch o.kind {
	case KindVerb:
		return verbCallable(o.verb).markdown()
	case KindBuiltin, KindState:
		return builtinCallable(o.builtin).markdown()
	case KindArgument:
		return describeParam(o.param)
	case KindVariable:
		return v.describeVariable(o)
	case KindField:
		return v.describeField(o)
	case KindSequence:
		if o.owner == nil {
			return ""
		}
		callable := sequenceCallable(o.owner)
		callable.result = v.info().Results[o.owner]
		return paragraphs(callable.markdown(), v.origin("Defined", o.owner.File, o.owner.Name.Span))
	case KindConstant, KindFunction:
		return v.describeDefinition(o.definition)
	case KindLocal:
		return v.describeLocal(o)
	case KindPage:
		return v.describePage(o)
	default:
		return ""
	}
}

// origin says where something is, if that is in another file.
func (v *View) origin(verb string, file *ir.File, at diag.Span) string {
	src := file.Source
	if src == v.File.Source {
		return ""
	}
	path, err := filepath.Rel(v.File.Workspace.Root, src.Path)
	if err != nil {
		path = src.Path
	}
	return fmt.Sprintf("%s in `%s:%d`.", verb, filepath.ToSlash(path), src.Line(at.Start))
}

func describeParam(param *schema.Param) string {
	byDefault := ""
	if param.Default != nil {
		byDefault = "Defaults to `" + ir.PrintExpr(&ir.Literal{Value: param.Default}) + "`."
	}
	return paragraphs(manual.CodeBlock("seq", param.Name+": "+param.Type.String()), param.Doc, byDefault)
}

func describeType(label string, t *schema.Type) string {
	var fields []string
	t = cmp.Or(t, schema.Any)
	for _, field := range t.Fields {
		fields = append(fields, strings.TrimSpace(fmt.Sprintf("- `%s` (%s) %s", field.Name, shortType(field.Type), field.Doc)))
	}
	return paragraphs(manual.CodeBlock("seq", label+": "+shortType(t)), strings.Join(fields, "\n"))
}

// bindingsOf returns where the variable of an occurrence gets the value that it has there.
func (v *View) bindingsOf(o occurrence) []*check.Binding {
	if read, ok := o.expr.(*ir.Var); ok {
		return v.info().Uses[read]
	}
	for _, binding := range v.info().Bindings {
		isHere := binding.Name.Span == o.Span || o.passes && binding.Kind == check.Param
		if binding.Sequence == o.owner && binding.Name.Text == o.Text && isHere {
			return []*check.Binding{binding}
		}
	}
	return nil
}

func (v *View) describeVariable(o occurrence) string {
	t, bindings := v.info().Types[o.expr], v.bindingsOf(o)
	if len(bindings) == 0 {
		return describeType(spell(o.Text), t)
	}
	first, keyword := bindings[0], "let "
	switch param := first.Sequence.Param(o.Text); {
	case first.Kind == check.Param && param != nil && param.Secret:
		keyword = "secret "
	case first.Kind == check.Param:
		keyword = "param "
	case first.Kind == check.Caught:
		keyword = "catch "
	case first.Kind != check.Let:
		keyword = "forEach "
	}
	return paragraphs(describeType(keyword+spell(o.Text), cmp.Or(t, first.Type)), v.origin("Set", first.Sequence.File, first.Name.Span))
}

func (v *View) describeField(o occurrence) string {
	doc := ""
	if access, ok := o.expr.(*ir.Field); ok {
		if field := cmp.Or(v.info().Types[access.X], schema.Any).Field(o.Text); field != nil {
			doc = field.Doc
		}
	}
	return paragraphs(describeType(o.Text, v.info().Types[o.expr]), doc)
}

func (v *View) describePage(o occurrence) string {
	if o.in == nil {
		return ""
	}
	for _, browser := range o.in.Browsers {
		if ir.PageKey(browser.Name.Text) == ir.PageKey(o.Text) {
			role, _ := ir.Text(browser.Args.Get("role"))
			return paragraphs(manual.CodeBlock("seq", "browser "+spell(browser.Name.Text)), role)
		}
	}
	return ""
}

// Signature describes the step or the call whose arguments are being typed.
type Signature struct {
	Label, Doc string
	Params     []SignatureParam
	// Active is the index of the parameter at the caret, or len(Params) if there is none.
	Active int
}

// SignatureParam is a parameter. Its Label is a part of the Signature's.
type SignatureParam struct{ Label, Doc string }

// Signature returns the signature of what the caret at offset is an argument of, or nil.
func (v *View) Signature(offset int) *Signature {
	if !v.isSeq() {
		return nil
	}
	c := v.completerAt(offset)
	before := tokens(c.caret.Before)
	if len(before) == 0 {
		return nil
	}
	s := c.siteOf(before)
	for range syntax.MaxNesting {
		if open := before.opener(); open >= 0 && (s.callable == nil || len(s.callable.params) == 0) {
			before = before[:open]
			s = c.siteOf(before)
		}
	}
	if s.callable == nil || len(s.callable.params) == 0 || s.callable.lead == "let " {
		return nil
	}
	label, params := s.callable.signature()
	signature := &Signature{Label: label, Doc: s.callable.doc, Active: len(params)}
	for i, param := range s.callable.params {
		signature.Params = append(signature.Params, SignatureParam{params[i], param.Doc})
	}
	if s.param != nil {
		if at := slices.Index(s.callable.params.Names(), s.param.Name); at >= 0 {
			signature.Active = at
		}
	}
	return signature
}
