package stdlib

import (
	"slices"
	"strings"

	"seq/interp"
	"seq/lang/schema"
)

// The tools of this file manage devharness itself. They are declared so that a file which
// holds one converts without loss, and so that the checker can say why it will not run.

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

func refused(tool, actions string, params ...schema.Params) interp.Tool {
	return interp.Tool{Name: tool, Doc: "Manages devharness itself. seq does not run it.", Actions: refusedActions(actions, params...)}
}

// paramsOf declares optional parameters of one type.
func paramsOf(t *schema.Type, names string) schema.Params {
	var params schema.Params
	for name := range strings.SplitSeq(names, " ") {
		params = append(params, may(name, t, "As in devharness."))
	}
	return params
}

// Server starts and watches devharness's servers.
func (library) Server() interp.Tool {
	tool := refused("server",
		"start stop restart list logs stopAll setAutoRun clearLogs remove monitorPort unmonitorPort listMonitored acknowledgePort acknowledgeStartup extendStartup cancelPendingRestart",
		paramsOf(schema.String, "command cwd id serverId runner monitoringLevel description"), paramsOf(schema.Number, "port interval"),
		paramsOf(schema.Boolean, "autoRun monitorPort global watch"), paramsOf(schema.Object, "env"), paramsOf(schema.List, "watchPaths"))
	for i := range tool.Actions {
		tool.Actions[i].Refusal = "A step never starts a program. Remove it, and name the command under [server] in seq.toml."
	}
	return tool
}

// Config changes devharness's settings.
func (library) Config() interp.Tool {
	return refused("config", "status useLocal useGlobal reset backup cloneFromGlobal show listTools reload restart listProfiles resetProfile",
		paramsOf(schema.Boolean, "seedFromGlobal"), paramsOf(schema.String, "path profile"))
}

// Issues is devharness's issue tracker.
func (library) Issues() interp.Tool {
	return refused("issues", "list create workOn resolve acknowledge comment publish sync import link pullSequence",
		paramsOf(schema.Number, "id github fromComment"), paramsOf(schema.String, "type status title body text sequenceName startUrl search repo take"),
		paramsOf(schema.Boolean, "keepBrowserOpen includeCompleted includeSequence confirm allowPrivilegedSteps"),
		paramsOf(schema.List, "labels"), paramsOf(schema.Object, "connections"))
}

// Dashboard is devharness's dashboard.
func (library) Dashboard() interp.Tool { return refused("dashboard", "open status stop") }

// Message passes notes between running copies of devharness.
func (library) Message() interp.Tool {
	return refused("message", "sessions send read reply", paramsOf(schema.String, "to text replyTo"), paramsOf(schema.Number, "waitForReplyMs pollIntervalMs"))
}

// KillChrome ends devharness's browser.
func (library) KillChrome() interp.Tool {
	return refused("killChrome", "", paramsOf(schema.String, "reason"), paramsOf(schema.Number, "port"))
}

// ResetChromeLauncher makes devharness forget its browsers.
func (library) ResetChromeLauncher() interp.Tool {
	return refused("resetChromeLauncher", "", paramsOf(schema.String, "reason"))
}

// SwitchConnection changes devharness's default connection.
func (library) SwitchConnection() interp.Tool {
	return refused("switchConnection", "", paramsOf(schema.String, "reference"))
}

// ListConnections lists devharness's connections.
func (library) ListConnections() interp.Tool { return refused("listConnections", "") }

// LoadSourceMaps hands devharness a folder of source maps.
func (library) LoadSourceMaps() interp.Tool {
	return refused("loadSourceMaps", "", paramsOf(schema.String, "directory"))
}

// SetDebugLogging turns devharness's own log on or off.
func (library) SetDebugLogging() interp.Tool {
	return refused("setDebugLogging", "", paramsOf(schema.Boolean, "enabled"))
}

// GetDebugLoggingStatus reports on devharness's own log.
func (library) GetDebugLoggingStatus() interp.Tool { return refused("getDebugLoggingStatus", "") }

// GetChromeStatus reports on devharness's browsers.
func (library) GetChromeStatus() interp.Tool { return refused("getChromeStatus", "") }

// GetDebuggerStatus reports on one of devharness's connections.
func (library) GetDebuggerStatus() interp.Tool {
	return refused("getDebuggerStatus", "", paramsOf(schema.String, "reference"))
}
