package secrets

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zalando/go-keyring"
)

// promptingStore blocks every read until answered is closed, as a locked keyring does.
func promptingStore(answered chan struct{}, reads *atomic.Int32) *Store {
	store := mockStore()
	store.vault.get = func(service, user string) (string, error) {
		reads.Add(1)
		<-answered
		return keyring.Get(service, user)
	}
	return store
}

func TestOpenPromptHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answered, reads := make(chan struct{}), new(atomic.Int32)
		store := promptingStore(answered, reads)
		start := time.Now() // on the fake clock

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		wantError(t, store.Set(ctx, name, host, "late"), context.Canceled)

		ctx, cancel = context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		err := store.Remove(ctx, name)
		wantError(t, err, ErrUnavailable)
		wantError(t, err, context.DeadlineExceeded)

		for range 10 {
			_, err = store.Get(t.Context(), name, host)
			wantError(t, err, ErrUnavailable)
		}
		if waited := time.Since(start); waited != 2*time.Second+defaultTimeout || reads.Load() != 1 {
			t.Errorf("waited %v over %d keyring calls; want one timeout and one call", waited, reads.Load())
		}

		close(answered)
		synctest.Wait()
		_, err = store.Get(t.Context(), name, host)
		wantError(t, err, ErrNotFound) // working again, and the abandoned save did not happen
	})
}

func TestEndedContextOpensNoPrompt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reads := new(atomic.Int32)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := promptingStore(nil, reads).List(ctx)
		wantError(t, err, context.Canceled)
		synctest.Wait()
		if reads.Load() != 0 {
			t.Error("the keyring was called")
		}
	})
}
