//go:build unix

package examples_test

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"seq/examples/shop"
)

// TestPages holds each page to its script in testdata/manual/pages, which must use every example on it
// that TestExamplesInTheManualRun does not. page_commands_test.go has the scripts' commands.
func TestPages(t *testing.T) {
	clone, err := filepath.Abs("..")
	succeed(t, err)
	bin := t.TempDir()
	if said, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "seq/cmd/seq").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	// Scripts have a home of their own, so Go is told where its caches are, and to fetch nothing.
	goEnv, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	succeed(t, err)
	folders := strings.Split(string(goEnv), "\n")
	shared := []string{
		"CLONE=" + clone, "SEQ_BROWSER=" + os.Getenv("SEQ_BROWSER"), "GOCACHE=" + folders[1], "GOMODCACHE=" + folders[2], "GOPROXY=off",
		"PATH=" + bin + ":" + filepath.Join(folders[0], "bin") + ":" + os.Getenv("PATH"),
	}

	paths := []string{"../README.md"}
	for _, pattern := range []string{"../docs/*.md", "../docs/*/*.md", "../docs/*/*/*.md"} {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	for _, path := range paths {
		name, page := strings.TrimSuffix(strings.TrimPrefix(path[len("../"):], "docs/"), ".md"), readPage(t, path)
		if len(page.unused) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script := filepath.Join(manualData, "pages", name+".txtar")
			t.Cleanup(func() {
				if !t.Failed() && len(page.unused) > 0 {
					t.Errorf("%s does not use these examples of %s:\n%s", script, path, strings.Join(page.unused, "\n"))
				}
			})
			if _, err := os.Stat(script); err != nil {
				return
			}
			testscript.Run(t, testscript.Params{
				Files: []string{script}, RequireExplicitExec: true, Cmds: page.commands(t),
				Setup: func(env *testscript.Env) error {
					env.Vars = append(env.Vars, shared...)
					return furnish(t, env)
				},
			})
		})
	}
}

// readPage takes each command of a sh block as an example, and any other block, or a shell script, as one.
func readPage(t *testing.T, path string) *page {
	t.Helper()
	p := &page{}
	for _, b := range blocksIn(t, path) {
		switch {
		case b.language == "seq" && path != "../README.md", b.language == "seq wrong" && filepath.Base(path) == "diagnostics.md":
			p.used = append(p.used, b.text) // See manualSamples.
		case b.language == "sh" && !strings.HasPrefix(b.text, "#!"):
			p.unused = append(p.unused, strings.Split(strings.TrimSpace(b.text), "\n")...)
		default:
			p.unused = append(p.unused, b.text)
		}
	}
	return p
}

// furnish makes a script's folder a workspace for $SITE, which serves the script's page.html if it has one.
// $SHOP is the example shop.
func furnish(t *testing.T, env *testscript.Env) error {
	html, _ := os.ReadFile(filepath.Join(env.WorkDir, "page.html"))
	site, store := manualSite(t, filepath.Join(manualData, "files"), string(html)), httptest.NewServer(shop.Handler())
	env.Defer(store.Close)
	env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
	env.Setenv("SITE", site.URL)
	env.Setenv("SHOP", store.URL)
	return cmp.Or(os.Mkdir(env.Getenv("HOME"), 0o755),
		os.Symlink(filepath.Join(env.Getenv("CLONE"), ".ci", "node_modules"), filepath.Join(env.WorkDir, "node_modules")),
		os.WriteFile(filepath.Join(env.WorkDir, "seq.toml"), fmt.Appendf(nil, "baseUrl = %q\n", site.URL), 0o644))
}
