package stdlib_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"seq/stdlib"
	"seq/stdlib/seqtest"
)

// TestTodoMVC runs one sequence on other people's apps. SEQ_TODOMVC names others, with commas between.
func TestTodoMVC(t *testing.T) {
	const folder = "../.ci/node_modules/todomvc"
	if _, err := os.Stat(folder); err != nil {
		t.Fatalf("run `npm ci` in .ci: %v", err)
	}
	apps := []string{
		"react", "vue", "angularjs", "emberjs", "backbone", "knockoutjs",
		"backbone_require", "angularjs_require", // They get their code after the load event.
		"closure", // It ticks on the release, and draws the list anew.
	}
	if chosen := os.Getenv("SEQ_TODOMVC"); chosen != "" {
		apps = strings.Split(chosen, ",")
	}
	server, pool := httptest.NewServer(http.FileServer(http.Dir(folder))), stdlib.NewPool(stdlib.PoolOptions{})
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
		server.Close()
	})
	for _, app := range apps {
		for name, keys := range map[string]bool{"type": true, "fill": false} {
			t.Run(app+" by "+name, func(t *testing.T) {
				vars := map[string]string{"app": app, "keys": strconv.FormatBool(keys)}
				seqtest.Run(t, "../testdata/todomvc/todos.seq", seqtest.Options{BaseURL: server.URL, Pool: pool, Vars: vars})
			})
		}
	}
}
