package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/convert/devharness"
	"seq/lang/fileio"
)

// maxFolders is how many folders are searched below a file whose workspace nobody named.
const maxFolders = 500

type walkRules struct {
	extensions []string
	reach      reach
	// nested is set to enter folders that are workspaces of their own.
	nested bool
}

// place is a folder or a file, with the path that it has once links are followed.
type place struct {
	path, real string
	ignores    ignoreRules
}

// walker goes breadth first, and follows links last, so that a file is known by its plainest path.
type walker struct {
	walkRules
	root           string
	folders, links []place
	seen           map[string]bool
	files          []string
	err            error
}

// walk lists the files below root in order. Its error names a folder that could not be read.
func walk(root string, rules walkRules) ([]string, error) {
	absolute, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil, err
	}
	w := &walker{walkRules: rules, root: root, seen: map[string]bool{}}
	w.addFolder(place{root, resolved, ignoresAbove(resolved)})
	for read := 0; len(w.folders)+len(w.links) > 0 && (rules.reach == whole || read < maxFolders); read++ {
		if len(w.folders) > 0 {
			folder := w.folders[0]
			w.folders = w.folders[1:]
			w.read(folder)
		} else {
			link := w.links[0]
			w.links = w.links[1:]
			w.follow(link)
		}
	}
	slices.Sort(w.files)
	return w.files, w.err
}

func isPassedOver(name string) bool { return name == "node_modules" || strings.HasPrefix(name, ".") }

func (w *walker) read(folder place) {
	entries, err := os.ReadDir(folder.path)
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("cannot read the folder %s: %w", folder.path, errors.Unwrap(err))
	}
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if !w.nested && folder.path != w.root && holds(ConfigName) {
		return
	}
	if holds(ignoreName) {
		folder.ignores = folder.ignores.with(folder.real)
	}
	for _, entry := range entries {
		name := entry.Name()
		inside := place{filepath.Join(folder.path, name), filepath.Join(folder.real, name), folder.ignores}
		switch {
		case w.nested && devharness.IsFolderName(name):
			// Projects often keep this folder out of git, and it counts all the same.
			w.links = append(w.links, place{path: filepath.Join(inside.path, "sequences"), real: filepath.Join(inside.real, "sequences")})
		case isPassedOver(name):
		case entry.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, inside)
		case entry.IsDir() && w.enters(inside):
			w.addFolder(inside)
		case entry.Type().IsRegular():
			w.addFile(inside)
		}
	}
}

func (w *walker) enters(folder place) bool {
	return (w.reach != shallow || isLibrary(filepath.Base(folder.path))) && !folder.ignores.ignoresFolder(folder.real)
}

// follow passes over a link that leads nowhere, or back to a folder above itself.
func (w *walker) follow(link place) {
	target, err := filepath.EvalSymlinks(link.real)
	if err != nil {
		return
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
	case info.Mode().IsRegular():
		w.addFile(place{path: link.path, real: target})
	case info.IsDir() && w.enters(link) && (target == link.real || !fileio.IsWithin(link.real, target)):
		w.addFolder(place{path: link.path, real: target})
	}
}

func (w *walker) addFolder(folder place) {
	if !w.seen[folder.real] {
		w.seen[folder.real] = true
		w.folders = append(w.folders, folder)
	}
}

func (w *walker) addFile(file place) {
	if hasExtension(file.path, w.extensions) && !w.seen[file.real] && !file.ignores.ignoresFile(file.real) {
		w.seen[file.real] = true
		w.files = append(w.files, file.path)
	}
}
