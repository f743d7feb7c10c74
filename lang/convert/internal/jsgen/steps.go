package jsgen

import (
	"seq/lang/ir"
	"seq/lang/schema"
)

// LoopLimit is the most rounds that a forEach without `max` may run.
const LoopLimit = 100

// Steps writes a block.
func (f *Func) Steps(steps []ir.Step) {
	for i, step := range steps {
		info := step.Info()
		if info.Comment != "" {
			f.Blank()
			f.Comment(info.Comment)
		}
		written := f.Guard(info.Head, func() {
			if pause := info.Options.Get("after"); pause != nil {
				f.Line(Await(f.Support("pause", f.Expr(pause))).Text, ";")
			}
			f.step(step, steps[i+1:])
		})
		if _, loop := step.(*ir.ForEach); !written && !loop {
			for _, name := range boundBy(step) {
				if f.locals.constant[name] {
					f.Line("let ", f.Ident(name), f.annotation("any"), ";")
				}
			}
		}
	}
}

func (f *Func) step(step ir.Step, rest []ir.Step) {
	switch s := step.(type) {
	case *ir.Let:
		f.Bind(s.Name.Text, f.Within(s, f.Expr(s.Value)), s.Value)
	case *ir.If:
		f.withinBlock(s, func() { f.branch("if", s) })
	case *ir.ForEach:
		f.withinBlock(s, func() { f.loop(s) })
	case *ir.On:
		f.Used["onPage"] = true
		f.withinBlock(s, func() {
			f.Block("await onPage("+f.Expr(s.Page).Text+", async (page) => {", func() { f.Steps(s.Body) }, "});")
		})
	case *ir.Run:
		if callee := f.Program.Resolver.Resolve(f.Sequence.File, s.Name.Text); callee != nil && callee.Helper && len(callee.Browsers)+len(callee.Sockets) > 0 {
			f.Refuse("the helper %q declares a `browser` or a `socket`, which only an exported test can; declare it in the sequence", s.Name.Text)
			return
		}
		f.Target.Step(step, rest)
	case *ir.BadStep:
		f.Refuse("this step has a syntax error")
	default:
		f.Target.Step(step, rest)
	}
}

// Within bounds code by the step's `timeout`, if it has one.
func (f *Func) Within(step ir.Step, code Code) Code {
	if limit := step.Info().Options.Get("timeout"); limit != nil {
		return Await(f.Support("within", f.Expr(limit), Arrow("", code)))
	}
	return code
}

// withinBlock bounds what write writes by the step's `timeout`, if it has one.
func (f *Func) withinBlock(step ir.Step, write func()) {
	limit := step.Info().Options.Get("timeout")
	if limit == nil {
		write()
		return
	}
	f.Used["within"] = true
	f.Block("await within("+f.Expr(limit).Text+", async () => {", write, "});")
}

// WaitUntil writes a wait that calls holds until it gives true, with the step's body before each try.
func (f *Func) WaitUntil(s *ir.WaitUntil, holds Code, options []Entry) {
	if len(s.Body) == 0 {
		f.Bind("", Await(f.Support("waitUntil", WithOptions(options, holds)...)), nil)
		return
	}
	f.Used["waitUntil"] = true
	f.Block("await waitUntil("+holds.Text+", {", func() {
		for _, option := range options {
			f.Line(option.Key, ": ", option.Value.Text, ",")
		}
		f.Block("before: async () => {", func() { f.Steps(s.Body) }, "},")
	}, "});")
}

func (f *Func) branch(keyword string, s *ir.If) {
	f.Block(keyword+" ("+f.Condition(s.Condition).Text+") {", func() { f.Steps(s.Then) }, "")
	if len(s.Else) == 1 {
		if next, ok := s.Else[0].(*ir.If); ok && next.Comment == "" && len(next.Options) == 0 {
			f.branch("} else if", next)
			return
		}
	}
	if s.Else != nil {
		f.Block("} else {", func() { f.Steps(s.Else) }, "")
	}
	f.Line("}")
}

func (f *Func) loop(s *ir.ForEach) {
	if s.Options.Get("filter") != nil {
		f.Refuse("the JavaScript `filter` of this forEach has no equivalent; write it as `where`")
	}
	item, index := s.Item.Text, s.IndexName()
	indexed := f.locals.needs(f.Program, f.Sequence, index)
	names := []string{item}
	if indexed {
		names = []string{index, item}
	}
	targets := make([]Code, len(names))
	for i, name := range names {
		targets[i] = f.Variable(name)
	}
	binding := targets[0].Text
	if indexed {
		binding = Array(targets...).Text
	}
	if f.locals.constant[item] {
		binding = "const " + binding
	}
	keyword, items := f.items(s, indexed)
	f.Block(keyword+" ("+binding+" of "+items.Text+") {", func() { f.Steps(s.Body) }, "}")
}

// items gives what a loop goes over: the list itself if it is plainly short enough, else the support module's iterator.
func (f *Func) items(s *ir.ForEach, indexed bool) (keyword string, items Code) {
	items = f.Expr(s.List)
	if list, ok := s.List.(*ir.List); ok && s.Where == nil && s.Max == nil && len(list.Items) <= LoopLimit && f.holdsOneScalar(list) {
		if indexed {
			items = items.Method("entries")
		}
		return "for", items
	}
	var options []Entry
	if s.Where != nil {
		options = append(options, Entry{"where", f.filter(s)})
	}
	if s.Max != nil {
		options = append(options, Entry{"max", f.Expr(s.Max)})
	}
	args := []Code{items}
	if options != nil {
		args = append(args, Object(options...))
	}
	if indexed {
		return "for await", f.Support("eachEntry", args...)
	}
	return "for await", f.Support("each", args...)
}

func (f *Func) holdsOneScalar(list *ir.List) bool {
	item := f.TypeOf(list).Elem
	return item != nil && (item.Kind == schema.KindString || item.Kind == schema.KindNumber)
}

// filter spells `where` as a function, whose own parameters stand for the item and its index.
func (f *Func) filter(s *ir.ForEach) Code {
	f.filtered = append(f.filtered, s.Item.Text, s.IndexName())
	defer func() { f.filtered = f.filtered[:len(f.filtered)-2] }()
	params := f.Ident(s.Item.Text)
	if f.locals.read[s.IndexName()] {
		params += ", " + f.Ident(s.IndexName())
	}
	return Arrow(params, f.Condition(s.Where))
}
