package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/fileio"
)

// kind is one format of report file.
type kind struct {
	render func(*Report) ([]byte, error)
	// start matches the beginning of such a file.
	start *regexp.Regexp
}

var kinds = map[string]kind{
	"json":  {asJSON, regexp.MustCompile(`^\s*\{\s*"format":\s*\d+,\s*"startedAt"`)},
	"junit": {asJUnit, regexp.MustCompile(`^\s*(<\?xml[^>]*>\s*)?<testsuites?[\s>]`)},
	"html":  {asHTML, regexp.MustCompile(`(?s)^<!doctype html>.*"Content-Security-Policy".*<title>seq: `)},
}

// Destination is a file to write a report to.
type Destination struct {
	Kind, Path string
	// Configured is set if seq.toml names it.
	Configured bool
}

// ParseDestination reads KIND=FILE. With an error, it gives the Path that was most likely meant, and no Kind.
func ParseDestination(text string) (Destination, error) {
	name, path, _ := strings.Cut(text, "=")
	if _, known := kinds[name]; !known || path == "" {
		names := slices.Sorted(maps.Keys(kinds))
		hint := diag.DidYouMean(name, names)
		err := fmt.Errorf("--report takes KIND=FILE, where KIND is %s, not %q%s", strings.Join(names, " or "), text, hint)
		return Destination{Path: cmp.Or(path, name)}, err
	}
	return Destination{Kind: name, Path: path}, nil
}

// CheckDestinations fails if writing the reports would lose a file, or one of them.
func CheckDestinations(destinations []Destination) error {
	taken := map[string]string{}
	for _, d := range destinations {
		if err := d.check(); err != nil {
			return err
		}
		path := fileio.Absolute(d.Path)
		if other := taken[path]; other != "" && other != d.Kind && !d.IsDevice() {
			return fmt.Errorf("the %s and %s reports would both be %s", other, d.Kind, d.Path)
		}
		taken[path] = d.Kind
	}
	return nil
}

// IsDevice reports whether the path leads to something that keeps no report, such as a pipe.
func (d Destination) IsDevice() bool { return fileio.Exists(d.Path) && !fileio.IsFile(d.Path) }

// hasContent reports whether writing would replace something: a device or an empty file has nothing to lose.
func (d Destination) hasContent() bool {
	info, err := os.Stat(d.Path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func (d Destination) check() error {
	if info, err := os.Stat(d.Path); err == nil && info.IsDir() {
		return fmt.Errorf("the %s report cannot be %s: that is a folder; name a file", d.Kind, d.Path)
	}
	if !d.hasContent() {
		return nil
	}
	file, err := os.Open(d.Path)
	if err != nil {
		return fmt.Errorf("cannot tell what the %s report would replace: %w", d.Kind, err)
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 4096)) // What cannot be read is no report.
	if !kinds[d.Kind].start.Match(start) {
		return fmt.Errorf("%s is no %s report, so it is not replaced by one; delete it, or name another file", d.Path, d.Kind)
	}
	return nil
}

// Discard removes the report that is there from an earlier run. It leaves any other file alone.
func (d Destination) Discard() error {
	if d.Kind == "" || !d.hasContent() || d.check() != nil {
		return nil
	}
	path, err := filepath.EvalSymlinks(d.Path)
	if err == nil {
		err = os.Remove(path)
	}
	if err != nil {
		return fmt.Errorf("cannot remove the earlier %s report: %w", d.Kind, err)
	}
	return nil
}

// Write saves the report, in place of nothing but another of its kind.
func (d Destination) Write(r *Report) error {
	data, err := kinds[d.Kind].render(r)
	if err == nil {
		err = d.check()
	}
	if err == nil {
		err = fileio.WriteAtomic(d.Path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write the %s report: %w", d.Kind, err)
	}
	return nil
}

// WriteAll saves each of the reports that it can.
func (r *Report) WriteAll(destinations []Destination) error {
	var errs []error
	for _, destination := range destinations {
		errs = append(errs, destination.Write(r))
	}
	return errors.Join(errs...)
}
