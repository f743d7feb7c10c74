// Package outline reads, compares and prints outlines of roles and names, in the format of Playwright's aria snapshots.
package outline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"seq/lang/diag"
	"seq/lang/jsregex"
	"seq/lang/schema"
)

// Outline is what a part of a page is expected to hold.
type Outline struct{ root item }

// item is one entry of an outline. The root has no role, and stands for any element.
type item struct {
	line       int
	role       string
	name       text
	states     map[string]string
	properties map[string]text
	children   []item
	// mode is contain, equal or deep-equal; "" takes deep-equal from above, and is otherwise contain.
	mode string
}

// text is a whole text or a regex. An empty one matches any.
type text struct {
	plain string
	regex *jsregex.Regex
}

const textRole = "text"

// Parse reads an outline. An error names the line within it.
func Parse(source string) (*Outline, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		return nil, fmt.Errorf("the outline is not YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 {
		return nil, errors.New("the outline is empty, so every page would match it")
	}
	var outline Outline
	if err := outline.root.readChildren(document.Content[0]); err != nil {
		return nil, err
	}
	if len(outline.root.children) == 0 && !outline.root.isExact() {
		return nil, errors.New("the outline is empty, so every page would match it")
	}
	return &outline, nil
}

func mistake(at *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d of the outline: %s", at.Line, fmt.Sprintf(format, args...))
}

func (it *item) readChildren(list *yaml.Node) error {
	if list.Kind != yaml.SequenceNode {
		return mistake(list, "each entry starts with `- `")
	}
	for _, entry := range list.Content {
		pairs := entry.Content
		if entry.Kind != yaml.MappingNode {
			pairs = []*yaml.Node{entry, {Kind: yaml.ScalarNode}}
		}
		for pair := range slices.Chunk(pairs, 2) {
			if err := it.readEntry(pair[0], pair[1]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (it *item) readEntry(key, content *yaml.Node) error {
	property, isProperty := strings.CutPrefix(key.Value, "/")
	switch {
	case key.Kind != yaml.ScalarNode:
		return mistake(key, "an entry starts with a role")
	case (isProperty || key.Value == textRole) && (content.Kind != yaml.ScalarNode || content.Value == ""):
		return mistake(key, "`%s` needs a colon and a text", key.Value)
	case key.Value == "/children":
		if !slices.Contains([]string{"contain", "equal", "deep-equal"}, content.Value) {
			return mistake(key, "`/children` is contain, equal or deep-equal")
		}
		it.mode = content.Value
	case key.Value == "/url" || key.Value == "/placeholder":
		if it.properties == nil {
			it.properties = map[string]text{}
		}
		it.properties[property] = textOf(content.Value)
	case key.Value == textRole:
		it.children = append(it.children, item{line: key.Line, role: textRole, name: textOf(content.Value)})
	default:
		child, err := readElement(key, content)
		it.children = append(it.children, child)
		return err
	}
	return nil
}

// textOf takes a text between slashes as a regex too, where it is one; a path such as /docs/ still equals itself.
func textOf(written string) text {
	wanted := text{plain: strings.Join(strings.Fields(written), " ")}
	if len(written) > 2 && written[0] == '/' && written[len(written)-1] == '/' {
		wanted.regex, _ = jsregex.Compile(written[1:len(written)-1], "")
	}
	return wanted
}

var (
	headPattern = regexp.MustCompile(`(?s)^\s*([a-zA-Z]+)\s*(?:"((?:\\.|[^"\\])*)"|` +
		`/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[])+)/)?\s*((?:\[[^\]]*\]\s*)*)$`)
	statePattern = regexp.MustCompile(`\[\s*([^\]=\s]*)\s*(?:=\s*([^\]]*?)\s*)?\]`)
	escape       = regexp.MustCompile(`(?s)\\(.)`)
)

func readElement(key, content *yaml.Node) (item, error) {
	parts := headPattern.FindStringSubmatch(key.Value)
	if parts == nil {
		return item{}, mistake(key, "%s is not like `button \"Save\" [disabled]`", diag.Quote(key.Value))
	}
	element := item{line: key.Line, role: parts[1], states: map[string]string{}}
	if !slices.Contains(schema.Roles, element.role) && element.role != "iframe" {
		return element, mistake(key, "there is no role `%s`%s", element.role, diag.DidYouMean(element.role, schema.Roles))
	}
	element.name.plain = strings.Join(strings.Fields(escape.ReplaceAllString(parts[2], "$1")), " ")
	if parts[3] != "" {
		regex, err := jsregex.Compile(parts[3], "")
		if err != nil {
			return element, mistake(key, "/%s/ is not a valid regex: %v", parts[3], err)
		}
		element.name = text{plain: "/" + parts[3] + "/", regex: regex}
	}
	for _, state := range statePattern.FindAllStringSubmatch(parts[4], -1) {
		if err := element.setState(key, state[1], state[2]); err != nil {
			return element, err
		}
	}
	if content.Kind != yaml.ScalarNode {
		err := element.readChildren(content)
		return element, err
	}
	if content.Value != "" {
		element.children = []item{{line: key.Line, role: textRole, name: textOf(content.Value)}}
	}
	return element, nil
}

// stateNames are in the order in which they are printed.
var stateNames = []string{"checked", "disabled", "expanded", "invalid", "level", "pressed", "selected", "active"}

func (it *item) setState(at *yaml.Node, name, setting string) error {
	if setting == "" {
		setting = "true"
	}
	_, notNumber := strconv.Atoi(setting)
	mayBeMixed := name == "checked" || name == "pressed"
	switch {
	case !slices.Contains(stateNames, name):
		return mistake(at, "there is no state `%s`%s", name, diag.DidYouMean(name, stateNames))
	case name == "level" && notNumber != nil:
		return mistake(at, "`level` takes a number, as in [level=2]")
	case name != "level" && setting != "true" && setting != "false" && (!mayBeMixed || setting != "mixed"):
		return mistake(at, "`%s` cannot be %s", name, diag.Quote(setting))
	}
	it.states[name] = setting
	return nil
}
