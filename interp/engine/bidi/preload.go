package bidi

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
)

const (
	// sandbox names the isolated world.
	sandbox = "seq"
	// By these channels a document's two worlds tell the engine of themselves.
	isolatedChannel = "seq isolated"
	ownChannel      = "seq own"
)

//go:embed document.js
var documentScript string

// refuseClipboardReads gives Chromium's answer. Firefox would ask the person, and the page would wait for ever.
const refuseClipboardReads = `for (const name of globalThis.Clipboard ? ['read', 'readText'] : []) {
  Clipboard.prototype[name] = () => Promise.reject(new DOMException('Read permission denied.', 'NotAllowedError'));
}`

// preload is a script, and the call that added it.
type preload struct {
	engine.Preload
	added *link.Call
}

// installer is a function that runs scripts. It takes their channels.
type installer struct {
	body     strings.Builder
	channels []any
}

// channel returns the expression for a further channel.
func (in *installer) channel(name string) string {
	in.channels = append(in.channels, params{"type": "channel", "value": params{"channel": name}})
	return fmt.Sprintf("arguments[%d]", len(in.channels)-1)
}

func (in *installer) add(scripts ...engine.Preload) *installer {
	for _, script := range scripts {
		if script.Channel != "" {
			fmt.Fprintf(&in.body, "globalThis[%q] = %s;\n", script.Channel, in.channel(script.Channel))
		}
		fmt.Fprintf(&in.body, "(function () {%s\n}).call(globalThis);\n", script.Source)
	}
	return in
}

func (in *installer) function() params {
	return params{"functionDeclaration": "function () {" + in.body.String() + "}", "arguments": append([]any{}, in.channels...)}
}

// newInstaller begins the function by which a world makes itself known. The isolated one's goes on only in a new document.
func newInstaller(isolated bool) *installer {
	in := &installer{}
	if isolated {
		fmt.Fprintf(&in.body, "const enter =\n%s\nif (!enter(%s)) return;\n", documentScript, in.channel(isolatedChannel))
	} else {
		fmt.Fprintf(&in.body, "%s('');\n%s\n", in.channel(ownChannel), refuseClipboardReads)
	}
	return in
}

// addFirstScripts joins each world's, since Firefox tells all its processes of every preload.
func (c *userContext) addFirstScripts() {
	for _, isolated := range []bool{false, true} {
		in := newInstaller(isolated)
		for _, script := range c.options.Scripts {
			if script.Isolated == isolated {
				in.add(script)
			}
		}
		c.addPreload(engine.Preload{Isolated: isolated}, in)
	}
}

func (c *userContext) addPreload(script engine.Preload, in *installer) *preload {
	request := in.function()
	if script.Isolated {
		request["sandbox"] = sandbox
	}
	p := &preload{Preload: script, added: c.set("script.addPreloadScript", request)}
	c.browser.locked(func() { c.scripts = append(c.scripts, p) })
	return p
}

func (c *userContext) AddScript(script engine.Preload) (engine.Change, func(context.Context) engine.Change) {
	in := new(installer).add(script)
	p := c.addPreload(script, in)
	change := engine.Change{{Wait: all(p.added)}}
	for _, t := range c.allTabs() {
		for _, f := range t.frames() {
			if script.Now {
				change = append(change, engine.Pending{Tab: t, Wait: whereStillThere(f.install(in, script.Isolated))})
			}
		}
	}
	return change, func(ctx context.Context) engine.Change { return c.removeScript(ctx, p) }
}

// whereStillThere waits for a setting. A document that has gone has no use for it.
func whereStillThere(call *link.Call) engine.Wait {
	return func(ctx context.Context) error {
		if err := call.Wait(ctx, nil); !errors.Is(err, engine.ErrReplaced) {
			return err
		}
		return nil
	}
}

func (c *userContext) removeScript(ctx context.Context, p *preload) engine.Change {
	c.browser.locked(func() { c.scripts = slices.DeleteFunc(c.scripts, func(other *preload) bool { return other == p }) })
	var reply struct{ Script string }
	if p.added.Wait(ctx, &reply) != nil {
		return nil
	}
	return engine.Change{{Wait: all(c.browser.send("script.removePreloadScript", params{"script": reply.Script}))}}
}

// install runs an installer in the document that the frame has now.
func (f *frame) install(in *installer, isolated bool) *link.Call {
	request := in.function()
	request["target"], request["awaitPromise"] = f.target(isolated), false
	return f.tab.browser.Link.Send(&f.tab.scope, "script.callFunction", request)
}

// MakeWorld is needed where Firefox gives a frame's first blank window to the next document, which then gets no preload.
func (t *tab) MakeWorld(ctx context.Context, id engine.FrameID) error {
	var f *frame
	in := newInstaller(true)
	t.browser.locked(func() {
		f = t.browser.frames[id]
		for _, script := range t.context.options.Scripts {
			if script.Isolated {
				in.add(script)
			}
		}
		for _, script := range t.context.scripts {
			if script.Isolated {
				in.add(script.Preload)
			}
		}
	})
	if f == nil {
		return engine.ErrReplaced
	}
	return all(f.install(newInstaller(false), false), f.install(in, true))(ctx)
}

type message struct {
	Channel string
	Data    struct{ Value string }
	Source  struct{ Realm string }
}

func (f *frame) onMessage(event message) {
	if event.Channel == ownChannel {
		f.enter(&f.own, &world{frame: f, realm: event.Source.Realm})
		return
	}
	if event.Channel != isolatedChannel {
		f.tab.emit(engine.Report{Channel: event.Channel, Payload: event.Data.Value, World: f.worldOf(event.Source.Realm)})
		return
	}
	switch word, rest, _ := strings.Cut(event.Data.Value, " "); word {
	case "document":
		f.enter(&f.isolated, &world{frame: f, realm: event.Source.Realm, name: rest})
	case "navigate":
		f.onNavigationRequested(rest)
	case "uncaught":
		f.tab.exceptions.thrown.Add(1)
	case "handled":
		f.tab.exceptions.noteTold()
	case "dragstart":
		f.onDragStart(rest)
	}
}

// enter puts a world in the place of the last document's.
func (f *frame) enter(place **world, next *world) {
	t := f.tab
	var before *world
	var ended error
	t.browser.locked(func() { before, ended = *place, t.ended })
	if ended != nil || before != nil && before.realm == next.realm && before.name == next.name {
		return
	}
	f.drop(before)
	t.browser.locked(func() { *place, f.navigation.document = next, f.navigation.id })
	t.emit(engine.WorldCreated{Frame: f.id, World: next, Isolated: next.isIsolated()})
}

// drop ends a world, which may be nil.
func (f *frame) drop(w *world) {
	if w == nil {
		return
	}
	f.tab.browser.locked(func() {
		for _, place := range []**world{&f.isolated, &f.own} {
			if *place == w {
				*place = nil
			}
		}
	})
	f.tab.emit(engine.WorldDestroyed{World: w})
	f.tab.browser.Link.End(&w.scope, engine.ErrReplaced)
}

func (f *frame) worldOf(realm string) engine.World {
	f.tab.browser.mu.Lock()
	defer f.tab.browser.mu.Unlock()
	for _, w := range []*world{f.isolated, f.own} {
		if w != nil && w.realm == realm {
			return w
		}
	}
	return nil
}
