package child

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Job is a set of processes that end when it is closed, which it also is if we are killed.
type Job struct{ handle windows.Handle }

// NewJob makes an empty job.
func NewJob() (Job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return Job{}, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)),
		uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(handle)
		return Job{}, err
	}
	return Job{handle}, nil
}

// Add puts a process in the job, and with it those that it starts from now on.
func (j Job) Add(pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(j.handle, process)
}

// Close ends the job's processes.
func (j Job) Close() { _ = windows.CloseHandle(j.handle) }
