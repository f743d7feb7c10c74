// Package page drives Chromium, and lets an action pass only on proof that it took effect.
//
// A Browser holds Contexts, each with storage of its own; a Context holds Tabs. Methods take their
// deadline from their context and fail with a *fault.Error. A Tab performs one action at a time.
// docs/delivery.md gives the rules that the actions follow.
package page

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/page/internal/cdp"
	"seq/interp/page/internal/process"
)

// Browser is a link to one Chromium.
type Browser struct {
	conn *cdp.Conn
	// process is nil for a browser that was connected to, which may not share our disk.
	process      *process.Process
	keepsProfile bool
	closing      sync.Once
	closeErr     error
	clipboard    clipboardReader

	mu       sync.Mutex
	contexts map[proto.BrowserBrowserContextID]*Context
	tabs     map[proto.TargetTargetID]*Tab
	// invited holds the tabs outside our own contexts that are being attached to.
	invited map[proto.TargetTargetID]*Context
	// workers holds the owner of each shared and service worker.
	workers map[proto.TargetSessionID]*Context
}

func newBrowser(transport Transport) *Browser {
	return &Browser{
		conn:     cdp.NewConn(transport),
		contexts: map[proto.BrowserBrowserContextID]*Context{},
		tabs:     map[proto.TargetTargetID]*Tab{},
		invited:  map[proto.TargetTargetID]*Context{},
		workers:  map[proto.TargetSessionID]*Context{},
	}
}

// watchTargets has every new tab and worker stop before its first script, so that it can be set up.
func (b *Browser) watchTargets(ctx context.Context) error {
	root := b.conn.Root()
	cdp.On(root, b.onAttached)
	cdp.On(root, b.onDetached)
	attaching := root.Send(autoAttach("page", sharedWorker, serviceWorker))
	return attaching.Wait(ctx, nil)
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
	link := b.conn.Session(string(event.SessionID))
	info := event.TargetInfo
	if info != nil && (info.Type == sharedWorker || info.Type == serviceWorker) {
		if !b.onWorkerAttached(link, info) {
			b.release(link)
		}
		return
	}
	owner, opener := b.ownerOf(info)
	if owner == nil {
		b.release(link)
		return
	}
	tab := newTab(owner, link, event.TargetInfo, opener)
	b.mu.Lock()
	b.tabs[tab.id] = tab
	b.mu.Unlock()
	// The blank page of a tab that we made is about to be left; its scripts can wait until needed.
	tab.setUp(tab.top, opener != nil || !event.WaitingForDebugger)
	owner.add(tab)
}

// release lets a target run without us.
func (b *Browser) release(link *cdp.Session) {
	link.Send(proto.RuntimeRunIfWaitingForDebugger{})
	b.conn.Root().Send(proto.TargetDetachFromTarget{SessionID: link.ID()})
}

// ownerOf returns the context that a new tab belongs to, or nil if the tab is not ours to drive.
func (b *Browser) ownerOf(info *proto.TargetTargetInfo) (owner *Context, opener *Tab) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if info == nil || b.tabs[info.TargetID] != nil {
		return nil, nil
	}
	opener = b.tabs[info.OpenerID]
	switch {
	case b.invited[info.TargetID] != nil:
		return b.invited[info.TargetID], opener
	case opener != nil && opener.opensForThePerson():
		return nil, nil
	case opener != nil:
		return opener.context, opener
	}
	return b.contexts[info.BrowserContextID], nil
}

func (b *Browser) onDetached(event proto.TargetDetachedFromTarget) {
	b.mu.Lock()
	var gone *Tab
	for id, tab := range b.tabs {
		if tab.top.ID() == event.SessionID {
			gone = tab
			delete(b.tabs, id)
		}
	}
	workersOwner := b.workers[event.SessionID]
	delete(b.workers, event.SessionID)
	b.mu.Unlock()
	if workersOwner != nil {
		workersOwner.dropWorkers(event.SessionID)
	}
	if gone != nil {
		gone.end(errTabClosed)
		for _, s := range gone.allSessions() {
			gone.context.dropWorkers(s.ID())
		}
		gone.context.remove(gone)
	}
	b.conn.Session(string(event.SessionID)).End(errTabClosed)
}

// call sends a request to the browser itself and waits for the reply.
func (b *Browser) call(ctx context.Context, request proto.Request, result any) error {
	return explain(ctx, b.conn.Root().Send(request).Wait(ctx, result))
}

// Version returns the browser's name and version. It also shows that the browser still answers.
func (b *Browser) Version(ctx context.Context) (string, error) {
	var version proto.BrowserGetVersionResult
	err := b.call(ctx, proto.BrowserGetVersion{}, &version)
	return version.Product, err
}

// Lost is closed when the link to the browser has ended.
func (b *Browser) Lost() <-chan struct{} { return b.conn.Lost() }

// PID is the process id of a launched browser, and 0 for one that was connected to.
func (b *Browser) PID() int {
	if b.process == nil {
		return 0
	}
	return b.process.PID()
}

// Executable is the program of a launched browser, and "" for one that was connected to.
func (b *Browser) Executable() string {
	if b.process == nil {
		return ""
	}
	return b.process.Executable()
}

// Close ends the link. A launched browser is ended too, and its temporary files are removed.
func (b *Browser) Close() error {
	b.closing.Do(func() {
		if b.keepsProfile {
			b.quitInOrder()
		}
		b.conn.Close()
		if b.process != nil {
			b.closeErr = b.process.Kill()
		}
	})
	return b.closeErr
}

// quitInOrder gives the browser time to write its cookies and storage to the profile.
func (b *Browser) quitInOrder() {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := b.conn.Root().Send(proto.BrowserClose{}).Wait(ctx, nil); err != nil && !errors.Is(err, cdp.ErrLinkLost) {
		return
	}
	select {
	case <-b.process.Exited():
	case <-ctx.Done():
	}
}
