package binance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/transport"
)

// Further streams are subscribed to by message, to keep the URL short.
const maxStreamsInURL = 20

type stream struct {
	socket        *transport.Socket
	subscriptions feed.Subscriptions
	requests      int
	// symbols maps BTCUSDT to binance:BTC/USDT, since events do not say where a name splits.
	symbols sync.Map
}

// Connect implements feed.Exchange.
func (p *Provider) Connect(ctx context.Context, topics []feed.Topic) (feed.Stream, error) {
	s := &stream{}
	names, _ := s.subscriptions.Change(s.streamNames(topics[:min(len(topics), maxStreamsInURL)]))
	for i, name := range names {
		names[i] = url.PathEscape(name)
	}
	var err error
	if s.socket, err = p.network.Dial(ctx, title, p.streamURL+"/stream?streams="+strings.Join(names, "/"), nil); err != nil {
		return nil, err
	}
	return s, s.Subscribe(topics)
}

func (s *stream) streamNames(topics []feed.Topic) (names []string) {
	for _, topic := range topics {
		name, channel := wireName(topic.Symbol.Name()), "@miniTicker"
		if topic.Interval != "" {
			channel = "@kline_" + string(topic.Interval)
		}
		s.symbols.Store(name, topic.Symbol)
		names = append(names, strings.ToLower(name)+channel)
	}
	return names
}

func (s *stream) Subscribe(topics []feed.Topic) error {
	added, removed := s.subscriptions.Change(s.streamNames(topics))
	return errors.Join(s.send("UNSUBSCRIBE", removed), s.send("SUBSCRIBE", added))
}

func (s *stream) send(method string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	s.requests++
	return s.socket.Send(map[string]any{"method": method, "params": names, "id": s.requests})
}

// event is any frame. Binance has keys that differ only in case, which
// encoding/json confuses unless both are declared; hence the unused fields.
type event struct {
	Data *event `json:"data"`

	Type   string `json:"e"`
	At     int64  `json:"E"`
	Symbol string `json:"s"`
	Kline  struct {
		figures
		Symbol      string          `json:"s"`
		Start       int64           `json:"t"`
		Interval    market.Interval `json:"i"`
		Final       bool            `json:"x"`
		End         unused          `json:"T"`
		TakerVolume unused          `json:"V"`
	} `json:"k"`
	figures
	OpenTime  unused `json:"O"`
	CloseTime unused `json:"C"`

	Message string `json:"msg"`
	Error   *event `json:"error"`
}

type figures struct {
	Open      feed.Figure `json:"o"`
	High      feed.Figure `json:"h"`
	Low       feed.Figure `json:"l"`
	Close     feed.Figure `json:"c"`
	Volume    feed.Figure `json:"v"`
	LastTrade unused      `json:"L"`
}

type unused struct{}

func (*unused) UnmarshalJSON([]byte) error { return nil }

func (f figures) bar(start int64) (market.Bar, bool) {
	return feed.BarOf(start, f.Open, f.High, f.Low, f.Close, f.Volume), !feed.AnyMissing(f.Open, f.High, f.Low, f.Close)
}

// Read skips a frame that it cannot use. If that leaves a hole, the feed fills it from history.
func (s *stream) Read(updates []feed.Update) ([]feed.Update, error) {
	frame, err := s.socket.Read()
	if err != nil {
		return updates, err
	}
	e := &event{}
	if json.Unmarshal(frame, e) != nil {
		return updates, nil
	}
	e = cmp.Or(e.Data, e.Error, e)
	known, _ := s.symbols.Load(strings.ToUpper(cmp.Or(e.Symbol, e.Kline.Symbol)))
	symbol, _ := known.(market.Symbol)
	switch e.Type {
	case "kline":
		if bar, ok := e.Kline.bar(e.Kline.Start); ok && bar.Time > 0 {
			updates = append(updates, feed.Update{
				Kind: feed.KindBar, Symbol: symbol, At: e.At, Interval: e.Kline.Interval, Bar: bar, Final: e.Kline.Final,
			})
		}
	case "24hrMiniTicker", "24hrTicker":
		if day, ok := e.bar(0); ok {
			updates = append(updates, feed.Update{Kind: feed.KindTicker, Symbol: symbol, At: e.At, Ticker: day.Ticker(e.At)})
		}
	case "serverShutdown":
		return updates, fmt.Errorf("%s is restarting its stream", title)
	case "":
		if e.Message != "" {
			return updates, fmt.Errorf("%s refused a subscription (%.200q)", title, e.Message)
		}
	}
	return updates, nil
}
