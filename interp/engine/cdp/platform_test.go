package cdp_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"seq/interp/engine"
	"seq/interp/engine/cdp"
	"seq/interp/fault"
	"seq/interp/internal/process"
	"seq/interp/page/pagetest"
)

// bothBrowsers returns the headless shell, if there is one, and a full Chromium.
func bothBrowsers(t *testing.T) []string {
	t.Helper()
	headless, err := cdp.Find(false)
	succeed(t, err)
	full, err := cdp.Find(true)
	succeed(t, err)
	return slices.Compact([]string{headless, full})
}

// observe has a page of the platform site opened, and returns what it posts.
func observe(t *testing.T, page string, open func(address string)) map[string]any {
	t.Helper()
	site := pagetest.NewSite(t, "../../../testdata/site/platform")
	posted := make(chan map[string]any, 1)
	site.Mux.HandleFunc("POST /observed", func(_ http.ResponseWriter, r *http.Request) {
		var observed map[string]any
		if err := json.NewDecoder(r.Body).Decode(&observed); err != nil {
			t.Error(err)
		}
		posted <- observed
	})
	open(site.URL + page)
	select {
	case observed := <-posted:
		return observed
	case <-pagetest.Deadline(t).Done():
		t.Fatal("the page posted nothing")
		return nil
	}
}

// TestPagesObserveTheSameAsWithNoDriver also holds the two browsers to the same observations, on what needs a permission too.
func TestPagesObserveTheSameAsWithNoDriver(t *testing.T) {
	var first map[string]any
	for _, executable := range bothBrowsers(t) {
		t.Run(filepath.Base(executable), func(t *testing.T) {
			options := engine.LaunchOptions{Executable: executable}
			alone := observe(t, "/", func(address string) {
				args := cdp.Switches(options, os.Geteuid() == 0)
				args = slices.DeleteFunc(args, func(arg string) bool { return arg == "--no-startup-window" })
				started, err := process.Start(executable, "", append(args, address))
				succeed(t, err)
				t.Cleanup(func() { succeed(t, started.Kill()) })
			})
			for name, outcome := range alone {
				if strings.HasPrefix(fmt.Sprint(outcome), "FAILED") {
					t.Errorf("%s with no driver: %s", name, outcome)
				}
			}
			launched := ownBrowser(t, options)
			open := func(address string) { openIn(t, launched, address) }
			driven := observe(t, "/", open)
			if diff := cmp.Diff(alone, driven); diff != "" {
				t.Errorf("-with no driver +driven:\n%s", diff)
			}
			driven["asking"] = observe(t, "/asking.html", open)
			if first == nil {
				first = driven
			} else if diff := cmp.Diff(first, driven); diff != "" {
				t.Errorf("-headless shell +full browser:\n%s", diff)
			}
		})
	}
}

func TestBrowserThatWillNotStartIsPassedOver(t *testing.T) {
	working, err := cdp.Find(false)
	succeed(t, err)
	shell, err := exec.LookPath("sh")
	succeed(t, err)
	folder := t.TempDir()
	broken := filepath.Join(folder, "chromium-headless-shell")
	succeed(t, os.WriteFile(broken, []byte("#!"+shell+"\necho 'No usable sandbox!' >&2\n"), 0o700))
	succeed(t, os.Symlink(working, filepath.Join(folder, "chrome-headless-shell")))
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("SEQ_BROWSER", "")
	if got := ownBrowser(t, engine.LaunchOptions{}).Executable(); filepath.Base(got) != "chrome-headless-shell" {
		t.Errorf("it started %s", got)
	}

	// One that the user chose is never passed over.
	t.Setenv("SEQ_BROWSER", broken)
	_, err = cdp.Launch(pagetest.Deadline(t), engine.LaunchOptions{})
	if failure := wantFault(t, err, fault.NoBrowser, "No usable sandbox"); !strings.Contains(failure.Next, "SEQ_BROWSER") {
		t.Errorf("the advice is %q", failure.Next)
	}
}

func TestSwitches(t *testing.T) {
	asUser := cdp.Switches(engine.LaunchOptions{Headed: true, Args: []string{"--enable-features=Mine"}}, false)
	merged := slices.ContainsFunc(asUser, func(arg string) bool {
		return strings.HasPrefix(arg, "--enable-features=NetworkServiceInProcess2,") && strings.HasSuffix(arg, ",Mine")
	})
	if slices.Contains(asUser, "--no-sandbox") || slices.Contains(asUser, "--headless") || !merged {
		t.Errorf("headed, as a user: %v", asUser)
	}
	if asRoot := cdp.Switches(engine.LaunchOptions{}, true); !slices.Contains(asRoot, "--no-sandbox") {
		t.Errorf("as root: %v", asRoot)
	}
}
