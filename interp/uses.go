package interp

import (
	"regexp"
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// Uses reports whether a run may take an action, named in full. What must be recorded before a step
// asks for it is recorded only then. A nil Uses, as for steps that are typed in later, allows all.
type Uses map[string]bool

// Any reports whether the run may take one of the actions.
func (u Uses) Any(actions ...string) bool {
	return u == nil || slices.ContainsFunc(actions, func(action string) bool { return u[action] })
}

func (s *Session) uses() Uses {
	if s.options.Debugger != nil || len(s.result.Sequence.Steps) == 0 {
		return nil
	}
	uses := Uses{}
	for _, sequence := range ir.Reachable(s.options.Resolver, s.result.Sequence) {
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			if call, ok := step.(*ir.Call); ok && call.Verb != nil {
				uses[call.Verb.Action.FullName()] = true
			}
		}
	}
	return uses
}

// readPermission lets a page read the clipboard.
const readPermission = "clipboard-read"

// ReadsClipboard reports whether a run of root may read the clipboard, paste from it, or let a page read it.
func (s Settings) ReadsClipboard(root *ir.Sequence, resolver ir.Resolver) bool {
	reached := ir.Reachable(resolver, root)
	var exprs []ir.Expr
	for _, definition := range ir.Link(resolver, reached...).Definitions(reached...) {
		exprs = append(exprs, definition.Value)
	}
	for _, sequence := range reached {
		exprs = append(exprs, sequence.Exprs()...)
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			if mayPaste(step) {
				return true
			}
		}
	}
	namesIt := func(e ir.Expr) bool {
		global, isGlobal := e.(*ir.Global)
		text, _ := ir.Text(e)
		return isGlobal && global.Name == "clipboard" || text == readPermission
	}
	return slices.Contains(s.Emulate.Strings("permissions"), readPermission) ||
		slices.ContainsFunc(exprs, func(e ir.Expr) bool { return ir.Contains(e, namesIt) })
}

var pasteKey = regexp.MustCompile(`(?i)(^|\+)(v|KeyV|Insert)$`)

// mayPaste reports whether a step sends a key that pastes with some modifier, or one that is not spelled out.
func mayPaste(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	if !ok || call.Verb == nil {
		return false
	}
	return slices.ContainsFunc(call.Args, func(arg ir.Arg) bool {
		param := call.Verb.Action.Params.Named(arg.Name.Text)
		key, isSpelled := ir.Text(arg.Value)
		return param != nil && param.Use == schema.Key && (!isSpelled || pasteKey.MatchString(key))
	})
}
