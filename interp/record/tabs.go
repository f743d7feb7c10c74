package record

import (
	"net/url"
	"strconv"

	"seq/interp/page"
)

// tabState is what the recorder knows of a tab.
type tabState struct {
	name string
	// history holds the addresses that a replay will have visited, and at is the current one's place.
	history []string
	at      int
	// opening is set on a popup until its first page, which its opener chose, has arrived.
	opening bool
	// traversing is set when the page has asked to move in the history.
	traversing bool
	// movedUnseen is set when the tab has navigated during a pause.
	movedUnseen bool
}

func (t *tabState) url() string { return t.history[t.at] }

func (r *recorder) openTab(tab *page.Tab) Event {
	kind, name := kindPopup, "popup"
	if tab.Opener() == nil {
		kind, name = kindOpenTab, "tab"
	} else if r.tabs[tab.Opener()] == nil {
		return Event{}
	}
	r.named++
	if r.named > 1 {
		name += "-" + strconv.Itoa(r.named)
	}
	r.tabs[tab] = &tabState{name: name, history: []string{"about:blank"}, opening: kind == kindPopup}
	return Event{Kind: kind, Tab: name}
}

// navigate notes an arrival, and returns the event that repeats or checks it.
func (t *tabState) navigate(n page.ObservedNavigation) Event {
	address, err := url.Parse(n.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" && address.Scheme != "file" {
		return Event{}
	}
	before, _ := url.Parse(t.url())
	byPage := n.ByPage || t.opening || t.traversing && n.InHistory
	t.opening, t.traversing = false, false
	kind := t.move(n)
	switch {
	case !byPage:
		return Event{Kind: kind, Value: n.URL}
	case before != nil && before.Host == address.Host && before.Path == address.Path:
		return Event{}
	}
	address.RawQuery, address.Fragment = "", ""
	return Event{Kind: kindArrive, Value: address.String()}
}

// move follows a navigation in the history, and returns the step by which a person makes it.
func (t *tabState) move(n page.ObservedNavigation) Kind {
	switch {
	case n.Reload:
		t.history[t.at] = n.URL
		return kindReload
	case n.InHistory && t.at > 0 && t.history[t.at-1] == n.URL:
		t.at--
		return kindBack
	case n.InHistory && t.at+1 < len(t.history) && t.history[t.at+1] == n.URL:
		t.at++
		return kindForward
	case n.URL != t.url():
		t.at++
		t.history = append(t.history[:t.at], n.URL)
	}
	return kindGoto
}
