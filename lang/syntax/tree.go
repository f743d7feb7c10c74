// Package syntax reads .seq text into a tree, and formats it. It knows no tool and no variable.
//
// Reading has three layers. The lexer cuts the text into statements and their tokens. Participle
// matches one statement against the grammar in the tags of this file's types, and calls back for
// expressions, which a precedence parser reads. The parser walks the braces between statements.
// A mistake therefore costs one statement: it is kept, marked Broken, with what could be read of it.
package syntax

import "seq/lang/diag"

// File is the tree of one source.
type File struct {
	Definitions []*Definition
	Comments    []Comment
}

// Comment runs from a # to the end of its line.
type Comment struct {
	Text    string
	Span    diag.Span
	OwnLine bool
}

// Stmt is a definition, a declaration or a step.
type Stmt interface{ Base() *Statement }

// Statement is what all statements share.
type Statement struct {
	// Span covers the statement with its blocks, Header the part before them, Keyword its first word.
	Span, Header, Keyword diag.Span
	// Above holds the comment lines directly above.
	Above []Comment
	// Broken is set if a mistake in the header was reported. Any part of it may then be missing.
	Broken bool
	// Body is nil if no block follows.
	Body *Block
}

// Base returns the shared part of a statement.
func (s *Statement) Base() *Statement { return s }

// Block is a run of statements in braces.
type Block struct {
	Span  diag.Span
	Stmts []Stmt
}

// Word is a name that is written bare.
type Word struct {
	Text string
	Span diag.Span
}

// Name is the name of a sequence, browser, tag or variable: a word or a quoted string.
type Name Word

// Verb is a step's first word, or a tool and its action joined by a dot.
type Verb Word

// Arg is an argument or a member of an object. A positional argument has no Name.
type Arg struct {
	Name  Word
	Named bool
	Value Expr
}

// Args is a list of arguments, the positional ones first.
type Args struct{ List []Arg }

// Options is a list of named arguments, each after a comma.
type Options Args

// Definition is a sequence or a helper.
type Definition struct {
	Statement
	Kind string `parser:"@('sequence':Word | 'helper':Word)"`
	Name Name   `parser:"@@"`
}

// Property is a declaration of one value: description, outcome, start, socket, examples or meta.
type Property struct {
	Statement
	Kind  string `parser:"@Word"`
	Value Expr   `parser:"@@"`
}

// Tags declares the tags of a sequence.
type Tags struct {
	Statement
	Names []Name `parser:"'tags':Word @@ (',':Punct @@)*"`
}

// Param declares an input, which Kind says is a param or a secret.
type Param struct {
	Statement
	Kind    string `parser:"@('param':Word | 'secret':Word)"`
	Name    Name   `parser:"@@"`
	Type    Word   `parser:"(':':Punct @@)?"`
	Default Expr   `parser:"('=':Punct @@)?"`
}

// Use names something and gives it arguments. Kind is browser, given or run.
type Use struct {
	Statement
	Kind    string  `parser:"@('run':Word | 'browser':Word | 'given':Word)"`
	Name    Name    `parser:"@@"`
	Options Options `parser:"@@"`
}

// Step is a verb with its arguments.
type Step struct {
	Statement
	Verb Verb `parser:"@@"`
	Args Args `parser:"@@"`
}

// Let binds the value of an expression.
type Let struct {
	Statement
	Name    Name    `parser:"'let':Word @@ '=':Punct"`
	Value   Expr    `parser:"@@"`
	Options Options `parser:"@@"`
}

// Capture binds the result of a step that has arguments. Without any, only the schemas can tell
// a verb from a variable, so that case is a Let.
type Capture struct {
	Statement
	Name Name `parser:"'let':Word @@ '=':Punct"`
	Step Stmt
}

// If runs its body when the condition holds.
type If struct {
	Statement
	Cond    Expr    `parser:"'if':Word @@"`
	Options Options `parser:"@@"`
	// ElseIf and Else are never both set.
	ElseIf *If
	Else   *Block
}

// ForEach runs its body for the items of a list.
type ForEach struct {
	Statement
	Name    Name    `parser:"'forEach':Word @@"`
	List    Expr    `parser:"'in':Word @@"`
	Where   Expr    `parser:"('where':Word @@)?"`
	Max     Expr    `parser:"('max':Word @@)?"`
	Options Options `parser:"@@"`
}

// On runs its body in another browser or tab.
type On struct {
	Statement
	Page    Expr    `parser:"'on':Word @@"`
	Options Options `parser:"@@"`
}

// WaitUntil waits for a condition, and runs its body, if it has one, before each look.
type WaitUntil struct {
	Statement
	Cond    Expr    `parser:"'wait':Word 'until':Word @@"`
	Options Options `parser:"@@"`
}

// Teardown holds the steps that run whatever happened.
type Teardown struct {
	Statement
	Word bool `parser:"@'teardown':Word"`
}

// Expr is an expression.
type Expr interface{ Where() diag.Span }

// Node is what all expressions share.
type Node struct{ Span diag.Span }

// Where returns the span of the expression.
func (n Node) Where() diag.Span { return n.Span }

type (
	// Ident is a bare name: a variable or a built-in.
	Ident struct {
		Node
		Name string
	}
	// Constant is true, false or null.
	Constant struct {
		Node
		Word string
	}
	// Number is a number, or a duration, whose Value is in milliseconds.
	Number struct {
		Node
		Value float64
		Unit  string
	}
	// String is a quoted string. One without holes has Text, with its escapes undone, and no Parts.
	String struct {
		Node
		Text  string
		Parts []Part
	}
	// JS is JavaScript, raw but for its holes. Code is the span inside the backticks.
	JS struct {
		Node
		Code  diag.Span
		Parts []Part
	}
	// Regex is /Pattern/Flags.
	Regex struct {
		Node
		Pattern, Flags string
	}
	// List is [Items].
	List struct {
		Node
		Items []Expr
	}
	// Object is {Members}.
	Object struct {
		Node
		Members []Arg
	}
	// Paren is (X).
	Paren struct {
		Node
		X Expr
	}
	// Field is X.Name.
	Field struct {
		Node
		X    Expr
		Name Word
	}
	// Index is X[Index].
	Index struct {
		Node
		X, Index Expr
	}
	// Call is Name(Args), or X.Name(Args) if X is set.
	Call struct {
		Node
		X    Expr
		Name Word
		Args []Arg
	}
	// Of is Name of X, or Name(Args) of X.
	Of struct {
		Node
		Name Word
		Args []Arg
		X    Expr
	}
	// Is is X is State, or X is not State.
	Is struct {
		Node
		X     Expr
		Not   bool
		State Word
	}
	// Unary is not X, or -X.
	Unary struct {
		Node
		Op Word
		X  Expr
	}
	// Binary is X Op Y.
	Binary struct {
		Node
		Op   Word
		X, Y Expr
	}
)

// Part is a piece of a string or of JavaScript: a hole if Hole is set, else Text.
// A hole's span takes in its braces.
type Part struct {
	Span diag.Span
	Text string
	Hole Expr
}
