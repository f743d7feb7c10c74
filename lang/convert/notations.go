package convert

import (
	"slices"

	"seq/lang/convert/internal/chromerecorder"
	"seq/lang/convert/playwright"
	"seq/lang/diag"
)

// exporter writes one notation.
type exporter struct {
	// name is the value of --format.
	name  string
	write func(job *exportJob) *draft
}

func exporters() []exporter {
	return []exporter{
		{name: "json", write: exportJSON},
		{name: "playwright", write: exportPlaywright},
		{name: "puppeteer", write: exportPuppeteer},
	}
}

// importer reads one notation.
type importer struct {
	// what names such files in a message.
	what       string
	extensions []string
	// claims tells a file of this notation from others with its extension. A named file
	// that nobody claims goes to the first importer of its extension, which says what is wrong.
	claims func(src *diag.Source) bool
	read   func(job *importJob, sources []*diag.Source) *reading
}

func importers() []importer {
	return []importer{
		{what: "JSON sequences", extensions: []string{".json"}, claims: claimsJSON, read: importJSON},
		{what: "Chrome recordings", extensions: []string{".json"}, claims: chromerecorder.Is, read: importRecordings},
		{what: "Playwright specs", extensions: playwright.Extensions(), claims: playwright.Claims, read: importPlaywright},
	}
}

// Formats lists the notations that Export writes.
func Formats() []string {
	var names []string
	for _, row := range exporters() {
		names = append(names, row.name)
	}
	return names
}

// Explanations says what each diagnostic of an import means.
func Explanations() []diag.Explanation {
	return slices.Concat(chromerecorder.Explanations(), playwright.Explanations())
}
