//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// startWith hands the browser its ends of the pipe as descriptors 3 and 4.
func (p *Process) startWith(theirIn, theirOut *os.File) error {
	p.cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	return p.spawnInGroup()
}

// startWatched puts a shell in the browser's group, which kills that group when its input ends, as it does when this process dies.
func (p *Process) startWatched() error {
	if err := p.spawnInGroup(); err != nil {
		return err
	}
	watcher := exec.Command("/bin/sh", "-c", "read line; kill -9 0") //nolint:noctx // It ends with the browser's group.
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: p.PID()}
	_, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		p.killTree()
		<-p.exited
		return fmt.Errorf("it exited at once, or cannot be watched: %w", err)
	}
	go func() { _ = watcher.Wait() }() // It is always killed.
	return nil
}

func (p *Process) spawnInGroup() error {
	// A group of its own keeps Ctrl-C from the browser, which teardown still needs, and lets
	// killTree reach a browser that a wrapper script started.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// A killed Chromium leaves files in TMPDIR. One is a socket, whose path must stay short.
	const roomForSocket = 60
	if runtime.GOOS == "linux" && len(p.scratch.dir) < roomForSocket {
		p.cmd.Env = append(p.cmd.Environ(), "TMPDIR="+p.scratch.dir)
	}
	return p.spawn()
}

func (p *Process) killTree() {
	_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // It fails only if the group has gone already.
}
