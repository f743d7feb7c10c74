package cdp

import (
	"path/filepath"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// downloadProgress is Browser.downloadProgress with the file's path, which lib/proto lacks.
type downloadProgress struct {
	proto.BrowserDownloadProgress
	FilePath string
}

var downloadStates = map[proto.BrowserDownloadProgressState]engine.DownloadState{
	proto.BrowserDownloadProgressStateInProgress: engine.DownloadRunning,
	proto.BrowserDownloadProgressStateCompleted:  engine.DownloadComplete,
	proto.BrowserDownloadProgressStateCanceled:   engine.DownloadBroken,
}

func (c *browserContext) KeepDownloads(folder string) (stop func()) {
	root := c.browser.conn.Root()
	offBegin := wire.On(root, func(event proto.BrowserDownloadWillBegin) {
		isFrom := func(id engine.FrameID, _ *frame) bool { return id == engine.FrameID(event.FrameID) }
		if !slices.ContainsFunc(c.allTabs(), func(t *tab) bool { return t.hasFrame(isFrom) }) {
			return
		}
		c.residue.note("a file was downloaded")
		begun := engine.DownloadChanged{ID: event.GUID, Name: event.SuggestedFilename, URL: event.URL, State: engine.DownloadBegun}
		if folder != "" {
			begun.Path = filepath.Join(folder, event.GUID)
		}
		c.options.OnEvent(nil, begun)
	})
	offProgress := wire.On(root, func(event downloadProgress) {
		c.options.OnEvent(nil, engine.DownloadChanged{
			ID: event.GUID, Path: event.FilePath, State: downloadStates[event.State], Size: int(event.ReceivedBytes),
		})
	})
	if folder == "" {
		c.setDownloads(proto.BrowserSetDownloadBehaviorBehaviorDefault, "")
	} else {
		c.setDownloads(proto.BrowserSetDownloadBehaviorBehaviorAllowAndName, folder)
	}
	return func() {
		offBegin()
		offProgress()
	}
}

func (c *browserContext) DropDownloads() {
	c.setDownloads(proto.BrowserSetDownloadBehaviorBehaviorDeny, "")
}

// setDownloads leaves the events on. They are the whole link's, so turning them off would do so for the other contexts too.
func (c *browserContext) setDownloads(behavior proto.BrowserSetDownloadBehaviorBehavior, folder string) {
	request := proto.BrowserSetDownloadBehavior{Behavior: behavior, DownloadPath: folder, BrowserContextID: c.id, EventsEnabled: true}
	c.browser.conn.Root().Send(request)
}
