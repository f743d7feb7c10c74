package prove

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// action is an input step, and what became of the runs without it.
type action struct {
	place interp.Place
	step  ir.Step
	text  string
	// cases are those that run it. passedWithout and missedBy hold their IDs.
	cases                   []*suite.Case
	passedWithout, missedBy []string
	// effects holds, for each time that it was examined, the conditions that it made true.
	effects [][]string
}

func isInput(record *interp.StepResult) bool {
	call, isCall := record.Step.(*ir.Call)
	if !isCall || call.SaveAs.Text != "" || record.Status != interp.Passed {
		return false
	}
	declared := call.Verb.Action
	return declared.Effect == schema.Acts && (declared.Tool.Name == "input" || declared.Tool.Name == "fillForm")
}

// preparesKeys reports whether the first of these steps is a `focus` for the input that follows it. The two are one action.
func preparesKeys(steps []*interp.StepResult) bool {
	call, isCall := steps[0].Step.(*ir.Call)
	return isCall && call.Verb.Action.Name == "focus" && len(steps) > 1 && isInput(steps[1])
}

// findActions lists the input steps that the passing cases ran, in the order of the suite.
func (p *prover) findActions() {
	byStep := map[ir.Step]*action{}
	for _, c := range p.plan.Cases {
		result := p.passed[c.ID]
		if result == nil {
			continue
		}
		for i, record := range result.Steps {
			isWanted := len(p.adjusted(record.Place, diag.Diagnostic{Code: workspace.CodeUncheckedAction})) > 0
			if !isInput(record) || preparesKeys(result.Steps[i:]) || !isWanted || !p.isOurs(record.Place) {
				continue
			}
			found := byStep[record.Step]
			if found == nil {
				found = &action{place: record.Place, step: record.Step, text: record.Text}
				byStep[record.Step] = found
				p.actions = append(p.actions, found)
			}
			if !slices.Contains(found.cases, c) {
				found.cases = append(found.cases, c)
			}
		}
	}
}

// tries returns a run of each case without each of its actions. All actions get their first before any gets
// its second, since one sequence that misses a helper's step makes the others' runs needless.
func (p *prover) tries() (tries []*suite.Case, actionOf map[*suite.Case]*action) {
	actionOf = map[*suite.Case]*action{}
	took := map[string]map[ir.Step]time.Duration{}
	for id, result := range p.passed {
		took[id] = map[ir.Step]time.Duration{}
		for _, record := range result.Steps {
			took[id][record.Step] = max(took[id][record.Step], record.Duration)
		}
	}
	for round, more := 0, true; more; round++ {
		more = false
		for _, action := range p.actions {
			if round < len(action.cases) {
				c := action.cases[round]
				try := c.InTrial(&interp.Trial{Omit: action.step, Took: took[c.ID]})
				tries, actionOf[try], more = append(tries, try), action, true
			}
		}
	}
	return tries, actionOf
}

// isUnchecked reports whether a steady sequence passed without the action, and no sequence failed.
// If an unsteady one reached it too, that may be the one that checks it.
func (p *prover) isUnchecked(a *action) bool {
	isSteady := func(id string) bool { return p.passed[id] != nil }
	reached := func(outcome *suite.Outcome) bool {
		return slices.ContainsFunc(outcome.Result.Steps, func(record *interp.StepResult) bool { return record.Step == a.step })
	}
	return len(a.missedBy) == 0 && slices.ContainsFunc(a.passedWithout, isSteady) && !slices.ContainsFunc(p.result.Unsteady, reached)
}

// examine runs a step and, if nothing missed it, notes what it changes on the page.
func (p *prover) examine(ctx context.Context, step ir.Step, scope *interp.Scope, run func() error) error {
	at := slices.IndexFunc(p.actions, func(a *action) bool { return a.step == step })
	if at < 0 || len(p.actions[at].missedBy) > 0 {
		return run()
	}
	before := outlineOf(scope.Outline(ctx))
	if err := run(); err != nil {
		return err
	}
	effects := thoseThatHold(ctx, scope, changes(before, outlineOf(scope.Outline(ctx))))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.actions[at].effects = append(p.actions[at].effects, effects)
	return nil
}

func thoseThatHold(ctx context.Context, scope *interp.Scope, conditions []string) (holding []string) {
	const mostTried = 12
	for _, text := range conditions[:min(len(conditions), mostTried)] {
		condition, mistakes := ir.ParseExpr(diag.NewSource("suggestion", text))
		if len(mistakes) > 0 {
			continue
		}
		if holds, _ := scope.Peek(ctx, text, condition, 0); holds == true {
			holding = append(holding, text)
		}
	}
	return holding
}

// lastingEffect returns the first condition that the step made true each time, or "".
func (a *action) lastingEffect() string {
	if len(a.effects) == 0 {
		return ""
	}
	for _, effect := range a.effects[0] {
		if !slices.ContainsFunc(a.effects, func(others []string) bool { return !slices.Contains(others, effect) }) {
			return effect
		}
	}
	return ""
}

func (a *action) finding() diag.Diagnostic {
	found := diag.Diagnostic{
		Code:    workspace.CodeUncheckedAction,
		Message: fmt.Sprintf("`%s` still passes without `%s`", a.cases[0].Title(), a.text),
		Advice:  "No `expect` can be suggested. Check what it is for; if it should do nothing, add `# seq:ignore unchecked-action`.",
	}
	if len(a.cases) > 1 {
		found.Message = fmt.Sprintf("all %d runs that reach `%s` still pass without it", len(a.cases), a.text)
	}
	effect := a.lastingEffect()
	if effect == "" {
		if len(slices.Concat(a.effects...)) > 0 {
			found.Advice = "Check what it changed. That differs from run to run, as in `expect " + slices.Concat(a.effects...)[0] + "`."
		}
		return found
	}
	found.Advice = "Check what it changed, as with `expect " + effect + "`."
	// A number, such as a date or a count, may stay the same for two runs and not for the next.
	if len(a.effects) > 1 && !strings.ContainsAny(effect, "0123456789") {
		found.Fix = a.insertAfter("expect " + effect)
	}
	return found
}

// insertAfter returns the edit that puts a line after the step, or nil unless that has its lines to itself in a .seq file.
func (a *action) insertAfter(line string) *diag.Fix {
	source, span := a.place.Source(), a.step.Info().Span
	first, last := source.LineSpan(source.Line(span.Start)), source.LineSpan(source.Line(span.End))
	indent := source.Slice(diag.Span{Start: first.Start, End: span.Start})
	rest := strings.TrimSpace(source.Slice(diag.Span{Start: span.End, End: last.End}))
	if !strings.HasSuffix(source.Path, ".seq") || strings.TrimSpace(indent) != "" || rest != "" && rest[0] != '#' {
		return nil
	}
	end := diag.Span{Start: last.End, End: last.End}
	return &diag.Fix{Title: "Add " + line, Edits: []diag.Edit{{Span: end, Text: "\n" + indent + line}}}
}
