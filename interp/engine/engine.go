// Package engine declares what a page needs of a browser, in plain types. Each protocol implements it in a
// package below this one, and package page, which holds all the logic, uses nothing else.
//
// An engine keeps three rules:
//   - Events are handled one at a time, in the browser's order, and before any later reply is released. So a
//     handler may start calls, but must never wait for one.
//   - A method that gives a Wait or an Answer does not block, and such calls reach the page in order. Every
//     other method that talks to the browser takes a context, and returns as soon as that ends.
//   - A call whose document, tab or link has gone fails with the matching error of this package.
//
// What not every browser can do is in optional.go.
package engine

import (
	"context"
	"net/url"
)

// Wait waits for the browser's reply to something that has been sent. Nobody has to call it.
type Wait func(ctx context.Context) error

// Answer is a Wait for the text that a function gives; that is "" if it gives none.
type Answer func(ctx context.Context) (string, error)

// Change is a setting on its way to all the parts of a context.
type Change []Pending

// Pending is one part of a Change. A dialog or a pause in Tab, which may be nil, holds its reply up.
type Pending struct {
	Tab  Tab
	Wait Wait
}

// Transport carries a protocol's messages, one JSON text each. One goroutine reads and another writes; Close unblocks both.
type Transport interface {
	Read() ([]byte, error)
	Write(messages ...[]byte) error
	Close() error
}

// LaunchOptions says how to start a browser. The zero value starts a headless one.
type LaunchOptions struct {
	// Executable is the program to run; without it, each browser that is found is tried until one starts.
	Executable string
	Headed     bool
	// Profile is a folder that keeps the default context's storage between runs.
	Profile string
	// Proxy is a server for all the browser's requests, as scheme://host:port.
	Proxy string
	// AcceptsCertificates and NoServiceWorkers are for the default context of a browser that takes them only at its start.
	// The first is needed for that context's AcceptsCertificate; the second keeps the profile's service workers from running.
	AcceptsCertificates, NoServiceWorkers bool
	// Args are further command-line switches.
	Args []string
	// Wrap, if set, is put between the driver and the browser, to observe or disturb the link.
	Wrap func(Transport) Transport
}

// Browser is a link to one browser.
type Browser interface {
	// NewContext returns a context with fresh cookies and storage.
	NewContext(ctx context.Context, options ContextOptions) (Context, error)
	// DefaultContext returns a context that uses the profile's storage. It holds only the tabs that it opens
	// or attaches to, and their popups.
	DefaultContext(options ContextOptions) Context
	// Version returns the browser's name and version. It also shows that the browser still answers.
	Version(ctx context.Context) (string, error)
	// IsShared reports whether the browser was connected to. It may then be a person's, and have another disk.
	IsShared() bool
	// Lost is closed when the link has ended, and Err then says why.
	Lost() <-chan struct{}
	Err() error
	// Close ends the link. A launched browser is ended too, and its temporary files are removed.
	Close() error
}

// ContextOptions apply to every tab of a context.
type ContextOptions struct {
	// Width and Height are the viewport in CSS pixels. Without them the window decides.
	Width, Height int
	// Proxy is a server for all of a new context's requests, as scheme://host:port.
	Proxy string
	// Filtered is set if Proxy is the driver's own, which the requests that an engine sends itself go past.
	Filtered bool
	// AcceptsCertificate, if set, says whether an address may have a bad certificate.
	AcceptsCertificate func(address string) bool
	// Scripts run first in every document, and in those that a tab or a frame already has when it is found.
	// Only the blank page of a tab from NewTab may go without them.
	Scripts []Preload
	// TakesPopupOf says whether a tab's new popup joins the context.
	TakesPopupOf func(opener Tab) bool
	// OnEvent handles all the context's events. A tab's first is TabOpened.
	OnEvent func(Tab, Event)
}

// Context is one user of a browser: a set of tabs that share cookies and storage.
type Context interface {
	// NewTab opens a blank tab, and returns once its TabOpened has been handled.
	NewTab(ctx context.Context) (Tab, error)
	// AddScript has a script run in each new document, before the page's own, until it is removed.
	AddScript(script Preload) (added Change, remove func(context.Context) Change)
	// KeepDownloads has downloads saved and told of, until stop is called. With no folder they go where the
	// browser's user has them go.
	KeepDownloads(folder string) (stop func())
	DropDownloads()
	// Close discards a new context, with its tabs and storage. The default context only lets go of its workers.
	Close(ctx context.Context) error
}

// Preload is a script that runs before a document's own.
type Preload struct {
	Source string
	// Isolated puts it in the driver's world rather than the page's.
	Isolated bool
	// Now runs it in the documents that are open too, and InBlank in the empty one that a new tab or frame starts with.
	Now, InBlank bool
	// InWorkers runs it before the script of each new worker too.
	InWorkers bool
	// Channel, if set, names a global function of the script's world. Calling it with a text makes a Report.
	Channel string
}

// FrameID names the top page or a frame, for as long as it lasts.
type FrameID string

// Tab is one page of a context, with all its frames.
type Tab interface {
	ID() string
	// Ready waits until the tab has the context's scripts and settings.
	Ready(ctx context.Context) error
	Activate(ctx context.Context) error
	// Close asks the browser to close the tab without asking its page. TabEnded follows.
	Close(ctx context.Context) error

	// Navigate returns once the browser knows whether a document will come.
	Navigate(ctx context.Context, address string) (Navigation, error)
	Reload(ctx context.Context, ignoreCache bool) error
	// History returns the entry so many steps from the current one, or nil if there is none.
	History(ctx context.Context, by int) (*HistoryEntry, error)
	StopLoading()
	AnswerDialog(accept bool, text string) Wait

	// MakeWorld gives a frame's document the isolated world, should it lack one. WorldCreated comes before the reply.
	MakeWorld(ctx context.Context, frame FrameID) error
	// Evaluate runs a script. What it throws is a *ScriptError.
	Evaluate(ctx context.Context, script Script) (Value, error)

	// Send sends trusted input events together. The reply comes when the page has handled them.
	Send(to Destination, events ...Input) Wait
	// InterceptDrags has a native drag told as DragBegan, for the driver to send its events, rather than run by the system.
	InterceptDrags(on bool)
	// InterceptChooser has a file chooser told as ChooserOpened, rather than shown.
	InterceptChooser(on bool)

	SetViewport(ctx context.Context, width, height int) error
	// Layout returns the area of the whole page, and of the part in view.
	Layout(ctx context.Context) (page, view Area, err error)
	Screenshot(ctx context.Context, shot Shot) ([]byte, error)
}

// Navigation is how the browser took up a Navigate.
type Navigation struct {
	// ID is that of the NavigationCommitted to come. It is empty for a move within the document.
	ID         string
	IsDownload bool
	Failure    Failure
	// FailedAt is the address that failed, if that is known to be another.
	FailedAt string
}

// HistoryEntry is a page that a tab has shown. Go starts the navigation to it.
type HistoryEntry struct {
	URL string
	Go  func(context.Context) error
}

// Area is a rectangle in CSS pixels from the top left of the page.
type Area struct{ X, Y, Width, Height float64 }

// Shot says what picture to take. The zero value is a PNG of what is in view.
type Shot struct {
	// Quality, from 1 to 100, asks for a JPEG.
	Quality int
	// Scale and BeyondView go with Clip.
	Clip       *Area
	Scale      float64
	BeyondView bool
}

// OriginOf spells an address's origin as a browser does. It gives "" for all but an http(s) address.
func OriginOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
