package page

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
	"seq/interp/locator"
)

const (
	// replacedPause is the longest wait for news of the document that follows one that has gone.
	replacedPause = 20 * time.Millisecond
	// lookAgain is how soon a wait looks again unprompted: layout and properties change without a signal.
	lookAgain = 100 * time.Millisecond
)

// finder follows a locator through frames to the document that holds its target.
type finder struct{ tab *Tab }

// lookup is what every function of the page script that takes a locator says; see js/core/lookup.js.
type lookup struct {
	Matches int
	// Several describes the matches, if they are too many.
	Several []string
	// Hop says that the locator goes on in a frame.
	Hop *struct {
		Frame int
		Rest  locator.Locator
		// Unseen says that a person could not see the frame.
		Unseen bool
	}
	// NoFrame says that it goes on in a frame that is not there, or has no document yet.
	NoFrame bool
	// AskAboutHosts says that nothing matched in a document that may have closed shadow roots.
	AskAboutHosts bool
}

// route is the way from the top document to the one that holds a target.
type route struct {
	// through holds the enclosing documents, outermost first.
	through []frameStep
	world   *world
	// unseen says that one of the frames on the way cannot be seen.
	unseen bool
}

// frameStep is a frame element, by its number in the document that holds it.
type frameStep struct {
	world *world
	frame int
}

// follow calls a function of the page script in the document that target leads to. The function
// takes the links that are left, and then args. Its answer, which includes a lookup, goes to result.
func (fi *finder) follow(
	ctx context.Context, script *Script, function string, target locator.Locator, result any, args ...any,
) (route, lookup, error) {
	return fi.followWith(ctx, fi.tab.main, target, result, func(w *world, rest locator.Locator, answer *json.RawMessage) error {
		return w.callScript(ctx, script, function, answer, append([]any{rest}, args...)...)
	})
}

// asker makes a lookup's call in one document, with the links that are left.
type asker func(w *world, rest locator.Locator, answer *json.RawMessage) error

// followWith is follow from any frame, with ask making the call in each document on the way.
func (fi *finder) followWith(ctx context.Context, f *frame, target locator.Locator, result any, ask asker) (route, lookup, error) {
	t := fi.tab
	var way route
	for {
		var answer json.RawMessage
		var seen lookup
		var err error
		way.world, err = t.frames.worldOf(ctx, f)
		if err == nil {
			err = ask(way.world, target, &answer)
		}
		if err == nil {
			err = engine.Explain(ctx, json.Unmarshal(answer, &seen))
		}
		opened := false
		if err == nil && seen.AskAboutHosts {
			opened, err = way.world.findClosedRoots(ctx)
		}
		if err != nil {
			return way, seen, err
		}
		if opened {
			continue
		}
		if seen.Hop == nil {
			return way, seen, engine.Explain(ctx, json.Unmarshal(answer, result))
		}
		f, err = t.frames.childFrame(ctx, way.world, seen.Hop.Frame)
		if f == nil {
			return way, lookup{NoFrame: true}, err
		}
		way.through = append(way.through, frameStep{way.world, seen.Hop.Frame})
		way.unseen = way.unseen || seen.Hop.Unseen
		target = seen.Hop.Rest
	}
}

// Read looks once, and does not wait. A missing or ambiguous target is a fault unless the query accepts it.
func (t *Tab) Read(ctx context.Context, query locator.Query) (locator.Answer, error) {
	var answer locator.Answer
	err := t.inEachDocument(ctx, func() error {
		single := query.Target.Strict() && !query.AcceptsSeveral()
		question := map[string]string{"what": query.What, "name": query.Name}
		way, seen, err := t.finder.follow(ctx, nil, "readTarget", query.Target, &answer, question, single)
		switch {
		case err != nil:
			return err
		case seen.Several != nil:
			return t.finder.tellApart(ctx, query.Target, seen)
		case seen.Matches == 0 && !query.AcceptsNone():
			return t.finder.notFound(query.Target)
		case seen.NoFrame, way.unseen && (query.What == "visible" || query.What == "hidden"):
			return t.Scripts.Call(ctx, nil, "readElements", &answer.Value, question, []any{})
		}
		return nil
	})
	return answer, err
}

func (fi *finder) notFound(target locator.Locator) *fault.Error {
	failure := fault.New(fault.NotFound, "nothing matches %s", target)
	if address := fi.tab.URL(); address == "" || address == "about:blank" {
		return failure.WithNext("The tab is blank. Open a page with `start` or `goto` first.")
	}
	return failure.WithNext("Check the target against the page. If it is only slow to appear, raise the step's timeout.")
}

func ambiguous(target locator.Locator, seen lookup) *fault.Error {
	return fault.New(fault.Ambiguous, "%s matches %d elements", target, seen.Matches).WithFound(seen.Several...).
		WithNext("Narrow it with exact: true, a parent such as row(…), .having(…), .visible(), or .first() or .nth(…).")
}

// Nearest describes what the page has that comes close to a target. It is for a failure's
// message, so it gives nothing rather than fail.
func (t *Tab) Nearest(ctx context.Context, target locator.Locator) []string {
	var answer struct{ Nearest []string }
	_, _, _ = t.finder.follow(ctx, nil, "nearestTo", target, &answer)
	const most = 5
	nearest := append(t.Inspector.matchesInFrames(ctx, target), answer.Nearest...)
	return nearest[:min(len(nearest), most)]
}

// Changed returns a channel that is closed when a document comes or goes, or at the first change
// in a document that a later Read or Location looks at. Take it before that look.
func (t *Tab) Changed() <-chan struct{} { return t.changed.Next() }

// requireOne fails unless a lookup found an element to work on.
func (fi *finder) requireOne(ctx context.Context, target locator.Locator, seen lookup) error {
	switch {
	case seen.Several != nil:
		return fi.tellApart(ctx, target, seen)
	case seen.Matches == 0:
		return fi.notFound(target)
	}
	return nil
}

// NearMiss returns what a target that matches nothing surely meant, or nil.
func (t *Tab) NearMiss(ctx context.Context, target locator.Locator) (*locator.NearMiss, error) {
	var answer struct{ Miss *locator.NearMiss }
	err := t.inEachDocument(ctx, func() error {
		_, _, err := t.finder.follow(ctx, ScriptNamed("nearmiss"), "findNearMiss", target, &answer)
		return err
	})
	return answer.Miss, err
}

// UseTestIDAttribute names the attribute that testid() reads, and that suggested locators use, in all the context's documents.
func (c *Context) UseTestIDAttribute(name string) {
	if name == "" || name == "data-testid" {
		return
	}
	c.engine.AddScript(engine.Preload{Source: "globalThis.seqTestID = " + quoted(name), Isolated: true, InBlank: true})
}

// tellApart is ambiguous with a locator for each match that finds it alone, if the page can give those.
func (fi *finder) tellApart(ctx context.Context, target locator.Locator, seen lookup) *fault.Error {
	var answer struct {
		Described []string
		Locators  []locator.Locator
		// Links counts the target's last links, which are those inside the innermost frame.
		Links int
	}
	_, now, err := fi.follow(ctx, inspectScript(), "tellMatchesApart", target, &answer, len(seen.Several))
	if err == nil && now.Matches == seen.Matches && answer.Locators != nil {
		seen.Several = answer.Described
		for i, own := range answer.Locators {
			seen.Several[i] += ", which is " + slices.Concat(target[:len(target)-answer.Links], own).String()
		}
	}
	return ambiguous(target, seen)
}

// Tree looks once at the roles and names of a target and all in it, and counts the target's matches.
// They go to nodes, which points to a list of js/lazy/tree.js's TreeNode.
func (i *Inspector) Tree(ctx context.Context, target locator.Locator, nodes any) (matches int, err error) {
	t := i.tab
	answer := struct {
		Nodes   any
		Matches int
	}{Nodes: nodes}
	err = t.inEachDocument(ctx, func() error {
		_, seen, err := t.finder.follow(ctx, ScriptNamed("tree"), "readTree", target, &answer, target.Strict())
		if err != nil {
			return err
		}
		return t.finder.requireOne(ctx, target, seen)
	})
	return answer.Matches, err
}
