package syntax

//go:generate go test -run TestManualHasTheGrammar -update

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/lang/schema"
)

// manualEBNF lays the productions out for reading: aligned, and with a long choice over several lines.
func manualEBNF() string {
	const nameWidth, lineWidth = 13, 100
	var out strings.Builder
	for production := range strings.SplitSeq(grammar().String(), "\n") {
		name, rule, _ := strings.Cut(production, " = ")
		line := fmt.Sprintf("%-*s =", nameWidth, name)
		for i, choice := range strings.Split(rule, " | ") {
			if i > 0 {
				choice = "| " + choice
			}
			if len(line)+len(choice) > lineWidth && i > 0 {
				out.WriteString(line + "\n")
				line = strings.Repeat(" ", nameWidth)
			}
			line += " " + choice
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func TestManualHasTheGrammar(t *testing.T) {
	const path, opening = "../../docs/grammar.md", "```ebnf\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), opening)
	got, after, _ := strings.Cut(rest, "```")
	if *update {
		if err := os.WriteFile(path, []byte(before+opening+manualEBNF()+"```"+after), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(manualEBNF(), got); diff != "" {
		t.Errorf("docs/grammar.md is stale; run `go generate ./lang/syntax`:\n%s", diff)
	}
}

func TestEveryKeywordIsInTheGrammarAndInTheEditors(t *testing.T) {
	for _, path := range []string{
		"grammar.go", "../../lsp/editors/vscode/syntaxes/seq.tmLanguage.json", "../../lsp/editors/neovim/syntax/seq.vim",
	} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, keyword := range schema.Keywords() {
			word, _, _ := strings.Cut(keyword.Name, " ")
			if path == "grammar.go" && isScriptTag(word) {
				continue
			}
			if !regexp.MustCompile(`['"|(:<]`+word+`['"|)\\]`).Match(text) && !strings.Contains(string(text), `"`+word+"(") {
				t.Errorf("%s lacks `%s`", path, word)
			}
		}
	}
}
