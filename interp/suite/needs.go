package suite

import (
	"path/filepath"

	"seq/lang/examples"
	"seq/lang/ir"
	"seq/lang/schema"
	"seq/lang/workspace"
)

// Inputs lists, as absolute paths, the files whose change could change a case's outcome.
func (c *Case) Inputs(loader *workspace.Loader) []string {
	paths := []string{filepath.Join(c.Workspace.Root, workspace.ConfigName)}
	add := func(from *ir.File, e ir.Expr) {
		ir.Inspect(e, func(e ir.Expr) bool {
			if path, ok := ir.Text(e); ok {
				if absolute, err := filepath.Abs(examples.Path(from, path)); err == nil {
					paths = append(paths, absolute)
				}
			}
			_, isList := e.(*ir.List)
			return isList
		})
	}
	addRead := func(from *ir.File, e ir.Expr) {
		ir.Inspect(e, func(e ir.Expr) bool {
			if call, ok := e.(*ir.Apply); ok && call.Name.Text == "readFile" && len(call.Args) > 0 {
				add(from, call.Args[0].Value)
			}
			return true
		})
	}
	add(c.Sequence.File, c.Sequence.Examples)
	roots := []*ir.Sequence{c.Sequence}
	if c.before != nil {
		roots = append(roots, c.before.Sequence)
	}
	for _, sequence := range ir.Reachable(loader, roots...) {
		for _, file := range loader.DefinitionFiles(loader.FileOf(sequence.File)) {
			paths = append(paths, file.Path)
			for _, definition := range file.IR.Definitions {
				addRead(file.IR, definition.Value)
			}
		}
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			for _, e := range ir.Exprs(step) {
				addRead(sequence.File, e)
			}
			for _, e := range argumentsOf(step, func(p schema.Param) bool { return p.Use == schema.InputFile }) {
				add(sequence.File, e)
			}
		}
	}
	return paths
}

// OpensPage reports whether the case is written to go to an address, and so will want a browser.
func (c *Case) OpensPage(resolver ir.Resolver) bool {
	for _, sequence := range ir.Reachable(resolver, c.Sequence) {
		if sequence.Start != nil {
			return true
		}
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			if call, ok := step.(*ir.Call); ok && call.Verb != nil && call.Verb.Action.OpensPage() {
				return true
			}
		}
	}
	return false
}

// locksOf lists what only one run at a time can have: the locks that it declares or reaches, and the profiles that it opens.
func locksOf(root *ir.Sequence, resolver ir.Resolver) []string {
	var names []string
	var written []ir.Expr
	for _, sequence := range ir.Reachable(resolver, root) {
		for _, lock := range sequence.Locks {
			names = append(names, "lock "+lock.Text)
		}
		for _, browser := range sequence.Browsers {
			written = append(written, browser.Args.Get("profile"))
		}
		for step := range ir.AllSteps(sequence.Steps, sequence.Teardown) {
			written = append(written, argumentsOf(step, func(p schema.Param) bool { return p.Name == "profile" })...)
		}
	}
	for _, e := range written {
		if name, ok := ir.Text(e); ok {
			names = append(names, "profile "+name)
		}
	}
	return names
}

// argumentsOf returns what a tool's step gives for the chosen parameters.
func argumentsOf(step ir.Step, chosen func(schema.Param) bool) []ir.Expr {
	call, ok := step.(*ir.Call)
	if !ok || call.Verb == nil {
		return nil
	}
	var given []ir.Expr
	for _, param := range call.Verb.Action.Params {
		if e := call.Args.Get(param.Name); e != nil && chosen(param) {
			given = append(given, e)
		}
	}
	return given
}
