package mcp

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/shelf"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

var definitionPattern = regexp.MustCompile(`^(\s*#[^\n]*\n)*\s*(sequence|helper)\s[^\n]*\{`)

func (s *server) checkTool() tool {
	return declare("check", "Finds the mistakes in sequences without running them. With no arguments it checks the workspace.", true, schema.Params{
		may("text", schema.String, ".seq text: whole sequences, or steps alone."),
		may("paths", schema.ListOf(schema.String), "Files and folders, from the workspace's."),
	}, s.check)
}

func (s *server) check(_ context.Context, args *value.Object) (reply, error) {
	loader := s.shelf.Loader()
	selection, above, err := s.selectForCheck(loader, args)
	if err != nil {
		return reply{}, fault.New(fault.BadArgs, "%w", err)
	}
	found := append([]diag.Diagnostic{}, loader.Check(selection, workspace.CheckOptions{}).Diagnostics...)
	if above > 0 {
		found = withinSteps(found, selection.Files[0].Source, above, args.String("text"))
	}
	if diag.HasErrors(found) {
		return reply{}.with("diagnostics", found), &live.Mistakes{Diagnostics: found}
	}
	return say("No errors in %s.", diag.Count(len(selection.Files), "file")).and("%s", diagnosticsText(found)).with("diagnostics", found), nil
}

// selectForCheck also says how many bytes it has put above a text of steps alone.
func (s *server) selectForCheck(loader *workspace.Loader, args *value.Object) (selection *workspace.Selection, above int, err error) {
	if !args.Has("text") {
		paths := args.Strings("paths")
		for i, path := range paths {
			if !filepath.IsAbs(path) {
				paths[i] = filepath.Join(s.shelf.Root, path)
			}
		}
		if len(paths) == 0 {
			return workspace.SelectionOf(s.shelf.ProjectFiles(loader)...), 0, nil
		}
		selection, err = loader.Select(paths)
		return selection, 0, err
	}
	if args.Has("paths") {
		return nil, 0, fault.New(fault.BadArgs, "give `text` or `paths`, not both")
	}
	text, path := args.String("text"), s.shelf.PathOf(shelf.Entry{Name: "text"})
	if !definitionPattern.MatchString(text) {
		const header = "sequence text {\n"
		text, above = header+text+"\n}\n", len(header)
	}
	loader.SetText(path, text)
	s.shelf.Invite(loader, loader.Open(path))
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
	return declare("runSeq", "Runs .seq text. Steps run at once, and join the history; an expression gives its value, and a locator its matches. "+
		"Whole `sequence` blocks are checked and kept in memory, and the first is run to its end as by `replay`.", false, schema.Params{
		need("text", schema.String, `For example: click button("Save"), or: text of "#count".`),
		connectionParam,
		may("variables", schema.MapOf(schema.String), "Values for the params of a sequence."),
	}, s.runText)
}

func (s *server) runText(ctx context.Context, args *value.Object) (reply, error) {
	text := args.String("text")
	if !definitionPattern.MatchString(text) {
		if args.Has("variables") {
			return reply{}, fault.New(fault.BadArgs, "`variables` sets the params of a sequence, and this text has none").WithNext("Set a variable with `let`.")
		}
		answer, err := s.enter(ctx, args.String(connectionParam.Name), text)
		if err == nil && answer.lines == nil {
			err = fault.New(fault.BadArgs, "the text holds no step")
		}
		return answer, err
	}
	file, mistakes := ir.Parse(diag.NewSource(live.InputName, text), s.Tools.Schemas)
	if diag.HasErrors(mistakes) {
		return reply{}, &live.Mistakes{Diagnostics: mistakes}
	}
	if err := s.shelf.Open(shelf.Entry{Name: file.Sequences[0].Name.Text, Text: text}).Check(); err != nil {
		return reply{}, err
	}
	var first shelf.Entry
	for _, sequence := range file.Sequences {
		if entry := s.shelf.Keep(shelf.Entry{Name: sequence.Name.Text, Text: text}); first.ID == "" && !sequence.Helper {
			first = entry
		}
	}
	if first.ID == "" {
		return say("Kept %s in memory. Call one with `run NAME`.", diag.Count(len(file.Sequences), "helper")), nil
	}
	run := args.Clone().Set("sequenceId", first.ID).Set("wait", true)
	if !run.Has("variables") {
		run.Set("variables", value.NewObject())
	}
	answer, err := s.run(ctx, run)
	return answer.with("sequenceId", first.ID), err
}
