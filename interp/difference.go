package interp

import (
	"fmt"
	"reflect"
	"slices"

	"seq/interp/value"
	"seq/lang/diag"
)

const (
	// Values that are shown in more than readable characters are told by their differences.
	readable = 80
	// mostDifferences is how many of those a message lists.
	mostDifferences = 10
	// textContext is how many characters are shown on each side of the place where two texts part.
	textContext = 30
)

// differ lists how a value that was found departs from the one that was wanted.
type differ struct {
	// partial passes over the fields that the wanted value does not name, as `contains` does.
	partial bool
	equal   func(a, b value.Value) bool
	lines   []string
}

// worthDiffering reports whether two values are of one kind, and too large to be compared by eye.
func worthDiffering(found, wanted value.Value) bool {
	alike := reflect.TypeOf(found) == reflect.TypeOf(wanted) && !value.IsNullish(found)
	return alike && max(len(value.Show(found)), len(value.Show(wanted))) > readable
}

// differences expects values whose secrets are masked, since it shows parts of texts.
func (d *differ) differences(found, wanted value.Value) []string {
	d.compare("", found, wanted)
	if more := len(d.lines) - mostDifferences; more > 0 {
		return append(d.lines[:mostDifferences], fmt.Sprintf("and %d more", more))
	}
	return d.lines
}

func (d *differ) add(path, format string, args ...any) {
	if path != "" {
		path += " "
	}
	d.lines = append(d.lines, path+fmt.Sprintf(format, args...))
}

func (d *differ) compare(path string, found, wanted value.Value) {
	if d.equal(found, wanted) {
		return
	}
	if reflect.TypeOf(found) == reflect.TypeOf(wanted) {
		switch found := found.(type) {
		case *value.Object:
			d.objects(path, found, wanted.(*value.Object))
			return
		case []value.Value:
			d.lists(path, found, wanted.([]value.Value))
			return
		case string:
			d.texts(path, []rune(found), []rune(value.Text(wanted)))
			return
		}
	}
	d.add(path, "is %s, not %s", brief(found), brief(wanted))
}

func (d *differ) objects(path string, found, wanted *value.Object) {
	for key, v := range wanted.All() {
		if found.Has(key) {
			d.compare(path+"."+key, found.Get(key), v)
		} else if d.partial || !value.IsUndefined(v) {
			d.add(path+"."+key, "is missing; it should be %s", brief(v))
		}
	}
	for key, v := range found.All() {
		if !d.partial && !wanted.Has(key) && !value.IsUndefined(v) {
			d.add(path+"."+key, "is %s, and should not be there", brief(v))
		}
	}
}

// lists compares place by place only between the ends that are alike, so that one item more is one difference.
func (d *differ) lists(path string, found, wanted []value.Value) {
	start, end := commonEnds(found, wanted, d.equal)
	found, wanted = found[start:len(found)-end], wanted[start:len(wanted)-end]
	at := func(i int) string { return fmt.Sprintf("%s[%d]", path, start+i) }
	lacks := func(list []value.Value, item value.Value) bool {
		return !slices.ContainsFunc(list, func(other value.Value) bool { return d.equal(item, other) })
	}
	// Looking for each item among the others takes the square of their number.
	const mostSought = 1000
	before := len(d.lines)
	if len(found) != len(wanted) && len(found)+len(wanted) <= mostSought {
		for i, item := range found {
			if lacks(wanted, item) {
				d.add(at(i), "is %s, and should not be there", brief(item))
			}
		}
		for i, item := range wanted {
			if lacks(found, item) {
				d.add(at(i), "is missing; it should be %s", brief(item))
			}
		}
	}
	if len(d.lines) > before {
		return
	}
	if len(found) != len(wanted) {
		d.add(path, "has %d items, not %d", start+len(found)+end, start+len(wanted)+end)
	}
	for i := range min(len(found), len(wanted)) {
		d.compare(at(i), found[i], wanted[i])
	}
}

func (d *differ) texts(path string, found, wanted []rune) {
	if max(len(found), len(wanted)) <= readable {
		d.add(path, "is %s, not %s", value.Show(string(found)), value.Show(string(wanted)))
		return
	}
	start, _ := commonEnds(found, wanted, func(a, b rune) bool { return a == b })
	around := func(text []rune) string {
		from, to := max(start-textContext, 0), min(start+textContext, len(text))
		part := string(text[from:to])
		if from > 0 {
			part = "…" + part
		}
		if to < len(text) {
			part += "…"
		}
		return value.Show(part)
	}
	d.add(path, "has %s at character %d, not %s", around(found), start+1, around(wanted))
}

// commonEnds counts the items that two lists share at their start, and of the rest those at their end.
func commonEnds[T any](a, b []T, equal func(T, T) bool) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && equal(a[start], b[start]) {
		start++
	}
	for start+end < shorter && equal(a[len(a)-1-end], b[len(b)-1-end]) {
		end++
	}
	return start, end
}

func brief(v value.Value) string { return diag.Clip(value.Show(v), readable) }
