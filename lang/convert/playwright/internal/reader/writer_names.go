package reader

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// claim reserves a name for a variable of a frame or, with no frame, for that owner alone.
func (r *writer) claim(wanted string, in *frame, owner any, suffixes ...string) string {
	if in != nil {
		owner = cmp.Or[any](in.owner, anyTest{})
	}
	suffixes = append(suffixes, "")
	free := func(name string) bool {
		return every(suffixes, func(suffix string) bool {
			holder := r.owners[name+suffix]
			return (holder == nil || holder == owner) && (in == nil || !slices.Contains(in.used, name+suffix))
		})
	}
	name := wanted
	for i := 2; !free(name); i++ {
		name = wanted + strconv.Itoa(i)
		r.unnumbered[name] = wanted
	}
	for _, suffix := range suffixes {
		if r.owners[name+suffix] == nil {
			r.owners[name+suffix] = owner
			r.revisions = append(r.revisions, func() { delete(r.owners, name+suffix) })
		}
		if in != nil {
			change(r, &in.used, append(slices.Clip(in.used), name+suffix))
		}
	}
	return name
}

// capture gives a variable for what a step sets. It is named when the spec names it, or else when its block ends.
func (r *writer) capture(hint string, f fact, slots ...*ir.Name) *ir.Var {
	v := &ir.Var{}
	f.frame, f.hint, f.slots = r.frame, hint, slots
	r.note(v, f)
	return v
}

func (r *writer) nameVariable(v *ir.Var, name string) {
	revise(r, &v.Name, name)
	for _, slot := range r.fact(v).slots {
		revise(r, &slot.Text, name)
	}
}

// keep puts data in a variable now.
func (r *writer) keep(v value, hint string) ir.Expr {
	let := &ir.Let{Value: r.data(v)}
	r.emit(let)
	return r.capture(hint, r.like(v), &let.Name)
}

// noteSet tells the helpers that are being written inside a frame that they set one of its variables.
func (r *writer) noteSet(home *frame) {
	for inner := r.frame; inner != nil && inner != home; inner = inner.outer {
		inner.setsOuter = true
	}
}

func (r *writer) nameCapture(v *ir.Var) {
	if f := r.fact(v); v.Name == "" {
		r.nameVariable(v, r.claim(plainName(f.hint), f.frame, nil))
	}
}

// replacementNames replaces the names that would hide one of seq's own, or that `run` takes for itself.
var replacementNames = map[string]string{
	"url": "address", "path": "pathName", "title": "titleText", "timestamp": "stamp",
	"timeout": "limit", "after": "afterwards", "meta": "metadata",
}

func plainName(name string) string {
	name = strings.Trim(strings.ReplaceAll(jsgen.CamelCase(name), "$", ""), "_")
	if !syntax.IsName(name) {
		name = "value" + strings.Map(func(r rune) rune {
			if r > 'z' {
				return -1
			}
			return r
		}, name)
	}
	return cmp.Or(replacementNames[name], name)
}
