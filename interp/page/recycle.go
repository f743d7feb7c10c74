package page

import (
	"context"
	"errors"
	"sync"

	"seq/interp/engine"
)

// spares holds a browser's recycled contexts.
type spares struct {
	mu   sync.Mutex
	list []engine.Spare
}

func (s *spares) add(spare engine.Spare) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = append(s.list, spare)
}

// take returns the newest, or nil.
func (s *spares) take() engine.Spare {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.list) == 0 {
		return nil
	}
	newest := s.list[len(s.list)-1]
	s.list = s.list[:len(s.list)-1]
	return newest
}

// WarmContext is NewContext with the renderer of a recycled context, if there is one. No page can tell the difference.
func (b *Browser) WarmContext(ctx context.Context, options ContextOptions) (*Context, error) {
	if options.Proxy != "" {
		return b.NewContext(ctx, options)
	}
	if spare := b.spares.take(); spare != nil {
		c := &Context{browser: b, options: options}
		var err error
		c.engine, err = spare.Use(ctx, c.engineOptions())
		if err == nil {
			return c, c.applySites(ctx)
		}
	}
	return b.NewContext(ctx, options)
}

// Recycle takes the place of Close, and keeps the context's renderer for WarmContext. If the context cannot be
// cleaned for certain it says why, and the caller must Close it.
func (c *Context) Recycle(ctx context.Context) error {
	recycler, ok := c.engine.(engine.Recycler)
	if !ok {
		return errors.New("this browser cannot clean a context")
	}
	for _, tab := range c.Tabs() {
		if !tab.isAtRest() {
			return errors.New("a button is held, or the page is blocked or on its way to another")
		}
	}
	spare, err := recycler.Recycle(ctx)
	if err == nil {
		c.browser.spares.add(spare)
	}
	return err
}

func (t *Tab) isAtRest() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.gone == nil && t.halt == nil && t.debugger == nil && len(t.mouse.buttons) == 0 && !t.main.navigation.pending
}
