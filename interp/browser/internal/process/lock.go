package process

import (
	"os"
	"path/filepath"
)

// Lock locks a folder, which it makes if need be. It gives no file and no error if someone else has the lock.
func Lock(folder string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(filepath.Join(folder, lockName), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil || tryLock(lock) {
		return lock, err
	}
	return nil, lock.Close()
}
