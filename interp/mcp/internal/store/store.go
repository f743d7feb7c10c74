// Package store keeps the sequences of an MCP session: those in memory, and those saved in the
// workspace and in devharness's folders. A file is read afresh at each use, so an edit is what runs.
package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"seq/interp/fault"
	"seq/interp/live"
	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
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

// Store is safe for concurrent use.
type Store struct {
	tools *schema.Registry
	// Root is the workspace's folder, and Folder the one below it in which JSON is saved.
	Root, Folder string
	// Environment names the [env.NAME] of seq.toml that counts, if any.
	Environment string
	// global is the folder of the sequences that every project sees, if there is a home folder.
	global string

	mu     sync.Mutex
	memory []Entry
	made   int
}

// New returns the store of the workspace that holds a folder.
func New(folder string, tools *schema.Registry) *Store {
	s := &Store{tools: tools}
	s.Root = workspaceAt(workspace.NewLoader(tools), folder).Root
	s.Folder = devharness.SequencesBelow(s.Root)
	if s.Workspace().Devharness {
		s.Folder = s.Root
	}
	if home, err := os.UserHomeDir(); err == nil {
		s.global = devharness.SequencesBelow(home)
	}
	return s
}

// Loader returns one that has read nothing yet, and knows where the workspace is.
func (s *Store) Loader() *workspace.Loader {
	loader := workspace.NewLoader(s.tools)
	loader.SetEnvironment(s.Environment)
	workspaceAt(loader, s.Root)
	return loader
}

func workspaceAt(loader *workspace.Loader, folder string) *workspace.Workspace {
	return loader.WorkspaceOf(filepath.Join(folder, "any.seq"))
}

// Workspace reads the workspace's settings as they are now.
func (s *Store) Workspace() *workspace.Workspace {
	return workspaceAt(s.Loader(), s.Root)
}

// Keep puts a sequence in memory, in place of any of the same name, and returns it with its ID.
func (s *Store) Keep(entry Entry) Entry {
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
func (s *Store) Drop(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.memory)
	s.memory = slices.DeleteFunc(s.memory, func(entry Entry) bool { return entry.ID == id })
	return len(s.memory) < before
}

// Memory lists the sequences in memory, each with its file's newest text.
func (s *Store) Memory() []Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.memory {
		s.refresh(&s.memory[i])
	}
	return slices.Clone(s.memory)
}

// refresh takes up a file's new text. A file that is gone or half written leaves the last good one in place.
func (s *Store) refresh(entry *Entry) {
	entry.Stale = ""
	if entry.Path == "" {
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
func (s *Store) folders() []string {
	var folders []string
	for _, folder := range []string{s.Root, s.Folder, s.global} {
		if _, err := os.Stat(folder); err == nil && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Files reads every file in which sequences are saved.
func (s *Store) Files(loader *workspace.Loader) []*workspace.File {
	var files []*workspace.File
	for _, folder := range s.folders() {
		files = append(files, workspaceAt(loader, folder).Files()...)
	}
	return files
}

// ProjectFiles is Files without the global ones.
func (s *Store) ProjectFiles(loader *workspace.Loader) []*workspace.File {
	return slices.DeleteFunc(s.Files(loader), func(file *workspace.File) bool {
		return file.Workspace.Root == s.global && s.global != s.Folder
	})
}

// savedEntries lists the sequences and helpers on disk.
func (s *Store) savedEntries() []Entry {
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
func (s *Store) Below(path string) string {
	for _, folder := range []string{s.Folder, s.Root, s.global} {
		if below, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(below) {
			return filepath.ToSlash(below)
		}
	}
	return path
}

// Load puts the sequences of a saved file in memory, unless it has mistakes.
func (s *Store) Load(name string) ([]Entry, error) {
	file, err := s.fileAt(name)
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
func (s *Store) Delete(name string) (path string, err error) {
	file, err := s.fileAt(name)
	if err != nil {
		return "", err
	}
	if count := len(file.IR.Sequences); count > 1 {
		return "", fault.New(fault.BadArgs, "%s holds %d sequences and helpers, and was left as it is", file.Source.Path, count).
			WithNext("Edit or remove it by hand.")
	}
	return file.Path, os.Remove(file.Path)
}
