package views_test

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"wick/app"
	"wick/app/apptest"
	"wick/internal/command"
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

func TestCancelledWorkSaysWhetherItWasStopped(t *testing.T) {
	for outcome, wantNotice := range map[error]string{nil: "It was too late to cancel. Bought 1 AAPL", context.Canceled: ""} {
		onUIThread, begun := make(chan func(), 2), make(chan struct{})
		sh := shell.New(apptest.Open(t).Desk, nil, func(work func()) { onUIThread <- work })
		var reported []error
		task := shell.Queue(sh, "", func(ctx context.Context) (command.Result, error) {
			close(begun)
			<-ctx.Done()
			return command.Result{Summary: "Bought 1 AAPL"}, outcome
		}, func(_ command.Result, err error) { reported = append(reported, err) }, false)
		<-begun
		task.Stop()
		(<-onUIThread)()
		sh.Stop()
		if len(reported) != 1 || !errors.Is(reported[0], outcome) {
			t.Errorf("work that ended with %v reported %v", outcome, reported)
		}
		apptest.Equal(t, "the notice", cmp.Or(sh.Notice(), &app.Notice{}).Text, wantNotice)
	}
}
