package process

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"

	"seq/interp/internal/child"
)

// startWith lets the browser inherit its ends of the pipe, and names their handles on its command line.
func (p *Process) startWith(theirIn, theirOut *os.File) error {
	in, out := syscall.Handle(theirIn.Fd()), syscall.Handle(theirOut.Fd())
	handles := []syscall.Handle{in, out}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	p.cmd.Args = append(p.cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in, out))
	p.cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP, AdditionalInheritedHandles: handles}
	if err := p.spawn(); err != nil {
		return err
	}
	_ = p.dieWithUs() // Without it, the end of the pipe still ends a browser that is not frozen.
	return nil
}

// startWatched starts a browser that only its job ends, should this process die.
func (p *Process) startWatched() error {
	p.cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := p.spawn(); err != nil {
		return err
	}
	err := p.dieWithUs()
	if err != nil {
		p.killTree()
		<-p.exited
	}
	return err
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
