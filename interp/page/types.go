package page

import "seq/interp/engine"

// These let callers name the engine's types without importing it.

type (
	// Point is a place in a viewport.
	Point = engine.Point
	// Area is a rectangle of the page.
	Area = engine.Area
	// Button is a button of the mouse.
	Button = engine.Button
	// Cookie is a cookie of a context.
	Cookie = engine.Cookie
	// Reply is an answer to a held request.
	Reply = engine.Reply
	// Issue is a problem that the browser found in a page.
	Issue = engine.Issue
	// Heap is what the page's renderer holds.
	Heap = engine.Heap
	// Emulation is what pages are told about their surroundings.
	Emulation = engine.Emulation
	// Position is a place on Earth.
	Position = engine.Position
	// Conditions slow the network.
	Conditions = engine.Conditions
)

// The buttons of the mouse. No button means Left.
const (
	Left   = engine.Left
	Middle = engine.Middle
	Right  = engine.Right
)
