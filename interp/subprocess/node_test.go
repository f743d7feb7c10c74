package subprocess_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"seq/interp/fault"
	"seq/interp/subprocess"
	"seq/interp/value"
)

// TestNode evaluates the cases at the head of each archive, in one process, beside the archive's files.
// A case is a line of code, and then `= JSON` for its value or `! TEXT` for a part of its failure.
func TestNode(t *testing.T) {
	archives, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			// A space and an accent, which a file's URL escapes.
			folder := filepath.Join(t.TempDir(), "my projèct")
			if err == nil {
				err = txtar.Write(archive, folder)
			}
			if err != nil {
				t.Fatal(err)
			}
			node, code := startNode(t, folder), ""
			for line := range strings.Lines(string(archive.Comment)) {
				line = strings.TrimSpace(line)
				if !strings.HasPrefix(line, "= ") && !strings.HasPrefix(line, "! ") {
					code = line
					continue
				}
				got := outcomeOf(node.Eval(t.Context(), codeIn(folder, code)))
				if got != line && (line[0] != '!' || got[0] != '!' || !strings.Contains(got, line[2:])) {
					t.Errorf("%s\n got %s\nwant %s", code, got, line)
				}
			}
		})
	}
}

func startNode(t *testing.T, folder string) *subprocess.Node {
	t.Helper()
	node, err := subprocess.StartNode(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(node.Close)
	return node
}

func codeIn(folder, code string) subprocess.Code {
	return subprocess.Code{Script: value.Script{Code: code}, File: filepath.Join(folder, "a.seq"), Line: 7}
}

func outcomeOf(evaluated subprocess.Evaluated, err error) string {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return "! " + failure.Error() + " | " + strings.Join(failure.Found, " | ") + " | " + evaluated.Output
	}
	return "= " + string(value.JSON(evaluated.Value))
}

func TestOutputComesWithItsCall(t *testing.T) {
	folder := t.TempDir()
	node := startNode(t, folder)
	for code, want := range map[string]string{
		`console.log("out"); console.error("err")`: "out\nerr\n",
		`1`: "",
		`require("child_process").execSync("echo child", {stdio: "inherit"})`: "child\n",
		`process.stdout.write("x".repeat(300000))`:                            strings.Repeat("x", 300000),
	} {
		if evaluated, err := node.Eval(t.Context(), codeIn(folder, code)); err != nil || evaluated.Output != want {
			t.Errorf("%s printed %.40q, %v", code, evaluated.Output, err)
		}
	}
}

func TestClosingRunsExitHandlers(t *testing.T) {
	folder := t.TempDir()
	node := startNode(t, folder)
	code := `setInterval(() => {}, 1000); void process.on("exit", () => require("fs").writeFileSync("bye", ""))`
	if _, err := node.Eval(t.Context(), codeIn(folder, code)); err != nil {
		t.Fatal(err)
	}
	node.Close()
	if _, err := os.Stat(filepath.Join(folder, "bye")); err != nil {
		t.Error(err)
	}
}
