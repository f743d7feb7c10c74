package stdlib_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"seq/interp/page/pagetest"
	"seq/lang/schema"
	"seq/lang/workspace"
	"seq/stdlib"
	"seq/stdlib/seqtest"
)

// firefoxLacks holds the cases that the check lets through and Firefox cannot pass. docs/firefox.md gives each reason.
var firefoxLacks = map[string]string{
	"editor-edit-context": "it has no EditContext",
	"worker-mock":         "a run that mocks has no service workers",
}

// TestFirefoxConforms holds one Firefox to the cases and verdicts that the other tests hold Chromium to.
// Every case takes it a second or more, so all but the first folders run only with SEQ_CONFORMANCE=all.
func TestFirefoxConforms(t *testing.T) {
	options := seqtest.Options{Engine: schema.Firefox, Pool: newPool(t)}
	folder := func(name string, site func(*testing.T) *pagetest.Site) {
		t.Run(name, func(t *testing.T) { conform(t, "../testdata/"+name, site(t), options) })
	}
	serving := func(root string) func(*testing.T) *pagetest.Site {
		return func(t *testing.T) *pagetest.Site { return pagetest.NewSite(t, "../testdata/"+root) }
	}
	folder("engines", enginesSite)
	folder("hard", serving("site"))
	if os.Getenv("SEQ_CONFORMANCE") != "all" {
		return
	}
	folder("language", serving("site"))
	folder("reported", serving("site"))
	folder("looking", serving("site"))
	folder("seeing", serving("seeing/site"))
	folder("tools", toolSite)
	t.Run("delivery", func(t *testing.T) { runDeliveryCases(t, options) })
}

// TestWhereEnginesDiffer is Chromium's turn at the cases for what each engine does its own way.
func TestWhereEnginesDiffer(t *testing.T) {
	conform(t, "../testdata/engines", enginesSite(t), seqtest.Options{Pool: newPool(t)})
}

func enginesSite(t *testing.T) *pagetest.Site {
	site := pagetest.NewSite(t, "../testdata/engines/site")
	t.Setenv("OTHER_SITE", site.OtherURL)
	return site
}

func newPool(t *testing.T) *stdlib.Pool {
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	return pool
}

// conform runs a folder's sequences one by one, since a Firefox has one focus. want.json names them, or their files.
func conform(t *testing.T, folder string, site *pagetest.Site, options seqtest.Options) {
	var wants map[string]toolWant
	data, err := os.ReadFile(filepath.Join(folder, "want.json"))
	loader := workspace.NewLoader(stdlib.Schemas())
	selection, unread := loader.Select([]string{folder})
	if err := cmp.Or(err, unread, json.Unmarshal(data, &wants)); err != nil {
		t.Fatal(err)
	}
	for _, sequence := range selection.Sequences() {
		name, source := sequence.Name.Text, sequence.File.Source
		if options.Engine == schema.Firefox && (firefoxLacks[name] != "" || loader.ChromiumOnly(sequence) != nil) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			want, isNamed := wants[name]
			if !isNamed {
				want = wants[strings.TrimSuffix(filepath.Base(source.Path), ".seq")]
			}
			want.Runs, options.BaseURL, options.Output = 0, site.URL, t.TempDir()
			place := fmt.Sprint(loader.FileOf(sequence.File).Path, ":", source.Line(sequence.Name.Span.Start))
			for _, got := range seqtest.Report(t, place, options).Sequences {
				want.judge(t, got)
			}
		})
	}
}
