package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Registry is the set of tools that sequences may use.
type Registry struct {
	tools map[string]*Tool
	verbs map[string]*Verb
}

// NewRegistry links tools, actions and verbs to each other, and refuses a name used twice.
func NewRegistry(tools ...*Tool) (*Registry, error) {
	r := &Registry{tools: map[string]*Tool{}, verbs: map[string]*Verb{}}
	for _, tool := range tools {
		if r.tools[tool.Name] != nil {
			return nil, fmt.Errorf("two tools are named %q", tool.Name)
		}
		r.tools[tool.Name] = tool
		for _, action := range tool.Actions {
			action.Tool = tool
			if err := r.addVerbs(action); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

func (r *Registry) addVerbs(action *Action) error {
	verbs := slices.Clip(action.Verbs)
	full := action.FullName()
	if !slices.ContainsFunc(verbs, func(v *Verb) bool { return v.Name == full }) {
		verbs = append(verbs, &Verb{Name: full})
	}
	for _, verb := range verbs {
		if r.verbs[verb.Name] != nil {
			return fmt.Errorf("two steps are named %q", verb.Name)
		}
		for _, name := range slices.AppendSeq(slices.Clone(verb.Positional), maps.Keys(verb.Fixed)) {
			if action.Params.Named(name) == nil {
				return fmt.Errorf("the verb %q names %q, which is no parameter of %s", verb.Name, name, full)
			}
		}
		verb.Action = action
		verb.Doc = cmp.Or(verb.Doc, action.Doc)
		verb.Example = cmp.Or(verb.Example, action.Example)
		r.verbs[verb.Name] = verb
	}
	return nil
}

// Verb looks up a step's first word: a short verb ("click") or a full form ("input.click"). It may return nil.
func (r *Registry) Verb(name string) *Verb { return r.verbs[name] }

// Tool returns the tool of that name, or nil.
func (r *Registry) Tool(name string) *Tool { return r.tools[name] }

// Tools lists the tools by name.
func (r *Registry) Tools() []*Tool {
	return slices.SortedFunc(maps.Values(r.tools), func(a, b *Tool) int { return cmp.Compare(a.Name, b.Name) })
}

// ListedVerbNames lists, in order, the words that the manual, completion and advice offer.
func (r *Registry) ListedVerbNames() []string {
	return slices.DeleteFunc(r.VerbNames(), func(name string) bool { return !r.verbs[name].Action.Listed() })
}

// VerbNames lists, in order, every word that Verb knows.
func (r *Registry) VerbNames() []string { return slices.Sorted(maps.Keys(r.verbs)) }
