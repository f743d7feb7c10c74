package screenshot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/lang/fileio"
	"seq/lang/schema"
	"seq/stdlib/internal/imagediff"
	"seq/stdlib/internal/output"
	"seq/stdlib/internal/tool"
)

func expectScreenshotTool() interp.Tool {
	return interp.Tool{Name: "expectScreenshot", Doc: "Compares the page's look with a baseline.", Actions: []interp.Action{
		interp.NewAction(tool.OnTab(expectScreenshot), schema.Action{
			Verbs: tool.Verb("expectScreenshot", "baseline"), Effect: schema.Looks, Settles: true, Asserts: true, Waits: true,
			Doc: "Fails unless the page comes to look like a PNG file. " +
				"A missing baseline fails; `seq run --update-screenshots` writes it.",
			Example: `expectScreenshot "cart.png", target: region("Cart"), mask: [testid("date")]`,
		}),
	}}
}

type baselineArgs struct {
	Baseline  string            `is:"required" doc:"The file, from the sequence's folder."`
	Target    locator.Locator   `doc:"Compare only this element."`
	FullPage  bool              `doc:"Compare the whole page, not just what is in view."`
	Mask      []locator.Locator `doc:"Paint over every match of these, in the baseline too."`
	Tolerance float64           `default:"0" doc:"The share of pixels that may differ, from 0 to 1."`
	Threshold float64           `default:"0.1" doc:"How far a pixel's colour may be off and still count as the same, from 0 to 1."`
}

// comparison is one step's baseline, and the latest picture that was held against it.
type comparison struct {
	call     *interp.Call
	args     baselineArgs
	tab      *page.Tab
	path     string
	baseline image.Image
	latest   []byte
	diff     imagediff.Result
}

func expectScreenshot(ctx context.Context, call *interp.Call, tab *page.Tab, args baselineArgs) (interp.Answer, error) {
	c := &comparison{call: call, args: args, tab: tab, path: baselinePath(call, args.Baseline)}
	if err := c.checkArguments(); err != nil {
		return interp.Done(err)
	}
	if !call.Settings().UpdateScreenshots {
		return interp.Done(c.compare(ctx))
	}
	if err := call.Settings().Policy.CheckChange("--update-screenshots"); err != nil {
		return interp.Done(err)
	}
	earlier, err := call.Settings().Baselines.Update(c.path, call.Sequence().Name.Text, func() error { return c.update(ctx) })
	if earlier == "" {
		return interp.Done(err)
	}
	// Writing it again would leave a baseline that the earlier step fails on.
	err = c.compare(ctx)
	if unlike, ok := errors.AsType[*fault.Error](err); ok && unlike.Code == fault.AssertFailed {
		unlike.Next = "`" + earlier + "` has this baseline too, and saw another picture. Give each its own file."
	}
	return interp.Done(err)
}

// baselinePath gives each project and engine its own file:
// cart.png is cart-phone.png in the project phone, and cart-firefox.png in Firefox.
func baselinePath(call *interp.Call, given string) string {
	path := call.Path(given)
	settings, extension := call.Settings(), filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	if settings.Project != "" {
		stem += "-" + fileio.SafeName(settings.Project)
	}
	// Chromium's file has no engine in its name, except in a project that is named for the other.
	if engine := cmp.Or(settings.Engine, schema.Chromium); (engine == schema.Firefox) != (settings.Project == schema.Firefox) {
		stem += "-" + engine
	}
	return stem + extension
}

func (c *comparison) compare(ctx context.Context) error {
	if err := c.readBaseline(); err != nil {
		return err
	}
	err := c.untilAlike(ctx, func(image.Image) {})
	if fault.CodeOf(err) == fault.AssertFailed && c.latest != nil {
		err = errors.Join(err, c.attach())
	}
	return err
}

func (c *comparison) checkArguments() error {
	args := c.args
	switch {
	case !strings.EqualFold(filepath.Ext(c.path), ".png"):
		return fault.New(fault.BadArgs, "a baseline is a .png file, and %q is not", args.Baseline)
	case min(args.Tolerance, args.Threshold) < 0 || max(args.Tolerance, args.Threshold) >= 1:
		return fault.New(fault.BadArgs, "`tolerance` and `threshold` are shares from 0 to under 1; 0.02 is two in a hundred")
	case args.Target != nil && args.FullPage:
		return fault.New(fault.BadArgs, "give `target` or `fullPage`, not both")
	}
	return nil
}

func (c *comparison) readBaseline() error {
	const next = "Write it with `seq run --update-screenshots`, look at it, and commit it."
	data, err := os.ReadFile(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.AssertFailed, "there is no baseline %s", c.path).WithNext(next)
	}
	if err == nil {
		c.baseline, err = png.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return fault.New(fault.AssertFailed, "the baseline %s cannot be read: %w", c.path, err).WithNext(next)
	}
	return nil
}

// look takes a picture, and fails unless it is like the baseline.
func (c *comparison) look(ctx context.Context) (seen image.Image, err error) {
	shot := page.Shot{Element: c.args.Target, FullPage: c.args.FullPage, Secrets: c.call.Secrets(), Still: true}
	// A baseline may show a form with its password filled in.
	declared := c.call.DeclaredSecrets()
	shot.Dotted = slices.DeleteFunc(c.call.Secrets(), func(text string) bool { return slices.Contains(declared, text) })
	shot.Masks = append(shot.Masks, c.args.Mask...)
	picture, err := captureWhenShown(ctx, c.call, c.tab, shot)
	if err != nil {
		return nil, err
	}
	seen, err = png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, fault.New(fault.ToolFailed, "the browser gave no picture: %w", err)
	}
	c.latest = picture
	if c.baseline == nil {
		return seen, fault.New(fault.AssertFailed, "the page did not hold still for two pictures")
	}
	c.diff = imagediff.Compare(c.baseline, seen, c.args.Threshold)
	var how string
	if got, want := seen.Bounds().Size(), c.baseline.Bounds().Size(); got != want {
		how = fmt.Sprintf("it is %d by %d pixels, not %d by %d", got.X, got.Y, want.X, want.Y)
	} else if share := float64(c.diff.Differing) / float64(c.diff.Total); share > c.args.Tolerance {
		how = fmt.Sprintf("%d pixels differ, a share of %.4f", c.diff.Differing, share)
	} else {
		return seen, nil
	}
	return seen, fault.New(fault.AssertFailed, "the picture is not like %s: %s", c.args.Baseline, how).
		WithNext("If the change is meant, run with --update-screenshots. What changes by itself can be hidden with `mask:`.")
}

func (c *comparison) untilAlike(ctx context.Context, unlike func(seen image.Image)) error {
	timeout := c.call.Timeout(c.call.Settings().Timeouts.Expect)
	return c.call.Retry(ctx, interp.Retry{Timeout: timeout, Look: func(ctx context.Context, _ interp.Page) error {
		seen, err := c.look(ctx)
		if err != nil && seen != nil {
			unlike(seen)
		}
		return err
	}})
}

// update leaves a baseline that still fits as it is. Any other is replaced once two pictures running are alike.
func (c *comparison) update(ctx context.Context) error {
	_ = c.readBaseline() // One that is missing or damaged is written.
	stale := false
	if err := c.untilAlike(ctx, func(seen image.Image) { c.baseline, stale = seen, true }); err != nil || !stale {
		return err
	}
	if err := cmp.Or(c.checkPolicy(), output.Picture.CheckReplaceable(c.path)); err != nil {
		return err
	}
	c.call.Warn("BASELINE_WRITTEN", "wrote the baseline "+c.args.Baseline+"; nothing was compared")
	_, err := output.Write(c.call, "baseline", c.path, func(w io.Writer) error { return png.Encode(w, c.baseline) })
	return err
}

// checkPolicy keeps a run under a policy from replacing a picture outside the output folder. It may add one to its workspace.
func (c *comparison) checkPolicy() error {
	settings := c.call.Settings()
	err := settings.CheckWritable(c.path)
	switch {
	case err == nil:
		return nil
	case !settings.InWorkspace(c.path):
		return fault.New(fault.ReadOnly, "%w", err).WithNext("Keep the baseline in the workspace.")
	case fileio.Exists(c.path):
		return fault.New(fault.ReadOnly, "the baseline %s differs, and a run under a policy replaces no file outside its output folder", c.path).
			WithNext("Delete it, and run with --update-screenshots again.")
	}
	return nil
}

// attach puts the two pictures and their difference in the report.
func (c *comparison) attach() error {
	c.call.Attach("expected", c.path)
	stem := strings.TrimSuffix(filepath.Base(c.path), filepath.Ext(c.path))
	save := func(label string, write func(io.Writer) error) error {
		path, err := output.NewFile(c.call, "screenshots", stem+"-"+label+".png")
		if err == nil {
			_, err = output.Write(c.call, label, path, write)
		}
		return err
	}
	return errors.Join(
		save("actual", func(w io.Writer) error {
			_, err := w.Write(c.latest)
			return err
		}),
		save("difference", func(w io.Writer) error { return png.Encode(w, c.diff.Picture) }))
}
