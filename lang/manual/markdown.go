package manual

import (
	"slices"
	"strings"

	"seq/lang/schema"
)

// markdown gives the entry without a heading.
func (e Entry) markdown() string {
	var blocks []string
	if e.Usage != "" {
		blocks = append(blocks, code(e.Usage))
	}
	for _, paragraph := range e.Text {
		if paragraph != "" {
			blocks = append(blocks, prose(paragraph))
		}
	}
	for _, table := range e.Tables {
		blocks = append(blocks, table.markdown(code))
	}
	if e.Wrong != "" {
		blocks = append(blocks, "Wrong:", CodeBlock("seq wrong", e.Wrong), "Right:")
	}
	if e.Example != "" {
		blocks = append(blocks, CodeBlock("seq", e.Example))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func code(text string) string {
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}

// prose keeps text outside backticks from being read as HTML or emphasis.
func prose(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.NewReplacer("<", `\<`, "*", `\*`).Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// CodeBlock fences a text for Markdown, whatever backquotes it holds.
func CodeBlock(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

func (t Table) markdown(name func(string) string) string {
	lines := []string{"| " + strings.Join(t.Headings, " | ") + " |", strings.Repeat("|---", len(t.Headings)) + "|"}
	for _, row := range t.Rows {
		line := "| " + name(row[0])
		for _, cell := range row[1:] {
			line += " | " + strings.ReplaceAll(prose(cell), "|", `\|`)
		}
		lines = append(lines, line+" |")
	}
	return strings.Join(lines, "\n")
}

// page is a Markdown file being written.
type page struct{ strings.Builder }

func newPage(title, intro string) *page {
	p := &page{}
	p.WriteString("<!-- Generated from the declarations by `go generate ./cmd/seq`. Do not edit. -->\n")
	p.add("# " + title)
	p.add(intro)
	return p
}

func (p *page) add(block string) { p.WriteString("\n" + strings.TrimRight(block, "\n") + "\n") }

func (p *page) addEntry(level string, entry Entry) {
	p.add(level + " " + entry.Name)
	p.add(entry.markdown())
}

// Pages returns the reference, by each page's path.
func (m *Manual) Pages() map[string]string {
	pages := map[string]string{
		"README.md": m.stepsPage(), "keywords.md": keywordsPage(), "builtins.md": builtinsPage(),
		"diagnostics.md": m.diagnosticsPage(), "failures.md": m.failuresPage(),
	}
	for _, tool := range m.listedTools() {
		p := newPage(tool.Name, prose(tool.Doc))
		for _, action := range tool.ListedActions() {
			p.addEntry("##", stepEntry(m.Registry.Verb(action.FullName())))
		}
		pages["tools/"+tool.Name+".md"] = p.String()
	}
	return pages
}

func (m *Manual) stepsPage() string {
	p := newPage("Reference", "`seq doc NAME` shows any of these entries in the terminal. Beside the steps below there are "+
		"[keywords](keywords.md), [built-ins](builtins.md), [diagnostics](diagnostics.md) and the [failures of a run](failures.md).")
	verbs, tools := Table{Headings: []string{"Verb", "What it does"}}, Table{Headings: []string{"Tool", "What it is for"}}
	for _, verb := range m.shortVerbs() {
		anchor := strings.ToLower(strings.ReplaceAll(verb.Action.FullName(), ".", ""))
		link := "[" + code(stepUsage(verb)) + "](tools/" + verb.Action.Tool.Name + ".md#" + anchor + ")"
		verbs.Rows = append(verbs.Rows, []string{link, firstSentence(verb.Doc)})
	}
	for _, tool := range m.listedTools() {
		tools.Rows = append(tools.Rows, []string{"[" + tool.Name + "](tools/" + tool.Name + ".md)", firstSentence(tool.Doc)})
	}
	var options Entry
	options.addParams(schema.StepOptions)
	for _, block := range []string{
		"## Verbs", verbs.markdown(strings.Clone), "## Options of every step", options.markdown(),
		"## Tools", "Every action can be written in full, as `tool.action name: value`.", tools.markdown(strings.Clone),
	} {
		p.add(block)
	}
	return p.String()
}

func (m *Manual) shortVerbs() []*schema.Verb {
	var verbs []*schema.Verb
	for _, name := range m.Registry.ListedVerbNames() {
		if verb := m.Registry.Verb(name); !verb.IsFullForm() {
			verbs = append(verbs, verb)
		}
	}
	return verbs
}

func keywordsPage() string {
	p := newPage("Keywords", "Capitals stand for what you fill in.")
	var kind schema.KeywordKind
	for _, keyword := range schema.Keywords() {
		if keyword.Kind != kind {
			kind = keyword.Kind
			p.add("## " + strings.ToUpper(string(kind[:1])) + string(kind[1:]) + "s")
		}
		p.addEntry("###", keywordEntry(keyword))
	}
	return p.String()
}

func builtinsPage() string {
	p := newPage("Built-ins", "A target is a CSS selector in a string, or a locator. A variable may have the name of any built-in.")
	for _, group := range builtinGroups() {
		p.add("## " + group.heading)
		if group.kind == kindLocator {
			p.add("Each ARIA role is a locator too, with the parameters of `role`: `" + strings.Join(schema.Roles, "`, `") + "`.")
		}
		for _, entry := range group.entries() {
			isRole := group.kind == kindLocator && slices.Contains(schema.Roles, entry.Name)
			if !isRole && !entry.hidden {
				p.addEntry("###", entry)
			}
		}
	}
	return p.String()
}

func (m *Manual) diagnosticsPage() string {
	p := newPage("Diagnostics", "Each has a stable code. The level of a warning can be changed: see [Checking](../check.md#warnings).")
	for _, explanation := range m.Diagnostics {
		entry := codeEntry(explanation, "")
		entry.Text[0] += " (" + string(explanation.Severity) + ")"
		p.addEntry("##", entry)
	}
	return p.String()
}

func (m *Manual) failuresPage() string {
	p := newPage("Failures of a run", "A failed run has one of these codes, with the source line, what was found instead, and a next step.")
	table := Table{Headings: []string{"Code", "When", "More"}}
	for _, explanation := range m.Failures {
		table.Rows = append(table.Rows, []string{string(explanation.Code), explanation.Title, explanation.Text})
	}
	p.add(table.markdown(code))
	return p.String()
}
