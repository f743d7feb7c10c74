package assist

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/manual"
	"seq/lang/schema"
)

// callable is anything that takes arguments, in the one shape that completion, hover and signature help need.
type callable struct {
	// lead and tail stand around the arguments, as `button(` and `)` do.
	lead, tail   string
	doc, example string
	// The first positional of params are given without their names.
	params     schema.Params
	positional int
	// options may be given too, but are left out of the signature.
	options schema.Params
	result  *schema.Type
}

func verbCallable(verb *schema.Verb) *callable {
	c := &callable{
		lead: verb.Name + " ", doc: verb.Doc, example: verb.Example,
		positional: len(verb.Positional), options: schema.StepOptions, result: verb.Action.Result,
	}
	for _, name := range verb.Positional {
		c.params = append(c.params, *verb.Action.Params.Named(name))
	}
	for _, param := range verb.Action.Params.Listed() {
		if _, fixed := verb.Fixed[param.Name]; !fixed && !slices.Contains(verb.Positional, param.Name) {
			c.params = append(c.params, param)
		}
	}
	return c
}

func builtinCallable(builtin *schema.Builtin) *callable {
	c := &callable{
		lead: builtin.Name, doc: builtin.Doc, example: builtin.Example,
		params: builtin.Params, positional: builtin.Positional, result: builtin.Result,
	}
	switch isRead := builtin == schema.Reads.Named(builtin.Name); {
	case builtin == schema.Globals.Named(builtin.Name):
	case builtin == schema.States.Named(builtin.Name):
		c.lead = "… is " + builtin.Name
	case isRead && len(builtin.Params) == 0:
		c.tail = " of …"
	case isRead:
		c.lead, c.tail = builtin.Name+"(", ") of …"
	default:
		c.lead, c.tail = builtin.Name+"(", ")"
	}
	return c
}

func sequenceCallable(sequence *ir.Sequence) *callable {
	doc := strings.TrimSpace(sequence.Description + "\n\n" + sequence.Comment)
	c := &callable{lead: "run " + spell(sequence.Name.Text), doc: doc, options: schema.StepOptions}
	if len(sequence.Params) > 0 {
		c.lead += ", "
	}
	for _, param := range sequence.Params {
		described := schema.Param{Name: param.Name.Text, Type: paramType(param), Required: param.Default == nil}
		// A secret's default must not show.
		if param.Default != nil && !param.Secret {
			described.Doc = "Defaults to `" + ir.PrintExpr(param.Default) + "`."
		}
		c.params = append(c.params, described)
	}
	return c
}

func paramType(param *ir.Param) *schema.Type {
	if declared := schema.Named(param.Type.Text); declared != nil {
		return declared
	}
	if literal, ok := param.Default.(*ir.Literal); ok {
		return TypeOfValue(literal.Value)
	}
	return schema.Any
}

// keywordCallable describes a statement whose first argument, if it takes one, has the given type.
func keywordCallable(word string, first *schema.Type) *callable {
	options := keywordsByName()[word].Options.Listed()
	c := &callable{lead: word + " ", doc: keywordsByName()[word].Doc, params: options, options: schema.StepOptions}
	if first != nil {
		name := "value"
		if first == schema.Boolean {
			name = "condition"
		}
		c.params, c.positional = slices.Concat(schema.Params{{Name: name, Type: first, Required: true}}, options), 1
	}
	return c
}

// shortType describes a type in a few words.
func shortType(t *schema.Type) string {
	const longest = 40
	if t == nil {
		return "any"
	}
	text := t.String()
	switch {
	case t.Kind == schema.Target.Kind:
		return "target"
	case len(text) <= longest:
		return text
	case t.Kind == schema.KindList:
		return "list of " + shortType(t.Elem)
	}
	return t.Kind.String()
}

// signature returns the callable on one line, and the label of each parameter in it.
func (c *callable) signature() (label string, params []string) {
	for i, param := range c.params {
		switch {
		case i < c.positional:
			params = append(params, "<"+param.Name+">")
		case param.Required:
			params = append(params, param.Name+": "+shortType(param.Type))
		default:
			params = append(params, param.Name+"?: "+shortType(param.Type))
		}
	}
	return strings.TrimSpace(c.lead + strings.Join(params, ", ") + c.tail), params
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// summary is the callable's doc and example, in Markdown.
func (c *callable) summary() string {
	if c.example == "" {
		return c.doc
	}
	return paragraphs(c.doc, manual.CodeBlock("seq", c.example))
}

// markdown describes the callable in full.
func (c *callable) markdown() string {
	label, _ := c.signature()
	var params []string
	for _, param := range c.params {
		t := shortType(param.Type)
		if count := len(param.Type.Enum); count > 0 && count <= 12 && param.Type.Kind == schema.KindString {
			t = strings.Join(param.Type.Enum, ", ")
		}
		params = append(params, strings.TrimSpace(fmt.Sprintf("- `%s` (%s) %s", param.Name, t, param.Doc)))
	}
	result, example := "", ""
	if c.result != nil {
		result = "Gives `" + c.result.String() + "`."
	}
	if c.example != "" {
		example = manual.CodeBlock("seq", c.example)
	}
	return paragraphs(manual.CodeBlock("seq", label), c.doc, strings.Join(params, "\n"), result, example)
}

// snippet writes the callable with a stop for each argument that it needs.
func (c *callable) snippet(lead, tail string) string {
	var args []string
	for i, param := range c.params {
		stop := fmt.Sprintf("$%d", len(args)+1)
		if kind := param.Type.Kind; param.Use == schema.Script {
			stop = "js`" + stop + "`"
		} else if kind&schema.KindString != 0 && kind&(schema.KindLocator|schema.KindNumber) == 0 {
			stop = `"` + stop + `"`
		}
		if i < c.positional && (i == 0 || param.Required || c.tail == "") {
			args = append(args, stop)
		} else if param.Required {
			args = append(args, snippetText(spell(param.Name))+": "+stop)
		}
	}
	if len(args) == 0 {
		lead = strings.TrimRight(lead, ", ")
	}
	return snippetText(lead) + strings.Join(args, ", ") + tail
}

var snippetEscapes = strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`)

func snippetText(text string) string { return snippetEscapes.Replace(text) }
