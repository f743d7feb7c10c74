package jsgen

import (
	"slices"
	"strings"

	"seq/lang/ir"
)

// page is the first parameter of every test and function, whichever library drives it.
var page = Raw("page")

// FunctionName gives a block's identifier in this module, and notes the block in Called.
func (f *File) FunctionName(seq *ir.Sequence) string {
	if !slices.Contains(f.Called, seq) {
		f.Called = append(f.Called, seq)
	}
	return f.Names.Of(seq, seq.Name.Text)
}

func (f *Func) callee(name ir.Name) string {
	callee := f.Program.Resolver.Resolve(f.Sequence.File, name.Text)
	if callee == nil {
		return f.Refuse("no sequence or helper is named %q", name.Text).Text
	}
	return f.FunctionName(callee)
}

// Run writes a `run` step.
func (f *Func) Run(s *ir.Run) {
	call := Call(f.callee(s.Name), WithOptions(f.Entries(s.Args), page)...)
	f.Bind("", f.Within(s, f.lend(Await(call))), nil)
}

// lend wraps the call of a helper, if that may read params of this block.
func (f *Func) lend(call Code) Code {
	var params []Entry
	for _, param := range f.Sequence.Params {
		if name := param.Name.Text; f.Program.IsShared(f.Sequence, name) {
			params = append(params, Entry{name, Raw(f.Ident(name))})
		}
	}
	if params == nil {
		return call
	}
	return Await(f.Support("lending", Object(params...), Arrow("", call)))
}

// Given spells a `given`.
func (f *Func) Given(given *ir.Given) Code {
	return Await(f.Support("given", WithOptions(f.Entries(given.Args), page, Raw(f.callee(given.Name)))...))
}

// CallSelf is the test of a sequence that is also called, and so has its steps in a function.
func (f *Func) CallSelf() {
	var args []Entry
	for _, param := range f.Sequence.Params {
		args = append(args, Entry{param.Name.Text, Raw(f.Ident(param.Name.Text))})
	}
	f.Line(Await(Call(f.FunctionName(f.Sequence), WithOptions(args, page)...)).Text, ";")
}

// Preconditions writes what a test does before it opens a page: its params, locals, sockets and givens.
func (f *Func) Preconditions() {
	for _, param := range f.Sequence.Params {
		f.Guard(param.Span, func() { f.testParam(param) })
	}
	f.prologue()
	for _, socket := range f.Sequence.Sockets {
		f.Line(f.Support("requireSocket", f.Expr(socket)).Text, ";")
	}
	for _, given := range f.Sequence.Givens {
		f.Guard(given.Span, func() { f.Line(f.Given(given).Text, ";") })
	}
}

// BeginFunction writes what a function does before its steps: it marks its secrets and declares its locals.
func (f *Func) BeginFunction() {
	for _, param := range f.Sequence.Params {
		if param.Secret {
			f.Line(f.Support("keepSecret", Raw(f.Ident(param.Name.Text))).Text, ";")
		}
	}
	f.prologue()
}

// Teardown hands the teardown to a function of the support module, whose name may have `await` before it.
func (f *Func) Teardown(call string) {
	f.Used[strings.TrimPrefix(call, "await ")] = true
	f.Block(call+"(async () => {", func() { f.Steps(f.Sequence.Teardown) }, "});")
}
