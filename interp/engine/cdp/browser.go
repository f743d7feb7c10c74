// Package cdp is the engine for Chromium, over the Chrome DevTools Protocol. It launches, finds and connects
// to browsers, keeps the sessions of their tabs, frames and workers, and turns their messages into events.
package cdp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/engine/internal/link"
)

// The optional parts of an engine, all of which Chromium has.
var (
	_ interface {
		engine.Browser
		engine.TabLister
	} = (*Browser)(nil)
	_ interface {
		engine.Router
		engine.BodyKeeper
		engine.Emulator
		engine.Auditor
		engine.Attacher
		engine.Recycler
	} = (*browserContext)(nil)
	_ interface {
		engine.CookieJar
		engine.Cleaner
		engine.DatabaseDeleter
		engine.Printer
		engine.Profiler
		engine.Debuggable
	} = (*tab)(nil)
	_ engine.NodeInspector = (*world)(nil)
	_ engine.BodyStore     = (*source)(nil)
)

// Browser is a link to one Chromium. Package engine describes its methods, and those of its parts.
type Browser struct {
	link.Browser
	conn *wire.Conn
	// isFull is set for a browser that we launched, unless it is the headless shell.
	isFull bool
	// promptsForPasswords is set if it would ask a person where there is none.
	promptsForPasswords bool
	// newPages is nil for a browser that was connected to.
	newPages *newPages
	// opening counts the calls of NewTab that are under way.
	opening atomic.Int32
	// newestTarget and refused, the top frames of prerenders that must not load, are the read loop's.
	newestTarget *tabTarget
	refused      map[engine.FrameID]bool

	mu       sync.Mutex
	contexts map[proto.BrowserBrowserContextID]*browserContext
	// tabs holds each by the page that it shows.
	tabs map[proto.TargetTargetID]*tab
	// attaching holds the tabs outside our own contexts that are being attached to.
	attaching map[proto.TargetTargetID]*browserContext
	// workers holds the owner of each shared and service worker.
	workers map[proto.TargetSessionID]*browserContext
	// guarded holds the contexts for which documents are held.
	guarded map[*browserContext]bool
	// tabRequests holds the links that have asked for a new tab, until it comes.
	tabRequests []tabRequest
}

func newBrowser(transport engine.Transport) *Browser {
	conn := wire.NewConn(transport)
	return &Browser{
		Browser:   link.Browser{Link: conn.Conn},
		conn:      conn,
		contexts:  map[proto.BrowserBrowserContextID]*browserContext{},
		tabs:      map[proto.TargetTargetID]*tab{},
		attaching: map[proto.TargetTargetID]*browserContext{},
		workers:   map[proto.TargetSessionID]*browserContext{},
		guarded:   map[*browserContext]bool{},
		refused:   map[engine.FrameID]bool{},
	}
}

// watchTargets has every new tab and worker stop before its first script, so that it can be set up.
func (b *Browser) watchTargets(ctx context.Context) error {
	root := b.conn.Root()
	wire.On(root, b.onAttached)
	wire.On(root, b.onDetached)
	wire.OnRaw(root, "Fetch.requestPaused", b.onDocumentHeld)
	tabType := "tab"
	if b.IsShared() {
		// Without our switches, a prerendered page is fetched in a way that nothing can intercept. This keeps it from being run.
		tabType = "page"
	} else {
		root.Send(proto.TargetAttachToBrowserTarget{})
	}
	if b.isFull {
		b.holdDocuments(true)
	}
	return root.Call(ctx, autoAttach(tabType, sharedWorker, serviceWorker), nil)
}

// autoAttach asks for the new targets of those types, each held before its first script.
func autoAttach(targetTypes ...string) proto.TargetSetAutoAttach {
	request := proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}
	for _, targetType := range targetTypes {
		request.Filter = append(request.Filter, &proto.TargetFilterEntry{Type: targetType})
	}
	return request
}

func (b *Browser) onAttached(event proto.TargetAttachedToTarget) {
	target := b.conn.Session(string(event.SessionID))
	info := event.TargetInfo
	if info != nil && (info.Type == sharedWorker || info.Type == serviceWorker) {
		if !b.onWorkerAttached(target, info) {
			release(b.conn.Root(), target)
		}
		return
	}
	switch {
	case info != nil && info.Type == "browser":
		b.watchNewPages(target)
	case info != nil && info.Type == "tab":
		b.onTabTarget(target, event)
	case !b.onPage(target, info, event.WaitingForDebugger, nil):
		release(b.conn.Root(), target)
	}
}

// onPage makes a tab of a page, and reports false if it is not ours to drive. The target may be nil.
func (b *Browser) onPage(page *wire.Session, info *proto.TargetTargetInfo, isNew bool, target *tabTarget) bool {
	owner, opener := b.ownerOf(info, target)
	if owner == nil {
		return false
	}
	t := newTab(owner, page, info, opener != nil)
	if target != nil {
		t.target, target.tab = target, t
	}
	b.mu.Lock()
	b.tabs[t.id] = t
	b.mu.Unlock()
	// The blank page of a tab that we made is about to be left; its scripts can wait until needed.
	outer, _ := t.outermost()
	t.top().setUp(t.isPopup || !isNew && outer != owner.keptTab)
	opened := engine.TabOpened{Main: t.top().frame, URL: info.URL}
	if opener != nil {
		opened.Opener = opener
	}
	owner.add(t, opened)
	return true
}

// release lets a target run without us. parent is the session that attached to it.
func release(parent, target *wire.Session) {
	target.Send(proto.RuntimeRunIfWaitingForDebugger{})
	parent.Send(proto.TargetDetachFromTarget{SessionID: target.ID()})
}

// ownerOf returns the context that a new tab belongs to, or nil if the tab is not ours to drive.
func (b *Browser) ownerOf(info *proto.TargetTargetInfo, target *tabTarget) (owner *browserContext, opener *tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if info == nil || b.tabs[info.TargetID] != nil {
		return nil, nil
	}
	opener = b.tabs[info.OpenerID]
	switch {
	case b.attaching[info.TargetID] != nil:
		return b.attaching[info.TargetID], opener
	case target != nil && b.attaching[target.id] != nil:
		return b.attaching[target.id], opener
	case opener == nil && b.contexts[info.BrowserContextID] == nil:
		return b.takeTabRequest(info), nil
	case opener == nil:
		return b.contexts[info.BrowserContextID], nil
	case opener.context.options.TakesPopupOf(opener):
		return opener.context, opener
	}
	return nil, nil
}

func (b *Browser) onDetached(event proto.TargetDetachedFromTarget) {
	b.mu.Lock()
	var gone *tab
	for _, t := range b.tabs {
		if _, outer := t.outermost(); outer == event.SessionID {
			gone = t
		}
	}
	workersOwner := b.workers[event.SessionID]
	delete(b.workers, event.SessionID)
	b.mu.Unlock()
	if workersOwner != nil {
		workersOwner.dropWorkers(event.SessionID)
	}
	if gone != nil {
		b.dropTab(gone)
	}
	b.conn.Session(string(event.SessionID)).End(engine.ErrTabClosed)
}

func (b *Browser) dropTab(t *tab) {
	b.mu.Lock()
	delete(b.tabs, proto.TargetTargetID(t.top().frame))
	b.mu.Unlock()
	t.end(engine.ErrTabClosed)
	for _, s := range t.allSessions() {
		t.context.dropWorkers(s.ID())
	}
	t.context.remove(t)
}

// Version returns the browser's name and version.
func (b *Browser) Version(ctx context.Context) (string, error) {
	var version proto.BrowserGetVersionResult
	err := b.conn.Root().Call(ctx, proto.BrowserGetVersion{}, &version)
	return version.Product, err
}

// OpenTabs lists all the browser's tabs.
func (b *Browser) OpenTabs(ctx context.Context) ([]engine.OpenTab, error) {
	var targets proto.TargetGetTargetsResult
	var made proto.TargetGetBrowserContextsResult
	root := b.conn.Root()
	err := cmp.Or(root.Call(ctx, proto.TargetGetTargets{}, &targets), root.Call(ctx, proto.TargetGetBrowserContexts{}, &made))
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	tabs := []engine.OpenTab{}
	for _, info := range targets.TargetInfos {
		if info.Type == "page" && info.Subtype == "" {
			tabs = append(tabs, engine.OpenTab{
				ID: string(info.TargetID), URL: info.URL, Title: info.Title,
				Private: slices.Contains(made.BrowserContextIDs, info.BrowserContextID), Driven: b.tabs[info.TargetID] != nil,
			})
		}
	}
	return tabs, nil
}

func (b *Browser) quitInOrder() {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := b.conn.Root().Call(ctx, proto.BrowserClose{}, nil); err != nil && !errors.Is(err, engine.ErrLinkLost) {
		return
	}
	select {
	case <-b.Process.Exited():
	case <-ctx.Done():
	}
}
