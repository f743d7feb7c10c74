package reader

import (
	"cmp"
	"slices"
	"time"

	"seq/lang/ir"
)

// defaultTimeouts holds what setDefaultTimeout and setDefaultNavigationTimeout have set on a page or a context. Each may be nil.
type defaultTimeouts struct{ action, navigation ir.Expr }

// setDefaultTimeout reads either of those methods.
func (r *pageReader) setDefaultTimeout(of *defaultTimeouts, method string, limit value) {
	ms, known := constant[float64](r.knownValue(limit))
	if !known || r.branches > 0 {
		cannot("the default timeout is not known until the test runs")
	}
	place := &of.action
	if method == "setDefaultNavigationTimeout" {
		place = &of.navigation
	}
	change(r, place, duration(number(cmp.Or(ms, r.config.testTimeout))))
}

func duration(e ir.Expr) ir.Expr {
	if ms, known := constant[float64](e); known && ms > 0 {
		return &ir.Literal{Value: ms, Duration: true}
	}
	return e
}

// actionTimeout is timeout with the defaults that the spec has set. That of the config is in seq.toml.
func (r *pageReader) actionTimeout(p *page, options *object) ir.Expr {
	if p == nil || r.inExport() || r.option(options, "timeout") != nil {
		return r.timeout(options)
	}
	used, _ := r.test.options.get("actionTimeout")
	return cmp.Or(p.timeouts.action, p.context.timeouts.action, positiveDuration(used))
}

// waitTimeout is actionTimeout for a wait, which seq.toml gives the time of the whole test.
func (r *pageReader) waitTimeout(p *page, options *object) ir.Expr {
	if r.inExport() || r.option(options, "timeout") != nil {
		return r.timeout(options)
	}
	return cmp.Or(r.actionTimeout(p, options), positiveDuration(r.configs.setting("actionTimeout")))
}

func (r *pageReader) navigationTimeout(p *page, options *object) ir.Expr {
	if r.inExport() || r.option(options, "timeout") != nil {
		return r.timeout(options)
	}
	used, _ := r.test.options.get("navigationTimeout")
	return cmp.Or(p.timeouts.navigation, p.timeouts.action, p.context.timeouts.navigation,
		positiveDuration(used), positiveDuration(r.configs.setting("navigationTimeout")))
}

// positiveDuration gives nil unless a value is a known number above 0.
func positiveDuration(v value) ir.Expr {
	if ms, _ := constant[float64](v); ms > 0 {
		return duration(number(ms))
	}
	return nil
}

// endWithTheTest keeps a `try` from catching a step that has waited for the test's whole time, which ends a test in Playwright.
// It takes away the time to spare that a sequence has.
func (r *pageReader) endWithTheTest(tried []ir.Step) {
	if r.inExport() || r.test.sequence.Timeout > 0 || positiveDuration(r.configs.setting("actionTimeout")) != nil {
		return
	}
	unbounded := false
	r.allSteps(func(step ir.Step) {
		call, isCall := step.(*ir.Call)
		_, isWait := step.(*ir.WaitUntil)
		waits := isWait || isCall && call.Args.Get("selector") != nil
		isTimeout := func(option ir.Arg) bool { return option.Name.Text == "timeout" }
		unbounded = unbounded || waits && !slices.ContainsFunc(step.Info().Options, isTimeout)
	}, tried)
	if unbounded {
		revise(r, &r.test.sequence.Timeout, time.Duration(r.config.testTimeout)*time.Millisecond)
	}
}
