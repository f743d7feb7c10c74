package page

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

// Download is a file that a page has downloaded.
type Download struct {
	// Name is the one that the page suggested.
	Name, URL string
	// Path is where the browser put it, on the browser's own disk.
	Path string
	Size int

	guid, state string
}

type downloadLog struct {
	untaken  []*Download
	watching bool
}

type downloadEvent struct {
	FrameID                                       proto.PageFrameID
	GUID, URL, SuggestedFilename, State, FilePath string
	ReceivedBytes                                 float64
}

// KeepDownloads has the context's downloads saved in a folder and noted, until stop is called.
// With no folder they go where the browser's user has them go.
func (c *Context) KeepDownloads(folder string) (stop func()) {
	root := c.browser.conn.Root()
	offBegin := cdp.OnRaw(root, "Browser.downloadWillBegin", func(event downloadEvent) {
		if c.hasFrame(event.FrameID) {
			download := &Download{Name: event.SuggestedFilename, URL: clipped(event.URL, longestURL), guid: event.GUID}
			if folder != "" {
				download.Path = filepath.Join(folder, event.GUID)
			}
			c.changeDownloads(func(l *downloadLog) { l.untaken = bounded(l.untaken, download, mostExchanges, nil) })
		}
	})
	offProgress := cdp.OnRaw(root, "Browser.downloadProgress", func(event downloadEvent) {
		c.changeDownloads(func(l *downloadLog) {
			for _, download := range l.untaken {
				if download.guid == event.GUID {
					if download.state, download.Size = event.State, int(event.ReceivedBytes); event.FilePath != "" {
						download.Path = event.FilePath
					}
				}
			}
		})
	})
	request := proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDefault, BrowserContextID: c.id, EventsEnabled: true}
	if folder != "" {
		request.Behavior, request.DownloadPath = proto.BrowserSetDownloadBehaviorBehaviorAllowAndName, folder
	}
	root.Send(request)
	c.changeDownloads(func(l *downloadLog) { l.watching = true })
	return func() { offBegin(); offProgress() }
}

// DropDownloads keeps the context's downloads from piling up in the user's own folder.
func (c *Context) DropDownloads() {
	// The events are the whole link's: turning them off here would do so for the other contexts too.
	c.browser.conn.Root().Send(proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: c.id, EventsEnabled: true})
}

func (c *Context) changeDownloads(change func(*downloadLog)) {
	c.mu.Lock()
	change(&c.downloads)
	c.mu.Unlock()
	c.changed.fire()
}

func (c *Context) hasFrame(id proto.PageFrameID) bool {
	return slices.ContainsFunc(c.Tabs(), func(t *Tab) bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.frames[id] != nil
	})
}

// TakeDownload waits until the oldest download that has not been taken is complete. It gives up if
// none has begun when begun ends.
func (c *Context) TakeDownload(ctx, begun context.Context) (Download, error) {
	for {
		changed := c.changed.next()
		oldest, watching := c.takeDownload()
		limit := ctx
		switch {
		case !watching:
			return Download{}, fault.New(fault.ToolFailed, "this browser was opened without a record of its downloads")
		case oldest.state == "completed":
			return oldest, nil
		case oldest.state == "canceled":
			return oldest, fault.New(fault.RequestFailed, "the download of %s broke off after %d bytes", oldest.Name, oldest.Size).WithNext("Look in the server's log for %s.", oldest.URL)
		case oldest.guid == "":
			limit = begun
		}
		switch err := c.sleep(limit, changed); {
		case timedOut(err) && oldest.guid == "":
			return oldest, fault.New(fault.WaitTimeout, "no download began").WithNext("Put `download` after the step that starts one. Each download is taken once.")
		case timedOut(err):
			return oldest, fault.New(fault.WaitTimeout, "the download of %s is not complete after %d bytes", oldest.Name, oldest.Size).WithNext("If it is only slow, raise the step's timeout.")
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
		if oldest = *l.untaken[0]; oldest.state == "completed" || oldest.state == "canceled" {
			l.untaken = l.untaken[1:]
		}
	}
	return oldest, c.downloads.watching
}
