package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"seq/lang/workspace"
)

// listCommand gives the suite of the editor's folders or, with the URI of a file, that file's part of it.
const listCommand = "seq.list"

// Lister describes a file's sequences, also if it has errors.
type Lister func(loader *workspace.Loader, file *workspace.File) ListedFile

// ListedFile is a file of the suite. `seq run` takes each ID as --id, in the folder Root.
type ListedFile struct {
	ID        string       `json:"id"`
	Path      string       `json:"path"`
	Root      string       `json:"root"`
	Sequences []ListedTest `json:"sequences"`
}

// ListedTest is a sequence or, among its Cases, one row of its examples in one project. Lines count from 1.
type ListedTest struct {
	ID      string       `json:"id"`
	Title   string       `json:"title"`
	Line    int          `json:"line,omitempty"`
	EndLine int          `json:"endLine,omitempty"`
	Tags    []string     `json:"tags,omitempty"`
	Cases   []ListedTest `json:"cases,omitempty"`
}

func (s *server) listSuite(ctx context.Context, args []protocol.LSPAny) (protocol.LSPAny, error) {
	files := s.suiteFiles
	if len(args) > 0 {
		var file string
		if len(args) > 1 || protocol.Unmarshal(args[0], &file) != nil {
			return nil, refusal(ctx, errors.New(listCommand+" takes nothing, or a file's URI"))
		}
		files = func() []*workspace.File { return []*workspace.File{s.loader.Open(pathOf(uri.URI(file)))} }
	}
	listed := []ListedFile{}
	for _, file := range files() {
		listed = append(listed, s.List(s.loader, file))
	}
	return protocol.Marshal(listed)
}

// suiteFiles lists the files that hold a sequence which `seq run` would run.
func (s *server) suiteFiles() (files []*workspace.File) {
	seen := map[*workspace.File]bool{}
	for _, folder := range s.folders {
		selection, err := s.loader.Select([]string{folder})
		if err != nil {
			continue // The folder has gone, or holds no sequence.
		}
		for _, sequence := range selection.Sequences() {
			if file := s.loader.FileOf(sequence.File); !seen[file] {
				seen[file] = true
				files = append(files, file)
			}
		}
	}
	return files
}
