package mcp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"seq/interp"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/store"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
)

// session is where steps run by hand: an empty run, held at its end for as long as the client stays.
// Its pages are the connections. A run leases those that it names, so that no two drive one page.
// A browser stays open for as long as a name leads to one of its tabs.
type session struct {
	*server
	run    *live.Run
	pause  *live.Pause
	opener *opener
	// The rest is recovering by the pause: see change.
	open []*opened
	// runBrowsers are the browsers that runs opened under no name of the client's. The next run of the same sequence replaces its own.
	runBrowsers map[string]interp.Connection
}

func newSession(owner *server) *session {
	s := &session{server: owner, opener: &opener{server: owner}, runBrowsers: pages{}}
	source := diag.NewSource(s.store.PathOf(store.Entry{Name: "session"}), live.NewSequence("session", nil, nil))
	file, _ := ir.Parse(source, s.Tools.Schemas)
	settings := s.settings()
	settings.Strict, settings.RequireSockets = "", false
	options := interp.Options{Tools: s.Tools, Resolver: s.store, Browsers: s.opener, Settings: settings}
	s.run = live.Start(context.Background(), file.Sequences[0], options, live.Plan{HoldsAtEnd: true, KeepsOrigins: true})
	s.pause = s.run.Wait(context.Background()).Pause
	return s
}

// change edits the connections once no step is using them, and then closes the browsers that no name leads to.
func (s *session) change(edit func(pages)) error {
	var unnamed []*opened
	_, err := s.pause.Pages(func(named pages) {
		edit(named)
		var contexts []*page.Context
		for _, page := range named {
			if held := browserOf(page); held != nil {
				contexts = append(contexts, held)
			}
		}
		s.open, unnamed = partition(append(s.open, s.opener.take()...), contexts)
	})
	return errors.Join(err, closeAll(unnamed))
}

func (s *session) connections() pages {
	named, _ := s.pause.Pages(nil) // The session's pause lasts as long as the server.
	return named
}

// enter runs steps by hand. A step that opens a page also opens the connection that it names.
func (s *session) enter(ctx context.Context, connection string, in input) (live.Reply, error) {
	if connection != "" && s.connections()[ir.PageKey(connection)] == nil {
		if !in.action().OpensPage() {
			return live.Reply{}, s.noSuchConnection(connection)
		}
		if err := s.launch(ctx, connection); err != nil {
			return live.Reply{}, err
		}
	}
	done, err := in.run(ctx, s.pause, connection)
	code := fault.CodeOf(err)
	return done, errors.Join(err, s.change(func(named pages) {
		// A dead page keeps its name until the client has heard of it, or a blank one would pass for it.
		if code == fault.TabGone || code == fault.NoBrowser {
			maps.DeleteFunc(named, func(_ string, page interp.Connection) bool { return !isLeased(page) && isDead(page) })
		}
	}))
}

func (s *session) launch(ctx context.Context, connection string) error {
	step, err := s.stepOf("launchChrome", value.NewObject().Set("reference", connection).Set("forceNewInstance", true))
	if err == nil {
		_, err = s.pause.Do(ctx, "", step)
	}
	return err
}

func (s *session) noSuchConnection(name string) error {
	names := namesOf(s.connections())
	return fault.New(fault.TabGone, "the connection `%s` does not exist in this session%s", name, diag.DidYouMean(ir.PageKey(name), names)).
		WithFound(names...).WithNext("Open it with `launchChrome`, or with `navigate` and the action `goto`.")
}

// lease is the connections that a run or a recording has to itself.
type lease struct {
	// pages holds them by key, and why is what anyone else who asks for one is told.
	pages pages
	why   error
}

// acquire leases those of the connections that exist; or none, if one of them is leased already.
func (s *session) acquire(holder string, keys []string) (l lease, err error) {
	l = lease{pages: pages{}, why: fault.New(fault.TabClaimed, "%s is driving that connection", holder).
		WithNext("Wait until it pauses or ends, cancel it, or name another connection.")}
	closing := s.change(func(named pages) {
		for _, key := range keys {
			if withheld, leased := named[key].(*interp.Withheld); leased {
				err = withheld.Why
				return
			}
			if named[key] != nil {
				l.pages[key] = named[key]
			}
		}
		for key, page := range named {
			if slices.Contains(slices.Collect(maps.Values(l.pages)), page) {
				named[key] = &interp.Withheld{Connection: page, Why: l.why}
			}
		}
	})
	return l, errors.Join(err, closing)
}

// release ends a lease, and forgets the page that is to be closed, if there is one.
func (s *session) release(l lease, closed interp.Connection) error {
	return s.change(func(named pages) {
		for key, page := range named {
			if withheld, leased := page.(*interp.Withheld); leased && errors.Is(withheld.Why, l.why) {
				named[key] = withheld.Connection
				if withheld.Connection == closed || isDead(page) {
					delete(named, key)
				}
			}
		}
	})
}

// adopt takes over the browsers that a run opened, and names its pages. It returns the names that they got.
func (s *session) adopt(from *opener, left pages, runName string) (names []string, err error) {
	err = s.change(func(named pages) {
		s.open = append(s.open, from.take()...)
		if earlier := s.runBrowsers[runName]; earlier != nil && left[runName] != nil {
			maps.DeleteFunc(named, func(_ string, page interp.Connection) bool { return page == earlier })
		}
		for _, key := range namesOf(left) {
			name := freeName(named, key)
			named[name] = left[key]
			if name == runName {
				s.runBrowsers[name] = left[key]
			}
			names = append(names, name)
			if named[""] == nil && left[key] == left[""] {
				named[""] = left[key]
			}
		}
	})
	return names, err
}

// mask hides the secrets of the session, which has those of the runs that are over, and of those under way.
func (s *session) mask(text string) string {
	for _, j := range s.jobs.list() {
		text = j.mask(text)
	}
	return s.pause.Mask(text)
}

// close runs the teardown of the helpers that were called by hand, and closes every browser.
func (s *session) close() error {
	s.run.Cancel()
	s.run.Result()
	return closeAll(append(s.open, s.opener.take()...))
}
