// Terminal is built as wick.com, which a Windows shell finds before wick.exe.
//
// wick.exe is a window program, so it opens no console, but a shell does not wait
// for it either. This is a console program: it runs wick.exe on its own input and
// output, and passes on the exit status.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

func main() {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // wick.exe gets Ctrl+C too, and needs a moment to stop
	self, err := os.Executable()
	wick := exec.Command(filepath.Join(filepath.Dir(self), "wick.exe"), os.Args[1:]...)
	wick.Stdin, wick.Stdout, wick.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err == nil {
		err = wick.Run()
	}
	if wick.ProcessState == nil {
		fmt.Fprintf(os.Stderr, "wick: %v; keep wick.com and wick.exe in one folder\n", err)
		os.Exit(1)
	}
	os.Exit(wick.ProcessState.ExitCode())
}
