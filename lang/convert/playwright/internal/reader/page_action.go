package reader

import (
	"cmp"
	"maps"
	"slices"

	"seq/lang/convert/internal/jsgen"
	"seq/lang/convert/internal/steptable"
	"seq/lang/convert/playwright/internal/table"
	"seq/lang/ir"
	"seq/lang/schema"
)

// harmlessOptions lists options that make Playwright do what seq does anyway, or that change no verdict.
var harmlessOptions = []string{
	"force", "noWaitAfter", "strict", "delay", "animations", "caret", "scale", "type", "quality", "timeout",
}

// loadStates maps Playwright's values of waitUntil to seq's.
var loadStates = map[string]string{"networkidle": "networkidle0", "commit": "domcontentloaded"}

func findRow(on steptable.Receiver, method string) *steptable.Row {
	for i, row := range table.Steps.Rows {
		if row.On == on && row.Method == method && row.Fixed == nil {
			return &table.Steps.Rows[i]
		}
	}
	return nil
}

// pickRow is findRow that prefers a verb which stands for some of the options, and takes those out.
func pickRow(on steptable.Receiver, method string, args []value) (*steptable.Row, []value) {
	for i, row := range table.Steps.Rows {
		positions, _ := row.Positions()
		options, given := arg(args, len(positions)).(*object)
		if row.On != on || row.Method != method || row.Fixed == nil || !given {
			continue
		}
		rest := &object{}
		for i, key := range options.keys {
			if held, ok := options.values[i].(*ir.Literal); !ok || row.Fixed[key] == nil || row.Fixed[key] != held.Value {
				rest.put(key, options.values[i])
			}
		}
		if len(options.keys)-len(rest.keys) == len(row.Fixed) {
			return &table.Steps.Rows[i], append(slices.Clip(args[:len(positions)]), rest)
		}
	}
	return findRow(on, method), args
}

// action writes the step that a row of the table gives for a method.
func (r *pageReader) action(on steptable.Receiver, p *page, method string, args []value) value {
	if on == steptable.OnTarget && !r.inExport() {
		if method == "setInputFiles" && r.isInMemory(arg(args, 1)) {
			return r.uploadFromMemory(r.data(args[0]), r.itemsOf(args[1]))
		}
		if slices.Contains(pointerActions, method) && literalIs(r.at(arg(args, 1), "trial"), true) {
			return r.trial(p, method, r.data(args[0]), *r.options(args[1]))
		}
	}
	row, args := pickRow(on, method, args)
	if row == nil {
		return cannot("seq has nothing like %s.%s", on, method)
	}
	step := r.step(row.Verb)
	positions, required := row.Positions()
	for i, name := range positions {
		if v := arg(args, i); !isUndefined(v) {
			setArg(step, name, r.argument(step, name, v))
		} else if i < required {
			cannot("import found no value for the %s of %s", name, method)
		}
	}
	options, names := r.options(arg(args, len(positions))), row.OptionNames()
	for i, theirs := range options.keys {
		ours, known := table.KeyOf(names, theirs)
		switch v := options.values[i]; {
		case isUndefined(v):
		case known && ours == "timeout":
		case theirs == "force" && !literalIs(v, false) && !r.inExport():
			force(step)
		case theirs == "modifiers" && r.test.holdsKeys && !r.inExport():
			cannot("seq does not lift the keys that are held for a click with other modifiers")
		case theirs == jsgen.FolderOption && r.inExport():
		case known:
			setArg(step, ours, r.argument(step, ours, v))
		case !slices.Contains(harmlessOptions, theirs):
			cannot("seq has nothing like the option `%s` of %s", theirs, method)
		}
	}
	switch {
	case names["timeout"] == "":
	case slices.Contains(navigations, method):
		addOption(step, "timeout", r.navigationTimeout(p, options))
	default:
		addOption(step, "timeout", r.actionTimeout(p, options))
	}
	if onlyOffers(on, method, args) && !r.inExport() {
		setArg(step, "verify", literal(false))
	}
	for _, name := range slices.Sorted(maps.Keys(row.Implies)) {
		setArg(step, name, literal(row.Implies[name]))
	}
	result := r.perform(p, step)
	if (method == "screenshot" || method == "pdf") && !r.inExport() {
		return unknown{"seq keeps a picture in a file, and does not give its bytes"}
	}
	if method == "selectOption" {
		return unknown{"`select` does not give the values that it chose"}
	}
	return result
}

var pointerActions = []string{"click", "dblclick", "hover"}

// trial reads an action with `trial: true`. Playwright makes its checks and moves the mouse, and keeps the buttons from the page.
func (r *pageReader) trial(p *page, method string, target ir.Expr, options object) value {
	options.put("trial", undefined{})
	if method != "hover" && r.option(&options, "force") == nil {
		r.waitUntilOn(p, is(target, "enabled"), r.waitTimeout(p, &options))
	}
	return r.action(steptable.OnTarget, p, "hover", []value{target, &options})
}

var navigations = []string{"goto", "reload", "goBack", "goForward"}

// onlyOffers reports whether Playwright offers the focus or some keys, and does not see whether they are taken.
func onlyOffers(on steptable.Receiver, method string, args []value) bool {
	empties := method == "clear" || method == "fill" && literalIs(arg(args, 1), "")
	return method == "focus" || empties || on == "keyboard" && (method == "type" || method == "insertText")
}

// force lets a step act on what is covered, disabled or moving.
func force(step *ir.Call) {
	switch step.Name.Text {
	case "click", "rightClick", "doubleClick", "hover", "tap":
		setArg(step, "verify", literal(false))
	}
}

// perform writes a step, and gives its result.
func (r *pageReader) perform(p *page, step *ir.Call) value {
	r.emitOn(p, step)
	r.events.afterAction(p, step)
	result := step.Verb.Action.Result
	if result == nil {
		return undefined{}
	}
	f := fact{kind: result.Kind}
	if code := step.Args.Get("expression"); code != nil {
		f.kind = cmp.Or(r.fact(code).gives, f.kind)
	}
	return r.capture("result", f, &step.SaveAs)
}

// argument gives the value of one parameter, by what the schema says of it.
func (r *pageReader) argument(step *ir.Call, name string, v value) ir.Expr {
	param := step.Verb.Action.Params.Named(name)
	switch written, _ := constant[string](v); {
	case param == nil:
	case param.Type == schema.Target:
		return r.locators.target(v)
	case slices.Contains([]string{"ms", "by", "hold"}, name), name == "delay" && step.Verb.Name == "mock":
		return duration(r.data(v))
	case name == "waitUntil" && loadStates[written] != "":
		return text(loadStates[written])
	case param.Use == schema.SequenceName && r.inExport():
		return text(r.exports.exportedHelper(v).sequence.Name.Text)
	case r.inExport():
	case param.Use == schema.InputFile:
		return r.library.inputFile(v)
	case name == "option":
		return r.optionToSelect(step, v)
	case param.Type == schema.String && r.is(v, schema.KindNumber):
		cannot("Playwright takes a text for the %s, and is given a number", name)
	}
	return r.data(v)
}

// optionToSelect gives the names of options, and sets `by` where the code says what they are.
func (r *pageReader) optionToSelect(step *ir.Call, v value) ir.Expr {
	if isNull(v) {
		return &ir.List{}
	}
	names, ways := r.newArray(), map[string]bool{}
	for _, item := range r.itemsOf(v) {
		way := ""
		if described, ok := r.shape(item).(*object); ok {
			only(described, "label", "value", "index")
			if len(described.keys) != 1 {
				cannot("seq chooses an option in one way only")
			}
			way, item = described.keys[0], described.values[0]
			setArg(step, "by", text(way))
		}
		if r.is(item, schema.KindNumber) && way != "index" || r.is(item, schema.KindString) && way == "index" {
			cannot("Playwright takes a number for an option's index, and a text for all else")
		}
		if way == "index" {
			item = r.join(item)
		}
		if r.is(item, schema.KindLocator) {
			cannot("seq chooses an option by its label, value or index, and not by its element")
		}
		names.items, ways[way] = append(names.items, item), true
	}
	if len(ways) > 1 {
		cannot("seq chooses the options of a list in one way only")
	}
	if _, isList := r.shape(v).(*array); !isList {
		return r.data(arg(names.items, 0))
	}
	return r.data(names)
}

// restoreOptions reads the options that export keeps in a comment.
func (r *pageReader) restoreOptions(call *ir.Call, kept string) {
	options, problems := ir.ParseExpr(sourceOf("{" + kept + "}"))
	if fields, ok := options.(*ir.Object); ok && len(problems) == 0 {
		for _, option := range fields.Fields {
			if slices.Contains(table.Steps.Idle, option.Name.Text) {
				setArg(call, option.Name.Text, option.Value)
			}
		}
	}
}
