package stdlib_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"seq/interp"
	"seq/interp/page/pagetest"
	"seq/lang/schema"
	"seq/stdlib/seqtest"
	"seq/stdlib/seqtest/verdicts"
)

func TestPagesBuiltToMislead(t *testing.T) {
	verdicts.Check(t, "../testdata/hard", ".seq", pagetest.NewSite(t, "../testdata/site").URL)
}

func TestSituationsFromRealApps(t *testing.T) {
	verdicts.Check(t, "../testdata/reported", ".seq", pagetest.NewSite(t, "../testdata/site").URL)
}

// TestDeliveryRules runs the archives of testdata/delivery. NAME.seq holds steps, which run on the
// page NAME.html, with NAME.toml as seq.toml. They must pass, unless a line ends in "# want CODE text".
// In a page, say(text) adds a word to the title.
func TestDeliveryRules(t *testing.T) {
	runDeliveryCases(t, seqtest.Options{Pool: newPool(t)}, everyCase)
}

func runDeliveryCases(t *testing.T, options seqtest.Options, takes func(name string) bool) {
	const say = `<script>const say = (text) => { document.title += ' ' + text }</script>`
	archives, err := filepath.Glob("../testdata/delivery/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	site := pagetest.NewSite(t)
	var names []string
	filesOf := map[string]map[string]string{}
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
			if strings.HasSuffix(file.Name, ".html") {
				site.Page("/"+file.Name, say+string(file.Data))
			}
			name, isCase := strings.CutSuffix(file.Name, ".seq")
			if isCase && takes(name) {
				names, filesOf[name] = append(names, name), files
			}
		}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if options.Engine != schema.Firefox {
				t.Parallel()
			}
			runDeliveryCase(t, name, filesOf[name],
				seqtest.Options{BaseURL: site.URL, Engine: options.Engine, Pool: options.Pool, Output: t.TempDir()})
		})
	}
}

var wantedFailure = regexp.MustCompile(`# want (\w+) ?(.*)`)

func runDeliveryCase(t *testing.T, name string, files map[string]string, options seqtest.Options) {
	source := "sequence " + name + " {\ngoto \"/" + name + ".html\"\n" + files[name+".seq"] + "}\n"
	want, settings := verdicts.Want{Status: interp.Passed}, files[name+".toml"]
	for i, line := range strings.Split(source, "\n") {
		if found := wantedFailure.FindStringSubmatch(line); found != nil {
			want = verdicts.Want{Status: interp.Failed, Code: json.RawMessage(strconv.Quote(found[1])), Line: i + 1, Says: found[2]}
			// A try that has begun runs to its end, so a short wait does not depend on the machine's speed.
			settings += "\n[timeouts]\ntarget = \"100ms\"\nexpect = \"100ms\"\n"
		}
	}
	folder := t.TempDir()
	for file, text := range map[string]string{"case.seq": source, "seq.toml": settings, "a.txt": "first", "b.txt": "second"} {
		if err := os.WriteFile(filepath.Join(folder, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want.Judge(t, seqtest.Report(t, filepath.Join(folder, "case.seq"), options))
}
