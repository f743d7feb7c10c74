package process

import (
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Lock locks a folder, which it makes if need be, until the lock is closed or this process dies.
// It gives no lock and no error if someone else has it.
func Lock(folder string) (io.Closer, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, lockName))
	locked, err := lock.TryLock()
	if !locked {
		return nil, err
	}
	return lock, nil
}
