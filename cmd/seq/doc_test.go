package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"seq/lang/diag"
	"seq/lang/examples"
	"seq/lang/fileio"
	"seq/lang/syntax"
	"seq/lang/workspace"
	"seq/stdlib"
)

func markdownFiles(t *testing.T, folder string) []string {
	t.Helper()
	var paths []string
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestReferenceIsFresh(t *testing.T) {
	folder := filepath.Join("..", "..", "docs", "reference")
	want := map[string]string{}
	for _, path := range markdownFiles(t, folder) {
		want[path] = ""
	}
	for name, text := range theManual().Pages() {
		want[filepath.Join(folder, name)] = text
	}
	for path, text := range want {
		var err error
		switch saved, _ := os.ReadFile(path); {
		case strings.ReplaceAll(string(saved), "\r\n", "\n") == text:
		case !*update:
			t.Errorf("%s is stale: run `go generate ./cmd/seq`", path)
		case text == "":
			err = os.Remove(path)
		default:
			err = fileio.WriteAtomic(path, []byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// sample is a piece of .seq in the documentation.
type sample struct {
	place, text string
	wrong       bool
}

var definition = regexp.MustCompile(`(?m)^\s*(sequence|helper) `)

// checkSamples checks those of one page, which may call each other. The files that they name are the reader's own.
func checkSamples(t *testing.T, samples []sample) {
	t.Helper()
	loader, folder := workspace.NewLoader(stdlib.Schemas()), t.TempDir()
	path := func(i int) string { return filepath.Join(folder, fmt.Sprint(i, ".seq")) }
	for i, s := range samples {
		if !definition.MatchString(s.text) {
			s.text = syntax.Example(s.text)
		}
		loader.SetText(path(i), s.text)
	}
	for i, s := range samples {
		found := loader.Check(workspace.SelectionOf(loader.Open(path(i))), workspace.CheckOptions{}).Diagnostics
		if s.wrong && definition.MatchString(s.text) {
			if len(found) == 0 {
				t.Errorf("%s: the wrong sample passes", s.place)
			}
			continue
		}
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
			return d.Code == "no-expectation" || !s.wrong && (d.Severity == diag.Warning || d.Code == examples.CodeMissingFile)
		})
		if s.wrong == (len(found) == 0) {
			t.Errorf("%s: wrong = %v, and the checker gives %v\n%s", s.place, s.wrong, found, s.text)
		}
	}
}

func TestExamplesInDeclarationsPass(t *testing.T) {
	m := theManual()
	for _, name := range m.Names() {
		for _, entry := range m.Lookup(name) {
			if verb := m.Registry.Verb(name); verb != nil && entry.Kind == "step" && entry.Example == "" && verb.Action.Refusal == "" {
				t.Errorf("%s has no example", name)
			} else if entry.Example != "" {
				checkSamples(t, []sample{{place: name, text: entry.Example}})
			}
		}
	}
}

func TestSamplesInDocsPass(t *testing.T) {
	root := filepath.Join("..", "..")
	top, _ := filepath.Glob(filepath.Join(root, "*.md"))
	count := 0
	for _, path := range slices.Concat(top, markdownFiles(t, filepath.Join(root, "docs"))) {
		if filepath.Base(path) == "diagnostics.md" {
			// Its wrong samples are whole files, which the packages that give the codes check.
			continue
		}
		source, _, err := fileio.ReadSource(path)
		if err != nil {
			t.Fatal(err)
		}
		samples := samplesIn(source)
		checkSamples(t, samples)
		count += len(samples)
	}
	if count == 0 {
		t.Error("no sample was found")
	}
}

func samplesIn(source *diag.Source) []sample {
	var samples []sample
	var fence string
	var open *sample
	for n := 1; n <= source.LineCount(); n++ {
		line := source.Slice(source.LineSpan(n))
		trimmed := strings.TrimSpace(line)
		language := strings.TrimLeft(trimmed, "`")
		switch marks := trimmed[:len(trimmed)-len(language)]; {
		case fence == "" && len(marks) >= 3 && !strings.Contains(language, "`"):
			if fence, open = marks, nil; language == "seq" || language == "seq wrong" {
				samples = append(samples, sample{place: fmt.Sprint(source.Path, ":", n), wrong: language == "seq wrong"})
				open = &samples[len(samples)-1]
			}
		case fence != "" && language == "" && len(marks) >= len(fence):
			fence, open = "", nil
		case open != nil:
			open.text += line + "\n"
		}
	}
	return samples
}

func TestEveryFailureIsExplained(t *testing.T) {
	source, err := os.ReadFile(filepath.Join("..", "..", "interp", "fault", "fault.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, code := range regexp.MustCompile(`Code = "(.*)"`).FindAllSubmatch(source, -1) {
		if len(theManual().Lookup(string(code[1]))) == 0 {
			t.Errorf("`seq doc %s` finds nothing", code[1])
		}
	}
}
