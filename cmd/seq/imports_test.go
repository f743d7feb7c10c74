package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers says, for the packages at and below a path, which of ours they may import beside their own.
// The longest path that fits counts. docs/architecture.md gives the reasons.
var layers = map[string][]string{
	"lang":        {"lang"},
	"lang/diag":   {},
	"lang/schema": {"lang/diag"},
	"lang/syntax": {"lang/diag", "lang/schema"},
	"lang/ir":     {"lang/diag", "lang/schema", "lang/syntax"},
	"lang/check": {
		"lang/diag", "lang/schema", "lang/syntax", "lang/ir", "lang/jsregex", "lang/examples", "lang/internal", "lang/outline",
		"lang/dateformat",
	},
	"interp": {
		"lang", "interp/fault", "interp/locator", "interp/policy", "interp/value",
		"interp/httpbody", "interp/subprocess",
	},
	"interp/httpbody":        {},
	"interp/subprocess":      {"lang/fileio", "interp/fault", "interp/value", "interp/internal"},
	"interp/fault":           {"lang/diag"},
	"interp/policy":          {"interp/fault"},
	"interp/locator":         {"lang/ir"},
	"interp/internal":        {},
	"interp/engine":          {"interp/fault", "interp/internal"},
	"interp/engine/bidi":     {"interp/fault", "interp/internal", "interp/engine!", "interp/engine/internal"},
	"interp/engine/internal": {"interp/fault", "interp/internal", "interp/engine!"},
	"interp/engine/cdp":      {"interp/fault", "interp/internal", "interp/engine!", "interp/engine/internal"},
	"interp/page": {
		"interp!", "interp/fault", "interp/value", "interp/locator", "interp/internal", "interp/httpbody", "interp/engine!",
	},
	"interp/page/pagetest": {"interp/fault", "interp/page", "interp/engine"},
	"interp/pool": {
		"lang/schema", "interp!", "interp/fault", "interp/value", "interp/policy", "interp/locator", "interp/internal",
		"interp/page", "interp/engine",
	},
	"interp/suite":       {"lang", "interp!", "interp/fault", "interp/value", "interp/policy", "interp/internal"},
	"interp/suite/batch": {"lang", "interp!", "interp/fault", "interp/report", "interp/suite"},
	"interp/report":      {"lang", "interp/page", "interp!", "interp/fault", "interp/value", "interp/suite"},
	"interp/live":        {"lang", "interp"},
	"interp/prove":       {"lang", "interp"},
	"interp/record":      {"lang", "interp"},
	"interp/mcp":         {"lang", "interp"},
	"stdlib": {
		"lang", "interp!", "interp/fault", "interp/locator", "interp/value", "interp/policy", "interp/page", "interp/pool",
		"interp/engine!", "interp/engine/cdp/debugger", "interp/httpbody", "interp/subprocess", "stdlib",
	},
	"stdlib/seqtest": {"lang", "interp", "stdlib"},
	"lsp":            {"lang", "lsp"},
	"lsp/dap":        {"lang", "interp", "lsp/internal"},
	"cmd":            {"lang", "interp", "stdlib", "lsp"},
	"examples":       {},
}

// within reports whether a package is at or below a path; a path that ends in "!" stands for that one package.
func within(pkg, path string) bool {
	exact, isExact := strings.CutSuffix(path, "!")
	return pkg == exact || !isExact && strings.HasPrefix(pkg, path+"/")
}

func TestImportsPointOneWay(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "seq/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		words := strings.Fields(line)
		pkg, layer := strings.TrimPrefix(words[0], "seq/"), ""
		for path := range layers {
			if within(pkg, path) && len(path) > len(layer) {
				layer = path
			}
		}
		if layer == "" {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range words[1:] {
			if strings.HasPrefix(imported, "github.com/go-rod/") && layer != "interp/engine/cdp" {
				t.Errorf("%s imports %s, which belongs to interp/engine/cdp", pkg, imported)
			}
			ours, isOurs := strings.CutPrefix(imported, "seq/")
			isOwn := layer != "interp" && layer != "interp/engine" && within(ours, layer)
			if isOurs && !isOwn && !slices.ContainsFunc(layers[layer], func(path string) bool { return within(ours, path) }) {
				t.Errorf("%s imports %s", pkg, ours)
			}
		}
	}
}
