package yahoo

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"wick/internal/market/feed"
	"wick/internal/transport"
)

// Subscriptions lapse unless they are repeated.
const renewal = 15 * time.Second

type stream struct {
	socket *transport.Socket

	mu            sync.Mutex
	names         []string
	subscriptions feed.Subscriptions
}

// Connect implements feed.Exchange. The stream samples prices, so it moves the
// forming bar and history supplies the volume and the true extremes.
func (p *Provider) Connect(ctx context.Context, topics []feed.Topic) (feed.Stream, error) {
	socket, err := p.network.Dial(ctx, title, p.streamURL, http.Header{"User-Agent": {browser}})
	if err != nil {
		return nil, err
	}
	s := &stream{socket: socket}
	go s.renew(ctx)
	return s, s.Subscribe(topics)
}

func (s *stream) Subscribe(topics []feed.Topic) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.names = nil
	for _, topic := range topics {
		s.names = append(s.names, topic.Symbol.Name())
	}
	s.names = slices.Compact(slices.Sorted(slices.Values(s.names)))
	added, removed := s.subscriptions.Change(s.names)
	return errors.Join(s.send("unsubscribe", removed), s.send("subscribe", added))
}

func (s *stream) renew(ctx context.Context) {
	for transport.Sleep(ctx, renewal) == nil {
		s.mu.Lock()
		_ = s.send("subscribe", s.names) // Read reports a broken connection.
		s.mu.Unlock()
	}
}

func (s *stream) send(action string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	return s.socket.Send(map[string][]string{action: names})
}

func (s *stream) Read(updates []feed.Update) ([]feed.Update, error) {
	message, err := s.socket.Read()
	if err != nil {
		return updates, err
	}
	var frame struct{ Message []byte }
	if json.Unmarshal(message, &frame) != nil {
		return updates, nil
	}
	if p, ok := readPricing(frame.Message); ok {
		updates = append(updates, feed.Update{
			Kind: feed.KindTrade, Symbol: symbolOf(p.symbol), At: p.at,
			Price: round(p.price, p.hint), OffHours: p.session != regularSession,
		})
	}
	return updates, nil
}
