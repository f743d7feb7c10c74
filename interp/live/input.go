package live

import (
	"context"
	"regexp"
	"slices"
	"time"

	"seq/interp"
	"seq/interp/locator"
	"seq/interp/page"
	"seq/interp/value"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/syntax"
)

// InputName stands for the file of what was typed.
const InputName = "<input>"

const (
	// peekTimeout is how long an expression waits for an element. A person who asks wants to know what is there now.
	peekTimeout = 500 * time.Millisecond
	// pointingTime bounds the listing and the marking of a locator's matches.
	pointingTime = 5 * time.Second
)

// Mistakes is the error for a text that cannot be read, or does not pass the checker.
type Mistakes struct{ Diagnostics []diag.Diagnostic }

func (m *Mistakes) Error() string {
	first := slices.IndexFunc(m.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
	return m.Diagnostics[max(first, 0)].String()
}

// Reply is what came of a text: of an expression its Value, and of steps their records.
type Reply struct {
	IsValue bool
	Value   value.Value
	// Of a locator, Matches counts the elements that it finds, and Found describes the first of them.
	Matches int
	Found   []string
	// Done has one item for each step that began. Only the last can have failed.
	Done []Done
}

// Done is a step that was run by hand.
type Done struct {
	// Text is the step as a file would hold it. Unlike the record, it is not masked.
	Text string
	*interp.Result
}

// Enter evaluates an expression, or runs steps up to the first that does not pass. The error is
// *Mistakes if nothing was run, and else the *interp.Failure, which does not fail the run.
func (p *Pause) Enter(ctx context.Context, text string) (Reply, error) {
	return p.EnterOn(ctx, "", text)
}

// EnterOn is Enter in a named browser or tab.
func (p *Pause) EnterOn(ctx context.Context, name, text string) (reply Reply, err error) {
	err = p.withScope(ctx, func(ctx context.Context) error {
		scope := p.Scope.On(name)
		variables := p.Scope.Variables().Keys()
		e, steps, err := read(text, p.run.options.Tools.Schemas, variables)
		if err != nil {
			return err
		}
		if e != nil {
			reply, err = p.evaluate(ctx, scope, text, e)
			return err
		}
		for _, step := range steps {
			result := p.do(ctx, scope, text, step)
			reply.Done = append(reply.Done, Done{Text: ir.PrintStep(step, variables...), Result: result})
			if result.Failure != nil {
				return result.Failure
			}
			if result.Status == interp.Skipped {
				break
			}
			variables = p.Scope.Variables().Keys()
		}
		return nil
	})
	return reply, err
}

func (p *Pause) do(ctx context.Context, scope *interp.Scope, text string, step ir.Step) *interp.Result {
	p.unmark(ctx)
	if calls := (&ir.Sequence{Steps: []ir.Step{step}}).Calls(); p.run.plan.KeepsOrigins && len(calls) == 0 {
		defer scope.KeepOrigins()()
	}
	return scope.Do(ctx, text, step)
}

// Evaluate is Enter for a text that must be an expression, so that asking about it changes nothing by accident.
func (p *Pause) Evaluate(ctx context.Context, text string) (reply Reply, err error) {
	err = p.withScope(ctx, func(ctx context.Context) error {
		e, mistakes := ir.ParseExpr(diag.NewSource(InputName, text), p.Scope.Variables().Keys()...)
		if diag.HasErrors(mistakes) {
			return &Mistakes{mistakes}
		}
		reply, err = p.evaluate(ctx, p.Scope, text, e)
		return err
	})
	return reply, err
}

var firstWord = regexp.MustCompile(`^\s*(?:#[^\n]*\n\s*)*([\pL_][\pL\pN_-]*)(\.[\pL\pN_]+)?(\(?)`)

// read tells an expression from steps by the rule of the language: a variable hides a verb, and `name(` is a built-in.
func read(text string, tools *schema.Registry, variables []string) (ir.Expr, []ir.Step, error) {
	source := diag.NewSource(InputName, text)
	word := append(firstWord.FindStringSubmatch(text), "", "", "", "")
	isStep := tools.Verb(word[1]+word[2]) != nil || schema.LineKeyword(word[1]).Kind == schema.Statement
	isBuiltin := word[3] == "(" && schema.Callable(word[1], false) != nil
	e, asExpr := ir.ParseExpr(source, variables...)
	if !diag.HasErrors(asExpr) && (!isStep || isBuiltin || slices.Contains(variables, word[1])) {
		return e, nil, nil
	}
	steps, asSteps := ir.ParseSteps(source, tools, variables...)
	switch {
	case !diag.HasErrors(asSteps):
		return nil, steps, nil
	case isStep && !isBuiltin:
		return nil, nil, &Mistakes{asSteps}
	}
	return nil, nil, &Mistakes{asExpr}
}

func (p *Pause) evaluate(ctx context.Context, scope *interp.Scope, text string, e ir.Expr) (Reply, error) {
	v, err := scope.Peek(ctx, text, e, peekTimeout)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{IsValue: true, Value: v}
	target, isLocator := v.(locator.Locator)
	if !isLocator {
		return reply, nil
	}
	tab, err := page.TabOf(scope.Page(ctx))
	if err != nil {
		return reply, err
	}
	p.unmark(ctx)
	ctx, cancel := context.WithTimeout(ctx, pointingTime)
	defer cancel()
	p.marked = tab
	reply.Matches, reply.Found, err = tab.Highlight(ctx, target)
	for i, described := range reply.Found {
		reply.Found[i] = p.Mask(described)
	}
	return reply, err
}

// unmark takes away the marks of the last locator, so that no step's screenshot shows them.
func (p *Pause) unmark(ctx context.Context) {
	if p.marked != nil {
		ctx, cancel := context.WithTimeout(ctx, pointingTime)
		defer cancel()
		_, _, _ = p.marked.Highlight(ctx, nil) // A page that cannot be reached is for the next step to report.
		p.marked = nil
	}
}

// Pick waits for the person to click an element in the page, and spells its best locator. That is empty if they give up.
func (p *Pause) Pick(ctx context.Context) (spelled string, err error) {
	err = p.withScope(ctx, func(ctx context.Context) error {
		tab, err := page.TabOf(p.Scope.Page(ctx))
		if err != nil {
			return err
		}
		p.unmark(ctx)
		target, err := tab.Pick(ctx)
		spelled = p.Mask(target.String())
		return err
	})
	return spelled, err
}

// Unfinished reports whether a text goes on in a further line: a block or a bracket is open, or it ends in a comma or an operator.
func Unfinished(text string) bool {
	_, mistakes := syntax.ParseSteps(diag.NewSource(InputName, text))
	_, _, asExpr := syntax.ParseExpr(diag.NewSource(InputName, text))
	if !diag.HasErrors(mistakes) || !diag.HasErrors(asExpr) {
		return false
	}
	return dangling.MatchString(text) || slices.ContainsFunc(slices.Concat(mistakes, asExpr), func(d diag.Diagnostic) bool {
		return slices.Contains(unclosedCodes, d.Code)
	})
}

var unclosedCodes = []diag.Code{syntax.CodeUnclosedBlock, syntax.CodeUnclosedBracket, syntax.CodeUnclosedJS, syntax.CodeUnclosedText}

var dangling = regexp.MustCompile(`([,({\[]|\s(and|or|contains|matches|[-+*/%]|[=!<>]=|[<>]))\s*$`)
