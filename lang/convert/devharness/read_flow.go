package devharness

import (
	"cmp"
	"slices"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/syntax"
)

// shape lists the parameters of a step that the interpreter runs itself. The first few are required.
type shape struct {
	required int
	params   []string
}

var shapes = map[string]shape{
	"conditional": {2, []string{"if", "then"}},
	"forEach":     {3, []string{"in", "as", "do", "where", "maxItems"}},
	toolLet:       {2, []string{"name", "value", "timeout", "after"}},
	toolExpect:    {1, []string{"condition", "message", "soft", "timeout", "after"}},
	toolWaitUntil: {1, []string{"condition", "do", "message", "timeout", "after"}},
	toolRun:       {1, []string{"name", "with", "saveAs", "timeout", "after"}},
	toolReturn:    {0, []string{"value", "timeout", "after"}},
	toolNode:      {1, []string{"code", "timeout", "after"}},
	toolIf:        {2, []string{"condition", "then", "else", "timeout", "after"}},
	toolForEach:   {3, []string{"in", "as", "do", "where", "max", "filter", "timeout", "after"}},
	toolWhile:     {2, []string{"condition", "do", "max", "timeout", "after"}},
	toolBreak:     {0, []string{"timeout", "after"}},
	toolContinue:  {0, []string{"timeout", "after"}},
	toolTry:       {2, []string{"do", "catch", "as", "timeout", "after"}},
	toolOn:        {2, []string{"name", "do", "timeout", "after"}},
}

// optionParams are the parameters of those steps that .seq writes as options.
var optionParams = []string{"message", "soft", "filter", "timeout", "after"}

func (r *reader) hasShape(tool ir.Name, params ir.Args, want shape) bool {
	ok := true
	for _, param := range without(params, want.params...) {
		hint := diag.DidYouMean(param.Name.Text, want.params)
		if param.Name.Text == "else" {
			hint = "; devharness never runs it, so write a second conditional with `!`"
		}
		r.errorf(codeShape, param.Name.Span, "`%s` has no parameter %s%s", tool.Text, diag.Quote(param.Name.Text), hint)
		ok = false
	}
	for _, name := range want.params[:want.required] {
		if ok && params.Get(name) == nil {
			r.errorf(codeShape, tool.Span, "`%s` needs the parameter `%s`", tool.Text, name)
			ok = false
		}
	}
	return ok
}

// flow reads a step that names no tool of the registry. It returns nil for any other.
func (r *reader) flow(raw rawStep) ir.Step {
	if raw.tool.Text == toolDeclare {
		r.errorf(codeShape, raw.tool.Span, "`%s` must be the first of `commands`", toolDeclare)
		return raw.bad()
	}
	want, ok := shapes[raw.tool.Text]
	if !ok {
		return nil
	}
	if !r.hasShape(raw.tool, raw.params, want) {
		return raw.bad()
	}
	info, get := raw.info, raw.params.Get
	for _, option := range raw.params {
		if slices.Contains(optionParams, option.Name.Text) {
			info.Options = with(info.Options, option.Name.Text, asDuration(r.value(option.Value)))
		}
	}
	switch raw.tool.Text {
	case "conditional":
		return &ir.If{StepInfo: info, Condition: r.condition(get("if")), Then: r.called(get("then"))}
	case "forEach":
		info.Options = with(info.Options, "filter", r.value(get("where")))
		return &ir.ForEach{
			StepInfo: info, Item: r.name(get("as")), List: r.items(get("in")), Max: r.value(get("maxItems")), Body: r.called(get("do")),
		}
	}
	return cmp.Or(r.extension(raw.tool.Text, info, raw.params), raw.bad())
}

// extension reads a step of one of seq's own tools. It returns nil after a mistake.
func (r *reader) extension(tool string, info ir.StepInfo, params ir.Args) ir.Step {
	get := params.Get
	switch tool {
	case toolLet:
		return &ir.Let{StepInfo: info, Name: r.name(get("name")), Value: r.source(get("value"))}
	case toolExpect:
		return &ir.Expect{StepInfo: info, Condition: r.source(get("condition"))}
	case toolWaitUntil:
		return &ir.WaitUntil{StepInfo: info, Condition: r.source(get("condition")), Body: r.block(get("do"))}
	case toolRun:
		return &ir.Run{StepInfo: info, Name: r.name(get("name")), Args: r.arguments(get("with")), SaveAs: r.nameIfAny(get("saveAs"))}
	case toolReturn:
		return &ir.Return{StepInfo: info, Value: r.source(get("value"))}
	case toolNode:
		switch code := r.source(get("code")).(type) {
		case *ir.NodeJS:
			return &ir.RunNode{StepInfo: info, Code: code}
		case *ir.BadExpr:
		default:
			r.errorf(codeShape, get("code").Where(), "node`…` is due in this string")
		}
		return nil
	case toolIf:
		return &ir.If{StepInfo: info, Condition: r.source(get("condition")), Then: r.block(get("then")), Else: r.block(get("else"))}
	case toolForEach:
		return &ir.ForEach{
			StepInfo: info, Item: r.name(get("as")), List: r.source(get("in")),
			Where: r.source(get("where")), Max: r.value(get("max")), Body: r.block(get("do")),
		}
	case toolWhile:
		return &ir.While{StepInfo: info, Condition: r.source(get("condition")), Max: r.value(get("max")), Body: r.block(get("do"))}
	case toolBreak:
		return &ir.Break{StepInfo: info}
	case toolContinue:
		return &ir.Continue{StepInfo: info}
	case toolTry:
		return &ir.Try{StepInfo: info, Body: r.block(get("do")), Error: r.nameIfAny(get("as")), Catch: r.block(get("catch"))}
	}
	return &ir.On{StepInfo: info, Page: r.page(get("name")), Body: r.block(get("do"))}
}

func (r *reader) nameIfAny(node ir.Expr) ir.Name {
	if node == nil {
		return ir.Name{}
	}
	return r.name(node)
}

// checkJumps reports the steps that leave a block which is not there, as the parser does in a .seq file.
func (r *reader) checkJumps(steps []ir.Step, inLoop, inTeardown bool) {
	for _, step := range steps {
		inner := inLoop
		switch step.(type) {
		case *ir.Break, *ir.Continue:
			if !inLoop {
				r.errorf(syntax.CodeMisplaced, step.Info().Head, "this step stands in no `%s` or `%s`", toolForEach, toolWhile)
			}
		case *ir.Return:
			if inTeardown {
				r.errorf(syntax.CodeMisplaced, step.Info().Head, "`%s` cannot stand in a teardown", toolReturn)
			}
		case *ir.ForEach, *ir.While:
			inner = true
		case *ir.WaitUntil:
			inner = false
		}
		for _, block := range ir.Blocks(step) {
			r.checkJumps(block, inner, inTeardown)
		}
	}
}
