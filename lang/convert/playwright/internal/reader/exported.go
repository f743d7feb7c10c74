package reader

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// This file reads what only export writes: the support file's functions, and the shapes around them.

// unwrapped lists the support functions that only make JavaScript do what seq does by itself.
var unwrapped = []string{"defined", "isTrue", "collapsed", "address", "inside", "mayOpenDialog"}

// binaries maps support functions to the operators that they stand for.
var binaries = map[string]string{"equals": "==", "differs": "!=", "contains": "contains", "matches": "matches", "plus": "+"}

func (r *reader) supportCall(name string, args []value) value {
	if r.frame == nil {
		return r.supportValue(name, args)
	}
	if findRow(table.InSupport, name) != nil {
		return r.action(table.InSupport, nil, name, args)
	}
	if findRow(table.InSupportWithPage, name) != nil && len(args) > 0 {
		return r.action(table.InSupportWithPage, nil, name, args[1:])
	}
	if result, ok := r.supportDeclaration(name, args); ok {
		return result
	}
	first, second := arg(args, 0), arg(args, 1)
	switch name {
	case "holdDialogs", "keepSecret", "example":
	case "settle":
		r.emit(&ir.Let{Value: literal(nil)}) // It is dropped, and hands its comment to the next step.
	case "unsupported":
		r.emit(r.step("fail", "message", r.data(first)))
	case "logMasked":
		r.emit(r.step("log", "value", r.data(first)))
	case "pause":
		r.emit(&ir.Let{StepInfo: ir.StepInfo{Options: ir.Args{named("after", duration(r.data(first)))}}, Value: literal(nil)})
	case "lending":
		r.callback(second)
	case "within":
		return r.within(r.data(first), second)
	case "eventually":
		r.callback(first)
		if len(r.steps) > 0 {
			addOption(r.steps[len(r.steps)-1], "timeout", r.timeout(r.options(second)))
		}
	case "waitUntil":
		r.waitUntil(first, r.options(second))
	case "onPage":
		r.emit(&ir.On{Page: r.data(first), Body: r.block(func() { r.callback(second, r.page) })})
	case "evaluate":
		return r.perform(nil, r.step("eval", "expression", r.exportedScript(second, arg(args, 2))))
	case "initScript":
		r.emit(r.step("initScript", "script", r.exportedScript(second, arg(args, 2))))
	case "evaluateText":
		return r.perform(nil, r.step("eval", "expression", r.data(second)))
	default:
		return r.supportValue(name, args)
	}
	return undefined{}
}

func (r *reader) within(limit ir.Expr, step value) (result value) {
	steps := r.block(func() {
		if result = r.callback(step); len(r.steps) == 0 {
			result = r.keep(result, "result")
		}
	})
	last := steps[len(steps)-1]
	addOption(last, "timeout", duration(limit))
	if let, ok := last.(*ir.Let); ok && r.isStatement() {
		if code, isScript := let.Value.(*ir.JS); isScript {
			steps[len(steps)-1] = r.step("eval", "expression", code, "timeout", duration(limit))
		}
	}
	r.emit(steps...)
	return result
}

// isStatement reports whether the value of the current statement goes nowhere.
func (r *reader) isStatement() bool {
	statement, ok := r.current.(*ast.ExpressionStatement)
	if !ok {
		return false
	}
	_, assigns := statement.Expression.(*ast.AssignExpression)
	return !assigns
}

func (r *reader) waitUntil(holds value, options *object) {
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
func (r *reader) supportValue(name string, args []value) value {
	first, second := arg(args, 0), arg(args, 1)
	if builtin, ok := table.KeyOf(jsgen.Functions, name); ok {
		return apply(nil, builtin, r.allData(args)...)
	}
	if what, ok := table.KeyOf(table.Readers, name); ok && len(args) > 0 {
		return read(what, r.target(first), r.allData(args[1:])...)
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
	case "pathOf":
		return &ir.Global{Name: "path"}
	case "filesIn":
		return second
	case "isDefined", "isNotDefined":
		return &ir.Is{X: r.data(r.callback(first)), Not: name != "isDefined", State: ir.Name{Text: "defined"}}
	case "is", "isNot":
		return &ir.Is{X: r.target(first), Not: name != "is", State: ir.Name{Text: r.settledText(second, "the state")}}
	case "find", "findAll":
		found := r.data(second)
		return r.note(found, fact{kind: schema.KindLocator, plain: found})
	case "frameElement":
		r.fact(first).class = "element"
		return first
	case "having", "without":
		filter := apply(&ir.BadExpr{}, name, r.data(first))
		return r.withOptions(filter, r.options(second), "")
	case "allOf":
		return apply(nil, "all", r.target(first))
	case "stored":
		return apply(nil, r.settledText(second, "the storage"), r.allData(args[2:])...)
	case "js":
		return r.exportedScript(second, arg(args, 2))
	case "each", "eachEntry":
		return &entries{list: first, paired: name == "eachEntry", options: r.options(second)}
	}
	return cannot("the support file has no function %s that import knows", name)
}

func (r *reader) allData(args []value) []ir.Expr {
	all := make([]ir.Expr, len(args))
	for i, each := range args {
		all[i] = r.data(each)
	}
	return all
}

var holeName = regexp.MustCompile(`\$[\p{L}\p{N}_$]+`)

func (r *reader) exportedScript(code, values value) ir.Expr {
	source, holes := r.settledText(code, "the code"), r.options(values)
	script, done := &ir.JS{}, 0
	addText := func(end int) {
		if end > done {
			script.Parts = append(script.Parts, ir.Part{Text: source[done:end]})
		}
	}
	for _, at := range holeName.FindAllStringIndex(source, -1) {
		if hole := r.option(holes, source[at[0]:at[1]]); hole != nil {
			addText(at[0])
			script.Parts, done = append(script.Parts, ir.Part{Hole: hole}), at[1]
		}
	}
	addText(len(source))
	return script
}

func (r *reader) exportedSelector(p *page, receiver, selector ir.Expr) ir.Expr {
	for _, name := range []string{"css", "xpath"} {
		if rest, found := cutPrefix(selector, name+"="); found {
			return r.chain(p, receiver, name, rest)
		}
	}
	link := r.chain(p, receiver, "css", selector)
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

func (r *reader) exportedCondition(subject value, name string, wanted value) ir.Expr {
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
	return r.plainCondition(subject, name, []value{wanted})
}

// exportedLoop reads a forEach. Its item and its index may be locals, or stand in `vars`.
func (r *reader) exportedLoop(list *entries, item, target ast.Expression, body ast.Statement) {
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
		eachName(target, func(id *ast.Identifier) { r.introduce(id, &ir.Var{Name: r.variableName(id)}) })
		step.Body = r.rounds(func() ending { return r.round(body) })
	})
	r.emit(step)
}

// supportDeclaration reads the calls that stand for a block's declarations and its teardown.
func (r *reader) supportDeclaration(name string, args []value) (value, bool) {
	seq, first, second := r.frame.sequence, arg(args, 0), arg(args, 1)
	switch name {
	case "param", "secret":
		options := r.options(second)
		param := &ir.Param{Name: ir.Name{Text: r.settledText(first, "the param")}, Secret: name == "secret"}
		param.Type.Text, _ = ir.Text(r.option(options, "type"))
		if fallback, given := options.get("default"); given {
			if _, lazy := fallback.(*function); lazy {
				fallback = r.callback(fallback)
			}
			param.Default = r.data(fallback)
		}
		seq.Params = append(seq.Params, param)
		return param, true
	case "requireSocket":
		seq.Sockets = append(seq.Sockets, r.data(first))
	case "startAt":
		seq.Start = r.data(second)
	case "given":
		seq.Givens = append(seq.Givens, &ir.Given{Name: r.exportedHelper(second).sequence.Name, Args: r.data(r.options(arg(args, 2))).(*ir.Object).Fields})
	case "openBrowser":
		r.openBrowser(r.settledText(second, "the browser"), r.options(arg(args, 2)))
	case "atEnd", "atOwnEnd", "tearDown":
		// It stands before the steps, and reads what they bind.
		r.frame.teardown = first
	default:
		return nil, false
	}
	return undefined{}, true
}

func (r *reader) openBrowser(name string, options *object) {
	seq, browser := r.frame.sequence, &ir.Browser{Name: ir.Name{Text: name}}
	for i, key := range options.keys {
		if key != "given" {
			browser.Args = append(browser.Args, named(key, r.data(options.values[i])))
			continue
		}
		own := len(seq.Givens)
		if r.callback(options.values[i], r.page); len(seq.Givens) > own {
			browser.Given, seq.Givens = seq.Givens[own], seq.Givens[:own]
		}
	}
	seq.Browsers = append(seq.Browsers, browser)
}

// exportedTeardown reads the teardown that a block has registered, now that its variables are all declared.
func (r *reader) exportedTeardown() {
	if job := r.frame.teardown; job != nil {
		r.frame.sequence.Teardown = r.block(func() { r.callback(job) })
	}
}

func (r *reader) exportedHeading(seq *ir.Sequence, t *test, title string) {
	if seq.Name.Text = title; t.rows != nil {
		seq.Name.Text = strings.TrimSuffix(title, " #")
		lines, _ := r.scope.module.script.Comments(t.rows.declaration)
		seq.Comment = comment(lines)
	}
	for _, tag := range r.tagsOf(t.details) {
		seq.Tags = append(seq.Tags, ir.Name{Text: tag})
	}
	notes, _ := t.details.get("annotation")
	for _, note := range r.itemsOf(notes) {
		switch said, _ := constant[string](r.at(note, "description")); {
		case literalIs(r.at(note, "type"), "description"):
			seq.Description = said
		case literalIs(r.at(note, "type"), "outcome"):
			seq.Outcome = said
		}
	}
}

func (r *reader) runExported(f *function, args []value) value {
	run := &ir.Run{Name: r.exportedHelper(f).sequence.Name, Args: r.data(r.options(arg(args, 1))).(*ir.Object).Fields}
	r.emit(run)
	return undefined{}
}

// exportedHelper reads a function that export wrote, once, with the params that its signature declares.
func (r *reader) exportedHelper(v value) *helper {
	f, ok := v.(*function)
	if !ok {
		r.usable(v)
		cannot("import found no function to call here")
	}
	m := f.scope.module
	if known := slices.IndexFunc(m.helpers, func(h *helper) bool { return h.node == f.node }); known >= 0 {
		return m.helpers[known]
	}
	outer, revisions := r.position, r.revisions
	r.position = position{scope: f.scope, page: r.test.own}
	seq := r.open(f).sequence
	h := &helper{sequence: seq, name: cmp.Or(m.names[f.name], table.KebabCase(f.name)), module: m, node: f.node}
	r.register(h)
	r.describe(seq, f)
	seq.Steps = r.block(func() { r.enter(f, undefined{}, false, func() { r.exportedParams(f, seq) }) })
	r.exportedTeardown()
	r.tidy(&seq.Steps, &seq.Teardown)
	r.position, r.revisions = outer, revisions
	return h
}

func (r *reader) exportedParams(f *function, seq *ir.Sequence) {
	if len(f.params.List) > 0 {
		r.bind(f.params.List[0].Target, r.page, r.pass)
	}
	if len(f.params.List) < 2 {
		return
	}
	pattern, ok := f.params.List[1].Target.(*ast.ObjectPattern)
	if !ok {
		cannot("import cannot tell the params of this function")
	}
	signature := r.scope.module.script.ParameterText(f.node)
	types := signature[strings.LastIndex(signature, "}: {")+1:]
	for _, property := range pattern.Properties {
		name, target, fallback := r.patternField(property)
		param := &ir.Param{Name: ir.Name{Text: name}}
		if fallback != nil {
			param.Default = r.data(r.eval(fallback))
		}
		if found := regexp.MustCompile(`[{;] ` + regexp.QuoteMeta(jsgen.Key(name)) + `\??: ([^;}]*)`).FindStringSubmatch(types); found != nil {
			typeName, secret := strings.CutSuffix(strings.TrimSpace(found[1]), " "+table.SecretMark)
			param.Type.Text, _ = table.KeyOf(table.ParamTypes, typeName)
			param.Secret = secret
		}
		seq.Params = append(seq.Params, param)
		eachName(target, func(id *ast.Identifier) { r.introduce(id, &ir.Var{Name: name}).name = name })
	}
}

// ordering is the support file's compare(), which is always compared with 0.
type ordering struct{ left, right ir.Expr }
