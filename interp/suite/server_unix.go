//go:build unix

package suite

import "os/exec"

func shellCommand(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }
