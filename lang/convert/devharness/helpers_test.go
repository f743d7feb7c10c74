package devharness_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/stdlib"
)

func parse(t *testing.T, text string) *ir.File {
	t.Helper()
	file, found := ir.Parse(diag.NewSource("case.seq", text), stdlib.Schemas())
	if diag.HasErrors(found) {
		t.Fatalf("%v in\n%s", found, text)
	}
	return file
}

func export(t *testing.T, text string) []devharness.Document {
	t.Helper()
	documents, refusals := devharness.Export(parse(t, text).Sequences, ir.OwnFile{}, stdlib.Schemas())
	if len(refusals) > 0 {
		t.Fatalf("%v in\n%s", refusals, text)
	}
	return documents
}

func importJSON(t *testing.T, texts ...string) []*ir.File {
	t.Helper()
	var sources []*diag.Source
	for _, text := range texts {
		sources = append(sources, diag.NewSource("case.json", text))
	}
	files, found := devharness.Import(sources, stdlib.Schemas())
	if diag.HasErrors(found) {
		t.Fatalf("%v in\n%s", found, texts)
	}
	return files
}

// importAll gives the documents of an export as one .seq text.
func importAll(t *testing.T, documents []devharness.Document) string {
	t.Helper()
	var texts []string
	for _, document := range documents {
		texts = append(texts, string(document.Text))
	}
	var all ir.File
	for _, file := range importJSON(t, texts...) {
		all.Definitions, all.Sequences = append(all.Definitions, file.Definitions...), append(all.Sequences, file.Sequences...)
	}
	return ir.Print(&all)
}

func jsonValue(t *testing.T, text string) any {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return value
}

// lawOne checks that JSON comes back from .seq as the same value, and returns the .seq.
func lawOne(t *testing.T, text string) string {
	t.Helper()
	printed := ir.Print(importJSON(t, text)[0])
	if diff := cmp.Diff(jsonValue(t, text), jsonValue(t, string(export(t, printed)[0].Text))); diff != "" {
		t.Fatalf("%s\ncame back changed from\n%s\n%s", text, printed, diff)
	}
	return printed
}

func inFile(steps string) string {
	return `{"id": "1", "name": "case", "commands": [` + steps + `]}`
}

func inSequence(steps string) string { return "sequence case {\n" + steps + "\n}\n" }

// oneLine collapses layout, so that a table can give the text of a block on one line.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
