package examples_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"seq/interp"
	"seq/lang/syntax"
	"seq/stdlib"
	"seq/stdlib/seqtest"
	"seq/stdlib/seqtest/verdicts"
)

const manualData = "../testdata/manual"

// stage is what some samples take for granted. Without one, a sample starts on shop.html and must pass once.
type stage struct {
	For []string
	// Page is served at every path, in place of shop.html.
	Page string
	// Before and After go round the sample's text, and Beside into another file.
	Before, After, Beside string
	Status                interp.Status
	Runs                  int
}

func TestExamplesInTheManualRun(t *testing.T) {
	samples := manualSamples(t)
	stages := readStages(t, samples)
	setManualEnvironment(t)
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	t.Cleanup(func() { succeed(t, pool.Close()) })
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			stage, folder := stages[s.name], manualWorkspace(t)
			site, text := manualSite(t, folder, stage.Page), s.text
			if strings.Contains(text, "connectDebugger") {
				text = strings.ReplaceAll(text, "9229", startOrderServer(t, folder, site))
			}
			path := filepath.Join(folder, "sample.seq")
			succeed(t, os.WriteFile(path, []byte(stage.complete(strings.ReplaceAll(text, "http://localhost:3000", site.URL))), 0o644))
			if stage.Beside != "" {
				succeed(t, os.WriteFile(filepath.Join(folder, "beside.seq"), []byte(stage.Beside), 0o644))
			}
			want := verdicts.Want{Status: cmp.Or(stage.Status, interp.Passed), Runs: stage.Runs}
			options := seqtest.Options{BaseURL: site.URL, Pool: pool, Output: t.TempDir()}
			if strings.Contains(text, "expectScreenshot") {
				updating := options
				updating.UpdateScreenshots = true
				want.Judge(t, seqtest.Report(t, path, updating))
			}
			want.Judge(t, seqtest.Report(t, path, options))
		})
	}
}

var (
	definition = regexp.MustCompile(`(?m)^(sequence|helper) `)
	ownStart   = regexp.MustCompile(`(?m)^start `)
)

// complete makes a file of a sample, which may be a few lines of a sequence.
func (s stage) complete(text string) string {
	switch {
	case definition.MatchString(text):
		return text + s.After
	case ownStart.MatchString(text):
		return syntax.Example(text + s.After)
	}
	return syntax.Example("start \"/\"\n" + s.Before + "\n" + text + s.After)
}

func readStages(t *testing.T, samples []sample) map[string]stage {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(manualData, "stages.toml"))
	succeed(t, err)
	var file struct{ Stage []stage }
	succeed(t, toml.NewDecoder(strings.NewReader(string(text))).DisallowUnknownFields().Decode(&file))
	stages := map[string]stage{}
	for _, stage := range file.Stage {
		for _, name := range stage.For {
			if !slices.ContainsFunc(samples, func(s sample) bool { return s.name == name }) {
				t.Errorf("stages.toml names %q, which the manual does not have", name)
			}
			stages[name] = stage
		}
	}
	return stages
}

// manualWorkspace makes a folder with the files that samples name.
func manualWorkspace(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	succeed(t, os.CopyFS(folder, os.DirFS(filepath.Join(manualData, "files"))))
	succeed(t, os.WriteFile(filepath.Join(folder, "photo.png"), nil, 0o644))
	modules, err := filepath.Abs("../.ci/node_modules")
	succeed(t, cmp.Or(err, os.Symlink(modules, filepath.Join(folder, "node_modules"))))
	return folder
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
