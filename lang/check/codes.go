package check

import (
	_ "embed"
	"strings"
	"sync"

	"seq/lang/diag"
)

// Errors wherever they stand: no notation can hold such a step.
const (
	codeUnknownVerb      diag.Code = "unknown-verb"
	codeUnknownParameter diag.Code = "unknown-parameter"
	codeUnknownSequence  diag.Code = "unknown-sequence"
	codeUnknownBuiltin   diag.Code = "unknown-builtin"
	codeSurplusArgument  diag.Code = "surplus-argument"
	codeRefused          diag.Code = "refused-step"
)

// Errors, but warnings in lenient code, where the run decides.
const (
	codeAmbiguous            diag.Code = "ambiguous-name"
	codeConstant             diag.Code = "constant-condition"
	codeDuplicate            diag.Code = "duplicate-name"
	codeEndlessRecursion     diag.Code = "endless-recursion"
	codeHoleInString         diag.Code = "hole-in-string"
	codeImpossible           diag.Code = "impossible-declaration"
	codeImpossibleComparison diag.Code = "impossible-comparison"
	codeInvalidOutline       diag.Code = "invalid-outline"
	codeInvalidRegex         diag.Code = "invalid-regex"
	codeInvalidScript        diag.Code = "invalid-javascript"
	codeInvalidSelector      diag.Code = "invalid-selector"
	codeMissingArgument      diag.Code = "missing-argument"
	codeNoResult             diag.Code = "no-result"
	codeOverwritten          diag.Code = "overwritten-variable"
	codeUnknownField         diag.Code = "unknown-field"
	codeUnknownKey           diag.Code = "unknown-key"
	codeUnknownPage          diag.Code = "unknown-browser"
	codeUnknownType          diag.Code = "unknown-type"
	codeUnknownValue         diag.Code = "unknown-value"
	codeUnsetVariable        diag.Code = "unset-variable"
	codeWrongType            diag.Code = "wrong-type"
)

// Warnings.
const (
	codeConstantComparison diag.Code = "constant-comparison"
	codeEmptyRange         diag.Code = "empty-range"
	codeFixedWait          diag.Code = "fixed-wait"
	codeHidesBuiltin       diag.Code = "hides-builtin"
	codeHoleInRegex        diag.Code = "hole-in-regex"
	codeIncompleteRow      diag.Code = "incomplete-row"
	codeMaybeUnset         diag.Code = "maybe-unset"
	codeMissingReturn      diag.Code = "missing-return"
	codeNoExpectation      diag.Code = "no-expectation"
	codeNullJSON           diag.Code = "null-json"
	codeRandomDefinition   diag.Code = "random-definition"
	codeSwallowed          diag.Code = "swallowed-expectation"
	codeUnclosedSelector   diag.Code = "unclosed-selector"
	codeUnknownCode        diag.Code = "unknown-code"
	codeUnknownElement     diag.Code = "unknown-element"
	codeUnreachable        diag.Code = "unreachable-step"
	codeUnreachableParam   diag.Code = "unpassable-param"
	codeUnusedDefinition   diag.Code = "unused-definition"
	codeUnusedHelper       diag.Code = "unused-helper"
	codeUnusedParam        diag.Code = "unused-param"
	codeUnusedVariable     diag.Code = "unused-variable"
)

func isAlwaysError(code diag.Code) bool {
	switch code {
	case codeUnknownVerb, codeUnknownParameter, codeUnknownSequence, codeUnknownBuiltin, codeSurplusArgument, codeRefused:
		return true
	}
	return false
}

// BlocksConversion reports whether a diagnostic with one of this package's codes keeps a file from
// being written in another notation. That needs known steps, parameters and sequences, and no more.
func BlocksConversion(code diag.Code) bool { return isAlwaysError(code) && code != codeRefused }

func isWarning(code diag.Code) bool { return severities()[code] == diag.Warning }

var severities = sync.OnceValue(func() map[diag.Code]diag.Severity {
	all := map[diag.Code]diag.Severity{}
	for _, explanation := range Explanations() {
		all[explanation.Code] = explanation.Severity
	}
	return all
})

// manual holds, for each code, "== CODE SEVERITY TITLE", its text, and a wrong and a right example.
//
//go:embed codes.txt
var manual string

// Explanations returns the manual's entry for each code that this package gives.
func Explanations() []diag.Explanation {
	var all []diag.Explanation
	for _, entry := range strings.Split("\n"+strings.ReplaceAll(manual, "\r\n", "\n"), "\n== ")[1:] {
		heading, text, _ := strings.Cut(strings.TrimSpace(entry)+"\n", "\n")
		text, wrong, _ := strings.Cut(text, "-- wrong\n")
		wrong, right, _ := strings.Cut(wrong, "-- right\n")
		words := strings.SplitN(heading, " ", 3)
		all = append(all, diag.Explanation{
			Code: diag.Code(words[0]), Severity: diag.Severity(words[1]), Title: words[2],
			Text: strings.Join(strings.Fields(text), " "), Wrong: wrong, Right: right,
		})
	}
	return all
}
