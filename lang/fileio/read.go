// Package fileio reads text files as people save them, and writes files so that none is ever half written.
package fileio

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"seq/lang/diag"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 16 << 20

// Error says why a file could not be read as text.
type Error struct {
	Path string
	// Line is where the trouble starts, or 0 if it concerns the whole file.
	Line   int
	Reason string
	// Err is the system's error, if there is one.
	Err error
}

func (e *Error) Error() string { return e.Path + ": " + e.Reason }

func (e *Error) Unwrap() error { return e.Err }

// ReadSource reads a text file. Its error is an *Error.
func ReadSource(path string) (*diag.Source, Encoding, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Encoding{}, systemError(path, err)
	}
	defer func() { _ = file.Close() }()
	var size int64
	if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	if size > MaxSize {
		return nil, Encoding{}, tooLarge(path)
	}
	return read(path, file, int(size))
}

// ReadFrom reads a text from a stream, such as standard input, and names it path.
func ReadFrom(path string, r io.Reader) (*diag.Source, Encoding, error) { return read(path, r, 0) }

func read(path string, r io.Reader, size int) (*diag.Source, Encoding, error) {
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(r, MaxSize+1)); err != nil {
		return nil, Encoding{}, systemError(path, err)
	}
	return Decode(path, data.Bytes())
}

func tooLarge(path string) error {
	return &Error{Path: path, Reason: fmt.Sprintf("the file is too large: the limit is %d MiB", MaxSize>>20)}
}

func systemError(path string, err error) error {
	return &Error{Path: path, Reason: Cause(err).Error(), Err: err}
}
