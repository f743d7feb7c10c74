package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
)

// Selection is the files that a command is about.
type Selection struct {
	Files []*File
	// suite holds the files whose sequences run.
	suite map[*File]bool
	// folders holds the absolute paths of the folders that were given.
	folders []string
	// workspaces holds those of the given folders, whose settings count even if they hold no file.
	workspaces []*Workspace
}

// SelectionOf selects files as if each had been named.
func SelectionOf(files ...*File) *Selection {
	s := &Selection{Files: files, suite: map[*File]bool{}}
	for _, file := range files {
		s.suite[file] = true
	}
	return s
}

// Sequences returns what a suite runs: no helper, and nothing that was found under a `_` folder.
func (s *Selection) Sequences() []*ir.Sequence {
	var sequences []*ir.Sequence
	for _, file := range s.Files {
		for _, sequence := range file.IR.Sequences {
			if s.suite[file] && !sequence.Helper {
				sequences = append(sequences, sequence)
			}
		}
	}
	return sequences
}

// match is a file that a path on the command line stands for.
type match struct {
	path string
	// folder is the given folder that it was found in; empty if the file was named.
	folder string
}

// Select reads the named files and those in the named folders; with no path, the current folder's.
// It fails only if a path leads nowhere. What is wrong with a file is among that file's Diagnostics.
func (l *Loader) Select(paths []string) (*Selection, error) {
	matches, folders, err := expand(paths, sequenceExtensions)
	if err != nil {
		return nil, err
	}
	s := &Selection{suite: map[*File]bool{}}
	l.showLike(paths)
	for _, folder := range folders {
		s.folders = append(s.folders, l.absolute(folder))
		l.AddFolder(folder)
	}
	for _, folder := range s.folders {
		s.workspaces = append(s.workspaces, l.workspaceAt(folder))
	}
	l.adoptNamed(matches)
	files := make([]*File, len(matches))
	inParallel(len(matches), func(i int) {
		if path := l.absolute(matches[i].path); matches[i].folder == "" || l.holdsSequences(path) {
			files[i] = l.Open(path)
		}
	})
	for i, file := range files {
		if file == nil {
			continue
		}
		if _, seen := s.suite[file]; !seen {
			s.Files = append(s.Files, file)
		}
		folder := matches[i].folder
		s.suite[file] = s.suite[file] || folder == "" || !underLibrary(l.absolute(folder), file.Path)
	}
	return s, nil
}

// SelectStdin selects a text from a stream, as if it were the file at name.
func (l *Loader) SelectStdin(name string, r io.Reader) (*Selection, error) {
	source, encoding, err := fileio.ReadFrom(name, r)
	if err != nil {
		return nil, err
	}
	l.showLike([]string{name})
	l.setText(l.absolute(name), unsavedText{source.Text, encoding})
	return SelectionOf(l.Open(name)), nil
}

func (l *Loader) showLike(paths []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.relative = !slices.ContainsFunc(paths, filepath.IsAbs)
}

// adoptNamed settles the workspaces of named files, outer folders first, so that `a.seq _helpers/b.seq` share one.
func (l *Loader) adoptNamed(matches []match) {
	var named []string
	for _, m := range matches {
		if m.folder == "" {
			named = append(named, l.absolute(m.path))
		}
	}
	slices.SortStableFunc(named, func(a, b string) int { return len(filepath.Dir(a)) - len(filepath.Dir(b)) })
	for _, path := range named {
		l.WorkspaceOf(path).revisit(path)
	}
}

// holdsSequences tells a file of sequences from other JSON that happens to lie in the folder.
func (l *Loader) holdsSequences(path string) bool {
	if !fileio.IsJSON(path) {
		return true
	}
	source, _, err := l.readSource(path)
	if err != nil {
		return mayBeSequence(path, err)
	}
	_, isSequence := devharness.Skim(source.Text)
	return isSequence
}

// mayBeSequence judges a JSON file that cannot be read as text by its bytes.
func mayBeSequence(path string, readErr error) bool {
	if cause, ok := errors.AsType[*fileio.Error](readErr); ok && cause.Line == 0 {
		return errors.Is(readErr, fs.ErrPermission)
	}
	data, err := os.ReadFile(path)
	return err == nil && strings.Contains(strings.ReplaceAll(string(data), "\x00", ""), `"commands"`)
}

// Find returns the named files, and the files in the named folders that have one of the
// extensions, such as ".seq". It passes over the same folders as Select, and reads no file.
func Find(paths []string, extensions ...string) ([]string, error) {
	matches, _, err := expand(paths, extensions)
	var found []string
	seen := map[string]bool{}
	for _, m := range matches {
		if !seen[m.path] {
			seen[m.path] = true
			found = append(found, m.path)
		}
	}
	return found, err
}

func expand(paths, extensions []string) (matches []match, folders []string, err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, nil, missing(path, err)
		}
		path = filepath.Clean(path)
		if !info.IsDir() {
			matches = append(matches, match{path: path})
			continue
		}
		folders = append(folders, path)
		files, err := walk(path, walkRules{extensions: extensions, reach: whole, nested: true})
		if err != nil {
			return nil, nil, err
		}
		for _, file := range files {
			matches = append(matches, match{file, path})
		}
	}
	return matches, folders, nil
}

func missing(path string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	folder := filepath.Dir(path)
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	hint := diag.DidYouMean(filepath.Base(path), names)
	if near := filepath.Base(path) + ".seq"; slices.Contains(names, near) {
		hint = "; did you mean `" + near + "`?"
	}
	return fmt.Errorf("no such file or folder: %s%s", path, hint)
}
