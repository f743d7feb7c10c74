package report

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"seq/lang/fileio"
)

const (
	lastRunName  = "last-run.json"
	lastPageName = "last-run.html"
	// earlierRunName is the record of the last run that ended, once another has begun or been refused.
	earlierRunName = "earlier-run.json"
)

// ForgetRun keeps the last run from being shown as the one that now begins, or is refused. Its timings stay.
func ForgetRun(output string) error {
	// Without a record there is nothing to set aside, and another run may have done so.
	_ = os.Rename(filepath.Join(output, lastRunName), filepath.Join(output, earlierRunName))
	return Destination{Kind: "html", Path: filepath.Join(output, lastPageName)}.Discard()
}

// RememberRun saves the report in the output folder, for LastRunAsHTML.
func (r *Report) RememberRun(output string) error {
	data, err := asJSON(r)
	if err == nil {
		err = makeOutput(output)
	}
	if err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(output, earlierRunName)) // There may be none.
	return fileio.WriteAtomic(filepath.Join(output, lastRunName), data)
}

// LastTimings returns how long each case took in the last run, by ID. It gives none if that left no record which can be read.
func LastTimings(output string) map[string]time.Duration {
	for _, name := range []string{lastRunName, earlierRunName} {
		if last, err := Read(filepath.Join(output, name)); err == nil {
			return last.Timings()
		}
	}
	return nil
}

// LastRunAsHTML writes the report of the last run into the output folder, and returns the page's path.
func LastRunAsHTML(output string) (string, error) {
	last, err := Read(filepath.Join(output, lastRunName))
	if errors.Is(err, fs.ErrNotExist) && fileio.Exists(filepath.Join(output, earlierRunName)) {
		return "", errors.New("the last run has no report: it was refused or killed, or has not ended")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("no run has left its record in " + output + "; run `seq run` first")
	}
	if err != nil {
		return "", err
	}
	page := Destination{Kind: "html", Path: filepath.Join(output, lastPageName)}
	return page.Path, page.Write(last)
}
