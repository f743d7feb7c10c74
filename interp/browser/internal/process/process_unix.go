//go:build unix

package process

import (
	"context"
	"errors"
	"os"
	"runtime"
	"syscall"

	"seq/interp/browser/internal/cdp"
)

// start links to the browser by a pipe, which also ends it should this process be killed.
func (p *Process) start(context.Context, string) error {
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

	p.Transport = cdp.Pipe(ourIn, ourOut)
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-pipe")
	p.cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	// A group of its own keeps Ctrl-C from the browser, which teardown still needs, and lets
	// killTree reach a browser that a wrapper script started.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// A killed Chromium leaves files in TMPDIR. One is a socket, whose path must stay short.
	const roomForSocket = 60
	if runtime.GOOS == "linux" && len(p.scratch.dir) < roomForSocket {
		p.cmd.Env = append(os.Environ(), "TMPDIR="+p.scratch.dir)
	}
	if err := p.spawn(); err != nil {
		return errors.Join(err, p.Transport.Close())
	}
	return nil
}

func (p *Process) killTree() {
	_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // It fails only if the group has gone already.
}
