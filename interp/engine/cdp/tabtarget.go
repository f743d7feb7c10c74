package cdp

import (
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// tabTarget is the link to the target of type "tab" that holds a page, and the pages that are prerendered to take its place.
// Chromium prerenders only for a driver that attaches this way. Only the read loop changes it.
type tabTarget struct {
	*wire.Session
	browser *Browser
	id      proto.TargetTargetID
	// isNew says that it was held before its first script.
	isNew bool
	// tab is nil until its page has attached, and for a page that is not ours.
	tab *tab
	// isHidden is set while it only serves a prerender for a new tab. Its pages wait in hiddenPages.
	isHidden    bool
	hiddenPages []proto.TargetAttachedToTarget
}

func (b *Browser) onTabTarget(link *wire.Session, event proto.TargetAttachedToTarget) {
	tt := &tabTarget{Session: link, browser: b, id: event.TargetInfo.TargetID, isNew: event.WaitingForDebugger}
	b.newestTarget = tt
	wire.On(link, tt.onAttached)
	wire.On(link, tt.onDetached)
	wire.On(link, tt.onChanged)
	link.Send(autoAttach(""))
}

func (tt *tabTarget) onAttached(event proto.TargetAttachedToTarget) {
	b, info := tt.browser, event.TargetInfo
	link := b.conn.Session(string(event.SessionID))
	switch {
	case info == nil:
	case b.newPages.takeOver(info, !tt.isHidden):
		release(b.conn.Root(), tt.Session)
	case tt.isHidden:
		tt.hiddenPages = append(tt.hiddenPages, event)
	case tt.tab != nil:
		tt.tab.onPrerender(link, event)
	case info.Subtype != "":
		link.Send(proto.RuntimeRunIfWaitingForDebugger{})
	// The browser's own pages have tab targets too. A full browser calls the blank page of a hidden tab "other".
	case (info.Type == "page" || info.OpenerID != "") && b.onPage(link, info, tt.isNew, tt):
		tt.Send(proto.RuntimeRunIfWaitingForDebugger{})
	default:
		link.Send(proto.RuntimeRunIfWaitingForDebugger{})
		release(b.conn.Root(), tt.Session)
	}
}

// onDetached is for a page that has gone. The one that is shown goes either with its tab, or to make way for a prerendered one.
func (tt *tabTarget) onDetached(event proto.TargetDetachedFromTarget) {
	t := tt.tab
	switch {
	case t == nil:
		isGone := func(page proto.TargetAttachedToTarget) bool { return page.SessionID == event.SessionID }
		tt.hiddenPages = slices.DeleteFunc(tt.hiddenPages, isGone)
		tt.browser.conn.Session(string(event.SessionID)).End(engine.ErrTabClosed)
	case t.top().ID() == event.SessionID && len(t.prerenders()) == 0:
		tt.browser.dropTab(t)
	default:
		t.dropPage(event.SessionID)
	}
}

func (tt *tabTarget) onChanged(event proto.TargetTargetInfoChanged) {
	info := event.TargetInfo
	if tt.tab == nil || info == nil || info.Subtype != "" {
		return
	}
	for _, s := range tt.tab.prerenders() {
		if s.frame == engine.FrameID(info.TargetID) {
			tt.tab.show(s)
		}
	}
}

// reveal makes a popup of a tab that the browser had prepared.
func (tt *tabTarget) reveal() {
	pages := tt.hiddenPages
	tt.isHidden, tt.hiddenPages = false, nil
	for _, isPrerender := range []bool{false, true} {
		for _, event := range pages {
			if (event.TargetInfo.Subtype != "") == isPrerender {
				tt.onAttached(event)
			}
		}
	}
}
