package mcp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"seq/interp"
	"seq/interp/browser"
	"seq/interp/fault"
	"seq/interp/live"
	"seq/interp/mcp/internal/shelf"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// desk is where steps run by hand: an empty run, held at its end for as long as the client stays.
// Its pages are the session's connections. A run borrows those that it names, so that no two drive one page.
// A browser stays open for as long as a name leads to one of its tabs.
type desk struct {
	*server
	run    *live.Run
	pause  *live.Pause
	opener *opener
	// The rest is guarded by the pause: see change.
	open []*opened
	// leftovers are the browsers that runs opened under no name of the client's. The next run of the same sequence replaces its own.
	leftovers map[string]interp.Page
}

func newDesk(s *server) *desk {
	d := &desk{server: s, opener: &opener{server: s}, leftovers: pages{}}
	file, _ := ir.Parse(diag.NewSource(s.shelf.PathOf(shelf.Entry{Name: "session"}), live.NewSequence("session", nil, nil)), s.Tools.Schemas)
	settings := s.settings()
	settings.Strict, settings.RequireSockets = "", false
	options := interp.Options{Tools: s.Tools, Resolver: s.shelf, Browsers: d.opener, Settings: settings}
	d.run = live.Start(context.Background(), file.Sequences[0], options, live.Plan{HoldsAtEnd: true, KeepsOrigins: true})
	d.pause = d.run.Wait(context.Background()).Pause
	return d
}

// change edits the connections once no step is using them, and then closes the browsers that no name leads to.
func (d *desk) change(edit func(pages)) error {
	var unnamed []*opened
	_, err := d.pause.Pages(func(named pages) {
		edit(named)
		var contexts []*browser.Context
		for _, page := range named {
			if held := d.browserOf(page); held != nil {
				contexts = append(contexts, held)
			}
		}
		d.open, unnamed = partition(append(d.open, d.opener.handOver()...), contexts)
	})
	return errors.Join(err, closeAll(unnamed))
}

func (d *desk) connections() pages {
	named, _ := d.pause.Pages(nil) // The desk's pause lasts as long as the server.
	return named
}

// enter runs text by hand. As in devharness, a step that opens a page also opens the connection that it names.
func (d *desk) enter(ctx context.Context, connection, text string, opensPage bool) (live.Reply, error) {
	if connection != "" && d.connections()[ir.PageKey(connection)] == nil {
		if !opensPage {
			return live.Reply{}, d.noSuchConnection(connection)
		}
		if err := d.launch(ctx, connection); err != nil {
			return live.Reply{}, err
		}
	}
	done, err := d.pause.EnterOn(ctx, connection, text)
	code := fault.CodeOf(err)
	return done, errors.Join(err, d.change(func(named pages) {
		// A dead page keeps its name until the client has heard of it, or a blank one would pass for it.
		if code == fault.TabGone || code == fault.NoBrowser {
			maps.DeleteFunc(named, func(_ string, page interp.Page) bool { return !isLent(page) && d.isDead(page) })
		}
	}))
}

func (d *desk) launch(ctx context.Context, connection string) error {
	_, err := d.pause.Enter(ctx, "launchChrome reference: "+syntax.Quote(connection)+", forceNewInstance: true")
	return err
}

func (d *desk) noSuchConnection(name string) error {
	names := namesOf(d.connections())
	return fault.New(fault.TabGone, "the connection `%s` does not exist in this session%s", name, diag.DidYouMean(ir.PageKey(name), names)).
		WithFound(names...).WithNext("Open it with `launchChrome`, or with `navigate` and the action `goto`.")
}

// loan is the connections that someone has borrowed.
type loan struct {
	// pages holds them by key, and why is what anyone else who asks for one is told.
	pages pages
	why   error
}

// lend hands out those of the connections that exist; or none, if one of them is lent already.
func (d *desk) lend(borrower string, keys []string) (l loan, err error) {
	l = loan{pages: pages{}, why: fault.New(fault.TabClaimed, "%s is driving that connection", borrower).
		WithNext("Wait until it pauses or ends, cancel it, or name another connection.")}
	closing := d.change(func(named pages) {
		for _, key := range keys {
			if withheld, lent := named[key].(*interp.Withheld); lent {
				err = withheld.Why
				return
			}
			if named[key] != nil {
				l.pages[key] = named[key]
			}
		}
		for key, page := range named {
			if slices.Contains(slices.Collect(maps.Values(l.pages)), page) {
				named[key] = &interp.Withheld{Page: page, Why: l.why}
			}
		}
	})
	return l, errors.Join(err, closing)
}

// takeBack ends a loan, and forgets the page that is to be closed, if there is one.
func (d *desk) takeBack(l loan, closed interp.Page) error {
	return d.change(func(named pages) {
		for key, page := range named {
			if withheld, lent := page.(*interp.Withheld); lent && errors.Is(withheld.Why, l.why) {
				named[key] = withheld.Page
				if withheld.Page == closed || d.isDead(page) {
					delete(named, key)
				}
			}
		}
	})
}

// inherit takes over the browsers that a run opened, and names its pages. It returns the names that they got.
func (d *desk) inherit(from *opener, left pages, leftover string) (names []string, err error) {
	err = d.change(func(named pages) {
		d.open = append(d.open, from.handOver()...)
		if earlier := d.leftovers[leftover]; earlier != nil && left[leftover] != nil {
			maps.DeleteFunc(named, func(_ string, page interp.Page) bool { return page == earlier })
		}
		for _, key := range namesOf(left) {
			name := freeName(named, key)
			if named[name] = left[key]; name == leftover {
				d.leftovers[name] = left[key]
			}
			if names = append(names, name); named[""] == nil && left[key] == left[""] {
				named[""] = left[key]
			}
		}
	})
	return names, err
}

// mask hides the secrets of the desk, which has those of the runs that are over, and of those under way.
func (d *desk) mask(text string) string {
	for _, j := range d.jobs.list() {
		text = j.mask(text)
	}
	return d.pause.Mask(text)
}

// close runs the teardown of the helpers that were called by hand, and closes every browser.
func (d *desk) close() error {
	d.run.Cancel()
	d.run.Result()
	return closeAll(append(d.open, d.opener.handOver()...))
}
