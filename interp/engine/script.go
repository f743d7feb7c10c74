package engine

import (
	"context"
	"encoding/json"
)

// World is one JavaScript context of one document: the page's own, or the driver's isolated one.
// Once the document has gone, its calls fail with ErrReplaced, and never run in the next.
//
// A node is given by an expression that evaluates to it. If that throws or gives none, the error is ErrReplaced too.
type World interface {
	// Call calls a function that gives a text or a promise of one. What it throws is a *ScriptError.
	Call(function Function) Answer
	// CallWith is Call with nodes as further arguments. It waits.
	CallWith(ctx context.Context, function Function, nodes ...NodeID) (string, error)
	// Node returns the name of a node.
	Node(ctx context.Context, node string) (NodeID, error)
	// Nodes is Node for each item of a list.
	Nodes(ctx context.Context, list string) ([]NodeID, error)
	// FrameOf returns the frame of a frame element, or "" if it has none.
	FrameOf(ctx context.Context, node string) (FrameID, error)
	// ShadowRoots returns the shadow roots, closed ones too, of the elements in the list that an expression gives.
	ShadowRoots(ctx context.Context, hosts string) ([]NodeID, error)
	// ShowsClosedRoot reports whether the document is known to have a closed shadow root. Not every browser can tell.
	ShowsClosedRoot(ctx context.Context) (bool, error)
	// SetFiles gives a file input files that are on the browser's disk.
	SetFiles(ctx context.Context, node string, paths []string) error
}

// NodeID names a node in every world of its document.
type NodeID string

// Function is the source of a function, and its arguments. They travel as encoding/json would write them.
type Function struct {
	Source string
	Args   []any
}

// Script is source whose last statement gives its value.
type Script struct {
	Source string
	// World is nil for the page's own world of the top document.
	World World
	// Prelude, if set, is called in World just before, with Nodes as further arguments.
	Prelude *Function
	Nodes   []NodeID
	// Await waits for a promise that the script gives, and TopLevelAwait lets it use await outside a function.
	Await, TopLevelAwait bool
	// Gesture lets it do what takes a person's click.
	Gesture bool
	// Describer, if set, is a function that is called with a value of which JSON would lose something. Its result is given instead.
	Describer string
	// Discard says that nobody wants its value.
	Discard bool
}

// Value is what a script gave, as the browser describes it. Nothing in the page takes part in that.
type Value struct {
	// JSON is nil for undefined and NaN.
	JSON json.RawMessage
	// IsDescribed is set if JSON is what the script's Describer gave.
	IsDescribed bool
	// Spelled is the source of a BigInt, or of a number that JSON lacks. Those have no handle by which to reach a Describer.
	Spelled string
	// Unusable says why the value has no JSON, such as that it contains itself.
	Unusable error
}

// ScriptError is what a script threw, without its stack.
type ScriptError struct{ Text string }

func (e *ScriptError) Error() string { return e.Text }
