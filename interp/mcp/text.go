package mcp

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

var blockPattern = regexp.MustCompile(`(?m)^\s*(sequence|helper)\s[^\n]*\{`)

func (s *server) checkTool() tool {
	return tool{
		name: "check", own: true, readOnly: true, answer: s.check,
		doc: "Finds the mistakes in .seq text or files without running them. With no arguments it checks the workspace.",
		params: schema.Params{
			may("text", schema.String, ".seq text: whole sequences, or steps alone."),
			may("paths", schema.ListOf(schema.String), "Files and folders, from the workspace's."),
		},
	}
}

func (s *server) check(_ context.Context, args *value.Object) (reply, error) {
	loader := s.store.Loader()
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
				paths[i] = filepath.Join(s.store.Root, path)
			}
		}
		if len(paths) == 0 {
			return workspace.SelectionOf(s.store.ProjectFiles(loader)...), 0, nil
		}
		selection, err = loader.Select(paths)
		return selection, 0, err
	}
	if args.Has("paths") {
		return nil, 0, fault.New(fault.BadArgs, "give `text` or `paths`, not both")
	}
	text, path := args.String("text"), s.store.PathOf(store.Entry{Name: "text"})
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
	return tool{
		name: "runSeq", own: true, answer: s.runText,
		doc: `Runs .seq text, which can do all that the other tools do. Steps, such as click row("Ada").button("Delete") or ` +
			`expect text of "#count" == "1", run at once and join the history. An expression gives its value, and a locator its ` +
			`matches; any tool's selector may be a locator too. Of whole sequence blocks the first is run, and all are kept in memory.`,
		params: schema.Params{
			need("text", schema.String, "Steps, an expression, or sequences and helpers."),
			connectionParam,
			may("variables", schema.MapOf(schema.String), "Values for the params of a sequence."),
		},
	}
}

func (s *server) runText(ctx context.Context, args *value.Object) (reply, error) {
	text := args.String("text")
	if !blockPattern.MatchString(text) {
		if args.Has("variables") {
			return reply{}, fault.New(fault.BadArgs, "`variables` sets the params of a sequence, and this text has none").
				WithNext("Set a variable with `let`.")
		}
		answer, err := s.enter(ctx, args.String(connectionParam.Name), s.inputOf(text))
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
	run := args.Clone().Set("sequenceId", first.ID).Set("wait", true)
	if !run.Has("variables") {
		run.Set("variables", value.NewObject())
	}
	answer, err := s.run(ctx, run)
	return answer.with("sequenceId", first.ID), err
}
