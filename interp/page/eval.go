package page

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"seq/interp/fault"
	"seq/interp/page/internal/cdp"
	"seq/interp/page/internal/remote"
)

// argumentsKey is where a script's arguments wait on the page's global object, for an instant.
const argumentsKey = "seq arguments"

// Evaluate runs a script in the page's own world, and returns the value of its last statement as JSON.
// A promise is awaited. The script reads each of args as a constant of that name.
// It only looks: if the document is replaced meanwhile, it runs again in the new one.
func (t *Tab) Evaluate(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	var value json.RawMessage
	err := t.inEachDocument(ctx, func() (err error) {
		value, err = t.evaluate(ctx, code, args)
		return err
	})
	return value, err
}

// Execute is Evaluate for a script that acts on the page. It never runs twice, and a navigation or a
// dialog that it causes is its effect; its value is then null if it had none yet.
func (t *Tab) Execute(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	// This also makes sure that a document is there, so that one that goes later went after the script began.
	if err := t.Call(ctx, nil, "markAction", nil); err != nil {
		return nil, err
	}
	t.beginAction()
	before := t.navigationOf(t.main)
	value, err := t.evaluate(ctx, code, args)
	switch {
	case fault.CodeOf(err) == fault.EvalError:
		return nil, err
	case isReplaced(err):
		return nil, afterInput(ctx, fault.New(fault.EvalError, "the page navigated before the script had finished").
			WithNext("Let the script end where it navigates, and go on in the next step."))
	case err == nil:
		err = t.awaitArrival(ctx, t.main, before)
	}
	if value == nil {
		value = json.RawMessage("null")
	}
	return value, afterInput(ctx, unlessEffect(err))
}

// undefinedJSON is null to every decoder. Its space tells it from a null that the script itself gave.
const undefinedJSON = "null "

// IsUndefined reports whether the null that Evaluate or Execute gave stands for `undefined` or NaN.
func IsUndefined(result json.RawMessage) bool { return string(result) == undefinedJSON }

type evaluated struct {
	Result struct {
		Type     string          `json:"type"`
		Unusual  string          `json:"unserializableValue"`
		Subtype  string          `json:"subtype"`
		Class    string          `json:"className"`
		ObjectID string          `json:"objectId"`
		Deep     json.RawMessage `json:"deepSerializedValue"`
	} `json:"result"`
	ExceptionDetails *proto.RuntimeExceptionDetails `json:"exceptionDetails"`
}

func (t *Tab) evaluate(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	if err := t.usable(ctx); err != nil {
		return nil, err
	}
	const group = "seq-eval"
	home := t.top
	defer func() { home.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group}) }()
	options := func(more map[string]any) map[string]any {
		maps.Copy(more, map[string]any{
			"objectGroup": group, "awaitPromise": true, "userGesture": true,
			"serializationOptions": map[string]any{"serialization": "deep", "maxDepth": remote.MaxDepth},
		})
		return more
	}
	// Only the console's mode allows await outside a function.
	run := options(map[string]any{"expression": inBlock(code, args), "replMode": strings.Contains(code, "await")})
	var calls []*cdp.Call
	if len(args) > 0 {
		w, staging, err := t.stageArguments(ctx, args, group)
		if err != nil {
			return nil, err
		}
		run["uniqueContextId"] = w.uniqueID
		home = w.session
		calls = append(calls, home.Send(staging))
	}
	var reply evaluated
	err := t.await(ctx, &reply, append(calls, home.SendRaw("Runtime.evaluate", run))...)
	if promise := reply.Result.ObjectID; err == nil && reply.ExceptionDetails == nil && reply.Result.Subtype == "promise" {
		reply = evaluated{}
		err = t.await(ctx, &reply, home.SendRaw("Runtime.callFunctionOn",
			options(map[string]any{"objectId": promise, "functionDeclaration": "function () { return this }"})))
	}
	switch {
	case timedOut(err):
		return nil, asFault(ctx, err).WithNext("The script, a promise that it gave, or the page itself is still busy. If it is only slow, raise the step's timeout.")
	case err != nil:
		return nil, err
	case reply.ExceptionDetails != nil:
		return nil, fault.New(fault.EvalError, "the script threw %s", exceptionText(reply.ExceptionDetails)).
			WithNext("Try it in the browser's console on this page.")
	case reply.Result.Type == "undefined" || reply.Result.Unusual == "NaN":
		return json.RawMessage(undefinedJSON), nil
	case reply.Result.Subtype == "node":
		return json.Marshal("[" + reply.Result.Class + "]") // As devharness stores it.
	}
	value, err := remote.JSON(reply.Result.Deep)
	if err != nil {
		return nil, fault.New(fault.EvalError, "the script's value cannot be used: %w", err).WithNext("Give only the fields that you need.")
	}
	return value, nil
}

// inBlock wraps code so that its declarations neither outlast it nor clash with the page's.
// A block has the value of its last statement, as a script has.
func inBlock(code string, args map[string]any) string {
	if trimmed := strings.TrimSpace(code); isObjectLiteral(trimmed) {
		code = "(" + trimmed + ")"
	}
	if len(args) == 0 {
		return "{" + code + "\n}"
	}
	return fmt.Sprintf("{const [{%s}] = [this[%q], delete this[%[2]q]]; {%s\n}}",
		strings.Join(slices.Sorted(maps.Keys(args)), ","), argumentsKey, code)
}

// isObjectLiteral tells {a: 1} from a block, as the browser's console does for its user.
func isObjectLiteral(code string) bool {
	inside, opens := strings.CutPrefix(code, "{")
	if !opens || !strings.HasSuffix(code, "}") {
		return false
	}
	inside = strings.TrimSpace(inside)
	end := strings.IndexAny(inside, ":,;(={}")
	first := strings.TrimSpace(inside[:end])
	oneWord := !strings.ContainsAny(first, " \t\n") || strings.ContainsAny(first[:1], `"'`)
	return strings.HasPrefix(inside, "...") || oneWord && strings.ContainsAny(inside[end:end+1], ":,}")
}

// exceptionText is what was thrown, without its stack.
func exceptionText(details *proto.RuntimeExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return objectText(details.Exception)
}

func objectText(object *proto.RuntimeRemoteObject) string {
	switch {
	case object.Description != "":
		text, _, _ := strings.Cut(object.Description, "\n    at ")
		return text
	case object.Type == proto.RuntimeRemoteObjectTypeUndefined:
		return "undefined"
	case object.Type == proto.RuntimeRemoteObjectTypeString:
		return object.Value.Str()
	}
	return object.Value.JSON("", "")
}
