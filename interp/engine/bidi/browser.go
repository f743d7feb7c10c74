// Package bidi is the engine for Firefox, over WebDriver BiDi. It launches Firefox or joins a WebDriver session,
// follows its tabs, frames and documents, and turns its messages into events.
package bidi

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
	"seq/interp/internal/bounded"
)

// The optional parts of an engine that Firefox has.
var (
	_ interface {
		engine.Browser
		engine.Limited
	} = (*Browser)(nil)
	_ interface {
		engine.Router
		engine.BodyKeeper
		engine.Emulator
	} = (*userContext)(nil)
	_ interface {
		engine.CookieJar
		engine.Printer
		engine.DatabaseDeleter
		engine.Focuser
	} = (*tab)(nil)
	_ engine.BodyStore = (*tab)(nil)
)

// params are those of a command.
type params = map[string]any

// Browser is a link to one Firefox. Package engine describes its methods, and those of its parts.
type Browser struct {
	link.Browser
	scope    link.Scope
	handlers map[string]handler
	version  string
	// idleTab is the one that Firefox starts with. It shares its process with all the others.
	idleTab engine.FrameID
	// early holds the events of a tab or a frame that Firefox has not told of yet. Only the read loop uses it.
	early []link.Message

	// mu guards the rest, and all that changes in the browser's contexts, tabs and frames. No event is emitted under it.
	mu       sync.Mutex
	contexts []*userContext
	// frames holds nil for those that are not ours to drive.
	frames  map[engine.FrameID]*frame
	focused *tab
	// intercept is the call that has the whole browser's requests held, while any context needs that.
	intercept  *link.Call
	skipsCache bool
}

// handler handles an event of a frame.
type handler func(f *frame, params json.RawMessage)

// on decodes an event for its handler. A field whose type has changed in the browser is left at zero.
func on[E any](handle func(*frame, E)) handler {
	return func(f *frame, params json.RawMessage) { handle(f, decode[E](params)) }
}

func decode[E any](data json.RawMessage) (decoded E) {
	_ = json.Unmarshal(data, &decoded) // It decodes all the fields that it can.
	return decoded
}

const frameCreated = "browsingContext.contextCreated"

func newBrowser(transport engine.Transport) *Browser {
	b := &Browser{frames: map[engine.FrameID]*frame{}, handlers: map[string]handler{
		"browsingContext.contextDestroyed":    on((*frame).onDestroyed),
		"browsingContext.navigationStarted":   on((*frame).onNavigationStarted),
		"browsingContext.navigationCommitted": on((*frame).onCommit),
		"browsingContext.navigationFailed":    on((*frame).onNavigationFailed),
		"browsingContext.fragmentNavigated":   on((*frame).onMoveWithin),
		"browsingContext.historyUpdated":      on((*frame).onMoveWithin),
		"browsingContext.domContentLoaded":    on((*frame).onParsed),
		"browsingContext.load":                on((*frame).onLoaded),
		"browsingContext.userPromptOpened":    on((*frame).onDialogOpened),
		"browsingContext.userPromptClosed":    on((*frame).onDialogClosed),
		"browsingContext.downloadWillBegin":   on((*frame).onDownloadBegun),
		"browsingContext.downloadEnd":         on((*frame).onDownloadEnded),
		"input.fileDialogOpened":              on((*frame).onChooser),
		"log.entryAdded":                      on((*frame).onLog),
		"network.beforeRequestSent":           on((*frame).onRequest),
		"network.responseStarted":             on((*frame).onResponse),
		"network.responseCompleted":           on((*frame).onRequestEnded),
		"network.fetchError":                  on((*frame).onRequestEnded),
		"network.authRequired":                on((*frame).onChallenge),
		"script.message":                      on((*frame).onMessage),
	}}
	b.Link = link.New(transport, link.Protocol{OnEvent: b.onEvent, Refusal: refusalOf})
	return b
}

func (b *Browser) begin(ctx context.Context, version string) error {
	b.version = "Firefox/" + version
	events := append(slices.Sorted(maps.Keys(b.handlers)), frameCreated)
	subscribed := b.send("session.subscribe", params{"events": events})
	// Otherwise Firefox asks for the password in a dialog that no driver can answer.
	challenges := b.send("network.addIntercept", params{"phases": []string{"authRequired"}})
	var tree struct{ Contexts []frameInfo }
	if err := b.send("browsingContext.getTree", params{"maxDepth": 0}).Wait(ctx, &tree); err != nil {
		return err
	}
	if len(tree.Contexts) > 0 {
		b.idleTab = tree.Contexts[0].Context
	}
	return all(subscribed, challenges)(ctx)
}

func (b *Browser) send(method string, with params) *link.Call {
	return b.Link.Send(&b.scope, method, with)
}

// locked runs use with the browser's state held still.
func (b *Browser) locked(use func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	use()
}

// onEvent hands an event to its frame. A popup's document may speak before Firefox has told of its tab.
func (b *Browser) onEvent(event link.Message) {
	const mostEarly = 500
	about := decode[struct {
		Context, Parent engine.FrameID
		Source          struct{ Context engine.FrameID }
		IsBlocked       bool
	}](event.Params)
	id := about.Context + about.Source.Context
	if event.Method == frameCreated {
		id = about.Parent
	}
	b.mu.Lock()
	f, known := b.frames[id]
	b.mu.Unlock()
	handle := b.handlers[event.Method]
	switch {
	case id != "" && !known:
		b.early = bounded.Append(b.early, event, mostEarly, nil)
	case event.Method == frameCreated:
		b.onFrameCreated(f, decode[frameInfo](event.Params))
		early := b.early
		b.early = nil
		for _, waiting := range early {
			b.onEvent(waiting)
		}
	case f != nil && handle != nil:
		handle(f, event.Params)
	case about.IsBlocked:
		b.release(event)
	}
}

// Limits says what the driver must do another way.
func (*Browser) Limits() engine.Limits {
	return engine.Limits{NoFileDrags: true, NoWorkerScripts: true, LateRequests: true}
}

// Version returns the browser's name and version, once the process that all pages share has answered.
func (b *Browser) Version(ctx context.Context) (string, error) {
	request := params{"expression": "0", "awaitPromise": false, "target": params{"context": b.idleTab}}
	err := b.send("script.evaluate", request).Wait(ctx, nil)
	if errors.Is(err, engine.ErrRefused) {
		err = nil // That is an answer too.
	}
	return b.version, err
}

func (b *Browser) quitInOrder() {
	const patience = 30 * time.Second
	if b.Err() != nil {
		return
	}
	b.send("browser.close", params{})
	select {
	case <-b.Process.Exited():
	case <-time.After(patience):
	}
}

// refusal is the browser's answer to a call that it did not carry out.
type refusal struct{ method, code, message string }

func refusalOf(method string, reply link.Message) error {
	return &refusal{method, decode[string](reply.Error), reply.Reason}
}

func (r *refusal) Error() string { return r.method + ": " + r.message }

// replacedSigns are Firefox's ways of saying that a call's document or frame has gone.
var replacedSigns = []string{
	"no such frame", "no such node", "AbortError", "destroyed before query", "DiscardedBrowsingContext", "Inactive",
}

// Is makes every refusal an engine.ErrRefused, and some an engine.ErrReplaced.
func (r *refusal) Is(target error) bool {
	if target == engine.ErrReplaced {
		return slices.ContainsFunc(replacedSigns, func(sign string) bool { return strings.Contains(r.code+" "+r.message, sign) })
	}
	return target == engine.ErrRefused
}

func refusedAs(err error, code string) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.code == code
}

// all waits for calls that went out together.
func all(calls ...*link.Call) engine.Wait {
	return func(ctx context.Context) error {
		for _, call := range calls {
			if err := call.Wait(ctx, nil); err != nil {
				return err
			}
		}
		return nil
	}
}
