//go:build !linux

package process

// SharedMemoryIsSmall is false, since only on Linux does the browser use /dev/shm.
func SharedMemoryIsSmall() bool { return false }
