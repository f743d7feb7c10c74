package mcp

import (
	"context"

	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/lang/diag"
	"seq/lang/syntax"
)

// recordedConnection is the key of `meta` for the connection that was taken off a sequence's steps.
const recordedConnection = "recordedConnection"

func (s *server) create(_ context.Context, args replayArgs) (reply, error) {
	entries, err := s.pickToWrite(args.Indices)
	if err != nil {
		return reply{}, err
	}
	declarations, err := describing(args)
	if err != nil {
		return reply{}, err
	}
	use, name := s.connectionsOf(entries), args.Name
	only := use.only()
	if only != "" {
		declarations = append(declarations, "meta {"+recordedConnection+": "+syntax.Quote(only)+"}")
	}
	steps := s.stepsOf(entries, func(connection string) string {
		if connection == only {
			return ""
		}
		return connection
	})
	opened := s.store.Open(store.Entry{Name: name, Text: formatted(live.NewSequence(name, declarations, steps))})
	if err := opened.Check(); err != nil {
		return reply{}, err
	}
	earlier, err := s.store.Find(name, false)
	opened.Entry = s.store.Keep(opened.Entry)
	answer := warnOfEntries(s.show(say("Created `%s`, in memory until it is exported.", name), opened), entries)
	if err == nil && earlier.Path != "" {
		answer = answer.warn("%s has a sequence of this name, which other sequences go on calling", s.store.Below(earlier.Path))
	}
	if use.bare > 0 && len(use.named) > 0 {
		answer = answer.warn("%s named no connection, and will go to whichever a run is given; "+
			"to be sure, record again naming it on every step", diag.Count(use.bare, "step"))
	}
	if only == "" && len(use.named) > 0 {
		answer = answer.warn("steps go to %s by name; a run needs them open, declared with `declare`, or mapped with `connections`",
			quoted(use.named))
	}
	return answer, nil
}

// pickToWrite is pick for entries that are to go into a sequence.
func (s *server) pickToWrite(indices []int) ([]live.Entry, error) {
	entries, err := s.pick(indices)
	if err != nil {
		return nil, err
	}
	return entries, live.Writable(entries)
}

func formatted(text string) string {
	text, _ = syntax.Format(diag.NewSource("", text))
	return text
}

// describing returns the declarations that a call gives a new sequence.
func describing(args replayArgs) (lines []string, err error) {
	for _, pair := range [][2]string{{"description", args.Description}, {"outcome", args.ExpectedOutcome}, {"start", args.StartURL}} {
		if keyword, text := pair[0], pair[1]; text != "" {
			lines = append(lines, keyword+" "+syntax.Quote(text))
		}
	}
	tags, err := tagLines(args.Tags)
	return append(lines, tags...), err
}

func warnOfEntries(answer reply, entries []live.Entry) reply {
	for _, entry := range entries {
		if entry.Failed() {
			answer = answer.warn("entry %d did not pass when it was run: %s", entry.Index, entry.Shown)
		}
	}
	return answer
}
