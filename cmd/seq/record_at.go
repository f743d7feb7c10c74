package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"seq/interp/live"
	"seq/interp/page"
	"seq/interp/record"
	"seq/lang/diag"
	"seq/lang/workspace"
)

// recordAt runs a sequence through a line, and writes what the person does next below that line.
func (r *recordCommand) recordAt(c console, args []string) int {
	if len(args) > 0 || r.out != "" || r.name != "" || r.force {
		return c.refuse(errors.New("--at adds to a sequence that exists, so it takes no URL, --out, --name or --force"))
	}
	loader, file, line, err := r.cursor.open(r.at)
	if err != nil {
		return c.refuse(err)
	}
	cursor, err := live.CursorBelow(file.IR, line)
	if err != nil {
		return c.refuse(err)
	}
	return r.cursor.visit(c, loader, cursor, func(ctx context.Context, pause *live.Pause) int {
		tab, err := page.TabOf(pause.Page(ctx))
		if err != nil {
			return c.failAt(pause, err)
		}
		config := file.Workspace.Config
		r.options.BaseURL = cmp.Or(config.BaseURL, config.Server.URL)
		// The first call comes once input is being heard.
		announce := sync.OnceFunc(func() { c.notef(recordingNote) })
		r.options.OnChange = func(*record.Recording) { announce() }
		recording, err := record.Record(ctx, tab, r.options)
		switch {
		case errors.Is(err, record.ErrCancelled):
			return c.fail(exitCancelled, err)
		case err != nil:
			return c.failAt(pause, err)
		}
		r.printCaptured(c, recording)
		return insertRecording(c, recording, file, cursor, pause)
	})
}

func insertRecording(c console, recording *record.Recording, file *workspace.File, cursor live.Cursor, pause *live.Pause) int {
	variables, _ := pause.Variables()
	declarations, steps := recording.Addition(filepath.Dir(file.Path), variables.Keys(), pause.VariableWith)
	if len(steps) == 0 {
		c.notef("Nothing was recorded, so %s is as it was.\n", file.Source.Path)
		return exitOK
	}
	// The person may have typed one of the run's secrets into an ordinary field.
	for i, step := range steps {
		steps[i] = pause.Mask(step)
	}
	if err := cursor.Write(declarations, steps); err != nil {
		c.printf("%s\n", strings.Join(slices.Concat(declarations, steps), "\n"))
		return c.fail(exitFailed, fmt.Errorf("%w; the steps are printed instead", err))
	}
	c.notef("Wrote %s to %s.\n", diag.Count(len(recording.Steps()), "step"), file.Source.Path)
	return exitOK
}
