package check

import (
	"fmt"
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
)

// node is a sequence in the call graph.
type node struct {
	*ir.Sequence
	file    *fileState
	callees map[string]*node
	// reported is set on what the input's files hold or call.
	reported bool
	// called is set when a sequence calls it; shared, when another one does.
	called, shared bool
	// recursive is set when it is called while it runs, and so may meet what an earlier round left.
	recursive bool
	// open is set while its callees are being found; judged, from the start of its second walk.
	open, judged bool

	// hasReturn is set when it has any `return`; private, when one gives a value, so that it keeps its variables.
	hasReturn, private bool

	summary *summary
	entry   entry
	// certainCalls are those that every run of it makes.
	certainCalls []edge

	own  []*Binding
	used map[string]bool
	// incomplete is set when a part of it was not understood, and may have read or expected anything.
	incomplete bool
}

type edge struct {
	name ir.Name
	to   *node
}

// inSuite reports whether the sequence is also run on its own, with no caller.
func (n *node) inSuite() bool {
	return !n.Helper && !n.file.Library && (n.file.selected || !n.shared)
}

// callersKnown reports whether nothing outside the input is likely to call it. The helpers
// beside a suite's sequences are taken for theirs.
func (n *node) callersKnown() bool { return n.file.AllCallers || n.file.selected && n.file.hasSuite }

func (c *checker) buildGraph() {
	for _, file := range c.Files {
		c.stateOf(file).selected = true
	}
	// Sequences go first, so that a cycle is entered where a run enters it.
	for _, helpers := range []bool{false, true} {
		c.visitAll(c.Files, helpers)
	}
	for _, n := range c.order {
		n.reported = true
	}
	for _, helpers := range []bool{false, true} {
		c.visitAll(c.Callers, helpers)
	}
}

func (c *checker) visitAll(files []*ir.File, helpers bool) {
	for _, file := range files {
		for _, sequence := range file.Sequences {
			if sequence.Helper == helpers {
				c.visit(sequence)
			}
		}
	}
}

func (c *checker) visit(sequence *ir.Sequence) *node {
	if n := c.nodes[sequence]; n != nil {
		n.recursive = n.recursive || n.open
		return n
	}
	n := &node{Sequence: sequence, file: c.stateOf(sequence.File), callees: map[string]*node{}, used: map[string]bool{}, open: true}
	c.nodes[sequence] = n
	for step := range ir.AllSteps(sequence.Steps) {
		if _, ok := step.(*ir.Return); ok {
			n.hasReturn = true
		}
	}
	n.private = n.hasReturn && sequence.Returns()
	for _, name := range sequence.Calls() {
		if _, seen := n.callees[name.Text]; seen {
			continue
		}
		n.callees[name.Text] = nil
		if target := c.Resolver.Resolve(sequence.File, name.Text); target != nil {
			callee := c.visit(target)
			callee.called, callee.shared = true, callee.shared || callee != n
			n.callees[name.Text] = callee
		}
	}
	for k := range bindsOf(sequence.Steps, sequence.Teardown) {
		c.bound[k] = true
	}
	n.open = false
	c.order = append(c.order, n)
	return n
}

// findEndlessRecursion reports each cycle of calls that nothing guards, at the call that closes it.
func (c *checker) findEndlessRecursion() {
	var path []*node
	place, done := map[*node]int{}, map[*node]bool{}
	var follow func(n *node)
	follow = func(n *node) {
		if done[n] {
			return
		}
		done[n], place[n], path = true, len(path), append(path, n)
		for _, call := range n.certainCalls {
			if start, onPath := place[call.to]; !onPath {
				follow(call.to)
			} else if n.reported {
				c.reportCycle(n, call.name, path[start:])
			}
		}
		delete(place, n)
		path = path[:len(path)-1]
	}
	for _, n := range slices.Backward(c.order) {
		follow(n)
	}
}

func (c *checker) reportCycle(caller *node, name ir.Name, cycle []*node) {
	const mostShown = 5
	var names []string
	for _, n := range cycle[:min(len(cycle), mostShown)] {
		names = append(names, n.Name.Text)
	}
	if len(cycle) > mostShown {
		names = append(names, "…")
	}
	message := fmt.Sprintf("%s calls itself without end (%s → %s)", diag.Quote(name.Text), strings.Join(names, " → "), name.Text)
	c.report(caller.File, name.Span, codeEndlessRecursion, message).Advice = "Put the call inside an `if` that stops being true."
}
