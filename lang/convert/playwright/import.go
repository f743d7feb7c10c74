package playwright

import (
	"path/filepath"
	"regexp"

	"seq/lang/convert/playwright/internal/reader"
	"seq/lang/diag"
	"seq/lang/schema"
)

// Imported is what some specs become: files of sequences, warnings, settings, and how many statements were converted.
type Imported = reader.Result

// Import reads specs and what they import, without running any of it. A statement that cannot be
// read becomes a `fail` step and a warning; only a file that cannot be parsed is an error.
func Import(sources []*diag.Source, registry *schema.Registry) *Imported {
	return reader.Read(sources, registry)
}

// Claims reports whether a file is one for Import: a spec or a config.
func Claims(src *diag.Source) bool { return isSpec(src) || reader.IsConfig(src) }

// isSpec tells a file of Playwright tests from the modules beside it, and from the tests of other runners.
func isSpec(src *diag.Source) bool {
	named := regexp.MustCompile(`\.(spec|test|e2e|setup|teardown)\.`).MatchString(filepath.Base(src.Path))
	declares := regexp.MustCompile("(?m)^\\s*(test|it|setup)(\\.\\w+)*\\(\\s*['\"`]").MatchString(src.Text)
	drivesPage := regexp.MustCompile(`@playwright/test|async\s*(function\s*)?\(\s*\{`).MatchString(src.Text)
	otherRunner := regexp.MustCompile(`['"](vitest|@jest/globals|node:test|bun:test)['"]`).MatchString(src.Text)
	return (named || declares) && drivesPage && !otherRunner
}

// Extensions lists the endings of the files that Import reads.
func Extensions() []string {
	return []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}
}

// Explanations is the manual's entry for each code of export and import.
func Explanations() []diag.Explanation {
	return []diag.Explanation{
		{Code: reader.CodeUnreadable, Severity: diag.Warning, Title: "A statement of a Playwright spec cannot be read",
			Text: "It becomes a `fail` step with its code as a comment, so that the sequence cannot pass without it. " +
				"Write its steps by hand."},
		{Code: reader.CodeSyntax, Severity: diag.Error, Title: "A Playwright spec cannot be parsed",
			Text: "Import reads TypeScript, ES modules and CommonJS, but no `await` outside a function."},
	}
}
