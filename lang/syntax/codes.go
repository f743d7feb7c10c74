package syntax

import "seq/lang/diag"

// The codes of syntax errors.
const (
	codeArgumentOrder     diag.Code = "argument-order"
	codeBadCharacter      diag.Code = "bad-character"
	codeBadEscape         diag.Code = "bad-escape"
	CodeBadName           diag.Code = "bad-name"
	codeBadNumber         diag.Code = "bad-number"
	CodeCallStyle         diag.Code = "call-style"
	codeChainedComparison diag.Code = "chained-comparison"
	codeForeignComment    diag.Code = "foreign-comment"
	codeForeignHole       diag.Code = "foreign-interpolation"
	codeForeignKeyword    diag.Code = "foreign-keyword"
	codeForeignOperator   diag.Code = "foreign-operator"
	codeForeignQuotes     diag.Code = "foreign-quotes"
	codeMisplaced         diag.Code = "misplaced-statement"
	codeMissingBlock      diag.Code = "missing-block"
	codeMissingComma      diag.Code = "missing-comma"
	codeMissingQuotes     diag.Code = "missing-quotes"
	CodeMissingValue      diag.Code = "missing-value"
	codeSemicolon         diag.Code = "semicolon"
	codeStrayBracket      diag.Code = "stray-bracket"
	codeTooDeep           diag.Code = "nesting-limit"
	CodeUnclosedBlock     diag.Code = "unclosed-block"
	CodeUnclosedBracket   diag.Code = "unclosed-bracket"
	codeUnclosedHole      diag.Code = "unclosed-interpolation"
	CodeUnclosedJS        diag.Code = "unclosed-javascript"
	codeUnclosedRegex     diag.Code = "unclosed-regex"
	codeUnclosedString    diag.Code = "unclosed-string"
	CodeUnexpected        diag.Code = "unexpected-token"
)
