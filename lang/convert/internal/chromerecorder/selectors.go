package chromerecorder

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"seq/lang/convert/internal/irbuild"
	"seq/lang/ir"
	"seq/lang/schema"
)

// chain is one of the ways to find an element that a step offers. Each part is looked for inside the one before.
type chain []string

// UnmarshalJSON accepts a string for a chain of one part.
func (c *chain) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*c = chain{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(c))
}

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	prefixPattern = pattern(`(?s)^(aria|xpath|pierce|text)/(.*)$`)
	ariaPattern   = pattern(`(?s)^(.*?)(?:\[role=["']?([\w-]+)["']?\])?$`)
	testIDPattern = pattern(`^\[data-testid=(?:'([^'\\]*)'|"([^"\\]*)"|([\w-]+))\]$`)
	tagPattern    = pattern(`(?:^|[\s>+~/])([a-z][a-z0-9]*)(?:[.#:][\w-]+|\([^()]*\)|\[[^\[\]]*\])*$`)
	labelPattern  = pattern(`(?:^|[\s>/])label\b`)
	// brittlePattern finds places among siblings, and names that a program made up.
	brittlePattern = pattern(`:nth-|\d{3}|\\|>.*>`)
)

// split returns the kind of a part, and its text.
func split(part string) (kind, text string) {
	if found := prefixPattern().FindStringSubmatch(part); found != nil {
		return found[1], found[2]
	}
	return "css", part
}

// paths lists the last parts of the chains that describe the document's structure.
func paths(offered []chain) []string {
	var found []string
	for _, c := range offered {
		if len(c) > 0 {
			if kind, text := split(c[len(c)-1]); kind != "aria" && kind != "text" {
				found = append(found, text)
			}
		}
	}
	return found
}

// tagOf returns the element's tag if any selector gives it away, else "".
func tagOf(offered []chain) string {
	for _, path := range paths(offered) {
		if found := tagPattern().FindStringSubmatch(path); found != nil {
			return found[1]
		}
	}
	return ""
}

// roleOf returns the element's role if a selector states it, or its tag implies it, else "".
func roleOf(offered []chain) string {
	for _, c := range offered {
		if len(c) > 0 {
			if kind, text := split(c[len(c)-1]); kind == "aria" && ariaPattern().FindStringSubmatch(text)[2] != "" {
				return ariaPattern().FindStringSubmatch(text)[2]
			}
		}
	}
	tag := tagOf(offered)
	if len(tag) == 2 && tag[0] == 'h' && tag != "hr" {
		return "heading"
	}
	return map[string]string{"button": "button", "a": "link", "textarea": "textbox", "select": "combobox", "img": "img"}[tag]
}

// The ranks of a selector, most readable first.
const (
	byTestAttribute = iota
	byRoleOrLabel
	byNamedCSS
	byVagueName
	byText
	byBrittleCSS
	byXPath
	byGuess
)

// choice is a selector as a target of .seq.
type choice struct {
	rank   int
	target ir.Expr
	// loose is set on a locator that may match more than the Recorder's selector does.
	loose bool
}

var errNoSelector = errors.New("it has no selector that seq can follow")

// choices returns the selectors of a step that seq can follow, in their order.
func (w *writer) choices(s step) []choice {
	var choices []choice
	for _, c := range s.Selectors {
		if found := w.choiceOf(c, s); found.target != nil {
			choices = append(choices, found)
		}
	}
	return choices
}

// target returns the most readable of a step's selectors, as one element.
func (w *writer) target(s step) (ir.Expr, error) {
	choices := w.choices(s)
	if len(choices) == 0 {
		return nil, errNoSelector
	}
	best := slices.MinFunc(choices, func(a, b choice) int { return cmp.Compare(a.rank, b.rank) })
	if best.loose {
		return irbuild.Apply(best.target, "first"), nil
	}
	return best.target, nil
}

// choiceOf converts one chain. The target is nil if seq cannot follow it.
func (w *writer) choiceOf(c chain, s step) choice {
	var scope ir.Expr
	for _, place := range s.Frame {
		scope = irbuild.Apply(irbuild.Apply(scope, "frame", literal("iframe")), "nth", literal(place))
	}
	var result choice
	for i, part := range c {
		var link choice
		switch kind, text := split(part); kind {
		case "aria":
			link = named(text, s, scope, i == len(c)-1)
		case "text":
			link = choice{byText, irbuild.Apply(scope, "text", literal(text)), true}
		case "xpath":
			link = choice{byXPath, irbuild.Apply(scope, "xpath", literal(text)), true}
		default:
			link = w.css(text, scope, kind == "css" && scope == nil && len(c) == 1)
		}
		if link.target == nil {
			return choice{}
		}
		result = choice{max(result.rank, link.rank), link.target, result.loose || link.loose}
		scope = link.target
	}
	return result
}

func (w *writer) css(selector string, scope ir.Expr, plain bool) choice {
	if id := testIDPattern().FindStringSubmatch(selector); id != nil {
		return choice{byTestAttribute, irbuild.Apply(scope, "testid", literal(id[1]+id[2]+id[3])), false}
	}
	result := choice{byNamedCSS, literal(selector), !plain}
	if !plain {
		result.target = irbuild.Apply(scope, "css", result.target)
	}
	if brittlePattern().MatchString(selector) {
		result.rank = byBrittleCSS
	} else if strings.HasPrefix(selector, "["+cmp.Or(w.flow.SelectorAttribute, "data-")) && !strings.Contains(selector, "] ") {
		result.rank = byTestAttribute
	}
	return result
}

// named turns an accessible name into a locator. The Recorder seldom says the role, so it may have to be guessed.
// The target is nil if there is too little to go on.
func named(text string, s step, scope ir.Expr, last bool) choice {
	found := ariaPattern().FindStringSubmatch(text)
	name, role := found[1], found[2]
	if role == "" && last {
		role = roleOf(s.Selectors)
	}
	if role == "image" {
		role = "img"
	}
	exactly := func(finder string) ir.Expr {
		link := irbuild.Apply(scope, finder, literal(name))
		link.Args = append(link.Args, arg("exact", true))
		return link
	}
	either := func(finders ...string) choice {
		target := exactly(finders[0])
		for _, finder := range finders[1:] {
			target = irbuild.Apply(target, "or", exactly(finder))
		}
		return choice{byVagueName, target, true}
	}
	isField := s.Type == "change" || tagOf(s.Selectors) == "input"
	switch known := slices.Contains(schema.Roles, role) && role != "generic"; {
	case known && name == "":
		return choice{byVagueName, irbuild.Apply(scope, role), true}
	case known:
		return choice{byRoleOrLabel, exactly(role), false}
	case name == "" || !last:
		return choice{}
	case isField && slices.ContainsFunc(paths(s.Selectors), labelPattern().MatchString):
		return choice{byRoleOrLabel, exactly("label"), false}
	case s.Type == "change":
		return either("label", "placeholder", "combobox")
	case isField:
		return either("label", "placeholder", "button")
	}
	vague := either("button", "link", "label", "placeholder", "text")
	vague.rank = byGuess
	return vague
}

// plainCSS returns a selector that document.querySelector can follow, if the step has one.
func plainCSS(s step) (string, bool) {
	for _, c := range s.Selectors {
		if len(c) == 1 && len(s.Frame) == 0 {
			if kind, text := split(c[0]); kind == "css" {
				return text, true
			}
		}
	}
	return "", false
}
