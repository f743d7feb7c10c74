package reader

import (
	"slices"
	"strconv"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
)

// tidy finishes a block's steps: it names the captures that are read, and drops those that are not and cannot fail.
func (r *writer) tidy(blocks ...*[]ir.Step) {
	for _, block := range blocks {
		for step := range ir.AllSteps(*block) {
			for _, e := range ir.Exprs(step) {
				ir.EachVar(e, r.nameCapture)
			}
		}
	}
	for _, block := range blocks {
		for step := range ir.AllSteps(*block) {
			if let, ok := step.(*ir.Let); ok && let.Name.Text == "" && (ir.Contains(let.Value, r.needsElement) || r.failsOnData(let.Value)) {
				let.Name.Text = r.claim("seen", r.frame, nil)
			}
		}
		r.rewrite(block, func(step ir.Step) bool {
			let, ok := step.(*ir.Let)
			return !r.unneeded[step] && (!ok || let.Name.Text != "")
		})
	}
}

// rewrite keeps the steps that pass the test, at any depth, and joins neighbouring blocks for one page.
func (r *writer) rewrite(block *[]ir.Step, keep func(ir.Step) bool) {
	if *block == nil {
		return
	}
	// A dropped step hands its comment, and the pause that it may stand for, to the next.
	kept, left := []ir.Step{}, ir.StepInfo{}
	for _, step := range *block {
		if !r.rewriteInside(step, keep) || !keep(step) {
			left.Comment, left.Options = joinLines(left.Comment, step.Info().Comment), append(left.Options, step.Info().Options...)
			continue
		}
		step.Info().Comment = joinLines(left.Comment, step.Info().Comment)
		addOption(step, "after", left.Options.Get("after"))
		left = ir.StepInfo{}
		if on, ok := step.(*ir.On); ok && len(kept) > 0 {
			if last, ok := kept[len(kept)-1].(*ir.On); ok && last.Page == on.Page && !r.inExport() {
				on.Body[0].Info().Comment = joinLines(on.Comment, on.Body[0].Info().Comment)
				last.Body = append(last.Body, on.Body...)
				continue
			}
		}
		kept = append(kept, step)
	}
	*block = kept
}

// rewriteInside reports whether anything is left of a step once its blocks are rewritten.
func (r *writer) rewriteInside(step ir.Step, keep func(ir.Step) bool) bool {
	switch s := step.(type) {
	case *ir.If:
		r.rewrite(&s.Then, keep)
		r.rewrite(&s.Else, keep)
		if r.inExport() {
			return true
		}
		if len(s.Then) == 0 {
			s.Condition, s.Then, s.Else = negate(s.Condition), s.Else, nil
		}
		if len(s.Else) == 0 {
			s.Else = nil
		}
		return len(s.Then) > 0
	case *ir.On:
		r.rewrite(&s.Body, keep)
		return len(s.Body) > 0 || r.inExport()
	case *ir.ForEach:
		r.rewrite(&s.Body, keep)
	case *ir.While:
		r.rewrite(&s.Body, keep)
	case *ir.Try:
		r.rewrite(&s.Body, keep)
		r.rewrite(&s.Catch, keep)
	case *ir.WaitUntil:
		r.rewrite(&s.Body, keep)
	}
	return true
}

func joinLines(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n" + b
}

// comment makes any text fit to stand in comment lines.
func comment(text string) string {
	lines := jsgen.Lines(text)
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.ReplaceAll(line, "\t", "  "), " ")
		if lines[i] != "" && !ir.FitsComment(lines[i]) {
			lines[i] = strconv.Quote(lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// variablesRead lists the variables that the steps read, those that their helpers read from outside included.
func (r *writer) variablesRead(blocks ...[]ir.Step) (read []*ir.Var) {
	for step := range ir.AllSteps(blocks...) {
		for _, e := range ir.Exprs(step) {
			ir.EachVar(e, func(v *ir.Var) { read = append(read, v) })
		}
		if run, ok := step.(*ir.Run); ok {
			read = append(read, r.numbered[run.Name.Text].free...)
		}
		if call, ok := step.(*ir.Call); ok && jsgen.NamedHelper(call) != nil {
			read = append(read, r.numbered[jsgen.NamedHelper(call).Value.(string)].free...)
		}
	}
	return read
}

// dropUnread removes each `let` of plain data that nothing reads, as import has put its value in place.
func (r *writer) dropUnread(in *frame, kept []*ir.Var) {
	seq := in.sequence
	for dropped := !r.inExport() && r.missesIn(seq.Steps, seq.Teardown) == 0; dropped; {
		dropped = false
		read := slices.Concat(kept, r.variablesRead(seq.Steps, seq.Teardown, r.test.closing))
		keep := func(step ir.Step) bool {
			let, ok := step.(*ir.Let)
			unread := ok && !ir.LooksAtPage(let.Value) && !ir.Contains(let.Value, isNode) && !r.failsOnData(let.Value) &&
				slices.Contains(in.used, let.Name.Text) &&
				!slices.ContainsFunc(read, func(v *ir.Var) bool { return v.Name == let.Name.Text })
			dropped = dropped || unread
			return !unread
		}
		r.rewrite(&seq.Steps, keep)
		r.rewrite(&seq.Teardown, keep)
	}
}
