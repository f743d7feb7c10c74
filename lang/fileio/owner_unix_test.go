//go:build unix

package fileio

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteAtomicKeepsOwnerAndHardLinks(t *testing.T) {
	folder := t.TempDir()
	owned, linked, twin := filepath.Join(folder, "owned"), filepath.Join(folder, "linked"), filepath.Join(folder, "twin")
	// Only root may give a file away, as in a container that has the user's folder mounted.
	user, group := os.Getuid(), os.Getgid()
	if user == 0 {
		user, group = 1234, 2345
	}
	err := errors.Join(
		WriteAtomic(owned, []byte("old")), os.Chown(owned, user, group), WriteAtomic(owned, []byte("new")),
		WriteAtomic(linked, []byte("old")), os.Link(linked, twin), WriteAtomic(linked, []byte("new")))
	if err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(owned, &stat); err != nil || int(stat.Uid) != user || int(stat.Gid) != group {
		t.Errorf("the owner is %d:%d, %v", stat.Uid, stat.Gid, err)
	}
	if data, _ := os.ReadFile(twin); string(data) != "new" {
		t.Errorf("the other name holds %q", data)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 3 {
		t.Errorf("left behind: %v", entries)
	}
}
