//go:build !windows

// Package console lets one Windows program be both a window without a console
// and a command that prints. Elsewhere there is nothing to do.
package console

import "os/exec"

// Attach joins the terminal that started this process, if one did.
func Attach() {}

// Alert shows a message in the system's own box, and reports whether there is such a thing.
func Alert(_, _ string) bool { return false }

// Hide keeps a child process from opening a console window of its own.
func Hide(*exec.Cmd) {}
