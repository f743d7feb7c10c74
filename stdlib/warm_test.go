package stdlib_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"seq/interp"
	"seq/interp/engine"
	"seq/interp/page/pagetest"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/stdlib"
)

// contextCounter counts the contexts that a browser is asked to make.
type contextCounter struct {
	engine.Transport
	made *atomic.Int32
}

func (c contextCounter) Write(messages ...[]byte) error {
	for _, message := range messages {
		if bytes.Contains(message, []byte("Target.createBrowserContext")) {
			c.made.Add(1)
		}
	}
	return c.Transport.Write(messages...)
}

func TestWhichRunsAreWarm(t *testing.T) {
	var made atomic.Int32
	pool := stdlib.NewPool(stdlib.PoolOptions{Wrap: func(link engine.Transport) engine.Transport { return contextCounter{link, &made} }})
	runner := &batch.Runner{Tools: stdlib.Toolbox(), Pool: pool, Jobs: 1, Display: batch.Display{Out: io.Discard}}
	defer func() { pagetest.Succeed(t, runner.Close()) }()
	address := pagetest.NewSite(t).Page("/", "<title>a</title>")

	// Each finds the browser as the one before has left it.
	for _, each := range []struct {
		name, step string
		cold       bool
		retries    int
		want       int32
	}{
		{name: "the first", step: `expect title == "a"`, want: 1},
		{name: "one after a pass", step: `expect title == "a"`},
		{name: "a cold one", step: `expect title == "a"`, cold: true, want: 1},
		{name: "one that measures", step: "performance.heap", want: 1},
		{name: "a failure and its retry", step: `expect title == "b", timeout: 0`, retries: 1, want: 1},
		{name: "one after a failure", step: `expect title == "a"`, want: 1},
	} {
		path := filepath.Join(t.TempDir(), "a.seq")
		text := strings.Join([]string{"sequence a {", `goto "` + address + `"`, each.step, "}", ""}, "\n")
		pagetest.Succeed(t, os.WriteFile(path, []byte(text), 0o600))
		request := batch.Request{Args: []string{path}, Choice: suite.Choice{
			Retries: &each.retries, Overrides: interp.Settings{Cold: each.cold, Output: t.TempDir()},
		}}
		plan, err := request.Prepare(request.NewLoader(stdlib.Schemas()))
		pagetest.Succeed(t, err)
		result, err := runner.Run(t.Context(), plan)
		pagetest.Succeed(t, err)
		if got := made.Swap(0); got != each.want || result.Report.Summary.HasFailures() != (each.retries > 0) {
			t.Errorf("%s made %d contexts, want %d; %+v", each.name, got, each.want, result.Report.Summary)
		}
	}
}
