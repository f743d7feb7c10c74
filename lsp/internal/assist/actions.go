package assist

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// ActionKind says what sort of change an action is.
type ActionKind string

// The kinds of action, under the protocol's names for them.
const (
	QuickFix ActionKind = "quickfix"
	Extract  ActionKind = "refactor.extract"
	FixAll   ActionKind = "source.fixAll"
)

// Action is a change to the file that the editor can offer.
type Action struct {
	Title string
	Kind  ActionKind
	Edits []diag.Edit
	// Diagnostic is the one that the action removes, if any. Certain is set if the checker proposed the edits.
	Diagnostic *diag.Diagnostic
	Certain    bool
}

// Actions returns the changes on offer for a selection, which may be empty.
func (v *View) Actions(selection diag.Span) []Action {
	src := v.File.Source
	lines := src.LineSpan(src.Line(selection.Start)).To(src.LineSpan(src.Line(selection.End)))
	var actions []Action
	found, _ := v.Diagnostics()
	for _, d := range found {
		if d.Source != src || d.Span.End < lines.Start || d.Span.Start > lines.End {
			continue
		}
		if d.Fix != nil {
			actions = append(actions, Action{d.Fix.Title, QuickFix, d.Fix.Edits, &d, true})
		}
		if v.isSeq() {
			actions = append(actions, v.createHelper(&d)...)
			actions = append(actions, v.ignoreWarning(&d)...)
		}
	}
	if v.isSeq() {
		actions = append(actions, v.extractHelper(selection)...)
	}
	if fixed, applied := diag.ApplyFixes(src, found); applied > 0 {
		actions = append(actions, Action{Title: "Apply every certain fix", Kind: FixAll, Edits: difference(src.Text, fixed)})
	}
	return actions
}

// Format returns the edits that put the file in the one style. There are none while it has syntax errors.
func (v *View) Format() []diag.Edit {
	if !v.isSeq() {
		return nil
	}
	formatted, _ := syntax.Format(v.File.Source)
	return difference(v.text(), formatted)
}

// difference returns the edit that turns one text into another, leaving alone the lines that
// they start and end with, so that the cursor and the marks there stay.
func difference(old, changed string) []diag.Edit {
	if old == changed {
		return nil
	}
	a, b := strings.SplitAfter(old, "\n"), strings.SplitAfter(changed, "\n")
	at := diag.Span{End: len(old)}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		at.Start += len(a[0])
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		at.End -= len(a[len(a)-1])
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return []diag.Edit{{Span: at, Text: strings.Join(b, "")}}
}

// lineEnds gives text the line ends of the file.
func (v *View) lineEnds(text string) string {
	if first, _, _ := strings.Cut(v.text(), "\n"); strings.HasSuffix(first, "\r") {
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	return text
}

// indentAt returns the start of the line that holds offset, and the white space there.
func (v *View) indentAt(offset int) (start int, indent string) {
	line := v.File.Source.LineSpan(v.File.Source.Line(offset))
	text := v.File.Source.Slice(line)
	return line.Start, text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}

func (v *View) ignoreWarning(d *diag.Diagnostic) []Action {
	sequence := v.sequenceAt(d.Span.Start)
	if d.Severity != diag.Warning {
		return nil
	}
	if sequence == nil {
		sequence = &ir.Sequence{}
	}
	at := d.Span.Start
	for _, definition := range v.File.IR.Definitions {
		if definition.Span.Contains(at) {
			at = definition.Span.Start
		}
	}
	for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
		if head := step.Info().Head; head.Contains(d.Span.Start) {
			at = head.Start
		}
	}
	start, indent := v.indentAt(at)
	edit := diag.Edit{Span: diag.Span{Start: start, End: start}, Text: v.lineEnds(indent + "# seq:ignore " + string(d.Code) + "\n")}
	return []Action{{Title: "Ignore " + string(d.Code) + " here", Kind: QuickFix, Edits: []diag.Edit{edit}, Diagnostic: d}}
}

// after returns the edit that adds a definition after a sequence.
func (v *View) after(sequence *ir.Sequence, definition string) diag.Edit {
	end := v.File.Source.LineSpan(v.File.Source.Line(sequence.Span.End)).End
	return diag.Edit{Span: diag.Span{Start: end, End: end}, Text: v.lineEnds("\n\n" + strings.TrimRight(definition, "\r\n"))}
}

// createHelper offers a helper for a call that names none, with a param for each argument.
func (v *View) createHelper(d *diag.Diagnostic) []Action {
	o, ok := v.occurrenceAt(d.Span.Start)
	if !ok || o.kind != KindSequence || o.owner != nil || o.in == nil {
		return nil
	}
	helper := &ir.Sequence{Name: o.Name, Helper: true}
	for _, arg := range argumentsOf(o) {
		helper.Params = append(helper.Params, &ir.Param{Name: arg.Name})
	}
	edit := v.after(o.in, ir.Print(&ir.File{Sequences: []*ir.Sequence{helper}}))
	return []Action{{Title: "Create the helper " + o.Text, Kind: QuickFix, Edits: []diag.Edit{edit}, Diagnostic: d}}
}

func argumentsOf(call occurrence) ir.Args {
	for _, given := range call.in.Givens {
		if given.Name == call.Name {
			return given.Args
		}
	}
	for step := range ir.AllSteps(call.in.Steps, call.in.Teardown) {
		if run, ok := step.(*ir.Run); ok && run.Name == call.Name {
			return run.Args
		}
	}
	return nil
}

// selectedSteps returns the steps of one block that the selection touches. It goes into a step's
// block if the selection lies there.
func selectedSteps(blocks [][]ir.Step, selection diag.Span) []ir.Step {
	var found []ir.Step
	for _, block := range blocks {
		touched := slices.DeleteFunc(slices.Clone(block), func(step ir.Step) bool {
			return step.Info().Span.End <= selection.Start || step.Info().Span.Start >= selection.End
		})
		if len(touched) > 0 && found != nil {
			return nil
		} else if len(touched) > 0 {
			found = touched
		}
	}
	if len(found) == 1 && selection.Start >= found[0].Info().Head.End {
		return selectedSteps(ir.Blocks(found[0]), selection)
	}
	return found
}

// extractHelper moves the selected steps into a new helper. Variables live in one store, so only
// the sequence's params have to be handed over.
func (v *View) extractHelper(selection diag.Span) []Action {
	sequence := v.sequenceAt(selection.Start)
	if selection.Start == selection.End || sequence == nil || diag.HasErrors(v.File.Diagnostics) {
		return nil
	}
	steps := selectedSteps([][]ir.Step{sequence.Steps, sequence.Teardown}, selection)
	if len(steps) == 0 {
		return nil
	}
	moved := steps[0].Info().Span.To(steps[len(steps)-1].Info().Span)
	params, ok := v.handedOver(sequence, moved)
	if !ok || jumpsOut(steps, false) || strings.HasSuffix(strings.TrimRight(v.text()[:moved.Start], " \t"), "else") {
		return nil
	}
	name := "extracted"
	for n := 2; v.loader.Resolve(v.File.IR, name) != nil; n++ {
		name = fmt.Sprintf("extracted-%d", n)
	}
	call, head := "run "+name, "helper "+name+" {\n"
	for _, param := range params {
		call += ", " + param + ": " + param
		if declared := sequence.Param(param); declared != nil && declared.Secret {
			head += "secret " + param + "\n"
		} else {
			head += "param " + param + "\n"
		}
	}
	rest := v.text()[moved.End:v.File.Source.LineSpan(v.File.Source.Line(moved.End)).End]
	if strings.HasPrefix(strings.TrimSpace(rest), "#") {
		moved.End += len(rest)
	}
	moved.Start = v.commentsAbove(moved.Start)
	helper, _ := syntax.Format(diag.NewSource("", head+"\n"+v.File.Source.Slice(moved)+"\n}"))
	edits := []diag.Edit{{Span: moved, Text: call}, v.after(sequence, helper)}
	return []Action{{Title: "Extract into a helper", Kind: Extract, Edits: edits}}
}

// jumpsOut reports whether the steps hold a `return`, or a `break` or `continue` of a loop around them.
func jumpsOut(steps []ir.Step, inLoop bool) bool {
	return slices.ContainsFunc(steps, func(step ir.Step) bool {
		within := inLoop
		switch step.(type) {
		case *ir.Return:
			return true
		case *ir.Break, *ir.Continue:
			return !inLoop
		case *ir.ForEach, *ir.While:
			within = true
		}
		return slices.ContainsFunc(ir.Blocks(step), func(block []ir.Step) bool { return jumpsOut(block, within) })
	})
}

// commentsAbove returns where the comment lines directly above a step start. They belong to it, and may hold directives.
func (v *View) commentsAbove(step int) int {
	tree, _ := syntax.Parse(v.File.Source)
	for _, comment := range slices.Backward(tree.Comments) {
		if comment.Span.End > step {
			continue
		}
		start, indent := v.indentAt(comment.Span.Start)
		between := v.text()[comment.Span.End:step]
		if start+len(indent) != comment.Span.Start || strings.TrimSpace(between) != "" || strings.Count(between, "\n") != 1 {
			break
		}
		step = comment.Span.Start
	}
	return step
}

// handedOver lists the names that the steps in a span read and that a helper would not see as they do:
// params, and variables that hide a built-in or a definition. If the steps bind such a name, they cannot be moved.
func (v *View) handedOver(sequence *ir.Sequence, span diag.Span) (names []string, ok bool) {
	for _, o := range v.occurrences() {
		if o.kind != KindVariable || o.passes || o.Span.Start < span.Start || o.Span.End > span.End || slices.Contains(names, o.Text) {
			continue
		}
		hides := schema.Globals.Named(o.Text) != nil || v.loader.Definition(v.File.IR, o.Text) != nil
		if sequence.Param(o.Text) == nil && !hides {
			continue
		}
		if o.declares || !syntax.IsName(o.Text) || schema.StepOptions.Named(o.Text) != nil {
			return nil, false
		}
		names = append(names, o.Text)
	}
	for _, o := range v.occurrences() {
		if o.declares && o.kind == KindVariable && span.Contains(o.Span.Start) && slices.Contains(names, o.Text) {
			return nil, false
		}
	}
	return names, true
}
