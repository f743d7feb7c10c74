package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"seq/interp/page/pagetest"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"seq": main}) }

// TestScripts runs testdata/script/*.txtar against the real command. $SITE, at $HOST, serves testdata/site.
func TestScripts(t *testing.T) {
	site := pagetest.NewSite(t, filepath.Join("..", "..", "testdata", "site"))
	packages, err := filepath.Abs(filepath.Join("..", "..", ".ci", "node_modules"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("..", "..", "testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("SEQ_BROWSER", os.Getenv("SEQ_BROWSER"))
			env.Setenv("SITE", site.URL)
			env.Setenv("PACKAGES", packages)
			env.Setenv("HOST", strings.TrimPrefix(site.URL, "http://"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": exitsWith},
	})
}
