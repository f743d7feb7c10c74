package examples_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"seq/examples/shop"
	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

// TestReadme runs the README's sequence, and makes the two mistakes whose messages it shows.
func TestReadme(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	block := func(start string) string {
		found := regexp.MustCompile("(?s)```" + regexp.QuoteMeta(start) + "\n(.*?)```").FindSubmatch(readme)
		if found == nil {
			t.Fatalf("the README has no block that starts with %q", start)
		}
		return string(found[1])
	}
	shows := func(said, shown string) {
		if !strings.Contains(strings.Join(strings.Fields(said), " "), strings.Join(strings.Fields(shown), " ")) {
			t.Errorf("the README shows\n%s\nbut seq says\n%s", shown, said)
		}
	}
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(shop.Handler())
	t.Cleanup(server.Close)
	options := seqtest.Options{BaseURL: server.URL, Output: t.TempDir()}

	write("cart.seq", block("seq"))
	seqtest.Run(t, "cart.seq", options)

	write("cart.seq", strings.Replace(block("seq"), `== "1"`, `== 1`, 1))
	loader := workspace.NewLoader(stdlib.Schemas())
	selection, err := loader.Select([]string{"cart.seq"})
	var said strings.Builder
	if err != nil || diag.WriteText(&said, loader.Check(selection, workspace.CheckOptions{}).Diagnostics, diag.Style{}) != nil {
		t.Fatal(err)
	}
	shows(said.String(), block("console\n$ seq check"))

	write("cart.seq", strings.Replace(block("seq"), `testid("total")`, `testid("totl")`, 1))
	failure := seqtest.Report(t, "cart.seq", options).Sequences[0].Error
	if failure == nil {
		t.Fatal("the mistake passed")
	}
	shows(failure.Describe(diag.Style{}), block("console\n$ seq run"))
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	link := regexp.MustCompile(`\]\(([^):#]+)[^):]*\)`)
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range link.FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(found[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
