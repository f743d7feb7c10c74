// Package seqtest runs sequences from Go tests.
package seqtest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"seq/interp"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/interp/suite/batch"
	"seq/lang/diag"
	"seq/lang/schema"
	"seq/stdlib"
)

// Options says how to run. The zero value runs with the built-in tools and the workspace's settings.
type Options struct {
	// BaseURL is the site to run against, such as that of an httptest.Server.
	BaseURL string
	// Env names an environment of seq.toml, as --env does.
	Env string
	// Engine is "chromium" or "firefox", as --engine takes it. Tests that run side by side cannot share a Pool's Firefox.
	Engine string
	// Vars sets params, as --var does.
	Vars map[string]string
	// Tools are added to the built-in ones.
	Tools []interp.Tool
	// Output is the folder for screenshots; by default the test's ArtifactDir.
	Output string
	// Trace keeps a picture of every step in a Report.
	Trace bool
	// UpdateScreenshots writes baselines, as --update-screenshots does.
	UpdateScreenshots bool
	// Pool supplies the browsers; by default one is launched for the call.
	Pool *stdlib.Pool
}

// Run checks the sequences at a path, and runs each as a subtest, so that `go test -run` chooses among them.
func Run(t *testing.T, path string, options Options) {
	t.Helper()
	runner, cases := prepare(t, path, options)
	collector := report.NewCollector(nil, false)
	runner.Listener = func(event suite.Event) {
		if event.Outcome != nil && event.Outcome.FailsSuite {
			t.Error("\n" + collector.Add(event.Outcome).DescribeFailures(diag.Style{}))
		}
	}
	for _, c := range cases {
		t.Run(c.Title(), func(t *testing.T) {
			record := collector.Add(runner.RunCase(t.Context(), c))
			if notes := record.Notes(diag.Style{}); notes != "" {
				t.Log(notes)
			}
			switch {
			case record.Status == interp.Skipped:
				t.Skip(record.SkipReason)
			case record.Error != nil:
				t.Error("\n" + record.DescribeFailures(diag.Style{}))
			}
		})
	}
}

// Report checks and runs the sequences at a path, and returns their record without judging it.
func Report(t testing.TB, path string, options Options) *report.Report {
	t.Helper()
	runner, cases := prepare(t, path, options)
	collector := report.NewCollector(nil, true)
	runner.Listener = func(event suite.Event) {
		if event.Outcome != nil {
			collector.Add(event.Outcome)
		}
	}
	runner.Run(t.Context(), cases)
	return collector.Finish()
}

func prepare(t testing.TB, path string, options Options) (*suite.Runner, []*suite.Case) {
	t.Helper()
	tools, err := interp.NewToolbox(append(stdlib.Tools(), options.Tools...)...)
	if err != nil {
		t.Fatal(err)
	}
	if options.Output == "" {
		options.Output = t.ArtifactDir()
	}
	plan, err := prepareCases(tools.Schemas, path, options)
	if err != nil {
		t.Fatal(err)
	}
	servers := &suite.Servers{}
	t.Cleanup(servers.Stop)
	if err := servers.StartFor(t.Context(), plan.Cases); err != nil {
		t.Fatal(err)
	}
	if options.Pool == nil {
		options.Pool = stdlib.NewPool(stdlib.PoolOptions{})
		t.Cleanup(func() {
			if err := options.Pool.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	runner := &suite.Runner{Tools: tools, Resolver: plan.Loader, Browsers: options.Pool.ForRun}
	t.Cleanup(func() { runner.Finish(context.WithoutCancel(t.Context())) })
	return runner, plan.Cases
}

func prepareCases(registry *schema.Registry, path string, options Options) (*batch.Plan, error) {
	request := batch.Request{Args: []string{path}, Environment: options.Env}
	request.Choice.Vars = options.Vars
	request.Choice.Overrides = interp.Settings{
		BaseURL: options.BaseURL, Output: options.Output, Trace: options.Trace, UpdateScreenshots: options.UpdateScreenshots,
		Engine: options.Engine,
	}
	plan, err := request.Prepare(request.NewLoader(registry))
	if mistakes, ok := errors.AsType[*batch.CheckError](err); ok {
		var text strings.Builder
		_ = diag.WriteText(&text, mistakes.Diagnostics, diag.Style{}) // A builder takes anything.
		return nil, fmt.Errorf("%w:\n%s", err, text.String())
	}
	return plan, err
}
