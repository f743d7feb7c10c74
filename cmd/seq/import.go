package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"seq/interp/subprocess"
	"seq/lang/convert"
	"seq/lang/convert/playwright"
	"seq/lang/diag"
	"seq/stdlib"
)

// newImportCommand converts other notations to .seq.
func newImportCommand() command {
	return command{
		name: "import", args: "PATH…", summary: "Convert JSON sequences, Playwright tests or Chrome recordings to .seq",
		details: "It takes along what the files call and the data that they name, and keeps the layout of their folders.\n" +
			"A Playwright config among the paths is used in place of the nearest one.",
		setup: func(flags *pflag.FlagSet) action {
			target := destinationFlags(flags)
			verify := flags.Bool("verify", false, "run the Playwright tests and their import, and list those whose verdicts differ")
			return func(c console, paths []string) int {
				var plan *convert.Plan
				status := target.convert(c, paths, func() (_ *convert.Plan, err error) {
					plan, err = convert.Import(paths, target.out, stdlib.Schemas())
					if err == nil && *verify && plan.Specs == nil {
						err = errors.New("--verify is for Playwright tests, and there are none here")
					}
					return plan, err
				})
				if status != exitOK || plan.Specs == nil {
					return status
				}
				printWholeTests(c, plan.Specs)
				if *verify {
					return verifyImport(c, plan.Specs, target.out)
				}
				return exitOK
			}
		},
	}
}

func printWholeTests(c console, specs *playwright.Imported) {
	whole := 0
	for _, t := range specs.Tests {
		if t.Whole {
			whole++
		}
	}
	c.printf("%d of %d tests have no `fail` step for a missed statement\n", whole, len(specs.Tests))
	if len(specs.Misses) > 0 {
		worst := specs.Misses[0]
		cost := diag.Count(worst.Tests, "test")
		c.printf("%s:%d costs the most, %s: %s\n", diag.Printable(worst.Path), worst.Line, cost, diag.Printable(worst.Why))
	}
}

// verifyImport runs the originals under the project's own Playwright, and then the import.
func verifyImport(c console, specs *playwright.Imported, out string) int {
	c.notef("running the originals under Playwright\n")
	ctx, stop := interruptible(c)
	reports, err := runOriginals(ctx, specs)
	cancelled := ctx.Err() != nil
	stop()
	if cancelled {
		return exitCancelled
	} else if err != nil {
		return c.refuse(err)
	}
	c.notef("running the import\n")
	var document bytes.Buffer
	if status := run([]string{"run", out, "--json"}, console{in: c.in, out: &document, err: c.err}); status > exitFailed {
		return status
	}
	verdicts, err := verdictsIn(document.Bytes())
	if err != nil {
		return c.refuse(err)
	}
	return printDifferences(c, playwright.Compare(specs.Tests, reports, func(name string, row int) playwright.Verdict {
		if verdict, ran := verdicts[runOf{name, row}]; ran {
			return verdict
		}
		return playwright.Verdict{Status: "failed", Why: "it did not run"}
	}))
}

func runOriginals(ctx context.Context, specs *playwright.Imported) (reports []*playwright.Report, err error) {
	originals, err := playwright.Originals(specs.Tests)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "seq-verify-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	for i, original := range originals {
		path := filepath.Join(folder, fmt.Sprint(i, ".json"))
		outcome, err := subprocess.Run(ctx, subprocess.Command{
			// Playwright empties its output folder, which may hold the results of the user's last run.
			Args:   slices.Concat([]string{"node"}, original.Args, []string{"--output=" + filepath.Join(folder, "results")}),
			Folder: original.Folder,
			Env:    []string{"PLAYWRIGHT_JSON_OUTPUT_NAME=" + path, "PLAYWRIGHT_JSON_OUTPUT_FILE=" + path},
			// Only Playwright knows its webServer's processes, and it stops them only on an interrupt.
			TidyTime: time.Minute,
		})
		if err != nil {
			return nil, err
		}
		if outcome.Stop != nil {
			outcome.Stop()
		}
		report, err := playwright.ReadReport(path)
		if err != nil {
			return nil, fmt.Errorf("%w\n%s", err, strings.Join(subprocess.LastLines(outcome.Stderr), "\n"))
		}
		reports = append(reports, report)
	}
	return reports, nil
}

// runOf is a sequence, and its row of examples.
type runOf struct {
	name string
	row  int
}

// verdictsIn reads what `seq run --json` prints.
func verdictsIn(document []byte) (map[runOf]playwright.Verdict, error) {
	var results struct {
		Sequences []struct {
			Name, Status string
			Example      int
			Error        struct{ Message string }
		}
	}
	if json.Unmarshal(document, &results) != nil {
		return nil, errors.New("the import did not run")
	}
	verdicts := map[runOf]playwright.Verdict{}
	for _, result := range results.Sequences {
		why, _, _ := strings.Cut(result.Error.Message, "\n")
		verdicts[runOf{result.Name, result.Example}] = playwright.Verdict{Status: result.Status, Why: why}
	}
	return verdicts, nil
}

func printDifferences(c console, all []playwright.Comparison) int {
	same, pass, stillPass := 0, 0, 0
	for _, test := range all {
		if test.Playwright.Status == "passed" {
			pass++
		}
		if test.Playwright.Status == test.Seq.Status {
			same++
			if test.Seq.Status == "passed" {
				stillPass++
			}
			continue
		}
		c.printf("\n%s:%d: %s\n", diag.Printable(test.File), test.Line, diag.Printable(test.Title))
		c.printf("  Playwright: %s\n  seq:        %s\n", spellVerdict(test.Playwright), spellVerdict(test.Seq))
	}
	c.printf("\n%d of %d tests have the same verdict. Of the %d that pass under Playwright, %d pass under seq.\n",
		same, len(all), pass, stillPass)
	if same < len(all) || len(all) == 0 {
		return exitFailed
	}
	return exitOK
}

func spellVerdict(verdict playwright.Verdict) string {
	if verdict.Why == "" {
		return verdict.Status
	}
	return verdict.Status + ": " + diag.Printable(verdict.Why)
}
