package page

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"seq/interp/engine"
	"seq/interp/fault"
)

// InitScript is JavaScript for the page's own world that runs in each new document, before the page's.
type InitScript struct {
	Code string
	// Args become constants of these names.
	Args map[string]any
	// Now runs it in the documents that are open, too.
	Now bool
}

// AddInitScript has a script run in all the context's tabs and frames, later ones too, until it is
// removed. Removing it does not undo what it did to the open documents.
func (c *Context) AddInitScript(ctx context.Context, script InitScript) (remove func(context.Context) error, err error) {
	source, err := withConstants(script.Code, script.Args)
	if err != nil {
		return nil, err
	}
	added, removing := c.engine.AddScript(engine.Preload{Source: source, Now: script.Now})
	return func(ctx context.Context) error { return c.await(ctx, removing(ctx)) }, c.await(ctx, added)
}

// withConstants puts code in a block that declares the arguments. It is for the operations
// that take only source: the values travel as one JSON string, so none of them can become code.
func withConstants(code string, args map[string]any) (string, error) {
	block := inBlock(code, nil)
	if len(args) == 0 {
		return block, nil
	}
	data, err := json.Marshal(args)
	if err != nil {
		return "", fault.New(fault.BadArgs, "a script cannot be given that value: %w", err)
	}
	return "{const {" + strings.Join(slices.Sorted(maps.Keys(args)), ",") + "} = JSON.parse(" + quoted(string(data)) + "); " + block + "}", nil
}

// quoted writes text as a JavaScript string.
func quoted(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}
