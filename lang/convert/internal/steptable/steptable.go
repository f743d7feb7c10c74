// Package steptable is the language of the tables that say how each step is spelled for a JavaScript library.
package steptable

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// Receiver is what a row's method is called on. One that is not listed here is a property of the page, such as "mouse".
type Receiver string

// The receivers.
const (
	// OnTarget is the locator that the row's first argument gives.
	OnTarget Receiver = "locator"
	// OnExpectation is expect() of that locator.
	OnExpectation Receiver = "expect"
	OnPage        Receiver = "page"
	OnContext     Receiver = "context"
	// InSupport is a function of the support file; InSupportWithPage takes the page first.
	InSupport         Receiver = "support"
	InSupportWithPage Receiver = "support with page"
)

// Row spells one form of a step as one call.
type Row struct {
	Verb   string
	On     Receiver
	Method string
	// Args are passed in order: a parameter, one that may be left out with `?`, `x,y` for a point, or JavaScript after `=`.
	Args string
	// Options go in a last object, as `name` or `name:nameInTheLibrary`. With `timeout` among them, the call bounds its own time.
	Options string
	// Fixed holds options that the verb stands for.
	Fixed map[string]any
	// Gives is set if the call returns what the step does.
	Gives bool
	// ImportOnly marks a spelling that export never writes; Implies holds the arguments that it stands for.
	ImportOnly bool
	Implies    map[string]any
}

// Table is all that one library can spell.
type Table struct {
	Library string
	Rows    []Row
	// Refusals says why an action, or every other action of a tool, has no row.
	Refusals map[string]string
	// Idle lists parameters that tune seq's own checks, or that change nothing. Unless a row takes them, they are kept in a comment.
	Idle []string
	// Around lists those of Idle that the library spells around a row's call, and so need no comment.
	Around []string
}

// IdleRemark starts that comment.
const IdleRemark = "seq: "

// Name gives the name under which a verb's rows stand. A full form has those of its plain verb.
func Name(verb *schema.Verb) string {
	if verb.IsFullForm() {
		return plainName(verb.Action)
	}
	return verb.Name
}

func plainName(action *schema.Action) string {
	for _, short := range action.Verbs {
		if len(short.Fixed) == 0 {
			return short.Name
		}
	}
	return action.FullName()
}

// Find gives the first row that has a place for every argument, and those arguments. A verb
// without rows of its own takes those of its action, with the arguments that it stands for.
// If there is no such row, Find says why.
func (t *Table) Find(verb *schema.Verb, args ir.Args) (row *Row, all ir.Args, why string) {
	name := Name(verb)
	if !t.spells(name) {
		name, args = plainName(verb.Action), slices.Clone(args)
		for _, fixed := range slices.Sorted(maps.Keys(verb.Fixed)) {
			args = append(args, ir.Arg{Name: ir.Name{Text: fixed}, Value: &ir.Literal{Value: verb.Fixed[fixed]}})
		}
	}
	if reason := t.refusal(verb.Action); !t.spells(name) && reason != "" {
		return nil, nil, "`" + verb.Name + "`: " + reason
	}
	if !t.spells(name) {
		return nil, nil, t.NoSuchStep(verb)
	}
	given := make([]string, len(args))
	for i, arg := range args {
		given[i] = arg.Name.Text
	}
	for i, row := range t.Rows {
		if row.Verb == name && !row.ImportOnly && row.fits(given) {
			return &t.Rows[i], args, ""
		}
	}
	return nil, nil, t.Library + " has no `" + verb.Name + "` that takes " + strings.Join(given, ", ")
}

// NoSuchStep is why Find fails for a verb that the table says nothing of.
func (t *Table) NoSuchStep(verb *schema.Verb) string {
	return t.Library + " has no step like `" + verb.Name + "`"
}

func (t *Table) spells(name string) bool {
	return slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Verb == name && !row.ImportOnly })
}

func (t *Table) refusal(action *schema.Action) string {
	return cmp.Or(t.Refusals[action.FullName()], t.Refusals[action.Tool.Name], action.Refusal)
}

// Positions lists what is passed in order, and says how many of those must be.
func (r Row) Positions() (names []string, required int) {
	names = strings.Fields(strings.ReplaceAll(r.Args, "?", ""))
	return names, len(names) - strings.Count(r.Args, "?")
}

// OptionNames maps the parameters that go in the last object to their names there.
func (r Row) OptionNames() map[string]string {
	names := map[string]string{}
	for option := range strings.FieldsSeq(r.Options) {
		ours, theirs, _ := strings.Cut(option, ":")
		names[ours] = cmp.Or(theirs, ours)
	}
	return names
}

// Params lists every parameter that the row has a place for.
func (r Row) Params() []string {
	positions, _ := r.Positions()
	return append(paramsAt(positions), slices.Sorted(maps.Keys(r.OptionNames()))...)
}

func paramsAt(positions []string) (names []string) {
	for _, position := range positions {
		if !strings.HasPrefix(position, "=") {
			names = append(names, strings.Split(position, ",")...)
		}
	}
	return names
}

// fits reports whether the row has a place for each of the given parameters, and needs no other.
func (r Row) fits(given []string) bool {
	positions, required := r.Positions()
	return containsAll(given, paramsAt(positions[:required])) && containsAll(r.Params(), given)
}

func containsAll(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) })
}
