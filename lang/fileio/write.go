package fileio

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

const maxLinks = 40

// WriteAtomic replaces the file at path with data: a reader sees the old content or the new, never
// a part. It keeps the file's mode and owner, writes through a symbolic link, and makes missing folders.
// A file whose owner or hard links a new one cannot take over is overwritten in place, once all of data is on disk.
func WriteAtomic(path string, data []byte) error {
	return StreamAtomic(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// StreamAtomic is WriteAtomic for content that is not held in memory. If write fails, the file stays as it was.
func StreamAtomic(path string, write func(io.Writer) error) error {
	if err := replace(path, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		// A device or a pipe, such as /dev/stdout, must not be replaced by a file.
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(device), device.Close())
	}
	path, err = followLinks(path)
	if err != nil {
		return err
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(folder, ".seq-"+rand.Text()+".tmp")
	defer func() { _ = os.Remove(temporary) }() // After a rename it has gone.
	if err := writeNew(temporary, write, old); err != nil {
		return err
	}
	if old != nil && !takeOver(temporary, old) {
		return overwrite(path, temporary)
	}
	return robustio.Rename(temporary, path)
}

func overwrite(path, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// writeNew creates a file with the mode of old, or with the user's usual mode if old is nil.
func writeNew(path string, write func(io.Writer) error, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = write(file)
	if err == nil && old != nil {
		// The umask has narrowed the mode, and a crash must not leave an empty file in the old one's place.
		err = cmp.Or(file.Chmod(mode), file.Sync())
	}
	return cmp.Or(err, file.Close())
}

// followLinks returns the path that a chain of links ends at, whether or not a file is there.
func followLinks(path string) (string, error) {
	for range maxLinks {
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		if err != nil {
			return "", err
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			folder, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return "", errors.New("too many levels of symbolic links")
}
