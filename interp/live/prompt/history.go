package prompt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"seq/interp"
	"seq/interp/live"
	"seq/interp/report"
	"seq/lang/diag"
	"seq/lang/workspace"
)

func (i *invocation) listHistory() error {
	all := i.history.All()
	if len(all) == 0 {
		i.hint("No step has been typed.")
	}
	for _, entry := range all {
		note := ""
		if entry.Failed() {
			note = "  # " + string(entry.Status)
		} else if i.written[entry.Index] {
			note = "  # written"
		}
		i.printf("%3d  %s%s\n", entry.Index, report.Printable(entry.Shown, "     "), i.Style.Paint(diag.Dim, note))
	}
	return nil
}

// chosen returns the entries that the words name; without any, all that passed and are in no file yet.
func (i *invocation) chosen(words []string) (entries []live.Entry, err error) {
	if len(words) == 0 {
		entries = slices.DeleteFunc(i.history.All(), func(e live.Entry) bool { return e.Status != interp.Passed || i.written[e.Index] })
	}
	for _, word := range words {
		first, last, isRange := strings.Cut(strings.Trim(word, ","), "-")
		if !isRange {
			last = first
		}
		from, badFrom := strconv.Atoi(first)
		to, badTo := strconv.Atoi(last)
		if badFrom != nil || badTo != nil || to < from {
			return nil, fmt.Errorf("%q is no number or range of `:history`", word)
		}
		if _, err := i.history.Pick([]int{from, to}); err != nil {
			return nil, err
		}
		entries = append(entries, i.history.All()[from:to+1]...)
	}
	if len(entries) == 0 {
		return nil, errors.New("no step that passed is waiting to be written; `:history` lists them")
	}
	return entries, nil
}

// write hands the texts of the chosen entries to what puts them in a file.
func (i *invocation) write(words []string, path string, put func(steps []string) error) error {
	entries, err := i.chosen(words)
	if err == nil {
		err = live.Writable(entries)
	}
	if err != nil {
		return err
	}
	var steps []string
	for _, entry := range entries {
		steps = append(steps, entry.Text)
	}
	if err := put(steps); err != nil {
		return err
	}
	if i.written == nil {
		i.written = map[int]bool{}
	}
	for _, entry := range entries {
		i.written[entry.Index] = true
	}
	i.printf("Wrote %s to %s.\n", diag.Count(len(steps), "step"), diag.Printable(path))
	// The prompt takes steps that a file may not hold, or not in that place.
	loader := workspace.NewLoader(i.Tools)
	if found := loader.Errors(workspace.SelectionOf(loader.Open(path))); len(found) > 0 {
		i.printf("It will not run until this is mended:\n")
		return &live.Mistakes{Diagnostics: found}
	}
	return nil
}

func (i *invocation) insert() error {
	path := i.pause.Where().Source().Path
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return errors.New("this run has no file; `:save FILE` makes one")
	}
	return i.write(strings.Fields(i.rest), path, i.pause.Insert)
}

func (i *invocation) save() error {
	path, rest, found := strings.Cut(i.rest, ".seq")
	path = strings.Trim(path, `"'`)
	if !found || path == "" {
		return errors.New("`:save` needs a file whose name ends in .seq")
	}
	return i.write(strings.Fields(strings.TrimLeft(rest, `"'`)), path+".seq", func(steps []string) error {
		declarations, err := i.pause.DeclarationsFor(steps)
		if err != nil {
			return err
		}
		return live.Append(path+".seq", filepath.Base(path), declarations, steps)
	})
}
