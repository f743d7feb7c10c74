package batch

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"seq/interp"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/lang/fileio"
	"seq/lang/workspace"
)

// destinations lists the reports to write: the request's, and those of [report] whose kind it does not have.
func (r Request) destinations(space *workspace.Workspace) []report.Destination {
	if !r.WritesReports {
		return nil
	}
	all := slices.Clone(r.Reports)
	for _, kind := range slices.Sorted(maps.Keys(space.Config.Reports)) {
		if !slices.ContainsFunc(r.Reports, func(given report.Destination) bool { return given.Kind == kind }) {
			all = append(all, report.Destination{Kind: kind, Path: space.Config.Reports[kind]})
		}
	}
	return all
}

func (r Request) checkDestinations(destinations []report.Destination, settings interp.Settings) error {
	for _, destination := range destinations {
		if err := r.checkPolicy(destination, settings); err != nil {
			return err
		}
	}
	return report.CheckDestinations(destinations)
}

// checkPolicy keeps reports in the output folder, but for a new file that the request names.
// One that seq.toml names would be there for the next run, which could neither replace nor remove it.
func (r Request) checkPolicy(destination report.Destination, settings interp.Settings) error {
	err := settings.CheckWritable(destination.Path)
	switch {
	case err == nil:
		return nil
	case !slices.Contains(r.Reports, destination):
		return fmt.Errorf("the %s report of %s cannot be written: %w", destination.Kind, workspace.ConfigName, err)
	case destination.HasContent() && !r.ownsReports:
		return fmt.Errorf("the %s report would replace a file, and %w; delete it first, or write the report there", destination.Kind, err)
	}
	return nil
}

// DiscardReports removes the reports that an earlier run left where this one would have written its own.
// A run that was refused must call it, or CI would show the earlier run's verdicts as this one's.
func (r Request) DiscardReports(loader *workspace.Loader) error {
	paths := slices.DeleteFunc(r.paths(), func(path string) bool { return !fileio.Exists(path) })
	space := loader.WorkspaceOf(workspace.ConfigName)
	if len(paths) > 0 {
		space = loader.WorkspaceOf(paths[0])
	}
	if selection, err := loader.Select(paths); err == nil {
		space = selection.Workspaces()[0]
	}
	settings := suite.SettingsOf(space, r.Choice.Overrides)
	var errs []error
	for _, destination := range r.destinations(space) {
		if r.checkPolicy(destination, settings) == nil {
			errs = append(errs, destination.Discard())
		}
	}
	return errors.Join(errs...)
}
