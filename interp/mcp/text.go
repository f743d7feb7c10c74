package mcp

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
)

var blockPattern = regexp.MustCompile(`(?m)^\s*(sequence|helper)\s[^\n]*\{`)

func (s *server) checkTool() tool {
	const doc = "Finds the mistakes in .seq text or files without running them. With no arguments it checks the workspace."
	return ownTool(tool{name: "check", doc: doc, readOnly: true}, s.check)
}

type checkArgs struct {
	Text  *string  `doc:".seq text: whole sequences, or steps alone."`
	Paths []string `doc:"Files and folders, from the workspace's."`
}

func (s *server) check(_ context.Context, args checkArgs) (reply, error) {
	loader := s.store.Loader()
	selection, above, err := s.selectForCheck(loader, args)
	if err != nil {
		return reply{}, fault.New(fault.BadArgs, "%w", err)
	}
	found := append([]diag.Diagnostic{}, loader.Check(selection, workspace.CheckOptions{}).Diagnostics...)
	if above > 0 {
		found = withinSteps(found, selection.Files[0].Source, above, *args.Text)
	}
	if diag.HasErrors(found) {
		return reply{}.with("diagnostics", found), &live.Mistakes{Diagnostics: found}
	}
	return say("No errors in %s.", diag.Count(len(selection.Files), "file")).and("%s", diagnosticsText(found)).with("diagnostics", found), nil
}

// selectForCheck also says how many bytes it has put above a text of steps alone.
func (s *server) selectForCheck(loader *workspace.Loader, args checkArgs) (selection *workspace.Selection, above int, err error) {
	if args.Text == nil {
		paths := args.Paths
		for i, path := range paths {
			if !filepath.IsAbs(path) {
				paths[i] = filepath.Join(s.store.Root, path)
			}
		}
		if len(paths) == 0 {
			return workspace.SelectionOf(s.store.ProjectFiles(loader)...), 0, nil
		}
		selection, err = loader.Select(paths)
		return selection, 0, err
	}
	if args.Paths != nil {
		return nil, 0, fault.New(fault.BadArgs, "give `text` or `paths`, not both")
	}
	text, path := *args.Text, s.store.PathOf(store.Entry{Name: "text"})
	if !blockPattern.MatchString(text) {
		const header = "sequence text {\n"
		text, above = header+text+"\n}\n", len(header)
	}
	loader.SetText(path, text)
	s.store.AddCallees(loader, loader.Open(path))
	return workspace.SelectionOf(loader.Open(path)), above, nil
}

// withinSteps puts the findings about steps back in the text as it was given, and drops those about the sequence around them.
func withinSteps(found []diag.Diagnostic, wrapped *diag.Source, above int, text string) []diag.Diagnostic {
	source := diag.NewSource(live.InputName, text)
	found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		return d.Source == wrapped && d.Span.Start < above && d.Severity != diag.Error
	})
	for i, d := range found {
		if d.Source == wrapped {
			within := func(offset int) int { return min(max(offset-above, 0), len(text)) }
			found[i].Source, found[i].Span = source, diag.Span{Start: within(d.Span.Start), End: within(d.Span.End)}
			found[i].Related, found[i].Fix = nil, nil
		}
	}
	return found
}

func (s *server) textTool() tool {
	const doc = `Runs .seq text, which can do all that the other tools do. Steps, such as click row("Ada").button("Delete") or ` +
		`expect text of "#count" == "1", run at once and join the history. An expression gives its value, and a locator its ` +
		`matches; any tool's selector may be a locator too. Of whole sequence blocks the first is run, and all are kept in memory.`
	return ownTool(tool{name: "runSeq", doc: doc}, s.runText)
}

type textArgs struct {
	Text             string            `is:"required" doc:"Steps, an expression, or sequences and helpers."`
	ConnectionReason string            `doc:"The browser or tab. Without one: the paused run's, else the selected one."`
	Variables        map[string]string `doc:"Values for the params of a sequence."`
}

func (s *server) runText(ctx context.Context, args textArgs) (reply, error) {
	text := args.Text
	if !blockPattern.MatchString(text) {
		if args.Variables != nil {
			return reply{}, fault.New(fault.BadArgs, "`variables` sets the params of a sequence, and this text has none").
				WithNext("Set a variable with `let`.")
		}
		answer, err := s.enter(ctx, args.ConnectionReason, s.inputOf(text))
		if err == nil && answer.lines == nil {
			err = fault.New(fault.BadArgs, "the text holds no step")
		}
		return answer, err
	}
	file, mistakes := ir.Parse(diag.NewSource(live.InputName, text), s.Tools.Schemas)
	if diag.HasErrors(mistakes) {
		return reply{}, &live.Mistakes{Diagnostics: mistakes}
	}
	if len(file.Sequences) == 0 {
		return reply{}, fault.New(fault.BadArgs, "the text holds no sequence")
	}
	if err := s.store.Open(store.Entry{Name: file.Sequences[0].Name.Text, Text: text}).Check(); err != nil {
		return reply{}, err
	}
	var first store.Entry
	for _, sequence := range file.Sequences {
		if entry := s.store.Keep(store.Entry{Name: sequence.Name.Text, Text: text}); first.ID == "" && !sequence.Helper {
			first = entry
		}
	}
	if first.ID == "" {
		return say("Kept %s in memory. Call one with `run NAME`.", diag.Count(len(file.Sequences), "helper")), nil
	}
	play := playArgs{Wait: new(true), ConnectionReason: args.ConnectionReason, Variables: map[string]string{}}
	maps.Copy(play.Variables, args.Variables)
	answer, err := s.run(ctx, replayArgs{SequenceID: &first.ID, playArgs: play})
	return answer.with("sequenceId", first.ID), err
}
