// Package workspace finds the files that a command is about, reads their settings, and resolves
// the names by which sequences call each other. It reads a file only when something needs it.
package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/schema"
)

// File is one file of sequences, as it was when it was read. It never changes.
type File struct {
	// Path is absolute. Source.Path is the path to show.
	Path     string
	Source   *diag.Source
	Encoding fileio.Encoding
	// IR is never nil; a file that cannot be read has no sequences.
	IR *ir.File
	// Diagnostics are those of reading and parsing.
	Diagnostics []diag.Diagnostic
	Workspace   *Workspace

	named   map[string]*ir.Sequence
	defined map[string]*ir.Definition
	// calls and uses list the names of sequences and of definitions that must be found in other files.
	calls, uses func() []string
}

// Loader reads files and keeps them until it is told of a change. It is safe for concurrent use.
type Loader struct {
	registry *schema.Registry
	cwd      string

	mu      sync.Mutex
	slots   map[string]*slot
	byIR    map[*ir.File]*File
	unsaved map[string]unsavedText
	// folders holds the roots that stand in where there is no seq.toml.
	folders    map[string]reach
	marked     map[string]string
	workspaces map[string]*Workspace
	// relative is set once the user has given a relative path; paths are then shown that way.
	relative bool
	// environment names the [env.NAME] that counts.
	environment string
}

type slot struct {
	once sync.Once
	file atomic.Pointer[File]
}

type unsavedText struct {
	text     string
	encoding fileio.Encoding
}

// NewLoader returns a loader that parses steps as the registry declares them.
func NewLoader(registry *schema.Registry) *Loader {
	// Without a working directory, relative paths stay relative, and fail when they are opened.
	cwd, _ := os.Getwd()
	l := &Loader{registry: registry, cwd: cwd, unsaved: map[string]unsavedText{}, folders: map[string]reach{}}
	l.forgetAll()
	return l
}

func (l *Loader) forgetAll() {
	l.slots, l.byIR = map[string]*slot{}, map[*ir.File]*File{}
	l.marked, l.workspaces = map[string]string{}, map[string]*Workspace{}
}

// Open returns the file at path, reading it if need be.
func (l *Loader) Open(path string) *File {
	path = l.absolute(path)
	l.mu.Lock()
	s := l.slots[path]
	if s == nil {
		s = &slot{}
		l.slots[path] = s
	}
	l.mu.Unlock()
	s.once.Do(func() {
		file := l.load(path)
		l.mu.Lock()
		defer l.mu.Unlock()
		s.file.Store(file)
		if l.slots[path] == s {
			l.byIR[file.IR] = file
		}
	})
	return s.file.Load()
}

// FileOf returns the file that holds the IR, or nil if this loader did not read it or it has changed since.
func (l *Loader) FileOf(file *ir.File) *File {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byIR[file]
}

// opened returns the file at path if it has been read already.
func (l *Loader) opened(path string) *File {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s := l.slots[path]; s != nil {
		return s.file.Load()
	}
	return nil
}

func (l *Loader) openAll(paths []string) []*File {
	files := make([]*File, len(paths))
	inParallel(len(paths), func(i int) { files[i] = l.Open(paths[i]) })
	return files
}

func (l *Loader) load(path string) *File {
	file := &File{Path: path, Workspace: l.WorkspaceOf(path), named: map[string]*ir.Sequence{}}
	file.calls = sync.OnceValue(file.outsideCalls)
	file.uses = sync.OnceValue(file.outsideUses)
	var err error
	file.Source, file.Encoding, err = l.readSource(path)
	if err != nil {
		file.Diagnostics = []diag.Diagnostic{unreadable(l.shown(path), err)}
		file.Source = file.Diagnostics[0].Source
		file.IR = &ir.File{Source: file.Source}
		return file
	}
	file.IR, file.Diagnostics = parse(file.Source, l.registry)
	for _, sequence := range file.IR.Sequences {
		if file.named[sequence.Name.Text] == nil {
			file.named[sequence.Name.Text] = sequence
		}
	}
	file.defined = definitionsByName(file.IR)
	return file
}

func (l *Loader) readSource(path string) (*diag.Source, fileio.Encoding, error) {
	l.mu.Lock()
	unsaved, ok := l.unsaved[path]
	l.mu.Unlock()
	if ok {
		return diag.NewSource(l.shown(path), unsaved.text), unsaved.encoding, nil
	}
	return fileio.ReadSource(l.shown(path))
}

func unreadable(path string, err error) diag.Diagnostic {
	message := err.Error()
	if cause, ok := errors.AsType[*fileio.Error](err); ok {
		message = "cannot read " + diag.Quote(filepath.Base(path)) + ": " + cause.Reason
	}
	return diag.Diagnostic{Source: diag.NewSource(path, ""), Severity: diag.Error, Code: codeUnreadable, Message: message}
}

// SetText makes an editor's unsaved text stand for the file at path, which need not exist.
func (l *Loader) SetText(path, text string) { l.setText(l.absolute(path), unsavedText{text: text}) }

func (l *Loader) setText(path string, text unsavedText) {
	l.mu.Lock()
	l.unsaved[path] = text
	l.mu.Unlock()
	l.Changed(path)
}

// CloseText undoes SetText: the file on disk counts again.
func (l *Loader) CloseText(path string) {
	l.mu.Lock()
	delete(l.unsaved, l.absolute(path))
	l.mu.Unlock()
	l.Changed(path)
}

// Changed tells the loader that a file or a folder was made, changed or removed. For a file of
// sequences it forgets that file alone; for anything else, such as seq.toml, all that it has read.
func (l *Loader) Changed(path string) {
	path = l.absolute(path)
	l.mu.Lock()
	if !hasExtension(path, sequenceExtensions) || devharness.IsConfig(path) {
		l.forgetAll()
		l.mu.Unlock()
		return
	}
	if s := l.slots[path]; s != nil {
		if file := s.file.Load(); file != nil {
			delete(l.byIR, file.IR)
		}
		delete(l.slots, path)
	}
	l.mu.Unlock()
	l.WorkspaceOf(path).revisit(path)
}

func (l *Loader) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.cwd, path)
}

// shown spells an absolute path as the user would.
func (l *Loader) shown(path string) string {
	l.mu.Lock()
	relative := l.relative
	l.mu.Unlock()
	if relative {
		if short, err := filepath.Rel(l.cwd, path); err == nil {
			return short
		}
	}
	return path
}

// inParallel calls work for each index below n, on every core.
func inParallel(n int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}
