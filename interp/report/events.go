package report

import (
	"seq/interp"
	"seq/interp/suite"
)

// Event is one item of the stream that an editor follows a suite by. docs/editors.md gives the format.
type Event struct {
	// Kind is begin, start, step, result, output or end.
	Kind string `json:"event"`
	// IDs lists the cases that are about to run, and ID names the one that a later event is about.
	IDs []string `json:"ids,omitempty"`
	ID  string   `json:"id,omitempty"`
	// Stack is the step that has started, and then the blocks and calls around it.
	Stack    []Place   `json:"stack,omitempty"`
	Sequence *Sequence `json:"sequence,omitempty"`
	Text     string    `json:"text,omitempty"`
	// Status is the exit status that the run has come to.
	Status *int `json:"status,omitempty"`
}

// Stream turns a suite's events into those of the stream. Its methods are for one goroutine at a time.
type Stream struct {
	Send func(Event)

	// open holds each case's steps that have started and not ended, innermost first.
	open map[*suite.Case][]Place
}

// Begin announces the cases of a run.
func (s *Stream) Begin(cases []*suite.Case) {
	s.open = map[*suite.Case][]Place{}
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.ID
	}
	s.Send(Event{Kind: "begin", IDs: ids})
}

// Progress passes on the start of a case or a step. It leaves out the step's text, which may yet turn out to hold a secret.
func (s *Stream) Progress(c *suite.Case, event interp.Event) {
	switch event.Kind {
	case interp.RunStarted:
		s.Send(Event{Kind: "start", ID: c.ID})
	case interp.StepStarted:
		s.open[c] = append([]Place{placeOf(event.Step.Place)}, s.open[c]...)
		s.Send(Event{Kind: "step", ID: c.ID, Stack: s.open[c]})
	case interp.StepEnded:
		s.open[c] = s.open[c][min(1, len(s.open[c])):]
	case interp.RunEnded:
		delete(s.open, c)
	}
}

// Ended passes on the record of a case or a setup.
func (s *Stream) Ended(record *Sequence) {
	s.Send(Event{Kind: "result", ID: record.ID, Sequence: record})
}

// End says that all about a run has been sent.
func (s *Stream) End(status int) { s.Send(Event{Kind: "end", Status: &status}) }

// Write sends what a terminal would show. It may be called at any time, if Send may.
func (s *Stream) Write(text []byte) (int, error) {
	if len(text) > 0 {
		s.Send(Event{Kind: "output", Text: string(text)})
	}
	return len(text), nil
}
