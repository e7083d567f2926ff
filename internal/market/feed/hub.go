package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wick/internal/market"
	"wick/internal/transport"
)

const (
	// Silence ends a connection after shortestPatience. Each time it does the wait
	// doubles, so that a symbol that seldom trades does not keep a venue busy.
	shortestPatience, longestPatience = 30 * time.Second, 10 * time.Minute
	silenceCheck                      = 5 * time.Second
	// subscribePause gathers changes into few messages, since venues limit those.
	subscribePause = 500 * time.Millisecond
	// linger keeps an unused connection for the next chart.
	linger = 10 * time.Second
	// A connection that lasted this long resets the backoff.
	steady = 10 * time.Second
)

var errUnused = errors.New("nothing is subscribed")

// listener takes a stream's news. Its methods run on the hub's goroutines and must be quick.
type listener interface {
	update(u *Update)
	// link says that the stream is up (nil) or down. Either way, news may have been missed.
	link(err error)
}

type subscription struct {
	instrument market.Instrument
	interval   market.Interval
	listener   listener
	// heard is set by each update and cleared by each check for silence.
	heard   atomic.Bool
	silence time.Duration
}

// hub shares one connection to a venue among all listeners, and keeps it up while there are any.
type hub struct {
	venue   *venue
	changed chan struct{}
	start   sync.Once

	mu sync.Mutex
	// The slices are replaced and never changed, so they can be used unlocked.
	subscriptions map[market.Symbol][]*subscription
	failure       error
}

func newHub(v *venue) *hub {
	return &hub{venue: v, changed: make(chan struct{}, 1), subscriptions: map[market.Symbol][]*subscription{}}
}

// subscribe sends l every update about an instrument until leave is called. No interval means its ticker.
func (h *hub) subscribe(instrument market.Instrument, interval market.Interval, l listener) (leave func()) {
	s, symbol := &subscription{instrument: instrument, interval: interval, listener: l}, instrument.Symbol
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subscriptions[symbol] = append(slices.Clip(h.subscriptions[symbol]), s)
	h.start.Do(func() { h.venue.feed.spawn(h.run) })
	signal(h.changed)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		rest := slices.DeleteFunc(slices.Clone(h.subscriptions[symbol]), func(other *subscription) bool { return other == s })
		if h.subscriptions[symbol] = rest; len(rest) == 0 {
			delete(h.subscriptions, symbol)
		}
		signal(h.changed)
	}
}

// down returns why the stream is down, or nil.
func (h *hub) down() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.failure
}

func (h *hub) all() (all []*subscription) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, some := range h.subscriptions {
		all = append(all, some...)
	}
	return all
}

// topics puts charts before tickers, for venues that cap subscriptions.
func (h *hub) topics() (topics []Topic) {
	for _, s := range h.all() {
		topics = append(topics, Topic{s.instrument.Symbol, s.interval})
	}
	slices.SortFunc(topics, func(a, b Topic) int {
		return cmp.Or(cmp.Compare(b.Interval, a.Interval), cmp.Compare(a.Symbol, b.Symbol))
	})
	return slices.Compact(topics)
}

func (h *hub) run() {
	life := h.venue.feed.life
	retries, patience := newRetries(), shortestPatience
	for life.Err() == nil {
		topics := h.topics()
		if len(topics) == 0 {
			h.announce(nil)
			select {
			case <-life.Done():
			case <-h.changed:
			}
			continue
		}
		began := time.Now()
		err := h.serve(life, topics, patience)
		if life.Err() != nil || errors.Is(err, errUnused) {
			continue
		}
		if _, silent := errors.AsType[silenceError](err); silent && time.Since(began) < 2*longestPatience {
			patience = min(2*patience, longestPatience)
		} else {
			patience = shortestPatience
		}
		// A dial that timed out also lasts long, and is no sign of health.
		if h.down() == nil && time.Since(began) > steady {
			retries.Reset()
		}
		h.announce(err)
		_ = transport.Sleep(life, retries.after(err))
	}
}

// announce tells the listeners when the stream goes down or comes back.
func (h *hub) announce(err error) {
	h.mu.Lock()
	changed := (h.failure == nil) != (err == nil)
	h.failure = err
	h.mu.Unlock()
	if changed {
		for _, s := range h.all() {
			s.listener.link(err)
		}
	}
}

// serve runs one connection, and returns why it ended.
func (h *hub) serve(life context.Context, topics []Topic, patience time.Duration) error {
	ctx, end := context.WithCancelCause(life)
	var reading sync.WaitGroup
	defer reading.Wait()
	defer end(nil)
	stream, err := h.venue.exchange.Connect(ctx, topics)
	if err != nil {
		return err
	}
	h.announce(nil)
	reading.Go(func() { end(h.read(stream)) })

	for _, s := range h.all() {
		s.silence = 0
	}
	check := time.NewTicker(silenceCheck)
	defer check.Stop()
	var unused <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-unused:
			return errUnused
		case <-check.C:
			if h.silentFor(silenceCheck) >= patience {
				return silenceError{h.venue.Title}
			}
		case <-h.changed:
			wanted := h.topics()
			if slices.Equal(wanted, topics) {
				continue
			}
			if topics, unused = wanted, nil; len(topics) == 0 {
				unused = time.After(linger)
			}
			if err := stream.Subscribe(topics); err != nil {
				return err
			}
			_ = transport.Sleep(ctx, subscribePause)
		}
	}
}

func (h *hub) read(stream Stream) (err error) {
	var updates []Update
	for err == nil {
		updates, err = stream.Read(updates[:0])
		for i := range updates {
			u := &updates[i]
			if !u.credible(h.venue.feed.now()) {
				continue
			}
			h.mu.Lock()
			subscriptions := h.subscriptions[u.Symbol]
			h.mu.Unlock()
			for _, s := range subscriptions {
				if s.wants(u) {
					s.heard.Store(true)
					s.listener.update(u)
				}
			}
		}
	}
	return err
}

// credible rejects a venue's glitches. A price of zero would fire every stop, and news from the future would bury what follows.
func (u *Update) credible(now time.Time) bool {
	const furthestAhead = 24 * time.Hour
	switch bar := u.Bar; {
	case max(u.At, bar.Time) > now.Add(furthestAhead).UnixMilli():
		return false
	case u.Kind == KindBar:
		return bar.Low != 0 && bar.Close != 0 && bar.Low <= bar.High
	case u.Kind == KindTicker:
		return u.Ticker.Last != 0
	}
	return u.Kind == KindLoss || u.Price != 0
}

func (s *subscription) wants(u *Update) bool {
	switch {
	case u.OffHours && !s.instrument.Hours.Extended:
		return false
	case s.interval == "":
		return u.Kind == KindTicker || u.Kind == KindTrade
	case u.Kind == KindBar:
		return u.Interval == s.interval
	}
	return u.Kind != KindTicker
}

// silentFor adds elapsed to each subscription's silence, and returns the longest
// that any chart, or else the whole connection, has gone without news that was due.
func (h *hub) silentFor(elapsed time.Duration) time.Duration {
	var charts time.Duration
	var due []time.Duration
	for _, s := range h.all() {
		trading := h.venue.feed.trading(s.instrument)
		if s.silence += elapsed; s.heard.Swap(false) || !trading {
			s.silence = 0
		}
		if trading {
			due = append(due, s.silence)
		}
		if s.interval != "" {
			charts = max(charts, s.silence)
		}
	}
	if len(due) == 0 {
		return 0
	}
	return max(charts, slices.Min(due))
}

type silenceError struct{ venue string }

func (e silenceError) Error() string { return fmt.Sprintf("the stream from %s went silent", e.venue) }
