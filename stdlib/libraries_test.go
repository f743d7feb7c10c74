package stdlib_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"seq/interp/page/pagetest"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

// TestInputLibraries gives input to other people's editors, terminals, masks and sortable lists, as npm has them.
func TestInputLibraries(t *testing.T) {
	const folder = "../testdata/libraries"
	packages, err := filepath.Abs("../.ci/node_modules")
	if err != nil {
		t.Fatal(err)
	}
	site, pool := pagetest.NewSite(t, folder, packages), stdlib.NewPool(stdlib.PoolOptions{})
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	site.Mux.HandleFunc("/bundled/{name}", func(w http.ResponseWriter, r *http.Request) {
		entry := filepath.Join(folder, r.PathValue("name"))
		bundle := api.Build(api.BuildOptions{EntryPoints: []string{entry}, Bundle: true, NodePaths: []string{packages}})
		if len(bundle.Errors) > 0 {
			t.Errorf("run `npm ci` in .ci: %v", bundle.Errors)
			return
		}
		_, _ = w.Write(bundle.OutputFiles[0].Contents)
	})

	type vars = map[string]string
	for name, c := range map[string]struct {
		file string
		vars vars
	}{
		"Monaco":               {"editors.seq", vars{"page": "monaco.html"}},
		"Monaco by textarea":   {"editors.seq", vars{"page": "monaco.html?textarea", "field": "[role=textbox]"}},
		"CodeMirror":           {"editors.seq", vars{"page": "codemirror.html"}},
		"CodeMirror 5":         {"editors.seq", vars{"page": "codemirror5.html"}},
		"Ace":                  {"editors.seq", vars{"page": "ace.html"}},
		"ProseMirror":          {"editors.seq", vars{"page": "prosemirror.html"}},
		"Quill":                {"editors.seq", vars{"page": "quill.html"}},
		"Lexical":              {"editors.seq", vars{"page": "lexical.html"}},
		"xterm.js":             {"terminal.seq", nil},
		"masks":                {"masks.seq", nil},
		"SortableJS":           {"sortable.seq", nil},
		"SortableJS by points": {"sortable.seq", vars{"by": "pointer"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := seqtest.Options{BaseURL: site.URL, Pool: pool, Vars: c.vars, Output: t.TempDir()}
			seqtest.Run(t, filepath.Join(folder, c.file), options)
		})
	}
}
