package devharness

import (
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Command reads one call of a tool that stands in no file. Its params are JSON's values as literals, lists and objects, whose
// strings may hold tokens. Any other expression among them is taken as it is.
func Command(tool string, params ir.Args, registry *schema.Registry) (ir.Step, []diag.Diagnostic) {
	r := &reader{src: diag.NewSource(tool, ""), registry: registry}
	step, _ := r.step(object(ir.Args{named("tool", literal(tool)), named("params", &ir.Object{Fields: params})}))
	return step, r.found
}
