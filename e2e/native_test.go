//go:build linux

package e2e

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"wick/app/apptest"
)

func TestCommandsAreQuietInAnyLocale(t *testing.T) {
	s := newScreen(t, 320, 200)
	for _, locale := range []string{"", "C", "C.UTF-8", "de_DE.UTF-8"} {
		command := s.command("--version")
		command.Env = append(command.Env, "LANG="+locale)
		if output, err := command.CombinedOutput(); err != nil || !strings.HasPrefix(string(output), "wick ") || strings.Count(string(output), "\n") != 1 {
			t.Errorf("LANG=%s: %v: %s", locale, err, output)
		}
	}
}

func TestWithoutADisplayOrOpenGLItSaysSoInOneLine(t *testing.T) {
	s := newScreen(t, 320, 200)
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-extension", "GLX")
	output, _ := server.StdoutPipe() // fails only on a command that has started
	apptest.Must(t, server.Start())
	t.Cleanup(func() { _ = stop(server) })
	number, err := bufio.NewReader(output).ReadString('\n')
	apptest.Must(t, err)

	for display, want := range map[string]string{"": "no display", "nonsense": "DISPLAY=nonsense does not answer", ":" + strings.TrimSpace(number): "needs OpenGL"} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		command := exec.CommandContext(ctx, s.program, "--offline")
		command.Env = append(s.env, "DISPLAY="+display)
		said, _ := command.CombinedOutput()
		cancel()
		if command.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), want) || strings.Count(string(said), "\n") != 1 {
			t.Errorf("DISPLAY=%s: %v: %s", display, command.ProcessState, said)
		}
	}
}

func TestACrashIsReportedAtTheNextStart(t *testing.T) {
	s := newScreen(t, 1280, 720)
	logged := func(text string) func() bool {
		return func() bool {
			log, _ := os.ReadFile(filepath.Join(s.home, "wick.log")) // retried until it is there
			return strings.Contains(string(log), text)
		}
	}
	doomed := s.command()
	apptest.Must(t, doomed.Start())
	t.Cleanup(func() { _ = stop(doomed) })
	s.until("the window", logged("the window is open"))
	// The launcher names this class, and a desktop finds the icon by it.
	s.xdotool("search", "--class", "^Wick$")
	apptest.Must(t, doomed.Process.Signal(syscall.SIGABRT))
	_ = doomed.Wait() // it fails, of course
	var report []byte
	s.until("the report", func() bool {
		report, _ = os.ReadFile(filepath.Join(s.home, "crash.txt"))
		return report != nil
	})
	apptest.Contains(t, string(report), "SIGABRT", "wick/views.Run")

	s.open()
	s.until("the notice", logged("Wick crashed last time"))
}
