package engine

import (
	"context"
	"encoding/json"
)

// Event is one of the types of this file.
type Event any

// The events of tabs, frames and worlds.
type (
	// TabOpened comes before the tab's page runs. Opener is nil unless it is a popup.
	TabOpened struct {
		Opener Tab
		Main   FrameID
		URL    string
	}
	// TabEnded has ErrTabClosed or ErrTabCrashed as its reason. A tab that has crashed is closed later.
	TabEnded struct{ Reason error }

	// FrameAttached may come more than once. Its URL is set only for a frame that was there before the driver.
	FrameAttached struct {
		Frame, Parent FrameID
		URL           string
	}
	// FrameDetached stands for the frames inside it too.
	FrameDetached struct{ Frame FrameID }

	// WorldCreated is for the page's own world of a document, or for the driver's.
	WorldCreated struct {
		Frame    FrameID
		World    World
		Isolated bool
	}
	// WorldDestroyed says that no call can reach the world any more.
	WorldDestroyed struct{ World World }

	// Report is a call of a Preload's channel. World is nil for a worker's.
	Report struct {
		Channel, Payload string
		World            World
	}
)

// The events of navigations. The page requests one, the browser starts it, and it ends in one of many ways:
// a new document, a move within the old one, a download, an empty answer, a refusal.
type (
	// NavigationRequested is the page's wish, which the browser may never take up.
	NavigationRequested struct {
		Frame FrameID
		URL   string
	}
	// NavigationStarted has the ID that the requests of the new document will have too.
	NavigationStarted struct {
		Frame   FrameID
		ID, URL string
		Kind    NavigationKind
	}
	// NavigationCommitted is the arrival of a new document.
	NavigationCommitted struct {
		Frame   FrameID
		ID, URL string
		// Unreachable is the address that was wanted, if the document is the browser's own error page.
		Unreachable string
		// Restored is set for a document that comes loaded from the history.
		Restored bool
	}
	// PageActivated says that a prerendered page takes the tab, with another ID for the top frame. Its NavigationCommitted,
	// frames and worlds follow. Thrown holds the texts of its uncaught exceptions so far.
	PageActivated struct {
		Main   FrameID
		Thrown []string
	}
	// NavigatedWithin is a move within the document.
	NavigatedWithin struct {
		Frame FrameID
		URL   string
	}
	// NavigationProgressed says how far a frame has come.
	NavigationProgressed struct {
		Frame FrameID
		Stage Stage
		// Confirm goes with Stopped. Its reply comes only after a document that is still on its way has arrived.
		Confirm func() Wait
	}
)

// NavigationKind is what is known of a navigation that has started.
type NavigationKind struct{ Reload, InHistory, WithinDocument bool }

// Stage is a point in a navigation. Only the top frame need tell of Parsed and Loaded.
type Stage int

// The stages.
const (
	// Fetching says that the browser has taken up the navigation that was requested.
	Fetching Stage = iota
	Parsed
	Loaded
	// Stopped says that the frame loads nothing more, which may be the late word of the document that is leaving.
	Stopped
	// Ended says that the pending navigation is over, with no more to be told of it.
	Ended
)

// Source is the part of a browser that tells of a request, such as a frame's process or a worker. It may be a BodyStore.
type Source any

// Headers gives those of a request or a response. Few are ever asked for, so they are decoded late.
type Headers func() map[string]string

// Response is the head of an answer.
type Response struct {
	Status     int
	StatusText string
	Headers    Headers
}

// RequestEvent is what the events of a request share. Clock is in seconds, from any start.
type RequestEvent struct {
	ID     string
	Source Source
	Clock  float64
}

// The events of the network. A worker's come to each tab that it serves.
type (
	// RequestBegan comes for each hop of a redirect, with the same ID and the Redirect that ended the hop before.
	RequestBegan struct {
		RequestEvent
		Frame FrameID
		// Navigation is the ID of the document that it is for. It is empty for a worker's.
		Navigation string
		// Type is document, script, stylesheet, fetch, prefetch, preflight and so on.
		Method, URL, Type string
		Headers           Headers
		Redirect          *Response
		// Body is nil for one that did not come whole with the event.
		Body            []byte
		HasBody         bool
		ByServiceWorker bool
	}
	// RequestAnswered comes with the head of the response.
	RequestAnswered struct {
		RequestEvent
		Response Response
	}
	// RequestEnded has a Failure unless the whole response came. Size counts the bytes on the wire.
	RequestEnded struct {
		RequestEvent
		Size     int
		Failure  Failure
		Canceled bool
	}
	// WireHeaders are one hop's headers as they were sent or received, cookies included. They may come before the hop.
	WireHeaders struct {
		ID       string
		Received bool
		Headers  Headers
	}
	// SourceGone says that the requests in flight there will never end.
	SourceGone struct{ Source Source }

	// SocketChanged tells of a WebSocket. Text is its address when it is created, and the reason when it has failed.
	SocketChanged struct {
		ID     string
		Change SocketChange
		Text   string
	}
)

// SocketChange is what happened to a WebSocket.
type SocketChange int

// The changes.
const (
	SocketCreated SocketChange = iota
	SocketOpened
	SocketSent
	SocketReceived
	SocketFailed
	SocketClosed
)

// Failure is why a request failed. The zero value is none.
type Failure struct {
	Kind FailureKind
	// Text is in the browser's words, and Detail may add to it.
	Text, Detail string
}

// FailureKind sorts the failures that have a remedy of their own.
type FailureKind int

// The kinds of failure.
const (
	OtherFailure FailureKind = iota
	ConnectionRefused
	UnknownHost
	BlockedPort
	Aborted
	BadCertificate
	BadEncryption
	// ErrorStatus is an answer of the server's for which the browser shows its own error page.
	ErrorStatus
)

// The events of what a page asks of a person, and gives to them.
type (
	// DialogOpened has the Type alert, confirm, prompt or beforeunload. Default is a prompt's answer.
	DialogOpened struct{ Type, Message, Default string }
	// DialogClosed comes whoever has answered.
	DialogClosed struct {
		Accepted bool
		Text     string
	}
	// ChooserOpened names the file input that wants files.
	ChooserOpened struct {
		Frame FrameID
		Input NodeID
	}
	// DragBegan has the Data for the drag's events.
	DragBegan struct{ Data json.RawMessage }

	// DownloadChanged comes to the context, with no tab. Name and URL are set when it begins, and Path when it is known.
	DownloadChanged struct {
		ID, Name, URL, Path string
		State               DownloadState
		Size                int
	}
)

// DownloadState is how far a download has come.
type DownloadState int

// The states.
const (
	DownloadBegun DownloadState = iota
	DownloadRunning
	DownloadComplete
	DownloadBroken
)

// ConsoleMessage is a call of the console, or an uncaught exception.
type ConsoleMessage struct {
	// Level is error, warning, info, log or debug.
	Level, Text, URL string
	Line, Column     int
	// Arguments, if set, writes out what the call was given, looking that deep into objects.
	Arguments func(ctx context.Context, depth int) []string
	// Error is set for a document's console.error or exception.
	Error *PageError
}

// PageError is an error that an action may be to blame for.
type PageError struct {
	// Text has no stack.
	Text     string
	Uncaught bool
	// FetchFailed says that it is the browser's complaint about a fetch that got no answer.
	FetchFailed bool
	// InWorker says that a worker threw it, and World is then nil.
	InWorker bool
	World    World
}

// Issue is a problem that the browser itself found in a page.
type Issue struct {
	// Kind is csp, cors, mixed-content, cookie, deprecation or other.
	Kind    string `json:"kind"`
	Message string `json:"message"`
	URL     string `json:"url"`
}
