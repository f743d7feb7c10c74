package engine

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"seq/interp/fault"
)

// An engine may lack any of the interfaces of this file. A step that needs one then fails, and says so.

// Router is a Context that can hold requests for the driver to decide on.
type Router interface {
	// Intercept replaces the rules, for all the context's tabs, frames and workers, later ones too.
	Intercept(rules Interception) Change
}

// Interception says which requests to hold, and what to do with them.
type Interception struct {
	// Active may be set with no Wildcards, to be ready for later ones.
	Active bool
	// Wildcards cover the addresses that must be held: * is any text, ? any character. An engine may hold more.
	Wildcards []string
	// SkipCache keeps what the browser has stored so far, and any Reply, from standing in for a request.
	SkipCache bool
	// Decide gives a reply, or else nil and the headers to send the request on with, which are nil if they stay.
	// It is called in a goroutine of its own, and may take its time.
	Decide func(HeldRequest) (*Reply, http.Header)
	// Credentials, if set, gives the name and password for an origin or for the proxy, or nil.
	Credentials func(origin string, isProxy bool) *url.Userinfo
}

// HeldRequest is a request that waits for a decision.
type HeldRequest struct {
	// ID is that of its RequestBegan.
	ID, Method, URL string
	Headers         http.Header
	Body            []byte
	// Page is set when the answer is to be the tab's next page.
	Page bool
	// Send sends it, with other headers unless they are nil, and gives the server's answer, which the page has not seen yet.
	Send func(http.Header) *Reply
}

// Reply is an answer to a held request.
type Reply struct {
	// Abort fails the request, as a broken connection would.
	Abort bool
	// Quietly has an aborted navigation leave the page that is there, rather than show an error.
	Quietly bool
	Status  int
	Headers http.Header
	Body    []byte
	// FromServer keeps the server's own word on which origins may read the reply.
	FromServer bool
}

// IsRedirect reports whether the reply sends the browser to another address.
func (r *Reply) IsRedirect() bool { return r.Status/100 == 3 && r.Headers.Get("Location") != "" }

// BodyKeeper is a Context that can keep response bodies past a navigation, and tell of WireHeaders.
type BodyKeeper interface {
	// KeepBodies must come before the first tab opens.
	KeepBodies()
}

// BodyStore is a Source that has the bodies of its requests.
type BodyStore interface {
	RequestBody(ctx context.Context, id string) (Body, error)
	// ResponseBody gives what has come so far of one that has not ended.
	ResponseBody(ctx context.Context, id string, ended bool) (Body, error)
}

// Body is that of a request or a response. IsText says that the browser may have decoded it already.
type Body struct {
	Data   []byte
	IsText bool
	// Garbled says that the browser took it for UTF-8, whatever its charset, and met bytes that are not.
	Garbled bool
}

// CookieJar is a Tab that gives access to its context's cookies.
type CookieJar interface {
	// Cookies returns those that go with a request to the address.
	Cookies(ctx context.Context, address string) ([]Cookie, error)
	SetCookie(ctx context.Context, cookie Cookie) (taken bool, err error)
	RemoveCookie(ctx context.Context, cookie Cookie) error
	ClearCookies(ctx context.Context, origin string) error
	// AllCookies and AddCookies work behind a dialog too.
	AllCookies(ctx context.Context) ([]Cookie, error)
	AddCookies(ctx context.Context, cookies []Cookie) error
}

// Cookie is a cookie.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// URL, when a cookie is set, stands in for Domain.
	URL    string `json:"url,omitempty"`
	Domain string `json:"domain,omitempty"`
	Path   string `json:"path,omitempty"`
	// Expires is in seconds since 1970; -1 when read, and 0 when set, means at the end of the session.
	Expires  float64 `json:"expires,omitempty"`
	HTTPOnly bool    `json:"httpOnly,omitempty"`
	Secure   bool    `json:"secure,omitempty"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is the engine's own, to be handed back to it.
	PartitionKey json.RawMessage `json:"partitionKey,omitempty"`
}

// DatabaseDeleter is a Tab that can delete an IndexedDB database.
type DatabaseDeleter interface {
	// DeleteDatabase also closes the connections that would keep it from going, or fails.
	DeleteDatabase(ctx context.Context, origin, name string) error
}

// Cleaner is a Tab that can undo what no script can.
type Cleaner interface {
	ResetHistory(ctx context.Context) error
	BypassServiceWorkers(on bool)
}

// Emulator is a Context that can tell its pages of other surroundings.
type Emulator interface {
	// Emulate replaces the emulation. A new size of screen ends the viewports that single tabs were given.
	Emulate(ctx context.Context, next Emulation) (Change, error)
}

// Printer is a Tab that can make a PDF.
type Printer interface {
	// PrintPDF returns once the page is laid out; write then copies the document.
	PrintPDF(ctx context.Context, paper Paper) (write func(context.Context, io.Writer) error, err error)
}

// Paper says how to print. Lengths are in centimetres.
type Paper struct {
	Width, Height, Scale  float64
	Landscape, Background bool
	// Screen applies the style sheets for screens.
	Screen bool
}

// Profiler is a Tab that can measure its renderer.
type Profiler interface {
	// StartTrace fails with ErrBusy while another is being made. With no categories it takes the usual ones.
	StartTrace(ctx context.Context, categories []string) error
	StopTrace(ctx context.Context, to io.Writer) error
	// Heap collects the garbage first, so that it counts only what is still held.
	Heap(ctx context.Context) (Heap, error)
}

// Heap is what the top page's renderer holds.
type Heap struct {
	UsedBytes float64 `json:"usedBytes"`
	Nodes     int     `json:"nodes"`
	Listeners int     `json:"listeners"`
}

// Auditor is a Context that can tell of each Issue.
type Auditor interface {
	// KeepIssues has later tabs and frames tell of theirs from the start.
	KeepIssues()
	// AskForIssues has a tab tell of those that it has had so far, and of later ones.
	AskForIssues(tab Tab) Wait
}

// NodeInspector is a World that knows what the page's scripts cannot.
type NodeInspector interface {
	// ListensFor reports whether the page listens for one of the events on a node, or on any above it.
	ListensFor(ctx context.Context, node string, events []string) (bool, error)
	// FilePath returns where on the browser's disk the File is that an expression gives.
	FilePath(ctx context.Context, file string) (string, error)
}

// TabLister is a Browser that may have tabs of others.
type TabLister interface {
	// OpenTabs lists all the browser's tabs, and touches none.
	OpenTabs(ctx context.Context) ([]OpenTab, error)
}

// OpenTab describes a tab of the browser, whoever has it.
type OpenTab struct {
	ID    string `json:"id"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Private is set for a tab in a context that some driver made, and Driven for one that this link drives.
	Private bool `json:"private"`
	Driven  bool `json:"-"`
}

// Attacher is a Context that can take in a tab which is open already.
type Attacher interface {
	Attach(ctx context.Context, id string) (Tab, error)
	// FindFrames tells of the frames that such a tab had before.
	FindFrames(ctx context.Context, tab Tab) error
	// Detach lets go of it, which ends its mocks and emulation.
	Detach(ctx context.Context, tab Tab) error
}

// Debuggable is a Tab whose scripts can be stopped in.
type Debuggable interface {
	StartDebugger(page Debuggee) (Debugger, Change)
}

// Debugger is as much of a debugger as a page needs. The steps that debug use the engine's own type.
type Debugger interface {
	IsPaused() bool
	// Unexpected fails, once, if the program is paused where no step asked it to be.
	Unexpected() error
	// Evaluate works while the program is paused too: in a frame of the pause if an id is given, else in global scope.
	Evaluate(ctx context.Context, source string, frameID *string, awaitPromise bool) (json.RawMessage, error)
}

// Debuggee is as much of a page as a debugger needs.
type Debuggee interface {
	// Halt says that the page has paused and why, or with nil that it runs again.
	Halt(reason *fault.Error)
	// Err says why nothing can be expected of the page for now. Updated is closed when that may have changed.
	Err() error
	Updated() <-chan struct{}
	// BeginAction says that the page is about to run on, and may change.
	BeginAction()
	// NotFound is the failure for a selector that matches nothing.
	NotFound(selector string) error
}

// Recycler is a Context that can leave its renderer, with the code that it has compiled, to a later context.
type Recycler interface {
	// Recycle ends the context's page, and removes all that its pages have left. It fails, and says why,
	// if that cannot be done for certain. The context must then be closed as usual.
	Recycle(ctx context.Context) (Spare, error)
}

// Spare is what a Recycler leaves.
type Spare interface {
	// Use returns a context that no page can tell from a new one, and which has no proxy. If it fails, the spare is gone.
	Use(ctx context.Context, options ContextOptions) (Context, error)
}
