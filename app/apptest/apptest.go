// Package apptest opens a whole desk for a test: offline, in a temporary folder,
// on the simulated market, with a scripted model server and a keyring in memory.
package apptest

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/internal/command"
	"wick/variables"
)

// Key is the model key that Isolate puts in the environment.
const Key = "sk-or-test-0123456789abcdef"

// Start is where a desk's clock stands until Advance moves it.
var Start = time.Date(2026, 5, 14, 12, 30, 0, 0, time.UTC)

// Isolate replaces Wick's environment until the test ends, and returns the data folder and the model server.
func Isolate(t testing.TB) (folder string, model *llmtest.Server) {
	keyring.MockInit()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "WICK_") || strings.HasPrefix(name, "OPENROUTER_") || strings.Contains(name, "_API_") {
			t.Setenv(name, "")
		}
	}
	folder, model = t.TempDir(), llmtest.New(t)
	t.Setenv("WICK_HOME", folder)
	t.Setenv("WICK_OPENROUTER_URL", model.URL)
	t.Setenv("OPENROUTER_API_KEY", Key)
	return folder, model
}

// Desk is a desk that owns its folder. Its methods fail the test on an error.
type Desk struct {
	*app.Desk
	Model *llmtest.Server

	t       testing.TB
	options agent.SessionOptions
	elapsed atomic.Int64
}

// Open returns a desk with nobody to approve calls.
func Open(t testing.TB) *Desk { return OpenWith(t, agent.SessionOptions{}) }

// OpenWith returns a desk that closes when the test ends.
func OpenWith(t testing.TB, options agent.SessionOptions) *Desk {
	t.Helper()
	_, model := Isolate(t)
	d := &Desk{Model: model, t: t, options: options}
	d.open()
	t.Cleanup(func() { Must(t, d.Close()) })
	return d
}

func (d *Desk) open() {
	d.t.Helper()
	var err error
	d.Desk, err = app.Open(app.Options{Offline: true, Now: func() time.Time { return Start.Add(time.Duration(d.elapsed.Load())) }})
	Must(d.t, err)
	Must(d.t, d.Own(d.t.Context(), d.options))
}

// Restart closes the desk and opens it again on the same chat.
func (d *Desk) Restart() {
	d.t.Helper()
	chat := d.Session.Chat()
	Must(d.t, d.Close())
	if d.open(); len(chat.Turns) > 0 {
		Must(d.t, d.Session.Open(d.t.Context(), chat.ID))
	}
}

// Advance moves the clock.
func (d *Desk) Advance(by time.Duration) { d.elapsed.Add(int64(by)) }

// Configure changes the settings.
func (d *Desk) Configure(change func(*app.Settings)) {
	d.t.Helper()
	Must(d.t, d.ChangeSettings(change))
}

// Write puts a file in the data folder, and returns its path.
func (d *Desk) Write(name, content string) string {
	d.t.Helper()
	path := filepath.Join(d.Folder, name)
	Must(d.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(d.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Run carries out a command as the trader. Its arguments are JSON.
func (d *Desk) Run(id, args string) command.Result {
	d.t.Helper()
	result, err := d.Commands.Run(d.t.Context(), d.Scope(), command.Call{ID: id, Args: []byte(args)})
	Must(d.t, err)
	return result
}

// Resolve returns a variable's value on the active chart.
func (d *Desk) Resolve(name, arg string) (variables.Value, error) {
	return d.Assistant.Variables.Begin(d.Assistant.Env(d.Scope(), agent.Draft{})).Resolve(d.t.Context(), name, arg)
}

// Chip returns a context variable's chip.
func (d *Desk) Chip(name, arg string) variables.Chip {
	d.t.Helper()
	value, err := d.Resolve(name, arg)
	Must(d.t, err)
	return *value.Chip
}

// Ask sends a message and returns its turn once that has ended.
func (d *Desk) Ask(text string, chips ...variables.Chip) *agent.Turn {
	d.t.Helper()
	return d.Send(agent.Draft{Text: text, Chips: chips})
}

// Send is Ask for a whole draft.
func (d *Desk) Send(draft agent.Draft) *agent.Turn {
	d.t.Helper()
	Must(d.t, d.Session.Send(d.t.Context(), d.Scope(), draft))
	return d.Session.Wait()
}

// LastRequest returns the newest request that the model server received.
func (d *Desk) LastRequest() llmtest.Request {
	requests := d.Model.Requests()
	return requests[len(requests)-1]
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test unless text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %.2000s", part, text)
		}
	}
}

// Lacks fails the test if text holds any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in: %.2000s", part, text)
		}
	}
}

// Refused fails the test unless there is an error that holds every part.
func Refused(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	Contains(t, err.Error(), parts...)
}

// Equal fails the test unless two values are the same.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
