package tool

import (
	"fmt"
	"math"

	"seq/interp"
	"seq/interp/fault"
)

// Search is the arguments of an action that looks for a regex.
type Search struct {
	Pattern string `is:"required regex" doc:"A regex."`
	Flags   string `doc:"The regex's flags."`
}

// Paging is the arguments of an action that gives a part of a list.
type Paging struct {
	Limit  *int `doc:"The most to give."`
	Offset int  `doc:"How many to pass over first."`
}

// Paged applies `offset` and `limit`, and says so if that leaves later entries out.
func Paged[T any](call *interp.Call, all []T, paging Paging) []T {
	from := min(max(paging.Offset, 0), len(all))
	to := len(all)
	if paging.Limit != nil {
		to = from + min(max(*paging.Limit, 0), len(all)-from)
	}
	if to < len(all) {
		call.Log(fmt.Sprintf("%d more follow; `offset: %d` gives the next", len(all)-to, to))
	}
	return append([]T{}, all[from:to]...)
}

// Most returns how many items or characters a result may have: the given limit, else the one for a result that is only shown.
// A result that `let` keeps is whole, since a check for absence would pass on what was cut off.
func Most(call *interp.Call, given *int, shown int) int {
	switch {
	case given != nil:
		return *given
	case call.Captured():
		return math.MaxInt32
	}
	return shown
}

// Last returns the end of a list.
func Last[T any](list []T, most int) []T { return list[max(0, len(list)-most):] }

// IncompleteLog is the failure of a step that would give a list with entries missing.
func IncompleteLog(dropped int, entries string) *fault.Error {
	return fault.New(fault.Limit, "the tab's log had no room for its first %d %s, so the list would not be whole", dropped, entries).
		WithNext("Split the sequence, or go on in a new tab.")
}
