package feed

import (
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v7"

	"wick/internal/market"
	"wick/internal/transport"
)

// A block seldom lifts, and asking again can prolong it.
const blockedPause = 15 * time.Minute

// ErrBlocked is the cause when a venue refuses this region or network and
// another venue can stand in. Feed.Alternative finds the same coin there.
var ErrBlocked = errors.New("the venue is blocked here")

type blockedError struct{ error }

func (e blockedError) Unwrap() []error { return []error{e.error, ErrBlocked} }

// lasting marks a failure that trying again cannot cure.
type lasting struct{ error }

func (e lasting) Unwrap() error { return e.error }

func isLasting(err error) bool {
	_, ok := errors.AsType[lasting](err)
	return ok || errors.Is(err, ErrUnknownSymbol)
}

func isUnreachable(err error) bool {
	_, ok := errors.AsType[*transport.UnreachableError](err)
	return ok
}

// failedState tells a venue that asks for patience from one that is gone or refuses.
func failedState(err error) market.State {
	if refusal, ok := errors.AsType[*transport.StatusError](err); ok && refusal.RateLimited() {
		return market.Stale
	}
	return market.Offline
}

// retries spaces out attempts after failures.
type retries struct{ *backoff.ExponentialBackOff }

func newRetries() retries { return retries{transport.Backoff(500*time.Millisecond, 30*time.Second)} }

// after returns the pause that should follow err.
func (r retries) after(err error) time.Duration {
	pause := r.NextBackOff()
	refusal, refused := errors.AsType[*transport.StatusError](err)
	switch {
	case !refused:
		return pause
	case errors.Is(err, ErrBlocked) || refusal.Status == http.StatusUnavailableForLegalReasons:
		return blockedPause
	}
	return max(pause, refusal.RetryAfter)
}

// sameStatus compares errors by their text, since each failed attempt makes a new one.
func sameStatus(a, b market.Status) bool {
	sameError := func(a, b error) bool { return (a == nil) == (b == nil) && (a == nil || a.Error() == b.Error()) }
	return a.State == b.State && a.LoadingOlder == b.LoadingOlder && a.Complete == b.Complete &&
		sameError(a.Err, b.Err) && sameError(a.Warning, b.Warning)
}
