package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/page"
	"seq/interp/record"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/workspace"
	"seq/stdlib"
)

// newRecordCommand writes what a person does in a browser as a sequence.
func newRecordCommand() command {
	return command{
		name: "record", args: "URL --out FILE, or --at FILE:LINE", summary: "Use a page, and get a sequence that does the same",
		details: "Finish with the bar in the page, by closing the window, or with Ctrl+C. Passwords are never written.",
		setup: func(flags *pflag.FlagSet) action {
			r := &recordCommand{}
			flags.StringVarP(&r.out, "out", "o", "", "the .seq `file` to write")
			flags.StringVar(&r.name, "name", "", "the sequence's `name` (default: the file's)")
			flags.BoolVar(&r.force, "force", false, "overwrite the file if it exists")
			flags.BoolVar(&r.options.HideOverlay, "no-overlay", false, "show no bar in the page")
			flags.BoolVar(&r.options.IncludeHovers, "hovers", false, "record where the pointer goes between clicks")
			flags.BoolVar(&r.options.PreferCoordinates, "coordinates", false, "click points rather than elements")
			flags.BoolVar(&r.options.PreferSelectors, "selectors", false, "click elements even on a canvas; wins over --coordinates")
			flags.BoolVar(&r.options.RawEvents, "raw-events", false, "keep every move, wheel turn, Tab and key repeat")
			flags.StringVar(&r.print, "print", "", "also print what was captured: `events` as JSON, or a review")
			flags.StringVar(&r.at, "at", "", "run the sequence through `FILE:LINE`, and add the steps below that line")
			r.cursor.declare(flags)
			return r.run
		},
	}
}

const recordingNote = "Recording. Press Finish in the page, close the window, or press Ctrl+C.\n"

type recordCommand struct {
	options              record.Options
	cursor               cursorFlags
	out, name, print, at string
	force                bool
}

// parse returns the address to open.
func (r *recordCommand) parse(args []string) (string, error) {
	switch {
	case len(args) != 1 || r.out == "":
		return "", errors.New("record takes one URL and --out FILE, as in `seq record http://localhost:3000 --out checkout.seq`")
	case filepath.Ext(r.out) != ".seq":
		return "", fmt.Errorf("--out takes a .seq file, not %q; `seq export` converts it afterwards", r.out)
	case r.cursor.request.Environment != "" || r.cursor.request.Choice.Projects != nil:
		return "", errors.New("--env and --project go with --at")
	}
	address := args[0]
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "file" && parsed.Host == "" {
		return "", fmt.Errorf("%q is not an address such as http://localhost:3000", args[0])
	}
	if fileio.Exists(r.out) && !r.force {
		return "", fmt.Errorf("%s exists; --force overwrites it", r.out)
	}
	r.name = cmp.Or(r.name, strings.TrimSuffix(filepath.Base(r.out), ".seq"))
	// Nobody should learn only after a long recording that it cannot be written.
	if err := os.MkdirAll(filepath.Dir(r.out), 0o755); err != nil {
		return "", err
	}
	draft, err := os.OpenFile(r.draft(), os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s holds a recording that did not end; rename or delete it", r.draft())
	} else if err != nil {
		return "", err
	}
	return address, draft.Close()
}

// draft is the file that holds the recording while it goes on, in case this process is killed.
func (r *recordCommand) draft() string { return r.out + ".draft" }

func (r *recordCommand) dir() string {
	dir, _ := filepath.Abs(filepath.Dir(r.out))
	return dir
}

func (r *recordCommand) run(c console, args []string) int {
	if r.print != "" && r.print != "events" && r.print != "review" {
		return c.refuse(fmt.Errorf("--print takes events or review, not %q", r.print))
	}
	if r.at != "" {
		return r.recordAt(c, args)
	}
	address, err := r.parse(args)
	if err != nil {
		return c.refuse(err)
	}
	ctx, finished := interruptible(c)
	defer finished()
	recording, status := r.capture(ctx, c, address)
	if recording != nil {
		if err := r.save(c, recording); err != nil {
			return c.fail(exitFailed, fmt.Errorf("%w; the recording is in %s", err, r.draft()))
		}
	}
	_ = os.Remove(r.draft()) // A draft that stays does no harm, and the next recording names it.
	return status
}

func (r *recordCommand) capture(ctx context.Context, c console, address string) (*record.Recording, int) {
	pool := stdlib.NewPool(stdlib.PoolOptions{Headed: true, Connect: r.cursor.connect})
	defer pool.Close()
	browsers := pool.ForRun(0)
	defer func() {
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_ = browsers.Close(closing) // The person may have closed it already.
	}()
	opening, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	space := workspace.NewLoader(stdlib.Schemas()).WorkspaceOf(r.out)
	// With no size, the page follows the window as the person resizes it.
	tab, err := page.TabOf(browsers.Open(opening, interp.BrowserSpec{TestIDAttribute: space.Config.TestIDAttribute}))
	if err != nil {
		return nil, c.noBrowser(err)
	}
	if err := errors.Join(tab.Activate(opening), tab.Goto(opening, address)); err != nil {
		return nil, c.fail(exitFailed, err)
	}
	r.options.Start = address
	r.options.BaseURL = cmp.Or(space.Config.BaseURL, space.Config.Server.URL)
	r.options.OnChange = func(recording *record.Recording) {
		_ = fileio.WriteAtomic(r.draft(), []byte(recording.Source(r.name, r.dir()))) // The final write reports a failure.
	}
	c.notef(recordingNote)
	recording, err := record.Record(ctx, tab, r.options)
	switch {
	case errors.Is(err, record.ErrCancelled):
		return nil, c.fail(exitCancelled, err)
	case err != nil:
		return nil, c.fail(exitFailed, err)
	}
	return recording, exitOK
}

func (r *recordCommand) printCaptured(c console, recording *record.Recording) {
	switch r.print {
	case "events":
		text, _ := json.MarshalIndent(append([]record.Event{}, recording.Events...), "", "  ") // Plain data always encodes.
		c.printf("%s\n", text)
	case "review":
		c.printf("%s", recording.Review())
	}
}

func (r *recordCommand) save(c console, recording *record.Recording) error {
	r.printCaptured(c, recording)
	steps, repros := len(recording.Steps()), recording.Repros(r.name, r.dir())
	if steps == 0 && len(repros) == 0 {
		c.notef("Nothing was recorded, so %s is not written.\n", r.out)
		return nil
	}
	if fileio.Exists(r.out) && !r.force {
		return fmt.Errorf("%s has appeared meanwhile, and is left as it is", r.out)
	}
	if err := fileio.WriteAtomic(r.out, []byte(recording.Source(r.name, r.dir()))); err != nil {
		return err
	}
	c.notef("Wrote %s.\n", r.out)
	for _, repro := range repros {
		path := filepath.Join(filepath.Dir(r.out), fileio.SafeName(repro.Name)+".seq")
		if fileio.Exists(path) && !r.force {
			c.notef("seq: %s exists, so it is left as it is; the comment is in %s\n", path, r.out)
			continue
		}
		if err := fileio.WriteAtomic(path, []byte(repro.Source)); err != nil {
			return err
		}
		c.notef("Wrote %s, for the %s: %s\n", path, repro.Category, diag.Printable(repro.Title))
	}
	var environment strings.Builder
	for _, name := range recording.Secrets() {
		environment.WriteString(name + "=… ")
	}
	c.notef("Replay it with: %sseq run %s\n", environment.String(), r.out)
	return nil
}
