package input

import (
	"context"
	"errors"
	"slices"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/page"
	"seq/lang/jsregex"
)

type errorArgs struct {
	AllowErrors bool `doc:"Do not fail on an error in the page that follows the step."`
}

// validateClick judges where the click led, and whether it changed the page.
func validateClick(ctx context.Context, call *interp.Call, clicked page.Clicked) error {
	levels := call.Settings().Clicks
	if clicked.Unreachable != nil {
		if err := atLevel(call, levels.Navigation, clicked.Unreachable); err != nil {
			return err
		}
	}
	if levels.NoDOMChange != interp.Off {
		changed, err := clicked.ChangedPage(ctx)
		if err == nil && !changed {
			err = atLevel(call, levels.NoDOMChange, fault.New(fault.AssertFailed, "the click arrived, but changed nothing in the page").
				WithNext("If that is right, change %s.", clickSetting("noDomChange")))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// judge judges what an action has caused so far, and has the rest judged as it comes.
func (args errorArgs) judge(call *interp.Call, effects *page.EffectLog) error {
	if effects == nil {
		return nil
	}
	var judge func(last bool) error
	judge = func(last bool) error {
		// Its work may still throw while later actions run.
		renew := last && effects.IsOpen()
		problems := effects.Problems()
		err := judgeRevert(problems)
		if err == nil && !args.AllowErrors {
			err = judgeProblems(call, problems)
		}
		if err == nil && renew {
			call.DeferCheck(judge)
		}
		return err
	}
	if err := judge(false); err != nil {
		return err
	}
	call.DeferCheck(judge)
	return nil
}

func judgeRevert(problems []page.Problem) error {
	for _, problem := range problems {
		if problem.Kind == page.Reverted {
			return fault.New(fault.ValueMismatch, "%s took the change, but the page then undid it", problem.Text).
				WithNext("Check what the page requires first. To test that it refuses the change, add verify: false and expect the result.")
		}
	}
	return nil
}

// isIgnored reports whether [clickValidation] ignore matches a problem. A regex that runs out of time matches nothing.
func isIgnored(levels interp.ClickValidation, problem page.Problem) bool {
	return slices.ContainsFunc(levels.Ignore, func(pattern *jsregex.Regex) bool {
		matches, err := pattern.Matches(problem.Text)
		return matches && err == nil
	})
}

func judgeProblems(call *interp.Call, problems []page.Problem) error {
	levels := call.Settings().Clicks
	noun := "step"
	if call.Action.Name == "click" {
		noun = "click"
	}
	var first error
	for _, problem := range problems {
		if isIgnored(levels, problem) {
			continue
		}
		level, setting := levels.ConsoleErrors, "consoleErrors"
		failure := fault.New(fault.ConsoleError, "the %s caused an error in the page: %s", noun, problem.Text)
		switch problem.Kind {
		case page.ConsoleError, page.Reverted:
		case page.FailedLoad:
			level, setting = levels.FailedLoads, "failedLoads"
			failure = fault.New(fault.ConsoleError, "after the click, %s", problem.Text)
		case page.FailedPost:
			level, setting = levels.FailedPosts, "failedPosts"
			failure = fault.New(fault.RequestFailed, "after the click, %s", problem.Text)
		}
		err := atLevel(call, level, failure)
		if earlier, ok := errors.AsType[*fault.Error](first); ok && err != nil {
			earlier.Found = append(earlier.Found, problem.Text)
		} else if err != nil {
			failure.Message += " (if it is expected, add `allowErrors: true` to the step, or change " + clickSetting(setting) + ")"
			first = failure.WithNext("Mend the page. To allow only this message, add a regex for it to %s.", clickSetting("ignore"))
		}
	}
	return first
}

func clickSetting(name string) string { return "`" + name + "` under [clickValidation] in seq.toml" }

// atLevel returns a finding as a failure, or makes a warning of it, or drops it.
func atLevel(call *interp.Call, level interp.Level, finding *fault.Error) error {
	if level == interp.Fails {
		return finding
	}
	if level == interp.Warns {
		call.Warn(string(finding.Code), finding.Message)
	}
	return nil
}
