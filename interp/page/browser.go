// Package page drives the pages of a browser, and lets an action pass only on proof that it took effect.
// It knows no protocol: all that it needs of a browser is declared in package engine.
//
// A Browser holds Contexts, each with storage of its own; a Context holds Tabs. Methods take their
// deadline from their context and fail with a *fault.Error. A Tab performs one action at a time.
// docs/delivery.md gives the rules that the actions follow.
package page

import (
	"context"

	"seq/interp/engine"
)

// Browser is one browser, of any engine.
type Browser struct {
	engine    engine.Browser
	clipboard clipboardReader
	spares    spares
}

// NewBrowser drives a browser that has been launched or connected to.
func NewBrowser(link engine.Browser) *Browser { return &Browser{engine: link} }

// Version returns the browser's name and version. It also shows that the browser still answers.
func (b *Browser) Version(ctx context.Context) (string, error) {
	version, err := b.engine.Version(ctx)
	return version, engine.Explain(ctx, err)
}

// IsShared reports whether the browser was connected to, and so may be somebody's.
func (b *Browser) IsShared() bool { return b.engine.IsShared() }

// Lost is closed when the link to the browser has ended.
func (b *Browser) Lost() <-chan struct{} { return b.engine.Lost() }

// Close ends the link. A launched browser is ended too, and its temporary files are removed.
func (b *Browser) Close() error { return b.engine.Close() }

// OpenTabs lists all the browser's tabs, and touches none.
func (b *Browser) OpenTabs(ctx context.Context) ([]engine.OpenTab, error) {
	lister, err := capability[engine.TabLister](b.engine, "list its tabs")
	if err != nil {
		return nil, err
	}
	tabs, err := lister.OpenTabs(ctx)
	return tabs, engine.Explain(ctx, err)
}

// sleep waits for wake, unless the link or ctx ends first.
func (b *Browser) sleep(ctx context.Context, wake <-chan struct{}) error {
	select {
	case <-wake:
		return nil
	case <-b.Lost():
		return engine.Explain(ctx, b.engine.Err())
	case <-ctx.Done():
		return engine.ContextFault(ctx)
	}
}
