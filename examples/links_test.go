package examples_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	link := regexp.MustCompile(`\]\(([^):#]+)[^):]*\)`)
	code := regexp.MustCompile("`[^`\n]*`")
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range link.FindAllSubmatch(code.ReplaceAll(text, nil), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(found[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
