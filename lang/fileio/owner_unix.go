//go:build unix

package fileio

import (
	"io/fs"
	"os"
	"syscall"
)

// takeOver gives a new file the owner and group of an old one, and reports whether it can then take the old one's place.
// It cannot if the user may not give it away, or if the old one has other names.
func takeOver(path string, old fs.FileInfo) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink <= 1 && os.Chown(path, int(stat.Uid), int(stat.Gid)) == nil
}
