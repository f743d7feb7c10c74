package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"seq/interp/fault"
	"seq/lang/convert/devharness"
	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/ir"
	"seq/lang/workspace"
	"seq/stdlib"
)

// fixRounds bounds --fix, where one fix may uncover the next mistake on its line.
const fixRounds = 10

var checkFormats = []string{"text", "json", "github", "sarif"}

type checkFlags struct {
	format, target, stdinName string
	fix, denyWarnings         bool
}

// newCheckCommand finds mistakes without a browser.
func newCheckCommand() command {
	return command{
		name: "check", args: "[PATH…]", summary: "Find mistakes, without a browser",
		details: "It reports on the files, and on what they call. With no path it checks the current folder; `-` reads standard input.\n" +
			"The exit status is 1 if there is an error. `seq doc CODE` explains a diagnostic.",
		setup: func(flags *pflag.FlagSet) action {
			var f checkFlags
			flags.StringVar(&f.format, "format", "text", "`KIND` of output: "+strings.Join(checkFormats, ", "))
			flags.BoolVar(&f.fix, "fix", false, "make the fixes that are certain; for standard input, print the fixed text")
			flags.BoolVar(&f.denyWarnings, "deny-warnings", false, "exit with 1 for a warning too")
			flags.StringVar(&f.target, "target", "", "also report what that other `runner` of JSON sequences cannot run")
			flags.StringVar(&f.stdinName, "stdin-name", "stdin.seq", "the `PATH` that standard input stands for")
			return f.run
		},
	}
}

func checkFormat(format string) error {
	if slices.Contains(checkFormats, format) {
		return nil
	}
	return fmt.Errorf("--format is one of %s, not `%s`%s", strings.Join(checkFormats, ", "), format, diag.DidYouMean(format, checkFormats))
}

func writeDiagnostics(out io.Writer, format string, list []diag.Diagnostic) error {
	switch format {
	case "json":
		return diag.WriteJSON(out, list)
	case "github":
		return diag.WriteGitHub(out, list)
	case "sarif":
		return diag.WriteSARIF(out, list, release, slices.Concat(workspace.Explanations(), fault.Explanations()))
	}
	return diag.WriteText(out, list, diag.Style{Color: colourful(out)})
}

func (f *checkFlags) validate(paths []string) error {
	if err := checkFormat(f.format); err != nil {
		return err
	}
	switch {
	case f.target != "" && f.target != "devharness":
		return fmt.Errorf("the only --target is devharness, not `%s`", f.target)
	case len(paths) > 1 && slices.Contains(paths, "-"):
		return errors.New("`-` cannot be checked together with other paths")
	}
	return nil
}

func (f *checkFlags) options(resolver ir.Resolver) workspace.CheckOptions {
	if f.target == "" {
		return workspace.CheckOptions{}
	}
	return workspace.CheckOptions{Extra: func(s *ir.Sequence) []diag.Diagnostic { return devharness.Gaps(s, resolver, stdlib.Schemas()) }}
}

// checkJob is one use of `seq check`.
type checkJob struct {
	*checkFlags
	console
	paths     []string
	loader    *workspace.Loader
	selection *workspace.Selection
	report    *workspace.Report
	fixed     int
}

func (f *checkFlags) run(c console, paths []string) int {
	if err := f.validate(paths); err != nil {
		return c.refuse(err)
	}
	// Nearly all that a check allocates is garbage from parsing, and the process is short-lived.
	debug.SetGCPercent(250)
	job := &checkJob{checkFlags: f, console: c, paths: paths, loader: workspace.NewLoader(stdlib.Schemas())}
	if err := job.check(); err != nil {
		return c.refuse(err)
	}
	if len(job.selection.Files) == 0 && len(job.report.Diagnostics) == 0 {
		return c.refuse(fmt.Errorf("there is no .seq or JSON sequence file in %s", cmp.Or(strings.Join(paths, ", "), "this folder")))
	}
	if f.fix {
		if err := job.fixAll(); err != nil {
			return c.fail(exitFailed, err)
		}
	}
	if err := job.print(); err != nil {
		return c.fail(exitFailed, err)
	}
	if list := job.report.Diagnostics; diag.HasErrors(list) || f.denyWarnings && len(list) > 0 {
		return exitFailed
	}
	return exitOK
}

func (j *checkJob) fromStdin() bool { return slices.Equal(j.paths, []string{"-"}) }

func (j *checkJob) check() (err error) {
	switch {
	case !j.fromStdin():
		j.selection, err = j.loader.Select(j.paths)
	case j.selection == nil:
		j.selection, err = j.loader.SelectStdin(j.stdinName, j.in)
	default:
		j.selection = workspace.SelectionOf(j.loader.Open(j.stdinName))
	}
	if err == nil {
		j.report = j.loader.Check(j.selection, j.options(j.loader))
	}
	// A file with errors may have lost the very names that the settings speak of.
	if err == nil && !j.fromStdin() && !diag.HasErrors(j.report.Diagnostics) {
		j.report.Diagnostics = append(j.report.Diagnostics, j.selection.CheckSettings()...)
	}
	return err
}

// fixAll changes the selected files only, each once and in its own encoding, when no round finds more to fix.
func (j *checkJob) fixAll() error {
	encodings, changed := map[string]fileio.Encoding{}, map[string]bool{}
	for _, file := range j.selection.Files {
		encodings[file.Path] = file.Encoding
	}
	for round := 0; round < fixRounds && j.fixOnce(changed); round++ {
		if err := j.check(); err != nil {
			return err
		}
	}
	var failures []error
	for _, file := range j.selection.Files {
		if data := encodings[file.Path].Encode(file.Source.Text); j.fromStdin() {
			j.printf("%s", data)
			j.out = j.err
		} else if changed[file.Path] {
			failures = append(failures, fileio.WriteAtomic(file.Source.Path, data))
		}
	}
	return errors.Join(failures...)
}

func (j *checkJob) fixOnce(changed map[string]bool) bool {
	fixable := map[*diag.Source][]diag.Diagnostic{}
	for _, d := range j.report.Diagnostics {
		fixable[d.Source] = append(fixable[d.Source], d)
	}
	before := j.fixed
	for _, file := range j.selection.Files {
		if text, applied := diag.ApplyFixes(file.Source, fixable[file.Source]); text != file.Source.Text {
			j.loader.SetText(file.Path, text)
			changed[file.Path] = true
			j.fixed += applied
		}
	}
	return j.fixed > before
}

func (j *checkJob) print() error {
	err := writeDiagnostics(j.out, j.format, j.report.Diagnostics)
	if err == nil && j.format == "text" {
		j.printf("%s\n", j.summary())
	}
	return err
}

func (j *checkJob) summary() string {
	counts, fixable := map[diag.Severity]int{}, 0
	for _, d := range j.report.Diagnostics {
		counts[d.Severity]++
		if d.Fix != nil {
			fixable++
		}
	}
	var found []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning} {
		if counts[severity] > 0 {
			found = append(found, diag.Count(counts[severity], string(severity)))
		}
	}
	text := "Checked " + diag.Count(len(j.report.Files), "file") + ": " + cmp.Or(strings.Join(found, " and "), "no problems") + "."
	switch {
	case j.fixed > 0:
		text += " Fixed " + diag.Count(j.fixed, "mistake") + "."
	case fixable > 0 && !j.fix:
		text += fmt.Sprintf(" `seq check --fix` mends %d.", fixable)
	}
	if len(found) > 0 {
		text += " `seq doc " + string(j.report.Diagnostics[0].Code) + "` explains the first."
	}
	return text
}
