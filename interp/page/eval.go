package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"seq/interp/engine"
	"seq/interp/fault"
)

// argumentsKey is where a script's arguments wait on the page's global object, for an instant.
const argumentsKey = "seq arguments"

// Evaluate runs a script in the page's own world, and returns the value of its last statement as JSON.
// A promise is awaited. The script reads each of args as a constant of that name.
// It only looks: if the document is replaced meanwhile, it runs again in the new one.
func (t *Tab) Evaluate(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	var value json.RawMessage
	err := t.inEachDocument(ctx, func() (err error) {
		value, err = t.evaluate(ctx, code, args, true)
		return err
	})
	return value, err
}

// Execute is Evaluate for a script that acts on the page. It never runs twice, and a navigation or a
// dialog that it causes is its effect; its value is then null if it had none yet.
func (t *Tab) Execute(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	if err := t.markAction(ctx); err != nil {
		return nil, err
	}
	before := t.navigationOf(t.main)
	value, err := t.evaluate(ctx, code, args, true)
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
	return value, afterInput(ctx, engine.UnlessEffect(err))
}

// undefinedJSON is null to every decoder. Its space tells it from a null that the script itself gave.
const undefinedJSON = "null "

// IsUndefined reports whether the null that Evaluate or Execute gave stands for `undefined` or NaN.
func IsUndefined(result json.RawMessage) bool { return string(result) == undefinedJSON }

// Start runs a script as Execute does, but gives a promise as it is, without waiting for it or for a navigation.
func (t *Tab) Start(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	if err := t.markAction(ctx); err != nil {
		return nil, err
	}
	value, err := t.evaluate(ctx, code, args, false)
	if value == nil {
		value = json.RawMessage("null")
	}
	return value, engine.UnlessEffect(err)
}

// ExecuteEverywhere runs a script in the page's own world of each of the tab's documents, and awaits it there.
// It is an action: a dialog or a navigation that it causes is its effect.
func (t *Tab) ExecuteEverywhere(ctx context.Context, code string, args map[string]any) error {
	source, err := withConstants(code, args)
	if err == nil {
		err = t.markAction(ctx)
	}
	if err != nil {
		return err
	}
	for _, w := range t.worlds(func(f *frame) *world { return f.own }) {
		_, err := t.run(ctx, engine.Script{Source: source, World: w.engine, Await: true, Discard: true})
		if thrown, ok := errors.AsType[*engine.ScriptError](err); ok {
			return fault.New(fault.EvalError, "the page threw %s", thrown.Text)
		}
		if engine.UnlessEffect(err) != nil {
			return afterInput(ctx, err)
		}
	}
	return nil
}

// markAction begins an action that sends no input. It also makes sure that a document is there, so that one
// that goes later went after the action began.
func (t *Tab) markAction(ctx context.Context) error {
	if err := t.Call(ctx, nil, "markAction", nil); err != nil {
		return err
	}
	t.beginAction()
	return nil
}

// run is how every script's source reaches a page.
func (t *Tab) run(ctx context.Context, script engine.Script) (engine.Value, error) {
	return ask(ctx, t, func(ctx context.Context) (engine.Value, error) { return t.engine.Evaluate(ctx, script) })
}

func (t *Tab) evaluate(ctx context.Context, code string, args map[string]any, await bool) (json.RawMessage, error) {
	script := engine.Script{Source: inBlock(code, args), Gesture: true, Await: await, TopLevelAwait: await && strings.Contains(code, "await")}
	if len(args) > 0 {
		if err := t.stageArguments(ctx, &script, args); err != nil {
			return nil, err
		}
	}
	value, err := t.run(ctx, script)
	thrown, threw := errors.AsType[*engine.ScriptError](err)
	switch {
	case timedOut(err):
		return nil, engine.AsFault(ctx, err).
			WithNext("The script, a promise that it gave, or the page itself is still busy. If it is only slow, raise the step's timeout.")
	case threw:
		return nil, fault.New(fault.EvalError, "the script threw %s", thrown.Text).WithNext("Try it in the browser's console on this page.")
	case err != nil:
		return nil, err
	case value.Unusable != nil:
		return nil, fault.New(fault.EvalError, "the script's value cannot be used: %w", value.Unusable).
			WithNext("Give only the fields that you need.")
	case value.JSON == nil:
		return json.RawMessage(undefinedJSON), nil
	}
	return value.JSON, nil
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
