package cdp

import (
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine/cdp/internal/wire"
)

// newPages is a second session with a launched browser, which attaches to each new page itself and not through its tab.
// Only that way does a popup in a new process wait for our scripts before it runs its own. Such a page prerenders nothing,
// so the tabs that we open do without. Only the read loop uses it.
type newPages struct {
	*wire.Session
	browser *Browser
	// held has the pages that wait until their tab target has told what they are.
	held map[proto.TargetTargetID]*wire.Session
}

func (b *Browser) watchNewPages(link *wire.Session) {
	b.newPages = &newPages{Session: link, browser: b, held: map[proto.TargetTargetID]*wire.Session{}}
	wire.On(link, b.newPages.onAttached)
	wire.On(link, b.onDetached)
	link.Send(autoAttach("page"))
}

func (n *newPages) onAttached(event proto.TargetAttachedToTarget) {
	b, info := n.browser, event.TargetInfo
	page := b.conn.Session(string(event.SessionID))
	b.mu.Lock()
	isPopup := info != nil && b.tabs[info.TargetID] == nil && !b.mayHaveOpened(info)
	b.mu.Unlock()
	if isPopup && event.WaitingForDebugger {
		n.held[info.TargetID] = page
	} else {
		release(n.Session, page)
	}
}

// mayHaveOpened reports whether a new page could be one that NewTab is waiting for.
func (b *Browser) mayHaveOpened(info *proto.TargetTargetInfo) bool {
	return b.opening.Load() > 0 && info.OpenerID == "" && (info.URL == "" || info.URL == "about:blank")
}

// takeOver makes a tab of a page that is held, if that is wanted and it is ours to drive. Else it lets the page go.
func (n *newPages) takeOver(info *proto.TargetTargetInfo, wanted bool) bool {
	page := n.held[info.TargetID]
	if page == nil {
		return false
	}
	delete(n.held, info.TargetID)
	if wanted && n.browser.onPage(page, info, true, nil) {
		return true
	}
	release(n.Session, page)
	return false
}

// tabRequest is a link that was clicked with Control, Shift or the middle button. The browser names no opener for its tab,
// so in the default context only this tells it from one of the person's.
type tabRequest struct {
	from *tab
	at   time.Time
}

// isStale knows a request that the browser has turned down: a tab attaches right after its request.
func (r tabRequest) isStale() bool { return time.Since(r.at) > time.Second }

func (t *tab) noteTabRequest() {
	if t.context.id != "" || !t.context.options.TakesPopupOf(t) {
		return
	}
	b := t.context.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tabRequests = append(slices.DeleteFunc(b.tabRequests, tabRequest.isStale), tabRequest{t, time.Now()})
}

// takeTabRequest returns the context whose link has opened a page, or nil. It needs b.mu.
func (b *Browser) takeTabRequest(info *proto.TargetTargetInfo) *browserContext {
	i := slices.IndexFunc(b.tabRequests, func(r tabRequest) bool { return !r.isStale() && r.from.storageID == info.BrowserContextID })
	if i < 0 || info.URL != "" || info.OpenerID != "" {
		return nil
	}
	owner := b.tabRequests[i].from.context
	b.tabRequests = slices.Delete(b.tabRequests, i, i+1)
	return owner
}
