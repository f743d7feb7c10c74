package reader

import (
	"slices"
	"strings"

	"seq/lang/ir"
	"seq/lang/schema"
)

// With Playwright's conventions a run keeps null and undefined apart. Import only follows which values may be either.

// undefinedData is undefined as an expression. Export has a word of its own for that.
func (r *writer) undefinedData() ir.Expr {
	if r.inExport() {
		return literal(nil)
	}
	return &ir.Global{Name: "undefined"}
}

// mayBeUnset reports whether a variable may be undefined whatever its kind, since only a branch sets it.
func (r *writer) mayBeUnset(v value) bool { return r.fact(v).unset }

func (r *writer) mayBeNullish(v value) bool {
	return r.kind(v)&schema.KindNull != 0 || r.mayBeUnset(v)
}

// mayLackElement reports whether a locator stands for a value that is there only if its element is.
func (r *writer) mayLackElement(v value) bool { return r.fact(v).absent != nil }

// assigned is what a branch has set a variable to, apart from what it had before.
type assigned struct {
	unset    bool
	branches int
}

// surelySet reads a branch, and gives the variables that every way through it sets, and whether to what may be unset itself.
func (r *evaluator) surelySet(read func()) ([]ir.Step, map[*binding]bool) {
	earlier, set := len(r.changed), map[*binding]bool{}
	steps := r.branch(read)
	for _, b := range r.changed[earlier:] {
		if last := r.fact(b.value).assigned; last != nil && last.branches == r.branches+1 {
			set[b] = last.unset
		}
	}
	return steps, set
}

// forgetEarlier takes what they had before off the variables that both branches of an `if` set.
func (r *evaluator) forgetEarlier(yes, no map[*binding]bool) {
	for b, first := range yes {
		if second, isSet := no[b]; isSet {
			f := r.fact(b.value)
			change(r, &f.unset, first || second)
			change(r, &f.assigned, &assigned{f.unset, r.branches})
		}
	}
}

// askable gives a value in a form of which it can be asked whether it is anything.
func (r *evaluator) askable(v value) value {
	r.usable(v)
	if slices.Contains(r.test.doubtful, v) {
		cannot("import cannot tell whether the function gave this or nothing")
	}
	h, isHost := v.(host)
	switch h.of.(type) {
	case *module, nodePackage:
		return r.hold(r.data(h), "value")
	}
	if n, ok := h.of.(*navigation); isHost && ok && n.found != nil {
		return n
	}
	return r.inConfig(v)
}

// lacking gives the condition under which a value that stands for one of Playwright's is not there, and what it then is.
// It gives nil for data, and for what is always there.
func (r *evaluator) lacking(v value) (condition ir.Expr, instead value) {
	e, _ := v.(ir.Expr)
	switch n, isNavigation := v.(*navigation); {
	case isNavigation:
		return negate(r.snapshotOrRead(n.found, n.page, literal(true))), literal(nil)
	case r.fact(v).match != nil:
		return negate(binary(r.fact(v).match.subject, "matches", r.fact(v).match.pattern)), literal(nil)
	case !r.mayLackElement(v):
		return nil, nil
	case isLiteral(r.fact(v).found):
		return negate(r.fact(v).found), r.fact(v).absent
	}
	return negate(r.snapshotOrRead(r.fact(v).found, e, r.pages.state(e, "present"))), r.fact(v).absent
}

// isNullish reads `v == null`.
func (r *evaluator) isNullish(v value) ir.Expr {
	v = r.askable(v)
	if condition, _ := r.lacking(v); condition != nil {
		return condition
	}
	e, isData := v.(ir.Expr)
	_, isRead := v.(*ir.Read)
	_, isVariable := v.(*ir.Var)
	switch env, isEnv := unsetEnv(v); {
	case isEnv:
		return binary(r.envOr(env, literal(nil)), "==", literal(nil))
	case !isData || isLiteral(v):
		return literal(isUndefined(v) || isNull(v))
	case !r.mayBeNullish(v) && !r.mayThrow(e):
		return literal(false)
	case isRead:
		return binary(e, "==", literal(nil))
	case isVariable || isPath(e) && !r.mayThrow(e):
		return negate(is(e, "defined"))
	}
	return r.definitions.nullish(e)
}

// isExactly reads `v === wanted`, where that is null or undefined.
func (r *evaluator) isExactly(v, wanted value) ir.Expr {
	v = r.askable(v)
	if condition, instead := r.lacking(v); condition != nil {
		return both("and", literal(isNull(instead) == isNull(wanted)), condition)
	}
	e, isData := v.(ir.Expr)
	switch _, isEnv := unsetEnv(v); {
	case isEnv && isUndefined(wanted):
		return r.isNullish(v)
	case !isData || isLiteral(v) || isEnv:
		return literal(isUndefined(v) && isUndefined(wanted) || isNull(v) && isNull(wanted))
	case !r.mayBeNullish(v) && !r.mayThrow(e):
		return literal(false)
	}
	return binary(e, "==", r.data(wanted))
}

func isNothing(v value) bool { return isUndefined(v) || isNull(v) }

// mayThrow reports whether a run must work an expression out even if its value is known, or not needed.
func (r *writer) mayThrow(e ir.Expr) bool {
	isRead := func(e ir.Expr) bool { return isScript(e) || isNode(e) || isLook(e) }
	return r.frame != nil && (ir.Contains(e, isRead) || r.failsOnData(e))
}

// takeAnything lists the built-ins and terms that no value makes fail.
var takeAnything = strings.Fields("string toJson number truthy env nullish optional either has isText isList isObject isCompound")

// failsOnData is mayThrow for what needs no page: a field or a method of null, or a text that is not what it should be.
func (r *writer) failsOnData(e ir.Expr) bool {
	return ir.Contains(e, func(part ir.Expr) bool {
		if isPath(part) {
			owner, _ := lastKey(part)
			return r.mayBeNullish(owner)
		}
		call, ok := part.(*ir.Apply)
		if !ok || slices.Contains(takeAnything, call.Name.Text) || r.is(call, schema.KindLocator) {
			return false
		}
		isNullable := func(given ir.Arg) bool { return r.mayBeNullish(given.Value) }
		return call.Name.Text == "parseJson" || call.Name.Text == "match" || slices.ContainsFunc(call.Args, isNullable)
	})
}
