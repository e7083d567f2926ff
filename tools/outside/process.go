package outside

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// process is a program and all that it starts. None of them outlives it, or Wick, even if Wick is killed.
type process struct {
	kill func()
	// ended is closed once err says how the program ended.
	ended chan struct{}
	err   error
}

func startProcess(cmd *exec.Cmd) (*process, error) {
	cmd.WaitDelay = 200 * time.Millisecond // a child of its own may hold its output open
	kill, err := startTied(cmd)
	if err != nil {
		return nil, err
	}
	p := &process{kill: sync.OnceFunc(kill), ended: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		p.kill()
		close(p.ended)
	}()
	return p, nil
}

// endsWithin reports whether the program ends in time.
func (p *process) endsWithin(wait time.Duration) bool {
	select {
	case <-p.ended:
		return true
	case <-time.After(wait):
		return false
	}
}

func cannotRun(command string, python bool, err error) error {
	switch missing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist); {
	case missing && python:
		return fmt.Errorf("%s was not found; install Python 3.15 or newer, or name its interpreter in Settings", command)
	case missing:
		return fmt.Errorf("%s was not found; install it, or give its whole path", command)
	}
	return fmt.Errorf("cannot run %s (%w); check its path and permissions", command, err)
}

// A program gets only what it needs to find its way, since any other variable could be a key.
var (
	inherited = strings.Fields(`PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR TEMP TMP SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE
		NODE_EXTRA_CA_CERTS SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE USERNAME APPDATA LOCALAPPDATA PROGRAMFILES HOMEDRIVE HOMEPATH`)
	proxies = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"}
)

func baseEnvironment(offline bool) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return !slices.Contains(inherited, name) && (offline || !slices.Contains(proxies, name))
	})
}

// lineWriter passes on each line that is not blank. Of a very long one it keeps only the start.
type lineWriter struct {
	each func(line string)
	line []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	const longest = 64 << 10
	for part := range bytes.Lines(data) {
		w.line = append(w.line, part[:min(len(part), longest-len(w.line))]...)
		if part[len(part)-1] == '\n' {
			if line := strings.TrimRight(string(w.line), " \r\n"); line != "" {
				w.each(line)
			}
			w.line = w.line[:0]
		}
	}
	return len(data), nil
}
