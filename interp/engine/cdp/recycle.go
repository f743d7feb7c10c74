package cdp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// A context is recycled with its one tab, whose renderer keeps the code that it has compiled. What a session has set,
// such as scripts, emulation and interception, ends with it, and the next context attaches to the tab anew.

// mostUses bounds what a renderer can pile up.
const mostUses = 200

// spare is a context that has been cleaned. Its session stays until it is used, to hear of a crash.
type spare struct{ tab *tab }

func (c *browserContext) Recycle(ctx context.Context) (engine.Spare, error) {
	c.browser.guardDocuments(c, false)
	tabs := c.allTabs()
	switch {
	case c.id == "" || c.browser.IsShared() || c.options.Proxy != "":
		return nil, errors.New("it is not a plain context of a browser that was launched")
	case len(tabs) != 1:
		return nil, errors.New("it does not have just one tab")
	case c.uses >= mostUses:
		return nil, errors.New("it has been used often enough")
	}
	t := tabs[0]
	for _, step := range []func(context.Context) error{t.stopPage, t.leavePage, c.awaitWorkers, t.clearData} {
		if err := c.residue.doubt(); err != nil {
			return nil, err
		}
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return spare{t}, c.residue.doubt()
}

// lastLook gives the page's origin, or null if that has been refused a permission, which the browser remembers. It empties
// the web storage too: that takes its turn after the page's own writes, which the browser's clearing could overtake.
const lastLook = `(async () => {
	if (origin === "null") return "";
	localStorage.clear();
	sessionStorage.clear();
	if (!isSecureContext) return origin;
	const names = ["geolocation", "camera", "microphone", "midi", "clipboard-read", "idle-detection", "local-fonts", "window-management"];
	const states = await Promise.all(names.map((name) => navigator.permissions.query({name})));
	return states.every(({state}) => state === "prompt") ? origin : null;
})()`

// stopPage keeps the page from running as it is left, as it would not if its context were closed.
func (t *tab) stopPage(ctx context.Context) error {
	stopped := t.top().Send(proto.EmulationSetScriptExecutionDisabled{Value: true})
	if len(t.context.current().emulation.Permissions) > 0 {
		if err := t.context.resetPermissions(ctx); err != nil {
			return err
		}
	}
	var world proto.PageCreateIsolatedWorldResult
	err := t.top().Call(ctx, proto.PageCreateIsolatedWorld{FrameID: proto.PageFrameID(t.top().frame), WorldName: worldName}, &world)
	if err != nil {
		return err
	}
	var look wire.Outcome
	err = t.top().Call(ctx, proto.RuntimeEvaluate{Expression: lastLook, ContextID: world.ExecutionContextID, AwaitPromise: true}, &look)
	if err == nil && (look.Result.Type != "string" || look.Result.Text() != t.context.residue.shownOrigin()) {
		return errors.New("its last page does not show that no permission was decided")
	}
	return cmp.Or(err, stopped.Wait(ctx, nil))
}

// leavePage shows a blank page in the same process, which proves that the last one has gone by the time that it answers.
func (t *tab) leavePage(ctx context.Context) error {
	var before, after proto.RuntimeGetIsolateIDResult
	asked := t.top().Send(proto.RuntimeGetIsolateID{})
	// This drops the scripts for new documents.
	if err := t.top().Call(ctx, proto.PageDisable{}, nil); err != nil {
		return err
	}
	if err := t.top().Call(ctx, proto.PageNavigate{URL: "about:blank"}, nil); err != nil {
		return err
	}
	var blank proto.RuntimeEvaluateResult
	looked := t.top().Send(proto.RuntimeEvaluate{Expression: `name = "", location.href === "about:blank" && origin === "null"`})
	err := cmp.Or(t.top().Call(ctx, proto.RuntimeGetIsolateID{}, &after), asked.Wait(ctx, &before), looked.Wait(ctx, &blank))
	if err == nil && (before.ID != after.ID || blank.Result == nil || !blank.Result.Value.Bool()) {
		return errors.New("its renderer did not stay")
	}
	return err
}

// awaitWorkers waits for the workers to end, which they do once their last page has gone.
func (c *browserContext) awaitWorkers(ctx context.Context) error {
	for {
		changed := c.residue.changed.Next()
		if !slices.ContainsFunc(c.allWorkers(), func(w *worker) bool { return !w.stopped.Load() }) {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return errors.New("a worker has outlived its page")
		}
	}
}

// clearData empties the storage of every origin, and the caches. The protocol does not promise that * means every origin,
// so a cookie of a site that was never visited has to prove it.
func (t *tab) clearData(ctx context.Context) error {
	if err := t.AddCookies(ctx, []engine.Cookie{{Name: "proof", Value: "1", URL: "http://seq.invalid/"}}); err != nil {
		return err
	}
	calls := []*wire.Call{
		t.top().Send(proto.StorageClearDataForOrigin{Origin: "*", StorageTypes: "all"}),
		t.top().Send(proto.NetworkClearBrowserCache{}),
		t.top().Send(proto.PageResetNavigationHistory{}),
		// This empties the renderer's own cache of files. Compiled code is kept by its source, and so is never stale.
		t.top().Send(proto.NetworkSetCacheDisabled{CacheDisabled: true}),
	}
	if t.hasPointer.Load() {
		// The next page would find the mouse where it was left, and hover over what is there.
		calls = append(calls, t.top().Send(proto.InputDispatchMouseEvent{Type: proto.InputDispatchMouseEventTypeMouseMoved, X: -1, Y: -1}))
	}
	if err := all(calls)(ctx); err != nil {
		return err
	}
	left, err := t.AllCookies(ctx)
	if len(left) > 0 {
		return errors.New("the browser did not clear every origin")
	}
	return err
}

func (s spare) Use(ctx context.Context, options engine.ContextOptions) (engine.Context, error) {
	old := s.tab.context
	b := old.browser
	err := cmp.Or(context.Cause(s.tab.ended), old.residue.doubt())
	if err == nil {
		for _, w := range old.allWorkers() {
			release(b.conn.Root(), w.Session)
		}
		err = old.Detach(ctx, s.tab)
	}
	if err != nil {
		_ = old.Close(ctx) // It goes with the browser at the latest.
		return nil, err
	}
	c := &browserContext{browser: b, id: old.id, options: options, uses: old.uses + 1, keptTab: s.tab.target.id}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.contexts[c.id] = c
	return c, nil
}
