package output

import (
	"slices"
	"strings"

	"seq/lang/convert/internal/irbuild"
	"seq/lang/ir"
)

// dropUnusedResults takes the `return` off a helper whose result no call keeps.
func (p *Program) dropUnusedResults() {
	runs := p.runs()
	for _, b := range p.editable() { // Callers come first, since one may keep a result only to return it.
		if len(runs[b]) > 0 && len(b.Steps) > 0 && !p.isResultKept(b.Function, runs) {
			p.dropResult(b)
		}
	}
}

// dropUnreadResults takes the `let` off a step whose result nothing reads.
func (p *Program) dropUnreadResults() {
	shared := p.sharedVariables()
	for _, b := range p.editable() {
		if slices.ContainsFunc(slices.Collect(ir.AllSteps(b.Steps, b.Teardown)), isFail) {
			continue // The code that was not imported may read it.
		}
		reads := readCounts(b.Steps, b.Teardown)
		for step := range ir.AllSteps(b.Steps, b.Teardown) {
			if run, ok := step.(*ir.Run); ok && reads[run.SaveAs.Text] == 0 && !shared[run.SaveAs.Text] {
				run.SaveAs.Text = ""
			}
		}
	}
}

// isResultKept reports whether a call of any variant of a function keeps its result.
func (p *Program) isResultKept(function any, runs calls) bool {
	for b, own := range runs {
		if b.Function == function && slices.ContainsFunc(own, func(run *ir.Run) bool { return run.SaveAs.Text != "" }) {
			return true
		}
	}
	return false
}

func (p *Program) dropResult(b *Block) {
	last := len(b.Steps) - 1
	end, ok := b.Steps[last].(*ir.Return)
	if !ok {
		return
	}
	switch value := end.Value.(type) {
	case *ir.JS:
		eval := &ir.Call{StepInfo: end.StepInfo, Name: ir.Name{Text: "eval"}, Verb: p.Registry.Verb("eval")}
		irbuild.SetArg(eval, "expression", value)
		b.Steps[last] = eval
	case *ir.Var:
		if last == 0 || readCounts(b.Steps)[value.Name] > 1 {
			return
		}
		switch step := b.Steps[last-1].(type) {
		case *ir.Call, *ir.Run:
			if name := boundBy(step); name.Text == value.Name {
				name.Text, b.Steps = "", b.Steps[:last]
			}
		}
	}
}

// removeCopies lets a value go straight to the `let` or the `return` that only copies it.
func (p *Program) removeCopies() {
	shared := p.sharedVariables()
	for _, b := range p.editable() {
		reads := readCounts(b.Steps, b.Teardown)
		b.Steps = withoutCopies(b.Steps, func(name string) bool { return reads[name] == 1 && !shared[name] && b.Param(name) == nil })
	}
}

func withoutCopies(block []ir.Step, isReadOnce func(name string) bool) []ir.Step {
	kept := block[:0]
	for _, step := range block {
		for _, inner := range blocksOf(step) {
			*inner = withoutCopies(*inner, isReadOnce)
		}
		switch step := step.(type) {
		case *ir.Let:
			if name := ir.VarName(step.Value); isReadOnce(name) && len(step.Options) == 0 && len(kept) > 0 {
				before := kept[len(kept)-1]
				if place := boundBy(before); place != nil && place.Text == name && len(blocksOf(before)) == 0 {
					*place = step.Name
					before.Info().Comment = strings.Trim(before.Info().Comment+"\n"+step.Comment, "\n")
					continue
				}
			}
		case *ir.Return:
			if name := ir.VarName(step.Value); isReadOnce(name) && endsBySetting(kept, name) {
				returnInstead(kept)
				isBlank := func(earlier ir.Step) bool { return isLetOf(earlier, name) && ir.IsUndefined(earlier.(*ir.Let).Value) }
				kept = slices.DeleteFunc(kept, isBlank)
				continue
			}
		}
		kept = append(kept, step)
	}
	return kept
}

func isLetOf(step ir.Step, name string) bool {
	let, ok := step.(*ir.Let)
	return ok && let.Name.Text == name
}

// endsBySetting reports whether every way through a block ends with a `let` of that name.
func endsBySetting(block []ir.Step, name string) bool {
	if len(block) == 0 {
		return false
	}
	if branch, ok := block[len(block)-1].(*ir.If); ok {
		return endsBySetting(branch.Then, name) && endsBySetting(branch.Else, name)
	}
	return isLetOf(block[len(block)-1], name)
}

// returnInstead turns each `let` that ends such a block into a `return`.
func returnInstead(block []ir.Step) {
	switch last := block[len(block)-1].(type) {
	case *ir.If:
		returnInstead(last.Then)
		returnInstead(last.Else)
	case *ir.Let:
		block[len(block)-1] = &ir.Return{StepInfo: last.StepInfo, Value: last.Value}
	}
}

// fewestForDefault is how many calls must agree on an argument before it becomes the param's default.
const fewestForDefault = 4

// defaultCommonArguments makes a literal that nine calls in ten pass the default of its param.
func (p *Program) defaultCommonArguments() {
	for b, runs := range p.runs() {
		for _, param := range b.Params {
			passing := map[any][]*ir.Run{}
			for _, run := range runs {
				if given, ok := run.Args.Get(param.Name.Text).(*ir.Literal); ok && param.Default == nil && !slices.Contains(b.Nullable, param.Name.Text) {
					passing[given.Value] = append(passing[given.Value], run)
				}
			}
			for _, agreeing := range passing {
				if len(agreeing) < fewestForDefault || 10*len(agreeing) < 9*len(runs) {
					continue
				}
				param.Default = agreeing[0].Args.Get(param.Name.Text)
				for _, run := range agreeing {
					run.Args = slices.DeleteFunc(run.Args, func(given ir.Arg) bool { return given.Name == param.Name })
				}
			}
		}
	}
}

func isFail(step ir.Step) bool {
	call, ok := step.(*ir.Call)
	return ok && call.Name.Text == "fail"
}
