package pool

import (
	"io"

	"seq/interp/fault"
	"seq/interp/internal/process"
)

// lockProfile makes a profile's folder if need be, and keeps every other seq from it until the
// lock is closed or this process ends.
func lockProfile(folder string) (io.Closer, error) {
	lock, err := process.Lock(folder)
	switch {
	case err != nil:
		return nil, fault.New(fault.NoBrowser, "the profile cannot be used: %w", err)
	case lock == nil:
		return nil, fault.New(fault.NoBrowser, "the profile %s is in use by another browser", folder).
			WithNext("Wait for the run that has it, or name another profile.")
	}
	return lock, nil
}
