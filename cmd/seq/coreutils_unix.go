//go:build unix

package main

import (
	"os"
	"syscall"
)

// become replaces this process, so that signals and pipes behave exactly as the other program's own.
func become(program string, args []string) (int, error) {
	return 0, syscall.Exec(program, append([]string{"seq"}, args...), os.Environ())
}
