// Package relay shares a long job among the processors, a block at a time, and keeps the blocks in order.
package relay

import (
	"runtime"
	"sync"
)

// Run has start fill a block, work process it beside others, and finish take it, in the order of
// starting. It ends when start reports that there was nothing left, or at the first error.
//
// Only work runs on other goroutines. A few blocks, each zero at first, are used again and again.
func Run[Block any](start func(*Block) (bool, error), work func(*Block), finish func(*Block) error) error {
	slots := make([]struct {
		block Block
		done  sync.WaitGroup
	}, 2*min(runtime.GOMAXPROCS(0), 4))
	defer func() {
		for i := range slots {
			slots[i].done.Wait()
		}
	}()
	started, more := 0, true
	for finished := 0; more || finished < started; {
		if more && started-finished < len(slots) {
			slot := &slots[started%len(slots)]
			var err error
			if more, err = start(&slot.block); err != nil {
				return err
			}
			if more {
				started++
				slot.done.Go(func() { work(&slot.block) })
			}
			continue
		}
		slot := &slots[finished%len(slots)]
		slot.done.Wait()
		if err := finish(&slot.block); err != nil {
			return err
		}
		finished++
	}
	return nil
}
