// Package steptabletest holds a library's table to the tools that exist.
package steptabletest

import (
	"fmt"
	"slices"

	"seq/lang/convert/internal/steptable"
	"seq/lang/schema"
)

// byHand lists the verbs that need no row, since their code is not one call, or not always.
var byHand = []string{"eval", "fail", "initScript", "log", "skip"}

// Faults lists each verb that has neither a row nor a refusal, and each name in a row that means nothing.
// support holds what the library's support file exports.
func Faults(table *steptable.Table, tools *schema.Registry, support map[string]bool) (faults []string) {
	for _, name := range tools.VerbNames() {
		verb := tools.Verb(name)
		if _, _, why := table.Find(verb, nil); why == table.NoSuchStep(verb) && !slices.Contains(byHand, steptable.Name(verb)) {
			faults = append(faults, name+" has neither a row nor a refusal")
		}
	}
	for _, row := range table.Rows {
		verb := tools.Verb(row.Verb)
		if verb == nil {
			faults = append(faults, "there is no verb "+row.Verb)
			continue
		}
		for _, name := range row.Params() {
			if name != "timeout" && verb.Action.Params.Named(name) == nil {
				faults = append(faults, fmt.Sprintf("%s has no parameter %s", row.Verb, name))
			}
		}
		if (row.On == steptable.InSupport || row.On == steptable.InSupportWithPage) && !support[row.Method] {
			faults = append(faults, "the support file has no "+row.Method)
		}
	}
	return faults
}
