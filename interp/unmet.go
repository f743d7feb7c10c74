package interp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

// observation is a value that a condition depended on, kept to explain its failure.
type observation struct {
	expr  ir.Expr
	value value.Value
	// For a state, target is what it was asked of and matches how many there were.
	target  locator.Locator
	matches int
	// wanted is set for a comparison of large values that did not hold; value is then its left side.
	wanted value.Value
}

func (s observation) String() string {
	is, ok := s.expr.(*ir.Is)
	if !ok {
		return ir.PrintExpr(s.expr) + " is " + value.Show(s.value)
	}
	subject := ir.PrintExpr(is.X)
	switch state := is.State.Text; {
	case s.target != nil && s.matches == 0:
		return "nothing matches " + s.target.String()
	case s.target != nil && s.matches > 1:
		subject += fmt.Sprintf(" (%d matches)", s.matches)
		fallthrough
	default:
		if s.value == false {
			state = "not " + state
		}
		return subject + " is " + state
	}
}

// unmet explains a condition that was still false at the last look.
func (sc *Scope) unmet(ctx context.Context, step ir.Step, condition ir.Expr, timeout time.Duration, last *look) error {
	const longestCondition = 200
	text := "`" + diag.Clip(sc.Mask(ir.PrintExpr(condition)), longestCondition) + "`"
	failure := fault.New(fault.AssertFailed, "expected %s", text)
	if _, isWait := step.(*ir.WaitUntil); isWait {
		failure = fault.New(fault.WaitTimeout, "waited %v until %s", timeout, text)
	}
	if sides := last.unequal; sides.expr == condition {
		failure.Actual, failure.Expected = sc.spreadOut(sides.value, sides.wanted), sc.spreadOut(sides.wanted, sides.value)
	}
	var seen, differences []string
	for _, observation := range last.seen {
		if observation.wanted != nil {
			seen = append(seen, diag.Clip(sc.Mask(ir.PrintExpr(observation.expr.(*ir.Binary).Left)), readable)+" differs")
			differences = append(differences, sc.differences(observation)...)
			continue
		}
		seen = append(seen, observation.String())
		if observation.target != nil && observation.matches == 0 && last.page != nil && failure.Found == nil {
			failure.Found = sc.nearest(ctx, last.page, observation.target)
		}
		if observation.isRenderedUnseen(ctx, last.page) {
			failure.Found = append(failure.Found,
				"it has a box, but is transparent, clipped away or beyond scrolling; `is rendered` asks only for the box")
		}
	}
	if len(seen) > 0 {
		failure.Message += ", but " + strings.Join(seen, " and ")
	}
	if len(differences) > 0 {
		failure.Message += ":\n" + strings.Join(differences, "\n")
	}
	if timeout > 0 {
		return failure.WithNext("It was looked at for %v. If the page needs longer, add `timeout:`; if not, the page or the condition is wrong.",
			timeout)
	}
	if sc.session.links.LooksAtPage(condition) {
		return failure.WithNext("It was looked at once. If the page needs longer, raise the timeout.")
	}
	return failure.WithNext("These values were captured earlier. To wait for the page, put the read in the condition itself.")
}

func (sc *Scope) differences(seen observation) []string {
	comparison, secrets := seen.expr.(*ir.Binary), sc.session.secrets
	d := differ{partial: comparison.Op.Text == "contains", equal: sc.session.equality(comparison).Holds}
	if lines := d.differences(secrets.maskValue(seen.value), secrets.maskValue(seen.wanted)); len(lines) > 0 {
		return lines
	}
	return []string{"only within a secret"}
}

// spreadOut spells a value over lines, to be compared with another line by line. A text has quotes only beside what is none.
func (sc *Scope) spreadOut(v, other value.Value) string {
	const longest = 20_000
	masked := sc.session.secrets.maskValue(v)
	if text, isText := masked.(string); isText && value.KindOf(other) == value.KindOf(v) {
		return diag.Clip(text, longest)
	}
	var spread bytes.Buffer
	_ = json.Indent(&spread, value.JSON(masked), "", "  ") // It has just been encoded.
	return diag.Clip(spread.String(), longest)
}

// isRenderedUnseen reports whether a target failed to be visible for a reason that its box does not show.
func (s observation) isRenderedUnseen(ctx context.Context, page Page) bool {
	is, ok := s.expr.(*ir.Is)
	if !ok || is.Not || is.State.Text != "visible" || s.value != false || s.matches == 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	answer, err := page.Read(ctx, locator.Query{Target: s.target, What: "rendered"})
	return err == nil && string(answer.Value) == "true"
}
