package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"seq/interp"
	"seq/lang/diag"
	"seq/lang/fileio"
)

func asJSON(r *Report) ([]byte, error) {
	data, err := json.Marshal(r)
	return append(data, '\n'), err
}

// WriteJSON prints the report without its sources, pictures and traces.
func WriteJSON(w io.Writer, r *Report) error {
	bare := *r
	bare.Sources, bare.Pictures, bare.Traces = nil, nil, nil
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(bare); err != nil {
		return err
	}
	_, err := w.Write(diag.EscapeCommandsInJSON(document.Bytes()))
	return err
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

// makeOutput makes the output folder. The default one keeps itself out of git.
func makeOutput(folder string) error {
	ignore := filepath.Join(folder, ".gitignore")
	if filepath.Base(folder) == interp.DefaultOutput && !fileio.Exists(ignore) {
		return fileio.WriteAtomic(ignore, []byte("*\n"))
	}
	return os.MkdirAll(folder, 0o777)
}

// update replaces a JSON file of the output folder with what change gives, which may read it.
func update(folder, name string, change func() any) error {
	if err := makeOutput(folder); err != nil {
		return err
	}
	// Another run in the same folder may be ending too. Where files cannot be locked, the later one wins.
	path := filepath.Join(folder, name)
	lock := flock.New(path + ".lock")
	_ = lock.Lock()
	defer func() { _ = lock.Close() }()
	data, err := json.Marshal(change())
	if err != nil {
		return err
	}
	if before, _ := os.ReadFile(path); bytes.Equal(before, data) {
		return nil
	}
	return fileio.WriteAtomic(path, data)
}
