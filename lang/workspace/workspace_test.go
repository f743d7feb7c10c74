package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/stdlib"
)

// project makes the files in a new current folder, and returns a loader for it.
// A text that starts with "-> " is a symbolic link.
func project(t *testing.T, files map[string]string) *Loader {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if target, isLink := strings.CutPrefix(text, "-> "); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return NewLoader(stdlib.Schemas())
}

func block(kind, name string, steps ...string) string {
	return fmt.Sprintf("%s %s {\n  %s\n}\n", kind, name, strings.Join(append(steps, `expect title == "x"`), "\n  "))
}

func mustSelect(t *testing.T, l *Loader, paths ...string) *Selection {
	t.Helper()
	s, err := l.Select(paths)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantEqual[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func pathsOf(files []*File) (paths []string) {
	for _, file := range files {
		paths = append(paths, filepath.ToSlash(file.Source.Path))
	}
	return paths
}

func lines(list []diag.Diagnostic) (all []string) {
	for _, d := range list {
		all = append(all, d.String())
	}
	return all
}

func TestSelectPassesOverWhatIsNotOurs(t *testing.T) {
	l := project(t, map[string]string{
		"a.seq": block("sequence", "a"), "my tests/B.SEQ": block("sequence", "b"), "_lib/c.seq": block("sequence", "c"),
		".cdp-tools/sequences/d.seq": block("sequence", "d"), "out/keep/e.seq": block("helper", "e"),
		".gitignore": "build/\n.cdp-tools\n/gen/*\nout/*\n!out/keep\n", "my tests/.gitignore": "**/tmp*\r\n",
		"build/x.seq": "", "gen/x.seq": "", "out/old/x.seq": "", "my tests/deep/tmp1/x.seq": "",
		"node_modules/x.seq": "", ".hidden/x.seq": "", "._a.seq": "", "package.json": `{"contributes": {"commands": []}}`,
		"my tests/loop": "-> ..", "self": "-> self", "twin.seq": "-> a.seq", "up": "-> ..",
	})
	s := mustSelect(t, l)
	wantEqual(t, []string{".cdp-tools/sequences/d.seq", "_lib/c.seq", "a.seq", "my tests/B.SEQ", "out/keep/e.seq"}, pathsOf(s.Files))
	var suite []string
	for _, sequence := range s.Sequences() {
		suite = append(suite, sequence.Name.Text)
	}
	wantEqual(t, []string{"d", "a", "b"}, suite)
	wantEqual(t, true, s.Files[0].Workspace.Devharness)
	wantEqual(t, []string{"build/x.seq", "a.seq"}, pathsOf(mustSelect(t, l, "build", "a.seq", "./a.seq").Files))
	if _, err := l.Select([]string{"a.sq"}); err == nil || !strings.Contains(err.Error(), "`a.seq`") {
		t.Errorf("a missing path gives %v", err)
	}
}

func TestNamesResolveNearestFirst(t *testing.T) {
	l := project(t, map[string]string{
		"seq.toml":   "",
		"a/main.seq": block("sequence", "main") + block("helper", "own"),
		"a/lib.seq":  block("helper", "own") + block("helper", "near") + block("helper", `"with \"quotes\""`),
		"b/lib.seq":  block("helper", "near") + block("helper", "far") + block("helper", "twice"),
		"c/lib.seq":  block("helper", "twice"),
		"d/seq.toml": "", "d/lib.seq": block("helper", "apart"),
	})
	main := mustSelect(t, l, "a/main.seq").Files[0].IR
	for name, want := range map[string][]string{
		"own": {"a/main.seq"}, "near": {"a/lib.seq"}, "far": {"b/lib.seq"}, `with "quotes"`: {"a/lib.seq"},
		"twice": {"b/lib.seq", "c/lib.seq"}, "apart": nil, "FAR": nil, "lib": nil,
	} {
		var got []*File
		for _, sequence := range l.Candidates(main, name) {
			got = append(got, l.FileOf(sequence.File))
		}
		wantEqual(t, want, pathsOf(got))
	}
}

func TestDevharnessFindsByFileNameButNotByPrefix(t *testing.T) {
	l := project(t, map[string]string{
		".devharness/sequences/main.seq":         block("sequence", "main"),
		".devharness/sequences/auth/Sign-In.seq": block("sequence", "Enter"),
		".devharness/config.json": `{"replay": {"maxConditionalDepth": 3}, ` +
			`"clickValidation": {"consoleErrorsFailMode": "warn", "requireDomChanges": true}}`,
	})
	main := mustSelect(t, l, ".devharness/sequences/main.seq").Files[0]
	for name, want := range map[string]bool{"enter": true, "sign-in": true, "AUTH/sign-in.json": true, "sign": false, "ent": false} {
		if got := l.Resolve(main.IR, name) != nil; got != want {
			t.Errorf("%s: found = %v", name, got)
		}
	}
	wantEqual(t, Config{
		Limits: Limits{Depth: 3},
		ClickValidation: ClickValidation{
			ConsoleErrors: "warn", FailedLoads: "warn", Navigation: "error", NoDOMChange: "warn", FailedPosts: "off",
		},
	}, main.Workspace.Config)
}

func TestNeighboursAreReadOnlyWhenNeeded(t *testing.T) {
	l := project(t, map[string]string{
		"alone.seq": block("sequence", "alone", "run own") + block("helper", "own"), "caller.seq": block("sequence", "caller", "run lent"),
		"sub/lib.seq": block("helper", "lent"), "broken.seq": "sequence broken {{{",
	})
	s := mustSelect(t, l, "alone.seq")
	wantEqual(t, nil, lines(l.Check(s, CheckOptions{}).Diagnostics))
	if s.Files[0].Workspace.index != nil {
		t.Error("the folder was searched for a file that needs nothing from it")
	}
	wantEqual(t, nil, lines(l.Check(mustSelect(t, l, "caller.seq"), CheckOptions{}).Diagnostics))
	if l.opened(l.absolute("broken.seq")) != nil {
		t.Error("a file that declares no wanted name was parsed")
	}
}

func TestAHomeFolderIsNotWalked(t *testing.T) {
	l := project(t, map[string]string{
		"a.seq": block("sequence", "a"), "_lib/b.seq": block("helper", "b"), "Documents/c.seq": block("helper", "c"),
	})
	t.Setenv("HOME", l.cwd)
	wantEqual(t, []string{"a", "b"}, l.Names(mustSelect(t, l, "a.seq").Files[0].IR))
}

func TestUnsavedTextStandsForTheFile(t *testing.T) {
	l := project(t, map[string]string{"a.seq": block("sequence", "a", "run b"), "b.seq": block("helper", "b", "run c")})
	l.AddFolder(".")
	a := l.Open("a.seq")
	l.SetText("new.seq", block("helper", "c"))
	wantEqual(t, []string{"a", "b", "c"}, l.Names(a.IR))
	wantEqual(t, []string{l.absolute("b.seq"), a.Path}, pathsOf(l.Callers(l.Open("new.seq"))))
	l.SetText("b.seq", block("helper", "renamed"))
	wantEqual(t, []string{"a", "c", "renamed"}, l.Names(a.IR))
	l.CloseText("b.seq")
	l.CloseText("new.seq")
	wantEqual(t, []string{"a", "b"}, l.Names(a.IR))
	if l.Open("a.seq") != a {
		t.Error("a file that did not change was read again")
	}
}

func TestConfig(t *testing.T) {
	text := "baseUrl = \"http://localhost:3000\"\r\njobs = 4 # it's fine\r\nviewport = {width = 800, height = 600}\r\n" +
		"[timeouts]\r\nstep = \"1m30s\"\r\nexpect = 250\r\n[vars]\r\nuser = \"a\u00a0b\"\r\nsizes = [1, 2.5]\r\n" +
		"[server]\r\ncommand = \"npm start\"\r\ncwd = \"app\"\r\nenv.PORT = 3000\r\n[policy]\r\nreadOnly = true\r\ndenyOrigins = [\"x\"]"
	l := project(t, map[string]string{"seq.toml": string(fileio.Encoding{UTF16: true, BOM: true}.Encode(text))})
	w := l.WorkspaceOf("deep/er/a.seq")
	wantEqual(t, nil, lines(w.Diagnostics))
	wantEqual(t, Config{
		BaseURL: "http://localhost:3000", Jobs: 4, Viewport: Viewport{800, 600},
		Timeouts: Timeouts{Step: 90 * time.Second, Expect: 250 * time.Millisecond},
		Vars:     map[string]any{"user": "a\u00a0b", "sizes": []any{1.0, 2.5}},
		Server:   Server{Command: "npm start", Cwd: l.absolute("app"), Env: map[string]string{"PORT": "3000"}},
		Policy:   Policy{ReadOnly: true, DenyOrigins: []string{"x"}},
	}, w.Config)
}

func TestConfigMistakesHavePlaces(t *testing.T) {
	for text, want := range map[string]string{
		"base_url = 'http://a'":             "seq.toml:1:1: error[unknown-setting]: seq.toml has no key `base_url`; did you mean `baseUrl`?",
		"\n[timeout]\nstep = 1":             "seq.toml:2:2: error[unknown-setting]: seq.toml has no key `timeout`; did you mean `timeouts`?",
		"[timeouts]\n  step = 'soon'":       "seq.toml:2:3: error[invalid-setting]: `timeouts.step` must be a duration",
		"viewport = {width = 0}":            "seq.toml:1:13: error[invalid-setting]: `viewport.width` must be a whole number, 1 or more",
		"baseUrl = 'localhost:3000'":        "must be an http or https address",
		"jobs = 1\njobs = 2":                "seq.toml:2:1: error[invalid-setting]: `jobs` is set twice",
		"jobs = 1\n[timeouts]\nstep = 5s":   "seq.toml:3:9: error[invalid-setting]: seq.toml is not valid TOML",
		"viewport = 3":                      "`viewport` must be a table",
		"[warnings]\nunknown-setting='off'": "only the level of a warning can be changed",
		"# caf\xe9":                         "error[unreadable-file]: cannot read `seq.toml`: the file's encoding",
	} {
		t.Run(want, func(t *testing.T) {
			l := project(t, map[string]string{"seq.toml": text})
			if got := lines(l.Check(mustSelect(t, l), CheckOptions{}).Diagnostics); len(got) != 1 || !strings.Contains(got[0], want) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestABrokenSequenceIsNotPassedOver(t *testing.T) {
	l := project(t, map[string]string{
		"comma.json": `{"name": "comma", "commands": [],,}`, "latin.json": "{\"name\": \"caf\xe9\", \"commands\": []}", "latin.seq": "# caf\xe9",
		"tsconfig.json": `{/* not JSON, and not ours */}`, "data.json": "[\"caf\xe9\"]",
	})
	s := mustSelect(t, l)
	wantEqual(t, []string{"comma.json", "latin.json", "latin.seq"}, pathsOf(s.Files))
	for _, file := range s.Files {
		wantEqual(t, true, diag.HasErrors(file.Diagnostics))
	}
}
