package jsgen

import (
	"strconv"
	"strings"

	"seq/lang/ir"
)

// script spells the call of a support function that takes a place, the code of a literal, and its holes.
func (f *Func) script(function string, place Code, parts []ir.Part) Code {
	source, holes := f.scriptSource(parts)
	return Await(f.Support(function, WithOptions(holes, place, programText(source))...))
}

// scriptSource gives the code of a js`…` or node`…` literal, in which each hole is a variable, and those variables' values.
// Their names start with `$`, and occur nowhere else in the code.
func (f *Func) scriptSource(parts []ir.Part) (source string, holes []Entry) {
	var own, out strings.Builder
	for _, part := range parts {
		own.WriteString(part.Text + " ")
	}
	named := map[string]string{}
	taken := map[string]bool{}
	for _, part := range parts {
		if part.Hole == nil {
			out.WriteString(part.Text)
			continue
		}
		value := f.Expr(part.Hole)
		if named[value.Text] == "" || value.Awaits || !isPath(part.Hole) {
			base := "$" + holeName(part.Hole)
			name := base
			for i := 2; taken[name] || strings.Contains(own.String(), name); i++ {
				name = base + strconv.Itoa(i)
			}
			named[value.Text], taken[name] = name, true
			holes = append(holes, Entry{name, value})
		}
		out.WriteString(named[value.Text])
	}
	return out.String(), holes
}

func isPath(e ir.Expr) bool {
	if field, ok := e.(*ir.Field); ok {
		return isPath(field.X)
	}
	_, ok := e.(*ir.Var)
	return ok
}

func holeName(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.Var:
		return CamelCase(e.Name)
	case *ir.Field:
		return CamelCase(e.Name.Text)
	}
	return "value"
}
