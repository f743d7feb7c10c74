package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"seq/interp/fault"
	"seq/interp/mcp/internal/store"
	"seq/interp/page"
	"seq/interp/record"
	"seq/lang/ir"
	"seq/lang/syntax"
)

func (s *server) recordInteraction(ctx context.Context, args replayArgs) (reply, error) {
	connection := ir.PageKey(args.ConnectionReason)
	name := cmp.Or(args.Name, connection)
	switch earlier, err := s.store.Find(name, false); {
	case !s.pools.visible():
		return reply{}, fault.New(fault.NoBrowser, "nobody can see this server's browsers, so nobody could use one").
			WithNext("Start it as `seq mcp --headed`, or with --connect.")
	case name == "":
		return reply{}, fault.New(fault.BadArgs, "`recordInteraction` needs `connectionReason` or `name`")
	case err == nil && !args.Overwrite:
		return reply{}, fault.New(store.Conflict, "there is a sequence named `%s` already", earlier.Name).
			WithNext("Give another `name`, or pass `overwrite: true`.")
	}
	if args.StartURL != "" {
		open := &ir.Call{Name: ir.Name{Text: "goto"}, Args: ir.Args{{Positional: true, Value: &ir.Literal{Value: args.StartURL}}}}
		if _, err := s.send(ctx, connection, s.inputOf(ir.PrintLine(open))); err != nil {
			return reply{}, err
		}
	}
	recording, err := s.watchPerson(ctx, connection, record.Options{
		HideOverlay: !valueOr(args.ShowOverlay, true), RawEvents: !valueOr(args.SimplifyEvents, true), IncludeHovers: args.IncludeHovers,
		PreferCoordinates: args.PreferCoordinates, PreferSelectors: args.PreferSelectors,
	})
	if errors.Is(err, record.ErrCancelled) {
		return reply{}, fault.New(fault.Cancelled, "the person cancelled the recording, and nothing was kept")
	}
	if err != nil {
		return reply{}, err
	}
	opened, err := s.keepRecording(name, recording, args)
	if err != nil {
		return reply{}, err
	}
	answer := s.saveRepros(s.show(say("Recorded `%s`, in memory until it is exported.", name), opened), name, recording)
	if secrets := recording.Secrets(); len(secrets) > 0 {
		answer = answer.warn("a run reads the passwords from the environment: %s", quoted(secrets))
	}
	dump, err := s.dump(opened, recording, args.OutputFormat)
	return answer.and("%s", dump).with("output", dump), err
}

func (s *server) watchPerson(ctx context.Context, connection string, options record.Options) (*record.Recording, error) {
	lease, err := s.session.acquire("a recording", []string{connection})
	if err != nil {
		return nil, err
	}
	// A window that the person has closed must not cost them the recording.
	defer func() { _ = s.session.release(lease, nil) }()
	if lease.pages[connection] == nil {
		return nil, fault.New(fault.TabGone, "the connection `%s` does not exist in this session", connection).
			WithNext("Pass `startUrl`, and it is opened.")
	}
	tab, err := page.TabOf(lease.pages[connection], nil)
	if err != nil {
		return nil, err
	}
	return record.Record(ctx, tab, options)
}

func (s *server) keepRecording(name string, recording *record.Recording, args replayArgs) (*store.Opened, error) {
	opened := s.store.Open(s.store.Keep(store.Entry{Name: name, Text: recording.Source(name, s.store.Root)}))
	if err := opened.Readable(); err != nil {
		return nil, err
	}
	var changes []store.Change
	for _, line := range [][2]string{
		{"description", cmp.Or(args.Description, args.IssueTitle)},
		{"outcome", args.ExpectedOutcome},
		{"tags", args.IssueType},
	} {
		if line[1] != "" {
			changes = append(changes, store.Declare(line[0], []string{line[0] + " " + syntax.Quote(line[1])}))
		}
	}
	entry, err := s.store.Edit(opened, "", changes...)
	return s.store.Open(entry), err
}

// saveRepros saves a sequence for each bug and feature that the person noted. One that cannot be saved stays in memory.
func (s *server) saveRepros(answer reply, name string, recording *record.Recording) reply {
	var saved []string
	for _, repro := range recording.Repros(name, s.store.Root) {
		opened := s.store.Open(s.store.Keep(store.Entry{Name: repro.Name, Text: repro.Source}))
		written, err := s.store.Export(opened, store.Destination{Format: "seq"})
		if err != nil {
			answer = answer.warn("`%s` is in memory only: %v", repro.Name, err)
			continue
		}
		saved = slices.Concat(saved, written)
		answer = answer.and("Saved the %s %q as %s.", repro.Category, repro.Title, written[0]).with("repros", saved)
	}
	return answer
}

func (s *server) dump(opened *store.Opened, recording *record.Recording, format string) (string, error) {
	switch format {
	case "", "seq":
		return "", nil
	case "review":
		return recording.Review(), nil
	case "events":
		text, err := json.Marshal(recording.Events)
		return string(text), err
	}
	return s.store.Preview(opened, format)
}
