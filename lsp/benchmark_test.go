package lsp

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// sequenceOf returns a sequence of about so many lines, which calls the shared helper.
func sequenceOf(name string, lines int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "sequence %s {\n  run greet, who: \"Ada\"\n", name)
	for i := range lines / 8 {
		fmt.Fprintf(&text, `  goto "/orders/%[1]d"
  fill label("Email"), "ada@example.com"
  click row("Lamp").button("Add to cart")
  let total%[1]d = text of testid("total")
  expect text of "#due" == total%[1]d
  if ".banner" is present {
    click button("Accept")
  }
`, i)
	}
	return text.String() + "}\n"
}

// inLargeWorkspace opens a text among 1,000 files of 50 lines.
func inLargeWorkspace(b *testing.B, name, text string) *client {
	b.Helper()
	files := map[string]string{"_helpers/greet.seq": helper, name: text}
	for i := range 1000 {
		files[fmt.Sprintf("part%d/flow%d.seq", i/50, i)] = sequenceOf(fmt.Sprint("flow", i), 50)
	}
	c := start(b, watching, files)
	c.open(name, text)
	c.shows(name, 1, "")
	return c
}

func reportMemory(b *testing.B) {
	b.Helper()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys-memory.HeapReleased)/(1<<20), "MB")
}

// BenchmarkKeystroke measures from sending a change to hearing the diagnostics of that version.
func BenchmarkKeystroke(b *testing.B) {
	for _, file := range []struct{ label, name, text string }{
		{"200 lines", "a.seq", sequenceOf("a", 200)},
		{"2000 lines", "a.seq", sequenceOf("a", 2000)},
		{"helper of every file", "_helpers/greet.seq", helper},
	} {
		b.Run(file.label, func(b *testing.B) {
			c := inLargeWorkspace(b, file.name, file.text)
			for version := 2; b.Loop(); version++ {
				c.insert(file.name, version, position{1, 0}, " ")
				c.shows(file.name, version, "")
			}
			reportMemory(b)
		})
	}
}

// BenchmarkCompletion measures from sending a change to having the completions at that place.
func BenchmarkCompletion(b *testing.B) {
	for label, at := range map[string]position{"verb": {101, 2}, "value": {102, 27}, "helper": {1, 6}} {
		b.Run(label, func(b *testing.B) {
			c := inLargeWorkspace(b, "a.seq", sequenceOf("a", 200))
			for version := 2; b.Loop(); version++ {
				var list json.RawMessage
				c.insert("a.seq", version, position{2, 0}, " ")
				c.call("textDocument/completion", c.at("a.seq", at), &list)
			}
			reportMemory(b)
		})
	}
}
