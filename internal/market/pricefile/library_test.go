package pricefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"wick/internal/market/pricefile/barfile"
)

func mustImport(t testing.TB, library *Library, name, text string) string {
	t.Helper()
	series, _, err := library.Import(t.Context(), []string{writeFile(t, name, text)}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return series.Instrument.Symbol.Name()
}

func TestLibraryTouchesNothingUntilAnImportSucceeds(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "imports")
	library := NewLibrary(dir)
	names, listErr := library.Names()
	_, loadErr := library.Load(t.Context(), "a")
	_, _, importErr := library.Import(t.Context(), []string{writeFile(t, "a.csv", "nothing")}, Options{})
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || names != nil || listErr != nil || !errors.Is(loadErr, ErrNotImported) || importErr == nil {
		t.Error(err, names, listErr, loadErr, importErr)
	}
}

func TestImportLoadRemove(t *testing.T) {
	library := NewLibrary(filepath.Join(t.TempDir(), "imports"))
	path := writeFile(t, "Acme Daily.csv", shaped("", "ACME,"+cleanForm))
	imported, _, err := library.Import(t.Context(), []string{path}, Options{Zone: zone(t, "Europe/Paris")})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"Acme-Daily", "acme-DAILY", "file:acme-daily"} {
		loaded, err := library.Load(t.Context(), name)
		if err != nil || fmt.Sprint(loaded.Instrument) != fmt.Sprint(imported.Instrument) || loaded.Instrument.Symbol != "file:Acme-Daily" {
			t.Fatalf("%s: got %v, %v; want %v", name, loaded.Instrument, err, imported.Instrument)
		}
		checkBars(t, barsOf(loaded), barsOf(imported))
	}
	_, err = library.Load(t.Context(), "acne")
	checkMentions(t, fmt.Sprint(err), "file:acne", "Acme-Daily")

	if err := library.Remove("ACME-daily"); err != nil {
		t.Fatal(err)
	}
	if err := library.Remove("Acme-Daily"); !errors.Is(err, ErrNotImported) {
		t.Errorf("removing twice gives %v", err)
	}
}

func TestSameDataKeepsItsNameAndOtherDataGetsAnother(t *testing.T) {
	library, other := NewLibrary(t.TempDir()), strings.Replace(cleanFile, "900", "", 1)
	names := []string{mustImport(t, library, "a.csv", cleanFile), mustImport(t, library, "A.txt", other)}
	before, _ := os.Stat(library.path("a"))
	names = append(names, mustImport(t, library, "A.csv", sameBars["tabs"]), mustImport(t, library, "a.csv", other))
	after, _ := os.Stat(library.path("a"))
	if !slices.Equal(names, []string{"a", "A-2", "a", "A-2"}) || !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		t.Errorf("got %v, or the file was written again", names)
	}
	if err := library.Remove("a"); err != nil {
		t.Fatal(err)
	}
	if name := mustImport(t, library, "a.csv", other); name != "A-2" {
		t.Errorf("with the first name free again got %s", name)
	}
}

func TestDamagedImportIsReportedAndNotOverwritten(t *testing.T) {
	library := NewLibrary(t.TempDir())
	for _, name := range []string{"a.bars", ".incoming"} {
		if err := os.WriteFile(filepath.Join(library.dir, name), []byte(strings.Repeat("junk", 500)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	series, err := library.Load(t.Context(), mustImport(t, library, "a.csv", cleanFile))
	if err != nil {
		t.Fatal(err)
	}
	checkBars(t, barsOf(series), cleanBars())
	if _, err := library.Load(t.Context(), "a"); !errors.Is(err, barfile.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestNameIsNeverAPath(t *testing.T) {
	outer := NewLibrary(t.TempDir())
	inner := NewLibrary(filepath.Join(outer.dir, "imports"))
	mustImport(t, outer, "secret.csv", cleanFile)
	mustImport(t, inner, "a.csv", cleanFile)
	for _, name := range []string{"../secret", `..\secret`, filepath.Join(outer.dir, "secret"), "./a", "a.bars", ""} {
		if _, err := inner.Load(t.Context(), name); !errors.Is(err, ErrNotImported) || !errors.Is(inner.Remove(name), ErrNotImported) {
			t.Errorf("%q was found: %v", name, err)
		}
	}
}

// Each import takes its own lock on the file, just as another process would.
func TestSimultaneousImports(t *testing.T) {
	const kinds = 4
	dir := t.TempDir()
	var group sync.WaitGroup
	for i := range 2 * kinds {
		path := writeFile(t, "a.csv", fmt.Sprintf("2024-01-16,%d.5\n", i%kinds))
		group.Go(func() {
			series, _, err := NewLibrary(dir).Import(t.Context(), []string{path}, Options{})
			loaded, loadErr := NewLibrary(dir).Load(t.Context(), string(series.Instrument.Symbol))
			if err != nil || loadErr != nil || loaded.Newest.Close != float64(i%kinds)+0.5 {
				t.Error(err, loadErr, loaded.Newest)
			}
		})
	}
	group.Wait()
	if names, _ := NewLibrary(dir).Names(); !slices.Equal(names, []string{"a", "a-2", "a-3", "a-4"}) {
		t.Errorf("got %v", names)
	}
}

func TestNames(t *testing.T) {
	for path, want := range map[string]string{
		"dir/BINANCE_BTCUSDT, 1D.csv": "BINANCE_BTCUSDT-1D", "BRK.B.CSV.gz": "BRK.B", "Donne\u0301es (2).txt": "Données-2",
		"nul.csv": "nul_", "con.a.csv": "con_.a", ".csv": "prices", "..#?.zip": "prices", strings.Repeat("x", 300): strings.Repeat("x", 56),
	} {
		if got := nameOf(path); got != want {
			t.Errorf("%q is named %q, want %q", path, got, want)
		}
	}
}
