// Package seqtest runs sequences from Go tests.
package seqtest

import (
	"context"
	"errors"
	"strings"
	"testing"

	"seq/interp"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/stdlib"
)

// Options says how to run. The zero value runs with the built-in tools and the workspace's settings.
type Options struct {
	// BaseURL is the site to run against, such as that of an httptest.Server.
	BaseURL string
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
	collector := report.NewCollector(cases, nil, false)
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
				t.Error("\n" + record.Error.Describe(diag.Style{}))
			}
		})
	}
}

// Report checks and runs the sequences at a path, and returns their record without judging it.
func Report(t testing.TB, path string, options Options) *report.Report {
	t.Helper()
	runner, cases := prepare(t, path, options)
	collector := report.NewCollector(cases, nil, true)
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
	loader := workspace.NewLoader(tools.Schemas)
	cases, err := plan(loader, path, options)
	if err != nil {
		t.Fatal(err)
	}
	if config := cases[0].Workspace.Config; suite.Serves(config, options.BaseURL) {
		startServer(t, config)
	}
	if options.Pool == nil {
		options.Pool = stdlib.NewPool(stdlib.PoolOptions{})
		t.Cleanup(func() {
			if err := options.Pool.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	runner := &suite.Runner{Tools: tools, Resolver: loader, Browsers: options.Pool.ForRun}
	t.Cleanup(func() { runner.Finish(context.WithoutCancel(t.Context())) })
	return runner, cases
}

func plan(loader *workspace.Loader, path string, options Options) ([]*suite.Case, error) {
	selection, err := loader.Select([]string{path})
	if err != nil {
		return nil, err
	}
	if found := loader.Check(selection, workspace.CheckOptions{}).Diagnostics; diag.HasErrors(found) {
		var text strings.Builder
		err := diag.WriteText(&text, found, diag.Style{})
		return nil, errors.Join(err, errors.New("the check found errors:\n"+text.String()))
	}
	overrides := interp.Settings{BaseURL: options.BaseURL, Output: options.Output, Trace: options.Trace, UpdateScreenshots: options.UpdateScreenshots}
	return suite.Plan(loader, selection, suite.Choice{Vars: options.Vars, Overrides: overrides})
}

func startServer(t testing.TB, config workspace.Config) {
	t.Helper()
	server, err := suite.StartServer(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	if server != nil {
		t.Cleanup(server.Stop)
	}
}
