package lsp

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/workspace"
	"seq/lsp/internal/assist"
)

// callersAtOnce is how many closed files are checked before waiting messages get their turn.
const callersAtOnce = 64

const typingPause = 300 * time.Millisecond

// publisher goes in rounds. A round checks the open files, the one that changed first, and then the
// closed files that call them; at its end it clears whatever else still shows diagnostics.
// A change starts the round again, so that a burst of keys costs one check.
type publisher struct {
	round *round
	shown map[string]*protocol.PublishDiagnosticsParams
}

type round struct {
	first   string
	started bool
	// open lists the open files to check, and unfinished those that must be checked again with all their callers.
	open, unfinished []string
	// paused fires once typing has paused, and is nil from then on.
	paused  <-chan time.Time
	callers []*workspace.File
	// aside holds what the checks said about files that were not their subject, such as seq.toml or a callee.
	aside map[string][]diag.Diagnostic
	// done holds the paths that have been published, or are queued to be.
	done map[string]bool
}

// due returns a channel that delivers when the next part of the round should be done, or nil if there is none.
// What may take long waits for a pause in the typing.
func (p *publisher) due() <-chan time.Time {
	switch r := p.round; {
	case r == nil:
		return nil
	case r.paused != nil && len(r.open) == 0 && (len(r.unfinished) > 0 || len(r.callers) > callersAtOnce):
		return r.paused
	}
	now := make(chan time.Time)
	close(now)
	return now
}

func (p *publisher) restart(first string) {
	p.round = &round{first: first, paused: time.After(typingPause), aside: map[string][]diag.Diagnostic{}, done: map[string]bool{}}
}

// checkNext does the next small part of the round.
func (s *server) checkNext() {
	switch r := s.publisher.round; {
	case !r.started:
		r.started, r.open = true, slices.Sorted(maps.Keys(s.documents))
		if at := slices.Index(r.open, r.first); at > 0 {
			r.open[0], r.open[at] = r.open[at], r.open[0]
		}
	case len(r.open) > 0:
		path := r.open[0]
		r.open = r.open[1:]
		s.checkOpen(r, path)
	case len(r.unfinished) > 0:
		path := r.unfinished[0]
		r.unfinished, r.paused = r.unfinished[1:], nil
		s.publish(path, bySource(s.viewOf(path).FinalDiagnostics())[path])
	case len(r.callers) > 0:
		r.paused = nil
		batch := r.callers[:min(len(r.callers), callersAtOnce)]
		r.callers = r.callers[len(batch):]
		s.checkCallers(r, batch)
	default:
		s.publisher.round = nil
		s.endRound(r)
	}
}

func bySource(list []diag.Diagnostic) map[string][]diag.Diagnostic {
	grouped := map[string][]diag.Diagnostic{}
	for _, d := range list {
		grouped[d.Source.Path] = append(grouped[d.Source.Path], d)
	}
	return grouped
}

func (s *server) checkOpen(r *round, path string) {
	if !s.holdsSequences(path) {
		maps.Copy(r.aside, bySource(s.loader.WorkspaceOf(path).Diagnostics))
		return
	}
	view := s.viewOf(path)
	list, final := view.Diagnostics()
	if !final {
		r.unfinished = append(r.unfinished, path)
	}
	found := bySource(list)
	s.publish(path, found[path])
	r.done[path] = true
	maps.Copy(r.aside, found)
	for _, caller := range s.affectedBy(s.documents[path], view) {
		if s.documents[caller.Path] == nil && !r.done[caller.Path] {
			r.done[caller.Path], r.callers = true, append(r.callers, caller)
		}
	}
}

// affectedBy returns the files whose diagnostics an open one has a say in: those that call it or share
// a name with it, and those that did before an edit, such as the one that renamed a helper.
func (s *server) affectedBy(doc *document, view *assist.View) []*workspace.File {
	files := slices.Concat(view.Callers(), s.loader.Namesakes(view.File))
	now := make(map[string]bool, len(files))
	for _, file := range files {
		now[file.Path] = true
	}
	for path := range doc.affected {
		if !now[path] && fileio.IsFile(path) {
			now[path], files = true, append(files, s.loader.Open(path))
		}
	}
	doc.affected = now
	return files
}

// checkCallers checks closed files. A helper among them is judged by its own callers, which are in the round too.
func (s *server) checkCallers(r *round, batch []*workspace.File) {
	options := workspace.CheckOptions{Namesakes: true}
	if slices.ContainsFunc(batch, hasHelper) {
		for _, file := range batch[0].Workspace.Files() {
			if r.done[file.Path] && !slices.Contains(batch, file) {
				options.Callers = append(options.Callers, file)
			}
		}
	}
	found := bySource(s.loader.Check(workspace.SelectionOf(batch...), options).Diagnostics)
	for _, file := range batch {
		s.publish(file.Path, found[file.Path])
	}
}

// hasHelper reports whether a file has a helper that it does not call itself, and so relies on other files.
func hasHelper(file *workspace.File) bool {
	called := map[string]bool{}
	for _, sequence := range file.IR.Sequences {
		for _, name := range sequence.Calls() {
			called[name.Text] = true
		}
	}
	for _, sequence := range file.IR.Sequences {
		if sequence.Helper && !called[sequence.Name.Text] {
			return true
		}
	}
	return false
}

func (s *server) endRound(r *round) {
	rest := slices.Concat(slices.Collect(maps.Keys(r.aside)), slices.Collect(maps.Keys(s.publisher.shown)), s.failedPaths())
	for _, path := range slices.Compact(slices.Sorted(slices.Values(rest))) {
		if !r.done[path] {
			s.publish(path, r.aside[path])
		}
	}
}

// publish shows a file's diagnostics and the failures of its last runs, unless the editor has them already.
func (s *server) publish(path string, found []diag.Diagnostic) {
	params := &protocol.PublishDiagnosticsParams{URI: s.uriOf(path), Diagnostics: []protocol.Diagnostic{}}
	for _, d := range slices.Concat(found, s.failuresIn(path)) {
		params.Diagnostics = append(params.Diagnostics, s.diagnostic(d))
	}
	doc, shown := s.documents[path], s.publisher.shown[path]
	if doc != nil {
		params.Version = protocol.NewOptional(doc.version)
	} else if shown != nil {
		params.URI = shown.URI
	}
	quiet := doc == nil && len(params.Diagnostics) == 0
	if quiet && shown == nil || reflect.DeepEqual(params, shown) {
		return
	}
	if s.publisher.shown == nil {
		s.publisher.shown = map[string]*protocol.PublishDiagnosticsParams{}
	}
	s.publisher.shown[path] = params
	if quiet {
		delete(s.publisher.shown, path)
	}
	_ = s.client.PublishDiagnostics(s.life, params) // If the editor is gone, the connection ends by itself.
}

func (s *server) diagnostic(d diag.Diagnostic) protocol.Diagnostic {
	d = d.WithoutSecrets()
	message := d.Message
	if d.Advice != "" {
		message += "\n" + d.Advice
	}
	converted := protocol.Diagnostic{
		Range: s.mapper(d.Source).rangeOf(d.Span), Severity: protocol.DiagnosticSeverityError,
		Code: protocol.String(d.Code), Source: protocol.NewOptional("seq"), Message: protocol.String(message),
	}
	if d.Severity == diag.Warning {
		converted.Severity = protocol.DiagnosticSeverityWarning
	}
	for _, related := range d.Related {
		at := assist.Location{Source: cmp.Or(related.Source, d.Source), Span: related.Span}
		information := protocol.DiagnosticRelatedInformation{Location: s.location(at), Message: related.Message}
		converted.RelatedInformation = append(converted.RelatedInformation, information)
	}
	return converted
}
