package logfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"wick/internal/logfile"
)

func TestAFullLogMovesAsideWhileRunningAndAfterARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "wick.log")
	for _, run := range []struct {
		records      []string
		old, current string
	}{
		{[]string{"one\n", "two\n", "three\n"}, "one\ntwo\n", "three\n"},
		{[]string{"4\n", "five\n"}, "three\n4\n", "five\n"},
		{[]string{"longer than the limit\n"}, "five\n", "longer than the limit\n"},
	} {
		log, err := logfile.Open(path, 10)
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range run.records {
			if _, err := log.Write([]byte(record)); err != nil {
				t.Fatal(err)
			}
		}
		if err := log.Close(); err != nil {
			t.Fatal(err)
		}
		if _, err := log.Write([]byte("late\n")); err == nil {
			t.Error("a closed log took a record")
		}
		for name, want := range map[string]string{path + ".old": run.old, path: run.current} {
			if got, err := os.ReadFile(name); string(got) != want {
				t.Errorf("%s holds %q (%v), want %q", filepath.Base(name), got, err, want)
			}
		}
	}
}
