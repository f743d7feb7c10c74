package workspace

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Every file that git would add must be found.
func TestGitignoreIsReadAsGitReadsIt(t *testing.T) {
	patterns := []string{"a", "a/", "a/*", "a/**", "/b", "b/", "**/c", "a/b", "a/*/c", "*", "*/", "[ab]", "b/**/c", "x.seq", "c/*"}
	folders := []string{".", "a", "b", "c", "a/b", "a/c", "a/b/c", "b/a/c"}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		files := map[string]string{}
		for _, folder := range folders {
			files[folder+"/x.seq"] = ""
		}
		for range 1 + random.IntN(5) {
			name := []string{".gitignore", ".gitignore", "a/.gitignore"}[random.IntN(3)]
			files[name] += []string{"", "", "!"}[random.IntN(3)] + patterns[random.IntN(len(patterns))] + "\n"
		}
		t.Run("", func(t *testing.T) {
			project(t, files)
			listed, err := exec.Command("sh", "-c", "git init -q && git ls-files --others --exclude-per-directory=.gitignore '*.seq'").Output()
			if err != nil {
				t.Fatal(err)
			}
			found, err := Find(nil, ".seq")
			if err != nil {
				t.Fatal(err)
			}
			for _, path := range strings.Fields(string(listed)) {
				if !slices.Contains(found, filepath.FromSlash(path)) {
					t.Errorf("%s is dropped under %q and %q", path, files[".gitignore"], files["a/.gitignore"])
				}
			}
		})
	}
}

func TestOnlyFoldersHideSequences(t *testing.T) {
	l := project(t, map[string]string{
		".git/HEAD": "", ".gitignore": "e2e/*\n!smoke/\n*.seq\nout/*\n",
		"e2e/x.seq": "", "e2e/old/x.seq": "", "e2e/smoke/a.seq": "", "out/b.seq": "", "__tests__/c.seq": block("sequence", "c"),
	})
	all := mustSelect(t, l)
	wantEqual(t, []string{"__tests__/c.seq", "e2e/smoke/a.seq"}, pathsOf(all.Files))
	wantEqual(t, 1, len(all.Sequences()))
	wantEqual(t, []string{"out/b.seq"}, pathsOf(mustSelect(t, l, "out").Files))
}
