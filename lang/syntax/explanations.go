package syntax

import (
	"strings"

	"seq/lang/diag"
)

// Example returns a whole file that holds the given lines in one sequence.
func Example(lines string) string {
	return "sequence example {\n  " + strings.ReplaceAll(lines, "\n", "\n  ") + "\n}\n"
}

func explain(code diag.Code, title, text, wrong, right string) diag.Explanation {
	return diag.Explanation{Code: code, Severity: diag.Error, Title: title, Text: text, Wrong: Example(wrong), Right: Example(right)}
}

// Explanations returns the manual's entry for each syntax error.
func Explanations() []diag.Explanation {
	return append(append(wordExplanations(), habitExplanations()...), structureExplanations()...)
}

func wordExplanations() []diag.Explanation {
	return []diag.Explanation{
		explain(codeBadCharacter, "A character that starts no word or sign",
			"Outside strings, comments and JavaScript, a file holds only names, numbers, brackets and the language's operators.",
			`expect title == "Cart"?`, `expect title == "Cart"`),
		explain(codeBadEscape, "An escape that names no character",
			`\u{…} takes a Unicode code point in hexadecimal. A surrogate half is not one.`,
			`expect title == "\u{smile}"`, `expect title == "\u{1F600}"`),
		explain(CodeBadName, "A name that cannot be written bare",
			"A bare name starts with a letter, holds letters, digits, `_` and `-`, and is not reserved. Any other name needs quotes.",
			"tags not\nexpect title == \"Cart\"", "tags \"not\"\nexpect title == \"Cart\""),
		explain(codeBadNumber, "A malformed number or duration",
			"A duration is a number that its unit follows directly: ms, s, m or h.",
			`expect "#done" is visible, timeout: 10sec`, `expect "#done" is visible, timeout: 10s`),
		explain(codeUnclosedString, "A string without its closing quote",
			`A string ends on the line where it starts, with the quote that opened it. Write \n for a line break.`,
			`expect title == "Cart`, `expect title == "Cart"`),
		explain(CodeUnclosedText, `A text of several lines without its closing quotes`,
			`A text that opens with """ ends at the next """.`,
			"expect title == \"\"\"\n  Cart", "expect title == \"\"\"\n  Cart\n  \"\"\""),
		explain(codeUnclosedHole, "A `{{` without its `}}`",
			`In a string, {{ starts an expression. Write \{\{ for the braces themselves.`,
			`expect title == "Order {{timestamp"`, `expect title == "Order {{timestamp}}"`),
		explain(codeUnclosedRegex, "A regex without its closing slash",
			"A regex ends on its own line, at the first `/` that is neither escaped nor inside [ ].",
			`expect title matches /^Order \d+`, `expect title matches /^Order \d+/`),
		explain(CodeUnclosedJS, "JavaScript without its closing backtick",
			"js`…` ends at the next backtick. Code that holds backticks is fenced with three.",
			"expect js`history.length == 1", "expect js`history.length` == 1"),
	}
}

func habitExplanations() []diag.Explanation {
	return []diag.Explanation{
		explain(codeMissingQuotes, "A URL, path or selector without quotes",
			"URLs and CSS selectors are strings. Without quotes, `#` starts a comment and `/` a regex.",
			"goto /cart\nexpect title == \"Cart\"", "goto \"/cart\"\nexpect title == \"Cart\""),
		explain(CodeCallStyle, "A step written like a function call",
			"A step is a verb, a space and its arguments. Parentheses belong to built-ins such as button(…).",
			"click(\"#pay\")\nexpect title == \"Thanks\"", "click \"#pay\"\nexpect title == \"Thanks\""),
		explain(codeForeignOperator, "An operator of another language",
			"Conditions use `and`, `or`, `not`, `==` and `!=`. A single `=` only binds a name, and an argument is `name: value`.",
			`expect title == "Cart" && path == "/cart"`, `expect title == "Cart" and path == "/cart"`),
		explain(codeForeignKeyword, "A keyword of another language",
			"Variables are bound with `let`, loops are `forEach` and `while`, branches are `if`, `else if` and `else`, and nothing is awaited.",
			"const name = \"Cart\"\nexpect title == name", "let name = \"Cart\"\nexpect title == name"),
		explain(codeForeignQuotes, "Curly quotes or backticks around a string",
			"A string stands in straight single or double quotes. Word processors and chat programs turn those into curly ones.",
			`expect title == “Cart”`, `expect title == "Cart"`),
		explain(codeForeignHole, "Interpolation where none is needed",
			"A variable is written by its name. Only inside a string or JavaScript does it stand in {{ }}.",
			"let name = \"Cart\"\nexpect title == ${name}", "let name = \"Cart\"\nexpect title == name"),
		explain(codeForeignComment, "A comment that starts with `//` or `/*`",
			"A comment starts with `#` and runs to the end of its line.",
			"// The cart is open.\nexpect title == \"Cart\"", "# The cart is open.\nexpect title == \"Cart\""),
		explain(codeSemicolon, "A semicolon", "A statement ends with its line, and a line holds one statement.",
			`expect title == "Cart";`, `expect title == "Cart"`),
	}
}

func structureExplanations() []diag.Explanation {
	const check = "expect title == \"Cart\""
	unclosed := explain(CodeUnclosedBlock, "A block without its `}`",
		"The error stands where the block opens. Indentation tells which of several blocks was left open.",
		"if \".banner\" is present {\n  click \".banner\"\n"+check, "if \".banner\" is present {\n  click \".banner\"\n}\n"+check)
	outside := explain(CodeMisplaced, "A statement where it cannot stand",
		"A file holds `sequence` and `helper` blocks and `let` definitions, and steps stand inside the blocks. "+
			"`else` follows the block of an `if`, `catch` that of a `try`, and `break` and `continue` stand in a loop.", "", check)
	outside.Wrong = check + "\n"
	return []diag.Explanation{
		unclosed, outside,
		explain(codeMissingBlock, "A header without its `{`", "A block opens at the end of its header's line.",
			"teardown\n{\n  "+check+"\n}", check+"\nteardown {\n  reload\n}"),
		explain(CodeUnclosedBracket, "A bracket that is never closed", "Every `(`, `[` and `{` needs its own closing bracket.",
			`expect count of button("Pay" == 1`, `expect count of button("Pay") == 1`),
		explain(codeStrayBracket, "A bracket that closes nothing", "There are more closing brackets than opening ones.",
			`expect button("Pay")) is visible`, `expect button("Pay") is visible`),
		explain(codeMissingComma, "Two arguments without a comma", "Arguments, options and items are separated by commas.",
			`expect "#done" is visible timeout: 10s`, `expect "#done" is visible, timeout: 10s`),
		explain(codeMissingValue, "A statement that ends too early", "An operator, a comma, a colon or an `=` needs a value after it.",
			`expect title ==`, check),
		explain(codeArgumentOrder, "A positional argument after a named one",
			"Positional arguments come first, in their order; named ones follow in any.",
			"click timeout: 10s, \"#pay\"\n"+check, "click \"#pay\", timeout: 10s\n"+check),
		explain(codeNotAValue, "A `let` of a statement that has no value", "`expect` and `wait until` give no result.",
			"let ok = "+check, "let ok = title == \"Cart\"\nexpect ok"),
		explain(codeChainedComparison, "Two comparisons in a row", "Comparisons do not chain. Join them with `and`.",
			`expect 1 < count of "li" < 5`, `expect 1 < count of "li" and count of "li" < 5`),
		explain(codeUnexpected, "A word or sign that does not fit", "The message says what was due at that place.",
			`expect title resembles "Cart"`, check),
		explain(codeTooDeep, "Nesting past the limit",
			"Blocks may nest 200 deep, and so may brackets, holes and prefix operators. "+
				"A chain of operators, fields or `else if` branches may have 10,000 links.",
			"expect "+strings.Repeat("(", MaxNesting+1)+"title"+strings.Repeat(")", MaxNesting+1)+` == "Cart"`, check),
	}
}
