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
)

// replayAction is one action of `replay`.
type replayAction struct {
	name, doc string
	// params lists those that it reads; one with a star must be given.
	params string
	answer func(*server, context.Context, replayArgs) (reply, error)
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

func (s *server) replayTool() tool {
	actions := map[string]replayAction{}
	var details string
	for _, action := range replayActions() {
		actions[action.name] = action
		details += fmt.Sprintf("- %s(%s): %s\n", action.name, strings.Join(strings.Fields(action.params), ", "), action.doc)
	}
	t := ownTool(tool{name: "replay", details: details + "A star marks what an action needs."},
		func(ctx context.Context, args replayArgs) (reply, error) {
			return actions[string(args.Action)].answer(s, ctx, args)
		})
	t.doc = "Makes sequences of the steps that were run, and saves, runs and steps through them. Usually: history, " +
		`create(name, indices), run(name, wait: true), export(name, format: "seq").`
	carryOut := t.answer
	t.answer = func(ctx context.Context, args *value.Object) (reply, error) {
		action := actions[args.String("action")]
		if err := action.check(args); err != nil {
			return reply{}, err
		}
		answer, err := carryOut(ctx, args)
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
func (s *server) chosen(args replayArgs, loosely bool) (*store.Opened, error) {
	var entry store.Entry
	var err error
	switch {
	case args.SequenceID != nil:
		entry, err = s.store.ByID(*args.SequenceID)
	case args.Name != "":
		entry, err = s.store.Find(args.Name, loosely)
	default:
		err = fault.New(fault.BadArgs, "`%s` needs `name` or `sequenceId`", args.Action)
	}
	if err != nil {
		return nil, err
	}
	opened := s.store.Open(entry)
	return opened, opened.Readable()
}
