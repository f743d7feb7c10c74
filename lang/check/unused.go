package check

import (
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
)

func (c *checker) findUnused(n *node) {
	if n.Helper && !n.shared && n.callersKnown() && !c.meant[n.Name.Text] && !n.file.broken && n.Name.Text != "" {
		c.report(n.File, n.Name.Span, codeUnusedHelper, "the helper "+diag.Quote(n.Name.Text)+" is unused: nothing that was checked runs it").
			Advice = "Call it with `run`, or remove it."
	}
	if n.incomplete {
		return
	}
	for _, binding := range n.own {
		name := binding.Name.Text
		if n.used[name] || c.readLate[key{name: name}] || strings.HasPrefix(name, "_") {
			continue
		}
		n.used[name] = true
		switch {
		case binding.Kind == Param:
			c.report(n.File, binding.Name.Span, codeUnusedParam, "the param "+diag.Quote(name)+" is unused: nothing reads it").
				Advice = "Use it or remove it. A name that starts with `_` may go unused."
		case binding.Kind == Let && (n.private || (n.inSuite() || n.shared && n.callersKnown()) && !c.mayBeReadByCaller(n)):
			c.report(n.File, binding.Name.Span, codeUnusedVariable, "the variable "+diag.Quote(name)+" is unused: nothing reads it").
				Advice = "Keeping a value checks nothing. Use it in an `expect`, or remove it. A name that starts with `_` may go unused."
		default:
			n.used[name] = false
		}
	}
}

func (c *checker) mayBeReadByCaller(n *node) bool {
	return n.shared && (n.summary.setsUnknown || n.entry.caller != nil && n.entry.caller.incomplete)
}

func (c *checker) findDuplicates(file *ir.File) {
	first := map[string]*ir.Sequence{}
	for _, sequence := range file.Sequences {
		name := sequence.Name
		if earlier := first[name.Text]; earlier == nil || name.Text == "" {
			first[name.Text] = sequence
		} else {
			c.meant[name.Text] = true
			d := c.report(file, name.Span, codeDuplicate, diag.Quote(name.Text)+" is declared twice in this file")
			d.Related = []diag.Related{{Source: file.Source, Span: earlier.Name.Span, Message: "first here"}}
		}
	}
}
