package coinbase

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"wick/internal/market/feed"
	"wick/internal/transport"
)

type stream struct {
	socket           *transport.Socket
	matches, tickers feed.Subscriptions
	// lastTrade holds each product's latest trade number. They count up by one, so a jump is a lost frame.
	lastTrade map[string]int64
}

// Connect implements feed.Exchange.
func (p *Provider) Connect(ctx context.Context, topics []feed.Topic) (feed.Stream, error) {
	socket, err := p.network.Dial(ctx, title, p.streamURL, nil)
	if err != nil {
		return nil, err
	}
	s := &stream{socket: socket, lastTrade: map[string]int64{}}
	return s, s.Subscribe(topics)
}

func (s *stream) Subscribe(topics []feed.Topic) error {
	var charted, quoted []string
	for _, topic := range topics {
		if id := productID(topic.Symbol.Name()); topic.Interval == "" {
			quoted = append(quoted, id)
		} else {
			charted = append(charted, id)
		}
	}
	return errors.Join(s.change("matches", &s.matches, charted), s.change("ticker", &s.tickers, quoted))
}

func (s *stream) change(channel string, subscriptions *feed.Subscriptions, wanted []string) error {
	send := func(action string, ids []string) error {
		if len(ids) == 0 {
			return nil
		}
		return s.socket.Send(map[string]any{"type": action, "product_ids": ids, "channels": []string{channel}})
	}
	added, removed := subscriptions.Change(wanted)
	return errors.Join(send("subscribe", added), send("unsubscribe", removed))
}

type frame struct {
	Type            string
	Product         string `json:"product_id"`
	Trade           int64  `json:"trade_id"`
	Time            time.Time
	Price, Size     feed.Figure
	Open            feed.Figure `json:"open_24h"`
	High            feed.Figure `json:"high_24h"`
	Low             feed.Figure `json:"low_24h"`
	Volume          feed.Figure `json:"volume_24h"`
	Message, Reason string
}

// Read skips a frame that it cannot use. The next trade's number shows the loss.
func (s *stream) Read(updates []feed.Update) ([]feed.Update, error) {
	message, err := s.socket.Read()
	if err != nil {
		return updates, err
	}
	var f frame
	if json.Unmarshal(message, &f) != nil {
		return updates, nil
	}
	if f.Type == "error" {
		return updates, fmt.Errorf("%s refused a subscription (%.200q)", title, f.Message+": "+f.Reason)
	}
	if !f.Price.Known || f.Time.IsZero() {
		return updates, nil
	}
	symbol, at := symbolOf(f.Product), f.Time.UnixMilli()
	switch f.Type {
	case "last_match": // An old trade, which history already holds.
		s.lastTrade[f.Product] = f.Trade
	case "match":
		if last := s.lastTrade[f.Product]; last != 0 && f.Trade <= last {
			break
		} else if last != 0 && f.Trade > last+1 {
			updates = append(updates, feed.Update{Kind: feed.KindLoss, Symbol: symbol, At: at})
		}
		s.lastTrade[f.Product] = f.Trade
		updates = append(updates, feed.Update{Kind: feed.KindTrade, Symbol: symbol, At: at, Price: f.Price.Value, Size: f.Size.Value})
	case "ticker":
		ticker := feed.BarOf(0, f.Open, f.High, f.Low, f.Price, f.Volume).Ticker(at)
		updates = append(updates, feed.Update{Kind: feed.KindTicker, Symbol: symbol, At: at, Ticker: ticker})
	}
	return updates, nil
}
