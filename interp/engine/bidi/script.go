package bidi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"seq/interp/engine"
	"seq/interp/engine/internal/link"
	"seq/interp/engine/internal/remote"
)

// world is a JavaScript context of one document.
type world struct {
	frame *frame
	realm string
	// name is what document.js calls the document. It is empty for the page's own world, which holds nothing of ours.
	name  string
	scope link.Scope
}

func (w *world) isIsolated() bool { return w.name != "" }

// remoteValue is how Firefox describes a value.
type remoteValue struct {
	Type     string
	SharedID engine.NodeID
	Value    json.RawMessage
}

// frameID gives "" for all but a window.
func (v remoteValue) frameID() engine.FrameID { return decode[frameInfo](v.Value).Context }

func (f *frame) target(isolated bool) params {
	if isolated {
		return params{"context": f.id, "sandbox": sandbox}
	}
	return params{"context": f.id}
}

// callInSandbox calls a function in whichever document the frame has.
func (f *frame) callInSandbox(source string, args ...any) *link.Call {
	request := params{"functionDeclaration": source, "arguments": localValues(args), "target": f.target(true), "awaitPromise": true}
	return f.tab.browser.Link.Send(&f.tab.scope, "script.callFunction", request)
}

// staleSign is thrown by a call that has reached another document than its own.
const staleSign = "seq: another document"

// request calls a function. Firefox takes twice as long to find a realm as a frame, so a call to the isolated world
// goes to the frame, and first looks whether its document is still there.
func (w *world) request(function engine.Function, nodes []engine.NodeID) params {
	args := localValues(function.Args)
	for _, node := range nodes {
		args = append(args, params{"sharedId": node})
	}
	source, target := "("+function.Source+").apply(globalThis, arguments)", params{"realm": w.realm}
	check := ""
	if w.isIsolated() {
		const isStale = `if (globalThis.seqEngine?.name !== %q || seqEngine.document !== document) throw %q;`
		check, target = fmt.Sprintf(isStale, w.name, staleSign), w.frame.target(true)
	}
	declaration := "function () {" + check + "return " + source + "}"
	return params{"functionDeclaration": declaration, "arguments": args, "target": target, "awaitPromise": true}
}

func (w *world) send(method string, request params) *link.Call {
	return w.frame.tab.browser.Link.Send(&w.scope, method, request)
}

// outcome is resultOf that also lets go of a world which has turned out to be gone.
func (w *world) outcome(ctx context.Context, call *link.Call) (json.RawMessage, error) {
	result, err := resultOf(ctx, call)
	w.frame.tab.exceptions.awaitTold(ctx)
	if thrown, ok := errors.AsType[*engine.ScriptError](err); ok && thrown.Text == staleSign {
		w.frame.drop(w)
		return nil, engine.ErrReplaced
	}
	return result, err
}

// resultOf waits for the value of a script or a function. What that threw is an *engine.ScriptError.
func resultOf(ctx context.Context, call *link.Call) (json.RawMessage, error) {
	var reply struct {
		Result           json.RawMessage
		ExceptionDetails *struct{ Text string }
	}
	err := call.Wait(ctx, &reply)
	// Firefox cannot describe what an async function throws where it has no stack, and says so with the error's text.
	if refused, ok := errors.AsType[*refusal](err); ok {
		if _, thrown, found := strings.Cut(refused.message, "unable to build exceptionDetails for exception: "); found {
			return nil, &engine.ScriptError{Text: thrown}
		}
	}
	if err == nil && reply.ExceptionDetails != nil {
		err = &engine.ScriptError{Text: reply.ExceptionDetails.Text}
	}
	return reply.Result, err
}

func (w *world) call(function engine.Function, nodes []engine.NodeID) engine.Answer {
	call := w.send("script.callFunction", w.request(function, nodes))
	return func(ctx context.Context) (string, error) {
		result, err := w.outcome(ctx, call)
		if value := decode[struct{ Type, Value string }](result); value.Type == "string" {
			return value.Value, err
		}
		return "", err
	}
}

func (w *world) Call(function engine.Function) engine.Answer { return w.call(function, nil) }

func (w *world) CallWith(ctx context.Context, function engine.Function, nodes ...engine.NodeID) (string, error) {
	return w.call(function, nodes)(ctx)
}

// describe returns what an expression about a node gives.
func (w *world) describe(ctx context.Context, expression string) (remoteValue, error) {
	call := w.send("script.callFunction", w.request(engine.Function{Source: "() => " + expression}, nil))
	result, err := w.outcome(ctx, call)
	if _, threw := errors.AsType[*engine.ScriptError](err); threw {
		err = engine.ErrReplaced
	}
	return decode[remoteValue](result), err
}

func (w *world) Node(ctx context.Context, node string) (engine.NodeID, error) {
	described, err := w.describe(ctx, node)
	if err == nil && described.SharedID == "" {
		err = engine.ErrReplaced
	}
	return described.SharedID, err
}

func (w *world) Nodes(ctx context.Context, list string) (nodes []engine.NodeID, err error) {
	described, err := w.describe(ctx, list)
	for _, node := range decode[[]remoteValue](described.Value) {
		nodes = append(nodes, node.SharedID)
	}
	return nodes, err
}

func (w *world) FrameOf(ctx context.Context, node string) (engine.FrameID, error) {
	described, err := w.describe(ctx, node+".contentWindow")
	return described.frameID(), err
}

func (w *world) ShadowRoots(ctx context.Context, hosts string) (roots []engine.NodeID, err error) {
	described, err := w.describe(ctx, hosts)
	type host struct {
		Value struct{ ShadowRoot *remoteValue }
	}
	for _, each := range decode[[]host](described.Value) {
		if root := each.Value.ShadowRoot; root != nil {
			roots = append(roots, root.SharedID)
		}
	}
	return roots, err
}

func (*world) ShowsClosedRoot(context.Context) (bool, error) { return false, nil }

func (w *world) SetFiles(ctx context.Context, node string, paths []string) error {
	id, err := w.Node(ctx, node)
	if err != nil {
		return err
	}
	return w.send("input.setFiles", params{"context": w.frame.id, "element": params{"sharedId": id}, "files": paths}).Wait(ctx, nil)
}

func (t *tab) Evaluate(ctx context.Context, script engine.Script) (engine.Value, error) {
	request := params{
		"expression": script.Source, "awaitPromise": script.Await, "userActivation": script.Gesture, "target": t.main.target(false),
		"serializationOptions": params{"maxObjectDepth": remote.MaxDepth},
	}
	if script.Discard {
		request["serializationOptions"] = params{"maxObjectDepth": 0}
	}
	if script.Describer != "" && !script.Discard {
		request["resultOwnership"] = "root"
	}
	if script.TopLevelAwait {
		request["expression"] = withTopLevelAwait(script.Source)
	}
	scope := &t.scope
	w, _ := script.World.(*world)
	if w != nil {
		scope, request["target"] = &w.scope, params{"realm": w.realm}
	}
	if script.Prelude != nil {
		if _, err := w.CallWith(ctx, *script.Prelude, script.Nodes...); err != nil {
			return engine.Value{}, err
		}
	}
	if script.Gesture {
		// Firefox gives a gesture only to a world whose last script had none.
		t.browser.Link.Send(scope, "script.evaluate", params{"expression": "0", "awaitPromise": false, "target": request["target"]})
	}
	result, err := resultOf(ctx, t.browser.Link.Send(scope, "script.evaluate", request))
	if err != nil || script.Discard {
		return engine.Value{}, err
	}
	value, loses := valueOf(result)
	handle := decode[struct{ Handle string }](result).Handle
	if handle == "" {
		return value, nil
	}
	defer t.browser.Link.Send(scope, "script.disown", params{"handles": []string{handle}, "target": request["target"]})
	if !loses {
		return value, nil
	}
	described, err := resultOf(ctx, t.browser.Link.Send(scope, "script.callFunction", params{
		"functionDeclaration": script.Describer, "arguments": []params{{"handle": handle}}, "target": request["target"], "awaitPromise": false,
	}))
	if thrown, threw := errors.AsType[*engine.ScriptError](err); threw {
		return engine.Value{Unusable: thrown}, nil
	}
	if err == nil { // Else the script has ended its document.
		value, _ = valueOf(described)
		value.IsDescribed = true
	}
	return value, nil
}

// valueOf also reports whether JSON may have lost something of the value.
func valueOf(result json.RawMessage) (value engine.Value, loses bool) {
	value.Spelled = remote.Spelled(result)
	switch described := decode[remoteValue](result); {
	case described.Type == "undefined" || value.Spelled == "NaN":
	case described.Type == "node":
		value.JSON, value.Unusable = json.Marshal("[" + strings.ToUpper(decode[struct{ LocalName string }](described.Value).LocalName) + "]")
		loses = true
	default:
		value.JSON, loses, value.Unusable = remote.JSON(result)
	}
	return value, loses
}

// localValues spells arguments as the protocol takes them.
func localValues(args []any) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = localValue{arg}
	}
	return values
}

// localValue is encoded as the protocol's description of the value that encoding/json would write.
type localValue struct{ value any }

func (v localValue) MarshalJSON() ([]byte, error) {
	encoded, err := json.Marshal(v.value)
	if err != nil {
		return nil, err
	}
	return json.Marshal(described(encoded))
}

func described(encoded json.RawMessage) params {
	switch encoded[0] {
	case '"':
		return params{"type": "string", "value": encoded}
	case 't', 'f':
		return params{"type": "boolean", "value": encoded}
	case 'n':
		return params{"type": "null"}
	case '[':
		items := []params{}
		for _, item := range decode[[]json.RawMessage](encoded) {
			items = append(items, described(item))
		}
		return params{"type": "array", "value": items}
	case '{':
		return params{"type": "object", "value": describedFields(encoded)}
	}
	return params{"type": "number", "value": encoded}
}

// describedFields keeps the order of an object's keys.
func describedFields(encoded json.RawMessage) [][2]any {
	fields := [][2]any{}
	decoder := json.NewDecoder(strings.NewReader(string(encoded)))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var field json.RawMessage
		name, _ := decoder.Token() // An error here shows in the next read too.
		err = decoder.Decode(&field)
		if err == nil {
			fields = append(fields, [2]any{name, described(field)})
		}
	}
	return fields
}
