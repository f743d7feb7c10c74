//go:build unix

package process

import (
	"os"
	"runtime"
	"syscall"
)

// startWith hands the browser its ends of the pipe as descriptors 3 and 4.
func (p *Process) startWith(theirIn, theirOut *os.File) error {
	p.cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	// A group of its own keeps Ctrl-C from the browser, which teardown still needs, and lets
	// killTree reach a browser that a wrapper script started.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// A killed Chromium leaves files in TMPDIR. One is a socket, whose path must stay short.
	const roomForSocket = 60
	if runtime.GOOS == "linux" && len(p.scratch.dir) < roomForSocket {
		p.cmd.Env = append(os.Environ(), "TMPDIR="+p.scratch.dir)
	}
	return p.spawn()
}

func (p *Process) killTree() {
	_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // It fails only if the group has gone already.
}
