package assist

import (
	"fmt"
	"slices"

	"seq/lang/check"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/manual"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// definitionCallable describes a `let` that stands outside any block.
func definitionCallable(definition *ir.Definition, typer *check.Typer) *callable {
	c := &callable{lead: definition.Name.Text, doc: definition.Comment, positional: len(definition.Params)}
	c.params, c.result = typer.Signature(definition)
	if definition.Function {
		c.lead += "("
		c.tail = ")"
	}
	return c
}

func kindOfDefinition(definition *ir.Definition) Kind {
	if definition.Function {
		return KindFunction
	}
	return KindConstant
}

func typerOf(resolver ir.Resolver, definitions ...*ir.Definition) *check.Typer {
	links := ir.Links{}
	links.AddDefinitions(resolver, definitions...)
	return check.NewTyper(links)
}

// definitions lists those that the file can use.
func (v *View) definitions() []*ir.Definition {
	var all []*ir.Definition
	for _, name := range v.loader.DefinitionNames(v.File.IR) {
		if definition := v.loader.Definition(v.File.IR, name); definition != nil {
			all = append(all, definition)
		}
	}
	return all
}

func (v *View) describeDefinition(definition *ir.Definition) string {
	const longest = 1000
	_, result := typerOf(v.loader, definition).Signature(definition)
	gives := ""
	if result.Kind != schema.KindAny {
		gives = "Gives `" + result.String() + "`."
	}
	written := diag.Clip(definition.File.Source.Shown(definition.Span), longest)
	return paragraphs(manual.CodeBlock("seq", written), definition.Comment, gives, v.origin("Defined", definition.File, definition.Name.Span))
}

// describeLocal describes a function's param, or a comprehension's item.
func (v *View) describeLocal(o occurrence) string {
	if o.definition != nil {
		params, _ := typerOf(v.loader, o.definition).Signature(o.definition)
		return describeType(o.Text, params.Named(o.Text).Type)
	}
	t := v.info().Types[o.expr]
	if list, ok := o.expr.(*ir.Comprehension); ok {
		t = itemType(v.info().Types[list.List])
	}
	return describeType("for "+o.Text, t)
}

func itemType(list *schema.Type) *schema.Type {
	if list == nil || list.Elem == nil {
		return schema.Any
	}
	return list.Elem
}

// refuseLexicalName says why a definition, a function's param or a comprehension's item cannot have a name.
func (v *View) refuseLexicalName(o occurrence, related []occurrence, name string) error {
	switch {
	case !syntax.IsName(name):
		return fmt.Errorf("%s cannot be a name: use letters, digits, `_` and `-`, and no reserved word", diag.Quote(name))
	case o.kind == KindFunction && schema.Callable(name, false) != nil, o.kind != KindFunction && schema.Globals.Named(name) != nil:
		return fmt.Errorf("%s is the name of a built-in", diag.Quote(name))
	case v.meetsName(related, name), o.kind != KindLocal && v.wouldCapture(o.definition, name):
		return fmt.Errorf("the name %s is taken", diag.Quote(name))
	}
	return nil
}

// meetsName reports whether a sequence or a definition that holds one of the occurrences has another value of that name.
func (v *View) meetsName(occurrences []occurrence, name string) bool {
	holders := map[*ir.File][]diag.Span{}
	for _, o := range occurrences {
		if !o.passes && !slices.Contains(holders[o.file], o.holder) {
			holders[o.file] = append(holders[o.file], o.holder)
		}
	}
	for file, spans := range holders {
		for _, other := range occurrencesIn(file, v.loader) {
			isValue := other.kind == KindVariable || other.isLexical()
			if isValue && !other.passes && other.Text == name && slices.Contains(spans, other.holder) {
				return true
			}
		}
	}
	return false
}

// wouldCapture reports whether a definition under a new name would meet another, or be taken for a variable that a helper reads.
func (v *View) wouldCapture(definition *ir.Definition, name string) bool {
	if v.loader.Definition(definition.File, name) != nil {
		return true
	}
	hasName := func(free ir.FreeName) bool { return free.Text == name }
	for _, file := range v.File.Workspace.Files() {
		if file.IR.Defined(name) != nil {
			return true
		}
		if slices.ContainsFunc(file.IR.Sequences, func(s *ir.Sequence) bool { return slices.ContainsFunc(s.FreeNames(), hasName) }) {
			return true
		}
	}
	return false
}
