package subprocess

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"seq/interp/fault"
	"seq/interp/internal/child"
	"seq/lang/fileio"
)

// Command is a program to run, without a shell.
type Command struct {
	// Args starts with the program: a name on PATH, or a path from Folder.
	Args          []string
	Folder, Stdin string
	// Env holds NAME=VALUE pairs to add to our own.
	Env []string
	// TidyTime, if set, is how long a program that is stopped early gets to tidy up after an interrupt, before it is ended.
	// One that starts processes outside its own group needs that.
	TidyTime time.Duration
}

// Outcome is what a program did.
type Outcome struct {
	// Status is -1 if a signal ended the program. Ending says how it ended, as in "exit status 2".
	Status         int
	Ending         string
	Stdout, Stderr string
	// Stop, if set, ends the processes that the program left in the background.
	Stop func()
}

// Run runs a program to its end. If ctx ends first, so do the program and its children, and the error is ctx's.
// The outcome holds the output so far even with an error.
func Run(ctx context.Context, command Command) (Outcome, error) {
	name := "`" + command.Args[0] + "`"
	stdout, stderr := newOutput(), newOutput()
	cmd, err := command.prepare()
	var p *process
	if err == nil {
		p, err = start(cmd, stdout, stderr)
	}
	if errors.Is(err, exec.ErrNotFound) {
		return Outcome{}, fault.New(fault.ExecFailed, "there is no program %s on PATH", name).
			WithNext(`Give each argument as an item of its own, as in ["npm", "test"], and a program of the project as "./name".`)
	}
	if err != nil {
		return Outcome{}, fault.New(fault.ExecFailed, "cannot start %s: %w", name, fileio.Cause(err))
	}
	var outcome Outcome
	select {
	case <-p.exited:
		outcome.Status, outcome.Ending = cmd.ProcessState.ExitCode(), cmd.ProcessState.String()
		if child.MayHaveSurvivors(cmd) {
			outcome.Stop = p.stop
		}
	case <-stdout.full:
	case <-stderr.full:
	case <-ctx.Done():
		err = ctx.Err()
		p.interrupt(command.TidyTime)
	}
	if outcome.Stop == nil {
		p.stop()
	}
	await(stdout.ended, stderr.ended)
	if stdout.isFull() || stderr.isFull() {
		return Outcome{Stop: outcome.Stop}, tooMuchOutput(name)
	}
	outcome.Stdout, outcome.Stderr = stdout.take(), stderr.take()
	return outcome, err
}

func (c Command) prepare() (*exec.Cmd, error) {
	path, args := filepath.FromSlash(c.Args[0]), c.Args[1:]
	if filepath.Base(path) != path && !filepath.IsAbs(path) {
		path = filepath.Join(c.Folder, path)
	}
	cmd := exec.Command(path, args...)
	cmd.Dir = c.Folder
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin = strings.NewReader(c.Stdin)
	// Windows hands a batch file's arguments to its shell, and no quoting is safe there.
	isBatch := runtime.GOOS == "windows" && slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(cmd.Path)))
	if isBatch && strings.ContainsAny(strings.Join(args, ""), "\"%!&|<>^()\r\n") {
		return nil, errors.New(`it is a batch file, whose arguments cannot hold a line break or any of "%!&|<>^()`)
	}
	return cmd, cmd.Err
}

// LastLines returns the end of an output, for a message. Mask secrets first: the cut may fall inside one.
func LastLines(text string) []string {
	const most = 12
	text = strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\ufffd"))
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	return lines[max(0, len(lines)-most):]
}
