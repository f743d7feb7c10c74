package jsgen

import (
	"maps"
	"slices"
	"strings"

	"seq/lang/convert/internal/steptable"
	"seq/lang/ir"
	"seq/lang/schema"
)

// Call writes the call of a tool. adapt may wrap its code.
func (f *Func) Call(s *ir.Call, adapt func(Code) Code) {
	if s.Verb == nil {
		f.Refuse("%q is not a step", s.Name.Text)
		return
	}
	args, idle := f.splitArgs(s)
	if steptable.Name(s.Verb) == "fail" {
		f.Line("throw new Error(", f.Expr(args.Get("message")).Text, ");")
	} else {
		code, timed := f.action(s, args)
		code = f.guarded(s, adapt(code))
		if !timed {
			code = f.within(s, code)
		}
		f.Bind(s.SaveAs.Text, code, nil)
	}
	if len(idle) > 0 {
		f.remark(steptable.IdleRemark + strings.Join(idle, ", "))
	}
}

// splitArgs gives the arguments that a row must have a place for, and spells those that go in a comment.
func (f *Func) splitArgs(s *ir.Call) (args ir.Args, idle []string) {
	table := f.Dialect.Table
	isIdle := func(arg ir.Arg) bool {
		if !slices.Contains(table.Idle, arg.Name.Text) || steptable.Name(s.Verb) == "skip" {
			return false
		}
		others := slices.DeleteFunc(slices.Clone(s.Args), func(other ir.Arg) bool { return slices.Contains(table.Idle, other.Name.Text) })
		row, _, _ := table.Find(s.Verb, append(others, arg))
		return row == nil
	}
	for _, arg := range slices.Concat(s.Args, s.Options) {
		if isIdle(arg) && !slices.Contains(table.Around, arg.Name.Text) {
			idle = append(idle, arg.Name.Text+": "+ir.PrintExpr(arg.Value))
		}
	}
	checksStatus := slices.Contains(statusActions, s.Verb.Action.FullName())
	args = slices.DeleteFunc(slices.Clone(s.Args), func(arg ir.Arg) bool {
		return isIdle(arg) || checksStatus && arg.Name.Text == "status"
	})
	return args, idle
}

// action spells a call, and reports whether the code sees to the step's timeout.
func (f *Func) action(s *ir.Call, args ir.Args) (code Code, timed bool) {
	if code, ok := f.target.Special(s, args); ok {
		return code, false
	}
	switch steptable.Name(s.Verb) {
	case "eval":
		return f.evaluate(s, args), false
	case "log":
		if f.hasSecrets(f.Sequence) {
			return f.Support("logMasked", f.Expr(args.Get("value"))), false
		}
		return Call("console.log", f.Expr(args.Get("value"))), false
	case "initScript":
		if script, ok := args.Get("script").(*ir.JS); ok {
			return f.script("initScript", Page, script.Parts), false
		}
		return Await(f.Support("initScript", Page, f.Expr(args.Get("script")))), false
	}
	row, args, why := f.Dialect.Table.Find(s.Verb, args)
	switch {
	case row == nil:
		return f.Refuse("%s", why), false
	case s.SaveAs.Text != "" && !row.Gives:
		return f.Refuse("the exported `%s` has no result to keep", s.Name.Text), false
	}
	return f.spell(row, s, args)
}

func (f *Func) evaluate(s *ir.Call, args ir.Args) Code {
	if wait := args.Get("awaitPromise"); wait != nil && LiteralValue(wait) != true || args.Get("callFrameId") != nil {
		return f.Refuse("an exported test evaluates only in the page, and always awaits a promise")
	}
	script, isScript := args.Get("expression").(*ir.JS)
	switch {
	case !isScript:
		return Await(f.Support("evaluateText", Page, f.Expr(args.Get("expression"))))
	case s.SaveAs.Text == "":
		return f.Expr(script)
	}
	return f.script("evaluate", Page, script.Parts)
}

func (f *Func) spell(row *steptable.Row, s *ir.Call, args ir.Args) (code Code, timed bool) {
	var passed []Code
	positions, _ := row.Positions()
	for _, position := range positions {
		switch names := strings.Split(position, ","); {
		case strings.HasPrefix(position, "="):
			passed = append(passed, Raw(position[1:]))
		case len(names) > 1:
			passed = append(passed, Object(Entry{names[0], f.Expr(args.Get(names[0]))}, Entry{names[1], f.Expr(args.Get(names[1]))}))
		case args.Get(position) != nil:
			passed = append(passed, f.argument(s, position, args.Get(position)))
		}
	}
	var options []Entry
	for _, name := range slices.Sorted(maps.Keys(row.Fixed)) {
		options = append(options, Entry{name, Literal(row.Fixed[name])})
	}
	names := row.OptionNames()
	for _, arg := range args {
		if theirs := names[arg.Name.Text]; theirs != "" {
			options = append(options, Entry{theirs, f.argument(s, arg.Name.Text, arg.Value)})
		}
	}
	if namesFiles(s) {
		options = append(options, Entry{FolderOption, f.folder()})
	}
	options = append(options, f.target.ExtraOptions(s, row)...)
	if limit := s.Options.Get("timeout"); limit != nil && names["timeout"] != "" {
		options, timed = append(options, Entry{"timeout", f.timeLimit(limit)}), true
	}
	passed = WithOptions(options, passed...)
	if len(passed) == 0 && row.Options != "" && row.On == steptable.InSupportWithPage {
		passed = append(passed, Object())
	}
	return Await(f.invoke(row, passed)), timed
}

// FolderOption says where the paths among a call's other arguments start from.
const FolderOption = "folder"

func namesFiles(s *ir.Call) bool { return s.Verb.Name == "exec" || s.Args.Get("multipart") != nil }

func (f *Func) invoke(row *steptable.Row, args []Code) Code {
	switch row.On {
	case steptable.OnTarget:
		return args[0].Method(row.Method, args[1:]...)
	case steptable.OnExpectation:
		return f.Support("expect", args[0]).Method(row.Method, args[1:]...)
	case steptable.OnPage:
		return Page.Method(row.Method, args...)
	case steptable.OnContext:
		return Page.Method("context").Method(row.Method, args...)
	case steptable.InSupport:
		return f.Support(row.Method, args...)
	case steptable.InSupportWithPage:
		return f.Support(row.Method, append([]Code{Page}, args...)...)
	}
	return Page.Member(string(row.On)).Method(row.Method, args...)
}

// timeLimit spells a `timeout` for a library in which 0 means no limit.
func (f *Func) timeLimit(limit ir.Expr) Code {
	if ms, _ := ir.Number(limit); ms > 0 {
		return f.Expr(limit)
	}
	return f.Support("timeLimit", f.Expr(limit))
}

// argument spells the value of one parameter, by what the schema says of it.
func (f *Func) argument(s *ir.Call, name string, value ir.Expr) Code {
	param := s.Verb.Action.Params.Named(name)
	if param == nil {
		return f.Expr(value)
	}
	if code, ok := f.target.Argument(s, param, value); ok {
		return code
	}
	code := f.argumentByUse(param, value)
	if !param.Required && !param.TakesNull && f.TypeOf(value).Kind&schema.KindNull != 0 {
		return f.Support("unlessNull", code)
	}
	return code
}

func (f *Func) argumentByUse(param *schema.Param, value ir.Expr) Code {
	text, isText := ir.Text(value)
	script, isScript := value.(*ir.JS)
	switch {
	case param.Use == schema.SequenceName && isText:
		return Raw(f.callee(ir.Name{Text: text}))
	case param.Use == schema.SequenceName:
		return f.Refuse("the helper that `%s` names is not known until the test runs", param.Name)
	case param.Use == schema.URL:
		return f.address(value)
	case param.Use == schema.InputFile || param.Name == "baseline":
		return f.Support("filesIn", f.folder(), f.Expr(value))
	case param.Use == schema.Script && isScript:
		source, holes := f.scriptSource(script.Parts)
		if len(holes) > 0 {
			return f.Refuse("JavaScript with holes works in `wait until`, but not here")
		}
		return programText(source)
	case param.Use == schema.Outline && isText:
		return programText(text)
	case param.Use == schema.Key && isText:
		if keys, unknown := schema.ParseChord(text); unknown == "" {
			return String(strings.Join(keys, "+"))
		}
	}
	return f.Moved(value)
}

// WithOptions gives the arguments, and after them an object of the options if there are any.
func WithOptions(options []Entry, args ...Code) []Code {
	if len(options) > 0 {
		return append(args, Object(options...))
	}
	return args
}

// IsConstant reports whether an expression is made of literals alone.
func IsConstant(e ir.Expr) bool {
	return !ir.Contains(e, func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Literal, *ir.Regex, *ir.List, *ir.Object, *ir.Unary:
			return false
		}
		return true
	})
}

// LiteralValue gives the value of a literal, and nil for anything else.
func LiteralValue(e ir.Expr) any {
	if literal, ok := e.(*ir.Literal); ok {
		return literal.Value
	}
	return nil
}
