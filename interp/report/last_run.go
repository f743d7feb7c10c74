package report

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"seq/lang/fileio"
)

const lastRunName = "last-run.json"

// RememberRun saves the report in the output folder, for LastRunAsHTML.
func (r *Report) RememberRun(output string) error {
	data, err := asJSON(r)
	if err == nil {
		err = makeOutput(output)
	}
	if err != nil {
		return err
	}
	return fileio.WriteAtomic(filepath.Join(output, lastRunName), data)
}

// LastTimings returns how long each case took in the last run, by ID. It gives none if that left no record which can be read.
func LastTimings(output string) map[string]time.Duration {
	last, err := Read(filepath.Join(output, lastRunName))
	if err != nil {
		return nil
	}
	return last.Timings()
}

// LastRunAsHTML writes the report of the last run into the output folder, and returns the page's path.
func LastRunAsHTML(output string) (string, error) {
	last, err := Read(filepath.Join(output, lastRunName))
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("no run has left its record in " + output + "; run `seq run` first")
	}
	if err != nil {
		return "", err
	}
	page := Destination{Kind: "html", Path: filepath.Join(output, "last-run.html")}
	return page.Path, page.Write(last)
}
