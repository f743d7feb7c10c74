package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/pflag"

	"seq/lang/diag"
	"seq/lang/fileio"
	"seq/lang/syntax"
	"seq/lang/workspace"
)

// newFmtCommand rewrites files in the one style.
func newFmtCommand() command {
	return command{
		name: "fmt", args: "[PATH…]", summary: "Rewrite .seq files in the one style",
		details: "With no path it formats the current folder; with `-` it reads standard input and writes standard output.\n" +
			"A file keeps its encoding and its line ends. One with syntax errors is reported and left as it is.",
		setup: func(flags *pflag.FlagSet) action {
			var f formatting
			flags.BoolVar(&f.check, "check", false, "change nothing; list the files that would change, and exit 1 if any would")
			flags.BoolVar(&f.diff, "diff", false, "change nothing; print what would change, and exit 1 if anything would")
			return func(c console, paths []string) int {
				f.console = c
				return f.all(paths)
			}
		},
	}
}

type formatting struct {
	console
	check, diff bool
}

func (f formatting) all(paths []string) int {
	if slices.Contains(paths, "-") {
		if len(paths) > 1 {
			return f.refuse(errors.New("`-` reads standard input, so no other path can be given"))
		}
		return f.stream()
	}
	files, err := workspace.Find(paths, ".seq")
	if err != nil {
		return f.refuse(err)
	}
	for _, path := range files {
		if !strings.EqualFold(filepath.Ext(path), ".seq") {
			return f.refuse(fmt.Errorf("%s is not a .seq file; to format it all the same, use `seq fmt - < FILE`", path))
		}
	}
	status := exitOK
	for _, path := range files {
		status = max(status, f.file(path))
	}
	return status
}

func (f formatting) stream() int {
	src, encoding, err := fileio.ReadFrom("<stdin>", f.in)
	if err != nil {
		return f.fail(exitFailed, err)
	}
	return f.format(src, func(text string) error {
		_, err := f.out.Write(encoding.Encode(text))
		return err
	})
}

func (f formatting) file(path string) int {
	src, encoding, err := fileio.ReadSource(path)
	if err != nil {
		return f.fail(exitFailed, err)
	}
	return f.format(src, func(text string) error {
		if text == src.Text {
			return nil
		}
		if err := fileio.WriteAtomic(path, encoding.Encode(text)); err != nil {
			return err
		}
		f.printf("%s\n", diag.Printable(path))
		return nil
	})
}

// format hands the formatted text to save, unless the flags only ask what would change.
func (f formatting) format(src *diag.Source, save func(text string) error) int {
	text, mistakes := syntax.Format(src)
	switch {
	case len(mistakes) > 0:
		_ = diag.WriteText(f.err, mistakes, diag.Style{Color: colourful(f.err)}) // There is nowhere else to say it.
		return f.fail(exitFailed, fmt.Errorf("%s has syntax errors, so it is left as it is", diag.Printable(src.Path)))
	case !f.check && !f.diff:
		if err := save(text); err != nil {
			return f.fail(exitFailed, err)
		}
		return exitOK
	case text == src.Text:
		return exitOK
	case f.diff:
		name := filepath.ToSlash(src.Path)
		f.printf("%s", diff.Diff(name+".orig", []byte(src.Text), name, []byte(text)))
	default:
		f.printf("%s\n", diag.Printable(src.Path))
	}
	return exitFailed
}
