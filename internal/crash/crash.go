// Package crash leaves a report when the program dies, with no secret in it.
//
// The runtime's own account quotes the panic's message and the arguments of
// calls, and either could hold a key. So it goes down a pipe to a second
// process, the monitor, and only what that lets through reaches the disk.
package crash

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"wick/internal/store"
)

const (
	// folderVariable makes a process the monitor, and says where its report goes.
	folderVariable = "WICK_CRASH_MONITOR"
	unseen         = "crash.txt"
	maxBytes       = 1 << 20
)

// Watch starts a monitor, which ends when this process does. The program's main must begin with Monitor.
func Watch(folder string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	reading, writing, err := os.Pipe()
	if err != nil {
		return err
	}
	monitor := exec.Command(self)
	monitor.Stdin, monitor.Env = reading, append(os.Environ(), folderVariable+"="+folder)
	if err = monitor.Start(); err == nil {
		err = debug.SetCrashOutput(writing, debug.CrashOptions{}) // which keeps a copy of the pipe open
	}
	return errors.Join(err, reading.Close(), writing.Close())
}

// Monitor returns at once, unless Watch started this process. Then it waits for a crash, and exits.
func Monitor(version string) {
	folder := os.Getenv(folderVariable)
	if folder == "" {
		return
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT) // a terminal sends its signals to both processes
	debug.FreeOSMemory()
	account, err := io.ReadAll(io.LimitReader(os.Stdin, maxBytes))
	if len(account) > 0 {
		heading := fmt.Sprintf("Wick %s crashed at %s (%s/%s, %s).\n\n", version, time.Now().UTC().Format(time.RFC3339), runtime.GOOS, runtime.GOARCH, runtime.Version())
		err = store.WriteFile(filepath.Join(folder, unseen), []byte(heading+withoutData(string(account))))
	}
	if err != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// Collect returns the path of a report that it has not returned before, or "". It adds the crash's time to the file's name.
func Collect(folder string) string {
	path := filepath.Join(folder, unseen)
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	dated := filepath.Join(folder, info.ModTime().UTC().Format("crash-20060102-150405.txt"))
	if os.Rename(path, dated) != nil {
		return path
	}
	return dated
}
