// Package output writes the files that steps produce.
package output

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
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

// NewFile reserves a path in the output folder that no other run has, by a name that a page may have chosen.
func NewFile(call *interp.Call, kind, name string) (string, error) {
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

// Write writes a file whole or not at all, without holding it in memory, and attaches it to the step.
func Write(call *interp.Call, label, path string, write func(io.Writer) error) (size int64, err error) {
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

// WriteText writes a text without the run's secrets, and attaches the file to the step.
func WriteText(call *interp.Call, label, path, text string) (size int64, err error) {
	return WriteBytes(call, label, path, []byte(call.Mask(text)))
}

// WriteBytes is Write for what is in memory.
func WriteBytes(call *interp.Call, label, path string, data []byte) (size int64, err error) {
	return Write(call, label, path, func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	})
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

// Saved is the result of a step that writes a file.
type Saved struct {
	Path string `json:"path"`
	Size int64  `json:"size" doc:"In bytes."`
}

// Kind is a kind of file that steps write.
type Kind struct {
	// name says what it is, and folder where in the output folder it goes.
	name, folder string
	// begins reports whether a file with that beginning is of this kind.
	begins func(head []byte) bool
}

func sniffedAs(prefix string) func([]byte) bool {
	return func(head []byte) bool { return strings.HasPrefix(http.DetectContentType(head), prefix) }
}

// The kinds of file.
var (
	Picture  = Kind{"picture", "screenshots", sniffedAs("image/")}
	PDF      = Kind{"PDF", "screenshots", sniffedAs("application/pdf")}
	Trace    = Kind{"trace", "traces", regexp.MustCompile(`^\{\s*"traceEvents"`).Match}
	Snapshot = Kind{"snapshot", "snapshots", regexp.MustCompile(`^(- text: .*\n)*(- .*\[ref=\w+\]|$)`).Match}
)

// Chosen returns the path that the step gives or, without one, a new one in the output folder. Advice names the parameter.
func Chosen(call *interp.Call, param, given string, kind Kind, name string) (string, error) {
	if given == "" {
		return NewFile(call, kind.folder, name)
	}
	path := call.Path(given)
	if err := call.Settings().CheckWritable(path); err != nil {
		return "", fault.New(fault.ReadOnly, "%w", err).WithNext("Leave out `%s`, or name a file in that folder.", param)
	}
	return path, kind.CheckReplaceable(path)
}

// CheckReplaceable fails if writing to the path would destroy a file of another kind.
func (k Kind) CheckReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // There is nothing to lose, and writing will tell of any other trouble.
	}
	file, err := os.Open(path)
	if err != nil {
		return unwritable(path, err)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 4096))
	if err != nil || !k.begins(head) {
		return fault.New(fault.BadArgs, "%s is no %s, so it is not replaced by one", filepath.Base(path), k.name).
			WithFound(path).WithNext("Choose another name, or delete that file.")
	}
	return nil
}
