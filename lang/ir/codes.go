package ir

import (
	"seq/lang/diag"
	"seq/lang/syntax"
)

// The codes of the mistakes that are found while the tree becomes IR.
const (
	codeBadDeclaration      diag.Code = "malformed-declaration"
	codeBadDirective        diag.Code = "malformed-directive"
	codeDollarHole          diag.Code = "dollar-interpolation"
	codeLateDeclaration     diag.Code = "late-declaration"
	codeRepeatedDeclaration diag.Code = "repeated-declaration"
	codeTeardownPlace       diag.Code = "misplaced-teardown"
)

// Explanations returns the manual's entry for every code that Parse reports, syntax errors included.
func Explanations() []diag.Explanation {
	const check = `expect title == "Cart"`
	entry := func(code diag.Code, severity diag.Severity, title, text, wrong, right string) diag.Explanation {
		return diag.Explanation{
			Code: code, Severity: severity, Title: title, Text: text, Wrong: syntax.Example(wrong), Right: syntax.Example(right),
		}
	}
	return append(syntax.Explanations(),
		entry(codeLateDeclaration, diag.Error, "A declaration after a step",
			"Declarations hold for the whole run, so they come first in a sequence or helper.",
			check+"\ntags smoke", "tags smoke\n"+check),
		entry(codeRepeatedDeclaration, diag.Error, "A declaration made twice",
			"A block has at most one description, outcome, start, timeout, retries, fails, examples and teardown.",
			"start \"/\"\nstart \"/cart\"\n"+check, "start \"/cart\"\n"+check),
		entry(codeBadDeclaration, diag.Error, "A declaration with the wrong kind of value",
			"`description`, `outcome`, `lock` and `fails` take a plain string, `timeout` and `retries` a number that is written out, "+
				"and a browser's `given:` a name. A helper has no `timeout`, `retries` or `fails`.",
			"description 42\n"+check, "description \"The cart opens\"\n"+check),
		entry(codeTeardownPlace, diag.Error, "A teardown that is not last",
			"The teardown is the last thing in a sequence or helper, and stands inside no other block.",
			"teardown {\n  reload\n}\n"+check, check+"\nteardown {\n  reload\n}"),
		entry(codeDollarHole, diag.Warning, "`${x}` in a string",
			`Only {{x}} puts a value into a string. Write $\{x} if the text itself is meant.`,
			"let id = 7\nexpect title == \"Order ${id}\"", "let id = 7\nexpect title == \"Order {{id}}\""),
		entry(codeBadDirective, diag.Warning, "A `# seq:` comment that does nothing",
			"The directives are `# seq:ignore CODE, CODE`, `# seq:deny CODE, CODE` and `# seq:lenient`.",
			"# seq:lenent\n"+check, "# seq:lenient\n"+check),
	)
}
