package page

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Navigator takes a tab to other pages, and waits for the navigations that actions begin.
type Navigator struct{ tab *Tab }

// LoadState says how far a page must have loaded. The zero value means Load.
type LoadState string

// The states of loading. The network is idle after half a second with at most 0, or 2, requests.
const (
	Load             LoadState = "load"
	DOMContentLoaded LoadState = "domcontentloaded"
	NetworkIdle0     LoadState = "networkidle0"
	NetworkIdle2     LoadState = "networkidle2"
)

const (
	// startTimeout is how long a requested navigation may take to start. Some never do, and
	// nothing says so: the page may cancel it, or its scheme belongs to another program.
	startTimeout = 200 * time.Millisecond
	// After a navigation that input began, these bound the waits for its document and then for
	// what that loads. Either may go on for ever on a page that can be used.
	parseTimeout = 5 * time.Second
	loadTimeout  = time.Second
	idleTime     = 500 * time.Millisecond
)

// Goto opens an absolute URL, and waits for its load event.
func (t *Tab) Goto(ctx context.Context, address string) error {
	return t.Navigator.Navigate(ctx, address, Load)
}

// Navigate opens an absolute URL. An HTTP error status is a page like any other, and an address that
// turns out to be a download leaves the tab where it was.
func (nav *Navigator) Navigate(ctx context.Context, address string, state LoadState) error {
	t := nav.tab
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "" {
		return fault.New(fault.NavigationFailed, "%q is not an absolute URL", address).
			WithNext("Start it with http:// or https://, or set a base URL.")
	}
	return nav.navigate(ctx, address, state, func(before navigation) error {
		reply, err := ask(ctx, t, func(ctx context.Context) (engine.Navigation, error) { return t.engine.Navigate(ctx, address) })
		switch {
		case fault.CodeOf(err) == fault.ToolFailed:
			return fault.New(fault.NavigationFailed, "%s cannot be opened: %s", address, engine.AsFault(ctx, err).Message).WithNext("Check the URL.")
		case err != nil || reply.IsDownload:
			return err
		case reply.Failure.Text != "" && reply.Failure.Kind != engine.ErrorStatus:
			return unreachable(cmp.Or(reply.FailedAt, address), reply.Failure)
		}
		return t.untilRunning(ctx, func() bool {
			n := &t.main.navigation
			return slices.Contains(n.committed, reply.ID) || reply.ID == "" && n.endedSince(before)
		})
	})
}

// Reload loads the current page again.
func (nav *Navigator) Reload(ctx context.Context, ignoreCache bool, state LoadState) error {
	return nav.navigate(ctx, nav.tab.URL(), state, func(before navigation) error {
		return nav.move(ctx, func(ctx context.Context) error { return nav.tab.engine.Reload(ctx, ignoreCache) }, before)
	})
}

// Traverse goes back (-1) or forward (1) in the tab's history, and reports whether there was an entry to go to.
func (nav *Navigator) Traverse(ctx context.Context, by int) (bool, error) {
	t := nav.tab
	var entry *engine.HistoryEntry
	err := t.inEachDocument(ctx, func() (err error) {
		entry, err = ask(ctx, t, func(ctx context.Context) (*engine.HistoryEntry, error) { return t.engine.History(ctx, by) })
		return err
	})
	if entry == nil {
		return false, err
	}
	err = nav.navigate(ctx, entry.URL, Load, func(before navigation) error { return nav.move(ctx, entry.Go, before) })
	if errors.Is(err, engine.ErrNoEntry) {
		return false, nil
	}
	return true, err
}

// move starts a navigation, and waits until that has ended.
func (nav *Navigator) move(ctx context.Context, start engine.Wait, before navigation) error {
	t := nav.tab
	if err := t.inEachDocument(ctx, func() error { return t.call(ctx, start) }); err != nil {
		return err
	}
	return t.untilRunning(ctx, func() bool { return t.main.navigation.endedSince(before) })
}

func (n *navigation) endedSince(before navigation) bool {
	return !n.pending && (n.begun > before.begun || n.moves > before.moves)
}

// navigate is what all navigations share. start returns once the new document is there.
func (nav *Navigator) navigate(ctx context.Context, address string, state LoadState, start func(before navigation) error) error {
	t := nav.tab
	if err := cmp.Or(t.usable(ctx), t.takeFocus(ctx)); err != nil {
		return err
	}
	t.beginAction()
	defer t.spend(&t.stats.App)()
	t.locked(func() { t.main.navigation.status = 0 })
	before := t.frames.navigationOf(t.main)
	err := start(before)
	if err == nil {
		err = nav.awaitLoad(ctx, state)
	}
	switch now := t.frames.navigationOf(t.main); {
	case isHalt(err):
		return nil
	case timedOut(err):
		return afterInput(ctx, nav.slowLoad(address))
	case fault.CodeOf(err) == fault.NavigationFailed:
		return err
	case err == nil && now.moves > before.moves && now.unreachable(t.URL()) != nil:
		return now.unreachable(t.URL())
	}
	return afterInput(ctx, err)
}

func (tree *frameTree) navigationOf(f *frame) navigation {
	tree.tab.mu.Lock()
	defer tree.tab.mu.Unlock()
	return f.navigation
}

// awaitLoad waits for the top document, and follows it if it redirects while it loads.
func (nav *Navigator) awaitLoad(ctx context.Context, state LoadState) error {
	t := nav.tab
	n := &t.main.navigation
	for {
		if err := t.untilRunning(ctx, func() bool {
			return n.pending || !n.parsing && (state == DOMContentLoaded || !n.loading)
		}); err != nil {
			return err
		}
		if !t.frames.navigationOf(t.main).pending {
			break
		}
		if err := nav.awaitEnding(ctx, t.main); err != nil {
			return err
		}
	}
	switch state {
	case NetworkIdle0:
		return nav.awaitIdle(ctx, 0)
	case NetworkIdle2:
		return nav.awaitIdle(ctx, 2)
	default:
		return nil
	}
}

func (nav *Navigator) awaitIdle(ctx context.Context, allowed int) error {
	t := nav.tab
	for busy := true; busy; {
		if err := t.untilRunning(ctx, func() bool { return len(t.Network.inFlight) <= allowed }); err != nil {
			return err
		}
		err := t.untilOrAfter(ctx, idleTime, func() bool {
			busy = len(t.Network.inFlight) > allowed
			return busy
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// awaitEnding waits until a frame has no navigation pending.
func (nav *Navigator) awaitEnding(ctx context.Context, f *frame) error {
	t := nav.tab
	n := &f.navigation
	for {
		if err := t.untilRunning(ctx, func() bool { return !n.pending || !n.started }); err != nil {
			return err
		}
		requested := t.frames.navigationOf(f)
		if !requested.pending {
			return nil
		}
		unstarted := func() bool { return n.pending && !n.started && n.begun == requested.begun }
		if err := t.untilOrAfter(ctx, startTimeout, func() bool { return !unstarted() }); err != nil {
			return err
		}
		var stalled bool
		t.locked(func() { stalled = unstarted() })
		if !stalled {
			continue
		}
		// On a busy machine the time alone proves nothing; the page's answer comes after the start.
		if err := t.Scripts.Call(ctx, nil, "nextFrame", nil); err != nil {
			return err
		}
		t.update(func() { n.pending = n.pending && !unstarted() })
	}
}

// awaitArrival waits for the navigation that input began in a frame, and for its page to be usable.
func (nav *Navigator) awaitArrival(ctx context.Context, f *frame, before navigation) error {
	t := nav.tab
	if now := t.frames.navigationOf(f); now.begun == before.begun && now.moves == before.moves {
		return nil
	}
	defer t.spend(&t.stats.App)()
	n := &f.navigation
	for {
		if err := nav.awaitEnding(ctx, f); timedOut(err) {
			return nav.slowLoad(t.frames.navigationOf(f).url)
		} else if err != nil {
			return err
		}
		if t.frames.navigationOf(f).arrived.Equal(before.arrived) {
			return nil
		}
		err := t.untilOrAfter(ctx, parseTimeout, func() bool { return t.halt != nil || n.pending || !n.parsing })
		if err == nil {
			err = t.untilOrAfter(ctx, loadTimeout, func() bool { return t.halt != nil || n.pending || !n.loading })
		}
		if timedOut(err) {
			return nil // The page has arrived, which is all that the step owes.
		}
		if err != nil || !t.frames.navigationOf(f).pending {
			return err
		}
	}
}

// slowLoad explains a navigation that ran out of time. One that has not arrived is stopped, since
// the browser holds back every call to the page meanwhile.
func (nav *Navigator) slowLoad(address string) *fault.Error {
	t := nav.tab
	if t.frames.navigationOf(t.main).pending {
		t.engine.StopLoading()
		return fault.New(fault.StepTimeout, "%s did not answer in time", address).
			WithNext("Check that the server answers, or raise the step's timeout.")
	}
	var loading []string
	t.locked(func() {
		for _, r := range t.Network.inFlight {
			loading = append(loading, "still loading: "+r.URL)
		}
	})
	slices.Sort(loading)
	return fault.New(fault.StepTimeout, "%s did not finish loading in time", address).WithFound(loading[:min(len(loading), 5)]...).
		WithNext(`Raise the step's timeout, or wait for less with waitUntil: "domcontentloaded".`)
}

func unreachable(address string, reason engine.Failure) *fault.Error {
	failure := fault.New(fault.NavigationFailed, "%s cannot be opened: %s", address, reason.Text)
	host := address
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		host = parsed.Host
	}
	switch reason.Kind {
	case engine.ConnectionRefused:
		return failure.WithNext("Nothing listens at %s. Start the app, or correct the URL or --base-url.", host)
	case engine.UnknownHost:
		return failure.WithNext("Check the spelling of %s.", host)
	case engine.BlockedPort:
		return failure.WithNext("Browsers refuse the port of %s. Serve the app on another.", host)
	case engine.Aborted:
		return failure.WithNext("The server answered with no page, or the page went elsewhere first. " +
			"For an address that gives no page, use `request`.")
	case engine.BadCertificate:
		return failure.WithNext("The browser does not trust the certificate of %s. If it is a test server's own, "+
			"set `ignoreCertificateErrors = true` under [origins.%q] in seq.toml.", host, engine.OriginOf(address))
	case engine.BadEncryption:
		return failure.WithNext("The browser does not trust the connection to %s. Check its certificate, or use http.", host)
	default:
		return failure.WithNext("Check that %s is up and can be reached from the browser.", host)
	}
}

// URL returns the address of the top document as last heard of, without asking the page.
func (t *Tab) URL() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.main.url
}

// Status returns the HTTP status of the top document, or 0 if no server has sent one since the last Goto, Reload or Traverse began.
func (t *Tab) Status() int { return t.frames.navigationOf(t.main).status }

// Location asks the page for its address and title. Like Read, it arms Changed.
func (t *Tab) Location(ctx context.Context) (address, title string, err error) {
	var page struct{ URL, Title string }
	err = t.Scripts.Call(ctx, nil, "readLocation", &page)
	if t.frames.navigationOf(t.main).errorPage {
		page.URL = t.URL()
	}
	return page.URL, page.Title, err
}
