package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// console is a command's standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// printf writes to standard output. If that is closed, there is nobody to tell.
func (c console) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.out, format, args...) }

// notef writes to standard error.
func (c console) notef(format string, args ...any) { _, _ = fmt.Fprintf(c.err, format, args...) }

// fail reports an error, and returns the status.
func (c console) fail(status int, err error) int {
	c.notef("seq: %v\n", err)
	return status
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
