package live_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"seq/interp"
	"seq/interp/live"
	"seq/lang/diag"
	"seq/lang/ir"
	"seq/lang/workspace"
	"seq/stdlib"
)

func TestCursorWritesBelowItsLine(t *testing.T) {
	// In each text, @ ends the cursor's line, and `back` is the step that is written.
	for _, marked := range []string{
		"sequence a {@\n  start \"/\"\n\n  back\n  reload\n}\n",
		"sequence a {\n  start \"/\"@\n  back\n}\n",
		"sequence a {\n  if true {\n    reload@\n    back\n  }\n}\n",
		"sequence a {\n  if true {@\n    back\n    reload\n  }\n}\n",
		"sequence a {\n  log [@\n    1,\n  ]\n  back\n  reload\n}\n",
		"sequence a {\n  eval js`@\n1\n`\n  back\n  reload\n}\n",
		"sequence a {\n  reload\n  back\n@\n  # Why.\n  reload\n}\n",
		"sequence a {\n  reload\n  back\n  teardown {\n    reload\n  }\n}@\n",
		"sequence a {\r\n\treload@\r\n\tback\r\n}\r\n",
	} {
		want := strings.Replace(marked, "@", "", 1)
		var kept strings.Builder
		line := 0
		for text := range strings.Lines(marked) {
			if strings.TrimSpace(text) == "back" {
				continue
			}
			kept.WriteString(strings.Replace(text, "@", "", 1))
			if strings.Contains(text, "@") {
				line = strings.Count(kept.String(), "\n")
			}
		}
		path := filepath.Join(t.TempDir(), "a.seq")
		if err := os.WriteFile(path, []byte(kept.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		cursor, err := live.CursorBelow(workspace.NewLoader(stdlib.Schemas()).Open(path).IR, line)
		if err == nil {
			err = cursor.Write(nil, []string{"back"})
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

func TestVariableWithFindsASecretsHolder(t *testing.T) {
	const text = "sequence a {\n  param who = \"Ada\"\n  secret word = \"correct-horse\"\n  log who\n}\n"
	file, _ := ir.Parse(diag.NewSource("a.seq", text), stdlib.Schemas())
	pool := stdlib.NewPool(stdlib.PoolOptions{})
	defer pool.Close()
	options := interp.Options{Tools: stdlib.Toolbox(), Browsers: pool.ForRun(0)}
	run := live.Start(t.Context(), file.Sequences[0], options, live.Plan{Motion: live.Into})
	pause := run.Wait(t.Context()).Pause
	if got := pause.VariableWith("correct-horse") + "," + pause.VariableWith("wrong-horse"); got != "word," {
		t.Errorf("got %s", got)
	}
	run.Cancel()
	run.Result()
}
