package views_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"wick/app/apptest"
	"wick/views/shell"
)

func TestQueuedWorkReportsInItsOrder(t *testing.T) {
	var delayed atomic.Bool
	onUIThread := make(chan func(), 2)
	sh := shell.New(apptest.Open(t).Desk, nil, func(work func()) {
		// The first result is held up on its way, as it can be on a busy computer.
		if !delayed.Swap(true) {
			time.Sleep(50 * time.Millisecond)
		}
		onUIThread <- work
	})
	defer sh.Stop()
	reported := ""
	for _, name := range []string{"a", "b"} {
		shell.Queue(sh, "", func(context.Context) (string, error) {
			time.Sleep(5 * time.Millisecond)
			return name, nil
		}, func(name string, _ error) { reported += name }, false)
	}
	for range 2 {
		(<-onUIThread)()
	}
	apptest.Equal(t, "the order of results", reported, "ab")
}
