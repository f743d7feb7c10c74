package manual

import (
	"strings"

	"seq/lang/schema"
)

// builtinKind says how a built-in is written.
type builtinKind string

// The kinds of built-in.
const (
	kindGlobal   builtinKind = "global"
	kindFunction builtinKind = "function"
	kindLocator  builtinKind = "locator"
	kindFilter   builtinKind = "filter"
	kindRead     builtinKind = "read"
	kindState    builtinKind = "state"
)

type builtinGroup struct {
	kind     builtinKind
	heading  string
	builtins schema.Builtins
}

func builtinGroups() []builtinGroup {
	return []builtinGroup{
		{kindLocator, "Locators", schema.Locators()}, {kindFilter, "Filters", schema.Filters}, {kindRead, "Reads", schema.Reads},
		{kindState, "States", schema.States}, {kindFunction, "Functions", schema.Functions}, {kindGlobal, "Globals", schema.Globals},
	}
}

func (g builtinGroup) entries() []Entry {
	entries := make([]Entry, len(g.builtins))
	for i := range g.builtins {
		entries[i] = builtinEntry(&g.builtins[i], g.kind)
	}
	return entries
}

// builtinEntry describes a built-in.
func builtinEntry(builtin *schema.Builtin, kind builtinKind) Entry {
	var names []string
	for _, param := range builtin.Params[:builtin.Positional] {
		names = append(names, strings.ToUpper(param.Name))
	}
	usage := builtin.Name
	if names != nil || kind == kindFunction || kind == kindLocator || kind == kindFilter {
		usage += "(" + strings.Join(names, ", ") + ")"
	}
	subject := "TARGET"
	if builtin.Subject == schema.Any {
		subject = "VALUE"
	}
	switch kind {
	case kindFilter:
		usage = "LOCATOR." + usage
	case kindRead:
		usage += " of " + subject
	case kindState:
		usage = subject + " is " + usage
	case kindGlobal, kindFunction, kindLocator:
	}
	entry := Entry{Name: builtin.Name, Kind: string(kind), Usage: usage, Text: []string{builtin.Doc}, Example: builtin.Example}
	entry.hidden = builtin.Hidden
	entry.addParams(builtin.Params)
	if kind == kindGlobal || kind == kindFunction || kind == kindRead {
		entry.addResult(builtin.Result, "It gives")
	}
	return entry
}
