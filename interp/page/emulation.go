package page

import (
	"context"
	"maps"

	"seq/interp/engine"
	"seq/interp/fault"
)

// Emulation returns what is being emulated.
func (c *Context) Emulation() Emulation {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.emulation
}

// Emulate changes what all the context's tabs, frames and workers are told, later ones too. If the browser
// refuses any of it, nothing changes.
func (c *Context) Emulate(ctx context.Context, next Emulation) error {
	if _, err := capability[engine.Emulator](c.engine, "emulate other surroundings"); err != nil {
		return err
	}
	before := c.Emulation()
	err := c.changeEmulation(ctx, before, next)
	if fault.CodeOf(err) == fault.ToolFailed {
		_ = c.changeEmulation(ctx, next, before) // The first refusal is the one to report.
		return fault.New(fault.BadArgs, "%s", engine.AsFault(ctx, err).Message).
			WithNext("A locale looks like de-DE, and a time zone like Europe/Berlin.")
	}
	if err != nil {
		return err
	}
	return c.applyWorkerRules(ctx)
}

func (c *Context) changeEmulation(ctx context.Context, before, next Emulation) error {
	c.mu.Lock()
	c.emulation = next
	c.mu.Unlock()
	if !maps.EqualFunc(before.Headers, next.Headers, maps.Equal) {
		if err := c.applyRoutes(ctx); err != nil {
			return err
		}
	}
	for _, tab := range c.Tabs() {
		tab.beginAction()
	}
	change, err := c.engine.(engine.Emulator).Emulate(ctx, next)
	if err != nil {
		return engine.Explain(ctx, err)
	}
	return c.await(ctx, change)
}

// SetViewport sets the size of this tab's page, in CSS pixels.
func (s *Screen) SetViewport(ctx context.Context, width, height int) error {
	t := s.tab
	// The page hears of it in its next frame, which the next settling waits for.
	if err := t.Scripts.markAction(ctx); err != nil {
		return err
	}
	return t.call(ctx, func(ctx context.Context) error { return t.engine.SetViewport(ctx, width, height) })
}
