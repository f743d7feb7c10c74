package stdlib

import (
	"seq/interp"
	"seq/lang/schema"
)

// Replay runs another sequence apart from this one.
func (library) Replay() interp.Tool {
	run := interp.Action{Action: schema.Action{
		Name: "run", Waits: true, Asserts: true, Devharness: true,
		Doc:     "Runs a sequence apart, with variables and browsers of its own, and fails if that fails. `run` is the way to share them.",
		Example: `replay.run name: "checkout"`,
		Params: schema.Params{
			need("name", schema.String, "The sequence."),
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
			may("wait", schema.Boolean, "Accepted for devharness. seq always waits."),
		},
	}}
	others := refusedActions(
		"history create list get delete export load listSaved deleteSaved runAll step finish insert addConditional declare status cancel repeat runFromLog recordInteraction",
		paramsOf(schema.String, "description expectedOutcome sequenceId runId format filename condition thenSequence comment newName outputFormat issueType issueTitle folder"),
		paramsOf(schema.Number, "limit stepCount insertAfterStep issueId"),
		paramsOf(schema.Boolean, "global intoHistory record overwrite showOverlay simplifyEvents includeHovers preferCoordinates preferSelectors showReplayOverlay showAll continueOnFailure killChromeOnFinish"),
		paramsOf(schema.List, "indices lines requiredConnections tags requiredSockets insertIndices"),
	)
	return interp.Tool{Name: "replay", Doc: "Runs another sequence apart from this one.", Actions: append([]interp.Action{run}, others...)}
}
