package interp

import (
	"slices"

	"seq/lang/ir"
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
