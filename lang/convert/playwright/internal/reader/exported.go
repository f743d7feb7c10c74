package reader

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/internal/steptable"
	"seq/lang/convert/playwright/internal/script"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// This file reads what only export writes: the support file's functions, and the shapes around them.

// exportReader reads a spec that export wrote, step for step.
type exportReader struct {
	*evaluator
	exportedDefinitions map[ast.Node]*definition
}

// unwrapped lists the support functions that only make JavaScript do what seq does by itself.
var unwrapped = []string{
	"defined", "isTrue", "asNumber", "collapsed", "address", "inside", "mayOpenDialog", "unlessNull", "timeLimit",
	"expectNoFindings", "beforeSuite", "withItems", "notZero",
}

// binaries maps support functions to the operators that they stand for.
var binaries = map[string]string{"equals": "==", "differs": "!=", "contains": "contains", "matches": "matches", "plus": "+"}

func (r *exportReader) supportCall(name string, args []value) value {
	if r.frame == nil {
		return r.supportValue(name, args)
	}
	if findRow(steptable.InSupport, name) != nil {
		return r.pages.action(steptable.InSupport, nil, name, args)
	}
	if findRow(steptable.InSupportWithPage, name) != nil && len(args) > 0 {
		return r.pages.action(steptable.InSupportWithPage, nil, name, afterFirst(args))
	}
	if result, ok := r.supportDeclaration(name, args); ok {
		return result
	}
	first, second := arg(args, 0), arg(args, 1)
	switch name {
	case "holdDialogs", "keepSecret", "example", "allowTime", "ownSite", "requireCheck", "useClipboard", "keepVariables":
	case "settle", "finishActions", "refuseNearMiss", "noteCheck":
		r.emit(&ir.Let{Value: literal(nil)}) // It is dropped, and hands its comment to the next step.
	case "unsupported":
		r.emit(r.step("fail", "message", r.data(first)))
	case "logMasked":
		r.emit(r.step("log", "value", r.data(first)))
	case "pause":
		r.emit(&ir.Let{StepInfo: ir.StepInfo{Options: ir.Args{named("after", duration(r.data(first)))}}, Value: literal(nil)})
	case "lending", "expectMove":
		return r.callback(second)
	case "allowingErrors":
		return r.allowingErrors(second, arg(args, 2))
	case "inOwnScope":
		return r.callback(first)
	case "expectStatus":
		return r.expectStatus(first, second)
	case "softly":
		r.softly(first, second)
	case "caught":
		return r.caughtFailure(first)
	case "within":
		return r.within(r.data(first), second)
	case "eventually":
		r.callback(first)
		addOption(r.lastStep(), "timeout", r.timeout(r.options(second)))
	case "waitUntil":
		r.waitUntil(first, r.options(second))
	case "onPage":
		r.emit(&ir.On{Page: r.data(first), Body: r.block(func() { r.callback(second, r.page) })})
	case "evaluate":
		return r.pages.perform(nil, r.step("eval", "expression", r.exportedScript(second, arg(args, 2))))
	case "initScript":
		script := r.data(second)
		if isLiteral(script) {
			script = r.exportedScript(second, arg(args, 2))
		}
		r.emit(r.step("initScript", "script", script))
	case "evaluateText":
		return r.pages.perform(nil, r.step("eval", "expression", r.data(second)))
	default:
		return r.supportValue(name, args)
	}
	return undefined{}
}

func (r *exportReader) within(limit ir.Expr, step value) (result value) {
	steps := r.block(func() {
		result = r.callback(step)
		if len(r.steps) == 0 {
			result = r.keep(result, "result")
		}
	})
	last := steps[len(steps)-1]
	addOption(last, "timeout", duration(limit))
	if let, ok := last.(*ir.Let); ok && r.isStatement() {
		switch code := let.Value.(type) {
		case *ir.JS:
			steps[len(steps)-1] = r.step("eval", "expression", code, "timeout", duration(limit))
		case *ir.NodeJS:
			steps[len(steps)-1] = &ir.RunNode{StepInfo: let.StepInfo, Code: code}
		}
	}
	r.emit(steps...)
	return result
}

// isStatement reports whether the value of the current statement goes nowhere.
func (r *exportReader) isStatement() bool {
	statement, ok := r.current.(*ast.ExpressionStatement)
	if !ok {
		return false
	}
	_, assigns := statement.Expression.(*ast.AssignExpression)
	return !assigns
}

func (r *exportReader) waitUntil(holds value, options *object) {
	wait := &ir.WaitUntil{}
	if before, given := options.get("before"); given {
		wait.Body = r.block(func() { r.callback(before) })
	}
	wait.Condition = r.data(r.callback(holds))
	addOption(wait, "timeout", r.timeout(options))
	addOption(wait, "message", r.option(options, "message"))
	r.emit(wait)
}

// supportValue reads the support functions that are expressions.
func (r *exportReader) supportValue(name string, args []value) value {
	first, second := arg(args, 0), arg(args, 1)
	if builtin, ok := table.KeyOf(jsgen.Functions, name); ok {
		return r.exportedBuiltin(builtin, args)
	}
	if what, ok := table.KeyOf(table.Readers, name); ok && len(args) > 0 {
		return read(what, r.locators.target(first), r.allData(afterFirst(args))...)
	}
	if op := binaries[name]; op != "" {
		return binary(r.data(first), op, r.data(second))
	}
	if slices.Contains(unwrapped, name) {
		return first
	}
	switch name {
	case "compare":
		return &ordering{r.data(first), r.data(second)}
	case "startTime":
		return &ir.Global{Name: "timestamp"}
	case "noValue":
		return &ir.Global{Name: "undefined"}
	case "pathOf":
		return &ir.Global{Name: "path"}
	case "clipboardOf":
		return &ir.Global{Name: "clipboard"}
	case "deviceOptions":
		return r.configs.device(r.knownText(first, "the device"))
	case "pageNamed":
		return &namedPage{r.data(first)}
	case "range":
		return &ir.Range{From: r.data(first), To: r.data(second)}
	case "itemAt":
		return &ir.Index{X: r.data(first), Key: r.data(second)}
	case "mapItems", "mapInTurn":
		return r.comprehension(first, second, arg(args, 2))
	case "roundsWhile":
		return &ir.While{Condition: r.data(r.callback(first)), Max: r.option(r.options(second), "max")}
	case "inNode":
		return &ir.NodeJS{Parts: r.exportedScript(second, arg(args, 2)).Parts}
	case "filesIn":
		return second
	case "isDefined", "isNotDefined":
		return &ir.Is{X: r.data(r.callback(first)), Not: name != "isDefined", State: ir.Name{Text: "defined"}}
	case "is", "isNot":
		return &ir.Is{X: r.locators.target(first), Not: name != "is", State: ir.Name{Text: r.knownText(second, "the state")}}
	case "find", "findAll":
		found := r.data(second)
		return r.note(found, fact{kind: schema.KindLocator, plain: found})
	case "byRole":
		if on, isPage := first.(*page); isPage {
			return r.locators.byRole(on, nil, afterFirst(args))
		}
		return r.locators.byRole(r.fact(first).page, r.data(first), afterFirst(args))
	case "frameElement":
		r.fact(first).class = "element"
		return first
	case "having", "without":
		filter := apply(&ir.BadExpr{}, name, r.data(first))
		return r.locators.withOptions(filter, r.options(second), "")
	case "allOf":
		return apply(nil, "all", r.locators.target(first))
	case "stored":
		return apply(nil, r.knownText(second, "the storage"), r.allData(args[min(2, len(args)):])...)
	case "js":
		return r.exportedScript(second, arg(args, 2))
	case "each", "eachEntry":
		return &entries{list: first, paired: name == "eachEntry", options: r.options(second)}
	}
	return cannot("the support file has no function %s that import knows", name)
}

// exportedBuiltin calls a built-in. The arguments after one that is left out take their names.
func (r *exportReader) exportedBuiltin(name string, args []value) ir.Expr {
	gap := slices.IndexFunc(append(slices.Clip(args), undefined{}), isUndefined)
	call, params := apply(nil, name, r.allData(args[:gap])...), schema.Callable(name, false).Params
	for i := gap; i < min(len(args), len(params)); i++ {
		if !isUndefined(args[i]) {
			call.Args = append(call.Args, named(params[i].Name, r.data(args[i])))
		}
	}
	return call
}

func (r *exportReader) allData(args []value) []ir.Expr {
	all := make([]ir.Expr, len(args))
	for i, each := range args {
		all[i] = r.data(each)
	}
	return all
}

var holeName = regexp.MustCompile(`\$[\p{L}\p{N}_$]+`)

func (r *exportReader) exportedScript(code, values value) *ir.JS {
	source, holes := r.knownText(code, "the code"), r.options(values)
	made, done := &ir.JS{}, 0
	addText := func(end int) {
		if end > done {
			made.Parts = append(made.Parts, ir.Part{Text: source[done:end]})
		}
	}
	for _, at := range holeName.FindAllStringIndex(source, -1) {
		if hole := r.option(holes, source[at[0]:at[1]]); hole != nil {
			addText(at[0])
			made.Parts, done = append(made.Parts, ir.Part{Hole: hole}), at[1]
		}
	}
	addText(len(source))
	return made
}

func (r *exportReader) exportedSelector(p *page, receiver, selector ir.Expr) ir.Expr {
	if literalIs(selector, table.SeenSelector) && receiver != nil {
		return r.locators.chain(p, receiver, "visible")
	}
	for _, name := range []string{"css", "xpath"} {
		if rest, found := cutPrefix(selector, name+"="); found {
			return r.locators.chain(p, receiver, name, rest)
		}
	}
	link := r.locators.chain(p, receiver, "css", selector)
	if receiver == nil {
		r.fact(link).plain = selector
	}
	return link
}

// cutPrefix takes a text off the start of a string, a template or a sum.
func cutPrefix(e ir.Expr, prefix string) (ir.Expr, bool) {
	switch e := e.(type) {
	case *ir.Binary:
		return e.Right, literalIs(e.Left, prefix)
	case *ir.Template:
		rest, found := strings.CutPrefix(e.Parts[0].Text, prefix)
		if rest == "" {
			return &ir.Template{Parts: e.Parts[1:]}, found
		}
		return &ir.Template{Parts: slices.Concat([]ir.Part{{Text: rest}}, e.Parts[1:])}, found
	}
	written, _ := ir.Text(e)
	rest, found := strings.CutPrefix(written, prefix)
	return text(rest), found
}

func (r *exportReader) exportedCondition(subject value, name string, wanted value) ir.Expr {
	if holds, isBoolean := constant[bool](wanted); name == "toBe" && isBoolean {
		if holds {
			return r.data(subject)
		}
		return r.not(r.data(subject))
	}
	if name == "toBe" {
		name = "toEqual"
	}
	if op, ok := table.KeyOf(table.ValueMatchers, name); ok {
		return binary(r.data(subject), op, r.data(wanted))
	}
	return r.expects.plainCondition(subject, name, []value{wanted}, false)
}

// exportedLoop reads a forEach. Its item and its index may be locals, or stand in `vars`.
func (r *exportReader) exportedLoop(list *entries, item, target ast.Expression, body ast.Statement) {
	step := &ir.ForEach{List: r.data(list.list), Max: r.option(list.options, "max")}
	if _, local := item.(*ast.Identifier); local {
		step.Item.Text = r.itemName(item)
	} else if shared, ok := r.eval(item).(*ir.Var); ok {
		step.Item.Text = shared.Name
	} else {
		cannot("import cannot tell the item of this loop")
	}
	if where, given := list.options.get("where"); given {
		step.Where = r.data(r.callback(where, &ir.Var{Name: step.Item.Text}, &ir.Var{Name: step.IndexName()}))
	}
	r.inScope(func() {
		script.EachName(target, func(id *ast.Identifier) { r.introduce(id, &ir.Var{Name: r.variableName(id)}) })
		step.Body = r.flow.rounds(nil, func() ending { return r.flow.round(body) })
	})
	r.emit(step)
}

// ordering is the support file's compare(), which is always compared with 0.
type ordering struct{ left, right ir.Expr }
