package mcp

import (
	"context"

	"seq/interp"
	"seq/interp/page"
)

// Host is where a server's browsers come from.
type Host interface {
	// Browsers gives a new source of browsers, which is closed apart from every other.
	Browsers() interp.Browsers
	// TabOf returns the tab behind a page of those browsers.
	TabOf(interp.Page, error) (*page.Tab, error)
	// Visible reports whether a person can see them.
	Visible() bool
	// Connects reports whether the server may use running browsers.
	Connects() bool
	// Name returns what other drivers know this one as. If nobody has said, it is the client's from now on.
	Name(client string) string
	// Shared describes the running browsers that the server may use. There are none if it launches its own.
	Shared(ctx context.Context) []Shared
	// Select has the browsers that are opened from now on come from one of those.
	Select(address string)
	// Seize takes a page from whichever other driver has it.
	Seize(interp.Page) error
}

// Shared is a running browser that others may be using too.
type Shared struct {
	Address  string      `json:"id"`
	Profile  string      `json:"label,omitempty"`
	Version  string      `json:"browser,omitempty"`
	Link     string      `json:"link"`
	Problem  string      `json:"problem,omitempty"`
	Selected bool        `json:"selected"`
	Tabs     []SharedTab `json:"tabs"`
}

// SharedTab is a tab of a shared browser, and who drives it.
type SharedTab struct {
	page.OpenTab
	Driver string `json:"driver,omitempty"`
}
