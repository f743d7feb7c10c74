package bidi

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"

	"seq/interp/engine"
)

// downloads is a context's record of those that are under way.
type downloads struct {
	kept    bool
	running []download
}

// download has no name of Firefox's, so its end is known by its address.
type download struct{ id, url string }

type downloadEvent struct{ Navigation, URL, SuggestedFilename, Status, Filepath string }

func (c *userContext) KeepDownloads(folder string) (stop func()) {
	c.browser.locked(func() { c.downloads.kept = true })
	if folder != "" {
		if !c.browser.IsShared() {
			_ = os.MkdirAll(folder, 0o700) // Without it each download breaks, and its step says so.
		}
		c.set("browser.setDownloadBehavior", params{"downloadBehavior": params{"type": "allowed", "destinationFolder": folder}})
	}
	return func() { c.browser.locked(func() { c.downloads.kept = false }) }
}

func (c *userContext) DropDownloads() {
	c.set("browser.setDownloadBehavior", params{"downloadBehavior": params{"type": "denied"}})
}

func (f *frame) onDownloadBegun(event downloadEvent) {
	c, id := f.tab.context, rand.Text()
	f.endNavigation(event.Navigation)
	var kept bool
	c.browser.locked(func() {
		kept = c.downloads.kept
		if kept {
			c.downloads.running = append(c.downloads.running, download{id, event.URL})
		}
	})
	if kept {
		c.options.OnEvent(nil, engine.DownloadChanged{ID: id, Name: event.SuggestedFilename, URL: event.URL, State: engine.DownloadBegun})
	}
}

func (f *frame) onDownloadEnded(event downloadEvent) {
	c := f.tab.context
	ended := engine.DownloadChanged{State: engine.DownloadBroken}
	c.browser.locked(func() {
		running := &c.downloads.running
		if i := slices.IndexFunc(*running, func(d download) bool { return d.url == event.URL }); i >= 0 {
			ended.ID = (*running)[i].id
			*running = slices.Delete(*running, i, i+1)
		}
	})
	if ended.ID == "" {
		return
	}
	if event.Status == "complete" {
		ended.State, ended.Path = engine.DownloadComplete, event.Filepath
		// With the file in its place, Firefox would suggest another name for the next download of it.
		aside := filepath.Join(filepath.Dir(ended.Path), ended.ID)
		if info, err := os.Stat(ended.Path); err == nil && !c.browser.IsShared() && os.Rename(ended.Path, aside) == nil {
			ended.Path, ended.Size = aside, int(info.Size())
		}
	}
	c.options.OnEvent(nil, ended)
}
