package interp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"seq/interp/policy"
	"seq/interp/value"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Tool is a named group of actions, each with its declaration and its behaviour.
type Tool struct {
	Name    string
	Doc     string
	Actions []Action
	// ReadCondition, if set, reads the conditions in another tool's notation that the built-in `holds` is given.
	ReadCondition func(text string) (ir.Expr, error)
	// RunFilter, if set, runs the `filter` of a `forEach` without a page, or says that it needs one.
	RunFilter func(ctx context.Context, script value.Script) (verdict value.Value, needsPage bool, err error)
}

// Action is what a step runs.
type Action struct {
	schema.Action
	Run Behaviour
	// OnlyReads, if set, says for which arguments an action that Acts changes nothing, so that a read-only policy allows it.
	OnlyReads func(args *value.Object) bool
	// OwnTimeout, if set, finds a timeout among the arguments. It counts for a step that has no `timeout`.
	OwnTimeout func(args *value.Object) (limit time.Duration, found bool)

	// mistake is what NewAction found wrong with the declaration.
	mistake error
}

// Behaviour carries out an action. The arguments have been checked against the declaration,
// and ctx ends when the step's time is up. A failure should be a *fault.Error.
type Behaviour func(ctx context.Context, call *Call) (Answer, error)

// Answer is a tool's word that it did its work. The zero Answer fails the step, so that
// no path through a tool can pass by saying nothing.
type Answer struct {
	positive bool
	value    value.Value
	// hide, if set, gives what the step's record shows of the value.
	hide func(value.Value) value.Value
}

// ShownAs returns the answer with a part of its result kept from the step's record. `let` captures all of it.
func (a Answer) ShownAs(hide func(value.Value) value.Value) Answer {
	a.hide = hide
	return a
}

// Done answers that the work was done, unless err says otherwise.
func Done(err error) (Answer, error) { return Answer{positive: err == nil}, err }

// Gives answers with a result, unless err says that there is none. The result is taken by its JSON form.
func Gives[T any](result T, err error) (Answer, error) {
	if err != nil {
		return Answer{}, err
	}
	v, err := value.From(result)
	return Answer{positive: err == nil, value: v}, err
}

// Toolbox is the tools of a run: their declarations for the checker, and their behaviour.
type Toolbox struct {
	Schemas *schema.Registry
	actions map[*schema.Action]*Action
	// readCondition and runFilter are those of the tool which has one, or nil.
	readCondition func(text string) (ir.Expr, error)
	runFilter     func(ctx context.Context, script value.Script) (value.Value, bool, error)
}

// NewToolbox collects tools, and refuses a name that is used twice.
func NewToolbox(tools ...Tool) (*Toolbox, error) {
	box := &Toolbox{actions: map[*schema.Action]*Action{}}
	declared := make([]*schema.Tool, len(tools))
	for i, tool := range tools {
		declared[i] = &schema.Tool{Name: tool.Name, Doc: tool.Doc}
		if tool.ReadCondition != nil {
			box.readCondition = tool.ReadCondition
		}
		if tool.RunFilter != nil {
			box.runFilter = tool.RunFilter
		}
		for _, action := range tool.Actions {
			if action.mistake != nil {
				return nil, fmt.Errorf("%s: %w", strings.TrimSuffix(tool.Name+"."+action.Name, "."), action.mistake)
			}
			declared[i].Actions = append(declared[i].Actions, &action.Action)
			box.actions[&action.Action] = &action
		}
	}
	var err error
	box.Schemas, err = schema.NewRegistry(declared...)
	return box, err
}

// Allows reports whether a policy permits some call of an action.
func (b *Toolbox) Allows(rules policy.Policy, action *schema.Action) bool {
	needsScript := slices.ContainsFunc(action.Params, func(p schema.Param) bool {
		return p.Required && (p.Use == schema.Script || p.Executable)
	})
	if needsScript && rules.CheckScript("") != nil {
		return false
	}
	return !rules.ReadOnly || action.Effect != schema.Acts || b.actions[action].OnlyReads != nil
}
