package page

import (
	"context"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Adopt makes a person's tab part of c, where it sits. Closing it only lets go of it.
func (c *Context) Adopt(ctx context.Context, id string) (*Tab, error) {
	attacher, err := capability[engine.Attacher](c.engine, "hand over a tab that is open")
	if err != nil {
		return nil, err
	}
	tab, err := c.opened(ctx, func(ctx context.Context) (engine.Tab, error) { return attacher.Attach(ctx, id) })
	if err != nil {
		return nil, err
	}
	tab.locked(func() { tab.adopted = true })
	if err := tab.call(ctx, func(ctx context.Context) error { return attacher.FindFrames(ctx, tab.engine) }); err != nil {
		return nil, err
	}
	return tab, nil
}

// IsAdopted reports whether the tab is a person's.
func (t *Tab) IsAdopted() (adopted bool) {
	t.locked(func() { adopted = t.adopted })
	return adopted
}

// takesPopupOf leaves a popup to the person if its opener is theirs, and we have not just acted on that.
func (c *Context) takesPopupOf(link engine.Tab) (ours bool) {
	const ourDoing = 5 * time.Second
	if opener := c.tabOf(link); opener != nil {
		opener.locked(func() { ours = !opener.adopted || time.Since(opener.actedAt) <= ourDoing })
	}
	return ours
}

// release takes our scripts out of an adopted tab and detaches from it.
func (c *Context) release(ctx context.Context, tab *Tab) error {
	const timeout = time.Second
	retiring, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for _, w := range tab.frames.allWorlds() {
		// Behind a dialog no answer comes, and the script runs once the person has answered it.
		_ = w.collect(retiring, w.send("retire"), nil)
	}
	err := c.engine.(engine.Attacher).Detach(ctx, tab.engine)
	if fault.CodeOf(tab.Err()) == fault.TabGone {
		return nil
	}
	return engine.Explain(ctx, err)
}
