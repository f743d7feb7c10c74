package examples_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sample is a block of .seq in the manual. Its name is "targets 2" for the second in targets.md,
// "builtins len" for one under that heading of the reference, and "input.click" for a tool's.
type sample struct{ name, text string }

// manualSamples leaves out the README's, which its script runs, and the diagnostics', which the checker's tests read.
func manualSamples(t *testing.T) []sample {
	t.Helper()
	guides, _ := filepath.Glob("../docs/*.md")
	tools, _ := filepath.Glob("../docs/reference/tools/*.md")
	var samples []sample
	for _, path := range slices.Concat(guides, tools, []string{"../docs/reference/builtins.md", "../docs/reference/keywords.md"}) {
		page, seen := strings.TrimSuffix(filepath.Base(path), ".md"), map[string]int{}
		for i, block := range slices.DeleteFunc(blocksIn(t, path), func(b block) bool { return b.language != "seq" }) {
			name := page + " " + block.heading
			if slices.Contains(guides, path) {
				name = fmt.Sprint(page, " ", i+1)
			} else if slices.Contains(tools, path) {
				name = block.heading
			}
			seen[name]++
			if seen[name] > 1 {
				name = fmt.Sprint(name, " ", seen[name])
			}
			samples = append(samples, sample{name, block.text})
		}
	}
	return samples
}

type block struct{ heading, language, text string }

// Any fence that Markdown knows counts, so that no block goes unseen.
var fenceLine = regexp.MustCompile("^([ >]*(?:`{3,}|~{3,}))([^`]*)\n$")

// blocksIn returns a Markdown file's fenced blocks.
func blocksIn(t *testing.T, path string) []block {
	t.Helper()
	markdown, err := os.ReadFile(path)
	succeed(t, err)
	var blocks []block
	var current block
	var closing string
	for line := range strings.Lines(string(markdown)) {
		switch fence := fenceLine.FindStringSubmatch(line); {
		case closing == "" && fence != nil:
			closing, current.language, current.text = fence[1]+"\n", fence[2], ""
		case closing == "" && strings.HasPrefix(line, "#"):
			current.heading = strings.Trim(line, "# \n")
		case line == closing:
			blocks, closing = append(blocks, current), ""
		default:
			current.text += line
		}
	}
	if closing != "" {
		t.Fatalf("%s: a block under %q is never closed", path, current.heading)
	}
	return blocks
}
