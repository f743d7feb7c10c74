package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([._-][\w-]+)?$`)

// notices gathers the licences of all that is linked into the binary, Go's own too. A module without one stops the release.
func (t target) notices() ([]byte, error) {
	listed, err := t.goCommand("list", "-deps", "-f", `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}	{{.Dir}}{{end}}{{end}}`, "./cmd/seq")
	if err != nil {
		return nil, err
	}
	goRoot, err := t.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	goLicence, err := os.ReadFile(filepath.Join(strings.TrimSpace(goRoot), "LICENSE"))
	if err != nil {
		return nil, err
	}
	text := fmt.Appendf(nil, "seq contains the following software, under these terms.\n\n==== Go\n\n%s\n", goLicence)
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(listed))) {
		module, folder, isModule := strings.Cut(strings.TrimSpace(line), "\t")
		if !isModule {
			continue
		}
		terms, err := termsOf(module, os.DirFS(folder))
		if err != nil {
			return nil, err
		}
		text = append(text, terms...)
	}
	return text, nil
}

// termsOf also looks in a module's folders, where code that it took from elsewhere keeps its own licence.
func termsOf(module string, files fs.FS) (text []byte, err error) {
	err = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !noticeName.MatchString(entry.Name()) || strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata/") {
			return err
		}
		terms, err := fs.ReadFile(files, path)
		text = fmt.Appendf(text, "==== %s: %s\n\n%s\n", module, path, terms)
		return err
	})
	if err == nil && text == nil {
		err = fmt.Errorf("%s has no licence file", module)
	}
	return text, err
}
