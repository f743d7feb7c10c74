package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// maskOf hides the secrets that are written in a sequence or in what it calls, and those of the session's runs.
func (s *server) maskOf(opened *store.Opened) func(string) string {
	written := interp.MaskOf(opened.Sequence, opened.Loader)
	return func(text string) string { return s.session.mask(written(text)) }
}

// show adds a sequence, as .seq text whatever it was read from.
func (s *server) show(answer reply, opened *store.Opened) reply {
	sequence := opened.Sequence
	text := sequence.File.Source.Slice(sequence.Span)
	if live.IsJSON(opened.Path) {
		text = ir.Print(sequence.File)
	}
	text = s.maskOf(opened)(text)
	answer = answer.and("%s", text).with("name", opened.Name).with("text", text).with("steps", len(sequence.Steps))
	if opened.ID != "" {
		answer = answer.and("Sequence id: `%s`", opened.ID).with("sequenceId", opened.ID)
	}
	if opened.Path != "" {
		answer = answer.with("path", opened.Path)
	}
	if opened.Stale != "" {
		answer = answer.warn("this is the copy in memory, because its file cannot be read: %s", opened.Stale)
	}
	return answer
}

func (s *server) get(_ context.Context, args replayArgs) (reply, error) {
	format := cmp.Or(args.OutputFormat, "seq")
	if format == "events" || format == "review" {
		return reply{}, fault.New(fault.BadArgs, "`%s` shows input events, and a sequence keeps only the steps that were made of them", format).
			WithNext("Ask `recordInteraction` for it, or ask here for `commands`.")
	}
	opened, err := s.chosen(args, true)
	if err != nil {
		return reply{}, err
	}
	if format != "seq" {
		text, err := s.store.Preview(opened, format)
		text = s.maskOf(opened)(text)
		return say("%s", text).with("name", opened.Name).with("text", text), err
	}
	answer := s.show(reply{}, opened)
	if typed := s.recordedTexts(opened); len(typed) > 0 {
		answer = answer.and("`run` takes `variables` for the recorded text:\n%s", strings.Join(typed, "\n")).with("variables", typed)
	}
	return answer, nil
}

func (s *server) list(context.Context, replayArgs) (reply, error) {
	memory := s.store.Memory()
	answer, listed := say("%s in memory.", diag.Count(len(memory), "sequence")), []fields{}
	for _, entry := range memory {
		if opened := s.store.Open(entry); opened.Sequence != nil {
			line, data := s.summarize(opened.Sequence, entry.Path)
			data["sequenceId"] = entry.ID
			answer, listed = answer.and("%s %s", entry.ID, line), append(listed, data)
		}
	}
	return answer.with("sequences", listed), nil
}

func (s *server) listSaved(_ context.Context, args replayArgs) (reply, error) {
	var answer reply
	listed := []fields{}
	for _, file := range s.store.Files(s.store.Loader()) {
		for _, sequence := range file.IR.Sequences {
			if args.ShowAll || !sequence.Helper && !s.isCalledOnly(file) {
				line, data := s.summarize(sequence, file.Path)
				answer, listed = answer.and("%s", line), append(listed, data)
			}
		}
	}
	return answer.and("%s saved.", diag.Count(len(listed), "sequence")).with("sequences", listed), nil
}

// isCalledOnly reports whether a file lies in a folder that no suite runs.
func (s *server) isCalledOnly(file *workspace.File) bool {
	folders := strings.Split(s.store.Below(file.Path), "/")
	return slices.ContainsFunc(folders[:len(folders)-1], func(name string) bool { return strings.HasPrefix(name, "_") })
}

func (s *server) summarize(sequence *ir.Sequence, path string) (line string, data fields) {
	tags := []string{}
	for _, tag := range sequence.Tags {
		tags = append(tags, tag.Text)
	}
	data = fields{
		"name": sequence.Name.Text, "steps": len(sequence.Steps),
		"description": sequence.Description, "expectedOutcome": sequence.Outcome, "tags": tags,
	}
	facts := []string{diag.Count(len(sequence.Steps), "step")}
	if path != "" {
		facts, data["filename"], data["path"] = append(facts, s.store.Below(path)), s.store.Below(path), path
	}
	line = "`" + sequence.Name.Text + "` (" + strings.Join(append(facts, tags...), ", ") + ") " + sequence.Description
	if sequence.Outcome != "" {
		line += " Expected: " + sequence.Outcome
	}
	return strings.TrimSpace(line), data
}

func (s *server) delete(_ context.Context, args replayArgs) (reply, error) {
	opened, err := s.chosen(args, false)
	if opened == nil {
		return reply{}, err
	}
	if !s.store.Drop(opened.ID) {
		return reply{}, fault.New(store.NotFound, "`%s` is not in memory", opened.Name).WithNext("`deleteSaved` removes its file.")
	}
	return say("`%s` is out of memory. No file was touched.", opened.Name), nil
}

func (s *server) export(_ context.Context, args replayArgs) (reply, error) {
	opened, err := s.chosen(args, false)
	if err != nil {
		return reply{}, err
	}
	to := store.Destination{
		Format: cmp.Or(args.Format, "sequence"), Filename: args.Filename,
		Global: args.Global, Overwrite: args.Overwrite,
	}
	written, err := s.store.Export(opened, to)
	if err != nil {
		return reply{}, err
	}
	answer := say("Wrote:\n%s", strings.Join(written, "\n")).with("files", written)
	if to.Format == "seq" {
		loader := s.store.Loader()
		for _, found := range loader.Check(workspace.SelectionOf(loader.Open(written[0])), workspace.CheckOptions{}).Diagnostics {
			answer = answer.warn("`seq check` says: %v", found)
		}
	}
	return answer, nil
}

func (s *server) load(_ context.Context, args replayArgs) (reply, error) {
	entries, err := s.store.Load(args.Filename)
	if err != nil {
		return reply{}, err
	}
	var answer reply
	var added []live.Entry
	for _, entry := range slices.Backward(entries) {
		answer = s.show(answer.and("Loaded `%s`.", entry.Name), s.store.Open(entry))
	}
	if !args.IntoHistory {
		return answer, nil
	}
	for _, entry := range entries {
		opened := s.store.Open(entry)
		for _, step := range opened.Sequence.Steps {
			if !opened.Sequence.Helper || len(entries) == 1 {
				added = append(added, s.history.Add(entryOf(step, s.maskOf(opened))))
			}
		}
	}
	return describeEntries(answer.and("Added to the history:"), added), nil
}

func entryOf(step ir.Step, mask func(string) string) (entry live.Entry) {
	if on, ok := step.(*ir.On); ok && len(on.Body) == 1 {
		if name, ok := ir.Text(on.Page); ok {
			step, entry.Connection = on.Body[0], ir.PageKey(name)
		}
	}
	entry.Text = ir.PrintStep(step)
	entry.Shown = mask(entry.Text)
	return entry
}

func (s *server) deleteSaved(_ context.Context, args replayArgs) (reply, error) {
	path, err := s.store.Delete(args.Filename)
	if err != nil {
		return reply{}, err
	}
	return say("Removed %s.", path).with("path", path), nil
}
