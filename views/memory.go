package views

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// paceCollector keeps the garbage collector in step with the heap, until ctx ends.
func paceCollector(ctx context.Context) {
	live, percent := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	for ticks := time.Tick(time.Second); ctx.Err() == nil; <-ticks {
		metrics.Read(live)
		if now := collectorPercent(live[0].Value.Uint64()); now != percent {
			percent = now
			debug.SetGCPercent(percent)
		}
	}
}

// collectorPercent is how far the heap may grow between collections. A large one is mostly price columns, which hold no pointers,
// so collecting it early is cheap and halves the memory. A small one gets some room, as each collection slows a frame.
func collectorPercent(liveBytes uint64) int {
	const room = 20 << 20
	return min(max(int(100*room/max(liveBytes, 1))/10*10, 20), 100)
}
