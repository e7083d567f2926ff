package app

import (
	"context"
	"log/slog"
	"slices"
	"sync"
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
	// Lasting notices are of money or alerts. One that has not been dismissed waits under those that follow.
	Lasting bool
	// Offer labels a button that runs Call, or is "".
	Offer string
	Call  command.Call
}

// mostNotices bounds the pile. The tabs and the log keep what falls off it.
const mostNotices = 20

// notices is a pile with the newest on top.
type notices struct {
	piling sync.Mutex
	pile   []*Notice
}

// Notify shows a notice in place of the last one, or over it if that is lasting and says or offers something else.
func (d *Desk) Notify(notice Notice) {
	slog.Info("notice", "text", notice.Text)
	d.dropNotices(func(old *Notice) bool {
		return !old.Lasting || old.Text == notice.Text || old.Call.ID != "" && old.Call.ID == notice.Call.ID
	}, &notice)
}

func (d *Desk) dropNotices(drop func(*Notice) bool, added ...*Notice) {
	d.piling.Lock()
	d.pile = append(slices.DeleteFunc(d.pile, drop), added...)
	d.pile = d.pile[max(0, len(d.pile)-mostNotices):]
	d.piling.Unlock()
	d.changed.raise()
}

// Notices returns the pile, oldest first.
func (d *Desk) Notices() []*Notice {
	d.piling.Lock()
	defer d.piling.Unlock()
	return slices.Clone(d.pile)
}

// Notice returns the latest notice, or nil.
func (d *Desk) Notice() *Notice {
	pile := d.Notices()
	if len(pile) == 0 {
		return nil
	}
	notice := pile[len(pile)-1]
	if notice.About == "" {
		return notice
	}
	workspace := d.Workspace.Snapshot()
	for slot := range workspace.Grid {
		if workspace.Charts[slot].Symbol == notice.About {
			return notice
		}
	}
	d.Dismiss(notice)
	return d.Notice()
}

// Dismiss removes notices, which brings up any that waited under them.
func (d *Desk) Dismiss(dismissed ...*Notice) {
	d.dropNotices(func(notice *Notice) bool { return slices.Contains(dismissed, notice) })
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
