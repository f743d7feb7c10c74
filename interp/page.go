package interp

import (
	"context"
	"regexp"
	"time"

	"seq/interp/fault"
	"seq/interp/locator"
	"seq/interp/policy"
	"seq/interp/value"
)

// Browsers gives one run its browsers.
type Browsers interface {
	// Open returns the first tab of a browser with storage of its own.
	Open(ctx context.Context, spec BrowserSpec) (Page, error)
	// Close closes all that Open opened.
	Close(ctx context.Context) error
}

// BrowserSpec says what kind of browser is wanted.
type BrowserSpec struct {
	// Name is empty for the run's own browser.
	Name string
	// Declared is set for a further user, whom a `browser` declaration names.
	Declared bool
	// Engine is that of the run's Settings.
	Engine string
	// Profile names storage that lasts between runs.
	Profile string
	// Proxy is the address of a proxy server for all of this browser's requests.
	Proxy string
	// Args are further switches, which need a process of their own.
	Args          []string
	Width, Height int
	// Storage is what a Page's SaveStorage gave, to start from a copy of.
	Storage any
	// WatchSockets asks that WebSockets be followed from the start, for Page.CheckSocket.
	WatchSockets bool
	// Watch and Matched are those of the run's Trial.
	Watch   []locator.Locator
	Matched func(locator.Locator)
	// TestIDAttribute is the attribute that testid() reads; "" means data-testid.
	TestIDAttribute string
	// LikePlaywright is that of the run's Settings.
	LikePlaywright bool
	// ReadsClipboard asks for a clipboard that no other run writes to.
	ReadsClipboard bool
	// Warm allows a renderer that earlier runs have used, with nothing of theirs left in it.
	Warm    bool
	Uses    Uses
	Policy  policy.Policy
	Origins Origins
	// Emulate holds the arguments of `emulate` that the browser starts with, and Site the origin that their headers are for.
	Emulate *value.Object
	Site    string
}

var profileName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// CheckProfile fails unless a name is safe for the folder of a profile.
func CheckProfile(name string) error {
	if !profileName.MatchString(name) {
		return fault.New(fault.BadArgs, "%q cannot be the name of a profile", name).
			WithNext("Use 1 to 64 letters, digits, dots, dashes and underscores, with a letter or a digit first.")
	}
	return nil
}

// Connection is what `on` can name: a Page, or a Node process.
type Connection interface {
	Location(ctx context.Context) (url, title string, err error)
	// Eval runs a script, on a page in its own world, and awaits a promise.
	Eval(ctx context.Context, script value.Script) (value.Value, error)
	// AsyncError reports what has gone wrong by itself, such as a pause that no step asked for. It must not wait.
	AsyncError() error
	// Evidence gathers what it can before ctx ends. A picture marks the target and covers the secrets.
	Evidence(ctx context.Context, target locator.Locator, secrets []string) Evidence
	// Console lists what has been logged since it was opened.
	Console() []ConsoleLine
}

// AsPage returns a connection as a kind of page, or the failure of a step that needs one.
// It takes the error too, so that it can wrap the call that gave the connection.
func AsPage[P Page](connection Connection, err error) (P, error) {
	page, isPage := connection.(P)
	if err == nil && !isPage {
		err = fault.New(fault.ToolFailed, "this is a Node process, which has no page").WithNext("Move the step out of `on`.")
	}
	return page, err
}

// Page is what the interpreter needs of a tab. Errors are *fault.Error, and a page
// that is dead or silent gives an error, never an empty answer.
type Page interface {
	Connection

	// Read looks once.
	Read(ctx context.Context, query locator.Query) (locator.Answer, error)
	// Nearest describes what the page has that is close to a target that was not found.
	Nearest(ctx context.Context, target locator.Locator) []string
	// NearMiss returns what a target that matches nothing surely meant, or nil.
	NearMiss(ctx context.Context, target locator.Locator) (*locator.NearMiss, error)
	// Changed returns a channel that is closed at the first change after the next Read.
	Changed() <-chan struct{}
	// Settle lets the page finish what the actions since the last settling began.
	Settle(ctx context.Context) error
	Goto(ctx context.Context, url string) error
	// Spent totals the time so far that went to the app's own work, and to waiting for targets.
	Spent() (app, waiting time.Duration)
	// URL is the page's address as last heard of.
	URL() string
	// Status is the HTTP status of the document that the last Goto brought, or 0 if no server sent one.
	Status() int

	// Claim fails if another driver has taken the page from this run or, when the step is to act, holds it now.
	Claim(acting bool) error
	// Blocked returns what the policy has stopped since the last call: the first page that
	// was to be opened, as an error, and a description of each other request.
	Blocked() (requests []string, page error)
	// OpenDialog fails with DIALOG_OPEN while a dialog waits for its answer.
	OpenDialog() error
	// CheckSocket fails with SOCKET_FAILED if a socket whose address holds the text broke through
	// no doing of the page or the run, or if none is open by the time that ctx ends.
	// An empty text checks every socket there was, and wants none to be open.
	CheckSocket(ctx context.Context, text string) error

	// Stored reads a cookie or a storage entry.
	Stored(ctx context.Context, entry value.Stored) (v value.Value, present bool, err error)
	// Clipboard returns the text on the browser's clipboard.
	Clipboard(ctx context.Context) (string, error)
	// SaveStorage copies the browser's cookies, localStorage, IndexedDB and emulation, for BrowserSpec.Storage.
	SaveStorage(ctx context.Context) (any, error)

	// Picture is a small JPEG of the page, with the secrets covered.
	Picture(ctx context.Context, secrets []string) ([]byte, error)
	// CopyDOM copies the page's documents with the secrets masked, and adds to the assets what they use and it lacks.
	CopyDOM(ctx context.Context, secrets []string, assets map[string]string) (*DOM, error)
	// Requests gives those of the page's log that are wanted, with their headers and bodies.
	Requests(ctx context.Context, wanted func(Request) bool) []Request
	// Pointer is where the mouse is, in the top document's view.
	Pointer() [2]float64
}
