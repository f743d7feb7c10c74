package page

import "seq/interp/engine"

// Point and the others here are the engine's types that the methods of this package take and give.
type (
	Point      = engine.Point
	Area       = engine.Area
	Button     = engine.Button
	Cookie     = engine.Cookie
	Reply      = engine.Reply
	Issue      = engine.Issue
	Heap       = engine.Heap
	Emulation  = engine.Emulation
	Position   = engine.Position
	Conditions = engine.Conditions
)

// The buttons of the mouse. No button means Left.
const (
	Left   = engine.Left
	Middle = engine.Middle
	Right  = engine.Right
)
