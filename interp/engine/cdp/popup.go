package cdp

import (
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
