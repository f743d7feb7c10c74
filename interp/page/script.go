package page

import (
	"context"
	"encoding/json"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
)

const (
	worldName = "seq"
	// bindingName is the function by which the page script reports; see page/bridge.js.
	bindingName = "seqReport"
	// entryPoint gives undefined in a world that lacks the page script. A call and its answer each travel
	// as one JSON text, since the browser compiles every argument as a script and walks every object that it returns.
	entryPoint = `(call) => globalThis.seqPage?.invoke?.(...JSON.parse(call))`
)

// Call calls a top-level function of a script, or with nil of the page script, in the top
// document's isolated world. Arguments and result travel as JSON, and a promise is awaited.
// If the document is replaced meanwhile, the call is made again in the new one.
func (t *Tab) Call(ctx context.Context, script *Script, function string, result any, args ...any) error {
	return t.inEachDocument(ctx, func() error {
		w, err := t.worldOf(ctx, t.main)
		if err != nil {
			return err
		}
		return w.callScript(ctx, script, function, result, args...)
	})
}

// inEachDocument repeats a look for as long as documents are replaced under it.
func (t *Tab) inEachDocument(ctx context.Context, look func() error) error {
	for {
		updated := t.updated.next()
		if err := look(); !isReplaced(err) {
			return err
		}
		if err := t.pause(ctx, updated, replacedPause); err != nil {
			return err
		}
	}
}

// worldOf returns the isolated world of a frame's current document.
func (t *Tab) worldOf(ctx context.Context, f *frame) (*world, error) {
	var w *world
	var s *session
	var address string
	t.locked(func() { w, s, address = f.isolated, f.session, f.url })
	if err := t.context.admits(address); err != nil {
		return nil, err
	}
	if w != nil {
		return w, nil
	}
	if err := t.call(ctx, s, proto.PageCreateIsolatedWorld{FrameID: f.id, WorldName: worldName}, nil); err != nil {
		return nil, err
	}
	t.locked(func() { w = f.isolated })
	if w == nil {
		return nil, explain(ctx, errReplaced)
	}
	return w, nil
}

// functionCall is Runtime.callFunctionOn with arguments that encoding/json takes as they are.
type functionCall struct {
	Declaration   string     `json:"functionDeclaration"`
	World         string     `json:"uniqueContextId,omitempty"`
	Object        string     `json:"objectId,omitempty"`
	Arguments     []argument `json:"arguments,omitempty"`
	ReturnByValue bool       `json:"returnByValue,omitempty"`
	AwaitPromise  bool       `json:"awaitPromise,omitempty"`
}

func (functionCall) ProtoReq() string { return "Runtime.callFunctionOn" }

// argument is a value, or a handle on an object of the page.
type argument struct{ value any }

func (a argument) MarshalJSON() ([]byte, error) {
	if handle, ok := a.value.(proto.RuntimeRemoteObjectID); ok {
		return json.Marshal(map[string]any{"objectId": handle})
	}
	return json.Marshal(map[string]any{"value": a.value})
}

// jsonText is a value that is encoded as a string of JSON.
type jsonText struct{ value any }

func (j jsonText) MarshalText() ([]byte, error) { return json.Marshal(j.value) }

func (j *jsonText) UnmarshalText(text []byte) error { return json.Unmarshal(text, j.value) }

// pageAnswer is what seqPage.invoke gives.
type pageAnswer struct {
	Value   json.RawMessage
	Error   *struct{ Name, Message string }
	Frames  int
	Missing bool
}

// ask makes a call of seqPage.invoke. The answer is nil in a world that lacks the page script.
func (w *world) ask(ctx context.Context, call functionCall) (*pageAnswer, error) {
	if err := w.session.tab.usable(ctx); err != nil {
		return nil, err
	}
	return w.answerTo(ctx, w.session.Send(call))
}

// collect waits for a call that send started.
func (w *world) collect(ctx context.Context, call *cdp.Call, result any) error {
	answer, err := w.answerTo(ctx, call)
	if err != nil {
		return err
	}
	return w.decode(answer, result)
}

func (w *world) answerTo(ctx context.Context, call *cdp.Call) (answer *pageAnswer, err error) {
	var reply struct {
		Result           struct{ Value jsonText }
		ExceptionDetails *proto.RuntimeExceptionDetails
	}
	reply.Result.Value = jsonText{&answer}
	if err = w.session.tab.await(ctx, &reply, call); err == nil && reply.ExceptionDetails != nil {
		err = fault.New(fault.ToolFailed, "a script failed in the page: %s", exceptionText(reply.ExceptionDetails))
	}
	return answer, err
}

// call calls a function of the page script. It fails with errReplaced if the document has gone.
func (w *world) call(ctx context.Context, function string, result any, args ...any) error {
	return w.callScript(ctx, nil, function, result, args...)
}

// send starts a call of the page script without waiting for it.
func (w *world) send(function string, args ...any) *cdp.Call {
	return w.session.Send(w.invocation(nil, function, args))
}

func (w *world) invocation(script *Script, function string, args []any) functionCall {
	var name string
	if script != nil {
		name = script.Name
	}
	return functionCall{
		Declaration: entryPoint, World: w.uniqueID, AwaitPromise: true,
		Arguments: []argument{{jsonText{[]any{name, function, append([]any{}, args...)}}}},
	}
}

func (w *world) callScript(ctx context.Context, script *Script, function string, result any, args ...any) error {
	// The page script and then the other script may each have to be loaded first.
	for range 3 {
		answer, err := w.ask(ctx, w.invocation(script, function, args))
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

func (w *world) decode(answer *pageAnswer, result any) error {
	t := w.session.tab
	if answer == nil {
		return explain(context.Background(), errReplaced)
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
		return fault.New(fault.ToolFailed, "%w", errReplaced)
	case "NotFound":
		return fault.New(fault.NotFound, "%s", message)
	case "StaleRef":
		return fault.New(fault.StaleRef, "%s", message).WithNext("Take a new snapshot, and use a ref from that.")
	}
	return fault.New(fault.ToolFailed, "a script failed in the page: %s: %s", name, message)
}

func (w *world) load(ctx context.Context, source string) error {
	var reply proto.RuntimeEvaluateResult
	err := w.session.tab.call(ctx, w.session, proto.RuntimeEvaluate{Expression: source, UniqueContextID: w.uniqueID}, &reply)
	if err == nil && reply.ExceptionDetails != nil {
		return fault.New(fault.ToolFailed, "a script does not load in this page: %s", exceptionText(reply.ExceptionDetails))
	}
	return err
}

// handle calls a function of the page script that gives a node, and returns the protocol's handle
// on that node. The caller releases it.
func (w *world) handle(ctx context.Context, function string, args ...any) (proto.RuntimeRemoteObjectID, error) {
	var reply proto.RuntimeCallFunctionOnResult
	err := w.session.tab.call(ctx, w.session, functionCall{
		Declaration: `(name, args) => seqPage.functions[name](...args)`, World: w.uniqueID,
		Arguments: []argument{{function}, {append([]any{}, args...)}},
	}, &reply)
	if err != nil {
		return "", err
	}
	if reply.ExceptionDetails != nil || reply.Result == nil || reply.Result.ObjectID == "" {
		return "", explain(ctx, errReplaced)
	}
	return reply.Result.ObjectID, nil
}

func (w *world) release(id proto.RuntimeRemoteObjectID) {
	w.session.Send(proto.RuntimeReleaseObject{ObjectID: id})
}

func (t *Tab) watchReports(s *session) {
	cdp.On(s.Session, func(event proto.RuntimeBindingCalled) {
		switch {
		case event.Name != bindingName:
		case event.Payload == "changed":
			t.changed.fire()
		default:
			t.update(func() { t.noteReport(event.Payload) })
		}
	})
	t.watchErrors(s)
}
