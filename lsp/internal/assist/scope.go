package assist

import (
	"cmp"
	"slices"

	"seq/lang/check"
	"seq/lang/ir"
	"seq/lang/schema"
)

type variable struct {
	name string
	t    *schema.Type
}

// variablesAt lists the variables that may be set at offset, in the order in which they are:
// the callers', the sequence's params, and what its steps and the helpers that they run have bound.
func (v *View) variablesAt(sequence *ir.Sequence, offset int) []variable {
	info := v.info()
	own := map[*ir.Sequence][]*check.Binding{}
	var sequences []*ir.Sequence
	for _, binding := range info.Bindings {
		if own[binding.Sequence] == nil {
			sequences = append(sequences, binding.Sequence)
		}
		own[binding.Sequence] = append(own[binding.Sequence], binding)
	}
	var variables []variable
	for _, caller := range sequences {
		for _, call := range caller.Calls() {
			if call.Text == sequence.Name.Text && caller != sequence {
				variables = append(variables, v.boundBefore(caller, own[caller], call.Span.Start)...)
				break
			}
		}
	}
	return append(variables, v.boundBefore(sequence, own[sequence], offset)...)
}

func (v *View) boundBefore(sequence *ir.Sequence, own []*check.Binding, offset int) []variable {
	type placed struct {
		at      int
		binding *check.Binding
	}
	var all []placed
	for _, call := range sequence.Calls() {
		for _, binding := range v.info().Leaves[v.loader.Resolve(sequence.File, call.Text)] {
			all = append(all, placed{call.Span.End, binding})
		}
	}
	ended := map[int]bool{}
	for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
		if loop, ok := step.(*ir.ForEach); ok && loop.Span.End <= offset && sequence.File.Source.Text[loop.Span.End-1] == '}' {
			ended[loop.Item.Span.Start] = true
		}
	}
	for _, binding := range own {
		if at := binding.Name.Span.Start; binding.Kind == check.Param {
			all = append(all, placed{-1, binding})
		} else if !ended[at] {
			all = append(all, placed{at, binding})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return a.at - b.at })
	var variables []variable
	for _, p := range all {
		if p.at < offset {
			variables = append(variables, variable{p.binding.Name.Text, cmp.Or(p.binding.Type, schema.Any)})
		}
	}
	return variables
}

// pagesFor lists the browsers and tabs that are named in the file, and in what it calls.
func (v *View) pagesFor(sequence *ir.Sequence) []string {
	var pages []string
	seen := map[*ir.File]bool{}
	for _, reached := range ir.Reachable(v.loader, sequence) {
		if seen[reached.File] {
			continue
		}
		seen[reached.File] = true
		for _, o := range occurrencesIn(reached.File, v.loader) {
			if o.kind == KindPage && o.declares && o.in != nil && (o.in == sequence || o.in.Helper || sequence.Helper) {
				pages = append(pages, o.Text)
			}
		}
	}
	return pages
}

// tags lists the tags that the workspace's other sequences have.
func (v *View) tags(except *ir.Sequence) []string {
	var tags []string
	for _, file := range v.File.Workspace.Files() {
		for _, sequence := range file.IR.Sequences {
			for _, tag := range sequence.Tags {
				if sequence != except {
					tags = append(tags, tag.Text)
				}
			}
		}
	}
	return tags
}
