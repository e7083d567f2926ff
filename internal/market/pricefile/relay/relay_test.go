package relay

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	_ "wick/internal/seeded"
)

func TestBlocksFinishInOrderAndNoWorkOutlivesAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		delays := rapid.SliceOf(rapid.IntRange(0, 20)).Draw(t, "delays")
		failAt, failure := rapid.IntRange(0, 2*len(delays)).Draw(t, "failAt"), errors.New("full")
		type block struct{ number, square int }
		var started, finished int
		var worked atomic.Int64
		err := Run(func(b *block) (bool, error) {
			if started == len(delays) {
				return false, nil
			}
			b.number = started
			started++
			return true, nil
		}, func(b *block) {
			for range delays[b.number] {
				runtime.Gosched()
			}
			b.square = b.number * b.number
			worked.Add(1)
		}, func(b *block) error {
			if b.square != finished*finished {
				t.Fatalf("block %d came as %+v", finished, *b)
			}
			if finished == failAt {
				return failure
			}
			finished++
			return nil
		})
		if finished != min(failAt, len(delays)) || errors.Is(err, failure) != (failAt < len(delays)) || int(worked.Load()) != started {
			t.Fatalf("started %d, worked on %d and finished %d: %v", started, worked.Load(), finished, err)
		}
	})
}
