package debugger

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/engine/internal/remote"
	"seq/interp/fault"
)

// Evaluate runs a script without waiting for the page to be running: in a frame of the pause if an id is
// given, else in global scope. If the script itself runs into a breakpoint, its value is null.
func (d *Debugger) Evaluate(ctx context.Context, source string, frameID *string, awaitPromise bool) (json.RawMessage, error) {
	link, method := d.main, "Runtime.evaluate"
	request := map[string]any{"expression": source, "objectGroup": "seq-debug", "includeCommandLineAPI": d.page == nil}
	pause, notPaused := d.Paused()
	if frameID != nil {
		if notPaused != nil {
			return nil, notPaused
		}
		link, method, request["callFrameId"] = pause.link, "Debugger.evaluateOnCallFrame", pause.Frame(*frameID).ID
	} else if pause == nil && strings.Contains(source, "await") {
		request["replMode"], request["awaitPromise"] = true, true
	}
	defer link.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: "seq-debug"})
	return valueOf(link, link.SendRaw(method, request), awaitPromise, pause != nil, func(call *wire.Call, result any) error {
		go func() {
			<-call.Done()
			d.changed.Fire()
		}()
		if err := d.until(ctx, func() bool { return isDone(call) || d.pause != nil && d.pause != pause }); err != nil || !isDone(call) {
			return err
		}
		return d.await(ctx, call, result)
	})
}

// valueOf turns the outcome of an evaluation into JSON. wait may leave its result as it is, which counts as null.
func valueOf(link *wire.Session, run *wire.Call, awaitPromise, paused bool, wait func(*wire.Call, any) error) (json.RawMessage, error) {
	var reply wire.Outcome
	err := wait(run, &reply)
	if result := reply.Result; err == nil && reply.ExceptionDetails == nil && result.ObjectID != "" {
		switch {
		case result.Subtype == "promise" && !awaitPromise:
			return json.RawMessage("{}"), nil
		case result.Subtype == "promise" && paused:
			return nil, fault.New(fault.Paused, "the script gave a promise, which cannot settle while the program is paused").
				WithNext("Resume first, or add `awaitPromise: false`.")
		}
		// Node 20 does not know serializationOptions. Where they are known, they win over returnByValue.
		err = wait(link.SendRaw("Runtime.callFunctionOn", map[string]any{
			"objectId": result.ObjectID, "functionDeclaration": "function () { return this }", "awaitPromise": result.Subtype == "promise",
			"returnByValue": true, "serializationOptions": map[string]any{"serialization": "deep", "maxDepth": remote.MaxDepth},
		}), &reply)
	}
	switch {
	case err != nil:
		return nil, err
	case reply.ExceptionDetails != nil:
		return nil, fault.New(fault.EvalError, "the script threw %s", reply.ExceptionDetails.Brief())
	case reply.Result.DeepSerializedValue != nil:
		described, _, err := remote.JSON(reply.Result.DeepSerializedValue)
		if err != nil {
			return nil, fault.New(fault.EvalError, "the script's value cannot be used: %w", err).WithNext("Give only the fields that you need.")
		}
		return described, nil
	case reply.Result.Value == nil:
		return json.RawMessage("null"), nil
	}
	return reply.Result.Value, nil
}

// Frame returns the frame with that id. An id from another pause means the top frame, so that a recorded one replays.
func (p *Pause) Frame(id string) CallFrame {
	return p.Stack[max(0, slices.IndexFunc(p.Stack, func(f CallFrame) bool { return f.ID == id }))]
}

// Variable is a name in one of a frame's scopes, with its value written out.
type Variable struct{ Scope, Name, Value string }

// Variables lists those of a frame that are wanted, innermost scope first, looking that deep into objects.
func (p *Pause) Variables(ctx context.Context, frame CallFrame, depth int, wanted func(scope, name string) bool) ([]Variable, error) {
	var variables []Variable
	for _, s := range frame.scopes {
		properties, err := s.Object.Properties(ctx, p.link)
		if err != nil {
			return nil, engine.Explain(ctx, err)
		}
		for _, property := range properties {
			if wanted(s.Type, property.Name) {
				variables = append(variables, Variable{s.Type, property.Name, property.Value.Literal(ctx, p.link, depth)})
			}
		}
	}
	return variables, nil
}
