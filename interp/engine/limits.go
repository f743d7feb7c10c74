package engine

import "context"

// Limited is a Browser that lacks some of what the other interfaces promise.
type Limited interface{ Limits() Limits }

// Limits lists what a driver must do another way.
type Limits struct {
	// NoFileDrags is set if a Drag cannot have Files.
	NoFileDrags bool
	// NoWorkerScripts is set if a Preload runs in no worker, and the requests of shared and service workers cannot be held.
	NoWorkerScripts bool
	// LateRequests is set if a RequestBegan may come after the reply to a later call, though before the next one's.
	LateRequests bool
}

// LimitsOf gives the zero value for a browser that has none.
func LimitsOf(browser Browser) Limits {
	if limited, ok := browser.(Limited); ok {
		return limited.Limits()
	}
	return Limits{}
}

// Focuser is a Tab of a browser in which only one tab has the focus. The others get input, but no focus or blur events.
type Focuser interface {
	// Focus costs nothing if the tab has it.
	Focus(ctx context.Context) error
}
