package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pkg/browser"
	"github.com/spf13/pflag"

	"seq/interp"
	"seq/interp/report"
	"seq/interp/suite"
	"seq/lang/diag"
	"seq/lang/workspace"
	"seq/stdlib"
)

// newReportCommand shows the last run, or merges the reports of shards.
func newReportCommand() command {
	return command{
		name: "report", args: "open | merge FILE…", summary: "Open the last run's report, or merge the JSON reports of a suite's shards",
		details: "Exit status of merge: 0 all passed, 1 a sequence failed or was cancelled, " +
			"2 a shard is missing, repeated or from another split.",
		setup: func(flags *pflag.FlagSet) action {
			var m mergeFlags
			m.declare(flags)
			output := flags.String("output", "", "the `folder` that the run was given, for open")
			return func(c console, args []string) int {
				if slices.Equal(args, []string{"open"}) {
					return openLastRun(c, *output)
				}
				return m.merge(c, args)
			}
		},
		refused: discardMergedReports,
	}
}

func openLastRun(c console, output string) int {
	space := workspace.NewLoader(stdlib.Schemas()).WorkspaceOf(workspace.ConfigName)
	path, err := report.LastRunAsHTML(suite.SettingsOf(space, interp.Settings{Output: output}).Output)
	if err != nil {
		return c.refuse(err)
	}
	c.printf("%s\n", path)
	if err := browser.OpenFile(path); err != nil {
		return c.fail(exitFailed, fmt.Errorf("no browser could be opened, so open that file yourself: %w", err))
	}
	return exitOK
}

type mergeFlags struct {
	reports reportFlags
	json    bool
}

func (m *mergeFlags) declare(flags *pflag.FlagSet) {
	m.reports.declare(flags)
	flags.BoolVar(&m.json, "json", false, "print the merged report on standard output")
}

func (m *mergeFlags) merge(c console, args []string) int {
	if len(args) < 2 || args[0] != "merge" {
		return c.refuse(errors.New("usage: seq report open, or seq report merge FILE… [--report KIND=FILE]"))
	}
	destinations, err := m.reports.destinations()
	if err == nil {
		err = report.CheckDestinations(destinations)
	}
	if err != nil {
		return c.refuse(err)
	}
	merged, err := mergeFiles(args[1:])
	if err != nil {
		return c.refuse(err)
	}
	out := c.out
	if m.json {
		out = c.err
	}
	(&report.Terminal{Out: out, Style: diag.Style{Color: colourful(out)}}).Summary(merged)
	err = merged.WriteAll(destinations)
	if m.json {
		err = errors.Join(err, report.WriteJSON(c.out, merged))
	}
	if err != nil {
		return c.fail(exitFailed, err)
	}
	if merged.Summary.HasFailures() || merged.Summary.Cancelled > 0 {
		return exitFailed
	}
	return exitOK
}

// discardMergedReports removes the reports of an earlier merge, but none that was to be merged.
func discardMergedReports(args []string) error {
	var m mergeFlags
	args = parseLeniently(args, m.declare)
	destinations, _ := m.reports.destinations()
	var errs []error
	for _, destination := range destinations {
		isInput := slices.ContainsFunc(args, func(path string) bool { return sameFile(path, destination.Path) })
		if slices.Contains(args, "merge") && !isInput {
			errs = append(errs, destination.Discard())
		}
	}
	return errors.Join(errs...)
}

func mergeFiles(paths []string) (*report.Report, error) {
	shards := make([]*report.Report, len(paths))
	for i, path := range paths {
		shard, err := report.Read(path)
		if err != nil {
			return nil, err
		}
		shards[i] = shard
	}
	return report.Merge(shards, paths)
}
