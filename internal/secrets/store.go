// Package secrets holds API keys in the system keyring, in memory or in the
// environment, and never in a file.
package secrets

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
)

// Store finds and saves secrets. It is safe for concurrent use. Methods that take
// a context can wait on a keyring prompt, so keep them off the UI thread; they
// return when the context ends, and after 30 seconds at the latest.
type Store struct {
	vault *vault

	mu     sync.Mutex
	memory map[string]*record // pointers, so that printing a Store shows no value
}

// New returns a store. It does not touch the keyring.
func New() *Store {
	return &Store{vault: systemVault, memory: map[string]*record{}}
}

// Get returns a secret from the environment, or else memory, or else the keyring.
//
// The last two give it only for exactly the host that it was saved for, and a
// *HostError otherwise. The host "" is no wildcard: it marks a secret that is not
// sent to a server. Other errors wrap ErrNotFound or ErrUnavailable.
func (s *Store) Get(ctx context.Context, name, host string) (Secret, error) {
	if err := checkName(name); err != nil {
		return Secret{}, err
	}
	if value := fromEnvironment(name); value != "" {
		return Secret{Value: value, Source: Environment}, nil
	}
	if kept := s.kept()[name]; kept != nil {
		return kept.releaseTo(host, name, Memory)
	}
	saved, err := s.vault.load(ctx, name)
	if err != nil {
		return Secret{}, err
	}
	if saved == nil {
		return Secret{}, fmt.Errorf(`%s is %w; add it in Settings or with "wick key set %[1]s"`, name, ErrNotFound)
	}
	return saved.releaseTo(host, name, Keyring)
}

// Set saves a secret in the keyring for one host, in place of any saved or kept before.
func (s *Store) Set(ctx context.Context, name, host, value string) error {
	record, err := newRecord(name, host, value)
	if err != nil {
		return err
	}
	if err := s.vault.save(ctx, name, record); err != nil {
		return err
	}
	s.forget(name)
	return nil
}

// Keep holds a secret for one host in memory, until the process ends.
func (s *Store) Keep(name, host, value string) error {
	record, err := newRecord(name, host, value)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.memory[name] = record
	return nil
}

// Remove deletes a secret from memory, whatever else happens, and from the
// keyring. The error wraps ErrNotFound if neither held it.
func (s *Store) Remove(ctx context.Context, name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	wasKept := s.forget(name)
	wasSaved, err := s.vault.remove(ctx, name)
	switch {
	case err != nil && wasKept:
		return fmt.Errorf("%s is gone from memory, but a saved copy may remain: %w", name, err)
	case err != nil || wasKept || wasSaved:
		return err
	case fromEnvironment(name) != "":
		return fmt.Errorf("%s is %w in the keyring; it comes from the environment, so unset it there", name, ErrNotFound)
	}
	return fmt.Errorf("%s is %w, so there is nothing to remove", name, ErrNotFound)
}

// List describes every saved or kept secret, and the known names that the
// environment sets: one entry a name, sorted. If the keyring fails, the rest
// are returned with the error.
func (s *Store) List(ctx context.Context, known ...string) ([]Entry, error) {
	known = slices.DeleteFunc(slices.Clone(known), func(name string) bool { return checkName(name) != nil })
	saved, err := s.vault.hosts(ctx, known)

	entries := map[string]Entry{}
	for name, host := range saved {
		entries[name] = Entry{Name: name, Host: host, Source: Keyring, Saved: true}
	}
	for name, kept := range s.kept() {
		entries[name] = Entry{Name: name, Host: kept.host, Source: Memory, Saved: entries[name].Saved}
	}
	for _, name := range slices.AppendSeq(slices.Clone(known), maps.Keys(entries)) {
		if fromEnvironment(name) != "" {
			entries[name] = Entry{Name: name, Source: Environment, Saved: entries[name].Saved}
		}
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b Entry) int { return strings.Compare(a.Name, b.Name) }), err
}

func (s *Store) kept() map[string]*record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.memory)
}

func (s *Store) forget(name string) (wasKept bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, wasKept = s.memory[name]
	delete(s.memory, name)
	return wasKept
}

func fromEnvironment(name string) string { return strings.TrimSpace(os.Getenv(name)) }
