package page

import (
	"cmp"
	"context"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/internal/bounded"
)

// Download is a file that a page has downloaded.
type Download struct {
	// Name is the one that the page suggested.
	Name, URL string
	// Path is where the browser put it, on the browser's own disk.
	Path string
	Size int

	id    string
	state engine.DownloadState
}

type downloadLog struct {
	untaken  []*Download
	watching bool
}

// KeepDownloads has the context's downloads saved in a folder and noted, until stop is called.
// With no folder they go where the browser's user has them go.
func (c *Context) KeepDownloads(folder string) (stop func()) {
	c.changeDownloads(func(l *downloadLog) { l.watching = true })
	return c.engine.KeepDownloads(folder)
}

func (c *Context) onDownload(event engine.DownloadChanged) {
	c.changeDownloads(func(l *downloadLog) {
		if event.State == engine.DownloadBegun {
			download := &Download{Name: event.Name, URL: bounded.Text(event.URL, longestURL), id: event.ID}
			l.untaken = bounded.Append(l.untaken, download, mostExchanges, nil)
		}
		for _, download := range l.untaken {
			if download.id == event.ID {
				download.state, download.Size, download.Path = event.State, event.Size, cmp.Or(event.Path, download.Path)
			}
		}
	})
}

// DropDownloads keeps the context's downloads from piling up in the user's own folder.
func (c *Context) DropDownloads() { c.engine.DropDownloads() }

func (c *Context) changeDownloads(change func(*downloadLog)) {
	c.mu.Lock()
	change(&c.downloads)
	c.mu.Unlock()
	c.changed.Fire()
}

// TakeDownload waits until the oldest download that has not been taken is complete. It gives up if
// none has begun when begun ends.
func (c *Context) TakeDownload(ctx, begun context.Context) (Download, error) {
	for {
		changed := c.changed.Next()
		oldest, watching := c.takeDownload()
		limit := ctx
		switch {
		case !watching:
			return Download{}, fault.New(fault.ToolFailed, "this browser was opened without a record of its downloads")
		case oldest.state == engine.DownloadComplete:
			return oldest, nil
		case oldest.state == engine.DownloadBroken:
			return oldest, fault.New(fault.RequestFailed, "the download of %s broke off after %d bytes", oldest.Name, oldest.Size).
				WithNext("Look in the server's log for %s.", oldest.URL)
		case oldest.id == "":
			limit = begun
		}
		switch err := c.browser.sleep(limit, changed); {
		case timedOut(err) && oldest.id == "":
			return oldest, fault.New(fault.WaitTimeout, "no download began").
				WithNext("Put `download` after the step that starts one. Each download is taken once.")
		case timedOut(err):
			return oldest, fault.New(fault.WaitTimeout, "the download of %s is not complete after %d bytes", oldest.Name, oldest.Size).
				WithNext("If it is only slow, raise the step's timeout.")
		case err != nil:
			return oldest, err
		}
	}
}

// takeDownload returns the oldest download, and drops it from the log if it has ended.
func (c *Context) takeDownload() (oldest Download, watching bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := &c.downloads; len(l.untaken) > 0 {
		oldest = *l.untaken[0]
		if oldest.state == engine.DownloadComplete || oldest.state == engine.DownloadBroken {
			l.untaken = l.untaken[1:]
		}
	}
	return oldest, c.downloads.watching
}
