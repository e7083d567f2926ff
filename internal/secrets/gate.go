package secrets

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// Long enough to type a password into the keyring's prompt.
const defaultTimeout = 30 * time.Second

var errNoAnswer = errors.New("no answer; it may be asking for a password")

// gate lets one job at a time use the keyring. A keyring call cannot be
// interrupted, and blocks for as long as a prompt is open, so the job runs in
// its own goroutine and holds the gate even after its caller has left.
type gate struct {
	turn chan struct{}
	due  atomic.Pointer[time.Time] // of the running job
}

func newGate() *gate { return &gate{turn: make(chan struct{}, 1)} }

// pass runs job at its turn, and waits for the result until ctx ends or time is up.
func pass[T any](ctx context.Context, g *gate, job func(context.Context) (T, error)) (T, error) {
	var none T
	if due := g.due.Load(); due != nil && !time.Now().Before(*due) {
		return none, unavailable(errNoAnswer) // waiting behind a stuck job would only add delay
	}
	ctx, cancel := context.WithTimeoutCause(ctx, defaultTimeout, errNoAnswer)
	defer cancel()
	if ctx.Err() != nil {
		return none, interrupted(ctx)
	}
	select {
	case g.turn <- struct{}{}:
	case <-ctx.Done():
		return none, interrupted(ctx)
	}

	g.due.Store(new(time.Now().Add(defaultTimeout)))
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = job(ctx)
		g.due.Store(nil)
		<-g.turn
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	return none, interrupted(ctx)
}

// A deadline that passes is the keyring's failure; a cancellation is not.
func interrupted(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return unavailable(context.Cause(ctx))
}

func unavailable(cause error) error {
	return fmt.Errorf("%w (%w); unlock or start it, or set the key in the environment", ErrUnavailable, cause)
}
