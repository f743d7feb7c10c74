package syntax

import "seq/lang/diag"

// The codes of syntax errors.
const (
	CodeArgumentOrder     diag.Code = "argument-order"
	CodeBadCharacter      diag.Code = "bad-character"
	CodeBadEscape         diag.Code = "bad-escape"
	CodeBadName           diag.Code = "bad-name"
	CodeBadNumber         diag.Code = "bad-number"
	CodeCallStyle         diag.Code = "call-style"
	CodeChainedComparison diag.Code = "chained-comparison"
	CodeForeignComment    diag.Code = "foreign-comment"
	CodeForeignHole       diag.Code = "foreign-interpolation"
	CodeForeignKeyword    diag.Code = "foreign-keyword"
	CodeForeignOperator   diag.Code = "foreign-operator"
	CodeForeignQuotes     diag.Code = "foreign-quotes"
	CodeMisplaced         diag.Code = "misplaced-statement"
	CodeMissingBlock      diag.Code = "missing-block"
	CodeMissingComma      diag.Code = "missing-comma"
	CodeMissingQuotes     diag.Code = "missing-quotes"
	CodeMissingValue      diag.Code = "missing-value"
	CodeSemicolon         diag.Code = "semicolon"
	CodeStrayBracket      diag.Code = "stray-bracket"
	CodeTooDeep           diag.Code = "nesting-limit"
	CodeUnclosedBlock     diag.Code = "unclosed-block"
	CodeUnclosedBracket   diag.Code = "unclosed-bracket"
	CodeUnclosedHole      diag.Code = "unclosed-interpolation"
	CodeUnclosedJS        diag.Code = "unclosed-javascript"
	CodeUnclosedRegex     diag.Code = "unclosed-regex"
	CodeUnclosedString    diag.Code = "unclosed-string"
	CodeUnexpected        diag.Code = "unexpected-token"
)
