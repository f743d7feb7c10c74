// Package devharness holds all that the tools need only in order to run and convert devharness's files.
package devharness

import (
	"context"
	"slices"
	"strings"
	"time"

	"seq/interp"
	"seq/interp/value"
	"seq/lang/schema"
)

// Extend adds devharness's own tools to the built-in ones, and its own actions and parameters to theirs.
func Extend(tools []interp.Tool) []interp.Tool {
	tools = slices.Concat(tools, refusedTools(), []interp.Tool{assertTool(), launchChromeTool()})
	for i := range tools {
		extended := &tools[i]
		switch extended.Name {
		case "content":
			extended.Actions = append(extended.Actions, parseAction())
		case "replay":
			extended.Actions = append(extended.Actions, refusedReplayActions()...)
		}
		for j := range extended.Actions {
			action := &extended.Actions[j]
			extendAction(action, strings.TrimSuffix(extended.Name+"."+action.Name, "."))
		}
	}
	return tools
}

// extendAction adds the parameters that devharness's files may give the action of that full name.
func extendAction(action *interp.Action, name string) {
	accept := func(name string, t *schema.Type, doc string) {
		action.Params = append(slices.Clip(action.Params), schema.Param{Name: name, Type: t, Doc: doc, Hidden: true})
	}
	ignore := func(name string, t *schema.Type, why string) { accept(name, t, "Accepted for devharness. "+why) }
	switch name {
	case "assert", "request", "wait":
		accept("timeoutMs", schema.Number, "devharness's name for `timeout`.")
		action.OwnTimeout = timeoutMs
		if name == "wait" {
			ignore("pollIntervalMs", schema.Number, "seq looks whenever the page changes.")
		}
	case "input.click", "input.hover", "input.type":
		ignore("detectChanges", schema.Boolean, "seq settles before a look instead.")
		ignore("settleTimeout", schema.Number, "seq settles before a look instead.")
	case "storage.clear", "console.clear", "disconnectDebugger":
		accept("reason", schema.String, "Why. devharness asks for one; seq does not use it.")
	case "console.get":
		ignore("full", schema.Boolean, "seq gives the whole text unless told otherwise.")
	case "dismissModal":
		ignore("retryAttempts", schema.Number, "seq waits until the button can be clicked, and clicks once.")
	case "replay.run":
		ignore("wait", schema.Boolean, "seq always waits.")
	case "screenshot.viewport", "screenshot.fullPage", "screenshot.element":
		ignore("autoSaveThreshold", schema.Number, "seq always writes a file.")
	case "screenshot.pdf":
		const weasyprint = "Accepted for devharness's weasyprint."
		ignore("engine", schema.Enum("chrome", "weasyprint"), "seq prints with the browser, and warns if another is named.")
		accept("baseUrl", schema.String, weasyprint)
		accept("stylesheets", schema.ListOf(schema.String), weasyprint)
		accept("optimizeImages", schema.Boolean, weasyprint)
		action.Run = warningOfEngine(action.Run)
	case "connectDebugger":
		action.Run = preferringLaunched(action.Run)
	}
}

// timeoutMs does not bound a pause of so many `ms`.
func timeoutMs(given *value.Object) (time.Duration, bool) {
	args, _ := interp.Decode[struct{ TimeoutMs, Ms *time.Duration }](given) // They have no bounds to be out of.
	if args.TimeoutMs == nil || args.Ms != nil {
		return 0, false
	}
	return *args.TimeoutMs, true
}

func warningOfEngine(printPDF interp.Behaviour) interp.Behaviour {
	return func(ctx context.Context, call *interp.Call) (interp.Answer, error) {
		if call.Args.String("engine") == "weasyprint" {
			call.Warn("OTHER_ENGINE", "seq prints with the browser, not with weasyprint; "+
				"`stylesheets`, `baseUrl` and `optimizeImages` have no effect")
		}
		return printPDF(ctx, call)
	}
}
