package manual

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"seq/lang/diag"
	"seq/lang/schema"
)

const (
	lineWidth = 100
	// widestCell is how wide a cell may be and still widen its column.
	widestCell = 34
)

// Terminal gives the entry as plain lines.
func (e Entry) Terminal(style diag.Style) string {
	blocks := []string{style.Paint(diag.Bold, cmp.Or(e.Usage, e.Name)) + style.Paint(diag.Dim, "  ("+e.Kind+")")}
	for _, paragraph := range e.Text {
		if paragraph != "" {
			blocks = append(blocks, wrap("", paragraph, 0))
		}
	}
	for _, table := range e.Tables {
		blocks = append(blocks, table.terminal(style))
	}
	label := "Example"
	if e.Wrong != "" {
		blocks, label = append(blocks, style.Paint(diag.Red, "Wrong")+"\n"+indent(e.Wrong)), "Right"
	}
	if e.Example != "" {
		blocks = append(blocks, style.Paint(diag.Green, label)+"\n"+indent(e.Example))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func indent(text string) string {
	return strings.ReplaceAll("  "+strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  "), "\n  \n", "\n\n")
}

// wrap writes text after lead, and starts each further line at the margin.
func wrap(lead, text string, margin int) string {
	lines, fresh := []string{lead}, true
	for _, word := range strings.Fields(text) {
		last := &lines[len(lines)-1]
		switch {
		case utf8.RuneCountInString(*last+" "+word) > lineWidth:
			*last = strings.TrimRight(*last, " ")
			lines = append(lines, strings.Repeat(" ", margin)+word)
		case fresh:
			*last += word
		default:
			*last += " " + word
		}
		fresh = false
	}
	return strings.TrimRight(strings.Join(lines, "\n"), " ")
}

func (t Table) terminal(style diag.Style) string {
	widths := make([]int, len(t.Headings)-1)
	for _, row := range t.Rows {
		for i := range widths {
			if width := utf8.RuneCountInString(row[i]); width <= widestCell {
				widths[i] = max(widths[i], width)
			}
		}
	}
	lines := []string{style.Paint(diag.Blue, t.Headings[0]+"s")}
	for _, row := range t.Rows {
		lead, margin := "  ", 2
		for i, width := range widths {
			lead += fmt.Sprintf("%-*s  ", width, row[i])
			margin += width + 2
		}
		lines = append(lines, wrap(lead, row[len(widths)], margin))
	}
	return strings.Join(lines, "\n")
}

// Index lists what can be looked up, for the terminal.
func (m *Manual) Index(style diag.Style) string {
	var blocks []string
	add := func(heading string, names []string) {
		blocks = append(blocks, style.Paint(diag.Bold, heading)+"\n"+wrap("  ", strings.Join(names, " "), 2))
	}
	add("Verbs", namesOf(m.shortVerbs(), func(v *schema.Verb) string { return v.Name }))
	add("Tools", namesOf(m.listedTools(), func(t *schema.Tool) string { return t.Name }))
	add("Keywords", namesOf(schema.Keywords(), func(k schema.Keyword) string { return strings.ReplaceAll(k.Name, " ", "-") }))
	for _, group := range builtinGroups() {
		add(group.heading, slices.DeleteFunc(group.builtins.Names(), func(name string) bool {
			return group.builtins.Named(name).Hidden || group.kind == kindLocator && slices.Contains(schema.Roles, name)
		}))
	}
	add("Roles, each of them a locator", schema.Roles)
	codeOf := func(e diag.Explanation) string { return string(e.Code) }
	add("Diagnostics", namesOf(m.Diagnostics, codeOf))
	add("Failures of a run", namesOf(m.Failures, codeOf))
	return strings.Join(blocks, "\n\n") + "\n"
}

func namesOf[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
