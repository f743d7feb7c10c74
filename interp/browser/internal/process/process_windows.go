package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"seq/interp/browser/internal/cdp"
	"seq/interp/internal/child"
)

// start links to the browser by a WebSocket, since Go cannot hand it a pipe on Windows.
func (p *Process) start(ctx context.Context, profile string) error {
	portFile := filepath.Join(profile, "DevToolsActivePort")
	_ = os.Remove(portFile) // A kept profile may hold the last run's.
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-port=0")
	p.cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := p.spawn(); err != nil {
		return err
	}
	_ = p.dieWithUs() // Without it, only a browser whose parent is killed outright stays behind.
	address, err := p.awaitAddress(ctx, portFile)
	if err == nil {
		p.Transport, err = cdp.Dial(ctx, address, nil)
	}
	if err != nil {
		p.killTree()
		<-p.exited
	}
	return err
}

func (p *Process) awaitAddress(ctx context.Context, portFile string) (string, error) {
	for {
		text, _ := os.ReadFile(portFile) // It is missing until the browser listens.
		if port, path, whole := strings.Cut(string(text), "\n"); whole && path != "" {
			return "ws://127.0.0.1:" + strings.TrimSpace(port) + strings.TrimSpace(path), nil
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-p.exited:
			return "", errors.New("it exited at once: " + strings.Join(p.Output(), "; "))
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// dieWithUs puts the browser in a job whose handle, left open, closes when this process ends.
func (p *Process) dieWithUs() error {
	job, err := child.NewJob()
	if err != nil {
		return err
	}
	return job.Add(p.PID())
}

func (p *Process) killTree() {
	select {
	case <-p.exited:
	default:
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.PID())).Run() != nil {
			_ = p.cmd.Process.Kill() // It fails only if the process has gone already.
		}
	}
}
