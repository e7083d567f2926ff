package feed

import (
	"context"
	"errors"
	"slices"
	"time"

	"wick/internal/market"
)

// ErrUnknownSymbol is the cause when a venue does not list a name.
var ErrUnknownSymbol = errors.New("unknown symbol")

// Provider translates one venue's wire format. Paging, merging, retrying and
// freshness are the feed's work. Every provider is also an Exchange or an Archive.
type Provider interface {
	Venue() Venue
	// Spell turns what people type into the venue's canonical name without asking
	// the venue. It claims the text if that is where someone who names no venue would look.
	Spell(text string) (name string, claimed bool)
	// Describe looks up a spelled name, and fails with ErrUnknownSymbol if the venue lacks it.
	Describe(ctx context.Context, name string) (market.Instrument, error)
	// Search returns candidates, which the feed ranks and filters. It may return all that it lists.
	Search(ctx context.Context, query string) ([]market.Match, error)
}

// Exchange is a provider with live prices.
type Exchange interface {
	Provider
	// Bars returns one page of history at an interval that the venue has.
	Bars(ctx context.Context, request Request) (Page, error)
	Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error)
	// Connect opens a stream that is subscribed to topics and lasts until ctx ends.
	Connect(ctx context.Context, topics []Topic) (Stream, error)
}

// Archive is a provider whose series are fixed and come whole.
type Archive interface {
	Provider
	Load(ctx context.Context, name string) (market.Series, error)
}

// Venue holds the fixed facts about a provider.
type Venue struct {
	// ID is the prefix of its symbols, and Title its name in messages.
	ID, Title string
	// Intervals are those that it serves itself, shortest first. The feed builds longer ones.
	Intervals []market.Interval
	// PageSize is the most bars that one request may ask for.
	PageSize int
	// Poll is the time between requests behind a silent stream, and Pace the least time between any two for one chart.
	Poll, Pace time.Duration
	// Local is set where the data is on this computer, and so not worth caching.
	Local bool
	// Fallback is the ID of the venue to offer where this one is blocked.
	Fallback string
}

// Request asks for the newest bars that start before a time.
type Request struct {
	Instrument market.Instrument
	Interval   market.Interval
	// Before is the start of a bar in Unix milliseconds, or zero for no bound.
	Before int64
	// Limit is how many bars are wanted. More or fewer may come.
	Limit int
}

// Page is a run of history with nothing missing, in any order.
type Page struct {
	Bars []market.Bar
	// From is how far back the venue looked, if that was past the oldest bar.
	From int64
	// Last is set when nothing older exists.
	Last bool
	// Now is the venue's clock. A venue that shuts gives it, so that the day's last bar can be confirmed.
	Now time.Time
}

// Topic is something to subscribe to: a symbol's bars or, with no interval, its ticker.
type Topic struct {
	Symbol   market.Symbol
	Interval market.Interval
}

// Stream is one connection. Read and Subscribe are called from different goroutines.
type Stream interface {
	// Subscribe makes topics the whole set of subscriptions.
	Subscribe(topics []Topic) error
	// Read waits for the next message and appends its updates, if any, to buffer. An error ends the stream.
	Read(buffer []Update) ([]Update, error)
}

// Kind says which fields of an Update are set.
type Kind int

// The kinds of update.
const (
	// KindBar carries a whole bar so far, in Interval, Bar and Final.
	KindBar Kind = iota
	// KindTrade carries Price and Size, from which the feed builds the forming bar.
	KindTrade
	// KindTicker carries Ticker.
	KindTicker
	// KindLoss says that messages about the symbol were missed.
	KindLoss
)

// Update is one piece of news about a symbol.
type Update struct {
	Kind   Kind
	Symbol market.Symbol
	// At is the venue's time of the news, in Unix milliseconds.
	At int64

	Interval market.Interval
	Bar      market.Bar
	Final    bool

	Price, Size float64

	Ticker market.Ticker

	// OffHours marks news from outside the regular session.
	OffHours bool
}

// Subscriptions remembers the channels that a connection has asked for. The zero value is empty.
type Subscriptions struct{ current map[string]bool }

// Change makes wanted the set, and returns what that adds and removes, sorted.
func (s *Subscriptions) Change(wanted []string) (added, removed []string) {
	next := make(map[string]bool, len(wanted))
	for _, name := range wanted {
		if !next[name] && !s.current[name] {
			added = append(added, name)
		}
		next[name] = true
	}
	for name := range s.current {
		if !next[name] {
			removed = append(removed, name)
		}
	}
	s.current = next
	slices.Sort(added)
	slices.Sort(removed)
	return added, removed
}
