package engine

import "encoding/json"

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Destination is the frame that input is meant for. Events have their points in the top viewport; an engine
// that cannot route them into a frame takes Origin off, and sends them to that frame.
type Destination struct {
	Frame  FrameID
	Origin Point
}

// Input is one of the events below.
type Input interface{ isInput() }

// Modifiers is a set of modifier keys.
type Modifiers int

// The modifier keys.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// Button is a button of the mouse.
type Button string

// The buttons.
const (
	Left   Button = "left"
	Middle Button = "middle"
	Right  Button = "right"
)

// Phase says what a pointer does.
type Phase int

// The phases. Turn is the wheel's, and Enter a drag's; a drag's Up is its drop.
const (
	Move Phase = iota
	Down
	Up
	Cancel
	Turn
	Enter
)

// Mouse is an event of the mouse.
type Mouse struct {
	Phase Phase
	At    Point
	// Button goes down or up, for the Count-th time in a row. A count of 0 makes no click.
	Button Button
	Count  int
	// Held lists the buttons that are down afterwards.
	Held      []Button
	Modifiers Modifiers
	// Delta is how far the wheel turns.
	Delta Point
}

// Numpad is the Location of the number pad's keys.
const Numpad = 3

// Key is a key going down or up, in the words of KeyboardEvent.
type Key struct {
	Down              bool
	Key, Code         string
	KeyCode, Location int
	// Text is what it types.
	Text      string
	Modifiers Modifiers
	// Repeats is set if it was down already.
	Repeats bool
}

// Touch is an event of the fingers that are on the screen.
type Touch struct {
	Phase   Phase
	Fingers []Point
}

// Drag is an event of a native drag: of the one that DragBegan gave the Data of, or else of Files on the browser's disk.
type Drag struct {
	Phase Phase
	At    Point
	Data  json.RawMessage
	Files []string
}

type (
	// Text is inserted at the focus, as an input method commits it.
	Text string
	// Draft is shown at the focus as an input method's unfinished text.
	Draft string
	// Paste inserts the clipboard at the focus.
	Paste struct{}
)

func (Mouse) isInput() {}
func (Key) isInput()   {}
func (Touch) isInput() {}
func (Drag) isInput()  {}
func (Text) isInput()  {}
func (Draft) isInput() {}
func (Paste) isInput() {}
