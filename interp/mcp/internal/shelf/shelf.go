// Package shelf keeps the sequences of an MCP session: those in memory, and those saved in the
// workspace and in devharness's folders. A file is read afresh at each use, so an edit is what runs.
package shelf

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// Entry is a sequence with the text of the file that holds it.
type Entry struct {
	// ID is empty for a saved sequence that is not in memory.
	ID, Name string
	// Path is absolute, and empty if the sequence has not been saved.
	Path string
	Text string
	// Stale says why the text is not that of the file, if it is not.
	Stale string
}

// Shelf is safe for concurrent use.
type Shelf struct {
	tools *schema.Registry
	// Root is the workspace's folder, and Folder the one below it in which JSON is saved.
	Root, Folder string
	// global is the folder of the sequences that every project sees, if there is a home folder.
	global string

	mu     sync.Mutex
	memory []Entry
	made   int
}

// New returns the shelf of the workspace that holds a folder.
func New(folder string, tools *schema.Registry) *Shelf {
	s := &Shelf{tools: tools}
	s.Root = workspace.NewLoader(tools).WorkspaceOf(filepath.Join(folder, "any.seq")).Root
	s.Folder = sequencesBelow(s.Root)
	if s.Workspace().Devharness {
		s.Folder = s.Root
	}
	if home, err := os.UserHomeDir(); err == nil {
		s.global = sequencesBelow(home)
	}
	return s
}

// sequencesBelow is where devharness keeps a project's sequences: under its newer name if that is in use.
func sequencesBelow(project string) string {
	if _, err := os.Stat(filepath.Join(project, ".devharness")); err == nil {
		return filepath.Join(project, ".devharness", "sequences")
	}
	return filepath.Join(project, ".cdp-tools", "sequences")
}

// Loader returns one that has read nothing yet, and knows where the workspace is.
func (s *Shelf) Loader() *workspace.Loader {
	loader := workspace.NewLoader(s.tools)
	workspaceAt(loader, s.Root)
	return loader
}

func workspaceAt(loader *workspace.Loader, folder string) *workspace.Workspace {
	return loader.WorkspaceOf(filepath.Join(folder, "any.seq"))
}

// Workspace reads the workspace's settings as they are now.
func (s *Shelf) Workspace() *workspace.Workspace {
	return workspaceAt(workspace.NewLoader(s.tools), s.Root)
}

// Keep puts a sequence in memory, in place of any of the same name, and returns it with its ID.
func (s *Shelf) Keep(entry Entry) Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.memory, func(other Entry) bool { return other.Name == entry.Name })
	if at >= 0 && entry.Path != "" && entry.Path == s.memory[at].Path {
		entry.ID = s.memory[at].ID
	}
	if entry.ID == "" {
		s.made++
		entry.ID = fmt.Sprintf("seq-%d-%d", time.Now().UnixMilli(), s.made)
	}
	if at >= 0 {
		s.memory[at] = entry
	} else {
		s.memory = append(s.memory, entry)
	}
	return entry
}

// Drop takes a sequence out of memory, and says whether it was there.
func (s *Shelf) Drop(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.memory)
	s.memory = slices.DeleteFunc(s.memory, func(entry Entry) bool { return entry.ID == id })
	return len(s.memory) < before
}

// Memory lists the sequences in memory, each with its file's newest text.
func (s *Shelf) Memory() []Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.memory {
		s.refresh(&s.memory[i])
	}
	return slices.Clone(s.memory)
}

// refresh takes up a file's new text. A file that is gone or half written leaves the last good one in place.
func (s *Shelf) refresh(entry *Entry) {
	if entry.Stale = ""; entry.Path == "" {
		return
	}
	if source, _, err := fileio.ReadSource(entry.Path); err == nil && source.Text == entry.Text {
		return
	}
	file := s.Loader().Open(entry.Path)
	switch {
	case diag.HasErrors(file.Diagnostics):
		entry.Stale = (&live.Mistakes{Diagnostics: file.Diagnostics}).Error()
	case file.IR.Named(entry.Name) != nil:
		entry.Text = file.Source.Text
	case len(file.IR.Sequences) == 1:
		entry.Name, entry.Text = file.IR.Sequences[0].Name.Text, file.Source.Text
	default:
		entry.Stale = fmt.Sprintf("%s has no sequence named `%s`", file.Source.Path, entry.Name)
	}
}

// folders lists the folders in which sequences are saved, in the order in which names are looked up.
func (s *Shelf) folders() []string {
	var folders []string
	for _, folder := range []string{s.Root, s.Folder, s.global} {
		if _, err := os.Stat(folder); err == nil && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Files reads every file in which sequences are saved.
func (s *Shelf) Files(loader *workspace.Loader) []*workspace.File {
	var files []*workspace.File
	for _, folder := range s.folders() {
		files = append(files, workspaceAt(loader, folder).Files()...)
	}
	return files
}

// ProjectFiles is Files without the global ones.
func (s *Shelf) ProjectFiles(loader *workspace.Loader) []*workspace.File {
	return slices.DeleteFunc(s.Files(loader), func(file *workspace.File) bool { return file.Workspace.Root == s.global && s.global != s.Folder })
}

// Saved lists the sequences and helpers on disk.
func (s *Shelf) Saved() []Entry {
	var entries []Entry
	for _, file := range s.Files(s.Loader()) {
		entries = append(entries, entriesOf(file)...)
	}
	return entries
}

func entriesOf(file *workspace.File) []Entry {
	var entries []Entry
	for _, sequence := range file.IR.Sequences {
		entries = append(entries, Entry{Name: sequence.Name.Text, Path: file.Path, Text: file.Source.Text})
	}
	return entries
}

// Below spells a path from the nearest of the folders that holds it, with slashes.
func (s *Shelf) Below(path string) string {
	for _, folder := range []string{s.Folder, s.Root, s.global} {
		if below, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(below) {
			return filepath.ToSlash(below)
		}
	}
	return path
}

// ByID returns a sequence that is in memory.
func (s *Shelf) ByID(id string) (Entry, error) {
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
func (s *Shelf) Find(name string, loosely bool) (Entry, error) {
	memory := s.Memory()
	if at := slices.IndexFunc(memory, func(entry Entry) bool { return entry.Name == name }); at >= 0 {
		return memory[at], nil
	}
	saved, wanted := s.Saved(), withoutExtension(strings.ToLower(filepath.ToSlash(name)))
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
func (s *Shelf) theOne(name string, found []Entry) (Entry, error) {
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

// File returns the saved file that a name means: a path from one of the folders, with or without its extension, or the file's own name.
func (s *Shelf) File(name string) (*workspace.File, error) {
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
			return nil, fault.New(fault.Ambiguous, "several saved files are named `%s`", name).WithFound(found[0].Path, found[1].Path).WithNext("Give the whole path.")
		}
	}
	for _, file := range files {
		names = append(names, s.Below(file.Path))
	}
	return nil, fault.New(NotFound, "no saved file of sequences is named `%s`%s", name, diag.DidYouMean(name, names)).
		WithNext("`replay` with the action `listSaved` shows what there is.")
}

// Load puts the sequences of a saved file in memory, unless it has mistakes.
func (s *Shelf) Load(name string) ([]Entry, error) {
	file, err := s.File(name)
	if err != nil {
		return nil, err
	}
	if diag.HasErrors(file.Diagnostics) {
		return nil, &live.Mistakes{Diagnostics: file.Diagnostics}
	}
	entries := entriesOf(file)
	for i := range entries {
		entries[i] = s.Keep(entries[i])
	}
	return entries, nil
}

// Delete removes a saved file. What was loaded from it stays in memory.
func (s *Shelf) Delete(name string) (path string, err error) {
	file, err := s.File(name)
	if err != nil {
		return "", err
	}
	if count := len(file.IR.Sequences); count > 1 {
		return "", fault.New(fault.BadArgs, "%s holds %d sequences and helpers, and was left as it is", file.Source.Path, count).WithNext("Edit or remove it by hand.")
	}
	return file.Path, os.Remove(file.Path)
}

// Resolve finds a name for a step that stands in no file: as that file's workspace would, else anywhere on the shelf.
func (s *Shelf) Resolve(from *ir.File, name string) *ir.Sequence {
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
