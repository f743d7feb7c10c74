package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/fileio"
)

var formats = map[string]func(*Report) ([]byte, error){"json": asJSON, "junit": asJUnit, "html": asHTML}

// Destination is a file to write a report to.
type Destination struct{ Kind, Path string }

// ParseDestination reads KIND=FILE.
func ParseDestination(text string) (Destination, error) {
	kind, path, _ := strings.Cut(text, "=")
	kinds := slices.Sorted(maps.Keys(formats))
	if formats[kind] == nil || path == "" {
		return Destination{}, fmt.Errorf("--report takes KIND=FILE, where KIND is %s, not %q%s", strings.Join(kinds, " or "), text, diag.DidYouMean(kind, kinds))
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return Destination{}, fmt.Errorf("--report %s: that is a folder; name a file", text)
	}
	return Destination{kind, path}, nil
}

// Write saves the report.
func (d Destination) Write(r *Report) error {
	data, err := formats[d.Kind](r)
	if err == nil {
		err = fileio.WriteAtomic(d.Path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write the %s report: %w", d.Kind, err)
	}
	return nil
}

func asJSON(r *Report) ([]byte, error) {
	data, err := json.Marshal(r)
	return append(data, '\n'), err
}

// WriteJSON prints the report without its sources and pictures.
func WriteJSON(w io.Writer, r *Report) error {
	bare := *r
	bare.Sources, bare.Pictures = nil, nil
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(bare)
}

// Read loads a JSON report.
func Read(path string) (*Report, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// A shell's redirection may have changed the encoding. A report too large to be decoded so is one that we wrote.
	if source, _, err := fileio.Decode(path, data); err == nil {
		data = []byte(source.Text)
	}
	var r Report
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, fmt.Errorf("%s is not a JSON report of seq: %w", path, err)
	}
	if r.Format > format {
		return nil, fmt.Errorf("%s has format %d, which needs a newer seq", path, r.Format)
	}
	if r.Format == 0 || r.Sequences == nil || slices.Contains(r.Sequences, nil) || slices.Contains(r.Givens, nil) {
		return nil, fmt.Errorf("%s is not a JSON report of seq: it lacks `format` or `sequences`", path)
	}
	return &r, nil
}

// Timings returns how long each case took, by ID.
func (r *Report) Timings() map[string]time.Duration {
	timings := map[string]time.Duration{}
	for _, s := range r.Sequences {
		timings[s.ID] = interp.Milliseconds(s.DurationMs)
	}
	return timings
}

// writeOutput writes a file into the output folder. The default folder keeps itself out of git.
func writeOutput(path string, data []byte) error {
	if folder := filepath.Dir(path); filepath.Base(folder) == interp.DefaultOutput {
		if err := fileio.WriteAtomic(filepath.Join(folder, ".gitignore"), []byte("*\n")); err != nil {
			return err
		}
	}
	return fileio.WriteAtomic(path, data)
}
