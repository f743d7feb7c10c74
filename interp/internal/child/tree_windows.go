package child

import (
	"os/exec"
	"sync"
)

// StartTree starts a command in a job whose processes end when its handle closes, also if we are killed.
// Stopping closes the job, and calls awaitExit.
func StartTree(cmd *exec.Cmd, awaitExit func()) (stop func(), err error) {
	job, err := NewJob()
	if err != nil {
		return nil, err
	}
	err = cmd.Start()
	if err == nil {
		err = job.Add(cmd.Process.Pid)
		if err != nil {
			_ = cmd.Process.Kill()
		}
	}
	if err != nil {
		job.Close()
		return nil, err
	}
	return sync.OnceFunc(func() {
		job.Close()
		awaitExit()
	}), nil
}

// MayHaveSurvivors reports whether a tree whose command has ended may still have a process.
func MayHaveSurvivors(*exec.Cmd) bool { return true }
