package stdlib

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"seq/interp"
	"seq/interp/fault"
	"seq/lang/fileio"
)

// outputFolder is where this sequence's files of one kind go.
func outputFolder(call *interp.Call, kind string) string {
	folder := filepath.Join(call.Settings().Output, kind, fileio.SafeName(call.Sequence().Name.Text))
	if absolute, err := filepath.Abs(folder); err == nil {
		return absolute
	}
	return folder
}

// newOutputFile reserves a path in the output folder that no other run has, by a name that a page may have chosen.
func newOutputFile(call *interp.Call, kind, name string) (string, error) {
	folder := outputFolder(call, kind)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", unwritable(folder, err)
	}
	name = call.Mask(name)
	ending := filepath.Ext(name)
	stem := fileio.SafeName(strings.TrimSuffix(name, ending))
	if ending != "" {
		ending = "." + fileio.SafeName(ending[1:])
	}
	for n, path := 2, filepath.Join(folder, stem+ending); ; n++ {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
		if err == nil {
			return path, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", unwritable(path, err)
		}
		path = filepath.Join(folder, stem+"-"+strconv.Itoa(n)+ending)
	}
}

// writeOutput writes a file whole or not at all, without holding it in memory, and attaches it to the step.
func writeOutput(call *interp.Call, label, path string, write func(io.Writer) error) (size int64, err error) {
	var failure error
	err = fileio.StreamAtomic(path, func(file io.Writer) error {
		failure = write(countingWriter{file, &size})
		return failure
	})
	if err != nil {
		if reserved, _ := os.Lstat(path); reserved != nil && reserved.Mode().IsRegular() && reserved.Size() == 0 {
			_ = os.Remove(path) // An empty file would look like a result.
		}
		return 0, cmp.Or(failure, unwritable(path, errors.Unwrap(err)))
	}
	call.Attach(label, path)
	return size, nil
}

type countingWriter struct {
	to    io.Writer
	count *int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	n, err := w.to.Write(data)
	*w.count += int64(n)
	return n, err
}

func unwritable(path string, err error) error {
	return fault.New(fault.ToolFailed, "%s cannot be written: %w", path, err).WithNext("Choose another place, or make room.")
}

type savedFile struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}
