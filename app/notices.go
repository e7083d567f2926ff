package app

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/store"
)

// Notice is something that the trader should know.
type Notice struct {
	Text    string
	Failure bool
	// About, if set, is the symbol that it describes. It goes when no chart shows that.
	About market.Symbol
	// Passing notices go at the trader's next action that succeeds.
	Passing bool
	// Offer labels a button that runs Call, or is "".
	Offer string
	Call  command.Call
}

type notices struct{ latest atomic.Pointer[Notice] }

// Notify shows a notice in place of the last one.
func (d *Desk) Notify(notice Notice) {
	slog.Info("notice", "text", notice.Text)
	d.latest.Store(&notice)
	d.changed.raise()
}

// Notice returns the latest notice, or nil.
func (d *Desk) Notice() *Notice {
	notice := d.latest.Load()
	if notice == nil || notice.About == "" {
		return notice
	}
	workspace := d.Workspace.Snapshot()
	for slot := range workspace.Grid {
		if workspace.Charts[slot].Symbol == notice.About {
			return notice
		}
	}
	d.Dismiss(notice)
	return nil
}

// Dismiss removes a notice, unless a newer one has replaced it.
func (d *Desk) Dismiss(notice *Notice) {
	d.latest.CompareAndSwap(notice, nil)
	d.changed.raise()
}

// Spend is the cost of one day's model calls.
type Spend struct {
	USD       decimal.Decimal
	Estimated bool
	since     time.Time
}

// spending passes costs on to the store, and keeps today's total where the UI thread can read it.
type spending struct {
	store   *store.Store
	changed signal
	today   atomic.Pointer[Spend]
}

func (s *spending) Spend(ctx context.Context, at time.Time, model string, usd decimal.Decimal, estimated bool) error {
	err := s.store.Spend(ctx, at, model, usd, estimated)
	if today := s.today.Load(); err == nil && today != nil {
		_, _, err = s.Spent(context.WithoutCancel(ctx), today.since)
	}
	return err
}

func (s *spending) Spent(ctx context.Context, since time.Time) (decimal.Decimal, bool, error) {
	usd, estimated, err := s.store.Spent(ctx, since)
	if err == nil {
		s.today.Store(&Spend{usd, estimated, since})
		s.changed.raise()
	}
	return usd, estimated, err
}

// SpentToday returns today's model spending as last read. It never blocks.
func (d *Desk) SpentToday() Spend {
	if today := d.today.Load(); today != nil && d.Now().Before(today.since.AddDate(0, 0, 1)) {
		return *today
	}
	return Spend{}
}
