package demo

import (
	"context"
	"slices"
	"sync"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

type stream struct {
	life context.Context
	now  func() time.Time

	mu     sync.Mutex
	topics []feed.Topic
}

// Connect implements feed.Exchange.
func (p *Provider) Connect(ctx context.Context, topics []feed.Topic) (feed.Stream, error) {
	return &stream{life: ctx, now: p.now, topics: topics}, nil
}

func (s *stream) Subscribe(topics []feed.Topic) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.topics = topics
	return nil
}

// Read keeps Binance's pace: every second for one-second bars, and every two for the rest.
func (s *stream) Read(updates []feed.Update) ([]feed.Update, error) {
	tick := time.Now().Truncate(time.Second).Add(time.Second)
	if err := transport.Sleep(s.life, time.Until(tick)); err != nil {
		return updates, err
	}
	s.mu.Lock()
	topics := slices.Clone(s.topics)
	s.mu.Unlock()

	now := s.now().UnixMilli()
	for _, topic := range topics {
		l, err := find(topic.Symbol.Name())
		if err != nil || topic.Interval != market.Second && tick.Unix()%2 != 0 {
			continue
		}
		if topic.Interval == "" {
			updates = append(updates, feed.Update{Kind: feed.KindTicker, Symbol: topic.Symbol, At: now, Ticker: l.walk.ticker(now)})
			continue
		}
		bars := l.walk.Bars(topic.Interval, now-3*second, now)
		for i, bar := range bars {
			updates = append(updates, feed.Update{
				Kind: feed.KindBar, Symbol: topic.Symbol, At: now, Interval: topic.Interval, Bar: bar, Final: i < len(bars)-1,
			})
		}
	}
	return updates, nil
}
