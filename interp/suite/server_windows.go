package suite

import (
	"os/exec"
	"sync"
	"syscall"

	"seq/interp/internal/child"
)

func shellCommand(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	// cmd.exe has quoting rules of its own, so the line goes as typed.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}

// startTree starts a command in a job whose processes end when its handle closes, also if we are killed.
func startTree(cmd *exec.Cmd, exited <-chan struct{}) (stop func(), err error) {
	job, err := child.NewJob()
	if err != nil {
		return nil, err
	}
	if err = cmd.Start(); err == nil {
		if err = job.Add(cmd.Process.Pid); err != nil {
			_ = cmd.Process.Kill()
		}
	}
	if err != nil {
		job.Close()
		return nil, err
	}
	return sync.OnceFunc(func() {
		job.Close()
		awaitExit(exited)
	}), nil
}
