package manual

import (
	"strings"

	"seq/lang/schema"
)

// BuiltinKind says how a built-in is written.
type BuiltinKind string

// The kinds of built-in.
const (
	Global   BuiltinKind = "global"
	Function BuiltinKind = "function"
	Locator  BuiltinKind = "locator"
	Filter   BuiltinKind = "filter"
	Read     BuiltinKind = "read"
	State    BuiltinKind = "state"
)

type builtinGroup struct {
	kind     BuiltinKind
	heading  string
	builtins schema.Builtins
}

func builtinGroups() []builtinGroup {
	return []builtinGroup{
		{Locator, "Locators", schema.Locators()}, {Filter, "Filters", schema.Filters}, {Read, "Reads", schema.Reads},
		{State, "States", schema.States}, {Function, "Functions", schema.Functions}, {Global, "Globals", schema.Globals},
	}
}

func (g builtinGroup) entries() []Entry {
	entries := make([]Entry, len(g.builtins))
	for i := range g.builtins {
		entries[i] = Builtin(&g.builtins[i], g.kind)
	}
	return entries
}

// Builtin describes a built-in.
func Builtin(builtin *schema.Builtin, kind BuiltinKind) Entry {
	var names []string
	for _, param := range builtin.Params[:builtin.Positional] {
		names = append(names, strings.ToUpper(param.Name))
	}
	usage := builtin.Name
	if names != nil || kind == Function || kind == Locator || kind == Filter {
		usage += "(" + strings.Join(names, ", ") + ")"
	}
	subject := "TARGET"
	if builtin.Subject == schema.Any {
		subject = "VALUE"
	}
	switch kind {
	case Filter:
		usage = "LOCATOR." + usage
	case Read:
		usage += " of " + subject
	case State:
		usage = subject + " is " + usage
	case Global, Function, Locator:
	}
	entry := Entry{Name: builtin.Name, Kind: string(kind), Usage: usage, Text: []string{builtin.Doc}, Example: builtin.Example}
	entry.addParams(builtin.Params)
	if kind == Global || kind == Function || kind == Read {
		entry.addResult(builtin.Result, "It gives")
	}
	return entry
}
