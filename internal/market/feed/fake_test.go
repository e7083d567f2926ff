package feed_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const coin = market.Symbol("fake:COIN")

var errDown = transport.Unreachable("Fake", errors.New("no route"))

// fake is a venue in memory, so that tests can run on synctest's clock. It lists any name but NOPE.
type fake struct {
	instrument market.Instrument
	// trades makes the stream send trades, as Coinbase's does, in place of bars.
	trades bool

	mu       sync.Mutex
	minutes  []market.Bar
	failure  error
	latency  map[market.Interval]time.Duration
	requests []feed.Request
	tickers  int
	streams  []*fakeStream
}

type fakeStream struct {
	life    context.Context
	end     context.CancelFunc
	updates chan feed.Update

	mu     sync.Mutex
	topics []feed.Topic
}

// newFake has count minutes of history up to now, less any that its market was shut for.
func newFake(instrument market.Instrument, count int) *fake {
	v := &fake{instrument: instrument, latency: map[market.Interval]time.Duration{}}
	now := market.Minute.Floor(time.Now().UnixMilli())
	for i := 1 - count; i <= 0; i++ {
		if t := market.Minute.Add(now, i); instrument.OpenAt(t) {
			price := 100 + float64(t/60_000%7)
			v.minutes = append(v.minutes, market.Bar{Time: t, Open: price, High: price + 2, Low: price - 1, Close: price + 1, Volume: 10})
		}
	}
	return v
}

func (*fake) Venue() feed.Venue {
	return feed.Venue{
		ID: "fake", Title: "Fake", Intervals: []market.Interval{market.Minute, market.Minutes5},
		PageSize: 500, Poll: 5 * time.Second, Pace: time.Second,
	}
}

func (*fake) Spell(text string) (string, bool)                       { return text, true }
func (*fake) Search(context.Context, string) ([]market.Match, error) { return nil, nil }

func (v *fake) Describe(_ context.Context, name string) (market.Instrument, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if name == "NOPE" {
		return market.Instrument{}, feed.ErrUnknownSymbol
	}
	instrument := v.instrument
	instrument.Symbol = market.Symbol("fake:" + name)
	return instrument, v.failure
}

// Bars answers with the bars as they were when it was asked, however long the reply takes.
func (v *fake) Bars(ctx context.Context, request feed.Request) (feed.Page, error) {
	bars := slices.DeleteFunc(v.bars(request.Interval), func(bar market.Bar) bool { return request.Before != 0 && bar.Time >= request.Before })
	page := feed.Page{Bars: bars[max(0, len(bars)-request.Limit):], Last: len(bars) <= request.Limit, Now: time.Now()}
	v.mu.Lock()
	v.requests = append(v.requests, request)
	failure, latency := v.failure, v.latency[request.Interval]
	v.mu.Unlock()
	return page, errors.Join(failure, transport.Sleep(ctx, latency))
}

func (v *fake) Ticker(context.Context, market.Instrument) (market.Ticker, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.tickers++
	last := v.minutes[len(v.minutes)-1]
	return last.Ticker(last.Time), v.failure
}

func (v *fake) Connect(ctx context.Context, topics []feed.Topic) (feed.Stream, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.failure != nil {
		return nil, v.failure
	}
	s := &fakeStream{topics: topics, updates: make(chan feed.Update, 1000)}
	s.life, s.end = context.WithCancel(ctx)
	v.streams = append(v.streams, s)
	return s, nil
}

func (s *fakeStream) Subscribe(topics []feed.Topic) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.topics = topics
	return nil
}

func (s *fakeStream) Read(buffer []feed.Update) ([]feed.Update, error) {
	select {
	case u := <-s.updates:
		return append(buffer, u), nil
	case <-s.life.Done():
		return buffer, errors.New("the stream from Fake broke")
	}
}

func (v *fake) bars(interval market.Interval) []market.Bar {
	v.mu.Lock()
	defer v.mu.Unlock()
	if interval == market.Minute {
		return slices.Clone(v.minutes)
	}
	resampler := market.Resampler{Interval: interval}
	return rows(resampler.Apply(market.NewSeries(v.instrument, market.Minute, market.BarsOf(v.minutes...), time.Time{}), true))
}

// trade moves the venue's price, and returns what its stream would say.
func (v *fake) trade(price float64) (updates []feed.Update) {
	v.mu.Lock()
	defer v.mu.Unlock()
	now, last := time.Now().UnixMilli(), len(v.minutes)-1
	report := func(final bool) {
		bar := v.minutes[len(v.minutes)-1]
		updates = append(updates, feed.Update{Symbol: coin, At: now, Interval: market.Minute, Bar: bar, Final: final})
	}
	bar := market.Bar{Time: market.Minute.Floor(now), Open: price, High: price, Low: price, Close: price, Volume: 1}
	if bar.Time > v.minutes[last].Time {
		report(true)
		v.minutes = append(v.minutes, bar)
	} else {
		v.minutes[last] = v.minutes[last].Join(bar)
	}
	if report(false); v.trades {
		return []feed.Update{{Kind: feed.KindTrade, Symbol: coin, At: now, Price: price, Size: 1}}
	}
	return updates
}

// send delivers updates to the open streams, and lets the feed deal with them.
func (v *fake) send(updates ...feed.Update) {
	for _, s := range v.open() {
		for _, u := range updates {
			s.updates <- u
		}
	}
	synctest.Wait()
}

func (v *fake) open() []*fakeStream {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(v.streams), func(s *fakeStream) bool { return s.life.Err() != nil })
}

func (v *fake) topics() (topics []feed.Topic) {
	for _, s := range v.open() {
		s.mu.Lock()
		topics = append(topics, s.topics...)
		s.mu.Unlock()
	}
	return topics
}

func (v *fake) drop() {
	for _, s := range v.open() {
		s.end()
	}
}

func (v *fake) change(change func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change()
}

func (v *fake) fail(err error) { v.change(func() { v.failure = err }) }

// asked returns the requests for bars since it was last called.
func (v *fake) asked() (requests []feed.Request) {
	v.change(func() { requests, v.requests = v.requests, nil })
	return requests
}

func (v *fake) connections() (n int) {
	v.change(func() { n = len(v.streams) })
	return n
}

// split divides every price by four.
func (v *fake) split() {
	v.change(func() {
		for i, b := range v.minutes {
			v.minutes[i] = market.Bar{Time: b.Time, Open: b.Open / 4, High: b.High / 4, Low: b.Low / 4, Close: b.Close / 4, Volume: b.Volume * 4}
		}
	})
}

func moment(clock string) time.Time {
	t, err := time.Parse(time.DateTime, clock)
	if err != nil {
		panic(err)
	}
	return t
}

// at runs a test on a fake clock that starts at a time in UTC.
func at(t *testing.T, clock string, test func(t *testing.T)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(moment(clock)))
		test(t)
	})
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func newFeed(t *testing.T, providers ...feed.Provider) *feed.Feed {
	f := feed.New(time.Now, providers...)
	t.Cleanup(f.Close)
	return f
}

func watch(f *feed.Feed, interval market.Interval) *feed.Watch {
	w := f.Watch(coin, interval)
	synctest.Wait()
	return w
}

func rows(series market.Series) (bars []market.Bar) {
	for i := range series.Len() {
		bars = append(bars, series.At(i))
	}
	return bars
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// wantTail checks that a series is the end of the venue's.
func wantTail(t failer, series market.Series, v *fake) {
	t.Helper()
	all := v.bars(series.Interval)
	if want := all[max(0, len(all)-max(1, series.Len())):]; !slices.Equal(want, rows(series)) {
		t.Fatalf("the series differs from the venue's (-want +got):\n%.2000s", cmp.Diff(want, rows(series)))
	}
}

func wantState(t failer, w *feed.Watch, state market.State) (market.Series, market.Status) {
	t.Helper()
	series, status := w.Snapshot()
	if status.State != state {
		t.Fatalf("state is %v (%v), want %v", status.State, status.Err, state)
	}
	return series, status
}

func signalled(changed <-chan struct{}) bool {
	select {
	case <-changed:
		return true
	default:
		return false
	}
}
