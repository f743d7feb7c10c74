package pool

import (
	"context"

	"seq/interp"
	"seq/interp/page"
)

// emptyClipboard keeps what others have copied from a run that reads a clipboard which is not its own. The text is put back at its end.
func (r *runBrowsers) emptyClipboard(ctx context.Context, opened *page.Context, spec interp.BrowserSpec) error {
	isPrivate := r.pool.options.launches() && !r.pool.options.Headed
	if !spec.ReadsClipboard || isPrivate || r.pool.options.SignedIn || r.hasClipboard {
		return nil
	}
	r.hasClipboard = true
	browser := opened.Browser()
	found, err := browser.Clipboard(ctx)
	if err != nil || found == "" {
		return err
	}
	r.releases = append(r.releases, func() error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), frozenAfter)
		defer cancel()
		_ = browser.SetClipboard(ctx, found) // The browser may have gone, which is the run's own failure.
		return nil
	})
	return browser.SetClipboard(ctx, "")
}
