package interp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// call is the only way by which a tool is reached. Arguments are checked, the policy
// is consulted and the budget is set here, and the step passes only on the tool's positive answer.
func (sc *Scope) call(ctx context.Context, step *ir.Call, options stepOptions) error {
	s := sc.session
	if step.Verb == nil {
		return fault.New(fault.BadArgs, "unknown step `%s`%s", step.Name.Text,
			diag.DidYouMean(step.Name.Text, s.options.Tools.Schemas.VerbNames()))
	}
	action := step.Verb.Action
	tool := s.options.Tools.actions[action]
	if tool == nil || tool.Run == nil {
		return fault.New(fault.BadArgs, "seq does not run `%s`", action.FullName()).WithNext("%s", action.Refusal)
	}
	if err := sc.permit(step); err != nil {
		return err
	}
	args, err := sc.toolArguments(ctx, step)
	if err == nil {
		err = sc.permitEffect(step, args)
	}
	if err != nil {
		return err
	}
	call := &Call{Action: action, Args: args, scope: sc, options: options, kept: step.SaveAs.Text != ""}
	limit := s.settings.Timeouts.Step
	if action.Waits {
		limit = unlimited
	} else {
		// No action could succeed in no time, so 0 leaves it the step's budget.
		limit = cmp.Or(call.writtenTimeout(limit), limit)
	}
	var answer Answer
	err = sc.beforeAction(ctx, action)
	if err == nil && options.Has("timeout") && action.OpensPage() && sc.openPage() == nil {
		// The step's own time is for its page to load, not for a browser to start.
		err = sc.within(ctx, max(limit, s.settings.Timeouts.Step), func(ctx context.Context) error {
			_, err := call.Page(ctx)
			return err
		})
	}
	if err == nil {
		sc.traceBefore(ctx, action)
		err = sc.within(ctx, limit, func(ctx context.Context) (err error) {
			answer, err = contained(ctx, tool.Run, call)
			return err
		})
	}
	if err != nil {
		return err
	}
	for _, param := range action.Params {
		if param.Type == schema.Target {
			s.nearMisses.noteMatch(call.Target(param.Name))
		}
	}
	if page := sc.openPage(); action.OpensPage() && page != nil {
		note(&s.pages.navigated, page)
	}
	return sc.accept(step, answer)
}

// beforeAction lets the page finish for an action that looks only once, and makes the last checks on the action before.
func (sc *Scope) beforeAction(ctx context.Context, action *schema.Action) error {
	if action.Settles {
		if err := sc.within(ctx, sc.session.settings.Timeouts.Step, sc.settle); err != nil {
			return err
		}
	}
	if action.Effect == schema.Acts || action.Effect == schema.Navigates {
		if slow := sc.session.settings.Slow; slow > 0 {
			if err := sc.pause(ctx, slow); err != nil {
				return err
			}
		}
		sc.session.lastAction = sc.step.Place
		sc.session.lastActionAt = time.Now()
		return sc.session.runDeferredChecks(true)
	}
	return nil
}

func contained(ctx context.Context, behaviour Behaviour, call *Call) (answer Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure := fault.New(fault.ToolFailed, "`%s` crashed: %v", call.Action.FullName(), cause)
			failure.MayHaveActed = true
			answer, err = Answer{}, failure
		}
	}()
	return behaviour(ctx, call)
}

func (sc *Scope) accept(step *ir.Call, answer Answer) error {
	action := step.Verb.Action
	switch {
	case !answer.positive:
		return fault.New(fault.ToolFailed, "`%s` ended without saying that it did its work", action.FullName())
	case step.SaveAs.Text == "":
		sc.show(answer.value)
	case action.Result == nil:
		return fault.New(fault.BadArgs, "`%s` gives no result to save as `%s`", step.Name.Text, step.SaveAs.Text)
	default:
		sc.capture(step.SaveAs.Text, answer.value)
	}
	if answer.hide != nil {
		sc.show(answer.hide(answer.value))
	}
	return nil
}

// toolArguments evaluates a step's arguments and holds them to the action's declaration.
func (sc *Scope) toolArguments(ctx context.Context, step *ir.Call) (*value.Object, error) {
	action, args := step.Verb.Action, value.NewObject()
	for _, arg := range step.Args {
		name := arg.Name.Text
		param := action.Params.Named(name)
		if param == nil && name != "" && action.Tool.Param(name) != nil {
			continue // An imported file may give a parameter of another action of the tool.
		}
		if param == nil {
			return nil, fault.New(fault.BadArgs, "`%s` has no parameter `%s`%s", step.Name.Text, name, diag.DidYouMean(name, action.Params.Names()))
		}
		v, err := sc.toolArgument(ctx, param, arg.Value)
		if err != nil {
			return nil, err
		}
		if !isLeftOut(param, v) {
			args.Set(name, v)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(step.Verb.Fixed)) {
		args.Set(name, step.Verb.Fixed[name])
	}
	if !action.Satisfied(args.Has) {
		return nil, fault.New(fault.BadArgs, "`%s` needs %s", step.Name.Text, alternatives(action.OneOf))
	}
	for _, param := range action.Params {
		switch {
		case args.Has(param.Name):
		case param.Required:
			return nil, fault.New(fault.BadArgs, "`%s` needs `%s`", step.Name.Text, param.Name)
		case param.Default != nil:
			args.Set(param.Name, param.Default)
		}
	}
	return args, nil
}

// isLeftOut reports whether a value stands for no argument, as null does for an optional one.
func isLeftOut(param *schema.Param, v value.Value) bool {
	return v == nil && !param.Required && !param.TakesNull
}

func (sc *Scope) toolArgument(ctx context.Context, param *schema.Param, e ir.Expr) (value.Value, error) {
	if param.Use == schema.Script && !ir.IsNull(e) {
		prepare := func(l *look) (value.Value, error) { return l.script(e) }
		return sc.withLook(ctx, sc.session.settings.Timeouts.Target, sc.scriptHoles(e), prepare)
	}
	given, err := sc.handOn(ctx, e)
	v := value.Plain(given)
	if err != nil || isLeftOut(param, v) && value.IsNullish(given) {
		return nil, err
	}
	if err := Conform(v, param.Type, param.Name); err != nil {
		return nil, cmp.Or(Conform(given, param.Type, param.Name), err) // The first may say why a value is missing.
	}
	if text, ok := v.(string); ok && param.Use == schema.URL {
		return sc.session.urls.rebaseWritten(e, text), nil
	}
	if param.Type == schema.Target && sc.target == nil {
		sc.target = value.Target(v)
	}
	return sc.session.urls.rebaseKnown(e, v), nil
}

// arguments evaluates named arguments that no tool declares: those of a call, or of a declaration.
func (sc *Scope) arguments(ctx context.Context, written ir.Args) (*value.Object, error) {
	return sc.argumentsBy(ctx, written, sc.Eval)
}

func (sc *Scope) argumentsBy(
	ctx context.Context, written ir.Args, eval func(context.Context, ir.Expr) (value.Value, error),
) (*value.Object, error) {
	if len(written) == 0 {
		return nil, nil
	}
	args := value.NewObject()
	for _, arg := range written {
		v, err := eval(ctx, arg.Value)
		if err != nil {
			return nil, err
		}
		args.Set(arg.Name.Text, sc.session.urls.rebaseKnown(arg.Value, v))
	}
	return args, nil
}

func alternatives(sets [][]string) string {
	spelled := make([]string, len(sets))
	for i, set := range sets {
		spelled[i] = "`" + strings.Join(set, "` and `") + "`"
	}
	return strings.Join(spelled, ", or ")
}
