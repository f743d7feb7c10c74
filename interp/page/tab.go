package page

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

// Tab is one page of a context, with all its frames.
type Tab struct {
	context *Context
	id      proto.TargetTargetID
	// storageID is the browser's name for the tab's context, which the default one has too.
	storageID proto.BrowserBrowserContextID
	opener    *Tab
	top       *session
	main      *frame

	// updated fires when an event has changed what mu guards.
	updated signal
	// changed fires when the page reports a change, or a document comes or goes.
	changed signal

	mu       sync.Mutex
	sessions map[proto.TargetSessionID]*session
	frames   map[proto.PageFrameID]*frame
	gone     error
	dialog   *Dialog
	// halt is why nothing in the page runs for now: an open dialog, or a paused debugger.
	halt *fault.Error
	// unsettled is set by an action, and cleared by Settle.
	unsettled bool
	// actedPopup is the popup of this tab that got the action, if one did.
	actedPopup *Tab
	requests   map[proto.NetworkRequestID]*request
	stats      Stats
	// lastRef is the number of the newest ref, in any document so far.
	lastRef int
	// loadsEnded counts the scripts and styles that have come.
	loadsEnded int
	inputState
	ownership
	tabRecords
}

// Stats counts what a tab has cost so far.
type Stats struct {
	// RoundTrips counts the waits for a reply; calls that go out together count once.
	RoundTrips int
	// Frames counts the frames that were waited for in the page.
	Frames int
	// App is the time spent waiting for navigations, and for the page to settle.
	App time.Duration
	// Waiting is the time spent waiting for a target to appear, become usable or take its value.
	Waiting time.Duration
}

func newTab(owner *Context, link *cdp.Session, info *proto.TargetTargetInfo, opener *Tab) *Tab {
	t := &Tab{
		context:   owner,
		id:        info.TargetID,
		storageID: info.BrowserContextID,
		opener:    opener,
		sessions:  map[proto.TargetSessionID]*session{},
		requests:  map[proto.NetworkRequestID]*request{},
	}
	t.top = &session{Session: link, tab: t}
	t.main = &frame{id: proto.PageFrameID(info.TargetID), session: t.top, url: info.URL}
	t.frames = map[proto.PageFrameID]*frame{t.main.id: t.main}
	return t
}

// ID is the browser's name for the tab.
func (t *Tab) ID() string { return string(t.id) }

// Context returns the context that the tab belongs to.
func (t *Tab) Context() *Context { return t.context }

// Opener returns the tab that opened this one, or nil.
func (t *Tab) Opener() *Tab { return t.opener }

// Stats returns the tab's counters.
func (t *Tab) Stats() Stats {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stats
}

// Err says why the tab cannot be used any more, or is nil.
func (t *Tab) Err() error {
	t.mu.Lock()
	gone := t.gone
	t.mu.Unlock()
	if lost := t.context.browser.conn.Err(); lost != nil {
		gone = lost
	}
	return explain(context.Background(), gone)
}

// Activate brings the tab to the front.
func (t *Tab) Activate(ctx context.Context) error {
	return t.context.browser.call(ctx, proto.TargetActivateTarget{TargetID: t.id}, nil)
}

// Close closes the tab without asking its page. A tab that has closed already stays so,
// and an adopted one is only let go of.
func (t *Tab) Close(ctx context.Context) error {
	if t.IsAdopted() {
		return t.letGo(ctx)
	}
	refused := t.context.browser.call(ctx, proto.TargetCloseTarget{TargetID: t.id}, nil)
	err := t.until(ctx, func() bool { return refused != nil })
	switch {
	case fault.CodeOf(err) == fault.TabGone:
		return nil
	case err == nil:
		return refused
	}
	return err
}

// end fails all the tab's calls, now and later.
func (t *Tab) end(reason error) {
	t.update(func() {
		if t.gone == nil {
			t.gone = reason
		}
		for _, s := range t.sessions {
			s.End(reason)
		}
	})
	t.changed.fire()
}

// update changes the tab's state and wakes those who wait on it.
func (t *Tab) update(change func()) {
	t.mu.Lock()
	change()
	t.mu.Unlock()
	t.updated.fire()
}

// locked runs use with the tab's state held still.
func (t *Tab) locked(use func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	use()
}

// setHalt says that the page has stopped running and why, or with nil that it runs again.
// Calls that need the page then fail at once with that fault.
func (t *Tab) setHalt(reason *fault.Error) {
	t.update(func() { t.halt = reason })
	t.changed.fire()
}

// halted returns the reason why the page does not run, or nil.
func (t *Tab) halted() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.halt == nil {
		return nil
	}
	reason := *t.halt
	return &reason
}

func isHalt(err error) bool {
	code := fault.CodeOf(err)
	return code == fault.DialogOpen || code == fault.Paused
}

// until waits for a state of the tab. holds runs with t.mu held.
func (t *Tab) until(ctx context.Context, holds func() bool) error {
	for {
		updated := t.updated.next()
		if err := t.Err(); err != nil {
			return err
		}
		t.mu.Lock()
		done := holds()
		t.mu.Unlock()
		if done {
			return nil
		}
		if err := t.context.sleep(ctx, updated); err != nil {
			return err
		}
	}
}

// untilOrAfter is until that also ends, without an error, when patience has run out.
func (t *Tab) untilOrAfter(ctx context.Context, patience time.Duration, holds func() bool) error {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := t.until(limited, holds); !timedOut(err) || ctx.Err() != nil {
		return err
	}
	return nil
}

// call sends a request that needs the page to be running, and waits for the reply.
func (t *Tab) call(ctx context.Context, s *session, request proto.Request, result any) error {
	if err := t.usable(ctx); err != nil {
		return err
	}
	return t.await(ctx, result, s.Send(request))
}

// usable returns the reason, if any, why nothing more may be sent to the page.
func (t *Tab) usable(ctx context.Context) error {
	if ctx.Err() != nil {
		return ended(ctx)
	}
	if err := t.Err(); err != nil {
		return err
	}
	return t.halted()
}

// await waits for calls that went out together, and decodes the last reply into result.
// It gives up when the page halts, since no reply comes then.
func (t *Tab) await(ctx context.Context, result any, calls ...*cdp.Call) error {
	t.locked(func() { t.stats.RoundTrips++ })
	for i, call := range calls {
		if err := t.awaitReply(ctx, call); err != nil {
			return err
		}
		var into any
		if i == len(calls)-1 {
			into = result
		}
		if err := call.Wait(ctx, into); err != nil {
			return t.explainRefusal(ctx, err)
		}
	}
	return nil
}

func (t *Tab) awaitReply(ctx context.Context, call *cdp.Call) error {
	for {
		updated := t.updated.next()
		select {
		case <-call.Done():
			return nil
		default:
		}
		if err := t.halted(); err != nil {
			return err
		}
		select {
		case <-call.Done():
		case <-updated:
		case <-ctx.Done():
			return ended(ctx)
		}
	}
}

// explainRefusal prefers the tab's end, if it has come, to what the call made of it.
func (t *Tab) explainRefusal(ctx context.Context, err error) error {
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		if gone := t.Err(); gone != nil {
			return gone
		}
	}
	return explain(ctx, err)
}

// spend adds the time until the returned function is called to one of the tab's counters.
func (t *Tab) spend(counter *time.Duration) (stop func()) {
	start := time.Now()
	return func() { t.locked(func() { *counter += time.Since(start) }) }
}
