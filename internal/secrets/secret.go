package secrets

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// ErrNotFound means that no secret has the name.
	ErrNotFound = errors.New("not set")
	// ErrUnavailable means that the keyring is locked, missing or not answering.
	ErrUnavailable = errors.New("the system keyring is unavailable")
)

// Source is where a secret is held.
type Source string

// The sources, in the order in which they are asked.
const (
	Environment Source = "environment"
	Memory      Source = "memory"
	Keyring     Source = "keyring"
)

func (s Source) String() string { return string(s) }

// Secret is a value and its source. Printing, logging or encoding it hides the value.
type Secret struct {
	Value  string
	Source Source
}

func (s Secret) String() string { return "[secret from " + string(s.Source) + "]" }

// Format hides the value from every verb, %#v included.
func (s Secret) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, s.String()) }

// LogValue hides the value from slog.
func (s Secret) LogValue() slog.Value { return slog.StringValue(s.String()) }

// MarshalText hides the value from JSON and TOML.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Entry describes a secret without its value.
type Entry struct {
	Name   string
	Host   string // empty for one from the environment, which goes to any host
	Source Source // the one that Get uses
	Saved  bool   // the keyring holds it, even if another source wins
}

// HostError means that a secret exists, but was saved for another host.
type HostError struct {
	Name          string
	Saved, Wanted string
}

func (e *HostError) Error() string {
	return fmt.Sprintf("%s was saved for %s, so it is not given out for %s; %s",
		e.Name, describeHost(e.Saved), describeHost(e.Wanted), "enter it again for that use, or set it in the environment")
}

func describeHost(host string) string {
	if host == "" {
		return "use without a host"
	}
	return host
}

// Windows stores no more in one entry. Holding every system to it keeps them alike.
const maxEntryBytes = 2560

var (
	// Capitals only, as Windows would take two spellings for the same name.
	validName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]{0,63}$`)
	// A counted repeat here would take milliseconds and megabytes to compile, at every start.
	validHost = regexp.MustCompile(`^[^\s/@\p{C}]*$`)
)

// The message leaves the name out: it may be a key, pasted in the wrong place.
func checkName(name string) error {
	if !validName.MatchString(name) {
		return errors.New("a secret's name takes up to 64 capital letters, digits and underscores, like OPENROUTER_API_KEY")
	}
	return nil
}

// record is a value and the one host that may be sent it.
type record struct{ value, host string }

func newRecord(name, host, value string) (*record, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	// Web pages add invisible characters to what is copied from them.
	value = strings.TrimFunc(value, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	switch {
	case utf8.RuneCountInString(host) > 260 || !validHost.MatchString(host):
		return nil, fmt.Errorf("the host for %s is not valid; give one like openrouter.ai", name)
	case value == "":
		return nil, fmt.Errorf("the value for %s is empty; paste the key", name)
	case len(value) > maxEntryBytes:
		return nil, fmt.Errorf("the value for %s is longer than %d bytes; paste only the key", name, maxEntryBytes)
	case !utf8.ValidString(value) || strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }):
		return nil, fmt.Errorf("the value for %s holds a line break or control character; copy the key again", name)
	}
	return &record{value: value, host: strings.ToLower(host)}, nil
}

func (r *record) releaseTo(host, name string, source Source) (Secret, error) {
	if !strings.EqualFold(r.host, host) {
		return Secret{}, &HostError{Name: name, Saved: r.host, Wanted: host}
	}
	return Secret{Value: r.value, Source: source}, nil
}
