package interp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/value"
	"seq/lang/ir"
)

// sighting is a value that a condition depended on, kept to explain its failure.
type sighting struct {
	expr  ir.Expr
	value value.Value
	// For a state, target is what it was asked of and matches how many there were.
	target  locator.Locator
	matches int
}

func (s sighting) String() string {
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
func (sc *Scope) unmet(ctx context.Context, step ir.Step, condition ir.Expr, patience time.Duration, last *look) error {
	text := "`" + ir.PrintExpr(condition) + "`"
	failure := fault.New(fault.AssertFailed, "expected %s", text)
	if _, isWait := step.(*ir.WaitUntil); isWait {
		failure = fault.New(fault.WaitTimeout, "waited %v until %s", patience, text)
	}
	var seen []string
	for _, sighting := range last.seen {
		seen = append(seen, sighting.String())
		if sighting.target != nil && sighting.matches == 0 && last.page != nil && failure.Found == nil {
			failure.Found = sc.nearest(ctx, last.page, sighting.target)
		}
	}
	if len(seen) > 0 {
		failure.Message += ", but " + strings.Join(seen, " and ")
	}
	if patience > 0 {
		return failure.WithNext("It was looked at for %v. If the page needs longer, add `timeout:`; if not, the page or the condition is wrong.", patience)
	}
	return failure.WithNext("These values were captured earlier. To wait for the page, put the read in the condition itself.")
}
