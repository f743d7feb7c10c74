// Package ir is the one form of a sequence that every notation is read into, and that the
// checker, the interpreter and the exporters work on. Every node keeps its place in its source.
package ir

import (
	"strings"
	"time"

	"seq/lang/diag"
)

// File is the definitions and sequences of one source.
type File struct {
	Source      *diag.Source
	Definitions []*Definition
	Sequences   []*Sequence
	// Foreign is set for a file that another tool wrote, which keeps the verdicts that it had there:
	// guards only warn, and --base-url moves every origin that it names.
	Foreign bool
	// Lenient makes findings about types, variables and flow warnings, as they are in a JSON file.
	Lenient    bool
	Directives []Directive
}

// Named returns the file's sequence or helper of that name, or nil.
func (f *File) Named(name string) *Sequence {
	for _, sequence := range f.Sequences {
		if sequence.Name.Text == name {
			return sequence
		}
	}
	return nil
}

// Directive is a comment that changes how the findings inside Span are reported.
type Directive struct {
	Kind  DirectiveKind
	Codes []Name
	// Span is the line, or the statement's header, that the comment speaks of.
	Span diag.Span
}

// DirectiveKind is the word after `# seq:`.
type DirectiveKind string

// The directives.
const (
	// Ignore turns warnings off.
	Ignore DirectiveKind = "ignore"
	// Deny turns warnings into errors.
	Deny DirectiveKind = "deny"
	// Lenient does for one statement what File.Lenient does for a file.
	Lenient DirectiveKind = "lenient"
)

// Name is a word and where it stands.
type Name struct {
	Text string
	Span diag.Span
}

// Sequence is a `sequence` or a `helper` block.
type Sequence struct {
	File    *File
	Span    diag.Span
	Name    Name
	Helper  bool
	Comment string

	Description string
	Outcome     string
	Start       Expr
	// StartStatus is the HTTP status that `start` says its page has, or nil.
	StartStatus Expr
	Tags        []Name
	Browsers    []*Browser
	Sockets     []Expr
	Params      []*Param
	// Examples is a List of Objects, or the path of a data file; nil if there is none.
	Examples Expr
	Givens   []*Given
	Meta     *Object
	// Timeout is how long one run may take; 0 if it is not declared.
	Timeout time.Duration
	// Retries is how often a failed run is tried again; nil if it is not declared.
	Retries *int
	// Locks are held for the whole run, by one sequence at a time. A helper's are held by each sequence that reaches it.
	Locks []Name
	// Fails is why the sequence is known to fail; "" if it should pass.
	Fails string

	Steps []Step
	// Teardown is nil when there is no such block, and empty when the block is.
	Teardown []Step
	// TeardownRequired makes a failure in the teardown fail the run.
	TeardownRequired bool
}

// Returns reports whether any step is a `return` with a value. Such a helper keeps its variables to itself.
func (s *Sequence) Returns() bool {
	for step := range AllSteps(s.Steps) {
		if result, ok := step.(*Return); ok && result.Value != nil {
			return true
		}
	}
	return false
}

// Param returns the declared param of that name, or nil.
func (s *Sequence) Param(name string) *Param {
	for _, param := range s.Params {
		if param.Name.Text == name {
			return param
		}
	}
	return nil
}

// Param is a `param` or a `secret`.
type Param struct {
	Span   diag.Span
	Name   Name
	Secret bool
	// Type is the word after the colon; its Text is empty if there is none.
	Type Name
	// Default is nil when the param must be given.
	Default Expr
}

// Browser is a declared second user. Args holds profile, url, role and forceNewInstance.
type Browser struct {
	Span  diag.Span
	Name  Name
	Args  Args
	Given *Given
}

// Given names a sequence whose cookies, storage and variables this one starts from.
type Given struct {
	Span diag.Span
	Name Name
	Args Args
}

// Arg is one argument. A positional one has the name that its place gives it, and an empty
// Name.Span; if its place gives it none, Name.Text is empty too.
type Arg struct {
	Name       Name
	Positional bool
	Value      Expr
}

// Args is a list of arguments, in the order written.
type Args []Arg

// Get returns the value of the named argument, or nil.
func (args Args) Get(name string) Expr {
	for _, arg := range args {
		if arg.Name.Text == name {
			return arg.Value
		}
	}
	return nil
}

// PageKey gives the form in which the names of browsers and tabs are compared:
// "Extra Tab" and "extra-tab" are one name.
func PageKey(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(name)), "-")
}

// Resolver finds what a name means, seen from a file. Its methods return nil if nothing has the name.
type Resolver interface {
	// Resolve finds what `run` or `given` names.
	Resolve(from *File, name string) *Sequence
	// Definition finds a `let` that stands outside any block.
	Definition(from *File, name string) *Definition
}

// OwnFile is the Resolver for which a name means something in its own file only.
type OwnFile struct{}

// Resolve returns the file's own sequence of that name.
func (OwnFile) Resolve(from *File, name string) *Sequence { return from.Named(name) }

// Definition returns the file's own definition of that name.
func (OwnFile) Definition(from *File, name string) *Definition { return from.Defined(name) }

// Imported reports whether a sequence was converted from another tool's JSON, which leaves an `id` in its
// `meta`. It keeps what it could do there, such as calling others by the names of their files.
func (s *Sequence) Imported() bool { return s.Meta != nil && s.Meta.Fields.Get("id") != nil }
