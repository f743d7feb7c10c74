// Package batch is all of `seq run` but its flags: it checks and plans what was asked for, starts
// the app, runs the cases, shows them, and writes the reports. The debuggers and the editor use it too.
package batch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"seq/interp/report"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// Request says which runs are meant.
type Request struct {
	// Args are paths, FILE:LINE places and names of sequences. With none, the current folder is meant.
	Args []string
	// Environment names an [env.NAME] of seq.toml.
	Environment string
	Choice      suite.Choice
	// IDs, if not nil, chooses files, sequences, rows and cases by their IDs.
	IDs        []string
	LastFailed bool
	// Shard is I/N, and ShardTimings the path of a report to balance by. Either may be empty.
	Shard, ShardTimings string
	// WritesReports asks for those of [report], and for Reports, which replace the ones of their kinds.
	WritesReports bool
	Reports       []report.Destination

	// timings are those of ShardTimings, once they have been read.
	timings map[string]time.Duration
}

// Plan is a checked suite, and the part of it that is to run.
type Plan struct {
	Loader *workspace.Loader
	Cases  []*suite.Case
	// Notes are for the person, ahead of the run.
	Notes []string

	environment   string
	shard         *suite.Shard
	output        string
	reports       []report.Destination
	checkWarnings int
}

// CheckError is the errors that keep a selection from running.
type CheckError struct{ Diagnostics []diag.Diagnostic }

func (e *CheckError) Error() string { return "nothing was run, because the check found errors" }

// NewLoader returns a loader in the request's environment.
func (r Request) NewLoader(registry *schema.Registry) *workspace.Loader {
	loader := workspace.NewLoader(registry)
	loader.SetEnvironment(r.Environment)
	return loader
}

func (r Request) paths() []string { return r.Choice.AddArguments(r.Args) }

type planner func(*workspace.Loader, *workspace.Selection, suite.Choice) ([]*suite.Case, error)

// Prepare reads, checks and plans the files that the request names.
func (r Request) Prepare(loader *workspace.Loader) (*Plan, error) {
	return r.prepareArgs(loader, suite.Plan)
}

// List is Prepare for cases that are only to be shown, so that their params need no values.
func (r Request) List(loader *workspace.Loader) (*Plan, error) {
	return r.prepareArgs(loader, suite.Cases)
}

// PrepareFile is Prepare for one file, which may be unsaved, in place of the request's Args.
func (r Request) PrepareFile(loader *workspace.Loader, path string) (*Plan, error) {
	return r.prepare(loader, workspace.SelectionOf(loader.Open(path)), suite.Plan)
}

func (r Request) prepareArgs(loader *workspace.Loader, casesOf planner) (*Plan, error) {
	paths := r.Choice.AddArguments(r.Args)
	selection, err := loader.Select(paths)
	if err == nil {
		selection, err = r.withIDs(selection)
	}
	if err != nil {
		return nil, err
	}
	return r.prepare(loader, selection, casesOf)
}

func (r Request) prepare(loader *workspace.Loader, selection *workspace.Selection, casesOf planner) (*Plan, error) {
	found := Check(loader, selection)
	if diag.HasErrors(found) {
		return nil, &CheckError{diag.Errors(found)}
	}
	for _, file := range selection.Files {
		if err := file.Workspace.CheckEnvironment(r.Environment); err != nil {
			return nil, err
		}
	}
	settings := suite.SettingsOf(selection.Home(), r.Choice.Overrides)
	p := &Plan{Loader: loader, environment: r.Environment, output: settings.Output, checkWarnings: len(found)}
	choice, err := r.choice(loader, selection, p.output)
	if err != nil {
		return nil, err
	}
	if left := choice.InNoProject(loader, selection); len(left) > 0 && choice.Projects == nil {
		p.Notes = append(p.Notes, fmt.Sprintf("%s will not run, for lack of a tag that any project asks for: %s",
			diag.Count(len(left), "sequence"), diag.Clip(strings.Join(left, ", "), 200)))
	}
	p.Cases, err = casesOf(loader, selection, choice)
	if err != nil {
		return nil, errors.Join(append([]error{err}, notesAsErrors(p.Notes)...)...)
	}
	if err := r.takeShard(p); err != nil {
		return nil, err
	}
	p.reports = r.destinations(selection.Home())
	return p, checkDestinations(p.reports, settings)
}

func notesAsErrors(notes []string) (errs []error) {
	for _, note := range notes {
		errs = append(errs, errors.New(note))
	}
	return errs
}

// Check gives the diagnostics of a selection, of what its workspaces run before it, and of the names in their settings.
func Check(loader *workspace.Loader, selection *workspace.Selection) []diag.Diagnostic {
	found := loader.Check(selection, workspace.CheckOptions{}).Diagnostics
	if diag.HasErrors(found) {
		return found
	}
	for _, space := range selection.Workspaces() {
		before := space.Before()
		if before == nil {
			continue
		}
		if file := loader.FileOf(before.File); !slices.Contains(selection.Files, file) {
			found = append(found, loader.Errors(workspace.SelectionOf(file))...)
		}
	}
	return append(found, selection.CheckSettings()...)
}

// choice completes the request's with its IDs, or with what failed last.
func (r Request) choice(loader *workspace.Loader, selection *workspace.Selection, output string) (suite.Choice, error) {
	choice := r.Choice
	var err error
	switch {
	case r.IDs != nil && r.LastFailed:
		err = errors.New("give --id or --last-failed, not both")
	case r.IDs != nil:
		choice.IDs, err = r.casesWithIDs(loader, selection)
	case r.LastFailed:
		choice.IDs, err = report.LastFailed(output)
		if err == nil && len(choice.IDs) == 0 {
			err = errors.New("no sequence selected: none failed when it last ran")
		}
	}
	return choice, err
}

func (r Request) takeShard(p *Plan) error {
	if r.Shard == "" {
		return nil
	}
	shard, err := suite.ParseShard(r.Shard)
	if err != nil {
		return err
	}
	if err := r.readTimings(); err != nil {
		return err
	}
	p.Cases = shard.Take(p.Cases, r.timings)
	p.shard = &shard
	return nil
}

func (r *Request) readTimings() error {
	if r.Shard == "" || r.ShardTimings == "" || r.timings != nil {
		return nil
	}
	earlier, err := report.Read(r.ShardTimings)
	if err != nil {
		return fmt.Errorf("--shard-timings: %w", err)
	}
	r.timings = earlier.Timings()
	return nil
}
