package page

import (
	"context"
	"errors"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Upload gives files to a file input. Any other target is clicked, and the files go to the chooser that
// this opens; if none opens, they are dropped on it.
func (in *Input) Upload(ctx context.Context, target Target, paths []string) (Outcome, error) {
	p := plan{Gesture: "script", Options: []string{}}
	files := make([]string, len(paths))
	for i, path := range paths {
		var err error
		files[i], err = filepath.Abs(path)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return Outcome{}, unreadable(err)
		}
		p.Options = append(p.Options, filepath.Base(path))
	}
	return in.act(ctx, target, func(a *action) error {
		ready, err := a.prepare("aimUpload", p)
		if err == nil && !ready.ByScript {
			var dropped bool
			dropped, err = a.openChooser(p, files)
			if dropped {
				return err
			}
		}
		if err == nil {
			err = a.commit()
		}
		if err != nil {
			return err
		}
		err = a.giveFiles(files)
		if err == nil {
			// The browser looks at the files before it tells the page.
			err = in.tab.untilOrAfter(ctx, settleLimit, func() bool { return in.heard&delivered != 0 || in.tab.halt != nil })
		}
		if err != nil || !a.heard(delivered) {
			return a.conclude(err, "the change")
		}
		return a.awaitValue(nil, FieldOptions{})
	})
}

func unreadable(err error) error {
	return fault.New(fault.BadArgs, "a file to upload cannot be read: %w", err).WithNext("Paths start from the folder of the sequence's file.")
}

// openChooser clicks the target, and makes the input whose chooser opens the target of a new attempt.
// Or it reports that the target took the files by a drop.
func (a *action) openChooser(p plan, files []string) (dropped bool, err error) {
	t := a.tab
	var chooser *engine.ChooserOpened
	defer t.context.listen(func(in *Tab, event engine.Event) {
		if opened, ok := event.(engine.ChooserOpened); ok && in == t {
			t.update(func() { chooser = &opened })
		}
	})()
	t.engine.InterceptChooser(true)
	defer t.engine.InterceptChooser(false)
	ready, err := a.approach(clickPlan(ClickOptions{}), true)
	if err == nil {
		err = a.click(ready.Points[0].Point, ClickOptions{}, nil)
	}
	if err == nil {
		err = a.awaitChooser(func() bool { return chooser != nil })
	}
	if err != nil {
		return false, err
	}
	var hasChooser bool
	t.locked(func() { hasChooser = chooser != nil })
	if !hasChooser {
		dropped, err = a.dropFiles(p.Options, files)
		if dropped || err != nil {
			return dropped, err
		}
	}
	var opened engine.ChooserOpened
	var f *frame
	err = a.keepTrying(func() error {
		err := t.untilOrAfter(a.ctx, lookAgain, func() bool {
			if chooser != nil {
				opened, f = *chooser, t.frames.byID[chooser.Frame]
			}
			return f != nil
		})
		if f != nil || err != nil && !timedOut(err) {
			return err
		}
		failure := fault.New(fault.NotDelivered, "%s is not a file input, opened no file chooser, and took no drop", a.target)
		return &notYet{atOnce: true, reason: failure.WithNext("Aim at the file input itself; it may be hidden.")}
	})
	if err != nil {
		return false, err
	}
	return false, a.armChooser(f, opened.Input, p)
}

// awaitChooser gives the click's work the time to open a chooser. opened runs with the tab's mutex held.
func (a *action) awaitChooser(opened func() bool) error {
	var done bool
	a.tab.locked(func() { done = opened() })
	if done {
		return nil
	}
	return a.way.world.call(a.ctx, "settle", nil, settleLimit.Milliseconds(), true)
}

// dropFiles drags files from outside the browser onto the target, and reports whether the page took them.
func (a *action) dropFiles(names, paths []string) (took bool, err error) {
	if len(paths) == 0 {
		return false, nil
	}
	a.newAttempt()
	ready, err := a.aim(plan{Gesture: "drop", Proof: []string{"drop"}})
	if err != nil {
		return false, unlessWaiting(err)
	}
	w, at := a.way.world, ready.Points[0]
	if err := w.call(a.ctx, "watchFileDrop", nil, a.id, names); err != nil {
		return false, err
	}
	if browser := a.tab.context.browser; browser.IsShared() || engine.LimitsOf(browser.engine).NoFileDrags {
		var contents []fileContent
		contents, err = readFiles(paths)
		if err == nil {
			err = w.call(a.ctx, "dropFileContents", nil, a.id, contents, at.Inner)
		}
	} else {
		err = a.dragFilesTo(at.Point, paths)
	}
	if err == nil {
		err = w.call(a.ctx, "tookFiles", &took, a.id)
	}
	if a.heard(delivered) && err != nil && engine.UnlessEffect(err) == nil {
		return true, a.awaitNavigations()
	}
	return took, err
}

// unlessWaiting drops a reason to try again: the click may have hidden the target, and still open a chooser.
func unlessWaiting(err error) error {
	if _, waiting := errors.AsType[*notYet](err); waiting {
		return nil
	}
	return err
}

func (a *action) dragFilesTo(at Point, paths []string) error {
	send := func(phase engine.Phase) error { return a.send(engine.Drag{Phase: phase, At: at, Files: paths}) }
	// The first move only enters the target.
	for _, phase := range []engine.Phase{engine.Enter, engine.Move, engine.Move} {
		if err := send(phase); err != nil {
			return err
		}
	}
	// A browser opens a file that the page does not ask for.
	var wanted bool
	if err := a.way.world.call(a.ctx, "wantsDrop", &wanted, a.id); err != nil {
		return err
	}
	if !wanted {
		return send(engine.Cancel)
	}
	return send(engine.Up)
}

func (a *action) armChooser(f *frame, input engine.NodeID, p plan) error {
	t := a.tab
	w, err := t.frames.worldOf(a.ctx, f)
	if err != nil {
		return err
	}
	a.newAttempt()
	a.way.world, a.before[f] = w, t.frames.navigationOf(f)
	return w.callOn(a.ctx, input, "armUpload", a.completed(p))
}

func (a *action) giveFiles(paths []string) error {
	w := a.way.world
	// The browser's own way needs our disk, and cannot empty an input.
	if a.tab.context.browser.IsShared() || len(paths) == 0 {
		contents, err := readFiles(paths)
		if err != nil {
			return err
		}
		return w.call(a.ctx, "setFileContents", nil, a.id, contents)
	}
	return a.tab.call(a.ctx, func(ctx context.Context) error { return w.engine.SetFiles(ctx, resultOf("attemptTarget"), paths) })
}

type fileContent struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data"`
}

func readFiles(paths []string) ([]fileContent, error) {
	contents := make([]fileContent, len(paths))
	for i, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, unreadable(err)
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		contents[i] = fileContent{filepath.Base(path), kind, data}
	}
	return contents, nil
}
