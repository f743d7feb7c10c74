package check

import (
	"slices"
	"strings"

	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/schema"
)

// defined is what is known of a definition. Its value is checked once, with params of any type.
// What the value demands of a param is then demanded of each argument.
type defined struct {
	params schema.Params
	result *schema.Type
	// checking is set while its value is being checked, which tells a cycle.
	checking bool
	// used is set when anything but itself uses it.
	used bool
	// random is set when its value calls random().
	random bool
}

// local is a name that exists only inside an expression: a function's param, or a comprehension's item.
type local struct {
	name string
	t    *schema.Type
	// param is set for a function's param.
	param *schema.Param
	used  bool
}

func (w *walker) local(e ir.Expr) *local {
	v, ok := e.(*ir.Var)
	if !ok {
		return nil
	}
	for _, l := range slices.Backward(w.locals) {
		if l.name == v.Name {
			return l
		}
	}
	return nil
}

// demand notes the type that a function's param must have, if e is one and this point is always reached.
func (w *walker) demand(e ir.Expr, due *schema.Type, use schema.Use) {
	l := w.local(e)
	if l == nil || l.param == nil || w.conditional {
		return
	}
	if l.param.Type == schema.Any {
		l.param.Type = due
	}
	if l.param.Use == schema.Plain {
		l.param.Use = use
	}
}

// define checks a definition, unless that has been done.
func (c *checker) define(definition *ir.Definition) *defined {
	if known := c.definitions[definition]; known != nil {
		return known
	}
	known := &defined{params: make(schema.Params, len(definition.Params)), result: schema.Any, checking: true}
	c.definitions[definition] = known
	w := c.expressionWalker(definition.File)
	w.definition, w.silent = definition, !c.reportedDefinitions[definition]
	first := map[string]ir.Name{}
	for i, name := range definition.Params {
		w.once(first, name.Text, name, "the param %s is declared twice")
		known.params[i] = schema.Param{Name: name.Text, Type: schema.Any, Required: true}
		w.locals = append(w.locals, &local{name: name.Text, t: schema.Any, param: &known.params[i]})
	}
	known.result = w.kept(definition.Value)
	known.checking = false
	ir.Inspect(definition.Value, func(e ir.Expr) bool {
		call, isCall := e.(*ir.Apply)
		used := c.definitions[c.links[e]]
		known.random = known.random || isCall && call.Name.Text == "random" || used != nil && used.random
		return !known.random
	})
	c.anyIncomplete = c.anyIncomplete || w.incomplete
	for i, param := range w.locals {
		if !param.used && w.mistakes == 0 && !strings.HasPrefix(param.name, "_") {
			w.report(definition.Params[i].Span, codeUnusedParam, "the param %s is unused: nothing reads it", diag.Quote(param.name)).
				Advice = "Use it or remove it. Inside a string, write it as {{" + param.name + "}}."
		}
	}
	return known
}

// expressionWalker returns a walker for expressions that stand in no sequence.
func (c *checker) expressionWalker(file *ir.File) *walker {
	n := &node{Sequence: &ir.Sequence{File: file}, file: c.stateOf(file), used: map[string]bool{}}
	return &walker{checker: c, node: n, scope: &scope{}}
}

// useOf checks that a definition can be used by this name here, and returns what is known of it.
func (w *walker) useOf(definition *ir.Definition, name ir.Name) *defined {
	known := w.define(definition)
	known.used = known.used || definition != w.definition
	if known.checking {
		d := w.report(name.Span, codeEndlessRecursion, "%s is defined in terms of itself", diag.Quote(name.Text))
		d.Advice = "A definition is worked out at each use, so this would never end. For recursion, write a helper with `return`."
		d.Related = definedHere(definition)
	}
	catalog, ok := w.Resolver.(Catalog)
	if !ok || w.silent || definition.File == w.File {
		return known
	}
	if rivals := catalog.DefinitionCandidates(w.File, name.Text); len(rivals) > 1 {
		d := w.report(name.Span, codeAmbiguous, "%s is ambiguous: both %s and %s define it",
			diag.Quote(name.Text), rivals[0].File.Source.Path, rivals[1].File.Source.Path)
		d.Advice = "Rename one of them."
		d.Related = slices.Concat(definedHere(rivals[0]), definedHere(rivals[1]))
		w.meant[name.Text] = true
	}
	return known
}

// isBroken reports whether a definition has a syntax error, which leaves its params unknown.
func isBroken(definition *ir.Definition) bool {
	_, broken := definition.Value.(*ir.BadExpr)
	return broken
}

func definedHere(definition *ir.Definition) []diag.Related {
	return []diag.Related{{Source: definition.File.Source, Span: definition.Name.Span, Message: "defined here"}}
}

// definedValue checks a bare name that means a definition.
func (w *walker) definedValue(e *ir.Var, definition *ir.Definition) *schema.Type {
	name := diag.Quote(e.Name)
	known := w.useOf(definition, ir.Name{Text: e.Name, Span: e.Span})
	if isBroken(definition) {
		return schema.Any
	}
	if definition.Function {
		d := w.report(e.Span, codeMissingArgument, "%s is a function; did you mean `%s`?", name, usageOf(definition))
		d.Related = definedHere(definition)
		if len(definition.Params) == 0 {
			w.offer(d, e.Span, e.Name+"()")
		}
		return schema.Any
	}
	if v, set := w.scope.lookup(key{name: e.Name}); set && !v.fromCallers && len(v.bindings) > 0 {
		w.markUsed(v)
		d := w.report(e.Span, codeAmbiguous, "%s is ambiguous: it has a definition, and a helper has set a variable of that name", name)
		d.Advice = "Rename one of them, or let the helper `return` the value."
		d.Related = append(definedHere(definition), v.bindings[0].related("set here"))
	}
	if known.random {
		w.reportSecondRandomUse(e, definition)
	}
	return known.result
}

func (w *walker) reportSecondRandomUse(e *ir.Var, definition *ir.Definition) {
	first, seen := w.firstRandomUse[definition]
	if !seen {
		if w.firstRandomUse == nil {
			w.firstRandomUse = map[*ir.Definition]diag.Span{}
		}
		w.firstRandomUse[definition] = e.Span
	} else if first != e.Span {
		d := w.report(e.Span, codeRandomDefinition, "%s holds `random()`, so it has another value at each use", diag.Quote(e.Name))
		d.Advice = "Keep one value with a `let` inside the sequence. For a new value each time, define a function: `let " + e.Name + "() = …`."
		d.Related = []diag.Related{{Source: w.File.Source, Span: first, Message: "first used here"}}
	}
}

// definedCall checks a call of a definition.
func (w *walker) definedCall(e *ir.Apply, definition *ir.Definition) *schema.Type {
	known := w.useOf(definition, e.Name)
	if isBroken(definition) {
		w.passOver(e.Args)
		return schema.Any
	}
	if !definition.Function {
		d := w.report(e.Name.Span, codeWrongType, "%s is a value, not a function: write it without parentheses", diag.Quote(e.Name.Text))
		d.Related = definedHere(definition)
		if len(e.Args) == 0 {
			w.offer(d, e.Span, e.Name.Text)
		}
		w.passOver(e.Args)
		return schema.Any
	}
	args := slices.Clone(e.Args)
	for i := range min(len(args), len(known.params)) {
		if args[i].Positional {
			args[i].Name.Text = known.params[i].Name
		}
	}
	w.arguments(signature{name: e.Name, params: known.params, definition: definition}, args)
	return known.result
}

func usageOf(definition *ir.Definition) string {
	names := make([]string, len(definition.Params))
	for i, param := range definition.Params {
		names[i] = param.Text
	}
	return definition.Name.Text + "(" + strings.Join(names, ", ") + ")"
}

// visibleDefinitions lists the definitions that this file can use.
func (w *walker) visibleDefinitions() []*ir.Definition {
	catalog, ok := w.Resolver.(Catalog)
	if !ok {
		return w.File.Definitions
	}
	if w.file.visible == nil {
		w.file.visible = []*ir.Definition{}
		for _, name := range catalog.DefinitionNames(w.File) {
			if definition := catalog.Definition(w.File, name); definition != nil {
				w.file.visible = append(w.file.visible, definition)
			}
		}
	}
	return w.file.visible
}

// definitionNames lists those of the functions, or of the values.
func (w *walker) definitionNames(functions bool) []string {
	var names []string
	for _, definition := range w.visibleDefinitions() {
		if definition.Function == functions && definition != w.definition {
			names = append(names, definition.Name.Text)
		}
	}
	return names
}

// checkDefinitions checks those of a selected file, whether or not anything uses them.
func (c *checker) checkDefinitions(file *ir.File) {
	first := map[string]*ir.Definition{}
	for _, definition := range file.Definitions {
		c.define(definition)
		name := definition.Name
		switch earlier := first[name.Text]; {
		case name.Text == "":
		case earlier != nil:
			c.meant[name.Text] = true
			d := c.report(file, name.Span, codeDuplicate, diag.Quote(name.Text)+" is defined twice in this file")
			d.Related = []diag.Related{{Source: file.Source, Span: earlier.Name.Span, Message: "first here"}}
		case isBuiltinName(definition) && !isBroken(definition):
			c.meant[name.Text] = true
			c.report(file, name.Span, codeDuplicate, diag.Quote(name.Text)+" is the name of a built-in, so nothing could use this definition").
				Advice = "Choose another name."
		default:
			first[name.Text] = definition
		}
	}
}

func isBuiltinName(definition *ir.Definition) bool {
	if definition.Function {
		return schema.Callable(definition.Name.Text, false) != nil
	}
	return schema.Globals.Named(definition.Name.Text) != nil
}

func (c *checker) findUnusedDefinitions(file *ir.File) {
	if !c.stateOf(file).AllCallers || c.anyIncomplete {
		return
	}
	for _, definition := range file.Definitions {
		name := definition.Name
		if !c.definitions[definition].used && !c.meant[name.Text] && name.Text != "" && !strings.HasPrefix(name.Text, "_") {
			message := "the definition " + diag.Quote(name.Text) + " is unused: nothing that was checked uses it"
			c.report(file, name.Span, codeUnusedDefinition, message).Advice = "Use it or remove it. A name that starts with `_` may go unused."
		}
	}
}

// link finds every use of a definition, and which definitions are reported on: the files' own, and those that reported code uses.
func (c *checker) link() (reported []*ir.Definition) {
	var sequences []*ir.Sequence
	for _, n := range c.order {
		sequences = append(sequences, n.Sequence)
	}
	c.links = ir.Link(c.Resolver, sequences...)
	for _, file := range slices.Concat(c.Files, c.Callers) {
		c.links.AddDefinitions(c.Resolver, file.Definitions...)
	}
	var exprs []ir.Expr
	for _, file := range c.Files {
		reported = append(reported, file.Definitions...)
		for _, definition := range file.Definitions {
			c.reportedDefinitions[definition] = true
			exprs = append(exprs, definition.Value)
		}
	}
	for _, n := range c.order {
		if n.reported && len(c.links) > 0 {
			exprs = append(exprs, n.Exprs()...)
		}
	}
	for _, definition := range c.links.Reached(exprs...) {
		if !c.reportedDefinitions[definition] {
			c.reportedDefinitions[definition] = true
			reported = append(reported, definition)
		}
	}
	return reported
}
