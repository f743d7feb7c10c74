// Package process starts a browser and sees to it that nothing of it is left behind.
package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"seq/interp/browser/internal/cdp"
	"seq/interp/internal/child"
)

// Process is a running browser.
type Process struct {
	// Transport is the DevTools link. The browser exits when it closes.
	Transport cdp.Transport

	cmd     *exec.Cmd
	scratch *scratch
	output  child.Tail
	exited  chan struct{}
	swept   sync.WaitGroup
}

// Start runs a browser on the given profile folder, or on a temporary one if that is "".
func Start(ctx context.Context, executable, profile string, args []string) (*Process, error) {
	scratch, err := newScratch(os.TempDir())
	if err != nil {
		return nil, err
	}
	if profile == "" {
		profile = filepath.Join(scratch.dir, "profile")
	}
	p := &Process{scratch: scratch, output: child.Tail{Size: 4 << 10}, exited: make(chan struct{})}
	p.cmd = exec.Command(executable, append(args, "--user-data-dir="+profile)...) //nolint:noctx // It outlives ctx.
	p.cmd.Stderr = &p.output
	p.cmd.WaitDelay = time.Second
	if err := p.start(ctx, profile); err != nil {
		return nil, errors.Join(err, scratch.remove())
	}
	p.swept.Go(func() { sweep(os.TempDir()) })
	return p, nil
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
