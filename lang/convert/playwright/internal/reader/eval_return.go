package reader

import (
	"slices"

	"github.com/dop251/goja/ast"

	"seq/lang/ir"
)

// readReturn reads `return`.
func (r *evaluator) readReturn(s *ast.ReturnStatement) {
	if r.call == nil {
		return
	}
	if s.Argument == nil {
		// Import makes such ones too, at the place of a loop or a `try` in which the result was set.
		change(r, &r.call.mayGiveNothing, r.call.mayGiveNothing || r.scope.module.script.Code(s) == "return")
		return
	}
	call, v := r.call, r.eval(s.Argument)
	r.promising[call.function.node] = r.isPromise(s.Argument, v)
	if call.function.judges != nil {
		r.expects.judge(*call.function.judges, call.function.name, r.await(v))
		return
	}
	if r.branches == call.branches && !call.captured {
		change(r, &call.result, v)
		return
	}
	if isUndefined(v) || v == call.result {
		change(r, &call.mayGiveNothing, call.mayGiveNothing || isUndefined(v))
		return
	}
	if !r.isData(v) && isUndefined(call.result) {
		change(r, &call.result, v)
		return
	}
	let := &ir.Let{Value: r.data(v)}
	r.emit(let)
	if !call.captured {
		if !isUndefined(call.result) {
			cannot("what it returns differs from branch to branch, and no variable of seq can hold it")
		}
		f := r.like(v)
		f.samples, f.origin = nil, nil
		change(r, &call.result, value(r.capture("result", f)))
		change(r, &call.captured, true)
	}
	r.mayGive(call.result, v)
	f := r.fact(call.result)
	f.slots = append(f.slots, &let.Name)
}

// mayGive adds a value to those that the variable of a call's result may have.
func (r *evaluator) mayGive(result, v value) {
	f := r.fact(result)
	f.kind, f.unset = f.kind|r.kind(v), f.unset || r.mayBeUnset(v)
}

// mayGiveNothing adds undefined to what a call may give. Its steps begin at first.
func (r *evaluator) mayGiveNothing(call *activation, first int) {
	result, isVariable := call.result.(*ir.Var)
	switch {
	case call.captured && isVariable:
		r.nameCapture(result)
		r.fact(result).unset = true
		blank := &ir.Let{Name: ir.Name{Text: result.Name}, Value: r.undefinedData()}
		r.steps = slices.Insert(slices.Clip(r.steps), min(first, len(r.steps)), ir.Step(blank))
	case !isUndefined(call.result) && !r.isData(call.result):
		change(r, &r.test.doubtful, append(slices.Clip(r.test.doubtful), call.result))
	}
}
