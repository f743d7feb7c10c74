package record

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/syntax"
)

// Recording is what a person did.
type Recording struct {
	// Start is the address that the recording began at.
	Start  string
	Events []Event

	opts Options
}

// Repro is a bug or a feature that the person noted, with a sequence that leads up to it.
type Repro struct {
	// Category is "bug" or "feature", and the sequence's tag.
	Category string
	Title    string
	// Name is the sequence's name, and Source the text of its file.
	Name, Source string
}

// Steps returns the recording's steps as .seq lines, without comments or blocks.
func (r *Recording) Steps() []string {
	w := writer{opts: r.opts, start: r.Start}
	var lines []string
	for _, s := range fold(r.Events, r.opts).steps {
		if s.Kind != kindMissed {
			lines = append(lines, w.lines(s)...)
		}
	}
	return lines
}

// Source returns the text of a .seq file in the folder dir, from which uploaded files are named.
func (r *Recording) Source(name, dir string) string { return r.source(name, dir, r.Events) }

// Addition returns the lines to add to a sequence in the folder dir, and the secrets that it must declare for them.
// A password that one of its variables holds, as holder tells, is written as that variable.
func (r *Recording) Addition(dir string, variables []string, holder func(text string) string) (declarations, lines []string) {
	w := writer{opts: r.opts, start: r.Start, dir: dir, secrets: secrets{taken: variables, holder: holder}}
	lines = w.body(fold(r.Events, r.opts))
	return w.secrets.declarations(), lines
}

// Secrets names the environment variables that a replay reads its passwords from.
func (r *Recording) Secrets() []string {
	w := writer{opts: r.opts}
	w.secrets.quoteAddress(r.Start)
	w.body(fold(r.Events, r.opts))
	names := make([]string, len(w.secrets.names))
	for i, secret := range w.secrets.names {
		names[i] = envName(secret)
	}
	return names
}

// Repros returns a sequence for each bug and feature comment, of the steps made until then.
func (r *Recording) Repros(name, dir string) []Repro {
	var repros []Repro
	for i, event := range r.Events {
		if event.Kind != kindComment || event.Category != "bug" && event.Category != "feature" {
			continue
		}
		repro := Repro{Category: event.Category, Title: event.Value, Name: fmt.Sprintf("%s-%s-%d-repro", name, event.Category, len(repros)+1)}
		repro.Source = r.source(repro.Name, dir, r.Events[:i+1], "description "+syntax.Quote(event.Value), "tags "+event.Category+", repro")
		repros = append(repros, repro)
	}
	return repros
}

// Review describes the events for a person, one to a numbered line.
func (r *Recording) Review() string {
	var review strings.Builder
	for i, event := range r.Events {
		fmt.Fprintf(&review, "%d. %s\n", i+1, event)
	}
	return review.String()
}

func (r *Recording) source(name, dir string, events []Event, declarations ...string) string {
	w := writer{opts: r.opts, start: r.Start, dir: dir}
	if r.Start != "" && r.Start != "about:blank" {
		declarations = append(declarations, "start "+w.secrets.quoteAddress(relativeTo(r.opts.BaseURL, r.Start)))
	}
	body := w.body(fold(events, r.opts))
	declarations = append(declarations, w.secrets.declarations()...)
	if !syntax.IsName(name) {
		name = syntax.Quote(name)
	}
	text := strings.Join(slices.Concat([]string{"sequence " + name + " {"}, declarations, []string{""}, body, []string{"}\n"}), "\n")
	if formatted, problems := syntax.Format(diag.NewSource(name, text)); len(problems) == 0 {
		return formatted
	}
	return text
}
