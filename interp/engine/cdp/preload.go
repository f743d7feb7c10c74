package cdp

import (
	"context"
	"slices"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
)

// worldName is that of the isolated world.
const worldName = "seq"

// preload is a script, and the sessions that have it.
type preload struct {
	engine.Preload
	mu sync.Mutex
	// added is nil once the script has been removed.
	added map[*session]*wire.Call
}

func (c *browserContext) AddScript(script engine.Preload) (engine.Change, func(context.Context) engine.Change) {
	p := &preload{Preload: script, added: map[*session]*wire.Call{}}
	c.mu.Lock()
	c.scripts = append(slices.Clip(c.scripts), p)
	c.mu.Unlock()
	added := c.inAllSessions(func(s *session) []*wire.Call { return p.addTo(s, script.Now) })
	added = append(added, c.guardDocuments())
	return append(added, c.discardPrerenders()...), func(ctx context.Context) engine.Change { return c.removeScript(ctx, p) }
}

func (p *preload) addTo(s *session, now bool) []*wire.Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.added == nil || p.added[s] != nil {
		return nil
	}
	calls := s.addScript(p.Preload, now)
	p.added[s] = calls[len(calls)-1]
	return calls
}

// addScript gives the call that adds the script last.
func (s *session) addScript(script engine.Preload, now bool) (calls []*wire.Call) {
	var world string
	if script.Isolated {
		world = worldName
	}
	if script.Channel != "" {
		calls = append(calls, s.Send(proto.RuntimeAddBinding{Name: script.Channel, ExecutionContextName: world}))
	}
	return append(calls, s.Send(proto.PageAddScriptToEvaluateOnNewDocument{Source: script.Source, WorldName: world, RunImmediately: now}))
}

func (c *browserContext) removeScript(ctx context.Context, p *preload) engine.Change {
	c.mu.Lock()
	c.scripts = slices.DeleteFunc(slices.Clone(c.scripts), func(other *preload) bool { return other == p })
	c.mu.Unlock()
	p.mu.Lock()
	added := p.added
	p.added = nil
	p.mu.Unlock()
	return c.inAllSessions(func(s *session) []*wire.Call {
		var reply proto.PageAddScriptToEvaluateOnNewDocumentResult
		if added[s] == nil || !s.isShown() || added[s].Wait(ctx, &reply) != nil {
			return nil
		}
		return []*wire.Call{s.Send(proto.PageRemoveScriptToEvaluateOnNewDocument(reply))}
	})
}
