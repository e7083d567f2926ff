//go:build unix

package outside

import (
	"os/exec"
	"syscall"
)

// startTied starts a program in the process group of a shell, which kills
// that group when its input closes. The system closes it however Wick ends.
func startTied(cmd *exec.Cmd) (kill func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0")
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	tie, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err != nil {
		return nil, err
	}
	release := func() {
		_ = tie.Close()  // it may be closed already
		_ = guard.Wait() // it always ends by its own signal
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	return func() {
		release()
		_ = cmd.Process.Kill() // in case it has left the group
	}, nil
}
