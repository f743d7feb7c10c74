package pool

import (
	"context"
	"slices"
	"time"

	"seq/interp"
	"seq/interp/page"
)

// recyclingTime is how long cleaning may take before a new context is the better choice.
const recyclingTime = 2 * time.Second

var _ interp.Recycler = (*runBrowsers)(nil)

// freshContext returns a context with no cookies and no storage, and a warm one if it may. A person can reach into a window,
// and a remote browser has switches of its own, so theirs are always new.
func (r *runBrowsers) freshContext(ctx context.Context, b *page.Browser, options page.ContextOptions, warm bool) (*page.Context, error) {
	if !warm || r.pool.options.Headed || !r.pool.options.launches() {
		return b.NewContext(ctx, options)
	}
	opened, err := b.WarmContext(ctx, options)
	if err == nil {
		r.warm = append(r.warm, opened)
	}
	return opened, err
}

// Recycle leaves to Close the contexts that cannot be cleaned.
func (r *runBrowsers) Recycle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, recyclingTime)
	defer cancel()
	r.contexts = slices.DeleteFunc(r.contexts, func(opened *page.Context) bool {
		return slices.Contains(r.warm, opened) && opened.Recycle(ctx) == nil
	})
}
