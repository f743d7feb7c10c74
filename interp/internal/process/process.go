// Package process starts a browser and sees to it that nothing of it is left behind.
package process

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"seq/interp/internal/child"
)

// Process is a running browser.
type Process struct {
	// From and To are our ends of the browser's pipe. It exits when they close.
	From, To *os.File

	cmd     *exec.Cmd
	scratch *scratch
	output  child.Tail
	exited  chan struct{}
	swept   sync.WaitGroup
}

// Start runs a Chromium on the given profile folder, or on a temporary one if that is "".
func Start(executable, profile string, args []string) (*Process, error) {
	return startIn(executable, profile, func(p *Process, profile string) error {
		if err := setPreferences(profile); err != nil {
			return err
		}
		p.cmd.Args = slices.Concat(p.cmd.Args, args, []string{"--user-data-dir=" + profile})
		return p.start()
	})
}

// StartUnpiped is Start for a browser that takes no pipe. prepare sets up the profile's folder, and the command.
func StartUnpiped(executable, profile string, prepare func(cmd *exec.Cmd, profile string) error) (*Process, error) {
	return startIn(executable, profile, func(p *Process, profile string) error {
		if err := prepare(p.cmd, profile); err != nil {
			return err
		}
		return p.startWatched()
	})
}

func startIn(executable, profile string, start func(p *Process, profile string) error) (*Process, error) {
	scratch, err := newScratch(os.TempDir())
	if err != nil {
		return nil, err
	}
	if profile == "" {
		profile = filepath.Join(scratch.dir, "profile")
	}
	p := &Process{scratch: scratch, output: child.Tail{Size: 4 << 10}, exited: make(chan struct{})}
	p.cmd = exec.Command(executable) //nolint:noctx // Kill ends it.
	p.cmd.Stderr = &p.output
	p.cmd.WaitDelay = time.Second
	if err := start(p, profile); err != nil {
		return nil, errors.Join(err, scratch.remove())
	}
	p.swept.Go(func() { sweep(os.TempDir()) })
	return p, nil
}

// setPreferences has a new profile download a PDF, as the headless shell does, rather than show it in a viewer that no step can read.
func setPreferences(profile string) error {
	folder := filepath.Join(profile, "Default")
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "Preferences"), []byte(`{"plugins": {"always_open_pdf_externally": true}}`), 0o600)
}

// start links to the browser by a pipe, which also ends it should this process be killed.
func (p *Process) start() error {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, ourOut.Close())
	}
	defer theirOut.Close()

	p.From, p.To = ourIn, ourOut
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-pipe")
	if err := p.startWith(theirIn, theirOut); err != nil {
		return errors.Join(err, ourIn.Close(), ourOut.Close())
	}
	return nil
}

// spawn starts the command and notes when it exits.
func (p *Process) spawn() error {
	if err := p.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = p.cmd.Wait() // A killed browser is the usual case.
		close(p.exited)
	}()
	return nil
}

// PID is the id of the process, and on Unix of its group.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Executable is the program that runs.
func (p *Process) Executable() string { return p.cmd.Path }

// Scratch is a temporary folder that goes when the process does.
func (p *Process) Scratch() string { return p.scratch.dir }

// Exited is closed when the browser has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Output returns the last lines that the browser wrote to its standard error.
func (p *Process) Output() []string {
	const most = 5
	lines := strings.FieldsFunc(p.output.String(), func(r rune) bool { return r == '\n' || r == '\r' })
	return lines[max(0, len(lines)-most):]
}

// Kill ends the browser and all its children, and removes its temporary files.
func (p *Process) Kill() error {
	p.killTree()
	<-p.exited
	p.swept.Wait()
	return p.scratch.remove()
}
