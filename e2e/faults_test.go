//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wick/app/apptest"
)

const buyOne = `{"symbol":"demo:ALPHA","side":"buy","amount":1}`

// terminal runs the program's commands on a data folder, with no display.
type terminal struct{ *screen }

func newTerminal(t testing.TB) terminal {
	program, err := built()
	apptest.Must(t, err)
	home := t.TempDir()
	return terminal{&screen{TB: t, program: program, home: home, env: []string{
		"HOME=" + t.TempDir(), "WICK_HOME=" + home, "DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(home, "no-bus"),
	}}}
}

func (c terminal) succeeds(args ...string) string {
	c.Helper()
	output, err := c.command(args...).CombinedOutput()
	if err != nil {
		c.Fatalf("%q: %v: %s", args, err, output)
	}
	return string(output)
}

// fails checks that a command ends with status 1 and a last line that holds every part.
func (c terminal) fails(command *exec.Cmd, parts ...string) {
	c.Helper()
	output, _ := command.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	if last := lines[len(lines)-1]; command.ProcessState.ExitCode() != 1 || !strings.HasPrefix(last, "wick: ") {
		c.Errorf("%q ended with %v: %s", command.Args, command.ProcessState, output)
	} else {
		apptest.Contains(c, last, parts...)
	}
}

func (c terminal) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(c.home, name)) // a missing file reads as empty
	return string(content)
}

func priceFile(t testing.TB, name string, rows int) string {
	var content bytes.Buffer
	for i := range rows {
		fmt.Fprintf(&content, "%d,%d,%d,%d,%d,5\n", 1_600_000_020+60*i, 100+i%7, 110+i%7, 90+i%7, 101+i%7)
	}
	path := filepath.Join(t.TempDir(), name+".csv")
	apptest.Must(t, os.WriteFile(path, content.Bytes(), 0o600))
	return path
}

func TestAMistypedSettingsFileIsNamedAndLeftAlone(t *testing.T) {
	s := newScreen(t, 320, 200)
	c, path := terminal{s}, filepath.Join(s.home, "settings.toml")
	for content, cause := range map[string]string{
		"them = 'light'":                  "did you mean theme",
		"[model]\ndaily_cap_usd = 'five'": "line 2: model.daily_cap_usd takes a number",
		"tray = 'yes'":                    "true or false",
		"theme = 'light'\n[model":         "line 2",
	} {
		apptest.Must(t, os.WriteFile(path, []byte(content), 0o600))
		for _, args := range [][]string{nil, {"ask", "/set_theme dark"}} {
			c.fails(c.command(args...), path, cause, "correct the file")
		}
		apptest.Equal(t, "the file", c.read("settings.toml"), content)
	}
}

// A limit on the size of files fails writes as a full disk does, and needs no privilege.
func TestWithAFullDiskEachWriteSaysSoAndLosesNothing(t *testing.T) {
	c, backup, prices := newTerminal(t), filepath.Join(t.TempDir(), "wick.zip"), priceFile(t, "walk", 1000)
	c.succeeds("tool", "place_order", buyOne, "--yes")
	c.succeeds("ask", "/set_theme light")
	c.succeeds("backup", backup)
	c.succeeds("tool", "place_order", buyOne, "--yes")
	onFullDisk := func(args ...string) *exec.Cmd {
		command := c.command(args...)
		command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 0 && exec "$@"`, "sh"}, command.Args...)
		return command
	}
	writes := [][]string{
		{"tool", "place_order", buyOne, "--yes"}, {"ask", "/set_theme dark"}, {"ask", "/add_indicator rsi"}, {"bars", prices}, {"backup", backup + ".new"}, {"restore", backup},
	}
	for _, args := range writes {
		c.fails(onFullDisk(args...), "free space")
	}
	apptest.Contains(t, c.succeeds("tool", "get_portfolio_status"), `"demo:ALPHA":2`)
	apptest.Contains(t, c.read("settings.toml"), "light")
	left, _ := filepath.Glob(backup + "*")
	apptest.Equal(t, "backups", len(left), 1)
	for _, args := range writes {
		c.succeeds(args...)
	}
}

func TestAReadOnlyFolderIsNamedAndStillGivesBars(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can write anywhere")
	}
	c := newTerminal(t)
	c.succeeds("tool", "place_order", buyOne, "--yes")
	apptest.Must(t, exec.Command("chmod", "-R", "a-w", c.home).Run())
	c.fails(c.command("tool", "place_order", buyOne, "--yes"), "permission")
	c.fails(c.command("bars", priceFile(t, "walk", 10)), "permission")
	c.fails(c.command("backup", filepath.Join(t.TempDir(), "wick.zip")), "permission")
	apptest.Contains(t, c.succeeds("bars", "demo:ALPHA", "--last", "1"), "time,open")
	apptest.Must(t, exec.Command("chmod", "-R", "u+w", c.home).Run())
	apptest.Contains(t, c.succeeds("tool", "get_portfolio_status"), `"demo:ALPHA":1`)
}

func TestADatabaseThatIsDamagedWithinIsNamedAndRestored(t *testing.T) {
	c, backup := newTerminal(t), filepath.Join(t.TempDir(), "wick.zip")
	c.succeeds("tool", "place_order", buyOne, "--yes")
	c.succeeds("tool", "draw_indicator", `{"indicator":"rsi"}`)
	c.succeeds("backup", backup)
	const page = 4096
	sound := c.read("wick.db")
	for at := page; at < len(sound); at += page {
		damaged := sound[:at] + strings.Repeat("x", page) + sound[at+page:]
		apptest.Must(t, os.WriteFile(filepath.Join(c.home, "wick.db"), []byte(damaged), 0o600))
		// Damage to a table that a command does not read goes unnoticed, and must then change nothing that it says.
		if output, err := c.command("tool", "get_portfolio_status").CombinedOutput(); err == nil {
			apptest.Contains(t, string(output), `"demo:ALPHA":1`)
		} else {
			apptest.Contains(t, string(output), "restore", "from a backup")
		}
	}
	c.succeeds("restore", backup)
	apptest.Contains(t, c.succeeds("tool", "get_portfolio_status"), `"demo:ALPHA":1`)
}
