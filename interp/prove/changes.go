package prove

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/syntax"
)

// outline is what a page shows at one moment.
type outline struct {
	path  string
	nodes []node
}

// node is a line of the accessibility tree.
type node struct {
	role, name string
	// detail is a field's value, or the words of a text.
	detail  string
	checked bool
	// within is the role of the node above it.
	within string
}

var treeLine = regexp.MustCompile(`^( *)- ([\w-]+)(?: ("(?:[^"\\]|\\.)*"))?((?: \[[^\]]*\])*)(?:: (.*))?$`)

func outlineOf(path, tree string) outline {
	o := outline{path: path}
	var above []string
	for line := range strings.Lines(tree) {
		parts := treeLine.FindStringSubmatch(strings.TrimSuffix(line, "\n"))
		if parts == nil || strings.Contains(line, diag.Masked) {
			continue
		}
		n := node{role: parts[2], detail: parts[5], checked: strings.Contains(parts[4], "[checked]")}
		if name, err := value.Parse([]byte(parts[3])); err == nil {
			n.name = strings.TrimFunc(value.Text(name), isIconOrSpace)
		}
		above = above[:min(len(parts[1])/2, len(above))]
		if len(above) > 0 {
			n.within = above[len(above)-1]
		}
		above = append(above, n.role)
		o.nodes = append(o.nodes, n)
	}
	return o
}

// isIconOrSpace knows an icon font's glyphs by their private code points. A name matches without them.
func isIconOrSpace(char rune) bool { return unicode.Is(unicode.Co, char) || unicode.IsSpace(char) }

func (n node) target() string {
	link := locator.Link{Kind: locator.Role, Role: n.role}
	if n.role == "text" {
		link = locator.Link{Kind: locator.Text, Match: &locator.Match{Text: n.detail}}
	} else if n.name != "" {
		link.Match = &locator.Match{Text: n.name}
	}
	return locator.Locator{link}.String()
}

// isNameable reports whether a locator can tell the node by a short text.
func (n node) isNameable() bool {
	const longest = 80
	text := n.name
	if n.role == "text" {
		text = n.detail
	}
	return text != "" && len(text) <= longest
}

// counterpart returns the node that the same locator finds at another moment.
func (o outline) counterpart(n node) (node, bool) {
	at := slices.IndexFunc(o.nodes, func(other node) bool {
		if n.role == "text" {
			return containsFolded(other.name+"\n"+other.detail, n.detail)
		}
		return other.role == n.role && containsFolded(other.name, n.name)
	})
	if at < 0 {
		return node{}, false
	}
	return o.nodes[at], true
}

func containsFolded(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// changes returns conditions that hold after a step and did not before it, those that say most about the app first.
func changes(before, after outline) []string {
	if before.path == "" || after.path == "" {
		return nil
	}
	var moved, announced, appeared, altered, vanished []string
	if before.path != after.path {
		moved = append(moved, "path == "+syntax.Quote(after.path))
	}
	for _, n := range after.nodes {
		earlier, wasThere := before.counterpart(n)
		switch {
		case !n.isNameable():
		case !wasThere && n.role == "text" && (n.within == "status" || n.within == "alert"):
			announced = append(announced, "text of "+node{role: n.within}.target()+" == "+syntax.Quote(n.detail))
		case !wasThere && (n.role == "heading" || n.role == "dialog"):
			announced = append(announced, n.target()+" is visible")
		case !wasThere:
			appeared = append(appeared, n.target()+" is visible")
		case n.role == "text" || n.role == "link" || n.name != earlier.name:
		case n.checked && !earlier.checked:
			altered = append(altered, n.target()+" is checked")
		case !n.checked && earlier.checked:
			altered = append(altered, n.target()+" is not checked")
		case n.detail != earlier.detail:
			altered = append(altered, "value of "+n.target()+" == "+syntax.Quote(n.detail))
		}
	}
	for _, n := range before.nodes {
		if _, isThere := after.counterpart(n); !isThere && n.isNameable() {
			vanished = append(vanished, n.target()+" is hidden")
		}
	}
	return slices.Concat(moved, announced, appeared, vanished, altered)
}
