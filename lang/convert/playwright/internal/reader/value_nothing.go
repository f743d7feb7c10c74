package reader

import (
	"slices"

	"seq/lang/ir"
	"seq/lang/schema"
)

// JavaScript has null and undefined, and seq only null. So import follows which of the two a value's null stands for.

// nothing says where a value's null may come from. The zero value knows of no source.
type nothing struct {
	null, undefined bool
	// scripted is set for what a script gave. With Playwright's conventions, another script gets that back as it was.
	scripted bool
	// untraced is set for such as an item of a list, in which the two have become one.
	untraced bool
	blanks   []blank
}

// blank is a `let` that gives null for undefined, and the script that it may give instead.
type blank struct {
	let   *ir.Let
	frame *frame
	exact []value
}

func (n nothing) or(other nothing) nothing {
	return nothing{
		n.null || other.null, n.undefined || other.undefined, n.scripted || other.scripted, n.untraced || other.untraced,
		slices.Concat(n.blanks, other.blanks),
	}
}

func (n nothing) mayBeUndefined() bool { return n.undefined || len(n.blanks) > 0 }

// nothingIn joins what is known of each of the values.
func (r *writer) nothingIn(values ...value) (all nothing) {
	for _, v := range values {
		_, isRead := v.(*ir.Read)
		_, isField := v.(*ir.Field)
		_, isUnset := unsetEnv(v)
		e, _ := v.(ir.Expr)
		switch f := r.fact(v); {
		case f.nothing != nil:
			all = all.or(*f.nothing)
		case isUndefined(v) || isUnset:
			all.undefined = true
		case f.class == "handle":
			all.null = true
		case r.kind(v)&schema.KindNull == 0:
		case isNull(v) || isRead || isField || f.match != nil:
			all.null = true // To read a field that is missing fails.
		case isScript(e) || isNode(e):
			all.scripted = true
		default:
			all.untraced = true
		}
	}
	return all
}

// mayBeUnset reports whether a variable may be null whatever its kind, since only a branch sets it.
func (r *writer) mayBeUnset(v value) bool {
	n := r.fact(v).nothing
	return n != nil && n.mayBeUndefined()
}

// nothingBefore is nothingIn for what a variable keeps if a branch does not set it.
func (r *writer) nothingBefore(b *binding) nothing {
	if b.blank != nil && isUndefined(b.value) {
		return nothing{blanks: []blank{{b.blank, b.frame, []value{undefined{}}}}}
	}
	return r.nothingIn(b.value)
}

// assigned is what a branch has set a variable to, apart from what it had before.
type assigned struct {
	nothing  nothing
	branches int
}

// surelySet reads a branch, and gives the variables that every way through it sets.
func (r *evaluator) surelySet(read func()) ([]ir.Step, map[*binding]nothing) {
	earlier, set := len(r.changed), map[*binding]nothing{}
	steps := r.branch(read)
	for _, b := range r.changed[earlier:] {
		if last := r.fact(b.value).assigned; last != nil && last.branches == r.branches+1 {
			set[b] = last.nothing
		}
	}
	return steps, set
}

// forgetEarlier takes what they had before off the variables that both branches of an `if` set.
func (r *evaluator) forgetEarlier(yes, no map[*binding]nothing) {
	for b, first := range yes {
		if second, isSet := no[b]; isSet {
			f := r.fact(b.value)
			change(r, &f.nothing, new(first.or(second)))
			change(r, &f.assigned, &assigned{*f.nothing, r.branches})
		}
	}
}

// isExactly reads `v === wanted`, where that is null or undefined. It gives nil if the two cannot be told apart.
func (r *evaluator) isExactly(v, wanted value) ir.Expr {
	nullish, n := r.isNullish(v), r.nothingIn(v)
	e, _ := v.(ir.Expr)
	switch {
	case literalIs(nullish, false) || n.untraced || isPath(e):
		return nullish
	case !n.scripted && (!n.mayBeUndefined() && isNull(wanted) || !n.null && isUndefined(wanted)):
		return nullish
	case !n.scripted && (!n.mayBeUndefined() || !n.null):
		return literal(false)
	case !r.showToScripts(n):
		return nil
	}
	if isScript(e) && r.fact(e).class != "statements" {
		return r.compute(schema.KindBoolean, "Promise.resolve(", inList{e}, ").then((value) => value === ", wanted, ")")
	}
	return r.compute(schema.KindBoolean, v, " === ", wanted)
}

// showToScripts sees to it that a script gets null or undefined as the spec has it, and reports whether that can be done.
func (r *evaluator) showToScripts(n nothing) bool {
	if n.undefined || r.frame == nil || r.route != nil || !every(n.blanks, func(b blank) bool { return r.isOpen(b.frame) }) {
		return false
	}
	for _, b := range n.blanks {
		revise(r, &b.let.Value, ir.Expr(r.script(b.exact...)))
	}
	return true
}

// isNullableField reports whether a path ends in a field that may be null or missing, of an object that must be there.
func (r *evaluator) isNullableField(path ir.Expr) bool {
	return isPath(path) && r.mayBeNullish(path) && !r.fact(path).optional && !r.isItem(path) && !isHeader(path)
}

const nullOrUndefined = "seq cannot tell whether this is null or undefined"

// strictlyNothing reads a === with null or undefined on one side. It gives nil for any other.
func (r *evaluator) strictlyNothing(left, right value) ir.Expr {
	left, right = r.inConfig(left), r.inConfig(right)
	if isUndefined(left) || isNull(left) {
		left, right = right, left
	}
	if !isUndefined(right) && !isNull(right) {
		return nil
	}
	if path, _ := left.(ir.Expr); r.isNullableField(path) && r.frame != nil && r.route == nil && !r.inExport() {
		whole, key := lastKey(path)
		return r.compute(schema.KindBoolean, whole, "[", key, "] === ", right) // To `is defined`, a null field is a missing one.
	}
	same := r.isExactly(left, right)
	if same == nil {
		cannot(nullOrUndefined)
	}
	return same
}
