package app

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"wick/internal/console"
	"wick/tools/outside"
)

// checkPython only warns, since Python is optional. Tools that need it fail their own check.
func (d *Desk) checkPython(ctx context.Context) []Finding {
	python := cmp.Or(d.Settings().Python, outside.DefaultPython())
	command := exec.CommandContext(ctx, python, "--version")
	console.Hide(command)
	output, err := command.Output()
	var minor int
	if err == nil {
		_, err = fmt.Sscanf(string(output), "Python 3.%d", &minor)
	}
	const advice = "for tools of your own, install Python 3.15 or newer, or name its interpreter in Settings"
	switch version := strings.TrimSpace(string(output)); {
	case err != nil:
		return []Finding{{Warned, "Python", fmt.Sprintf("%s does not run as Python 3 (%v); %s", python, err, advice)}}
	case minor < 15:
		return []Finding{{Warned, "Python", version + " is too old; " + advice}}
	default:
		return []Finding{{Passed, "Python", version + " at " + command.Path}}
	}
}
