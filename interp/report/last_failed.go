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

	"github.com/gofrs/flock"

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
	path := filepath.Join(folder, lastFailedFile)
	if r.Summary.Failed == 0 && !fileio.Exists(path) {
		return nil
	}
	if err := makeOutput(folder); err != nil {
		return err
	}
	// Another run in the same folder may be ending too. Where files cannot be locked, the later one wins.
	lock := flock.New(path + ".lock")
	_ = lock.Lock()
	defer func() { _ = lock.Close() }()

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
	if before != nil && slices.Equal(before, after) {
		return nil
	}
	data, err := json.Marshal(after)
	if err != nil {
		return err
	}
	return fileio.WriteAtomic(path, data)
}
