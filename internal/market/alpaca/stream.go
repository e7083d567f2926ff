package alpaca

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

const (
	standardStreamURL = "wss://stream.data.alpaca.markets/v2/iex"
	signInTimeout     = 10 * time.Second
	// The free plan streams trades for this many symbols. The rest move once a minute, with their bars.
	maxTraded = 30
)

var streamAdvice = map[int]string{
	402: "; " + keyAdvice,
	406: "; an account has one stream, so close any other program that uses this key",
}

// streamURL returns "" if the stream is somewhere that the key was not saved for.
func streamURL() string {
	address := transport.BaseURL("alpaca_ws", standardStreamURL)
	if parse(address).Hostname() != parse(URL()).Hostname() && (address != standardStreamURL || URL() != standardURL) {
		return ""
	}
	if parse(address).Path == "" {
		address += "/v2/iex"
	}
	return address
}

type stream struct {
	socket       *transport.Socket
	trades, bars feed.Subscriptions
	// keys are hidden if an error quotes them.
	keys []string

	mu     sync.Mutex
	traded []string
}

// message is one item of a frame. "T" and "t", and "S" and "s", are different
// keys, and "c" is a price in a bar but a list in a trade.
type message struct {
	Type   string `json:"T"`
	Symbol string `json:"S"`
	Code   int    `json:"code"`
	Text   string `json:"msg"`

	Time  time.Time   `json:"t"`
	Price feed.Figure `json:"p"`
	Size  feed.Figure `json:"s"`

	O, H, L, V feed.Figure
	C          json.RawMessage
}

// Connect implements feed.Exchange.
func (p *Provider) Connect(ctx context.Context, topics []feed.Topic) (feed.Stream, error) {
	if p.streamURL == "" {
		return nil, fmt.Errorf("the key for %s is not sent to a stream on another host; set WICK_ALPACA_URL and WICK_ALPACA_WS_URL to the same one", title)
	}
	id, secret, err := p.key(ctx)
	if err != nil {
		return nil, err
	}
	s := &stream{keys: []string{id, secret}}
	if s.socket, err = p.network.Dial(ctx, title, p.streamURL, nil); err != nil {
		return nil, err
	}
	defer time.AfterFunc(signInTimeout, s.socket.Close).Stop()
	if err := s.socket.Send(map[string]string{"action": "auth", "key": id, "secret": secret}); err != nil {
		return nil, err
	}
	for {
		messages, err := s.receive()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(messages, func(m message) bool { return m.Text == "authenticated" }) {
			return s, s.Subscribe(topics)
		}
	}
}

func (s *stream) Subscribe(topics []feed.Topic) error {
	var names []string
	for _, topic := range topics {
		if !slices.Contains(names, topic.Symbol.Name()) {
			names = append(names, topic.Symbol.Name())
		}
	}
	traded := names[:min(len(names), maxTraded)]
	s.mu.Lock()
	s.traded = traded
	s.mu.Unlock()
	newTrades, oldTrades := s.trades.Change(traded)
	newBars, oldBars := s.bars.Change(names)
	// Old ones go first, to make room under the limit.
	return errors.Join(s.send("unsubscribe", oldTrades, oldBars), s.send("subscribe", newTrades, newBars))
}

func (s *stream) send(action string, trades, bars []string) error {
	if len(trades)+len(bars) == 0 {
		return nil
	}
	return s.socket.Send(struct {
		Action string   `json:"action"`
		Trades []string `json:"trades,omitempty"`
		Bars   []string `json:"bars,omitempty"`
	}{action, trades, bars})
}

// receive skips a frame that it cannot read, and turns Alpaca's error messages into errors.
func (s *stream) receive() (messages []message, _ error) {
	frame, err := s.socket.Read()
	if err != nil || json.Unmarshal(frame, &messages) != nil {
		return nil, err
	}
	for _, m := range messages {
		if m.Type == "error" {
			return nil, fmt.Errorf("%s refused the stream (%d, %.200q)%s", title, m.Code, transport.Hide(m.Text, s.keys...), streamAdvice[m.Code])
		}
	}
	return messages, nil
}

func (s *stream) Read(updates []feed.Update) ([]feed.Update, error) {
	messages, err := s.receive()
	for _, m := range messages {
		instrument, at := usStock(m.Symbol), m.Time.UnixMilli()
		u := feed.Update{Kind: feed.KindTrade, Symbol: instrument.Symbol, At: at}
		switch {
		case m.Time.IsZero():
		case m.Type == "t" && m.Price.Known:
			u.Price, u.Size, u.OffHours = m.Price.Value, m.Size.Value, !instrument.OpenAt(at)
			updates = append(updates, u)
		case m.Type == "b":
			var last feed.Figure
			_ = last.UnmarshalJSON(m.C) // A bad close stays unknown.
			minute, ok := bar{m.Time, m.O, m.H, m.L, last, m.V}.whole()
			if !ok {
				continue
			}
			u.At, u.OffHours = market.Minute.Add(at, 1)-1, !instrument.OpenAt(at)
			whole := u
			whole.Kind, whole.Interval, whole.Bar, whole.Final = feed.KindBar, market.Minute, minute, true
			if updates = append(updates, whole); !s.hasTrades(m.Symbol) {
				u.Price, u.Size = minute.Close, minute.Volume
				updates = append(updates, u)
			}
		}
	}
	return updates, err
}

func (s *stream) hasTrades(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.traded, name)
}
