package convert

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
)

// Write carries out the plan in the folder out, and returns the paths of the files written.
// It looks at every path first, and writes nothing if one is taken or leads out of the folder.
func (p *Plan) Write(out string, force bool) (written []string, err error) {
	if diag.HasErrors(p.Diagnostics) {
		return nil, errors.New("the conversion was refused")
	}
	var due []output
	var taken []string
	for _, file := range p.outputs {
		path := filepath.Join(out, filepath.FromSlash(file.path))
		exists, err := inspect(out, file.path)
		if err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", path, err)
		}
		switch {
		case exists && file.role != converted && holdsText(path, file.text):
			continue
		case exists && file.role == settings && lacksConventions(path, file.text):
			const advice = `add conventions = "playwright" at its top, or "seq" to do without; or import into a folder of its own`
			return nil, fmt.Errorf("under %s the tests would not keep Playwright's verdicts: %s", path, advice)
		case exists && file.role == settings:
			expected := strings.TrimSpace(string(file.text))
			p.Notes = append(p.Notes, fmt.Sprintf("%s was left as it is; the converted files expect:\n%s", path, expected))
			continue
		case exists && !force:
			taken = append(taken, path)
		}
		due = append(due, output{path: path, text: file.text, executable: file.executable})
	}
	if len(taken) > 0 {
		return nil, &TakenError{taken}
	}
	for _, file := range due {
		err := fileio.WriteAtomic(file.path, file.text)
		if err == nil && file.executable {
			err = os.Chmod(file.path, 0o755) //nolint:gosec // The script that it is a copy of may be run too.
		}
		if err != nil {
			return written, err
		}
		written = append(written, file.path)
	}
	return written, nil
}

// Text joins the converted files, for a look at them. Their companions and settings are left out.
func (p *Plan) Text() string {
	var texts []string
	for _, file := range p.outputs {
		if file.role == converted {
			texts = append(texts, string(file.text))
		}
	}
	return strings.Join(texts, "\n")
}

// TakenError is Write's refusal to replace files.
type TakenError struct{ Paths []string }

func (e *TakenError) Error() string {
	if len(e.Paths) == 1 {
		return e.Paths[0] + " exists already, so nothing was written; --force overwrites it"
	}
	return fmt.Sprintf("%s and %d more exist already, so nothing was written; --force overwrites them", e.Paths[0], len(e.Paths)-1)
}

func holdsText(path string, text []byte) bool {
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, text)
}

// inspect reports whether a file exists below out. It fails if no file can be there, or if a link leads elsewhere.
func inspect(out, below string) (exists bool, err error) {
	root, err := os.OpenRoot(out)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, fileio.Cause(err)
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(filepath.FromSlash(below))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, fileio.Cause(err)
	case !info.Mode().IsRegular():
		return false, errors.New("something other than a file has that name")
	}
	return true, nil
}
