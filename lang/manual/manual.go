// Package manual turns the declarations of tools, built-ins, keywords and codes into
// documentation: for the terminal, for an editor's hover, and as the reference pages.
package manual

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/schema"
)

// Manual is everything that can be looked up.
type Manual struct {
	Registry *schema.Registry
	// Diagnostics explains what a check finds; Failures, what ends a run.
	Diagnostics, Failures []diag.Explanation
}

// Entry is what the manual says about one name.
type Entry struct {
	Name, Kind string
	Usage      string
	// Text holds its paragraphs.
	Text   []string
	Tables []Table
	// Example passes the checker; Wrong does not.
	Example, Wrong string
	// hidden is set on what exists only for imported files: it can be looked up, and no list shows it.
	hidden bool
}

// Table lists parameters, fields or actions. A row's first cell is a name, and its last is prose.
type Table struct {
	Headings []string
	Rows     [][]string
}

// Lookup returns the entries of a name. There may be several: `text` is a locator and a read.
func (m *Manual) Lookup(name string) []Entry {
	var found []Entry
	for _, entry := range m.entries() {
		if strings.EqualFold(strings.ReplaceAll(entry.Name, " ", "-"), strings.ReplaceAll(name, " ", "-")) {
			found = append(found, entry)
		}
	}
	if exact := slices.DeleteFunc(slices.Clone(found), func(e Entry) bool { return e.Name != name }); len(exact) > 0 {
		return exact
	}
	return found
}

// Names lists, in order, what Lookup knows and offers.
func (m *Manual) Names() []string {
	names := map[string]bool{}
	for _, entry := range m.entries() {
		if !entry.hidden {
			names[entry.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (m *Manual) entries() []Entry {
	var all []Entry
	for _, name := range m.Registry.VerbNames() {
		all = append(all, stepEntry(m.Registry.Verb(name)))
	}
	for _, tool := range m.Registry.Tools() {
		if len(tool.Actions) > 1 || m.Registry.Verb(tool.Name) == nil {
			all = append(all, toolEntry(tool))
		}
	}
	for _, keyword := range schema.Keywords() {
		all = append(all, keywordEntry(keyword))
	}
	for _, group := range builtinGroups() {
		all = append(all, group.entries()...)
	}
	for _, explanation := range m.Diagnostics {
		all = append(all, codeEntry(explanation, string(explanation.Severity)))
	}
	for _, explanation := range m.Failures {
		all = append(all, codeEntry(explanation, "failure of a run"))
	}
	return all
}

// stepEntry describes a verb, or an action's full form.
func stepEntry(verb *schema.Verb) Entry {
	action := verb.Action
	entry := Entry{Name: verb.Name, Kind: "step", Usage: stepUsage(verb), Text: []string{verb.Doc}, Example: verb.Example}
	entry.hidden = !action.Listed()
	note := func(format string, args ...any) { entry.Text = append(entry.Text, fmt.Sprintf(format, args...)) }
	if verb.IsFullForm() && len(action.Verbs) > 0 {
		note("It is also written %s.", strings.Join(shortForms(action), " or "))
	} else if verb.Name != action.FullName() {
		note("In full, it is `%s`.", action.FullName())
	}
	if len(action.OneOf) > 1 {
		var ways []string
		for _, set := range action.OneOf {
			ways = append(ways, "`"+strings.Join(set, "` and `")+"`")
		}
		note("It needs %s.", strings.Join(ways, ", or "))
	}
	if action.ChromiumOnly {
		note("It works only in Chromium.")
	}
	if action.Refusal != "" {
		note("seq converts this step, and does not run it: %s", action.Refusal)
	}
	entry.addParams(slices.DeleteFunc(slices.Clone(action.Params), func(p schema.Param) bool { return verb.Fixed[p.Name] != nil }))
	entry.addResult(action.Result, "`let` keeps its result")
	return entry
}

func shortForms(action *schema.Action) []string {
	var forms []string
	for _, verb := range action.Verbs {
		forms = append(forms, "`"+stepUsage(verb)+"`")
	}
	return forms
}

func stepUsage(verb *schema.Verb) string {
	var args []string
	for _, name := range verb.Positional {
		args = append(args, strings.ToUpper(name))
	}
	for _, param := range verb.Action.Params {
		if param.Required && !slices.Contains(verb.Positional, param.Name) && verb.Fixed[param.Name] == nil {
			args = append(args, param.Name+": …")
		}
	}
	return strings.TrimSpace(verb.Name + " " + strings.Join(args, ", "))
}

func toolEntry(tool *schema.Tool) Entry {
	actions := Table{Headings: []string{"Action", "Verbs", "What it does"}}
	shown := tool.ListedActions()
	hidden := len(shown) == 0
	if hidden {
		shown = tool.Actions
	}
	for _, action := range shown {
		var verbs []string
		for _, verb := range action.Verbs {
			verbs = append(verbs, verb.Name)
		}
		actions.Rows = append(actions.Rows, []string{action.FullName(), strings.Join(verbs, ", "), firstSentence(action.Doc)})
	}
	return Entry{Name: tool.Name, Kind: "tool", Text: []string{tool.Doc}, Tables: []Table{actions}, hidden: hidden}
}

// listedTools returns the tools that have an action to offer.
func (m *Manual) listedTools() []*schema.Tool {
	return slices.DeleteFunc(m.Registry.Tools(), func(tool *schema.Tool) bool { return len(tool.ListedActions()) == 0 })
}

func firstSentence(text string) string {
	if first, _, more := strings.Cut(text, ". "); more {
		return first + "."
	}
	return text
}

// keywordEntry describes a keyword.
func keywordEntry(keyword schema.Keyword) Entry {
	entry := Entry{Name: keyword.Name, Kind: string(keyword.Kind), Usage: keyword.Usage, Text: []string{keyword.Doc},
		Example: keyword.Example}
	entry.addParams(keyword.Options)
	return entry
}

func codeEntry(e diag.Explanation, kind string) Entry {
	return Entry{Name: string(e.Code), Kind: kind, Text: []string{e.Title + ".", e.Text}, Example: e.Right, Wrong: e.Wrong}
}

func (e *Entry) addParams(params schema.Params) {
	table := Table{Headings: []string{"Parameter", "Type", "Meaning"}}
	for _, param := range params.Listed() {
		doc := param.Doc
		if param.Type != nil && len(param.Type.Enum) > mostInCell {
			doc += ` One of "` + strings.Join(param.Type.Enum, `", "`) + `".`
		}
		if len(param.Portable) > 0 {
			doc += " Firefox takes only " + strings.Join(param.Portable, ", ") + "."
		} else if param.ChromiumOnly {
			doc += " Only in Chromium."
		}
		if param.ChromiumByDefault {
			doc += " It must be given there."
		}
		if param.Required {
			doc += " Required."
		} else if param.Default != nil {
			doc += fmt.Sprintf(" By default %#v.", param.Default)
		}
		table.Rows = append(table.Rows, []string{param.Name, typeName(param.Type), strings.TrimSpace(doc)})
	}
	if table.Rows != nil {
		e.Tables = append(e.Tables, table)
	}
}

func (e *Entry) addResult(t *schema.Type, lead string) {
	if t == nil {
		return
	}
	record, what := t, t.Kind.String()
	if t.Kind == schema.KindList && t.Elem != nil {
		record, what = t.Elem, "list of "+t.Elem.Kind.String()
	}
	e.Text = append(e.Text, lead+": "+what+".")
	table := Table{Headings: []string{"Field", "Type", "Meaning"}}
	for _, field := range record.Fields {
		table.Rows = append(table.Rows, []string{field.Name, typeName(field.Type), field.Doc})
	}
	if table.Rows != nil {
		e.Tables = append(e.Tables, table)
	}
}

// mostInCell is how many values a type's cell lists. More than that stand in the parameter's text.
const mostInCell = 12

func typeName(t *schema.Type) string {
	t = cmp.Or(t, schema.Any)
	switch {
	case t.Kind == schema.Target.Kind:
		return "target"
	case len(t.Enum) > mostInCell:
		return t.Kind.String()
	}
	return t.String()
}
