package convert

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// ExportOptions says how to export.
type ExportOptions struct {
	// Format is one of Formats.
	Format string
	// Partial writes code that throws for a step that has no equivalent, rather than refuse.
	Partial bool
}

// exportJob is what an exporter is given.
type exportJob struct {
	*layout
	registry *schema.Registry
	loader   *workspace.Loader
	// files were selected. suite is what `seq run` would run of them, and all is their blocks with whatever those call.
	files      []*workspace.File
	suite, all []*ir.Sequence
	partial    bool
	config     workspace.Config
}

// draft is what an exporter gives.
type draft struct {
	outputs     []output
	diagnostics []diag.Diagnostic
	notes       []string
}

// Export plans to write the sequences at paths, and all that they call, in another notation.
// An error means bad usage.
func Export(paths []string, registry *schema.Registry, options ExportOptions) (*Plan, error) {
	exporter, err := exporterOf(options.Format)
	if err != nil {
		return nil, err
	}
	loader := workspace.NewLoader(registry)
	selection, err := loader.Select(paths)
	if err != nil {
		return nil, err
	}
	if found := checkLeniently(loader, selection); len(found) > 0 {
		return &Plan{Diagnostics: found}, nil
	}
	all := ir.Reachable(loader, sequencesOf(selection.Files)...)
	if len(all) == 0 {
		return nil, errors.New("there is no sequence to export in " + strings.Join(paths, ", "))
	}
	job := &exportJob{
		layout: newLayout(paths, sourceFiles(all, selection.Files, loader)), registry: registry, loader: loader,
		files: selection.Files, suite: selection.Sequences(), all: all,
		partial: options.Partial, config: selection.Files[0].Workspace.Config,
	}
	return exporter.plan(job), nil
}

// ExportSequence is Export for one sequence that a loader has read, perhaps from unsaved text.
func ExportSequence(loader *workspace.Loader, sequence *ir.Sequence, registry *schema.Registry, options ExportOptions) (*Plan, error) {
	exporter, err := exporterOf(options.Format)
	if err != nil {
		return nil, err
	}
	file, all := loader.FileOf(sequence.File), ir.Reachable(loader, sequence)
	if found := checkLeniently(loader, workspace.SelectionOf(file)); len(found) > 0 {
		return &Plan{Diagnostics: found}, nil
	}
	return exporter.plan(&exportJob{
		layout: newLayout(nil, sourceFiles(all, nil, loader)), registry: registry, loader: loader,
		files: []*workspace.File{file}, suite: []*ir.Sequence{sequence}, all: all, partial: options.Partial, config: file.Workspace.Config,
	}), nil
}

// sourceFiles returns the files that hold the sequences, or the definitions that go along with them.
func sourceFiles(all []*ir.Sequence, selected []*workspace.File, resolver ir.Resolver) []*ir.File {
	return append(filesOf(all), devharness.SharedFiles(all, irOf(selected), resolver)...)
}

func exporterOf(format string) (exporter, error) {
	row := slices.Index(Formats(), format)
	if row < 0 {
		hint := cmp.Or(diag.DidYouMean(format, Formats()), "; it is one of "+strings.Join(Formats(), ", "))
		return exporter{}, fmt.Errorf("unknown format %s%s", diag.Quote(format), hint)
	}
	return exporters()[row], nil
}

func (e exporter) plan(job *exportJob) *Plan {
	written := e.write(job)
	plan := &Plan{Diagnostics: written.diagnostics, Notes: written.notes, outputs: written.outputs}
	plan.takeDataAlong()
	return plan
}

// path returns where a sequence goes: in the folder that matches its own, under its name.
func (job *exportJob) path(s *ir.Sequence, ending string) string {
	return job.claim(job.folder(s.File), fileName(s), ending)
}

// fileName is the name of a sequence, or that of its file if it began as JSON, where either can call it.
func fileName(s *ir.Sequence) string {
	if (s.Imported() || fileio.IsJSON(s.File.Source.Path)) && len(s.File.Sequences) == 1 {
		return fileio.Stem(s.File.Source.Path)
	}
	return s.Name.Text
}
