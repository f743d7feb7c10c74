package process

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	scratchPrefix = "seq-browser-"
	lockName      = "in-use"
)

// scratch is a temporary folder whose owner holds a lock in it. The lock ends with its owner,
// however that dies, and so tells a later run that the folder is stale.
type scratch struct {
	dir  string
	lock *os.File
}

func newScratch(parent string) (*scratch, error) {
	dir, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, err
	}
	lock, err := os.Create(filepath.Join(dir, lockName))
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	s := &scratch{dir, lock}
	// Only a lock file with content counts, so that no sweep takes it before it is locked.
	if tryLock(lock) {
		if _, err := lock.WriteString("locked\n"); err != nil {
			return nil, errors.Join(err, s.remove())
		}
	}
	return s, nil
}

// remove tries for a while, since a process that is being killed may still write a file.
func (s *scratch) remove() error {
	_ = s.lock.Close() // Nothing in it is worth keeping.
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
	lock, err := os.Open(filepath.Join(dir, lockName))
	if err != nil {
		return false
	}
	defer lock.Close()
	info, err := lock.Stat()
	return err == nil && info.Size() > 0 && tryLock(lock)
}
