package interp

import (
	"maps"

	"seq/interp/fault"
	"seq/interp/value"
	"seq/lang/ir"
)

// link finds the uses of definitions in a sequence that is about to run.
func (s *Session) link(sequence *ir.Sequence) {
	if !s.linked[sequence] {
		s.linked[sequence] = true
		maps.Copy(s.links, ir.Link(s.options.Resolver, sequence))
	}
}

// linkStep is link for a step that stands in no sequence.
func (sc *Scope) linkStep(step ir.Step) {
	isVariable := func(name string) bool {
		_, isSet := sc.lookup(name)
		return isSet
	}
	sc.session.links.AddSteps(sc.session.options.Resolver, sc.frame.sequence.File, []ir.Step{step}, isVariable)
}

// defined works out a use of a definition.
func (l *look) defined(definition *ir.Definition, use ir.Expr) (value.Value, error) {
	name := definition.Name.Text
	if l.nesting >= mostCalls {
		return nil, fault.New(fault.Limit, "`%s` is defined by way of itself", name)
	}
	var args ir.Args
	if call, ok := use.(*ir.Apply); ok {
		args = call.Args
	}
	params := map[string]value.Value{}
	for i, arg := range definition.Arguments(args) {
		param := definition.Params[i].Text
		if arg == nil {
			return nil, fault.New(fault.BadArgs, "`%s` needs its %s", name, param)
		}
		var err error
		params[param], err = l.eval(arg)
		if err != nil {
			return nil, err
		}
	}
	// Paths in it count from its own file.
	home := *l.frame.sequence
	home.File = definition.File
	usersFrame := l.frame
	l.frame = new(*usersFrame)
	l.frame.sequence = &home
	l.nesting++
	defer func() {
		l.frame = usersFrame
		l.nesting--
	}()
	return l.withLocals(params, func() (value.Value, error) { return l.eval(definition.Value) })
}

func (l *look) withLocals(locals map[string]value.Value, work func() (value.Value, error)) (value.Value, error) {
	outer := l.locals
	l.locals = locals
	defer func() { l.locals = outer }()
	return work()
}

// meaning returns what an expression is written as, once any definition that it only names is put in its place.
func (s *Session) meaning(e ir.Expr) ir.Expr {
	for depth := 0; s.links[e] != nil && depth < mostCalls; depth++ {
		e = s.links[e].Value
	}
	return e
}
