package syntax

import "github.com/alecthomas/participle/v2/lexer"

// This file is the grammar. Each type is a production, and its tags, read from top to bottom, are
// participle's rule for it: `@` keeps a token, and `@@` the production of the field's type. The
// manual's EBNF is made from them.
//
// The grammar is matched against one line at a time, with no lookahead. A Block token stands for
// `{ … }`, whose lines are matched in their turn. The tokens are those of terminal.go.

// Terminal is a token that the grammar has matched.
type Terminal = lexer.Token

// Line is one statement. Exactly one of its fields is set.
type Line struct {
	Step      *Step      `parser:"  @@"`
	Expect    *Expect    `parser:"| @@"`
	Let       *Let       `parser:"| @@"`
	Run       *Run       `parser:"| @@"`
	WaitUntil *WaitUntil `parser:"| @@"`
	If        *If        `parser:"| @@"`
	Else      *Else      `parser:"| @@"`
	Sequence  *Sequence  `parser:"| @@"`
	Param     *Param     `parser:"| @@"`
	Start     *Start     `parser:"| @@"`
	Tags      *Tags      `parser:"| @@"`
	Setup     *Setup     `parser:"| @@"`
	Property  *Property  `parser:"| @@"`
	ForEach   *ForEach   `parser:"| @@"`
	While     *While     `parser:"| @@"`
	Jump      *Jump      `parser:"| @@"`
	Return    *Return    `parser:"| @@"`
	Try       *Try       `parser:"| @@"`
	Catch     *Catch     `parser:"| @@"`
	On        *On        `parser:"| @@"`
	NodeStep  *NodeStep  `parser:"| @@"`
	Teardown  *Teardown  `parser:"| @@"`
}

// Files and declarations.

// Sequence holds declarations, steps and a teardown, in that order.
type Sequence struct {
	Name Name `parser:"('sequence' | 'helper') @@ Block"`
}

// Param declares an input.
type Param struct {
	Name    Name        `parser:"('param' | 'secret') @@"`
	Type    *Terminal   `parser:"(':' @Word)?"`
	Default *Expression `parser:"('=' @@)?"`
}

// Start names the page that is opened first.
type Start struct {
	URL     *Expression `parser:"'start' @@"`
	Options []*Option   `parser:"(',' @@)*"`
}

// Tags labels a sequence.
type Tags struct {
	Names []Name `parser:"'tags' @@ (',' @@)*"`
}

// Setup declares a second user, or a sequence to start from.
type Setup struct {
	Name    Name      `parser:"('browser' | 'given') @@"`
	Options []*Option `parser:"(',' @@)*"`
}

// Property is a declaration of one value.
type Property struct {
	Value *Expression `parser:"('description'|'outcome'|'timeout'|'retries'|'lock'|'fails'|'socket'|'examples'|'meta') @@"`
}

// Steps.

// Step is a verb, or a tool and its action, with arguments.
type Step struct {
	Verb   Terminal    `parser:"@Verb"`
	Action *Terminal   `parser:"('.' @Word)?"`
	Args   []*Argument `parser:"(@@ (',' @@)*)?"`
}

// Expect asserts a condition.
type Expect struct {
	Condition *Expression `parser:"'expect' @@"`
	Options   []*Option   `parser:"(',' @@)*"`
}

// Let binds a name. Outside any block it is a definition, and only there may it have parameters.
// A verb without arguments is read as a Value, since only the tools can tell it from a variable.
type Let struct {
	Name       Name        `parser:"'let' @@"`
	Parameters *Parameters `parser:"@@? '='"`
	Step       *Step       `parser:"( @@"`
	Run        *Run        `parser:"| @@"`
	Value      *Expression `parser:"| @@"`
	Options    []*Option   `parser:"  (',' @@)* )"`
}

// Parameters are those of a function.
type Parameters struct {
	Names []Name `parser:"'(' (@@ (',' @@?)*)? ')'"`
}

// Run calls a helper or a sequence.
type Run struct {
	Name    Name      `parser:"'run':Keyword @@"`
	Options []*Option `parser:"(',' @@)*"`
}

// WaitUntil waits for a condition, and runs its block before each look.
type WaitUntil struct {
	Condition *Expression `parser:"'wait' 'until' @@"`
	Options   []*Option   `parser:"(',' @@)* Block?"`
}

// NodeStep runs JavaScript in Node for its effect.
type NodeStep struct {
	Code    Terminal  `parser:"@Node"`
	Options []*Option `parser:"(',' @@)*"`
}

// Control flow.

// If runs its block when the condition holds.
type If struct {
	Condition *Expression `parser:"'if' @@"`
	Options   []*Option   `parser:"(',' @@)* Block"`
}

// Else follows the block of an If.
type Else struct {
	If *If `parser:"'else' (@@ | Block)"`
}

// ForEach runs its block for the items of a list.
type ForEach struct {
	Item    Name        `parser:"'forEach' @@"`
	List    *Expression `parser:"'in' @@"`
	Where   *Expression `parser:"('where' @@)?"`
	Max     *Expression `parser:"('max' @@)?"`
	Options []*Option   `parser:"(',' @@)* Block"`
}

// While runs its block as long as the condition holds.
type While struct {
	Condition *Expression `parser:"'while' @@"`
	Max       *Expression `parser:"('max' @@)?"`
	Options   []*Option   `parser:"(',' @@)* Block"`
}

// Jump leaves a loop, or one round of it.
type Jump struct {
	Options []*Option `parser:"('break' | 'continue') (@@ (',' @@)*)?"`
}

// Return leaves a helper or a sequence.
type Return struct {
	Value   *Expression `parser:"'return' ( ( @@"`
	Options []*Option   `parser:"| @@ ) (',' @@)* )?"`
}

// Try runs its block, and that of the Catch after it if a step fails.
type Try struct {
	Options []*Option `parser:"'try' (@@ (',' @@)*)? Block"`
}

// Catch follows the block of a Try.
type Catch struct {
	Error *Name `parser:"'catch' @@? Block"`
}

// On runs its block in another browser or tab.
type On struct {
	Page    *Expression `parser:"'on' @@"`
	Options []*Option   `parser:"(',' @@)* Block"`
}

// Teardown holds the steps that run whatever happened.
type Teardown struct {
	Options []*Option `parser:"'teardown' (@@ (',' @@)*)? Block"`
}

// Names and arguments.

// Name is that of a sequence, browser, tag or variable.
type Name struct {
	Token Terminal `parser:"@(Word | String)"`
}

// Argument is a value, with or without a name. Those without come first.
type Argument struct {
	Key   *Terminal   `parser:"(@Key ':')?"`
	Value *Expression `parser:"@@"`
}

// Option is an Argument that must have a name.
type Option struct {
	Key   *Terminal   `parser:"@Key ':'"`
	Value *Expression `parser:"@@"`
}

// Expressions. In every list, a comma may follow the last item.

// Expression is a flat run of operands and operators, which their Level then groups.
// One production for each level would say the same, at twice the cost.
type Expression struct {
	First *Operand     `parser:"@@"`
	Rest  []*Operation `parser:"@@*"`
}

// Operation is an operator and what follows it.
type Operation struct {
	Operator *Terminal `parser:"  @Operator"`
	Operand  *Operand  `parser:"  @@"`
	Not      bool      `parser:"| 'is' @'not'?"`
	State    *Terminal `parser:"  @Word"`
}

// Operand is a value with the fields, calls and indexes that follow it.
type Operand struct {
	Tokens []Terminal

	Word     *Terminal `parser:"( @Word"`
	Call     *Call     `parser:"  @@?"`
	Of       *Operand  `parser:"  ('of' @@)?"`
	Literal  *Terminal `parser:"| @(String | Template | Number | Constant | Regex | JS | Node)"`
	List     *List     `parser:"| @@"`
	Object   *Object   `parser:"| @@"`
	Group    *Group    `parser:"| @@"`
	Not      *Operand  `parser:"| 'not' @@"`
	Negative *Operand  `parser:"| '-' @@ )"`
	Suffixes []*Suffix `parser:"@@*"`
}

// Suffix is a field, a call that continues a chain, or an index.
type Suffix struct {
	Tokens []Terminal

	Field *Terminal   `parser:"  '.' @Word"`
	Call  *Call       `parser:"  @@?"`
	Index *Expression `parser:"| '[' @@ ']'"`
}

// Call holds the arguments of a function.
type Call struct {
	Tokens []Terminal

	Args []*Argument `parser:"'(' (@@ (',' @@?)*)? ')'"`
}

// List is its items, or one item and the Comprehension that repeats it.
type List struct {
	Tokens []Terminal

	First *Expression    `parser:"'[' ( @@"`
	For   *Comprehension `parser:"( @@"`
	Rest  []*Expression  `parser:"| (',' @@?)+ )? )? ']'"`
}

// Comprehension says for which items a list has a value.
type Comprehension struct {
	Item  Name        `parser:"'for' @@"`
	List  *Expression `parser:"'in' @@"`
	Where *Expression `parser:"('where' @@)?"`
}

// Object is its fields.
type Object struct {
	Tokens []Terminal

	Fields []*Option `parser:"'{' (@@ (',' @@?)*)? '}'"`
}

// Group is an expression in parentheses.
type Group struct {
	Tokens []Terminal

	Inner *Expression `parser:"'(' @@ ')'"`
}

// Level is how tightly an operator binds.
type Level int

// The levels, loosest first. Operators of one level group from the left, and comparisons do not chain.
const (
	LevelOr Level = iota + 1
	LevelAnd
	LevelNot
	LevelCompare
	LevelRange
	LevelSum
	LevelProduct
	LevelNegate
	LevelOf
	LevelPostfix
)

// LevelOfOperator returns the level of a binary operator, or 0 if op is none.
func LevelOfOperator(op string) Level {
	switch op {
	case "or":
		return LevelOr
	case "and":
		return LevelAnd
	case "==", "!=", "<", "<=", ">", ">=", "contains", "matches", "is":
		return LevelCompare
	case "..":
		return LevelRange
	case "+", "-":
		return LevelSum
	case "*", "/", "%":
		return LevelProduct
	}
	return 0
}
