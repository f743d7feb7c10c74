package process

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	scratchPrefix = "seq-browser-"
	lockName      = "in-use"
	// ownedName marks a folder whose owner has taken its lock, so that no sweep takes one that is just being made.
	ownedName = "owned"
)

// scratch is a temporary folder whose owner holds a lock in it. The lock ends with its owner,
// however that dies, and so tells a later run that the folder is stale.
type scratch struct {
	dir  string
	lock io.Closer
}

func newScratch(parent string) (*scratch, error) {
	dir, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, err
	}
	lock, err := Lock(dir)
	if lock == nil || err != nil {
		// The file system has no locks. The folder will do, though no later run can sweep it up.
		return &scratch{dir: dir}, nil
	}
	s := &scratch{dir, lock}
	if err := os.WriteFile(filepath.Join(dir, ownedName), nil, 0o600); err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

// remove tries for a while, since a process that is being killed may still write a file.
func (s *scratch) remove() error {
	if s.lock != nil {
		_ = s.lock.Close() // Nothing in it is worth keeping.
	}
	err := os.RemoveAll(s.dir)
	for pause := time.Millisecond; err != nil && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = os.RemoveAll(s.dir)
	}
	return err
}

// sweep removes the folders of runs that were killed. What it cannot remove is left for the next.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if dir := filepath.Join(parent, entry.Name()); entry.IsDir() && strings.HasPrefix(entry.Name(), scratchPrefix) && isStale(dir) {
			_ = os.RemoveAll(dir)
		}
	}
}

func isStale(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, ownedName)); err != nil {
		return false
	}
	lock, _ := Lock(dir) // One that cannot be locked is left alone.
	return lock != nil && lock.Close() == nil
}
