package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/shopspring/decimal"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// saved returns a store with one document, in a folder whose name needs escaping.
func saved(t *testing.T) (*Store, string) {
	folder := filepath.Join(t.TempDir(), "my data #1 100% é")
	s, err := Own(t.Context(), folder)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	must(t, s.SaveDocument(t.Context(), "note", []byte("kept")))
	return s, folder
}

func wantNote(t *testing.T, folder string) {
	t.Helper()
	if body, err := Peek(t.Context(), folder, "note"); err != nil || string(body) != "kept" {
		t.Errorf("got %q (%v)", body, err)
	}
}

// nextFormat returns the migrations and one more.
func nextFormat(t *testing.T, statements string) fs.FS {
	files := fstest.MapFS{fmt.Sprintf("%05d_next.sql", newestFormat()+1): {Data: []byte("-- +goose Up\n" + statements)}}
	entries, err := migrations.ReadDir("migrations")
	must(t, err)
	for _, entry := range entries {
		content, err := migrations.ReadFile("migrations/" + entry.Name())
		must(t, err)
		files[entry.Name()] = &fstest.MapFile{Data: content}
	}
	return files
}

func TestOneOwnerAtATimeButAnyoneMayPeek(t *testing.T) {
	s, folder := saved(t)
	if _, err := Own(t.Context(), folder); !errors.Is(err, ErrInUse) || !strings.Contains(err.Error(), "WICK_HOME") {
		t.Errorf("a second owner got %v", err)
	}
	wantNote(t, folder)
	must(t, s.Close())
	next, err := Own(t.Context(), folder)
	must(t, err)
	must(t, next.Close())
}

func TestAnUpgradeIsBackedUpAndTheNewerFormatRefused(t *testing.T) {
	s, folder := saved(t)
	must(t, s.migrate(t.Context(), nextFormat(t, "DELETE FROM documents;")))
	must(t, s.Close())
	_, err := Own(t.Context(), folder)
	refused(t, err, "update Wick")
	_, err = Peek(t.Context(), folder, "note")
	refused(t, err, "update Wick")

	must(t, os.Rename(fmt.Sprintf("%s.format%d.backup", s.path, newestFormat()), s.path))
	wantNote(t, folder)
}

func TestAFailedUpgradeChangesNothingAndCanBeTriedAgain(t *testing.T) {
	s, folder := saved(t)
	for range 2 {
		refused(t, s.migrate(t.Context(), nextFormat(t, "DELETE FROM documents;\nNONSENSE;")), "cannot upgrade")
	}
	wantNote(t, folder)
}

func TestADamagedDatabaseIsReportedAndLeftAlone(t *testing.T) {
	folder, junk := t.TempDir(), strings.Repeat("junk", 500)
	path := filepath.Join(folder, "wick.db")
	must(t, WriteFile(path, []byte(junk)))
	_, err := Own(t.Context(), folder)
	refused(t, err, "restore it from a backup")
	_, err = Peek(t.Context(), folder, "note")
	refused(t, err, "restore it from a backup")
	if text, err := ReadText(path); err != nil || text != junk {
		t.Errorf("the file was changed (%v)", err)
	}
}

func TestPeekingBeforeAnythingIsSavedFindsNothing(t *testing.T) {
	missing, empty := t.TempDir(), t.TempDir()
	must(t, WriteFile(filepath.Join(empty, "wick.db"), nil))
	for _, folder := range []string{missing, empty} {
		if body, err := Peek(t.Context(), folder, "note"); body != nil || err != nil {
			t.Errorf("got %q (%v)", body, err)
		}
	}
}

func TestAReceiptOutlivesUpdatesButNotItsChat(t *testing.T) {
	s, _ := saved(t)
	ctx := t.Context()
	must(t, s.SaveChat(ctx, ChatEntry{ID: "c"}, []byte("{}")))
	must(t, s.SaveTurn(ctx, "c", 0, "", []byte("1"), []byte("receipt")))
	must(t, s.SaveTurn(ctx, "c", 0, "", []byte("2"), nil))
	if receipt, err := s.Receipt(ctx, "c", 0); err != nil || string(receipt) != "receipt" {
		t.Errorf("got %q (%v)", receipt, err)
	}
	must(t, s.DeleteChat(ctx, "c"))
	if receipt, err := s.Receipt(ctx, "c", 0); err != nil || receipt != nil {
		t.Errorf("after deleting, got %q (%v)", receipt, err)
	}
}

func TestSpendingAddsUpExactly(t *testing.T) {
	s, _ := saved(t)
	for second, usd := range []string{"5", "0.1", "0.2"} {
		must(t, s.Spend(t.Context(), time.Unix(int64(second), 0), "m", decimal.RequireFromString(usd), second == 0))
	}
	if usd, estimated, err := s.Spent(t.Context(), time.Unix(1, 0)); err != nil || usd.String() != "0.3" || estimated {
		t.Errorf("got %s, %v (%v)", usd, estimated, err)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, WriteFile(path, []byte("old")))
	refused(t, WriteWith(path, func(*os.File) error { return errors.New("disk full") }), "disk full")
	files, _ := os.ReadDir(filepath.Dir(path))
	if text, _ := ReadText(path); text != "old" || len(files) != 1 {
		t.Errorf("got %q among %v", text, files)
	}
}

func TestAFileThatCannotBeOpenedIsNotCalledDamaged(t *testing.T) {
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "wick.db"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := Own(t.Context(), folder)
	refused(t, err, "free space and permissions")
}
