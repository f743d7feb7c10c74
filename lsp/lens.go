package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"seq/lang/diag"
	"seq/lang/ir"
)

// runCommand takes the URI of a file and the name of one of its sequences.
const runCommand = "seq.run"

type runKey struct{ path, sequence string }

// run is the latest run of a sequence.
type run struct {
	cancel   context.CancelFunc
	failures []diag.Diagnostic
}

func (s *server) CodeLens(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	view, m := s.view(params.TextDocument)
	if s.Run == nil || !s.holdsSequences(view.File.Path) {
		return nil, nil
	}
	var lenses []protocol.CodeLens
	for _, sequence := range view.File.IR.Sequences {
		if sequence.Helper || sequence.Name.Text == "" {
			continue
		}
		file, fileErr := protocol.Marshal(string(params.TextDocument.URI))
		name, nameErr := protocol.Marshal(sequence.Name.Text)
		if err := cmp.Or(fileErr, nameErr); err != nil {
			return nil, err
		}
		lenses = append(lenses, protocol.CodeLens{
			Range:   m.rangeOf(sequence.Name.Span),
			Command: protocol.Command{Title: "Run", Command: runCommand, Arguments: []protocol.LSPAny{file, name}},
		})
	}
	return lenses, nil
}

// ExecuteCommand starts a run and answers at once. How it ended comes as a message and as diagnostics.
func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	if params.Command == listCommand && s.List != nil {
		return s.listSuite(ctx, params.Arguments)
	}
	var file, name string
	if args := params.Arguments; s.Run == nil || params.Command != runCommand || len(args) != 2 ||
		cmp.Or(protocol.Unmarshal(args[0], &file), protocol.Unmarshal(args[1], &name)) != nil {
		return nil, refusal(ctx, errors.New("the command that runs is "+runCommand+", with a file's URI and a sequence's name"))
	}
	view := s.viewOf(pathOf(uri.URI(file)))
	switch {
	case !slices.ContainsFunc(view.File.IR.Sequences, func(s *ir.Sequence) bool { return s.Name.Text == name && !s.Helper }):
		return nil, refusal(ctx, fmt.Errorf("the file has no sequence named %s", diag.Quote(name)))
	case diag.HasErrors(view.FinalDiagnostics()):
		return nil, refusal(ctx, fmt.Errorf("%s was not run: mend the errors first", diag.Quote(name)))
	}
	s.start(runKey{view.File.Path, name})
	return protocol.LSPAny("null"), nil
}

// start runs a sequence in the background, in place of any earlier run of it.
func (s *server) start(key runKey) {
	if earlier := s.runs[key]; earlier != nil {
		earlier.cancel()
	}
	ctx, cancel := context.WithCancel(s.life)
	this, loader := &run{cancel: cancel}, s.newLoader()
	s.runs[key] = this
	s.publisher.restart(key.path)
	s.background.Go(func() {
		defer cancel()
		var summary string
		var failures []diag.Diagnostic
		var err error
		if crash := catchPanic(func() { summary, failures, err = s.Run(ctx, loader, key.path, key.sequence) }); crash != nil {
			err = crash
		}
		if ctx.Err() == nil {
			s.enqueue(func() { s.finish(this, summary, failures, err) })
		}
	})
}

func (s *server) finish(r *run, summary string, failures []diag.Diagnostic, err error) {
	message := &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: summary}
	if err != nil {
		message.Message = err.Error()
	}
	if err != nil || diag.HasErrors(failures) {
		message.Type = protocol.MessageTypeError
	}
	r.failures = failures
	s.publisher.restart("")
	_ = s.client.ShowMessage(s.life, message)
}

// forgetRuns drops the failures of a file's sequences, which no longer speak of its text.
func (s *server) forgetRuns(path string) {
	for key, r := range s.runs {
		if key.path == path {
			r.failures = nil
		}
	}
}

// failuresIn returns the failures in a file, as long as it reads as it did when they happened.
func (s *server) failuresIn(path string) (failures []diag.Diagnostic) {
	for _, r := range s.runs {
		for _, failure := range r.failures {
			if failure.Source.Path == path && failure.Source.Text == s.loader.Open(path).Source.Text {
				failures = append(failures, failure)
			}
		}
	}
	diag.Sort(failures)
	return failures
}

func (s *server) failedPaths() (paths []string) {
	for _, r := range s.runs {
		for _, failure := range r.failures {
			paths = append(paths, failure.Source.Path)
		}
	}
	return paths
}
