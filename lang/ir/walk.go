package ir

import (
	"iter"

	"seq/lang/schema"
)

// Blocks returns the blocks directly inside a step.
func Blocks(step Step) [][]Step {
	switch s := step.(type) {
	case *If:
		return [][]Step{s.Then, s.Else}
	case *ForEach:
		return [][]Step{s.Body}
	case *While:
		return [][]Step{s.Body}
	case *Try:
		return [][]Step{s.Body, s.Catch}
	case *On:
		return [][]Step{s.Body}
	case *WaitUntil:
		return [][]Step{s.Body}
	case *BadStep:
		return [][]Step{s.Body}
	}
	return nil
}

// AllSteps yields the steps of the blocks and of every block inside them, in the order written.
func AllSteps(blocks ...[]Step) iter.Seq[Step] {
	return func(yield func(Step) bool) { walkSteps(blocks, yield) }
}

func walkSteps(blocks [][]Step, yield func(Step) bool) bool {
	for _, block := range blocks {
		for _, step := range block {
			if !yield(step) || !walkSteps(Blocks(step), yield) {
				return false
			}
		}
	}
	return true
}

// Exprs returns a step's own expressions, options included, without those of its blocks.
func Exprs(step Step) []Expr {
	var own []Expr
	switch s := step.(type) {
	case *Call:
		own = s.Args.values()
	case *Run:
		own = s.Args.values()
	case *Let:
		own = present(s.Value)
	case *Expect:
		own = present(s.Condition)
	case *WaitUntil:
		own = present(s.Condition)
	case *If:
		own = present(s.Condition)
	case *ForEach:
		own = present(s.List, s.Where, s.Max)
	case *While:
		own = present(s.Condition, s.Max)
	case *Return:
		own = present(s.Value)
	case *RunNode:
		own = present(s.Code)
	case *On:
		own = present(s.Page)
	}
	return append(own, step.Info().Options.values()...)
}

// Inspect calls visit for e and, wherever visit returns true, for the expressions inside. A nil e is passed over.
func Inspect(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	switch e := e.(type) {
	case *Template:
		inspectParts(e.Parts, visit)
	case *JS:
		inspectParts(e.Parts, visit)
	case *NodeJS:
		inspectParts(e.Parts, visit)
	case *Range:
		Inspect(e.From, visit)
		Inspect(e.To, visit)
	case *Comprehension:
		Inspect(e.Value, visit)
		Inspect(e.List, visit)
		Inspect(e.Filter, visit)
	case *List:
		for _, item := range e.Items {
			Inspect(item, visit)
		}
	case *Object:
		e.Fields.inspect(visit)
	case *Field:
		Inspect(e.X, visit)
	case *Index:
		Inspect(e.X, visit)
		Inspect(e.Key, visit)
	case *Apply:
		Inspect(e.Receiver, visit)
		e.Args.inspect(visit)
	case *Read:
		e.Args.inspect(visit)
		Inspect(e.X, visit)
	case *Is:
		Inspect(e.X, visit)
	case *Unary:
		Inspect(e.X, visit)
	case *Binary:
		Inspect(e.Left, visit)
		Inspect(e.Right, visit)
	}
}

// Contains reports whether e, or any expression inside it, passes the test.
func Contains(e Expr, test func(Expr) bool) (found bool) {
	Inspect(e, func(e Expr) bool {
		found = found || test(e)
		return !found
	})
	return found
}

// EachVar calls visit for each variable that e reads, in the order written. The item of a comprehension is none.
func EachVar(e Expr, visit func(*Var)) {
	Inspect(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Var:
			visit(e)
		case *Comprehension:
			others := func(v *Var) {
				if v.Name != e.Item.Text {
					visit(v)
				}
			}
			EachVar(e.Value, others)
			EachVar(e.List, visit)
			EachVar(e.Filter, others)
			return false
		}
		return true
	})
}

// Calls returns the names that a sequence runs or is given, in the order written.
func (s *Sequence) Calls() []Name {
	var names []Name
	for _, given := range s.Givens {
		names = append(names, given.Name)
	}
	for _, browser := range s.Browsers {
		if browser.Given != nil {
			names = append(names, browser.Given.Name)
		}
	}
	for step := range AllSteps(s.Steps, s.Teardown) {
		switch step := step.(type) {
		case *Run:
			names = append(names, step.Name)
		case *Call:
			names = append(names, step.sequenceNames()...)
		}
	}
	return names
}

// sequenceNames lists the sequences that a tool is told to run, as far as their names are spelt out.
func (c *Call) sequenceNames() (names []Name) {
	for i := 0; c.Verb != nil && i < len(c.Args); i++ {
		if param := c.Verb.Action.Params.Named(c.Args[i].Name.Text); param != nil && param.Use == schema.SequenceName {
			if text, ok := Text(c.Args[i].Value); ok {
				names = append(names, Name{Text: text, Span: c.Args[i].Value.Where()})
			}
		}
	}
	return names
}

// Reachable returns the sequences and all that they call, each once, callers first.
func Reachable(resolver Resolver, roots ...*Sequence) []*Sequence {
	var found []*Sequence
	seen := map[*Sequence]bool{nil: true}
	add := func(s *Sequence) {
		if !seen[s] {
			seen[s] = true
			found = append(found, s)
		}
	}
	for _, root := range roots {
		add(root)
	}
	for i := 0; i < len(found); i++ {
		for _, name := range found[i].Calls() {
			add(resolver.Resolve(found[i].File, name.Text))
		}
	}
	return found
}

func inspectParts(parts []Part, visit func(Expr) bool) {
	for _, part := range parts {
		Inspect(part.Hole, visit)
	}
}

func (args Args) inspect(visit func(Expr) bool) {
	for _, arg := range args {
		Inspect(arg.Value, visit)
	}
}

func (args Args) values() []Expr {
	var values []Expr
	for _, arg := range args {
		values = append(values, arg.Value)
	}
	return values
}

func present(exprs ...Expr) []Expr {
	kept := exprs[:0]
	for _, e := range exprs {
		if e != nil {
			kept = append(kept, e)
		}
	}
	return kept
}
