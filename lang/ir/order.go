package ir

import "iter"

// StepsInOrder yields a sequence's steps as they are written, each with the block that holds it, and after a `run`
// those of the block that it calls. A block that is run twice is gone through once, and teardowns are left out.
func StepsInOrder(resolver Resolver, root *Sequence) iter.Seq2[*Sequence, Step] {
	return func(yield func(*Sequence, Step) bool) {
		seen := map[*Sequence]bool{nil: true}
		var walk func(*Sequence) bool
		walk = func(sequence *Sequence) bool {
			if seen[sequence] {
				return true
			}
			seen[sequence] = true
			for step := range AllSteps(sequence.Steps) {
				if !yield(sequence, step) {
					return false
				}
				if run, ok := step.(*Run); ok && !walk(resolver.Resolve(sequence.File, run.Name.Text)) {
					return false
				}
			}
			return true
		}
		walk(root)
	}
}

// IsExpectation reports whether a step is there to check something. `fail` is not: a run that passes never reaches it.
func IsExpectation(step Step) bool {
	switch step := step.(type) {
	case *Expect:
		return true
	case *Call:
		return step.Verb != nil && step.Verb.Action.Asserts && !step.Verb.Action.Ends
	}
	return false
}
