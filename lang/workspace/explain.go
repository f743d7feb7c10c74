package workspace

import (
	"cmp"
	"slices"

	"seq/lang/check"
	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/ir"
)

const (
	codeUnreadable     diag.Code = "unreadable-file"
	codeInvalidSetting diag.Code = "invalid-setting"
	codeUnknownSetting diag.Code = "unknown-setting"
	codeSharedName     diag.Code = "shared-name"
	codeTooMany        diag.Code = "too-many-diagnostics"
)

// The findings of `seq prove`. Comments and settings name them as they do the checker's.
const (
	CodeUncheckedAction diag.Code = "unchecked-action"
	CodeNeverMatched    diag.Code = "never-matched"
)

// Explanations lists, in order, every code that Check or `seq prove` can give.
func Explanations() []diag.Explanation {
	all := slices.Concat(ir.Explanations(), check.Explanations(), devharness.Explanations(), ownExplanations())
	slices.SortStableFunc(all, func(a, b diag.Explanation) int { return cmp.Compare(a.Code, b.Code) })
	return slices.CompactFunc(all, func(a, b diag.Explanation) bool { return a.Code == b.Code })
}

// These are about whole files, settings and runs, so no .seq text shows them.
func ownExplanations() []diag.Explanation {
	return []diag.Explanation{
		{
			Code: codeUnreadable, Severity: diag.Error, Title: "A file cannot be read as text",
			Text: "Files are UTF-8, or UTF-16 with a byte order mark, and at most 16 MiB. Save a file in another encoding as UTF-8.",
		},
		{
			Code: codeInvalidSetting, Severity: diag.Error, Title: "A setting has a value that cannot be used",
			Text: "A file of settings, such as seq.toml, has a syntax error or a value of the wrong type. " +
				"Nothing runs on settings that were not understood.",
		},
		{
			Code: codeUnknownSetting, Severity: diag.Error, Title: "seq.toml has a key that means nothing",
			Text: "A misspelt key would leave its default in force without a word. " +
				"Keys are in camelCase, and those that belong to no table stand above the first one. A key of [vars] must be a param.",
		},
		{
			Code: codeChromiumOnly, Severity: diag.Error, Title: "A step or a setting that would run in Firefox works only in Chromium",
			Text: "Firefox lets no driver do it, and seq never passes over a step. " +
				"Give the sequence a tag, and name that in `notTags` of the Firefox project.",
		},
		{
			Code: codeSharedName, Severity: diag.Warning, Title: "Two sequences of a suite have the same name",
			Text: "Reports and exported files go by a sequence's name, so each needs its own. Helpers in different files may share one.",
		},
		{
			Code: CodeUncheckedAction, Severity: diag.Warning, Title: "No check notices when this input step is left out",
			Text: "`seq prove` ran each sequence that reaches the step without it, and all passed. " +
				"They would stay green if the app ignored that input. Expect what the step brings about.",
		},
		{
			Code: CodeNeverMatched, Severity: diag.Warning, Title: "A target that is expected to be absent never matches",
			Text: "`seq prove` watched for it through every run of the suite. " +
				"The expectation would pass just as well if the target were misspelt. Have some sequence bring it about.",
		},
		{
			Code: codeTooMany, Severity: diag.Warning, Title: "A file has more diagnostics than are shown",
			Text: "The list stops at 100 for each file, with errors before warnings. Mend those, and check again.",
		},
	}
}
