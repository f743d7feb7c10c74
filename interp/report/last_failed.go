package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"seq/interp"
	"seq/lang/fileio"
)

const lastFailedFile = "last-failed.json"

// LastFailed returns the IDs of the cases that failed when they last ran.
func LastFailed(folder string) ([]string, error) {
	path := filepath.Join(folder, lastFailedFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return []string{}, nil
	}
	ids := []string{}
	if err == nil {
		err = json.Unmarshal(data, &ids)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return ids, nil
}

// RememberFailed brings the list of LastFailed up to date. A case that did not run to a verdict keeps its place.
func (r *Report) RememberFailed(folder string) error {
	if r.Summary.Failed == 0 && !fileio.Exists(filepath.Join(folder, lastFailedFile)) {
		return nil
	}
	return update(folder, lastFailedFile, func() any {
		before, _ := LastFailed(folder) // A damaged list is replaced.
		failed := map[string]bool{}
		for _, id := range before {
			failed[id] = true
		}
		for _, s := range r.Sequences {
			if s.Status == interp.Passed {
				delete(failed, s.ID)
			}
		}
		for _, s := range r.Sequences {
			if s.Status == interp.Failed {
				failed[s.ID] = true
			}
		}
		after := slices.AppendSeq([]string{}, maps.Keys(failed))
		slices.Sort(after)
		return after
	})
}
