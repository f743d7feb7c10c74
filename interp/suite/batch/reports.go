package batch

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"seq/interp"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/lang/diag"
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
		if !r.names(kind) {
			all = append(all, report.Destination{Kind: kind, Path: space.Config.Reports[kind], Configured: true})
		}
	}
	return all
}

func (r Request) names(kind string) bool {
	return slices.ContainsFunc(r.Reports, func(given report.Destination) bool { return given.Kind == kind })
}

func checkDestinations(destinations []report.Destination, settings interp.Settings) error {
	for _, destination := range destinations {
		if err := settings.CheckWritable(destination.Path); err != nil && !destination.IsDevice() {
			return fmt.Errorf("the %s report cannot be written: %w; name a file there, or another folder with --output", destination.Kind, err)
		}
	}
	return report.CheckDestinations(destinations)
}

// Begin removes the earlier reports before the check, during which the run may be killed. One of them may hold the shard's timings.
func (r *Request) Begin(loader *workspace.Loader) error {
	if err := r.readTimings(); err != nil {
		return err
	}
	return r.DiscardReports(loader)
}

// DiscardReports removes the reports that an earlier run left where this one would have written its own.
// A run that was refused must call it, or CI would show the earlier run's verdicts as this one's.
// Where the run may not write, or it is unclear what it would have, only files that seq is known to have written go.
func (r Request) DiscardReports(loader *workspace.Loader) error {
	space := r.likelyWorkspace(loader)
	settings := suite.SettingsOf(space, r.Choice.Overrides)
	destinations := r.destinations(space)
	errs := []error{report.ForgetRun(settings.Output)}
	for _, destination := range destinations {
		if settings.CheckWritable(destination.Path) == nil {
			errs = append(errs, destination.Discard())
		}
	}
	for _, written := range report.WrittenFrom(settings.Output) {
		isNamed := slices.ContainsFunc(destinations, func(d report.Destination) bool {
			return written.IsAt(d.Path) && (d.Kind == written.Kind || d.Kind == "")
		})
		if isNamed || r.mayHaveMeant(written, space) {
			errs = append(errs, written.Discard())
		}
	}
	return errors.Join(errs...)
}

// mayHaveMeant reports whether a fault in seq.toml or in the environment's name hides that this run would replace the report.
func (r Request) mayHaveMeant(written report.Written, space *workspace.Workspace) bool {
	switch isSame := written.Environment == r.Environment; {
	case !r.WritesReports || !written.Configured || r.names(written.Kind):
		return false
	case diag.HasErrors(space.Diagnostics):
		return isSame
	case space.CheckEnvironment(r.Environment) != nil:
		return true
	default:
		return isSame && space.Config.Unusable["report."+written.Kind] != nil
	}
}

// likelyWorkspace is the one that Prepare would choose, also if a path leads nowhere.
func (r Request) likelyWorkspace(loader *workspace.Loader) *workspace.Workspace {
	paths := r.paths()
	found := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !fileio.Exists(path) })
	if len(found) > 0 || len(paths) == 0 {
		if selection, err := loader.Select(found); err == nil {
			return selection.Home()
		}
	}
	return loader.WorkspaceOf(append(paths, workspace.ConfigName)[0])
}
