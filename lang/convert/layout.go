package convert

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"seq/lang/fileio"
	"seq/lang/ir"
)

// layout gives each output a place that mirrors that of its source.
type layout struct {
	// base is the nearest folder that holds all that is converted.
	base  string
	taken map[string]bool
}

func newLayout(given []string, files []*ir.File) *layout {
	var folders []string
	for _, path := range given {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			folders = append(folders, fileio.Absolute(path))
		}
	}
	for _, file := range files {
		folders = append(folders, filepath.Dir(fileio.Absolute(file.Source.Path)))
		for _, data := range dataFiles(file.Sequences...) {
			if _, err := os.Stat(data.source); err == nil {
				folders = append(folders, filepath.Dir(fileio.Absolute(data.source)))
			}
		}
	}
	l := &layout{taken: map[string]bool{}}
	for i, folder := range folders {
		if i == 0 {
			l.base = folder
		}
		for !fileio.IsWithin(folder, l.base) && l.base != filepath.Dir(l.base) {
			l.base = filepath.Dir(l.base)
		}
	}
	return l
}

// folder returns where the outputs of a file go: "." or a path with slashes.
func (l *layout) folder(file *ir.File) string {
	rel, err := filepath.Rel(l.base, filepath.Dir(fileio.Absolute(file.Source.Path)))
	if err != nil {
		return "."
	}
	return filepath.ToSlash(rel)
}

// claim returns a path in a folder that no other output has, even where file names ignore case.
func (l *layout) claim(folder, name, ending string) string {
	name = safeName(name)
	claimed := path.Join(folder, name+ending)
	for n := 2; l.taken[strings.ToLower(claimed)]; n++ {
		claimed = path.Join(folder, fmt.Sprintf("%s-%d%s", name, n, ending))
	}
	l.taken[strings.ToLower(claimed)] = true
	return claimed
}

// longestName leaves room for an ending within the 255 bytes that file systems allow.
const longestName = 200

// safeName makes any text the name of one file, which is not hidden, and which every system can hold.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || !unicode.IsPrint(r) {
			return '-'
		}
		return r
	}, name)
	name = strings.ToValidUTF8(name[:min(len(name), longestName)], "")
	name = strings.TrimRight(strings.TrimLeft(name, ".- "), ". ")
	device := strings.TrimRight(strings.ToLower(name), "0123456789")
	if name == "" || slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt"}, device) {
		return name + "_"
	}
	return name
}
