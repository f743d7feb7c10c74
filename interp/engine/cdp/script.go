package cdp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/engine"
	"seq/interp/engine/cdp/internal/wire"
	"seq/interp/engine/internal/remote"
)

// world is a JavaScript context of one document.
type world struct {
	session *session
	frame   engine.FrameID
	id      proto.RuntimeExecutionContextID
	// uniqueID, unlike id, is never used again by the renderer of a later document.
	uniqueID string
	isolated bool
}

// functionCall is Runtime.callFunctionOn with arguments that encoding/json takes as they are.
type functionCall struct {
	Declaration  string           `json:"functionDeclaration"`
	World        string           `json:"uniqueContextId"`
	Arguments    []map[string]any `json:"arguments,omitempty"`
	AwaitPromise bool             `json:"awaitPromise"`
}

func (functionCall) ProtoReq() string { return "Runtime.callFunctionOn" }

func (w *world) send(function engine.Function, handles ...proto.RuntimeRemoteObjectID) *wire.Call {
	call := functionCall{Declaration: function.Source, World: w.uniqueID, AwaitPromise: true}
	for _, arg := range function.Args {
		call.Arguments = append(call.Arguments, map[string]any{"value": arg})
	}
	for _, handle := range handles {
		call.Arguments = append(call.Arguments, map[string]any{"objectId": handle})
	}
	return w.session.Send(call)
}

func answerTo(call *wire.Call) engine.Answer {
	return func(ctx context.Context) (string, error) {
		result, err := call.Outcome(ctx)
		if err != nil || result.Type != "string" {
			return "", err
		}
		return result.Text(), nil
	}
}

func (w *world) Call(function engine.Function) engine.Answer { return answerTo(w.send(function)) }

func (w *world) CallWith(ctx context.Context, function engine.Function, nodes ...engine.NodeID) (string, error) {
	const group = "seq-nodes"
	defer w.session.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	handles, err := w.resolve(ctx, nodes, group)
	if err != nil {
		return "", err
	}
	return answerTo(w.send(function, handles...))(ctx)
}

func nodeID(id proto.DOMBackendNodeID) engine.NodeID { return engine.NodeID(strconv.Itoa(int(id))) }

// resolve returns this world's handles on nodes. They last until the group is released.
func (w *world) resolve(ctx context.Context, nodes []engine.NodeID, group string) ([]proto.RuntimeRemoteObjectID, error) {
	var calls []*wire.Call
	for _, node := range nodes {
		id, _ := strconv.Atoi(string(node)) // nodeID made it.
		request := proto.DOMResolveNode{BackendNodeID: proto.DOMBackendNodeID(id), ExecutionContextID: w.id, ObjectGroup: group}
		calls = append(calls, w.session.Send(request))
	}
	var handles []proto.RuntimeRemoteObjectID
	for _, call := range calls {
		var resolved struct{ Object wire.Object }
		if err := call.Wait(ctx, &resolved); err != nil {
			return nil, err
		}
		handles = append(handles, resolved.Object.ObjectID)
	}
	return handles, nil
}

// askAbout sends a request about the object that an expression gives.
func (w *world) askAbout(ctx context.Context, expression string, request func(proto.RuntimeRemoteObjectID) proto.Request, reply any) error {
	var outcome wire.Outcome
	if err := w.session.Call(ctx, proto.RuntimeEvaluate{Expression: expression, UniqueContextID: w.uniqueID}, &outcome); err != nil {
		return err
	}
	handle := outcome.Result.ObjectID
	if outcome.ExceptionDetails != nil || handle == "" {
		return engine.ErrReplaced
	}
	defer w.session.Send(proto.RuntimeReleaseObject{ObjectID: handle})
	return w.session.Call(ctx, request(handle), reply)
}

type description struct {
	BackendNodeID proto.DOMBackendNodeID
	FrameID       engine.FrameID
}

func (w *world) describe(ctx context.Context, node string) (description, error) {
	var reply struct{ Node description }
	request := func(handle proto.RuntimeRemoteObjectID) proto.Request { return proto.DOMDescribeNode{ObjectID: handle} }
	err := w.askAbout(ctx, node, request, &reply)
	return reply.Node, err
}

func (w *world) Node(ctx context.Context, node string) (engine.NodeID, error) {
	described, err := w.describe(ctx, node)
	return nodeID(described.BackendNodeID), err
}

func (w *world) Nodes(ctx context.Context, list string) (nodes []engine.NodeID, err error) {
	const group = "seq-list"
	defer w.session.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	var reply struct {
		Result struct {
			DeepSerializedValue struct{ Value []struct{ Value description } }
		}
	}
	request := proto.RuntimeEvaluate{Expression: list, UniqueContextID: w.uniqueID, ObjectGroup: group, SerializationOptions: deeply(1)}
	err = w.session.Call(ctx, request, &reply)
	for _, node := range reply.Result.DeepSerializedValue.Value {
		nodes = append(nodes, nodeID(node.Value.BackendNodeID))
	}
	return nodes, err
}

func (w *world) FrameOf(ctx context.Context, node string) (engine.FrameID, error) {
	described, err := w.describe(ctx, node)
	return described.FrameID, err
}

func (w *world) SetFiles(ctx context.Context, node string, paths []string) error {
	return w.askAbout(ctx, node, func(handle proto.RuntimeRemoteObjectID) proto.Request {
		return proto.DOMSetFileInputFiles{Files: paths, ObjectID: handle}
	}, nil)
}

func (w *world) FilePath(ctx context.Context, file string) (string, error) {
	var info proto.DOMGetFileInfoResult
	request := func(handle proto.RuntimeRemoteObjectID) proto.Request { return proto.DOMGetFileInfo{ObjectID: handle} }
	err := w.askAbout(ctx, file, request, &info)
	return info.Path, err
}

// deeply asks for a value as the browser describes it.
func deeply(depth int) *proto.RuntimeSerializationOptions {
	return &proto.RuntimeSerializationOptions{Serialization: proto.RuntimeSerializationOptionsSerializationDeep, MaxDepth: &depth}
}

// markupRequest has a parameter that the protocol's package lacks.
type markupRequest struct {
	proto.DOMGetOuterHTML
	IncludeShadowDOM bool `json:"includeShadowDOM"`
}

// ShowsClosedRoot reads the markup, which takes a small part of the time that describing every element would.
func (w *world) ShowsClosedRoot(ctx context.Context) (bool, error) {
	var markup proto.DOMGetOuterHTMLResult
	err := w.askAbout(ctx, "document", func(handle proto.RuntimeRemoteObjectID) proto.Request {
		return markupRequest{proto.DOMGetOuterHTML{ObjectID: handle}, true}
	}, &markup)
	return strings.Contains(markup.OuterHTML, `<template shadowrootmode="closed"`), err
}

func (w *world) ShadowRoots(ctx context.Context, hosts string) ([]engine.NodeID, error) {
	const group = "seq-hosts"
	defer w.session.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	var reply struct {
		Result struct {
			DeepSerializedValue struct {
				Value []struct {
					Value struct{ ShadowRoot *struct{ Value description } }
				}
			}
		}
	}
	request := proto.RuntimeEvaluate{Expression: hosts, UniqueContextID: w.uniqueID, ObjectGroup: group, SerializationOptions: deeply(2)}
	err := w.session.Call(ctx, request, &reply)
	var roots []engine.NodeID
	for _, host := range reply.Result.DeepSerializedValue.Value {
		if root := host.Value.ShadowRoot; root != nil {
			roots = append(roots, nodeID(root.Value.BackendNodeID))
		}
	}
	return roots, err
}

func (t *tab) Evaluate(ctx context.Context, script engine.Script) (engine.Value, error) {
	const group = "seq-eval"
	run := proto.RuntimeEvaluate{
		Expression: script.Source, ObjectGroup: group, AwaitPromise: script.Await, UserGesture: script.Gesture,
		ReplMode: script.TopLevelAwait, // Only the console's mode allows await outside a function.
	}
	home := t.top()
	w, _ := script.World.(*world)
	if w != nil {
		home, run.UniqueContextID = w.session, w.uniqueID
	}
	if !script.Discard {
		run.SerializationOptions = deeply(remote.MaxDepth)
		defer home.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	}
	var prelude []*wire.Call
	if script.Prelude != nil {
		handles, err := w.resolve(ctx, script.Nodes, group)
		if err != nil {
			return engine.Value{}, err
		}
		prelude = append(prelude, w.send(*script.Prelude, handles...))
	}
	running := home.Send(run)
	if err := all(prelude)(ctx); err != nil {
		return engine.Value{}, err
	}
	result, err := running.Outcome(ctx)
	if err == nil && script.Await && result.Subtype == "promise" {
		result, err = home.Send(proto.RuntimeCallFunctionOn{
			ObjectID: result.ObjectID, FunctionDeclaration: "function () { return this }", ObjectGroup: group,
			AwaitPromise: true, UserGesture: script.Gesture, SerializationOptions: run.SerializationOptions,
		}).Outcome(ctx)
	}
	if err != nil || script.Discard {
		return engine.Value{}, err
	}
	value, loses := valueOf(result)
	function, describes := openPlatformObjects, script.Describer != "" && loses && result.ObjectID != ""
	if describes {
		function = script.Describer
	} else if value.Unusable != nil || !bytes.Contains(result.DeepSerializedValue, []byte(`"platformobject"`)) {
		return value, nil
	}
	opened, err := home.Send(proto.RuntimeCallFunctionOn{
		ObjectID: result.ObjectID, FunctionDeclaration: function, ObjectGroup: group,
		Arguments: []*proto.RuntimeCallArgument{{ObjectID: result.ObjectID}}, SerializationOptions: run.SerializationOptions,
	}).Outcome(ctx)
	if thrown, threw := errors.AsType[*engine.ScriptError](err); threw && describes {
		return engine.Value{Unusable: thrown}, nil
	}
	if err != nil {
		return value, nil //nolint:nilerr // The script has run, and may have ended its document.
	}
	value, _ = valueOf(opened)
	value.IsDescribed = describes
	return value, nil
}

// openPlatformObjects copies a value with the fields of the browser's own objects, such as a DOMRect or a Location.
// The browser describes those as empty.
const openPlatformObjects = `(whole) => {
	const open = (value) => {
		const tag = Object.prototype.toString.call(value).slice(8, -1);
		if (tag === "Array") return value.map(open);
		if (tag === "Object") return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, open(field)]));
		if (/^(Location|DOMStringMap|Storage)$/.test(tag)) return { ...value };
		return tag !== "Date" && typeof value === "object" && value?.toJSON ? value.toJSON() : value;
	};
	return open(whole);
}`

// valueOf also reports whether JSON may have lost something of the value.
func valueOf(result wire.Object) (value engine.Value, loses bool) {
	value.Spelled = result.UnserializableValue
	switch {
	case result.Type == "undefined" || value.Spelled == "NaN":
	case result.Subtype == "node":
		value.JSON, loses = json.RawMessage(wire.Quoted("["+result.ClassName+"]")), true
	default:
		value.JSON, loses, value.Unusable = remote.JSON(result.DeepSerializedValue)
	}
	return value, loses
}
