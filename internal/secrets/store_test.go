package secrets

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zalando/go-keyring"
)

const (
	name = "WICK_TEST_KEY"
	host = "models.example"
)

func mockStore() *Store {
	keyring.MockInit()
	store := New()
	store.vault = newVault()
	return store
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func wantSecret(t *testing.T, store *Store, host, value string, source Source) {
	t.Helper()
	got, err := store.Get(t.Context(), name, host)
	if err != nil || got != (Secret{value, source}) {
		t.Fatalf("got %q from %s, %v; want %q from %s", got.Value, got.Source, err, value, source)
	}
}

func wantEntries(t *testing.T, got []Entry, want ...Entry) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("entries (-want +got):\n%s", diff)
	}
}

// roundTrip is run against the mock and against a real keyring.
func roundTrip(t *testing.T, store *Store) {
	ctx := t.Context()
	_, err := store.Get(ctx, name, host)
	wantError(t, err, ErrNotFound)

	wantError(t, store.Set(ctx, name, "old.example", "old"), nil)
	wantError(t, store.Set(ctx, name, "Models.Example", "\u200b  new value\r\n"), nil)
	wantSecret(t, New(), host, "new value", Keyring)
	if plain, err := keyring.Get("wick", name); plain != "new value" {
		t.Errorf("the keyring holds %q, %v", plain, err)
	}
	entries, err := New().List(ctx)
	wantError(t, err, nil)
	wantEntries(t, entries, Entry{name, host, Keyring, true})

	wantError(t, store.Remove(ctx, name), nil)
	wantError(t, store.Remove(ctx, name), ErrNotFound)
	for _, user := range []string{name, name + hostSuffix, indexEntry} {
		_, err := keyring.Get(service, user)
		wantError(t, err, keyring.ErrNotFound)
	}
}

// withoutKeyring is run against the mock and against a real session.
func withoutKeyring(t *testing.T, store *Store) {
	ctx := t.Context()
	wantError(t, store.Set(ctx, name, host, "value"), ErrUnavailable)
	_, err := store.Get(ctx, name, host)
	wantError(t, err, ErrUnavailable)

	wantError(t, store.Keep(name, host, "kept"), nil)
	wantSecret(t, store, host, "kept", Memory)
	t.Setenv("WICK_TEST_SET", "value")
	entries, err := store.List(ctx, "WICK_TEST_SET", "WICK_TEST_UNSET")
	wantError(t, err, ErrUnavailable)
	wantEntries(t, entries, Entry{name, host, Memory, false}, Entry{"WICK_TEST_SET", "", Environment, false})

	wantError(t, store.Remove(ctx, name), ErrUnavailable)
	_, err = store.Get(ctx, name, host)
	wantError(t, err, ErrUnavailable)
}

func TestRoundTrip(t *testing.T) { roundTrip(t, mockStore()) }

func TestFailingKeyring(t *testing.T) {
	keyring.MockInitWithError(errors.New("locked"))
	withoutKeyring(t, New())
}

func TestOrderOfSources(t *testing.T) {
	store := mockStore()
	t.Setenv(name, " ")
	wantError(t, store.Keep(name, host, "replaced"), nil)
	wantError(t, store.Set(t.Context(), name, host, "saved"), nil)
	wantSecret(t, store, host, "saved", Keyring)
	wantError(t, store.Keep(name, host, "kept"), nil)
	wantSecret(t, store, host, "kept", Memory)
	wantSecret(t, New(), host, "saved", Keyring)
	t.Setenv(name, "exported\n")
	wantSecret(t, store, "any.example", "exported", Environment)

	entries, err := store.List(t.Context())
	wantError(t, err, nil)
	wantEntries(t, entries, Entry{name, "", Environment, true})

	wantError(t, store.Remove(t.Context(), name), nil)
	if err := store.Remove(t.Context(), name); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "environment") {
		t.Errorf("removing an exported key: %v", err)
	}
}

func TestSecretGoesOnlyToItsHost(t *testing.T) {
	for _, hosts := range [][2]string{{host, "other.example"}, {host, host + ":8443"}, {host, ""}, {"", host}} {
		saved, wanted := hosts[0], hosts[1]
		store := mockStore()
		for _, source := range []Source{Keyring, Memory} {
			if source == Keyring {
				wantError(t, store.Set(t.Context(), name, saved, "value"), nil)
			} else {
				wantError(t, store.Keep(name, saved, "value"), nil)
			}
			wantSecret(t, store, strings.ToUpper(saved), "value", source)
			secret, err := store.Get(t.Context(), name, wanted)
			_, refused := errors.AsType[*HostError](err)
			if !refused || secret.Value != "" || !strings.Contains(err.Error(), saved) || !strings.Contains(err.Error(), wanted) {
				t.Errorf("%s, saved for %q, asked for %q: %v", source, saved, wanted, err)
			}
		}
	}
}

func TestFailedSaveNeverRebindsAKey(t *testing.T) {
	for _, failing := range []string{name, name + hostSuffix} {
		store := mockStore()
		wantError(t, store.Set(t.Context(), name, host, "old"), nil)
		store.vault.set = func(service, user, value string) error {
			if user == failing {
				return errors.New("locked")
			}
			return keyring.Set(service, user, value)
		}
		wantError(t, store.Set(t.Context(), name, "other.example", "new"), ErrUnavailable)
		for _, host := range []string{host, "other.example"} {
			_, err := store.Get(t.Context(), name, host)
			wantError(t, err, ErrNotFound)
		}
	}
}

func TestListFollowsOtherPrograms(t *testing.T) {
	store := mockStore()
	wantError(t, store.Set(t.Context(), "WICK_TEST_GONE", host, "value"), nil)
	wantError(t, keyring.Delete(service, "WICK_TEST_GONE"), nil)
	wantError(t, keyring.Set(service, name, "value"), nil)
	entries, err := store.List(t.Context(), name, "", indexEntry)
	wantError(t, err, nil)
	wantEntries(t, entries, Entry{name, "", Keyring, true})
}

func TestBadInputIsRefusedAndNotEchoed(t *testing.T) {
	store := mockStore()
	for _, c := range [][3]string{
		{"", host, "hush"}, {"sk-hush", host, "value"}, {indexEntry, host, "hush"}, {strings.Repeat("A", 65), host, "hush"},
		{name, "https://hush@example", "value"},
		{name, host, " \n"}, {name, host, "hush\nhush"}, {name, host, "hush\x00"}, {name, host, "hush\xff"},
		{name, host, "hush" + strings.Repeat("é", maxEntryBytes/2)},
	} {
		for _, err := range []error{store.Set(t.Context(), c[0], c[1], c[2]), store.Keep(c[0], c[1], c[2])} {
			if err == nil || strings.Contains(err.Error(), "hush") {
				t.Errorf("%.30q: %v", c, err)
			}
		}
	}
	entries, _ := store.List(t.Context())
	wantEntries(t, entries)

	wantError(t, store.Set(t.Context(), name, host, strings.Repeat("x", maxEntryBytes)), nil)
	if _, err := store.Get(t.Context(), indexEntry, ""); err == nil || store.Remove(t.Context(), indexEntry) == nil {
		t.Error("the index can be reached as a secret")
	}
}

func TestConcurrentSavesFillTheIndex(t *testing.T) {
	store := mockStore()
	const room = (maxEntryBytes + 1) / 65
	var saves sync.WaitGroup
	for i := range room {
		saves.Go(func() {
			if err := store.Set(t.Context(), fmt.Sprintf("K%063d", i), host, "value"); err != nil {
				t.Error(err)
			}
		})
	}
	saves.Wait()
	if entries, err := store.List(t.Context()); len(entries) != room {
		t.Errorf("got %d entries, %v; want %d", len(entries), err, room)
	}
	wantError(t, store.Set(t.Context(), strings.Repeat("K", 64), host, "value"), errFull)
}

func TestSecretNeverPrintsItsValue(t *testing.T) {
	secret := Secret{"hush", Keyring}
	nested := struct{ Secret Secret }{secret}
	var out bytes.Buffer
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		fmt.Fprintf(&out, verb+verb+verb, secret, &secret, nested)
	}
	store := New()
	wantError(t, store.Keep(name, host, "hush"), nil)
	fmt.Fprintf(&out, "%+v", store)
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "key", secret, "nested", nested)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "key", secret, "nested", nested)
	if text := out.String(); strings.Contains(text, "hush") || !strings.Contains(text, "[secret from keyring]") {
		t.Error(text)
	}
}
