package page

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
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
	var mu sync.Mutex
	added := map[*session]*cdp.Call{}
	add := func(s *session, now bool) []*cdp.Call {
		mu.Lock()
		defer mu.Unlock()
		if added == nil || added[s] != nil {
			return nil
		}
		added[s] = s.Send(proto.PageAddScriptToEvaluateOnNewDocument{Source: source, RunImmediately: now})
		return []*cdp.Call{added[s]}
	}
	// A popup's first document is there before its session is, and its opener may write to it.
	c.onSession(func(s *session) { add(s, s.tab.opener != nil && s.isTop()) })
	remove = func(ctx context.Context) error {
		mu.Lock()
		calls := added
		added = nil
		mu.Unlock()
		return c.spread(ctx, func(s *session) []*cdp.Call {
			var reply proto.PageAddScriptToEvaluateOnNewDocumentResult
			if calls[s] == nil || calls[s].Wait(ctx, &reply) != nil {
				return nil
			}
			return []*cdp.Call{s.Send(proto.PageRemoveScriptToEvaluateOnNewDocument(reply))}
		})
	}
	return remove, c.spread(ctx, func(s *session) []*cdp.Call { return add(s, script.Now) })
}

// withConstants puts code in a block that declares the arguments. It is for the calls of the protocol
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
