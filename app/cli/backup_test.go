package cli_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"wick/app/apptest"
)

const buyTwo = `{"symbol":"demo:ALPHA","side":"buy","amount":2}`

func TestABackupOfAFolderInUseIsRestoredWithoutLosingWhatCameAfter(t *testing.T) {
	desk, backup := apptest.Open(t), filepath.Join(t.TempDir(), "wick.zip")
	desk.Run("place_order", buyTwo)
	desk.Write("prompts/analyst.md", "Be brief.")
	succeeds(t, "backup", backup)
	fails(t, "already exists", "backup", backup)
	fails(t, "another Wick", "restore", backup)

	folder := t.TempDir()
	t.Setenv("WICK_HOME", folder)
	succeeds(t, "tool", "place_order", `{"symbol":"demo:BETA","side":"buy","amount":2}`, "--yes")
	succeeds(t, "restore", backup)
	status, _ := succeeds(t, "tool", "get_portfolio_status")
	apptest.Contains(t, status, "ALPHA")
	apptest.Lacks(t, status, "BETA")
	prompt, err := os.ReadFile(filepath.Join(folder, "prompts", "analyst.md"))
	apptest.Must(t, err)
	apptest.Equal(t, "the prompt", string(prompt), "Be brief.")

	earlier, err := filepath.Glob(filepath.Join(folder, "before-restore-*"))
	apptest.Must(t, err)
	t.Setenv("WICK_HOME", earlier[0])
	status, _ = succeeds(t, "tool", "get_portfolio_status")
	apptest.Contains(t, status, "BETA")
}

func TestABadBackupChangesNothing(t *testing.T) {
	apptest.Isolate(t)
	succeeds(t, "tool", "place_order", buyTwo, "--yes")
	zipped := func(name string) string {
		var content bytes.Buffer
		archive := zip.NewWriter(&content)
		apptest.Must(t, archive.AddFS(fstest.MapFS{name: {Data: bytes.Repeat([]byte("not a database"), 100)}}))
		apptest.Must(t, archive.Close())
		return content.String()
	}
	for cause, content := range map[string]string{"as a backup": "text", "has no wick.db": zipped("notes.txt"), "nothing was changed": zipped("wick.db")} {
		fails(t, cause, "restore", write(t, t.TempDir(), "bad.zip", content))
	}
	status, _ := succeeds(t, "tool", "get_portfolio_status")
	apptest.Contains(t, status, "ALPHA")
}

func TestRestoreReplacesADamagedDatabase(t *testing.T) {
	folder, _ := apptest.Isolate(t)
	backup := filepath.Join(t.TempDir(), "wick.zip")
	succeeds(t, "tool", "place_order", buyTwo, "--yes")
	succeeds(t, "backup", backup)
	write(t, folder, "wick.db", string(bytes.Repeat([]byte("damage"), 1000)))
	fails(t, "wick restore", "tool", "get_portfolio_status")
	succeeds(t, "restore", backup)
	status, _ := succeeds(t, "tool", "get_portfolio_status")
	apptest.Contains(t, status, "ALPHA")
}
