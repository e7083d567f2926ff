package research_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wick/internal/market"
	"wick/internal/research"
	rt "wick/internal/research/researchtest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

const (
	acme market.Symbol = "yahoo:ACME"
	day                = 24 * time.Hour
)

// bench is a library on one scripted source, with a clock that the test moves.
type bench struct {
	*research.Library
	t       testing.TB
	elapsed atomic.Int64

	mu     sync.Mutex
	answer func(context.Context) (research.Batch, error)
	asked  []string
}

func newBench(t testing.TB) *bench {
	b := &bench{t: t}
	b.serve(research.Batch{}, nil)
	b.Library = research.New(research.Config{Sources: []research.Source{b}, Now: b.now})
	t.Cleanup(b.Close)
	return b
}

func (*bench) Name() string                                { return "Wire" }
func (*bench) Covers(research.Kind, research.Subject) bool { return true }

func (b *bench) Fetch(ctx context.Context, request research.Request) (research.Batch, error) {
	b.mu.Lock()
	b.asked = append(b.asked, string(request.Kind)+" "+request.Ticker)
	answer := b.answer
	b.mu.Unlock()
	return answer(ctx)
}

func (b *bench) answerWith(answer func(context.Context) (research.Batch, error)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.answer = answer
}

func (b *bench) serve(batch research.Batch, err error) {
	b.answerWith(func(context.Context) (research.Batch, error) { return batch, err })
}

// expectAsked checks how many requests have been for a kind and ticker, such as "news ACME".
func (b *bench) expectAsked(request string, want int) {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	got := 0
	for _, asked := range b.asked {
		if asked == request {
			got++
		}
	}
	if got != want {
		b.t.Errorf("%q was asked %d times, want %d", request, got, want)
	}
}

func (b *bench) now() time.Time           { return rt.Now.Add(time.Duration(b.elapsed.Load())) }
func (b *bench) advance(by time.Duration) { b.elapsed.Add(int64(by)) }
func (b *bench) live() research.Reader    { return b.At(b.now, nil) }

// replay reads as of a time measured from the clock's start.
func (b *bench) replay(offset time.Duration) research.Reader {
	return b.At(func() time.Time { return rt.Now.Add(offset) }, nil)
}

func (b *bench) news(r research.Reader) research.Page[research.Story] {
	return rt.Must(r.Stories(b.t.Context(), research.Filter{Symbol: acme}, research.Range{}))
}

func (b *bench) earnings(r research.Reader) []research.Report {
	return rt.Must(r.Earnings(b.t.Context(), research.EarningsQuery{Symbol: acme})).Rows
}

func story(title string, age time.Duration) research.Story {
	return research.Story{Title: title, Time: rt.Now.Add(-age)}
}

func titles(stories []research.Story) (titles []string) {
	for _, story := range stories {
		titles = append(titles, story.Title)
	}
	return titles
}
