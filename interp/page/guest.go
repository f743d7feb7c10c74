package page

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
)

// OpenTab describes a tab of the browser, whoever has it.
type OpenTab struct {
	ID    string `json:"id"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Private is set for a tab in a context that some driver made, and Driven for one that this link drives.
	Private bool `json:"private"`
	Driven  bool `json:"-"`
}

// IsShared reports whether the browser was connected to, and so may be somebody's.
func (b *Browser) IsShared() bool { return b.process == nil }

// OpenTabs lists all the browser's tabs, and touches none.
func (b *Browser) OpenTabs(ctx context.Context) ([]OpenTab, error) {
	var targets proto.TargetGetTargetsResult
	var made proto.TargetGetBrowserContextsResult
	if err := errors.Join(b.call(ctx, proto.TargetGetTargets{}, &targets), b.call(ctx, proto.TargetGetBrowserContexts{}, &made)); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	tabs := []OpenTab{}
	for _, info := range targets.TargetInfos {
		if info.Type == "page" && info.Subtype == "" {
			tabs = append(tabs, OpenTab{
				ID: string(info.TargetID), URL: info.URL, Title: info.Title,
				Private: slices.Contains(made.BrowserContextIDs, info.BrowserContextID), Driven: b.tabs[info.TargetID] != nil,
			})
		}
	}
	return tabs, nil
}

// Adopt makes a person's tab part of c, where it sits. Closing it only lets go of it.
func (c *Context) Adopt(ctx context.Context, id string) (*Tab, error) {
	tab, err := c.attach(ctx, proto.TargetTargetID(id))
	if err != nil {
		return nil, err
	}
	tab.locked(func() { tab.adopted = true })
	// The frames that are there already were never announced. Those from other sites attach during their parent's set-up.
	for seen := map[*session]bool{}; ; {
		fresh := slices.DeleteFunc(tab.allSessions(), func(s *session) bool { return seen[s] })
		if len(fresh) == 0 {
			return tab, nil
		}
		for _, s := range fresh {
			var listed proto.PageGetFrameTreeResult
			if err := tab.call(ctx, s, proto.PageGetFrameTree{}, &listed); err != nil && !isReplaced(err) {
				return nil, err
			}
			seen[s] = true
			tab.update(func() { tab.noteFrames(s, listed.FrameTree) })
		}
	}
}

// noteFrames needs t.mu.
func (t *Tab) noteFrames(s *session, tree *proto.PageFrameTree) {
	if tree == nil || tree.Frame == nil {
		return
	}
	f := t.frameByID(tree.Frame.ID, s)
	f.url = tree.Frame.URL + tree.Frame.URLFragment
	if f.parent == nil {
		f.parent = t.frames[tree.Frame.ParentID]
	}
	for _, child := range tree.ChildFrames {
		t.noteFrames(s, child)
	}
}

// ownership says whose a tab is. Tab.mu guards it.
type ownership struct {
	adopted bool
	// actedAt is when we last acted on the tab.
	actedAt time.Time
}

// IsAdopted reports whether the tab is a person's.
func (t *Tab) IsAdopted() (adopted bool) {
	t.locked(func() { adopted = t.adopted })
	return adopted
}

// opensForThePerson reports whether a popup of this tab is the person's doing: the tab is theirs, and we have not just acted on it.
func (t *Tab) opensForThePerson() (theirs bool) {
	const ourDoing = 5 * time.Second
	t.locked(func() { theirs = t.adopted && time.Since(t.actedAt) > ourDoing })
	return theirs
}

// letGo takes our scripts out of an adopted tab and detaches from it, which ends its mocks and emulation.
func (t *Tab) letGo(ctx context.Context) error {
	const patience = time.Second
	worlds := t.scriptedWorlds()
	t.locked(func() {
		if t.main.isolated != nil {
			worlds = append(worlds, t.main.isolated)
		}
	})
	retiring, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, w := range worlds {
		// Behind a dialog no answer comes, and the script runs once the person has answered it.
		_ = t.await(retiring, nil, w.session.Send(w.invocation(nil, "retire", nil)))
	}
	err := t.context.browser.call(ctx, proto.TargetDetachFromTarget{SessionID: t.top.ID()}, nil)
	if fault.CodeOf(t.Err()) == fault.TabGone {
		return nil
	}
	return err
}

// admits says whether the context may use a frame's document.
func (c *Context) admits(address string) error {
	if c.options.Admit == nil {
		return nil
	}
	return c.options.Admit(address)
}
