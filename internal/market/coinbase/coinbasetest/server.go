// Package coinbasetest is a loopback server that speaks Coinbase Exchange's market-data protocol.
package coinbasetest

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/demo"
	"wick/internal/market/markettest"
)

// Server serves BTC-USD, ETH-USD and the sub-cent SHIB-USD.
type Server struct{ *markettest.Server }

type object = map[string]any

var granularities = map[string]market.Interval{
	"60": market.Minute, "300": market.Minutes5, "900": market.Minutes15, "3600": market.Hour, "86400": market.Day,
}

// NewAt starts a server on a clock, until the test ends.
func NewAt(t testing.TB, now func() time.Time) *Server {
	s := &Server{Server: &markettest.Server{}}
	s.Start(t, "COINBASE", now, protocol{s},
		markettest.Listing{Name: "BTC-USD", Walk: demo.Walk{Seed: 21, Price: 64000, Digits: 2, Volatility: 0.022, Volume: 90_000}},
		markettest.Listing{Name: "ETH-USD", Walk: demo.Walk{Seed: 22, Price: 3100, Digits: 2, Volatility: 0.03, Volume: 300_000}},
		markettest.Listing{Name: "SHIB-USD", Walk: demo.Walk{Seed: 23, Price: 0.00000812, Digits: 8, Volatility: 0.03, Volume: 4e11}},
	)
	return s
}

type protocol struct{ *Server }

func (p protocol) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, resource, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/products/"), "/")
	_, listed := p.Listing(name)
	switch {
	case r.URL.Path == "/products":
		var products []object
		for _, name := range p.Names() {
			listing, _ := p.Listing(name)
			products = append(products, object{
				"id": name, "status": "online", "quote_increment": text(math.Pow10(-listing.Walk.Digits)), "base_increment": "0.00000001",
			})
		}
		markettest.WriteJSON(w, http.StatusOK, products)
	case listed && resource == "candles":
		p.candles(w, r, name)
	case listed && resource == "stats":
		day := p.Day(name)
		markettest.WriteJSON(w, http.StatusOK, object{
			"open": text(day.Open), "high": text(day.High), "low": text(day.Low), "last": text(day.Close), "volume": text(day.Volume),
		})
	default:
		markettest.WriteJSON(w, http.StatusNotFound, object{"message": "NotFound"})
	}
}

func (p protocol) candles(w http.ResponseWriter, r *http.Request, name string) {
	interval, ok := granularities[r.FormValue("granularity")]
	start, noStart := time.Parse(time.RFC3339, r.FormValue("start"))
	end, noEnd := time.Parse(time.RFC3339, r.FormValue("end"))
	if noStart != nil || noEnd != nil {
		end = p.Now()
		start = end.Add(time.Second - 300*interval.Duration())
	}
	if !ok || end.Sub(start) >= 300*interval.Duration() {
		markettest.WriteJSON(w, http.StatusBadRequest, object{"message": "Unsupported granularity, or more than 300 candles"})
		return
	}
	rows := [][]any{}
	for _, bar := range slices.Backward(p.Between(name, interval, start.UnixMilli(), end.UnixMilli())) {
		rows = append(rows, []any{bar.Time / 1000, bar.Low, bar.High, bar.Open, bar.Close, bar.Volume})
	}
	markettest.WriteJSON(w, http.StatusOK, rows)
}

func (protocol) Opened(*markettest.Client, *http.Request) {}

func (protocol) Received(client *markettest.Client, message []byte) {
	var request struct {
		Type     string
		Products []string `json:"product_ids"`
		Channels []string
	}
	if json.Unmarshal(message, &request) != nil || len(request.Channels) == 0 {
		client.Send(object{"type": "error", "message": "Failed to subscribe", "reason": "No channels provided"})
		return
	}
	for _, channel := range request.Channels {
		for _, product := range request.Products {
			client.Set(request.Type == "subscribe", channel+" "+product)
		}
	}
	client.Send(object{"type": "subscriptions", "channels": []object{}})
}

func (p protocol) Publish(client *markettest.Client, event markettest.Event) {
	if event.Interval != "" {
		return
	}
	frame := object{"product_id": event.Name, "trade_id": event.ID, "price": text(event.Price), "time": time.UnixMilli(event.At).UTC()}
	if client.Has("matches " + event.Name) {
		frame["type"], frame["size"] = "match", text(event.Size)
		client.Send(frame)
	}
	if client.Has("ticker " + event.Name) {
		day := p.Day(event.Name)
		frame["type"], frame["volume_24h"] = "ticker", text(day.Volume)
		frame["open_24h"], frame["high_24h"], frame["low_24h"] = text(day.Open), text(day.High), text(day.Low)
		client.Send(frame)
	}
}

func text(value float64) string { return market.Number(value).String() }
