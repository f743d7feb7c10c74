//go:build unix

package child

import (
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

// StartTree starts a command in a process group of its own, and returns how to end that group.
// Stopping asks first, calls awaitExit to give the command time, and then kills.
func StartTree(cmd *exec.Cmd, awaitExit func()) (stop func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	group := cmd.Process.Pid
	// The watchdog kills the group when its input closes, which it also does if we are killed.
	watchdog := exec.Command("/bin/sh", "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(group))
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err != nil {
		_ = syscall.Kill(-group, syscall.SIGKILL)
		return nil, err
	}
	return sync.OnceFunc(func() {
		// Each of these fails only when the group has ended already.
		_ = syscall.Kill(-group, syscall.SIGTERM)
		awaitExit()
		_ = input.Close()
		_ = watchdog.Wait()
		awaitExit()
	}), nil
}

// MayHaveSurvivors reports whether a tree whose command has ended may still have a process.
func MayHaveSurvivors(cmd *exec.Cmd) bool { return syscall.Kill(-cmd.Process.Pid, 0) == nil }
