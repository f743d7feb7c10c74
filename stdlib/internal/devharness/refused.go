package devharness

import (
	"slices"
	"strings"

	"seq/interp"
	"seq/lang/schema"
)

// refusedTools manage devharness itself. They are declared so that a file which
// holds one converts without loss, and so that the checker can say why it will not run.
func refusedTools() []interp.Tool {
	return []interp.Tool{
		serverTool(),
		refused("config", "status useLocal useGlobal reset backup cloneFromGlobal show listTools reload restart listProfiles resetProfile",
			paramsOf(schema.Boolean, "seedFromGlobal"),
			paramsOf(schema.String, "path profile")),
		refused("issues", "list create workOn resolve acknowledge comment publish sync import link pullSequence",
			paramsOf(schema.Number, "id github fromComment"),
			paramsOf(schema.String, "type status title body text sequenceName startUrl search repo take"),
			paramsOf(schema.Boolean, "keepBrowserOpen includeCompleted includeSequence confirm allowPrivilegedSteps"),
			paramsOf(schema.List, "labels"),
			paramsOf(schema.Object, "connections")),
		refused("dashboard", "open status stop"),
		refused("message", "sessions send read reply",
			paramsOf(schema.String, "to text replyTo"),
			paramsOf(schema.Number, "waitForReplyMs pollIntervalMs")),
		refused("killChrome", "", paramsOf(schema.String, "reason"), paramsOf(schema.Number, "port")),
		refused("resetChromeLauncher", "", paramsOf(schema.String, "reason")),
		refused("switchConnection", "", paramsOf(schema.String, "reference")),
		refused("listConnections", ""),
		refused("loadSourceMaps", "", paramsOf(schema.String, "directory")),
		refused("setDebugLogging", "", paramsOf(schema.Boolean, "enabled")),
		refused("getDebugLoggingStatus", ""),
		refused("getChromeStatus", ""),
		refused("getDebuggerStatus", "", paramsOf(schema.String, "reference")),
	}
}

func serverTool() interp.Tool {
	server := refused("server",
		"start stop restart list logs stopAll setAutoRun clearLogs remove monitorPort unmonitorPort listMonitored "+
			"acknowledgePort acknowledgeStartup extendStartup cancelPendingRestart",
		paramsOf(schema.String, "command cwd id serverId runner monitoringLevel description"),
		paramsOf(schema.Number, "port interval"),
		paramsOf(schema.Boolean, "autoRun monitorPort global watch"),
		paramsOf(schema.Object, "env"),
		paramsOf(schema.List, "watchPaths"))
	for i := range server.Actions {
		server.Actions[i].Refusal = "A step never starts a program. Remove it, and name the command under [server] in seq.toml."
	}
	return server
}

func refusedReplayActions() []interp.Action {
	return refusedActions(
		"history create list get delete export load listSaved deleteSaved runAll step finish insert addConditional declare "+
			"status cancel repeat runFromLog recordInteraction",
		paramsOf(schema.String, "description expectedOutcome sequenceId runId format filename condition thenSequence comment newName "+
			"outputFormat issueType issueTitle folder"),
		paramsOf(schema.Number, "limit stepCount insertAfterStep issueId"),
		paramsOf(schema.Boolean, "global intoHistory record overwrite showOverlay simplifyEvents includeHovers preferCoordinates "+
			"preferSelectors showReplayOverlay showAll continueOnFailure killChromeOnFinish"),
		paramsOf(schema.List, "indices lines requiredConnections tags requiredSockets insertIndices"))
}

// refusedActions declares actions that share their parameters. No names means one action, named as its tool.
func refusedActions(names string, params ...schema.Params) []interp.Action {
	var actions []interp.Action
	shared := slices.Concat(params...)
	for name := range strings.SplitSeq(names, " ") {
		actions = append(actions, interp.Action{Action: schema.Action{
			Name: name, Params: shared, Doc: "Manages devharness itself. seq does not run it.",
			Refusal: "It manages devharness itself, and tests nothing. Remove the step.",
		}})
	}
	return actions
}

func refused(name, actions string, params ...schema.Params) interp.Tool {
	return interp.Tool{Name: name, Doc: "Manages devharness itself. seq does not run it.", Actions: refusedActions(actions, params...)}
}

// paramsOf declares optional parameters of one type.
func paramsOf(t *schema.Type, names string) schema.Params {
	var params schema.Params
	for name := range strings.SplitSeq(names, " ") {
		params = append(params, schema.Param{Name: name, Type: t, Doc: "As in devharness."})
	}
	return params
}
