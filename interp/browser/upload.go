package browser

import (
	"context"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/browser/internal/cdp"
	"seq/interp/fault"
)

// Upload gives files to a file input. Any other target is clicked, and the files go to the chooser that this opens.
func (t *Tab) Upload(ctx context.Context, target Target, paths []string) (Outcome, error) {
	p := plan{Gesture: "script", Options: []string{}}
	files := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if files[i], err = filepath.Abs(path); err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return Outcome{}, unreadable(err)
		}
		p.Options = append(p.Options, filepath.Base(path))
	}
	return t.act(ctx, target, func(a *action) error {
		ready, err := a.prepare("aimUpload", p)
		if err == nil && !ready.ByScript {
			err = a.openChooser(p)
		}
		if err == nil {
			err = a.commit()
		}
		if err != nil {
			return err
		}
		if err = a.giveFiles(files); err == nil {
			// The browser looks at the files before it tells the page.
			err = t.untilOrAfter(ctx, settleLimit, func() bool { return t.heard&delivered != 0 || t.halt != nil })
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
func (a *action) openChooser(p plan) error {
	t := a.tab
	var chooser *proto.PageFileChooserOpened
	for _, s := range t.allSessions() {
		defer cdp.On(s.Session, func(event proto.PageFileChooserOpened) { t.update(func() { chooser = &event }) })()
		defer s.Send(proto.PageSetInterceptFileChooserDialog{})
		s.Send(proto.PageSetInterceptFileChooserDialog{Enabled: true})
	}
	ready, err := a.approach(clickPlan(ClickOptions{}), true)
	if err == nil {
		err = a.click(ready.Points[0].Point, ClickOptions{}, nil)
	}
	if err != nil {
		return err
	}
	var opened proto.PageFileChooserOpened
	var f *frame
	err = a.keepTrying(func() error {
		err := t.untilOrAfter(a.ctx, lookAgain, func() bool {
			if chooser != nil {
				opened, f = *chooser, t.frames[chooser.FrameID]
			}
			return f != nil
		})
		if f != nil || err != nil && !timedOut(err) {
			return err
		}
		return &notYet{atOnce: true, reason: fault.New(fault.NotDelivered, "%s is not a file input, and a click on it opened no file chooser", a.target).
			WithNext("Aim at the file input itself; it may be hidden.")}
	})
	if err != nil {
		return err
	}
	return a.armChooser(f, opened.BackendNodeID, p)
}

func (a *action) armChooser(f *frame, input proto.DOMBackendNodeID, p plan) error {
	t := a.tab
	w, err := t.worldOf(a.ctx, f)
	if err != nil {
		return err
	}
	var node struct {
		Object struct{ ObjectID proto.RuntimeRemoteObjectID }
	}
	if err := t.call(a.ctx, w.session, proto.DOMResolveNode{BackendNodeID: input, ExecutionContextID: w.id}, &node); err != nil {
		return err
	}
	defer w.release(node.Object.ObjectID)
	a.newAttempt()
	a.way.world, a.before[f] = w, t.navigationOf(f)
	answer, err := w.ask(a.ctx, functionCall{
		Declaration: `function (plan) { return seqPage.invoke('', 'armUpload', [this, plan]) }`, Object: string(node.Object.ObjectID),
		Arguments: []argument{{a.stamped(p)}}, AwaitPromise: true,
	})
	if err != nil {
		return err
	}
	return w.decode(answer, nil)
}

func (a *action) giveFiles(paths []string) error {
	w := a.way.world
	// The browser's own way needs our disk, and cannot empty an input.
	if a.tab.context.browser.process == nil || len(paths) == 0 {
		contents, err := readFiles(paths)
		if err != nil {
			return err
		}
		return w.call(a.ctx, "setFileContents", nil, a.id, contents)
	}
	input, err := w.handle(a.ctx, "attemptTarget")
	if err != nil {
		return err
	}
	defer w.release(input)
	return a.tab.call(a.ctx, w.session, proto.DOMSetFileInputFiles{Files: paths, ObjectID: input}, nil)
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
