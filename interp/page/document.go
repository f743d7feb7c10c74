package page

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/locator"
)

// maxDocuments bounds a walk through frames, which a page may nest without end.
const maxDocuments = 100

// Inspector looks through all of a tab's documents, and hands out refs to their elements.
type Inspector struct {
	tab *Tab
	// lastRef is the number of the newest ref, in any document so far.
	lastRef int
}

// Document is what the tab or one of its frames shows, until it navigates.
type Document struct {
	// Frame is the way to it from the top document, whose own is empty.
	Frame locator.Locator

	world *world
	// refPrefix starts the refs of its elements.
	refPrefix string
}

// Element is an element that was found in a document.
type Element struct {
	Document
	// Ref names it in a ref link.
	Ref string
	// Matches counts the elements that the target matched, of which this is the first.
	Matches int
}

// frameElement is a frame as js/inspect/elements.js gives it.
type frameElement struct {
	Number int
	Ref    string
	Link   locator.Link
}

// Inspect calls look with the top document, and again if a document is replaced under it.
func (i *Inspector) Inspect(ctx context.Context, look func(top Document) error) error {
	t := i.tab
	return t.inEachDocument(ctx, func() error {
		w, err := t.frames.worldOf(ctx, t.main)
		if err != nil {
			return err
		}
		return look(Document{world: w})
	})
}

// Call calls a function of a script. The refs that it hands out work from the top document.
func (d Document) Call(ctx context.Context, script *Script, function string, result any, args ...any) error {
	return Element{Document: d}.Call(ctx, script, function, result, args...)
}

// Call is Document.Call with the element as the function's first argument.
func (e Element) Call(ctx context.Context, script *Script, function string, result any, args ...any) error {
	t := e.world.tab
	call := map[string]any{"script": script.Name, "name": function, "args": append([]any{}, args...), "prefix": e.refPrefix, "subject": e.Ref}
	t.locked(func() { call["last"] = t.Inspector.lastRef })
	var answer struct {
		Value json.RawMessage
		Last  int
	}
	if err := e.world.callScript(ctx, script, "callNumberingRefs", &answer, call); err != nil {
		return err
	}
	t.locked(func() { t.Inspector.lastRef = max(t.Inspector.lastRef, answer.Last) })
	if result == nil || answer.Value == nil {
		return nil
	}
	return engine.Explain(ctx, json.Unmarshal(answer.Value, result))
}

// Load runs a library's source in the document's isolated world, out of the page's sight.
func (d Document) Load(ctx context.Context, source string) error {
	return d.world.load(ctx, source+"\n;void 0")
}

// Find looks once for a target. No match is a fault, and so are several of a strict locator.
func (d Document) Find(ctx context.Context, target locator.Locator) (Element, error) {
	t := d.world.tab
	d, found, seen, err := d.locate(ctx, target, "locateElement", target.Strict())
	switch {
	case err != nil:
		return Element{}, err
	case seen.Several != nil:
		return Element{}, ambiguous(target, seen)
	case seen.Matches == 0 || found.Ref == "":
		return Element{}, t.finder.notFound(target).WithFound(t.Nearest(ctx, target)...)
	}
	return Element{Document: d, Ref: found.Ref, Matches: seen.Matches}, nil
}

// FindAll looks once for a target, and gives what tools report of each match.
func (d Document) FindAll(ctx context.Context, target locator.Locator) ([]json.RawMessage, error) {
	_, found, seen, err := d.locate(ctx, target, "locateElements")
	if err == nil && seen.Several != nil {
		err = ambiguous(target, seen)
	}
	return append([]json.RawMessage{}, found.Elements...), err
}

// located is the answer of locateElement or locateElements in js/inspect/elements.js.
type located struct {
	Ref      string
	Elements []json.RawMessage
	Frame    frameElement
}

// locate follows a target through frames with one of those functions, and returns the document that it ends in.
func (d Document) locate(ctx context.Context, target locator.Locator, function string, args ...any) (Document, located, lookup, error) {
	var found located
	ask := func(w *world, rest locator.Locator, answer *json.RawMessage) error {
		if w.frame != d.world.frame {
			d = d.inside(found.Frame, w)
		}
		d.world = w
		if err := d.Call(ctx, inspectScript(), function, answer, append([]any{rest}, args...)...); err != nil {
			return err
		}
		return engine.Explain(ctx, json.Unmarshal(*answer, &found))
	}
	_, seen, err := d.world.tab.finder.followWith(ctx, d.world.frame, target, &found, ask)
	return d, found, seen, err
}

// inside returns the document that a frame element of d shows.
func (d Document) inside(element frameElement, w *world) Document {
	return Document{Frame: d.Frame.Then(element.Link), world: w, refPrefix: refPrefixInside(element.Ref)}
}

// enter returns the document of a frame element, if it has one.
func (d Document) enter(ctx context.Context, element frameElement) (inner Document, ok bool, err error) {
	t := d.world.tab
	f, err := t.frames.childFrame(ctx, d.world, element.Number)
	if f == nil {
		return Document{}, false, err
	}
	w, err := t.frames.worldOf(ctx, f)
	return d.inside(element, w), err == nil, err
}

// refPrefixInside turns the ref of a frame element, "f2:e5", into the start of the refs inside it, "f2:f5:".
func refPrefixInside(ref string) string { return strings.Replace(ref, "e", "f", 1) + ":" }

// WithFrames returns the document, then those of the visible frames in it at any depth.
// If they are too many, it returns those so far with an error.
func (d Document) WithFrames(ctx context.Context) ([]Document, error) {
	documents := []Document{d}
	for i := 0; i < len(documents); i++ {
		// A look at only some of them would pass for one at all.
		if len(documents) > maxDocuments {
			return documents, fault.New(fault.Limit, "the page shows more than %d documents in its frames", maxDocuments).
				WithNext("Give the step a target.")
		}
		var elements []frameElement
		if err := documents[i].Call(ctx, inspectScript(), "visibleFrames", &elements); err != nil {
			return nil, err
		}
		for _, element := range elements {
			inner, ok, err := documents[i].enter(ctx, element)
			if err != nil && !isReplaced(err) {
				return nil, err
			}
			if ok {
				documents = append(documents, inner)
			}
		}
	}
	return slices.Clip(documents), nil
}

// matchesInFrames spells the target as it would match in the tab's frames, for a failure's message.
func (i *Inspector) matchesInFrames(ctx context.Context, target locator.Locator) (found []string) {
	t := i.tab
	hasWay := func(link locator.Link) bool { return link.Kind == locator.Frame || link.Kind == locator.Ref }
	if len(t.frames.innerWorlds()) == 0 || slices.ContainsFunc(target, hasWay) {
		return nil
	}
	if !target.Strict() {
		target = locator.Locator{{Kind: locator.CSS, Selector: target[0].Selector}}
	}
	top, err := t.frames.worldOf(ctx, t.main)
	if err != nil {
		return nil
	}
	documents, _ := Document{world: top}.WithFrames(ctx)
	for _, document := range documents {
		var seen lookup
		if document.Frame == nil {
			continue
		}
		err := document.world.call(ctx, "readTarget", &seen, target, locator.Query{What: "count"}, false)
		if err == nil && seen.Matches > 0 {
			found = append(found, slices.Concat(document.Frame, target).String()+" (in a frame)")
		}
	}
	return found
}

// HearsClicks reports whether the page listens for presses on the element, or on any node above it.
func (e Element) HearsClicks(ctx context.Context) (hears bool, err error) {
	presses := []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart", "touchend"}
	w := e.world
	err = using(ctx, w.tab, w.engine, "list a page's listeners", func(ctx context.Context, inspector engine.NodeInspector) (err error) {
		hears, err = inspector.ListensFor(ctx, resultOf("elementOfRef", e.Ref), presses)
		return err
	})
	return hears, err
}
