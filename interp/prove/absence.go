package prove

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"seq/interp"
	"seq/interp/locator"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// absences follows the targets that expectations found no match for.
type absences struct {
	byStep map[ir.Step]*absence
	// matched holds the text of each target that has matched in some document.
	matched sync.Map
}

// absence is an `expect` that passed by finding nothing.
type absence struct {
	place interp.Place
	// targets holds what it looked for in the first run, by its text, and cases the IDs of those that ran it.
	targets map[string]locator.Locator
	cases   []string
	// varies is set if it looked for something else in the last run, which nobody then watched for.
	varies bool
	mask   func(string) string
}

func (a *absences) note(id string, first *interp.Result) {
	if a.byStep == nil {
		a.byStep = map[ir.Step]*absence{}
	}
	for _, record := range first.Steps {
		for _, target := range record.Unmatched {
			found := a.byStep[record.Step]
			if found == nil {
				found = &absence{place: record.Place, targets: map[string]locator.Locator{}, mask: first.Mask}
				a.byStep[record.Step] = found
			}
			found.targets[target.String()] = target
			found.cases = append(found.cases, id)
		}
	}
}

func (a *absences) targets() []locator.Locator {
	all := map[string]locator.Locator{}
	for _, each := range a.byStep {
		maps.Copy(all, each.targets)
	}
	return slices.Collect(maps.Values(all))
}

func (a *absences) noteMatch(target locator.Locator) { a.matched.Store(target.String(), true) }

// confirm compares what the last run looked for with what was watched.
func (a *absences) confirm(last *interp.Result) {
	for _, record := range last.Steps {
		found := a.byStep[record.Step]
		if found == nil {
			continue
		}
		isNew := func(target locator.Locator) bool { return found.targets[target.String()] == nil }
		found.varies = found.varies || slices.ContainsFunc(record.Unmatched, isNew)
	}
}

// neverMatched returns the expectations, of steady sequences, none of whose targets matched at any moment.
func (a *absences) neverMatched(steady map[string]*interp.Result) (never []*absence) {
	hasMatched := func(text string) bool {
		_, matched := a.matched.Load(text)
		return matched
	}
	for _, each := range a.byStep {
		isJudged := !each.varies && slices.ContainsFunc(each.cases, func(id string) bool { return steady[id] != nil })
		if isJudged && !slices.ContainsFunc(slices.Collect(maps.Keys(each.targets)), hasMatched) {
			never = append(never, each)
		}
	}
	return never
}

func (a *absence) finding() diag.Diagnostic {
	first := slices.Min(slices.Collect(maps.Keys(a.targets)))
	return diag.Diagnostic{
		Code:    workspace.CodeNeverMatched,
		Message: fmt.Sprintf("%s matched nothing at any moment of any run, so this would pass if it were misspelt", a.mask(first)),
		Advice:  "Check the target against the page, and have some sequence bring it about.",
	}
}
