package assist

import (
	"slices"
	"strings"

	"seq/lang/schema"
	"seq/lang/syntax"
)

// argument completes inside an argument list or an expression.
func (c *completer) argument(before tokens) {
	s := c.siteOf(before)
	c.addItems(before)
	if c.comprehension(before) {
		return
	}
	switch last := s.value.at(-1); {
	case c.caret.Quote != 0:
		if len(s.value) == 0 {
			c.literals(s.param)
			c.pageNames(before)
		}
	case last.Is("."):
		c.members(s.value[:len(s.value)-1].lastPath())
	case last.Reserved && (last.Is("is") || last.Is("not") && s.value.at(-2).Is("is")):
		c.states(last.Is("is"))
	case s.value.endsOperand():
		c.operators(s, before)
	case last.Reserved && last.Is("of"):
		c.values(schema.Target.Or(schema.KindStored), rankUsual)
	case len(s.value) > 0:
		c.values(schema.Any, rankUsual)
	default:
		if !s.named {
			c.keys(s)
		}
		if s.named || !s.keysOnly {
			c.literals(s.param)
			truth := rankUsual
			if s.named && s.due().Kind == schema.KindBoolean {
				truth = rankNeeded
			}
			c.values(s.due(), truth)
		}
	}
}

// keys offers the parameters that have not been given.
func (c *completer) keys(s site) {
	if s.callable == nil {
		return
	}
	for i, param := range slices.Concat(s.callable.params[s.callable.positional:], s.callable.options) {
		item := Completion{Label: param.Name, Kind: KindArgument, Detail: shortType(param.Type), Doc: param.Doc, rank: rankLikely}
		switch {
		case param.Hidden || slices.Contains(s.given, param.Name):
			continue
		case !s.keysOnly || i >= len(s.callable.params)-s.callable.positional:
			item.rank = rankRare
		case param.Required:
			item.rank = rankNeeded
		}
		item.Text = spell(param.Name)
		if !strings.HasPrefix(c.text[c.caret.Word.End:], ":") {
			item.Text += ": "
		}
		c.offer(item)
	}
}

// literals offers the strings that a parameter accepts, if they can be listed.
func (c *completer) literals(param *schema.Param) {
	if param == nil {
		return
	}
	choices, kind := param.Type.Enum, KindValue
	switch param.Use {
	case schema.Key:
		choices = schema.KeyNames()
		if c.caret.Quote != 0 {
			c.caret.Word.Start += strings.LastIndexByte(c.text[c.caret.Word.Start:c.caret.Word.End], '+') + 1
		}
	case schema.KnownPage:
		choices, kind = c.pages(), KindPage
	default:
	}
	for _, choice := range choices {
		c.offer(Completion{Label: choice, Kind: kind, Text: c.quoted(choice, syntax.Quote)})
	}
}

func (c *completer) variable(name string) *schema.Type {
	for _, v := range slices.Backward(c.variables) {
		if v.name == name {
			return v.t
		}
	}
	return nil
}

// values offers what can start a value of the type. Anything can start a condition. truth ranks `true` and `false`.
func (c *completer) values(due *schema.Type, truth rank) {
	kinds := due.Kind
	if kinds == schema.KindBoolean {
		kinds = schema.KindAny
	}
	seen := map[string]bool{}
	for _, v := range slices.Backward(c.variables) {
		item := Completion{Label: v.name, Kind: KindVariable, Detail: shortType(v.t), rank: rankLikely}
		if !syntax.IsName(v.name) {
			item.Text = "var(" + syntax.Quote(v.name) + ")"
		}
		if v.t.Kind&(kinds|schema.KindObject|schema.KindList) == 0 {
			item.rank = rankRare
		} else if v.t.Kind&kinds == 0 {
			// Only a part of it may fit.
			item.rank = rankUsual
		}
		if !seen[v.name] {
			seen[v.name] = true
			c.offer(item)
		}
	}
	c.offerDefinitions(kinds, seen)
	fits := func(b *schema.Builtin) bool { return b.Result.Kind&kinds != 0 && !b.Hidden }
	c.locators(fits)
	for _, builtins := range []schema.Builtins{schema.Reads, schema.Globals, schema.Functions} {
		for i := range builtins {
			if builtin := &builtins[i]; fits(builtin) && (builtin != schema.Globals.Named(builtin.Name) || !seen[builtin.Name]) {
				c.builtin(builtin, rankUsual)
			}
		}
	}
	if kinds&schema.KindBoolean != 0 {
		c.keywords(rankUsual, "not")
		c.offer(Completion{Label: "true", Kind: KindValue, rank: truth})
		c.offer(Completion{Label: "false", Kind: KindValue, rank: truth})
	}
	c.keywords(rankRare, "js", "node")
}

// offerDefinitions offers those that no variable hides. One of another kind than is due may still have a part that fits.
func (c *completer) offerDefinitions(due schema.Kind, hidden map[string]bool) {
	definitions := c.definitions()
	typer := typerOf(c.resolver, definitions...)
	for _, definition := range definitions {
		isOwn := definition.File == c.file && definition.Span.Contains(c.caret.Word.Start)
		if isOwn || hidden[definition.Name.Text] && !definition.Function {
			continue
		}
		callable := definitionCallable(definition, typer)
		item := Completion{Label: definition.Name.Text, Kind: kindOfDefinition(definition), Doc: callable.doc, rank: rankLikely}
		item.Detail = shortType(callable.result)
		if callable.result.Kind&due == 0 {
			item.rank = rankRare
		}
		if definition.Function {
			item.Snippet = callable.snippet(callable.lead, callable.tail)
		}
		c.offer(item)
	}
}

// commonRoles are offered before the other roles.
var commonRoles = []string{
	"button", "link", "heading", "textbox", "checkbox", "radio", "combobox", "row", "cell", "listitem", "dialog", "tab", "img",
}

func (c *completer) locators(fits func(*schema.Builtin) bool) {
	all := schema.Locators()
	for i := range all {
		if builtin := &all[i]; !fits(builtin) {
			continue
		} else if slices.Contains(schema.Roles, builtin.Name) && !slices.Contains(commonRoles, builtin.Name) {
			c.builtin(builtin, rankRare)
		} else {
			c.builtin(builtin, rankLikely)
		}
	}
}

func (c *completer) builtin(builtin *schema.Builtin, rank rank) {
	callable := builtinCallable(builtin)
	item := Completion{Label: builtin.Name, Kind: KindBuiltin, Detail: shortType(builtin.Result), Doc: callable.summary(), rank: rank}
	switch callable.tail {
	case "":
	case " of …":
		item.Label, item.Text = builtin.Name+" of", builtin.Name+" of "
	default:
		item.Snippet = callable.snippet(callable.lead, strings.TrimSuffix(callable.tail, "…"))
	}
	c.offer(item)
}

// members offers what may follow a dot: a value's fields, a locator's further links, or a tool's actions.
func (c *completer) members(path tokens) {
	t := c.typeOf(path)
	if len(path) == 1 && c.variable(path[0].Text) == nil {
		c.actions(path[0].Text)
	}
	for _, field := range t.Fields {
		if syntax.IsWord(field.Name) {
			c.offer(Completion{Label: field.Name, Kind: KindField, Detail: shortType(field.Type), Doc: field.Doc})
		}
	}
	if t.Kind == schema.KindList {
		c.offer(Completion{Label: "length", Kind: KindField, Detail: "number", Doc: "The number of items."})
	}
	// A helper's param that nothing is known about may hold a locator.
	unknownParam := len(path) == 1 && c.variable(path[0].Text) != nil
	if t.Kind&schema.KindLocator != 0 && (t.Kind != schema.KindAny || unknownParam) {
		for i := range schema.Filters {
			c.builtin(&schema.Filters[i], rankLikely)
		}
		c.locators(func(*schema.Builtin) bool { return true })
	}
}

func (c *completer) states(mayNegate bool) {
	for _, state := range schema.States {
		c.offer(Completion{Label: state.Name, Kind: KindState, Doc: state.Doc})
	}
	if mayNegate {
		c.keywords(rankUsual, "not")
	}
}

var comparisonKeywords = []string{"is", "contains", "matches", "and", "or"}

func (c *completer) operators(s site, before tokens) {
	path := s.value.lastPath()
	if read := schema.Reads.Named(path.at(0).Text); read != nil && (len(path) == 1 || len(read.Params) > 0) {
		c.keywords(rankNeeded, "of")
	}
	if before.at(0).Is("forEach") && before.opener() < 0 && !c.caret.InHole {
		c.keywords(rankLikely, "where", "max")
	}
	if before.at(0).Is("while") && before.opener() < 0 && !c.caret.InHole {
		c.keywords(rankLikely, "max")
	}
	if s.due().Kind&schema.KindBoolean != 0 {
		c.keywords(rankLikely, comparisonKeywords...)
	}
}
