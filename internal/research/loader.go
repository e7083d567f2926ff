package research

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"wick/internal/market"
	"wick/internal/transport"
)

const (
	// loaderPause comes before the first fetch and between subjects. It leaves the
	// start to the first frame, and most of a shared rate limit to prices.
	loaderPause = time.Second
	loaderRound = time.Minute
	// A watchlist can be long, so its data may grow this many times older.
	watchedLeeway = 6
)

// Interest is the symbols to keep fresh.
type Interest struct {
	// Active symbols are on a chart or held. Watched ones are refreshed less often.
	Active, Watched []market.Symbol
}

func (i Interest) equal(other Interest) bool {
	return slices.Equal(i.Active, other.Active) && slices.Equal(i.Watched, other.Watched)
}

// Wake tells Follow that the interest may have changed. It never blocks.
func (l *Library) Wake() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Follow keeps the data on some symbols fresh until ctx ends, with their markets' news
// and the calendar. It calls interest each minute and after each Wake.
func (l *Library) Follow(ctx context.Context, interest func() Interest) {
	if transport.Sleep(ctx, loaderPause) != nil {
		return
	}
	data, err := l.open(ctx)
	if err == nil {
		err = data.prune(ctx, maxStories)
	}
	if err != nil {
		slog.Error("news and company data will not be loaded in the background", "error", err)
		return
	}
	round := time.NewTicker(loaderRound)
	defer round.Stop()
	var served Interest
	for due := true; ctx.Err() == nil; {
		if wanted := interest(); due || !wanted.equal(served) {
			served, due = wanted, false
			l.serve(ctx, data, wanted, func() bool { return !interest().equal(wanted) })
			continue
		}
		select {
		case <-round.C:
			due = true
		case <-l.wake:
		case <-ctx.Done():
		}
	}
}

// serve refreshes one symbol at a time, and stops early once the interest is outdated.
func (l *Library) serve(ctx context.Context, data *database, wanted Interest, outdated func() bool) {
	for i, symbol := range slices.Concat(wanted.Active, wanted.Watched) {
		subject, leeway := SubjectOf(symbol), time.Duration(1)
		if subject.Ticker == "" {
			continue
		}
		if i >= len(wanted.Active) {
			leeway = watchedLeeway
		}
		pending := slices.Concat(
			l.refresh(data, News, Subject{Market: subject.Market}, leeway*freshFor[News]),
			l.refresh(data, Events, Subject{}, freshFor[Events]))
		for _, kind := range []Kind{News, Earnings, Insiders, Splits} {
			pending = append(pending, l.refresh(data, kind, subject, leeway*freshFor[kind])...)
		}
		if len(pending) == 0 {
			continue
		}
		limited, cancel := context.WithTimeout(ctx, patience)
		await(limited, pending)
		cancel()
		if transport.Sleep(ctx, loaderPause) != nil || outdated() {
			return
		}
	}
}
