package store

import (
	"path/filepath"
	"slices"

	"seq/interp/live"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
)

// Opened is a sequence, read by a loader in which all that it calls can be found.
type Opened struct {
	Entry
	Loader *workspace.Loader
	File   *workspace.File
	// Sequence is nil if the text is too broken to hold it.
	Sequence *ir.Sequence
}

// Open reads an entry.
func (s *Store) Open(entry Entry) *Opened {
	o := &Opened{Entry: entry, Loader: s.Loader()}
	path := s.PathOf(entry)
	if entry.Path == "" || o.Loader.Open(path).Source.Text != entry.Text {
		o.Loader.SetText(path, entry.Text)
	}
	o.File = o.Loader.Open(path)
	s.AddCallees(o.Loader, o.File)
	o.Sequence = o.File.IR.Named(entry.Name)
	return o
}

// PathOf returns the path of an entry's file, or the one under which an unsaved entry is read.
func (s *Store) PathOf(entry Entry) string {
	if entry.Path != "" {
		return entry.Path
	}
	return filepath.Join(s.Root, fileio.SafeName(entry.Name)+".unsaved.seq")
}

// AddCallees makes what a file calls, and its workspace lacks, known there as unsaved text.
func (s *Store) AddCallees(loader *workspace.Loader, file *workspace.File) {
	tried := map[string]bool{}
	for again := true; again; {
		again = false
		for _, caller := range ir.Reachable(loader, file.IR.Sequences...) {
			for _, name := range caller.Calls() {
				if tried[name.Text] || loader.Resolve(caller.File, name.Text) != nil {
					continue
				}
				tried[name.Text] = true
				if entry, err := s.Find(name.Text, false); err == nil {
					path := filepath.Join(file.Workspace.Root, "_helpers", filepath.Base(s.PathOf(entry)))
					loader.SetText(path, entry.Text)
					again = true
				}
			}
		}
	}
}

// unknownBrowser is the checker's code for a name in `on` that no step introduces. Here it may be a live connection.
const unknownBrowser = "unknown-browser"

// Errors checks files, and returns what keeps them from running in a session.
func Errors(loader *workspace.Loader, selection *workspace.Selection) []diag.Diagnostic {
	return slices.DeleteFunc(loader.Errors(selection), func(d diag.Diagnostic) bool { return d.Code == unknownBrowser })
}

func (o *Opened) errors() []diag.Diagnostic { return Errors(o.Loader, workspace.SelectionOf(o.File)) }

// Check fails with *live.Mistakes unless the sequence can run.
func (o *Opened) Check() error {
	if found := o.errors(); len(found) > 0 {
		return &live.Mistakes{Diagnostics: found}
	}
	return nil
}

// Readable fails with *live.Mistakes unless the text could be read.
func (o *Opened) Readable() error {
	if diag.HasErrors(o.File.Diagnostics) {
		return &live.Mistakes{Diagnostics: o.File.Diagnostics}
	}
	return nil
}

// Meta returns a text that the sequence's `meta` holds.
func (o *Opened) Meta(key string) string {
	if o.Sequence.Meta == nil {
		return ""
	}
	text, _ := ir.Text(o.Sequence.Meta.Fields.Get(key))
	return text
}
