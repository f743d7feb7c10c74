package process

import "syscall"

// SharedMemoryIsSmall reports whether /dev/shm is too small for a browser, as it is in a container
// with Docker's default of 64 MB. Renderers then crash unless they use temporary files, which is slower.
func SharedMemoryIsSmall() bool {
	const enough = 1 << 30
	var stat syscall.Statfs_t
	return syscall.Statfs("/dev/shm", &stat) != nil || float64(stat.Bavail)*float64(stat.Bsize) < enough
}
