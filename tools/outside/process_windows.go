package outside

import (
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startTied starts a program in a job, which Windows kills when its handle closes, however Wick ends.
func startTied(cmd *exec.Cmd) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	kill = func() { _ = windows.CloseHandle(job) } // nothing more can be done
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if cmd.SysProcAttr = (&syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}); err == nil {
		err = cmd.Start()
	}
	if err == nil {
		var joined error
		err = cmd.Process.WithHandle(func(handle uintptr) { joined = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
		if err = errors.Join(err, joined); err != nil {
			err = errors.Join(err, cmd.Process.Kill(), cmd.Wait())
		}
	}
	if err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
