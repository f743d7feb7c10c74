package reader

import (
	"regexp"
	"strings"

	"seq/lang/ir"
)

// clockState says what a spec has done to a context's clock.
type clockState struct{ set, paused bool }

// clockCall reads the methods of page.clock.
func (r *pageReader) clockCall(p *page, name string, args []value) (value, bool) {
	time, clock := arg(args, 0), &p.context.clock
	switch name {
	case "install":
		time = r.at(time, "time")
		if isUndefined(time) {
			time = &ir.Global{Name: "timestamp"}
		}
		r.setClock(p, r.moment(time), nil)
	case "setSystemTime":
		r.setClock(p, r.moment(time), nil)
	case "setFixedTime":
		r.setClock(p, r.moment(time), literal(true))
	case "pauseAt":
		// The timers that fall due on the way run once.
		if clock.set && p.visited && !r.inExport() {
			gap := r.script("new Date(", r.moment(time), ") - Date.now()")
			r.perform(p, r.step("advanceClock", "by", gap, "skip", literal(true)))
		}
		change(r, &clock.paused, true)
		r.setClock(p, r.moment(time), nil)
	case "resume":
		change(r, &clock.paused, false)
		r.setClock(p, r.script("Date.now()"), nil)
	case "runFor", "fastForward":
		if span, spelled := constant[string](r.knownValue(time)); spelled {
			time = number(milliseconds(span))
		}
		step := r.step("advanceClock", "by", duration(r.data(time)))
		if name == "fastForward" {
			setArg(step, "skip", literal(true))
		}
		r.perform(p, step)
	default:
		return nil, false
	}
	return undefined{}, true
}

// setClock leaves a clock that is paused so. fixed may be nil.
func (r *pageReader) setClock(p *page, time, fixed ir.Expr) {
	step := r.step("setClock", "time", time, "fixed", fixed)
	if p.context.clock.paused {
		setArg(step, "frozen", literal(true))
	}
	change(r, &p.context.clock.set, true)
	r.perform(p, step)
}

var zonedTime = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d))?$`)

// moment gives a time as setClock takes it. One without a zone is local, which only the page can work out.
func (r *pageReader) moment(v value) ir.Expr {
	if time := r.fact(r.origin(v)).time; time != nil && !r.fact(v).reassigned && isLiteral(r.origin(time)) {
		v = r.origin(time)
	}
	written, spelled := constant[string](r.origin(v))
	switch {
	case spelled && zonedTime.MatchString(written):
		return text(written)
	case spelled:
		return r.script("new Date(", text(written), ").getTime()")
	}
	return r.data(v)
}

// milliseconds reads "01:30" or "02:00:00".
func milliseconds(span string) (ms float64) {
	for part := range strings.SplitSeq(span, ":") {
		n, ok := parseNumber(part)
		if !ok {
			cannot("%q is not a length of time", span)
		}
		ms = ms*60 + n*1000
	}
	return ms
}
