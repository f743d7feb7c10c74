package stdlib

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"seq/interp"
	"seq/interp/fault"
)

// fileKind is a kind of file that steps write.
type fileKind struct {
	// name says what it is, and folder where in the output folder it goes.
	name, folder string
	// begins reports whether a file with that beginning is of this kind.
	begins func(head []byte) bool
}

func sniffedAs(prefix string) func([]byte) bool {
	return func(head []byte) bool { return strings.HasPrefix(http.DetectContentType(head), prefix) }
}

var (
	pictureFile  = fileKind{"picture", "screenshots", sniffedAs("image/")}
	pdfFile      = fileKind{"PDF", "screenshots", sniffedAs("application/pdf")}
	traceFile    = fileKind{"trace", "traces", regexp.MustCompile(`^\{\s*"traceEvents"`).Match}
	snapshotFile = fileKind{"snapshot", "snapshots", regexp.MustCompile(`^(- text: .*\n)*(- .*\[ref=\w+\]|$)`).Match}
)

// chosenFile returns the path that a parameter names or, without one, a new one in the output folder.
func chosenFile(call *interp.Call, param string, kind fileKind, name string) (string, error) {
	if call.Args.String(param) == "" {
		return newOutputFile(call, kind.folder, name)
	}
	path := call.Path(call.Args.String(param))
	if err := call.Settings().CheckWritable(path); err != nil {
		return "", fault.New(fault.ReadOnly, "%w", err).WithNext("Leave out `%s`, or name a file in that folder.", param)
	}
	return path, kind.checkReplaceable(path)
}

// checkReplaceable fails if writing to the path would destroy a file of another kind.
func (k fileKind) checkReplaceable(path string) error {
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
