package main

import (
	"errors"

	"github.com/spf13/pflag"

	"seq/interp/report"
	"seq/lang/diag"
)

// Report merges the reports of shards.
func (commands) Report() command {
	return command{
		name: "report", args: "merge FILE…", summary: "Merge the JSON reports of a suite's shards",
		details: "Exit status: 0 all passed, 1 a sequence failed or was cancelled, 2 a shard is missing, repeated or from another split.",
		setup: func(flags *pflag.FlagSet) action {
			var reports reportFlags
			reports.declare(flags)
			asJSON := flags.Bool("json", false, "print the merged report on standard output")
			return func(c console, args []string) int {
				if len(args) < 2 || args[0] != "merge" {
					return c.refuse(errors.New("usage: seq report merge FILE… [--report KIND=FILE]"))
				}
				destinations, err := reports.destinations()
				if err != nil {
					return c.refuse(err)
				}
				merged, err := mergeFiles(args[1:])
				if err != nil {
					return c.refuse(err)
				}
				out := c.out
				if *asJSON {
					out = c.err
				}
				(&report.Terminal{Out: out, Style: diag.Style{Color: colourful(out)}}).Summary(merged)
				if err := writeReports(c, merged, destinations, *asJSON); err != nil {
					return c.fail(exitFailed, err)
				}
				if merged.Summary.Failed+merged.Summary.Cancelled > 0 {
					return exitFailed
				}
				return exitOK
			}
		},
	}
}

func mergeFiles(paths []string) (*report.Report, error) {
	shards := make([]*report.Report, len(paths))
	for i, path := range paths {
		var err error
		if shards[i], err = report.Read(path); err != nil {
			return nil, err
		}
	}
	return report.Merge(shards, paths)
}
