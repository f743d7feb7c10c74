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
	// Environment names the [env] table of seq.toml that counts, if any.
	Environment string
	// Out is the folder that will be written to.
	Out string
}

// exportJob is what an exporter is given.
type exportJob struct {
	*layout
	ExportOptions
	registry *schema.Registry
	loader   *workspace.Loader
	// files were selected. suite is what `seq run` would run of them, and all is their blocks with whatever those call.
	files      []*workspace.File
	suite, all []*ir.Sequence
	// before is the helper of [suite] before, or nil.
	before *ir.Sequence
	// settings is the seq.toml that may leave with them, or empty, and config is what it says.
	settings string
	config   workspace.Config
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
	loader.SetEnvironment(options.Environment)
	selection, err := loader.Select(paths)
	if err != nil {
		return nil, err
	}
	if found := checkLeniently(loader, selection); len(found) > 0 {
		return &Plan{Diagnostics: found}, nil
	}
	if len(sequencesOf(selection.Files)) == 0 {
		return nil, errors.New("there is no sequence to export in " + strings.Join(paths, ", "))
	}
	if name, known := options.Environment, selection.Files[0].Workspace.Environments(); name != "" && !slices.Contains(known, name) {
		return nil, fmt.Errorf("%s has no environment %s%s", workspace.ConfigName, diag.Quote(name), diag.DidYouMean(name, known))
	}
	job := &exportJob{ExportOptions: options, registry: registry, loader: loader, files: selection.Files, suite: selection.Sequences()}
	return exporter.plan(job, paths, sequencesOf(selection.Files)), nil
}

// ExportSequence is Export for one sequence that a loader has read, perhaps from unsaved text.
func ExportSequence(loader *workspace.Loader, sequence *ir.Sequence, registry *schema.Registry, options ExportOptions) (*Plan, error) {
	exporter, err := exporterOf(options.Format)
	if err != nil {
		return nil, err
	}
	file, roots := loader.FileOf(sequence.File), []*ir.Sequence{sequence}
	if found := checkLeniently(loader, workspace.SelectionOf(file)); len(found) > 0 {
		return &Plan{Diagnostics: found}, nil
	}
	job := &exportJob{ExportOptions: options, registry: registry, loader: loader, files: []*workspace.File{file}, suite: roots}
	return exporter.plan(job, nil, roots), nil
}

func exporterOf(format string) (exporter, error) {
	row := slices.Index(Formats(), format)
	if row < 0 {
		hint := cmp.Or(diag.DidYouMean(format, Formats()), "; it is one of "+strings.Join(Formats(), ", "))
		return exporter{}, fmt.Errorf("unknown format %s%s", diag.Quote(format), hint)
	}
	return exporters()[row], nil
}

// plan exports the roots, which were found at the given paths.
func (e exporter) plan(job *exportJob, given []string, roots []*ir.Sequence) *Plan {
	job.before = job.files[0].Workspace.Before()
	job.all = ir.Reachable(job.loader, append(slices.Clip(roots), job.before)...)
	job.layout = newLayout(given, append(filesOf(job.all), devharness.SharedFiles(job.all, irOf(job.files), job.loader)...))
	notes := job.readSettings()
	written := e.write(job)
	plan := &Plan{Diagnostics: written.diagnostics, Notes: append(notes, written.notes...), outputs: written.outputs}
	plan.takeDataAlong()
	return plan
}

// fileName is the name of a sequence, or that of its file if it began as JSON, where either can call it.
func fileName(s *ir.Sequence) string {
	if (s.Imported() || fileio.IsJSON(s.File.Source.Path)) && len(s.File.Sequences) == 1 {
		return fileio.Stem(s.File.Source.Path)
	}
	return s.Name.Text
}
