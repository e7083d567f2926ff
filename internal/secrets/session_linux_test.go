package secrets

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A bus with no service folders, so that nothing starts on demand.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

// inSession runs the calling test again in a process with a bus and home of its
// own, far from the user's keyring. It reports whether this is that process.
func inSession(t *testing.T) bool {
	const marker = "WICK_TEST_SESSION"
	if os.Getenv(marker) != "" {
		return true
	}
	for _, program := range []string{"dbus-run-session", "gnome-keyring-daemon"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "true" {
			t.Fatalf("dbus and gnome-keyring are required in CI: %v", err)
		} else if err != nil {
			t.Skipf("dbus and gnome-keyring are not installed: %v", err)
		}
	}
	home := t.TempDir()
	config := filepath.Join(home, "bus.conf")
	wantError(t, os.WriteFile(config, []byte(busConfig), 0o600), nil)
	self, err := os.Executable()
	wantError(t, err, nil)

	session := exec.CommandContext(t.Context(), "dbus-run-session", "--config-file", config, "--",
		self, "-test.v", "-test.timeout=2m", "-test.run=^"+t.Name()+"$")
	session.Env = []string{marker + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	if output, err := session.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

func TestGnomeKeyring(t *testing.T) {
	if !inSession(t) {
		return
	}
	daemon := exec.CommandContext(t.Context(), "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Stdin = strings.NewReader("password")
	wantError(t, daemon.Start(), nil)
	t.Cleanup(func() { _ = daemon.Wait() }) // it is killed when the test's context ends

	store := New()
	starting, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, err := store.List(starting); err != nil; _, err = store.List(starting) {
		if starting.Err() != nil {
			t.Fatalf("the keyring did not start: %v", err)
		}
		time.Sleep(20 * time.Millisecond)
	}
	roundTrip(t, store)
}

func TestSessionWithoutKeyring(t *testing.T) {
	if inSession(t) {
		withoutKeyring(t, New())
	}
}
