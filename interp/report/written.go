package report

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"seq/lang/fileio"
)

const writtenFile = "written-reports.json"

// Written is a report file that a run has written. The output folder keeps a list of them, by which a refused run
// finds its earlier reports when seq.toml cannot be read, and tells them from files that it may not touch.
type Written struct {
	Kind string `json:"kind"`
	// Path counts from the output folder in the list, so that a copy of a project speaks only of its own files.
	Path   string `json:"path"`
	Digest string `json:"digest"`
	// Configured marks the latest of its kind that seq.toml named in that Environment.
	Configured  bool   `json:"configured,omitempty"`
	Environment string `json:"environment,omitempty"`
}

// WrittenFrom lists the reports of the runs that had this output folder. A damaged list has none.
func WrittenFrom(output string) []Written {
	var all []Written
	data, _ := os.ReadFile(filepath.Join(output, writtenFile))
	_ = json.Unmarshal(data, &all)
	for i := range all {
		if !filepath.IsAbs(all[i].Path) {
			all[i].Path = filepath.Join(fileio.Absolute(output), all[i].Path)
		}
	}
	return slices.DeleteFunc(all, func(w Written) bool { return kinds[w.Kind].start == nil || !fileio.IsFile(w.Path) })
}

// IsAt reports whether it is the file at path.
func (w Written) IsAt(path string) bool { return fileio.Canonical(w.Path) == fileio.Canonical(path) }

// Discard removes the report, unless the file has been changed since.
func (w Written) Discard() error {
	if data, err := os.ReadFile(w.Path); err != nil || digest(data) != w.Digest {
		return nil //nolint:nilerr // What cannot be read is not known to be ours.
	}
	return Destination{Kind: w.Kind, Path: w.Path}.Discard()
}

// RememberWritten adds the files that the report has just been written to, for WrittenFrom.
func (r *Report) RememberWritten(output string, destinations []Destination) error {
	var added []Written
	for _, d := range destinations {
		if !d.hasContent() {
			continue
		}
		data, err := os.ReadFile(d.Path)
		if err != nil {
			return fmt.Errorf("the %s report: %w", d.Kind, err)
		}
		added = append(added, Written{d.Kind, fileio.Absolute(d.Path), digest(data), d.Configured, r.Environment})
	}
	if added == nil {
		return nil
	}
	return update(output, writtenFile, func() any {
		all := WrittenFrom(output)
		for _, latest := range added {
			all = withLatest(all, latest)
		}
		for i := range all {
			if relative, err := filepath.Rel(fileio.Absolute(output), all[i].Path); err == nil {
				all[i].Path = relative
			}
		}
		return all
	})
}

func withLatest(all []Written, latest Written) []Written {
	all = slices.DeleteFunc(all, func(w Written) bool {
		isSuperseded := latest.Configured && w.Configured && w.Kind == latest.Kind && w.Environment == latest.Environment
		return isSuperseded || w.Path == latest.Path
	})
	return append(all, latest)
}
