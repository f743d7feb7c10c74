package fault

import "seq/lang/diag"

// Explanations returns the manual's entry for each code.
func Explanations() []diag.Explanation {
	entries := []struct {
		code        Code
		title, text string
	}{
		{
			NotFound, "No element matches", "The step waited for its target, and none came. The error lists the nearest matches. " +
				"A read of a missing element fails this way too, so it never passes as an empty value.",
		},
		{
			Ambiguous, "A locator matches several elements",
			"A locator must find exactly one. Narrow it with a name, `exact: true` or a chain, or pick one with `.first()` or `.nth(n)`.",
		},
		{
			NotActionable, "The element cannot be acted on",
			"It stayed hidden, disabled, read-only, moving or covered. The error says which, and what covers it.",
		},
		{
			NotDelivered, "Input was sent, and the target never received it", "Something else took the event: the page moved, replaced the " +
				"element or swallowed the input. A person's click would have been lost too.",
		},
		{
			ValueMismatch, "A field does not hold what was entered", "After `type`, `fill`, `select` or `check`, seq reads the field back. " +
				"For an input that reformats its text on purpose, add `verify: false`.",
		},
		{
			AssertFailed, "An expectation does not hold",
			"An `expect` or an asserting step was false at its last look, or `fail` ran. The error shows the values that were found.",
		},
		{
			WaitTimeout, "A wait ran out of time",
			"The condition did not come true. Raise `timeout:` on the step, or `wait` under `[timeouts]` in seq.toml, if the app is just slow.",
		},
		{
			StepTimeout, "A step ran out of time", "The step neither finished nor failed within its budget; the page may be frozen. " +
				"The budget is `timeout:`, or `step` under `[timeouts]`.",
		},
		{
			RunTimeout, "The run ran out of time",
			"The whole sequence took longer than `run` under `[timeouts]` in seq.toml. Teardown has a budget of its own.",
		},
		{Cancelled, "The run was stopped", "Ctrl+C or a signal ended it."},
		{
			Limit, "A loop or a chain of calls is too long", "A `forEach` or `while` without `max` met over 100 items or rounds, calls were " +
				"nested too deeply, a run took over 200,000 steps, a value grew past 1,000,000 items or 64 MiB, or a log has dropped entries. " +
				"Give the loop a `max`, or see that the recursion ends.",
		},
		{
			NavigationFailed, "A page could not be opened", "The address is malformed, the connection failed, the server answered 400 or more, " +
				"or the history has no page to go to. For an error page that is meant, add `status: 404` or `status: \"any\"`.",
		},
		{RequestFailed, "A request failed", "The connection failed, the body is unreadable, or the status is not one that `status:` allows. " +
			"A status of 400 or more fails only a `request` whose result is not kept."},
		{ExecFailed, "A program failed", "The program of `exec` could not start, or ended with a status that `status:` does not allow; " +
			"or Node is missing or has exited. The error shows the last output."},
		{EvalError, "A script threw", "JavaScript in the page or in Node threw an exception, or its promise was rejected."},
		{
			ConsoleError, "A click was followed by an error in the page", "The page logged an error or threw just after the click. " +
				"If that is expected, add `allowErrors: true` to the step, or set `[clickValidation]` in seq.toml.",
		},
		{SocketFailed, "A declared WebSocket is not healthy", "It never opened, or it closed while the steps ran."},
		{
			DialogOpen, "A dialog blocks the page", "An alert, a confirm or a prompt is open at a later step, or at the end of the run. " +
				"Answer it with `acceptDialog` or `dismissDialog`, right after the step that opens it.",
		},
		{
			Unresolved, "A name or a path leads nowhere",
			"A variable, a field, a param or an environment variable has no value. Ask first with `is defined`, or give it a default.",
		},
		{
			BadArgs, "A value of the wrong type reached a step",
			"Its type was not known before the run, as with a part of a response. Convert it with `number(…)` or `string(…)`.",
		},
		{
			NoBrowser, "There is no browser, or it has gone", "None could be started, or the link to it died. " +
				"The error says whether the step may have taken effect. SEQ_BROWSER names the executable.",
		},
		{TabGone, "The tab was closed or crashed", "The error says whether the step may have taken effect."},
		{
			TabClaimed, "Another client holds the tab",
			"In a shared browser, one client at a time drives a tab. Open a tab of your own, or wait until it is released.",
		},
		{LeaseLost, "The tab was taken back", "The hold on a shared tab ran out or was ended while the run was using it."},
		{OriginBlocked, "The policy does not allow this origin", "See `allowOrigins` and `denyOrigins` under `[policy]` in seq.toml."},
		{ReadOnly, "The policy allows only looking", "`readOnly` under `[policy]` refuses every step that changes a page or a server."},
		{EvalBlocked, "The policy allows no JavaScript",
			"`noEval` under `[policy]` refuses `eval`, js and node literals, `exec` and `readFile`. " +
				"Over MCP the last three need `--allow-exec`."},
		{RestrictedPage, "The page belongs to the browser", "Its own pages, such as its settings, cannot be driven."},
		{StaleRef, "A reference from a snapshot is out of date", "The page has changed since. Take a new snapshot, or use a locator."},
		{Paused, "The page is paused in the debugger", "It cannot take input or answer until `execution.resume`."},
		{NotPaused, "The page is not paused", "This step needs a page that has stopped at a breakpoint."},
		{
			NothingChecked, "No expectation ran", "The sequence has expectations, and each was inside a loop with no items or a branch that was " +
				"not taken; or the list of an `expect every(…)` was empty. Expect first that there is something to check. " +
				"`nothingChecked` under `[guards]` in seq.toml sets the level.",
		},
		{
			NearMiss, "Something is absent only because its target is wrong", "The target matched nothing in the whole run, though the page " +
				"shows what was surely meant. The error names it. `nearMiss` under `[guards]` in seq.toml sets the level.",
		},
		{UnexpectedPass, "A sequence that is known to fail has passed", "It declares `fails`. If the fault has been mended, remove that line."},
		{ToolFailed, "A step failed for another reason", "The message gives the cause, such as a file that could not be written."},
	}
	all := make([]diag.Explanation, len(entries))
	for i, entry := range entries {
		all[i] = diag.Explanation{Code: diag.Code(entry.code), Severity: diag.Error, Title: entry.title, Text: entry.text}
	}
	return all
}
