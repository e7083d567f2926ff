package store

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestARestoreThatWasKilledAtAnyStepIsFinishedWithBothSetsWhole(t *testing.T) {
	fill := func(folder, text string) {
		s, err := Own(t.Context(), folder)
		must(t, err)
		must(t, s.SaveDocument(t.Context(), "note", []byte(text)))
		must(t, s.Close())
		must(t, WriteFile(filepath.Join(folder, "settings.toml"), []byte(text)))
		must(t, WriteFile(filepath.Join(folder, "cycles", "night.toml"), []byte(text)))
	}
	holds := func(folder string) string {
		note, _ := Peek(t.Context(), folder, "note")
		settings, _ := ReadText(filepath.Join(folder, "settings.toml"))
		cycle, _ := ReadText(filepath.Join(folder, "cycles", "night.toml"))
		return string(note) + " " + settings + " " + cycle
	}
	renames := [][2]string{
		{"wick.db", outgoing + "/wick.db"}, {"settings.toml", outgoing + "/settings.toml"}, {"cycles", outgoing + "/cycles"}, {outgoing, "before-restore-1"},
		{incoming + "/wick.db", "wick.db"}, {incoming + "/settings.toml", "settings.toml"}, {incoming + "/cycles", "cycles"},
	}
	for done := range len(renames) + 1 {
		folder := t.TempDir()
		fill(folder, "old")
		fill(filepath.Join(folder, incoming), "new")
		must(t, os.Mkdir(filepath.Join(folder, outgoing), 0o700))
		for _, rename := range renames[:done] {
			must(t, os.Rename(filepath.Join(folder, rename[0]), filepath.Join(folder, rename[1])))
		}
		_, err := Own(t.Context(), folder)
		refused(t, err, "is now finished")
		s, err := Own(t.Context(), folder)
		must(t, err)
		must(t, s.Close())
		earlier, _ := filepath.Glob(filepath.Join(folder, "before-restore-*"))
		if len(earlier) != 1 || holds(folder) != "new new new" || holds(earlier[0]) != "old old old" {
			t.Errorf("after %d steps the folder holds %q, beside %q", done, holds(folder), earlier)
		}
	}
}

func TestABackupRemovesOnlyWhatKilledWritesLeftLongAgo(t *testing.T) {
	_, folder := saved(t)
	ages := map[string]time.Duration{scratchPrefix + "old": 48 * time.Hour, scratchPrefix + "new": time.Minute, "backup-of-mine": 48 * time.Hour}
	for name, age := range ages {
		must(t, WriteFile(filepath.Join(folder, name, "wick.db"), nil))
		must(t, os.Chtimes(filepath.Join(folder, name), time.Time{}, time.Now().Add(-age)))
	}
	must(t, Backup(t.Context(), folder, io.Discard))
	for name := range ages {
		if _, err := os.Stat(filepath.Join(folder, name)); (err != nil) != (name == scratchPrefix+"old") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
