package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^([\w.-]+[._-])?(licen[cs]e|copying|notices?|patents|thirdpartynotices)([._-][\w.-]+)?$`)

const noticesHeading = "seq contains the following software, under these terms.\n\n"

// notices gathers the licences of all that is linked into the binary, Go's own too. A module without one stops the release.
func (t target) notices() ([]byte, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}	{{.Dir}}{{end}}{{end}}`
	listed, err := t.goCommand("list", "-deps", "-f", format, "./cmd/seq")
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
	text := fmt.Appendf(nil, "%s==== Go\n\n%s\n", noticesHeading, goLicence)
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
	embedded, err := t.embeddedTerms()
	return append(text, embedded...), err
}

// embeddedTerms gathers the licences that lie beside the files which our own packages embed.
func (t target) embeddedTerms() (text []byte, err error) {
	const format = `{{if and .Module .Module.Main}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	listed, err := t.goCommand("list", "-deps", "-f", format, "./cmd/seq")
	if err != nil {
		return nil, err
	}
	folders := map[string]bool{}
	for path := range strings.Lines(listed) {
		folders[filepath.Dir(path)] = true
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		terms, err := termsOf("embedded", os.DirFS(folder))
		if err != nil && !errors.Is(err, errNoLicence) {
			return nil, err
		}
		text = append(text, terms...)
	}
	return text, nil
}

var errNoLicence = errors.New("has no licence file")

// termsOf also looks in a module's folders, where code that it took from elsewhere keeps its own licence.
func termsOf(module string, files fs.FS) (text []byte, err error) {
	err = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		isCode := strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata/") || strings.Contains(path, "node_modules/")
		if err != nil || entry.IsDir() || isCode || !noticeName.MatchString(entry.Name()) {
			return err
		}
		terms, err := fs.ReadFile(files, path)
		text = fmt.Appendf(text, "==== %s: %s\n\n%s\n", module, path, terms)
		return err
	})
	if err == nil && text == nil {
		err = fmt.Errorf("%s %w", module, errNoLicence)
	}
	return text, err
}
