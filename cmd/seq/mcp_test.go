package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"seq/examples/shop"
	"seq/interp/engine/cdp"
	"seq/interp/page/pagetest"
)

// form has a button that logs an error the first time that it is clicked.
const form = `<!doctype html><title>The form</title><h1>Form</h1>
<label>Name <input id="name"></label> <button id="save">Save</button>
<button onclick="if (++breaks.textContent == 1) console.error('planted')">Break</button> <output id="breaks">0</output>`

// TestMCP has the official TypeScript client drive the real command.
func TestMCP(t *testing.T) {
	site, store := pagetest.NewSite(t), httptest.NewServer(shop.Handler())
	defer store.Close()
	site.Page("/form", form)
	executable, err := cdp.Find(false)
	if err != nil {
		t.Fatal(err)
	}
	files, err := filepath.Glob(filepath.Join("testdata", "mcp", "*.test.mjs"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no tests of the client: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			node := exec.CommandContext(t.Context(), "node", "--test", "--test-reporter=spec", "--test-timeout=300000", file)
			node.Env = append(os.Environ(), "SITE="+site.URL, "SHOP="+store.URL, "BROWSER="+executable, "SEQ_LEASES="+t.TempDir())
			if output, err := node.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			} else {
				t.Logf("%s", output)
			}
		})
	}
}
