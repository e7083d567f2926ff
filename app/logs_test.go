package app_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"wick/agent"
	"wick/app"
	"wick/app/apptest"
)

func TestTheLogIsInTheSystemsPlaceUnlessAFolderWasChosen(t *testing.T) {
	chosen, _ := apptest.Isolate(t)
	home := t.TempDir()
	for name, value := range map[string]string{"HOME": home, "AppData": filepath.Join(home, "Roaming"), "LocalAppData": home, "XDG_DATA_HOME": "", "XDG_STATE_HOME": ""} {
		t.Setenv(name, value)
	}
	usual := map[string]string{"linux": ".local/state/wick", "darwin": "Library/Logs/Wick", "windows": "Wick/Logs"}[runtime.GOOS]
	for variable, folder := range map[string]string{chosen: chosen, "": filepath.Join(home, usual)} {
		t.Setenv("WICK_HOME", variable)
		desk, err := app.Open(app.Options{Offline: true})
		apptest.Must(t, err)
		apptest.Must(t, desk.Own(t.Context(), agent.SessionOptions{}))
		desk.Notify(app.Notice{Text: "worth logging"})
		apptest.Must(t, desk.Close())
		log, err := os.ReadFile(filepath.Join(folder, "wick.log"))
		apptest.Must(t, err)
		apptest.Contains(t, string(log), "worth logging")
	}
}
