// Package research keeps news, earnings, insider trades, splits and economic events.
//
// A Source translates one service. The Library fetches from sources what is missing or old,
// and stores it with the time that it became public. A Reader answers as of some clock.
package research

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"wick/internal/transport"
)

// Kind is a kind of data.
type Kind string

// The kinds.
const (
	News     Kind = "news"
	Earnings Kind = "earnings"
	Insiders Kind = "insiders"
	Splits   Kind = "splits"
	Events   Kind = "events"
)

// freshFor is how long an answer of each kind is used before its source is asked again.
var freshFor = map[Kind]time.Duration{
	News: 5 * time.Minute, Earnings: time.Hour, Insiders: time.Hour, Splits: time.Hour, Events: time.Hour,
}

// Source is one outside service. It must be safe for concurrent use.
type Source interface {
	// Name is what messages call it. Its stored data is filed under this name.
	Name() string
	// Covers reports whether it may have a kind of data on a subject. It must not block.
	Covers(kind Kind, subject Subject) bool
	// Fetch returns what it has now, of the kind requested.
	Fetch(ctx context.Context, request Request) (Batch, error)
}

// Request asks a source for one kind of data on one subject.
type Request struct {
	Kind Kind
	Subject
	Now time.Time

	memos *database
}

// Batch is a source's answer. Its text may hold markup, which the library removes.
type Batch struct {
	Stories []Story
	Reports []Report
	Trades  []Trade
	Splits  []Split
	Events  []Event
}

// ErrNotApplicable is a source's word that a subject cannot have the data, as a fund has no earnings.
var ErrNotApplicable = errors.New("not applicable to this symbol")

// KeyError says that a source wants a key, or a better one.
type KeyError struct {
	// Refused means that a request was made and turned down, rather than that no key is set.
	Refused bool
	// Advice gives the cause and the next step.
	Advice string
}

func (e *KeyError) Error() string { return e.Advice }

// Secret returns the value of a named secret.
type Secret = func(ctx context.Context, name string) (string, error)

// Key returns a source's key, or else a *KeyError.
func Key(ctx context.Context, secret Secret, service, name string) (string, error) {
	value, err := secret(ctx, name)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", &KeyError{Advice: fmt.Sprintf("%s needs a key, which is free (%v)", service, err)}
	}
	return value, nil
}

// HTTPStatus returns the status of a service's refusal, or 0 for any other outcome.
func HTTPStatus(err error) int {
	if refusal, ok := errors.AsType[*transport.StatusError](err); ok {
		return refusal.Status
	}
	return 0
}

// Denied reports whether a service refused a request for want of credentials.
func Denied(err error) bool {
	status := HTTPStatus(err)
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}
