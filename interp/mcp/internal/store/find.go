package store

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"seq/interp/fault"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// ByID returns a sequence that is in memory.
func (s *Store) ByID(id string) (Entry, error) {
	for _, entry := range s.Memory() {
		if entry.ID == id {
			return entry, nil
		}
	}
	return Entry{}, fault.New(NotFound, "no sequence in memory has the id `%s`", id).WithNext("`replay` with the action `list` shows the ids.")
}

// The codes of this package's failures.
const (
	NotFound fault.Code = "SEQUENCE_NOT_FOUND"
	Conflict fault.Code = "CONFLICT"
)

// Find returns the sequence of a name: in memory, else on disk by its name or its file's. Loosely, a part of
// either will do, if it fits only one. What is to be run or changed is never found loosely.
func (s *Store) Find(name string, loosely bool) (Entry, error) {
	memory := s.Memory()
	if at := slices.IndexFunc(memory, func(entry Entry) bool { return entry.Name == name }); at >= 0 {
		return memory[at], nil
	}
	saved, wanted := s.savedEntries(), withoutExtension(strings.ToLower(filepath.ToSlash(name)))
	tests := []func(Entry) bool{
		func(e Entry) bool { return e.Name == name },
		func(e Entry) bool { return withoutExtension(strings.ToLower(s.Below(e.Path))) == wanted },
		func(e Entry) bool { return strings.EqualFold(e.Name, name) || fileStem(e.Path) == wanted },
	}
	if loosely {
		tests = append(tests, func(e Entry) bool { return strings.Contains(strings.ToLower(e.Name)+"/"+fileStem(e.Path), wanted) })
	}
	for _, fits := range tests {
		if found := slices.DeleteFunc(slices.Clone(saved), func(e Entry) bool { return !fits(e) }); len(found) > 0 {
			return s.theOne(name, found)
		}
	}
	var names []string
	for _, entry := range slices.Concat(memory, saved) {
		names = append(names, entry.Name)
	}
	return Entry{}, fault.New(NotFound, "there is no sequence named `%s`%s", name, diag.DidYouMean(name, names)).
		WithNext("`replay` with the action `list` or `listSaved` shows what there is.")
}

// theOne picks among saved sequences. The project's come before the global ones, and .seq before the JSON that was exported from it.
func (s *Store) theOne(name string, found []Entry) (Entry, error) {
	rank := func(e Entry) int {
		switch {
		case strings.HasPrefix(e.Path, s.Folder+string(filepath.Separator)):
			return 1
		case s.global != "" && strings.HasPrefix(e.Path, s.global+string(filepath.Separator)):
			return 2
		}
		return 0
	}
	slices.SortStableFunc(found, func(a, b Entry) int { return cmp.Compare(rank(a), rank(b)) })
	if len(found) == 1 || found[0].Name == found[1].Name && rank(found[0]) < rank(found[1]) {
		return found[0], nil
	}
	var described []string
	for _, entry := range found {
		described = append(described, entry.Name+" in "+s.Below(entry.Path))
	}
	return Entry{}, fault.New(fault.Ambiguous, "`%s` fits %d saved sequences", name, len(found)).WithFound(described...).
		WithNext("Give the whole name, or `load` the file that you mean.")
}

func withoutExtension(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".json"), ".seq")
}

func fileStem(path string) string { return withoutExtension(strings.ToLower(filepath.Base(path))) }

// fileAt returns the saved file that a name means: a path from one of the folders, with or without its extension, or the file's own name.
func (s *Store) fileAt(name string) (*workspace.File, error) {
	files, wanted := s.Files(s.Loader()), filepath.ToSlash(filepath.Clean(name))
	var names []string
	for _, spell := range []func(path string) string{
		filepath.ToSlash,
		func(path string) string {
			return filepath.ToSlash(strings.TrimPrefix(path, s.Root+string(filepath.Separator)))
		},
		s.Below, filepath.Base,
		func(path string) string { return withoutExtension(s.Below(path)) },
	} {
		found := slices.DeleteFunc(slices.Clone(files), func(file *workspace.File) bool { return spell(file.Path) != wanted })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return nil, fault.New(fault.Ambiguous, "several saved files are named `%s`", name).WithFound(found[0].Path, found[1].Path).
				WithNext("Give the whole path.")
		}
	}
	for _, file := range files {
		names = append(names, s.Below(file.Path))
	}
	return nil, fault.New(NotFound, "no saved file of sequences is named `%s`%s", name, diag.DidYouMean(name, names)).
		WithNext("`replay` with the action `listSaved` shows what there is.")
}

// Resolve finds a name for a step that stands in no file: as that file's workspace would, else anywhere on the store.
func (s *Store) Resolve(from *ir.File, name string) *ir.Sequence {
	if own := from.Named(name); own != nil {
		return own
	}
	if found := s.Loader().Resolve(from, name); found != nil {
		return found
	}
	if entry, err := s.Find(name, false); err == nil {
		return s.Open(entry).Sequence
	}
	return nil
}

// Definition finds a definition as the file's workspace would.
func (s *Store) Definition(from *ir.File, name string) *ir.Definition {
	return s.Loader().Definition(from, name)
}
