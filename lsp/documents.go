package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lsp/internal/assist"
)

// document is a file that is open in the editor.
type document struct {
	// uri is spelled as the editor spells it.
	uri     uri.URI
	version int32
	text    string
	// affected holds the paths of the files that are checked again when it changes.
	affected map[string]bool
}

// pathOf returns the one path that all spellings of a URI share. A document that is no file, such
// as one that was never saved, gets a path in a folder of its own, which does not exist.
func pathOf(u uri.URI) string {
	parsed, err := uri.Parse(string(u))
	if err != nil || !strings.HasPrefix(string(parsed), "file:") {
		return filepath.Join(os.TempDir(), "seq-unsaved", url.QueryEscape(string(cmp.Or(parsed, u))), "untitled.seq")
	}
	path := parsed.FsPath()
	if !filepath.IsAbs(path) {
		// A drive letter on a system without drives.
		path = string(filepath.Separator) + path
	}
	return filepath.Clean(path)
}

func (s *server) uriOf(path string) uri.URI {
	if doc := s.documents[path]; doc != nil {
		return doc.uri
	}
	return uri.File(path)
}

// view returns the file that a request is about, which need not be open.
func (s *server) view(id protocol.TextDocumentIdentifier) (*assist.View, *mapper) {
	view := s.viewOf(pathOf(id.URI))
	return view, s.mapper(view.File.Source)
}

func (s *server) viewOf(path string) *assist.View {
	if s.views[path] == nil {
		s.views[path] = assist.Open(s.loader, s.Registry, path)
	}
	return s.views[path]
}

// holdsSequences tells a file of sequences from seq.toml, and from JSON that is something else.
func (s *server) holdsSequences(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return slices.Contains(s.loader.WorkspaceOf(path).Files(), s.loader.Open(path))
	case ".toml", ".csv":
		return false
	}
	return true
}

// changed drops what was worked out before a change, and has the files checked again, the one at path first.
func (s *server) changed(path string) {
	clear(s.views)
	s.publisher.restart(path)
}

func (s *server) setText(path string, doc *document) {
	s.documents[path] = doc
	s.loader.SetText(path, doc.text)
	s.changed(path)
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	if len(item.Text) > fileio.MaxSize {
		return fmt.Errorf("%s is too large: the limit is %d MiB", item.URI, fileio.MaxSize>>20)
	}
	path := pathOf(item.URI)
	s.setText(path, &document{uri: item.URI, version: item.Version, text: item.Text})
	s.poller.follow(s.loader.WorkspaceOf(path))
	return nil
}

// keepSpelling restores the URI of a document that was just opened. Decoding normalises it, and an
// editor may know its document by the exact text.
func (s *server) keepSpelling(params []byte) {
	var opened struct{ TextDocument struct{ URI string } }
	if json.Unmarshal(params, &opened) == nil {
		written := uri.URI(opened.TextDocument.URI)
		if doc := s.documents[pathOf(written)]; doc != nil {
			doc.uri = written
		}
	}
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	path := pathOf(params.TextDocument.URI)
	doc := s.documents[path]
	if doc == nil {
		return fmt.Errorf("%s is not open", params.TextDocument.URI)
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			doc.text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			at := s.mapper(diag.NewSource(path, doc.text)).span(change.Range)
			doc.text = doc.text[:at.Start] + change.Text + doc.text[at.End:]
		}
	}
	doc.version = params.TextDocument.Version
	s.forgetRuns(path)
	s.setText(path, doc)
	return nil
}

// DidSave has nothing to do: the text is known already.
func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error { return nil }

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	path := pathOf(params.TextDocument.URI)
	delete(s.documents, path)
	s.forgetRuns(path)
	s.loader.CloseText(path)
	s.changed("")
	return nil
}
