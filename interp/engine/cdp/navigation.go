package cdp

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// navigationStarted is Page.frameStartedNavigating, which lib/proto lacks.
type navigationStarted struct {
	FrameID                       engine.FrameID
	LoaderID, URL, NavigationType string
}

func (navigationStarted) ProtoEvent() string { return "Page.frameStartedNavigating" }

func (s *session) watchNavigations() {
	t := s.tab
	wire.On(s.Session, func(event proto.PageFrameRequestedNavigation) {
		switch event.Disposition {
		case proto.PageClientNavigationDispositionCurrentTab:
			t.emit(engine.NavigationRequested{Frame: engine.FrameID(event.FrameID), URL: event.URL})
		case proto.PageClientNavigationDispositionNewTab, proto.PageClientNavigationDispositionNewWindow:
			t.noteTabRequest()
		}
	})
	wire.On(s.Session, func(event navigationStarted) {
		kind := event.NavigationType
		t.emit(engine.NavigationStarted{Frame: event.FrameID, ID: event.LoaderID, URL: event.URL, Kind: engine.NavigationKind{
			Reload: strings.HasPrefix(kind, "reload"), InHistory: strings.HasPrefix(kind, "history"),
			WithinDocument: kind == "sameDocument" || kind == "historySameDocument",
		}})
	})
	wire.On(s.Session, func(event proto.PageFrameStartedLoading) {
		t.emit(engine.NavigationProgressed{Frame: engine.FrameID(event.FrameID), Stage: engine.Fetching})
	})
	// The browser holds a call back during a navigation.
	confirm := func() engine.Wait { return all([]*wire.Call{s.Send(proto.PageGetFrameTree{})}) }
	wire.On(s.Session, func(event proto.PageFrameStoppedLoading) {
		t.emit(engine.NavigationProgressed{Frame: engine.FrameID(event.FrameID), Stage: engine.Stopped, Confirm: confirm})
	})
	wire.On(s.Session, s.onCommit)
	wire.On(s.Session, func(event proto.PageNavigatedWithinDocument) {
		if engine.FrameID(event.FrameID) == s.frame {
			s.prerender.document.URL = event.URL
		}
		t.emit(engine.NavigatedWithin{Frame: engine.FrameID(event.FrameID), URL: event.URL})
	})
	if s.isTop() {
		wire.On(s.Session, func(proto.PageDomContentEventFired) { s.onProgress(engine.Parsed) })
		wire.On(s.Session, func(proto.PageLoadEventFired) { s.onProgress(engine.Loaded) })
	}
}

func (s *session) onProgress(stage engine.Stage) {
	if s.isShown() {
		s.tab.emit(engine.NavigationProgressed{Frame: s.frame, Stage: stage})
	} else {
		s.prerender.stages = append(s.prerender.stages, stage)
	}
}

func (s *session) onCommit(event proto.PageFrameNavigated) {
	t := s.tab
	document := event.Frame
	if document == nil {
		return
	}
	t.context.residue.noteDocument(document.URL)
	id := engine.FrameID(document.ID)
	t.mu.Lock()
	if f := t.frames[id]; f != nil {
		f.url = cmp.Or(document.UnreachableURL, document.URL)
		t.dropFramesIn(id)
	}
	t.mu.Unlock()
	committed := engine.NavigationCommitted{
		Frame: id, ID: string(document.LoaderID), URL: document.URL + document.URLFragment, Unreachable: document.UnreachableURL,
		Restored: event.Type == proto.PageNavigationTypeBackForwardCacheRestore,
	}
	if id == s.frame && !s.isShown() {
		s.prerender.document, s.prerender.stages = committed, nil
	}
	t.emit(committed)
}

func (t *tab) Navigate(ctx context.Context, address string) (engine.Navigation, error) {
	var reply struct {
		LoaderID, ErrorText string
		IsDownload          bool
	}
	if err := t.top().Call(ctx, proto.PageNavigate{URL: address}, &reply); err != nil {
		return engine.Navigation{}, err
	}
	navigation := engine.Navigation{ID: reply.LoaderID, IsDownload: reply.IsDownload, Failure: failureOf(reply.ErrorText)}
	if reply.ErrorText == "" || reply.IsDownload {
		return navigation, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if navigation.Failure.Kind == engine.Aborted && t.refused.FailedAt != "" {
		navigation = t.refused
	}
	t.refused = engine.Navigation{}
	return navigation, nil
}

func (s *session) onBadCertificate(event proto.SecurityCertificateError) {
	t := s.tab
	t.context.residue.note("a certificate was bad")
	action, address := proto.SecurityCertificateErrorActionContinue, event.RequestURL
	if !t.context.options.AcceptsCertificate(address) {
		action = proto.SecurityCertificateErrorActionCancel
		failure := failureOf("net::" + strings.TrimPrefix(event.ErrorType, "net::"))
		t.mu.Lock()
		t.refused = engine.Navigation{Failure: failure, FailedAt: address}
		t.mu.Unlock()
		t.emit(engine.ConsoleMessage{Level: "error", Text: "Failed to load " + address + ": " + failure.Text, URL: address})
	}
	s.Send(proto.SecurityHandleCertificateError{EventID: event.EventID, Action: action})
}

// failureOf sorts one of Chromium's network errors.
func failureOf(text string) engine.Failure {
	failure := engine.Failure{Text: text}
	switch name := strings.TrimPrefix(text, "net::ERR_"); {
	case name == "CONNECTION_REFUSED":
		failure.Kind = engine.ConnectionRefused
	case name == "NAME_NOT_RESOLVED":
		failure.Kind = engine.UnknownHost
	case name == "UNSAFE_PORT":
		failure.Kind = engine.BlockedPort
	case name == "ABORTED":
		failure.Kind = engine.Aborted
	case strings.HasPrefix(name, "CERT_"):
		failure.Kind = engine.BadCertificate
	case strings.HasPrefix(name, "SSL_"):
		failure.Kind = engine.BadEncryption
	// These are an error status with no body and, in a full browser, a 401 that was given no password.
	case name == "HTTP_RESPONSE_CODE_FAILURE", name == "INVALID_AUTH_CREDENTIALS":
		failure.Kind = engine.ErrorStatus
	}
	return failure
}

func (t *tab) Reload(ctx context.Context, ignoreCache bool) error {
	return t.top().Call(ctx, proto.PageReload{IgnoreCache: ignoreCache}, nil)
}

func (t *tab) History(ctx context.Context, by int) (*engine.HistoryEntry, error) {
	var history proto.PageGetNavigationHistoryResult
	if err := t.top().Call(ctx, proto.PageGetNavigationHistory{}, &history); err != nil {
		return nil, err
	}
	index := history.CurrentIndex + by
	// The blank page that a tab opens with is not one that a person could go back to.
	if index < 0 || index >= len(history.Entries) || index == 0 && history.Entries[0].URL == "about:blank" {
		return nil, nil
	}
	entry := history.Entries[index]
	return &engine.HistoryEntry{URL: entry.URL, Go: func(ctx context.Context) error {
		return t.top().Call(ctx, proto.PageNavigateToHistoryEntry{EntryID: entry.ID}, nil)
	}}, nil
}

func (t *tab) StopLoading() { t.top().Send(proto.PageStopLoading{}) }
