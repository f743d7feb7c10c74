package page

import (
	"cmp"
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

// Scripts runs JavaScript in a tab: a step's in the page's own world, and ours in the isolated one.
type Scripts struct{ tab *Tab }

// argumentsKey is where a script's arguments wait on the page's global object, for an instant.
const argumentsKey = "seq arguments"

// Evaluate runs a script in the page's own world, and returns the value of its last statement as JSON.
// A promise is awaited. The script reads each of args as a constant of that name.
// It only looks: if the document is replaced meanwhile, it runs again in the new one.
func (s *Scripts) Evaluate(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	return asJSON(s.lookBy(ctx, evaluation{code: code, args: args}))
}

// Execute is Evaluate for a script that acts on the page. It never runs twice, and a navigation or a
// dialog that it causes is its effect; its value is then null if it had none yet.
func (s *Scripts) Execute(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	return asJSON(s.actBy(ctx, evaluation{code: code, args: args}))
}

// evaluation is a script that is to run.
type evaluation struct {
	code string
	args map[string]any
	// describer is that of engine.Script.
	describer string
	// leavesPromise gives a promise as it is.
	leavesPromise bool
	dropsValue    bool
}

func asJSON(result engine.Value, err error) (json.RawMessage, error) {
	if result.JSON == nil && err == nil {
		return json.RawMessage("null"), nil
	}
	return result.JSON, err
}

func (s *Scripts) lookBy(ctx context.Context, script evaluation) (result engine.Value, err error) {
	err = s.tab.inEachDocument(ctx, func() (err error) {
		result, err = s.evaluate(ctx, script)
		return err
	})
	return result, err
}

func (s *Scripts) actBy(ctx context.Context, script evaluation) (engine.Value, error) {
	t := s.tab
	if err := s.markAction(ctx); err != nil {
		return engine.Value{}, err
	}
	before := t.frames.navigationOf(t.main)
	result, err := s.evaluate(ctx, script)
	switch {
	case fault.CodeOf(err) == fault.EvalError:
		return result, err
	case isReplaced(err):
		return result, afterInput(ctx, fault.New(fault.EvalError, "the page navigated before the script had finished").
			WithNext("Let the script end where it navigates, and go on in the next step."))
	case err == nil:
		err = t.Navigator.awaitArrival(ctx, t.main, before)
	default:
		result.JSON = json.RawMessage("null")
	}
	return result, afterInput(ctx, engine.UnlessEffect(err))
}

// Start runs a script as Execute does, but gives a promise as it is, without waiting for it or for a navigation.
func (s *Scripts) Start(ctx context.Context, code string, args map[string]any) (json.RawMessage, error) {
	if err := s.markAction(ctx); err != nil {
		return nil, err
	}
	result, err := s.evaluate(ctx, evaluation{code: code, args: args, leavesPromise: true})
	return asJSON(result, engine.UnlessEffect(err))
}

// ExecuteEverywhere runs a script in the page's own world of each of the tab's documents, and awaits it there.
// It is an action: a dialog or a navigation that it causes is its effect.
func (s *Scripts) ExecuteEverywhere(ctx context.Context, code string, args map[string]any) error {
	source, err := withConstants(code, args)
	if err == nil {
		err = s.markAction(ctx)
	}
	if err != nil {
		return err
	}
	for _, w := range s.tab.frames.worlds(func(f *frame) *world { return f.own }) {
		_, err := s.run(ctx, engine.Script{Source: source, World: w.engine, Await: true, Discard: true})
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
func (s *Scripts) markAction(ctx context.Context) error {
	if err := cmp.Or(s.tab.takeFocus(ctx), s.Call(ctx, nil, "markAction", nil)); err != nil {
		return err
	}
	s.tab.beginAction()
	return nil
}

// run is how every script's source reaches a page.
func (s *Scripts) run(ctx context.Context, script engine.Script) (engine.Value, error) {
	return ask(ctx, s.tab, func(ctx context.Context) (engine.Value, error) { return s.tab.engine.Evaluate(ctx, script) })
}

func (s *Scripts) evaluate(ctx context.Context, e evaluation) (none engine.Value, err error) {
	script := engine.Script{Source: inBlock(e.code, e.args), Gesture: true, Await: !e.leavesPromise, Describer: e.describer}
	script.TopLevelAwait, script.Discard = script.Await && strings.Contains(e.code, "await"), e.dropsValue
	if len(e.args) > 0 {
		if err := s.stageArguments(ctx, &script, e.args); err != nil {
			return none, err
		}
	}
	result, err := s.run(ctx, script)
	thrown, threw := errors.AsType[*engine.ScriptError](err)
	switch {
	case timedOut(err):
		return none, engine.AsFault(ctx, err).
			WithNext("The script, a promise that it gave, or the page itself is still busy. If it is only slow, raise the step's timeout.")
	case threw:
		return none, fault.New(fault.EvalError, "the script threw %s", thrown.Text).WithNext("Try it in the browser's console on this page.")
	case err == nil && result.Unusable != nil:
		return none, fault.New(fault.EvalError, "the script's value cannot be used: %w", result.Unusable).
			WithNext("Give only the fields that you need.")
	}
	return result, err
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
