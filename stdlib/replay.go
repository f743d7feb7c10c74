package stdlib

import (
	"cmp"
	"context"

	"seq/interp"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Replay runs another sequence apart from this one.
func (library) Replay() interp.Tool {
	run := interp.Action{Action: schema.Action{
		Name: "run", Effect: schema.Navigates, Waits: true, Asserts: true,
		Doc:     "Runs a sequence apart, with variables and browsers of its own, and fails if that fails. `run` is the way to share them.",
		Example: `replay.run name: env("NEXT_SEQUENCE", "checkout")`,
		Params: schema.Params{
			holding(schema.SequenceName, need("name", schema.String, "The sequence.")),
			may("variables", schema.MapOf(schema.String), "Values for its params, or for its recorded text."),
			may("baseUrl", schema.String, "As --base-url. Without it, this run's."),
			may("startUrl", schema.String, "As --start-url."),
			may("connections", schema.MapOf(schema.String), "As --connection: other names for its browsers."),
			may("startFrom", schema.Number, "As --from."),
			may("stepTo", schema.Number, "As --to."),
			may("stepTimeout", schema.Number, "How long each step may take."),
			may("totalTimeout", schema.Number, "How long it may take in all."),
			may("strict", schema.Enum("errors", "warnings"), "As --strict."),
			may("requireSockets", schema.Boolean, "As --require-sockets."),
			hidden(may("wait", schema.Boolean, "Accepted for devharness. seq always waits.")),
		},
	}, Run: runNested}
	others := refusedActions(
		"history create list get delete export load listSaved deleteSaved runAll step finish insert addConditional declare status cancel repeat runFromLog recordInteraction",
		paramsOf(schema.String, "description expectedOutcome sequenceId runId format filename condition thenSequence comment newName outputFormat issueType issueTitle folder"),
		paramsOf(schema.Number, "limit stepCount insertAfterStep issueId"),
		paramsOf(schema.Boolean, "global intoHistory record overwrite showOverlay simplifyEvents includeHovers preferCoordinates preferSelectors showReplayOverlay showAll continueOnFailure killChromeOnFinish"),
		paramsOf(schema.List, "indices lines requiredConnections tags requiredSockets insertIndices"),
	)
	return interp.Tool{Name: "replay", Doc: "Runs another sequence apart from this one.", Actions: append([]interp.Action{run}, others...)}
}

func runNested(ctx context.Context, call *interp.Call) (interp.Answer, error) {
	args, settings := call.Args, call.Settings()
	settings.StartURL, settings.From, settings.To = args.String("startUrl"), args.Int("startFrom"), args.Int("stepTo")
	setGiven(args, map[string]*string{"baseUrl": &settings.BaseURL, "strict": &settings.Strict})
	setGiven(args, map[string]*bool{"requireSockets": &settings.RequireSockets})
	settings.Timeouts.Step = cmp.Or(call.Duration("stepTimeout"), settings.Timeouts.Step)
	settings.Timeouts.Run = call.Timeout(cmp.Or(call.Duration("totalTimeout"), settings.Timeouts.Run))
	settings.Connections = map[string]string{}
	for from, to := range args.Object("connections").All() {
		settings.Connections[ir.PageKey(from)] = value.Text(to)
	}
	variables := map[string]string{}
	for name, text := range args.Object("variables").All() {
		variables[name] = value.Text(text)
	}
	return interp.Done(call.RunNested(ctx, args.String("name"), settings, variables))
}

func setGiven[T any](args *value.Object, fields map[string]*T) {
	for name, to := range fields {
		if given, ok := args.Get(name).(T); ok {
			*to = given
		}
	}
}
