package ir

import (
	"seq/lang/diag"
	"seq/lang/schema"
)

// Step is one statement: a pointer to one of the types in this file.
type Step interface{ Info() *StepInfo }

// StepInfo is what every step has.
type StepInfo struct {
	// Span is the whole statement; Head leaves out its blocks.
	Span, Head diag.Span
	// Comment is the comment lines directly above, without their `# `, joined by newlines.
	Comment string
	// Options holds schema.StepOptions and, on steps other than Call and Run, every named argument.
	Options Args
}

// Info returns the step's common part.
func (s *StepInfo) Info() *StepInfo { return s }

// Call runs a tool's action.
type Call struct {
	StepInfo
	// Name is the verb or full form as written.
	Name Name
	// Verb is nil when the name is unknown.
	Verb *schema.Verb
	// Args leaves out the verb's Fixed arguments and the StepOptions.
	Args Args
	// SaveAs is the variable of `let x = STEP`; its Text is empty if there is none.
	SaveAs Name
}

// Let binds a variable to the value of an expression.
type Let struct {
	StepInfo
	Name  Name
	Value Expr
}

// Expect fails unless its condition holds.
type Expect struct {
	StepInfo
	Condition Expr
}

// WaitUntil waits for its condition, running Body before each look.
type WaitUntil struct {
	StepInfo
	Condition Expr
	Body      []Step
}

// Run calls a helper or a sequence. Args leaves out the StepOptions.
type Run struct {
	StepInfo
	Name Name
	Args Args
	// SaveAs is the variable of `let x = run …`; its Text is empty if there is none.
	SaveAs Name
}

// Return ends the helper or sequence that it stands in. Value is nil when it gives no result.
type Return struct {
	StepInfo
	Value Expr
}

// RunNode is node`…` on a line of its own, whose value is dropped.
type RunNode struct {
	StepInfo
	Code *NodeJS
}

// If runs one of two blocks. An `else if` is an Else of one If.
type If struct {
	StepInfo
	Condition Expr
	Then      []Step
	// Else is nil when there is no such block.
	Else []Step
}

// ForEach runs Body for the items of a list. Where and Max may be nil.
type ForEach struct {
	StepInfo
	Item             Name
	List, Where, Max Expr
	Body             []Step
}

// IndexName is the variable that holds the item's place in the list.
func (f *ForEach) IndexName() string { return f.Item.Text + "Index" }

// While runs Body as long as its condition holds, which it looks at once before each round. Max may be nil.
type While struct {
	StepInfo
	Condition, Max Expr
	Body           []Step
}

// Break ends the innermost ForEach or While.
type Break struct{ StepInfo }

// Continue ends this round of the innermost ForEach or While.
type Continue struct{ StepInfo }

// Try runs Body, and Catch if a step of Body fails.
type Try struct {
	StepInfo
	Body []Step
	// Error is the variable that holds {code, message} in Catch; its Text is empty if there is none.
	Error Name
	Catch []Step
}

// On runs Body in a named browser or tab.
type On struct {
	StepInfo
	// Page is a string Literal, or a Template when the name is computed.
	Page Expr
	Body []Step
}

// BadStep stands for a statement with a syntax error, which has been reported.
// What could be made out is kept, so that no further finding follows from it.
type BadStep struct {
	StepInfo
	Binds []Name
	Body  []Step
}
