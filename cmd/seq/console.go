package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"seq/interp/report"
	"seq/interp/suite/batch"
	"seq/lang/diag"
)

// console is a command's standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
	// events is set if an editor follows the runs.
	events *report.Stream
}

// printf writes to standard output. If that is closed, there is nobody to tell.
func (c console) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.out, format, args...) }

// notef writes to standard error.
func (c console) notef(format string, args ...any) { _, _ = fmt.Fprintf(c.err, format, args...) }

// fail reports an error, and returns the status.
func (c console) fail(status int, err error) int {
	if mistakes, ok := errors.AsType[*batch.CheckError](err); ok {
		_ = diag.WriteText(c.err, mistakes.Diagnostics, diag.Style{Color: colourful(c.err)}) // The exit status says it too.
	}
	// An error may quote a page, a file or an app's output.
	c.notef("seq: %s\n", report.Printable(err.Error(), ""))
	return status
}

// close reports what goes wrong in tidying up, which changes no exit status.
func (c console) close(closer io.Closer) {
	if err := closer.Close(); err != nil {
		c.fail(exitOK, err)
	}
}

// refuse reports bad usage.
func (c console) refuse(err error) int { return c.fail(exitUsage, err) }

// terminalWidth returns the columns of the terminal behind a stream, or 0 if there is none that can be drawn on.
func terminalWidth(stream any) int {
	file, ok := stream.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return width
}

// colourful reports whether output to w may use colour.
func colourful(w io.Writer) bool {
	if os.Getenv("NO_COLOR") != "" {
		return false
	}
	forced := os.Getenv("FORCE_COLOR")
	return forced != "" && forced != "0" || terminalWidth(w) > 0
}
