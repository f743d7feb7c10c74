package devharness

import "seq/lang/diag"

// The codes of this package's diagnostics.
const (
	CodeSyntax       diag.Code = "json-syntax"
	codeShape        diag.Code = "json-shape"
	codeIgnored      diag.Code = "json-ignored"
	codeUnknownTool  diag.Code = "unknown-tool"
	CodeBadCondition diag.Code = "json-condition"
	codeNotPortable  diag.Code = "not-portable"
	CodeLossy        diag.Code = "json-lossy"
)

// Explanations is the manual's entry for each code.
func Explanations() []diag.Explanation {
	return []diag.Explanation{
		{Code: CodeSyntax, Severity: diag.Error, Title: "The file is not valid JSON",
			Text: "JSON allows no comments, single quotes or trailing commas. " +
				"A key that is given twice is refused too, since one of its values would be lost."},
		{Code: codeShape, Severity: diag.Error, Title: "The JSON is not shaped like a sequence",
			Text: "A sequence is an object with a list of `commands`, and each of those has a `tool` and an object of `params`. " +
				"`conditional` and `forEach` take only their own parameters, and `else` is not among them."},
		{Code: codeIgnored, Severity: diag.Warning, Title: "A key has a value of the wrong type",
			Text: "The key has no effect on a run. Conversion keeps it as it is."},
		{Code: codeUnknownTool, Severity: diag.Error, Title: "A JSON step names no known tool or action",
			Text: "`tool` names a tool, and `params.action` one of its actions. `seq doc` lists them."},
		{Code: CodeBadCondition, Severity: diag.Warning, Title: "The `if` of a conditional is no condition",
			Text: "It must be, as a whole, `{{`, an optional `!`, a type, `:`, a value and `}}`. The step fails when it is reached."},
		{Code: codeNotPortable, Severity: diag.Error, Title: "devharness cannot run this",
			Text: "Only `seq check --target devharness` reports it. " +
				"The step still exports to JSON, in a form that seq runs and devharness refuses."},
		{Code: CodeLossy, Severity: diag.Error, Title: "This cannot be converted without loss",
			Text: "`meta` becomes keys of the JSON file, so it must be an object of literals. " +
				"Neither notation holds values nested beyond its limit."},
	}
}
