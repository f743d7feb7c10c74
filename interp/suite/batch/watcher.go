package batch

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// watcher notices that files were changed, added or removed. It asks the disk rather than
// waiting to be told, which works the same on every system, in containers and on network drives.
type watcher struct {
	// list names the files to look at. It is called at every look.
	list func() []string
	seen map[string]stamp
}

type stamp struct {
	size     int64
	modified time.Time
}

const watchEvery = 250 * time.Millisecond

// mark takes the files that it has not seen yet as they are now.
func (w *watcher) mark() {
	now := w.look()
	maps.Copy(now, w.seen)
	w.seen = now
}

// next waits until files have changed and then stayed so for a look, as an editor's save takes several writes.
// It returns their absolute paths, or nil when ctx ends.
func (w *watcher) next(ctx context.Context) []string {
	changed := map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(watchEvery):
		}
		now := w.look()
		if maps.Equal(now, w.seen) && len(changed) > 0 {
			return slices.Sorted(maps.Keys(changed))
		}
		for _, either := range []map[string]stamp{now, w.seen} {
			for path := range either {
				if now[path] != w.seen[path] {
					changed[path] = true
				}
			}
		}
		w.seen = now
	}
}

func (w *watcher) look() map[string]stamp {
	stamps := map[string]stamp{}
	for _, path := range w.list() {
		absolute, err := filepath.Abs(path)
		if info, missing := os.Stat(path); err == nil && missing == nil {
			stamps[absolute] = stamp{info.Size(), info.ModTime()}
		}
	}
	return stamps
}
