package stdlib

import (
	"context"
	"errors"

	"seq/interp"
	"seq/interp/browser"
	"seq/interp/fault"
)

func click(ctx context.Context, call *interp.Call, tab *browser.Tab, target browser.Target) (browser.Outcome, error) {
	count, err := countArg(call, "clickCount")
	if err != nil {
		return browser.Outcome{}, err
	}
	clicked, err := tab.Click(ctx, target, browser.ClickOptions{
		Button: browser.Button(call.Args.String("button")), Count: count, Modifiers: call.Args.Strings("modifiers"),
		Position: pointArg(call, "position"), Window: call.Settings().Clicks.Window,
	})
	if err == nil {
		err = validateClick(ctx, call, clicked)
	}
	return clicked.Outcome, err
}

// validateClick judges what the click has caused so far, and has the rest judged as it comes.
func validateClick(ctx context.Context, call *interp.Call, clicked browser.Clicked) error {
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
	if call.Args.Bool("allowErrors") {
		return nil
	}
	judge := func(bool) error { return judgeProblems(call, clicked.Aftermath.Problems()) }
	if err := judge(false); err != nil {
		return err
	}
	call.DeferCheck(judge)
	return nil
}

func judgeProblems(call *interp.Call, problems []browser.Problem) error {
	levels := call.Settings().Clicks
	var first error
	for _, problem := range problems {
		level, setting := levels.ConsoleErrors, "consoleErrors"
		failure := fault.New(fault.ConsoleError, "the click caused an error in the page: %s", problem.Text)
		switch problem.Kind {
		case browser.ConsoleError:
		case browser.FailedLoad:
			level, setting = levels.FailedLoads, "failedLoads"
			failure = fault.New(fault.ConsoleError, "after the click, %s", problem.Text)
		case browser.FailedPost:
			level, setting = levels.FailedPosts, "failedPosts"
			failure = fault.New(fault.RequestFailed, "after the click, %s", problem.Text)
		}
		err := atLevel(call, level, failure)
		if earlier, ok := errors.AsType[*fault.Error](first); ok && err != nil {
			earlier.Found = append(earlier.Found, problem.Text)
		} else if err != nil {
			failure.Message += " (if it is expected, add `allowErrors: true` to the step, or change " + clickSetting(setting) + ")"
			first = failure.WithNext("Mend the page, or allow it in one of those two ways.")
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
