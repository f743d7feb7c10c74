package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"seq/interp/engine"
	"seq/interp/fault"
)

const (
	// reportChannel is the function by which the page script reports; see js/core/bridge.js.
	reportChannel = "seqReport"
	// changeReport says that a document has changed since it was last read.
	changeReport = "changed"
	// entryPoint gives undefined in a world that lacks the page script. A call and its answer each travel
	// as one JSON text, since the browser compiles every argument as a script and walks every object that it returns.
	entryPoint = `(call) => globalThis.seqPage?.invoke?.(...JSON.parse(call))`
)

// world is a JavaScript context of one document. Its calls fail as replaced once that has gone.
type world struct {
	tab    *Tab
	frame  *frame
	engine engine.World
	// children holds the frames by the numbers that the page script gave to their elements. The tab's mutex guards it.
	children map[int]engine.FrameID
}

// Call calls a top-level function of a script, or with nil of the page script, in the top
// document's isolated world. Arguments and result travel as JSON, and a promise is awaited.
// If the document is replaced meanwhile, the call is made again in the new one.
func (s *Scripts) Call(ctx context.Context, script *Script, function string, result any, args ...any) error {
	t := s.tab
	return t.inEachDocument(ctx, func() error {
		w, err := t.frames.worldOf(ctx, t.main)
		if err != nil {
			return err
		}
		return w.callScript(ctx, script, function, result, args...)
	})
}

// pageAnswer is what seqPage.invoke gives.
type pageAnswer struct {
	Value  json.RawMessage
	Error  *struct{ Name, Message string }
	Frames int
	// OwnMs is how long our own code ran.
	OwnMs   float64
	Missing bool
}

// call calls a function of the page script.
func (w *world) call(ctx context.Context, function string, result any, args ...any) error {
	return w.callScript(ctx, nil, function, result, args...)
}

// send starts a call of the page script without waiting for it.
func (w *world) send(function string, args ...any) engine.Answer {
	return w.sendScript(nil, function, args...)
}

func (w *world) sendScript(script *Script, function string, args ...any) engine.Answer {
	var name string
	if script != nil {
		name = script.Name
	}
	return w.engine.Call(engine.Function{Source: entryPoint, Args: []any{jsonText{[]any{name, function, append([]any{}, args...)}}}})
}

// jsonText is a value that is encoded as a string of JSON.
type jsonText struct{ value any }

func (j jsonText) MarshalText() ([]byte, error) { return json.Marshal(j.value) }

func (w *world) callScript(ctx context.Context, script *Script, function string, result any, args ...any) error {
	// The page script and then the other script may each have to be loaded first.
	for range 3 {
		if err := w.tab.usable(ctx); err != nil {
			return err
		}
		answer, err := w.answerTo(ctx, w.sendScript(script, function, args...))
		switch {
		case err != nil:
		case answer == nil:
			err = w.load(ctx, pageScript())
		case answer.Missing && script != nil:
			err = w.load(ctx, script.loader())
		default:
			return w.decode(answer, result)
		}
		if err != nil {
			return err
		}
	}
	return fault.New(fault.ToolFailed, "the script that holds %s does not load in this page", function)
}

// callOn calls a function of the page script with a node as its first argument.
func (w *world) callOn(ctx context.Context, node engine.NodeID, function string, args ...any) error {
	call := engine.Function{
		Source: `(name, args, node) => seqPage.invoke('', name, [node, ...args])`, Args: []any{function, append([]any{}, args...)},
	}
	return w.collect(ctx, func(ctx context.Context) (string, error) { return w.engine.CallWith(ctx, call, node) }, nil)
}

// collect waits for a call that send started.
func (w *world) collect(ctx context.Context, call engine.Answer, result any) error {
	answer, err := w.answerTo(ctx, call)
	if err != nil {
		return err
	}
	return w.decode(answer, result)
}

// answerTo gives nil in a world that lacks the page script.
func (w *world) answerTo(ctx context.Context, call engine.Answer) (answer *pageAnswer, err error) {
	const frameTime = time.Second / 60
	began := time.Now()
	err = w.tab.await(ctx, func(ctx context.Context) error {
		text, err := call(ctx)
		if err != nil || text == "" {
			return err
		}
		return json.Unmarshal([]byte(text), &answer)
	})
	if answer != nil {
		own := time.Duration(answer.OwnMs*float64(time.Millisecond)) + time.Duration(answer.Frames)*frameTime
		w.tab.bookDelay(time.Since(began) - own)
	}
	return answer, err
}

func (w *world) decode(answer *pageAnswer, result any) error {
	t := w.tab
	if answer == nil {
		return engine.Explain(context.Background(), engine.ErrReplaced)
	}
	t.locked(func() { t.stats.Frames += answer.Frames })
	if answer.Error != nil {
		return pageFault(answer.Error.Name, answer.Error.Message)
	}
	if result == nil || answer.Value == nil {
		return nil
	}
	if err := json.Unmarshal(answer.Value, result); err != nil {
		return fault.New(fault.ToolFailed, "the page's answer cannot be read: %w", err)
	}
	return nil
}

// pageFault maps an error that a script threw, by its name.
func pageFault(name, message string) *fault.Error {
	switch name {
	case "BadLocator", "BadRead", "BadArgs":
		return fault.New(fault.BadArgs, "%s", message)
	case "Replaced":
		return fault.New(fault.ToolFailed, "%w", engine.ErrReplaced)
	case "NotFound":
		return fault.New(fault.NotFound, "%s", message)
	case "StaleRef":
		return fault.New(fault.StaleRef, "%s", message).WithNext("Take a new snapshot, and use a ref from that.")
	}
	return fault.New(fault.ToolFailed, "a script failed in the page: %s: %s", name, message)
}

func (w *world) load(ctx context.Context, source string) error {
	_, err := w.tab.Scripts.run(ctx, engine.Script{Source: source, World: w.engine, Discard: true})
	if thrown, ok := errors.AsType[*engine.ScriptError](err); ok {
		return fault.New(fault.ToolFailed, "a script does not load in this page: %s", thrown.Text)
	}
	return err
}

// resultOf is the expression that calls a function of the page script, for the engine's operations on nodes.
func resultOf(function string, args ...any) string {
	encoded, _ := json.Marshal(append([]any{}, args...)) // They are plain data.
	return fmt.Sprintf("seqPage.functions.%s(...%s)", function, encoded)
}

// findClosedRoots shows the page script the closed shadow roots that no script was seen to attach.
func (w *world) findClosedRoots(ctx context.Context) (found bool, err error) {
	roots, err := ask(ctx, w.tab, func(ctx context.Context) ([]engine.NodeID, error) {
		hasOne, err := w.engine.ShowsClosedRoot(ctx)
		if err != nil {
			return nil, err
		}
		return w.engine.ShadowRoots(ctx, resultOf("possibleHosts", hasOne))
	})
	for _, root := range roots {
		if err := w.callOn(ctx, root, "noteClosedRoot"); err != nil {
			return false, err
		}
	}
	if len(roots) > 0 {
		// One root may hold the host of another.
		_, err = w.findClosedRoots(ctx)
	}
	return len(roots) > 0, err
}
