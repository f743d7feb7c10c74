package link

import (
	"context"
	"errors"
	"net/url"
	"sync"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/internal/process"
)

// Browser is the part of an engine.Browser that is the same in every protocol: the life of its link and its process.
type Browser struct {
	Link *Conn
	// Process is nil for a browser that was connected to.
	Process *process.Process
	// Quit, if set, gives the browser time to write its cookies and storage to the profile before it is killed.
	Quit func()

	closing  sync.Once
	closeErr error
}

// IsShared reports whether the browser was connected to.
func (b *Browser) IsShared() bool { return b.Process == nil }

// Lost is closed when the link has ended.
func (b *Browser) Lost() <-chan struct{} { return b.Link.Lost() }

// Err says why the link has ended, or is nil.
func (b *Browser) Err() error { return b.Link.Err() }

// Executable is the program of a browser that was launched.
func (b *Browser) Executable() string { return b.Process.Executable() }

// Close ends the link, and a browser that was launched.
func (b *Browser) Close() error {
	b.closing.Do(func() {
		if b.Quit != nil {
			b.Quit()
		}
		b.Link.Close()
		if b.Process != nil {
			b.closeErr = b.Process.Kill()
		}
	})
	return b.closeErr
}

// Unanswered is the fault for a browser that could not be connected to.
func Unanswered(ctx context.Context, browser, address string, err error, advice string) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return engine.ContextFault(ctx)
	}
	// The rest of the address may hold a token.
	if parsed, bad := url.Parse(address); bad == nil && parsed.Host != "" {
		address = parsed.Scheme + "://" + parsed.Host
	}
	return fault.New(fault.NoBrowser, "no %s answers at %s: %w", browser, address, err).WithNext("%s", advice)
}
