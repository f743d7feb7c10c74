package bidi

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"seq/interp/engine"
	"seq/interp/internal/bounded"
)

// navigation is where a frame stands between documents.
type navigation struct {
	// id and url are those of the newest one that started, and pending is set until it has ended.
	id, url string
	pending bool
	// kind is what the driver has asked of the next one.
	kind engine.NavigationKind
	// document is the id of the one that brought the current document, and committed holds the last few such.
	document  string
	committed []string
	// isDownload is set once the newest one has an answer that is no page.
	isDownload bool
}

type navigationEvent struct{ Navigation, URL string }

func (f *frame) progress(stage engine.Stage) {
	f.tab.emit(engine.NavigationProgressed{Frame: f.id, Stage: stage})
}

func (f *frame) onNavigationRequested(address string) {
	var started bool
	f.tab.browser.locked(func() { started = f.navigation.pending && f.navigation.url == address })
	if !started {
		f.tab.emit(engine.NavigationRequested{Frame: f.id, URL: address})
	}
}

func (f *frame) onNavigationStarted(event navigationEvent) {
	started := engine.NavigationStarted{Frame: f.id, ID: event.Navigation, URL: event.URL}
	f.tab.browser.locked(func() {
		n := &f.navigation
		started.Kind, n.kind = n.kind, engine.NavigationKind{}
		n.id, n.url, n.pending, n.isDownload = event.Navigation, event.URL, true, false
	})
	f.tab.emit(started)
}

func (f *frame) onNavigationFailed(event navigationEvent) { f.endNavigation(event.Navigation) }

// endNavigation ends a navigation that brought no document, unless another has taken its place.
func (f *frame) endNavigation(id string) {
	var ends bool
	f.tab.browser.locked(func() {
		ends = f.navigation.pending && f.navigation.id == id
		f.navigation.pending = f.navigation.pending && !ends
	})
	if ends {
		f.progress(engine.Ended)
	}
}

func (f *frame) onCommit(event navigationEvent) {
	const remembered = 8
	t := f.tab
	if strings.HasPrefix(event.URL, "about:tabcrashed") && f == t.main {
		t.end(engine.ErrTabCrashed)
		return
	}
	t.browser.locked(func() {
		n := &f.navigation
		n.pending, n.isDownload, n.document = false, false, event.Navigation
		if f == t.main {
			t.input.source, t.input.target = nil, nil
		}
		n.committed = bounded.Append(n.committed, event.Navigation, remembered, nil)
	})
	t.browser.forget(func(other *frame) bool { return other.isInside(f) }, engine.ErrReplaced)
	committed := engine.NavigationCommitted{Frame: f.id, ID: event.Navigation, URL: event.URL, Unreachable: wantedBy(event.URL)}
	t.emit(committed)
	if committed.Unreachable != "" {
		f.progress(engine.Loaded) // An error page may have no load event.
	}
}

// wantedBy gives the address that one of Firefox's error pages stands for, or "" for any other page.
func wantedBy(address string) string {
	page, query, _ := strings.Cut(address, "?")
	if !slices.Contains([]string{"about:neterror", "about:certerror", "about:blocked", "about:httpsonlyerror"}, page) {
		return ""
	}
	fields, _ := url.ParseQuery(query) // It gives all the fields that it can read.
	return cmp.Or(fields.Get("u"), address)
}

func (f *frame) onMoveWithin(event navigationEvent) {
	f.tab.emit(engine.NavigatedWithin{Frame: f.id, URL: event.URL})
}

func (f *frame) onParsed(navigationEvent) { f.progress(engine.Parsed) }

func (f *frame) onLoaded(navigationEvent) {
	t := f.tab
	var skipped bool
	t.browser.locked(func() {
		skipped = f == t.main && t.skipsCache
		t.skipsCache = t.skipsCache && !skipped
	})
	if skipped {
		t.setCache("default")
	}
	f.progress(engine.Loaded)
}

func (t *tab) Navigate(ctx context.Context, address string) (engine.Navigation, error) {
	var reply navigationEvent
	err := t.send("browsingContext.navigate", params{"url": address, "wait": "none"}).Wait(ctx, &reply)
	var now navigation
	var untrusted engine.Navigation
	t.browser.locked(func() {
		now, untrusted, t.refused = t.main.navigation, t.refused, engine.Navigation{}
		now.committed = slices.Clone(now.committed)
	})
	refused, isRefused := errors.AsType[*refusal](err)
	switch {
	case isRefused && untrusted.FailedAt != "":
		return untrusted, nil
	case isRefused && refused.code == "unknown error" && now.isDownload:
		return engine.Navigation{IsDownload: true}, nil
	case isRefused && refused.code == "unknown error":
		return engine.Navigation{Failure: failureOf(strings.TrimPrefix(refused.message, "Error: "))}, nil
	case err != nil:
		return engine.Navigation{}, err
	case slices.Contains(now.committed, reply.Navigation):
		return engine.Navigation{ID: reply.Navigation}, nil
	case now.id == reply.Navigation:
		t.main.endNavigation(reply.Navigation)
	default:
		t.main.onMoveWithin(reply)
	}
	return engine.Navigation{}, nil
}

// failureOf sorts one of Firefox's network errors, by its own name or by that of its error page.
func failureOf(text string) engine.Failure {
	failure := engine.Failure{Text: text}
	has := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
	}
	switch {
	case has("CONNECTION_REFUSED", "connectionFailure"):
		failure.Kind = engine.ConnectionRefused
	case has("UNKNOWN_HOST", "dnsNotFound"):
		failure.Kind = engine.UnknownHost
	case has("PORT_ACCESS_NOT_ALLOWED", "deniedPortAccess"):
		failure.Kind = engine.BlockedPort
	case has("NS_BINDING_ABORTED", "interrupted"):
		failure.Kind = engine.Aborted
	case has("CERT", "ISSUER", "PKIX", "nssBadCert"):
		failure.Kind = engine.BadCertificate
	case has("SSL_", "SEC_ERROR", "MODULE_SECURITY", "nssFailure"):
		failure.Kind = engine.BadEncryption
	case has("ERROR_RESPONSE", "EMPTY_RESPONSE", "httpErrorPage", "serverError"):
		failure.Kind = engine.ErrorStatus
	}
	return failure
}

func (t *tab) setCache(behavior string) engine.Wait {
	return all(t.browser.send("network.setCacheBehavior", params{"cacheBehavior": behavior, "contexts": []engine.FrameID{t.main.id}}))
}

// Reload leaves a failure to the events, which tell of the error page.
func (t *tab) Reload(ctx context.Context, ignoreCache bool) error {
	t.browser.locked(func() {
		t.main.navigation.kind = engine.NavigationKind{Reload: true}
		t.skipsCache = ignoreCache && !t.browser.skipsCache
	})
	if ignoreCache {
		t.setCache("bypass")
	}
	if err := t.send("browsingContext.reload", params{"wait": "none"}).Wait(ctx, nil); !refusedAs(err, "unknown error") {
		return err
	}
	return nil
}

// History cannot list the entries, so it is Go that finds none.
func (t *tab) History(_ context.Context, by int) (*engine.HistoryEntry, error) {
	return &engine.HistoryEntry{URL: "the page in the history", Go: func(ctx context.Context) error {
		t.browser.locked(func() { t.main.navigation.kind = engine.NavigationKind{InHistory: true} })
		err := t.send("browsingContext.traverseHistory", params{"delta": by}).Wait(ctx, nil)
		if refusedAs(err, "no such history entry") {
			return engine.ErrNoEntry
		}
		return err
	}}, nil
}

func (t *tab) StopLoading() {
	var id string
	t.browser.locked(func() { id = t.main.navigation.id })
	t.main.callInSandbox(`() => window.stop()`)
	t.main.endNavigation(id)
}
