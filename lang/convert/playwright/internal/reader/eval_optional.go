package reader

import (
	"github.com/dop251/goja/ast"

	"seq/lang/ir"
	"seq/lang/schema"
)

// optionalChain reads one with `?.`, from its innermost question outwards.
func (r *evaluator) optionalChain(chain ast.Expression) (result value) {
	asked, isLast := r.nextOptional(chain)
	if asked == nil {
		return r.eval(chain)
	}
	owner := r.eval(asked.Expression)
	goOn := func(from value) value {
		r.optionals[asked] = from
		defer delete(r.optionals, asked)
		return r.optionalChain(chain)
	}
	if isNothing(owner) {
		return undefined{}
	}
	e, isData := owner.(ir.Expr)
	_, isEnv := unsetEnv(owner)
	isPlain := isData && r.mayBeNullish(e) && r.fact(e).page == nil && r.fact(e).match == nil
	switch {
	case isNode(e) && isLast:
		return goOn(r.library.nodeScript("((await ", e, ") ?? {})"))
	case isPlain && isLast:
		return goOn(r.definitions.optional(e))
	case isData && !r.mayBeNullish(e) && !r.mayLackElement(e) && !isEnv || r.live:
		return goOn(owner)
	}
	why := r.try(func() {
		held := r.hold(owner, "value")
		result = r.either(negate(r.isNullish(held)), func() value { return r.await(goOn(r.present(held))) }, func() value { return undefined{} })
	})
	if why != "" {
		return goOn(owner) // What the rest gives is no data. The run fails if there is nothing to go on from.
	}
	return result
}

// nextOptional gives the innermost `?.` of a chain that has not been read, and whether only one field follows it before the next.
func (r *evaluator) nextOptional(chain ast.Expression) (found *ast.Optional, oneField bool) {
	links := 0
	for e := chain; ; links++ {
		switch link := e.(type) {
		case *ast.DotExpression:
			e = link.Left
		case *ast.BracketExpression:
			e = link.Left
		case *ast.CallExpression:
			e = link.Callee
			links++
		case *ast.Optional:
			if _, isRead := r.optionals[link]; isRead {
				return found, oneField
			}
			found, oneField, links, e = link, links == 1, -1, link.Expression
		default:
			return found, oneField
		}
	}
}

// present gives a value as it is inside a branch that has found it to be something.
func (r *evaluator) present(v value) value {
	variable, ok := v.(*ir.Var)
	if !ok {
		return v
	}
	r.nameCapture(variable)
	f := *r.fact(v)
	f.kind, f.unset = r.kind(v)&^schema.KindNull, false
	if f.absent != nil {
		f.found = literal(true)
	}
	return r.note(&ir.Var{Name: variable.Name}, f)
}
