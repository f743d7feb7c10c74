package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func succeeds(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command.Args[0], err, output)
	}
	return string(output)
}

func TestEditors(t *testing.T) {
	bin := t.TempDir()
	succeeds(t, exec.CommandContext(t.Context(), "go", "build", "-o", bin, "seq/cmd/seq"))
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}

	t.Run("Neovim", func(t *testing.T) {
		c := &client{TB: t, root: filepath.Join(t.TempDir(), "my examples")}
		for name, text := range exampleFiles(t) {
			c.write(name, text)
		}
		c.write("seq.toml", "")
		nvim := exec.CommandContext(t.Context(), "nvim", "--headless", "--clean", "-n",
			"--cmd", "lua vim.opt.runtimepath:append(vim.env.SEQ_PLUGIN)", "-c", "lua dofile(vim.env.SEQ_SCRIPT)")
		nvim.Dir = c.root
		// Ours comes last, so the plugin must pass over the seq of coreutils.
		nvim.Env = append(os.Environ(), "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+bin,
			"SEQ_PLUGIN="+filepath.Join(here, "editors", "neovim"), "SEQ_SCRIPT="+filepath.Join(here, "testdata", "neovim.lua"),
			"XDG_CACHE_HOME="+t.TempDir(), "XDG_STATE_HOME="+t.TempDir())
		if output := succeeds(t, nvim); !strings.Contains(output, "all went well") || strings.Contains(output, "traceback") {
			t.Error(output)
		}
	})

	t.Run("VS Code", func(t *testing.T) {
		node := exec.CommandContext(t.Context(), "node", "--test", "testdata/vscode.test.mjs", "testdata/vscode_testing.test.mjs")
		node.Env = append(os.Environ(), "SEQ_BIN="+bin)
		succeeds(t, node)
	})
}
