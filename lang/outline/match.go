package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Node is an element of a page as assistive technology is shown it, or with the role "text" a run of text in Name.
type Node struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// States leaves out those that are false.
	States     map[string]string `json:"states"`
	Properties map[string]string `json:"properties"`
	Children   []Node            `json:"children"`
}

// Missing returns 0 if the nodes, or the children of any one under them, hold the outline's entries in their order.
// Otherwise it returns the line of the outline at which the best attempt stopped.
func (o *Outline) Missing(nodes []Node) (line int) {
	var search search
	if search.anywhere(o.root, Node{Children: nodes}) {
		return 0
	}
	return max(search.furthest, 1)
}

type search struct {
	// furthest is the last line of the outline that was looked for.
	furthest int
}

func (s *search) anywhere(root item, node Node) bool {
	return s.matches(root, node, false) || slices.ContainsFunc(node.Children, func(child Node) bool { return s.anywhere(root, child) })
}

func (s *search) matches(wanted item, node Node, deepEqual bool) bool {
	if !wanted.describes(node) {
		return false
	}
	deepEqual = wanted.mode == "deep-equal" || deepEqual && wanted.mode == ""
	exact := deepEqual || wanted.isExact()
	rest := node.Children
	for _, child := range wanted.children {
		s.furthest = max(s.furthest, child.line)
		at := slices.IndexFunc(rest, func(candidate Node) bool { return s.matches(child, candidate, deepEqual) })
		if at < 0 || exact && at > 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return !exact || len(rest) == 0
}

func (it *item) isExact() bool { return it.mode == "equal" || it.mode == "deep-equal" }

// describes compares all but the children.
func (it *item) describes(node Node) bool {
	for name, setting := range it.states {
		if cmp.Or(node.States[name], "false") != setting {
			return false
		}
	}
	for name, wanted := range it.properties {
		if !wanted.matches(node.Properties[name]) {
			return false
		}
	}
	if it.role == "" {
		return node.Role != textRole
	}
	return it.role == node.Role && it.name.matches(node.Name)
}

func (t text) matches(found string) bool {
	if t.plain == "" || t.plain == found {
		return true
	}
	if t.regex == nil || found == "" {
		return false
	}
	matches, err := t.regex.Matches(found)
	return matches && err == nil
}

// Lines spells nodes as an outline that matches them.
func Lines(nodes []Node) []string {
	var lines []string
	for _, node := range nodes {
		var inside []string
		for _, name := range []string{"url", "placeholder"} {
			if property := node.Properties[name]; property != "" {
				inside = append(inside, "- /"+name+": "+scalar(property))
			}
		}
		switch {
		case node.Role == textRole:
			lines = append(lines, "- text: "+scalar(node.Name))
		case inside == nil && len(node.Children) == 0:
			lines = append(lines, "- "+node.head())
		case inside == nil && len(node.Children) == 1 && node.Children[0].Role == textRole:
			lines = append(lines, "- "+node.head()+": "+scalar(node.Children[0].Name))
		default:
			lines = append(lines, "- "+node.head()+":")
			for _, line := range append(inside, Lines(node.Children)...) {
				lines = append(lines, "  "+line)
			}
		}
	}
	return lines
}

func (n Node) head() string {
	head := n.Role
	if n.Name != "" {
		head += ` "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(n.Name) + `"`
	}
	for _, name := range stateNames {
		// The focus moves with each step, so an outline to copy leaves it out.
		if setting := n.States[name]; setting != "" && name != "active" {
			head += " [" + strings.TrimSuffix(name+"="+setting, "=true") + "]"
		}
	}
	if needsQuotes(head) {
		return "'" + strings.ReplaceAll(head, "'", "''") + "'"
	}
	return head
}

func scalar(text string) string {
	if needsQuotes(text) {
		return strconv.Quote(text)
	}
	return text
}

func needsQuotes(text string) bool {
	return text == "" || strings.ContainsAny(text[:1], "-?:,[]{}#&*!|>'\"%@`") || strings.Contains(text+" ", ": ") ||
		strings.Contains(text, " #")
}
