package devharness

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// What devharness accepts of the things that any step may have here, and so no action declares.
var (
	// requiredThere names, for an action, the parameter that has a default here and none there.
	requiredThere = map[string]string{"request": "destination"}
	takeTimeout   = []string{"navigate", "breakpoint", "screenshot"}
	takeSaveAs    = []string{"request", actionEval}
	// takeNoConnection leaves out the tools that manage devharness.
	takeNoConnection = []string{"tab", "launchChrome", "saveToDisk", "connectDebugger", "disconnectDebugger"}
	reservedNames    = []string{"unnamed-connection-default", "no-reference-set", "unknown-connection-type", "none-none-none"}
)

var schemePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*[A-Za-z][A-Za-z0-9+.-]*:`) })

// leadingText returns how a string starts, and whether that is known.
func leadingText(e ir.Expr) (string, bool) {
	if template, ok := e.(*ir.Template); ok {
		return template.Parts[0].Text, strings.ContainsAny(template.Parts[0].Text, ":/?#")
	}
	return ir.Text(e)
}

func isRelative(url ir.Expr) bool {
	text, known := leadingText(url)
	return known && !schemePattern().MatchString(text)
}

// actionsText has a line for each action that devharness 0.8.0 has and seq runs: its name, and the parameters that it heeds.
//
//go:embed actions.txt
var actionsText string

var paramsThere = sync.OnceValue(func() map[string][]string {
	params := map[string][]string{}
	for line := range strings.Lines(actionsText) {
		words := strings.Fields(line)
		params[words[0]] = words[1:]
	}
	return params
})

// existsThere reports whether devharness has the action. Those that seq refuses to run are declared only because it does.
func existsThere(action *schema.Action) bool {
	_, listed := paramsThere()[action.FullName()]
	return listed || action.Refusal != ""
}

// isAdded reports whether devharness runs the action, but lacks or ignores the parameter.
func isAdded(action *schema.Action, param string) bool {
	params, listed := paramsThere()[action.FullName()]
	return listed && !slices.Contains(params, param)
}

func isDevharnessTool(tool *schema.Tool) bool { return slices.ContainsFunc(tool.Actions, existsThere) }

// misread says why devharness would not do what an argument asks, and might pass all the same; or "".
func misread(action *schema.Action, arg ir.Arg) string {
	param := action.Params.Named(arg.Name.Text)
	text, isText := ir.Text(arg.Value)
	switch {
	case param == nil:
	case isAdded(action, param.Name):
		return "the parameter `" + param.Name + "`"
	case param.Use == schema.URL && requiredThere[action.FullName()] == "" && isRelative(arg.Value):
		return "a relative URL"
	case param.Use == schema.Key && isText:
		if chord, _ := schema.ParseChord(text); len(chord) > 1 || len(chord) == 1 && (chord[0] != text || text == "ControlOrMeta") {
			return "the key " + diag.Quote(text)
		}
	}
	return ""
}

// refused says why devharness would fail a step of one of its own actions of its own accord; or "".
func refused(call *ir.Call, params ir.Args, connected bool) string {
	action := call.Verb.Action
	switch {
	case params.Get("timeout") != nil && !slices.Contains(takeTimeout, action.Tool.Name):
		return "`timeout`"
	case params.Get("after") != nil:
		return "a computed `after`"
	case call.SaveAs.Text != "" && !slices.Contains(takeSaveAs, action.FullName()):
		return "a result to capture"
	case connected && slices.Contains(takeNoConnection, action.Tool.Name):
		return "an `on` around it"
	case textOf(params, "destination") == "node" && isRelative(call.Args.Get("url")):
		return "a relative URL"
	}
	for _, arg := range call.Args {
		param := action.Params.Named(arg.Name.Text)
		if name, ok := ir.Text(arg.Value); ok && param != nil && param.Use == schema.NewPage && !isReference(name) {
			return "the name " + diag.Quote(name) + ", which is not three words of its own"
		}
	}
	return ""
}

// isReference reports whether devharness would give a browser or a tab this name.
func isReference(name string) bool {
	key := ir.PageKey(name)
	return len(strings.FieldsFunc(key, func(r rune) bool { return r == '-' })) == 3 && !slices.Contains(reservedNames, key)
}
