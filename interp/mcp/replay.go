package mcp

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/interp/mcp/internal/store"
	"seq/interp/value"
	"seq/lang/schema"
)

// replayAction is one action of `replay`.
type replayAction struct {
	name, doc string
	// params lists those that it reads; one with a star must be given.
	params string
	answer func(*server, context.Context, *value.Object) (reply, error)
}

const (
	sequenceParams = "name sequenceId "
	playParams     = "connectionReason connections variables baseUrl startUrl stepTimeout totalTimeout " +
		"requireSockets strict killChromeOnFinish record showReplayOverlay wait "
)

func replayActions() []replayAction {
	return []replayAction{
		{"history", "Lists the steps that were run by hand, with their indices.", "limit", (*server).listHistory},
		{"repeat", "Runs entries of the history again.", "indices* connectionReason", (*server).repeat},
		{"runFromLog", "Runs lines of history.log, which outlasts the session.", "lines* connectionReason", (*server).runFromLog},
		{"create", "Makes a sequence, in memory, of entries of the history.",
			"name* indices* description expectedOutcome startUrl tags", (*server).create},
		{"recordInteraction", "Records a person's use of the page, and returns when they finish.",
			"connectionReason name startUrl description expectedOutcome overwrite showOverlay simplifyEvents " +
				"includeHovers preferCoordinates preferSelectors outputFormat issueType issueTitle",
			(*server).recordInteraction},
		{"insert", "Puts entries of the history into a sequence: the paused one, unless another is named. Without indices, it lists them.",
			sequenceParams + "runId insertIndices insertAfterStep overwrite newName", (*server).insert},
		{"addConditional", "Adds a step that runs another sequence if a condition holds.",
			sequenceParams + "condition* thenSequence* insertAfterStep comment", (*server).addConditional},
		{"declare", "Replaces a sequence's browsers, sockets or tags.",
			sequenceParams + "requiredConnections requiredSockets tags", (*server).declareNeeds},
		{"list", "Lists the sequences in memory.", "", (*server).list},
		{"get", "Shows a sequence.", sequenceParams + "outputFormat", (*server).get},
		{"delete", "Takes a sequence out of memory.", sequenceParams, (*server).delete},
		{"export", "Saves a sequence.", sequenceParams + "format filename global overwrite", (*server).export},
		{"load", "Puts a saved file in memory, or its steps in the history.", "filename* intoHistory", (*server).load},
		{"listSaved", "Lists the sequences on disk.", "showAll", (*server).listSaved},
		{"deleteSaved", "Removes a saved file.", "filename*", (*server).deleteSaved},
		{"run", "Starts a sequence in the background, and gives a runId.", sequenceParams + playParams + "startFrom stepTo", (*server).run},
		{"runAll", "Runs the saved sequences, and waits for them.", "folder tags continueOnFailure " + playParams, (*server).runAll},
		{"step", "Runs the next steps of a paused run.", "runId stepCount", (*server).step},
		{"finish", "Runs the rest of a paused run.", "runId", (*server).finish},
		{"status", "Says where a run stands, or what came of it. Without a runId, it lists the runs.", "runId wait", (*server).status},
		{"cancel", "Ends a run. Its teardown still happens.", "runId", (*server).cancel},
	}
}

func replayParams(actions []string) schema.Params {
	numbers, texts := schema.ListOf(schema.Number), schema.ListOf(schema.String)
	declared := recordOf(schema.Params{
		need("reference", schema.String, "The name that the steps use."),
		may("profile", schema.String, "Storage that lasts between runs."),
		may("url", schema.String, "The page to open."),
		may("role", schema.String, "Why it is there."),
		may("forceNewInstance", schema.Boolean, ""),
	})
	return schema.Params{
		need("action", schema.Enum(actions...), ""),
		may("name", schema.String, "The sequence's name. One that is not in memory is looked for on disk."),
		may("sequenceId", schema.String, "The id of a sequence in memory."),
		may("runId", schema.String, "The id that `run` gave."),
		may("limit", schema.Number, "How many of the newest entries to show. Default: 50."),
		may("indices", numbers, "Entries of the history, from 0."),
		may("lines", numbers, "Lines of history.log; 1 is the newest."),
		may("description", schema.String, "What the sequence does."),
		may("expectedOutcome", schema.String, "What should come of it."),
		may("startUrl", schema.String, "The page to open first."),
		may("baseUrl", schema.String, "The site to run against, in place of the one that the sequence names."),
		may("wait", schema.Boolean, "Return only once the run has paused or ended."),
		may("connectionReason", schema.String, "The browser for the steps that name none. It is opened if need be."),
		may("connections", schema.MapOf(schema.String), "For each name in the sequence, a connection of this session."),
		may("variables", schema.MapOf(schema.String), "Values for params, and for recorded text by its key. {} keeps the recorded text."),
		may("stepTimeout", schema.Number, "Milliseconds for each step. Default: 30000."),
		may("totalTimeout", schema.Number, "Milliseconds for the run, pauses aside. Default: 300000."),
		may("startFrom", schema.Number, "The first step to run, from 1."),
		may("stepTo", schema.Number, "Pause after this step."),
		may("stepCount", schema.Number, "How many steps to run. Default: 1."),
		may("requireSockets", schema.Boolean, "Fail if any WebSocket breaks."),
		may("strict", schema.Enum("errors", "warnings"), "Fail if the console shows any."),
		may("killChromeOnFinish", schema.Boolean, "Close the run's connection and the browsers that it launched."),
		may("record", schema.Boolean, "Add the run's steps to the history."),
		may("showReplayOverlay", schema.Boolean, "Show a cursor and the keys in the browsers that the run opens."),
		may("folder", schema.String, "Only the sequences in this folder."),
		may("tags", texts, "The sequence's tags; for runAll, only sequences with any of them."),
		may("continueOnFailure", schema.Boolean, "Go on after a sequence has failed. Default: true."),
		may("insertIndices", numbers, "Entries of the history to insert."),
		may("insertAfterStep", schema.Number, "Where to insert; 0 is before the first step. Default: at the pause, else last."),
		may("newName", schema.String, "The name of the changed copy. Default: NAME-modified."),
		may("overwrite", schema.Boolean, "Replace what is there; for insert, change the sequence itself."),
		may("condition", schema.String, "Such as {{selector:.banner}}, {{!cookie:sid}} or {{url:contains:/login}}."),
		may("thenSequence", schema.String, "The sequence to run if it holds."),
		may("comment", schema.String, "A note on the step."),
		may("requiredConnections", schema.ListOf(declared), "The further browsers that a run opens. [] clears them."),
		may("requiredSockets", texts, "Parts of the addresses of WebSockets that must be healthy. [] clears them."),
		may("format", schema.Enum("sequence", "seq", "playwright", "puppeteer"), "Default: sequence, which is JSON."),
		may("filename", schema.String, "A saved file."),
		may("global", schema.Boolean, "Save in the home folder, for every project."),
		may("intoHistory", schema.Boolean, "Load the steps into the history."),
		may("showAll", schema.Boolean, "List helpers too."),
		may("outputFormat", schema.Enum("events", "commands", "review", "puppeteer", "playwright", "seq"),
			"What to show. Only a recording has events and a review."),
		may("showOverlay", schema.Boolean, "Show the recorder's buttons. Default: true."),
		may("simplifyEvents", schema.Boolean, "Fold pointer moves and key repeats. Default: true."),
		may("includeHovers", schema.Boolean, "Record hovers."),
		may("preferCoordinates", schema.Boolean, "Record clicks as points."),
		may("preferSelectors", schema.Boolean, "Record clicks as elements, even on a canvas."),
		may("issueType", schema.Enum("bug", "feature"), "A tag for the recording."),
		may("issueTitle", schema.String, "Its description."),
		{Name: "issueId", Type: schema.Number, Hidden: true},
	}
}

func (s *server) replayTool() tool {
	actions := replayActions()
	var names []string
	var details string
	for _, action := range actions {
		names = append(names, action.name)
		details += fmt.Sprintf("- %s(%s): %s\n", action.name, strings.Join(strings.Fields(action.params), ", "), action.doc)
	}
	t := tool{name: "replay", own: true, params: replayParams(names), details: details + "A star marks what an action needs."}
	t.doc = "Makes sequences of the steps that were run, and saves, runs and steps through them. Usually: history, " +
		`create(name, indices), run(name, wait: true), export(name, format: "seq").`
	t.answer = func(ctx context.Context, args *value.Object) (reply, error) {
		action := actions[slices.Index(names, args.String("action"))]
		if err := action.check(args); err != nil {
			return reply{}, err
		}
		answer, err := action.answer(s, ctx, args)
		if ignored := action.ignored(args); len(ignored) > 0 {
			answer = answer.warn("`%s` does not use %s", action.name, quoted(ignored))
		}
		return answer, err
	}
	return t
}

func (a replayAction) check(args *value.Object) error {
	if args.Has("issueId") {
		return fault.New(fault.BadArgs, "`issueId` is refused, because seq has no issue tracker").
			WithNext("Leave it out. `issueType` and `issueTitle` tag and describe a recording.")
	}
	for param := range strings.FieldsSeq(a.params) {
		name, needed := strings.CutSuffix(param, "*")
		v := args.Get(name)
		if list, isList := v.([]value.Value); needed && (v == nil || v == "" || isList && len(list) == 0) {
			return fault.New(fault.BadArgs, "`%s` needs `%s`", a.name, name)
		}
		for _, item := range append([]value.Value{v}, args.List(name)...) {
			if n, isNumber := item.(float64); isNumber && (n < 0 || n != math.Trunc(n) || n > math.MaxInt32) {
				return fault.New(fault.BadArgs, "`%s` takes whole numbers from 0, not %s", name, value.Show(n))
			}
		}
	}
	return nil
}

func (a replayAction) ignored(args *value.Object) []string {
	used := strings.Fields("action " + strings.ReplaceAll(a.params, "*", ""))
	return slices.DeleteFunc(slices.Clone(args.Keys()), func(name string) bool { return slices.Contains(used, name) })
}

// chosen reads the sequence that a call names. Only what is merely shown may be named loosely.
func (s *server) chosen(args *value.Object, loosely bool) (*store.Opened, error) {
	var entry store.Entry
	var err error
	switch {
	case args.Has("sequenceId"):
		entry, err = s.store.ByID(args.String("sequenceId"))
	case args.String("name") != "":
		entry, err = s.store.Find(args.String("name"), loosely)
	default:
		err = fault.New(fault.BadArgs, "`%s` needs `name` or `sequenceId`", args.String("action"))
	}
	if err != nil {
		return nil, err
	}
	opened := s.store.Open(entry)
	return opened, opened.Readable()
}

func integers(list []value.Value) []int {
	numbers := make([]int, len(list))
	for i, item := range list {
		n, _ := item.(float64)
		numbers[i] = int(n)
	}
	return numbers
}
