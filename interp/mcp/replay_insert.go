package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

func (s *server) insert(_ context.Context, args replayArgs) (reply, error) {
	j, opened, err := s.insertionTarget(args)
	if err != nil {
		return reply{}, err
	}
	if len(args.InsertIndices) == 0 {
		since := s.history.All()
		if j != nil {
			since = since[j.firstIndex:]
		}
		return describeEntries(say("%s can be inserted into `%s` with `insertIndices`.", diag.Count(len(since), "step"), opened.Name), since), nil
	}
	entries, err := s.pickToWrite(args.InsertIndices)
	if err != nil {
		return reply{}, err
	}
	pause, here := (*live.Pause)(nil), len(opened.Sequence.Steps)
	if j != nil {
		pause = j.pause()
		if pause != nil {
			here = j.numberOf(pause) - 1
		}
	}
	after, err := placeOf(args, opened, here)
	if err != nil {
		return reply{}, err
	}
	newName := ""
	if !args.Overwrite {
		newName = cmp.Or(args.NewName, opened.Name+"-modified")
	}
	_, unknown := s.store.Find(newName, false)
	entry, err := s.store.Edit(opened, newName, s.insertion(opened, j, entries, after)...)
	if err != nil {
		return reply{}, err
	}
	answer := warnOfEntries(s.edited(entry, "Inserted %s after step %d of `%s`", diag.Count(len(entries), "step"), after, entry.Name), entries)
	if newName != "" && unknown == nil {
		answer = answer.warn("the copy takes the place of an earlier `%s` in this session; "+
			"to add to that one, name it and pass `overwrite: true`", newName)
	}
	if pause == nil || newName != "" {
		return answer, nil
	}
	if entry.Path == "" {
		j.opened.Loader.SetText(j.opened.File.Path, entry.Text)
	}
	if after <= here {
		err = pause.Inserted(after, len(entries))
	}
	return answer, err
}

// insertionTarget returns the sequence to insert into, and its paused job if it has one.
func (s *server) insertionTarget(args replayArgs) (*job, *store.Opened, error) {
	j, _, err := s.pausedJob(args)
	if args.Name != "" || args.SequenceID != nil {
		opened, failure := s.chosen(args, false)
		if failure != nil || err != nil || j.opened.Name != opened.Name {
			return nil, opened, failure
		}
		return j, opened, nil
	}
	if err != nil {
		return nil, nil, err
	}
	opened, err := s.chosen(replayArgs{Name: j.opened.Name}, false)
	return j, opened, err
}

func placeOf(args replayArgs, opened *store.Opened, otherwise int) (int, error) {
	if args.InsertAfterStep == nil {
		return otherwise, nil
	}
	after, steps := *args.InsertAfterStep, len(opened.Sequence.Steps)
	if after > steps {
		return 0, fault.New(fault.BadArgs, "`insertAfterStep` is %d, and `%s` has %s", after, opened.Name, diag.Count(steps, "step"))
	}
	return after, nil
}

// insertion keeps a sequence portable if the steps come from its own browser. If any comes from another, every step names its own.
func (s *server) insertion(opened *store.Opened, j *job, entries []live.Entry, after int) []store.Change {
	recorded := ir.PageKey(opened.Meta(recordedConnection))
	own := []string{"", recorded}
	if j != nil {
		own = append(own, j.connection)
	}
	var pinned []string
	for step := range ir.AllSteps(opened.Sequence.Steps) {
		if on, ok := step.(*ir.On); ok {
			name, _ := ir.Text(on.Page)
			pinned = append(pinned, ir.PageKey(name))
		}
	}
	isOwn := func(connection string) bool {
		return slices.Contains(own, connection) && !slices.Contains(pinned, connection)
	}
	changes := []store.Change{store.InsertAfter(after, s.stepsOf(entries, func(connection string) string {
		if isOwn(connection) {
			return ""
		}
		return connection
	}))}
	if recorded != "" && slices.ContainsFunc(s.connectionsOf(entries).named, func(connection string) bool { return !isOwn(connection) }) {
		changes = append(changes, store.Pin(recorded, usesPage))
	}
	return changes
}

// edited says what was done to a sequence, and where that is kept.
func (s *server) edited(entry store.Entry, format string, args ...any) reply {
	where := "in memory until it is exported."
	if entry.Path != "" {
		where = "and wrote " + s.store.Below(entry.Path) + "."
	}
	return s.show(say(format+", %s", append(args, where)...), s.store.Open(entry))
}

func (s *server) addConditional(_ context.Context, args replayArgs) (reply, error) {
	opened, err := s.chosen(args, false)
	if err != nil {
		return reply{}, err
	}
	after, err := placeOf(args, opened, len(opened.Sequence.Steps))
	if err != nil {
		return reply{}, err
	}
	then, err := s.store.Find(args.ThenSequence, false)
	if err != nil {
		return reply{}, err
	}
	if then.Name == opened.Name {
		return reply{}, fault.New(fault.BadArgs, "`%s` would call itself", then.Name)
	}
	condition := args.Condition
	if _, pattern, ok := strings.Cut(condition, "url:matches:"); ok && len(pattern)-len("}}") > cmp.Or(s.settings().RegexLength, 500) {
		return reply{}, fault.New(fault.BadArgs, "the condition's regex is too long, at %d characters", len(pattern)-len("}}"))
	}
	conditional, err := s.stepOf("conditional", value.NewObject().Set("if", condition).Set("then", then.Name))
	if err != nil {
		return reply{}, err
	}
	step := ir.PrintStep(conditional)
	for _, line := range slices.Backward(strings.FieldsFunc(args.Comment, func(r rune) bool { return r == '\n' || r == '\r' })) {
		step = "# " + line + "\n" + step
	}
	entry, err := s.store.Edit(opened, "", store.InsertAfter(after, []string{step}))
	if err != nil {
		return reply{}, err
	}
	return s.edited(entry, "Added the condition after step %d of `%s`", after, entry.Name), nil
}
