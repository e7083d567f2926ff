// Package binancetest is a loopback server that speaks Binance's market-data protocol.
package binancetest

import (
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/demo"
	"wick/internal/market/markettest"
)

// Server serves BTCUSDT, ETHUSDT and the sub-cent PEPEUSDT, with history up to its
// start. It has the fields URL and WSURL, and methods to move prices and cause faults.
type Server struct{ *markettest.Server }

type object = map[string]any

// New starts a server on the real clock, until the test ends.
func New(t testing.TB) *Server { return NewAt(t, time.Now) }

// NewAt starts a server on any clock, with any further symbols, which must end in USDT.
func NewAt(t testing.TB, now func() time.Time, more ...markettest.Listing) *Server {
	s := &Server{Server: &markettest.Server{}}
	s.Start(t, "BINANCE", now, protocol{s}, append(more,
		markettest.Listing{Name: "BTCUSDT", Walk: demo.Walk{Seed: 11, Price: 64000, Digits: 2, Volatility: 0.022, Volume: 300_000}},
		markettest.Listing{Name: "ETHUSDT", Walk: demo.Walk{Seed: 12, Price: 3100, Digits: 2, Volatility: 0.03, Volume: 900_000}},
		markettest.Listing{Name: "PEPEUSDT", Walk: demo.Walk{Seed: 13, Price: 0.00000812, Digits: 8, Volatility: 0.03, Volume: 4e12}},
	)...)
	return s
}

type protocol struct{ *Server }

func (p protocol) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	name, names := query.Get("symbol"), p.Names()
	if name != "" || r.URL.Path != "/api/v3/exchangeInfo" {
		if !slices.Contains(names, name) {
			markettest.WriteJSON(w, http.StatusBadRequest, object{"code": -1121, "msg": "Invalid symbol."})
			return
		}
		names = []string{name}
	}
	switch r.URL.Path {
	case "/api/v3/exchangeInfo":
		markettest.WriteJSON(w, http.StatusOK, p.exchangeInfo(names))
	case "/api/v3/klines":
		p.klines(w, name, query)
	case "/api/v3/ticker/24hr":
		day := p.Day(name)
		markettest.WriteJSON(w, http.StatusOK, object{
			"symbol": name, "openPrice": text(day.Open), "highPrice": text(day.High), "lowPrice": text(day.Low),
			"lastPrice": text(day.Close), "volume": text(day.Volume), "closeTime": p.Now().UnixMilli(),
		})
	default:
		http.NotFound(w, r)
	}
}

func (p protocol) exchangeInfo(names []string) object {
	var symbols []object
	for _, name := range names {
		listing, _ := p.Listing(name)
		symbols = append(symbols, object{
			"symbol": name, "status": "TRADING", "baseAsset": strings.TrimSuffix(name, "USDT"), "quoteAsset": "USDT",
			"filters": []object{
				{"filterType": "PRICE_FILTER", "tickSize": text(math.Pow10(-listing.Walk.Digits))},
				{"filterType": "LOT_SIZE", "stepSize": "0.00001000"},
				{"filterType": "NOTIONAL", "minNotional": "5.00000000"},
			},
		})
	}
	return object{"serverTime": p.Now().UnixMilli(), "symbols": symbols}
}

func (p protocol) klines(w http.ResponseWriter, name string, query url.Values) {
	interval := market.Interval(query.Get("interval"))
	if !slices.Contains(market.Intervals, interval) {
		markettest.WriteJSON(w, http.StatusBadRequest, object{"code": -1120, "msg": "Invalid interval."})
		return
	}
	number := func(name string, standard int64) int64 {
		if value, err := strconv.ParseInt(query.Get(name), 10, 64); err == nil {
			return value
		}
		return standard
	}
	bars := p.Between(name, interval, number("startTime", 0), number("endTime", math.MaxInt64))
	count := min(len(bars), int(number("limit", 500)), 1000)
	if !query.Has("startTime") {
		bars = bars[len(bars)-count:]
	}
	rows := make([][]any, count)
	for i, bar := range bars[:count] {
		rows[i] = []any{
			bar.Time, text(bar.Open), text(bar.High), text(bar.Low), text(bar.Close), text(bar.Volume),
			interval.Add(bar.Time, 1) - 1, text(bar.Volume * bar.Close), 1, text(bar.Volume / 2), text(bar.Volume * bar.Close / 2), "0",
		}
	}
	markettest.WriteJSON(w, http.StatusOK, rows)
}

func (p protocol) Opened(client *markettest.Client, r *http.Request) {
	p.subscribe(client, strings.FieldsFunc(r.URL.Query().Get("streams"), func(r rune) bool { return r == '/' }))
}

func (p protocol) Received(client *markettest.Client, message []byte) {
	var request struct {
		Method string
		Params []string
		ID     int
	}
	if err := json.Unmarshal(message, &request); err != nil {
		client.Send(object{"code": 3, "msg": "Invalid JSON"})
		return
	}
	if request.Method == "SUBSCRIBE" {
		p.subscribe(client, request.Params)
	} else {
		client.Set(false, request.Params...)
	}
	client.Send(object{"result": nil, "id": request.ID})
}

func (p protocol) subscribe(client *markettest.Client, streams []string) {
	for _, stream := range streams {
		// Only intervals that have been asked for are kept up to date.
		name, interval, isKline := strings.Cut(stream, "@kline_")
		if _, listed := p.Listing(strings.ToUpper(name)); isKline && listed {
			p.Bars(strings.ToUpper(name), market.Interval(interval))
		}
	}
	client.Set(true, streams...)
}

func (p protocol) Publish(client *markettest.Client, event markettest.Event) {
	stream := strings.ToLower(event.Name) + "@miniTicker"
	if event.Interval != "" {
		stream = strings.ToLower(event.Name) + "@kline_" + string(event.Interval)
	}
	if !client.Has(stream) {
		return
	}
	var data object
	if event.Interval == "" {
		data = figures(p.Day(event.Name))
		data["e"] = "24hrMiniTicker"
	} else {
		k := figures(event.Bar)
		k["t"], k["T"] = event.Bar.Time, event.Interval.Add(event.Bar.Time, 1)-1
		k["s"], k["i"], k["x"], k["L"], k["V"] = event.Name, event.Interval, event.Final, 1, text(event.Bar.Volume/2)
		data = object{"e": "kline", "k": k}
	}
	data["E"], data["s"] = event.At, event.Name
	client.Send(object{"stream": stream, "data": data})
}

func figures(bar market.Bar) object {
	return object{"o": text(bar.Open), "h": text(bar.High), "l": text(bar.Low), "c": text(bar.Close), "v": text(bar.Volume)}
}

func text(value float64) string { return strconv.FormatFloat(value, 'f', 8, 64) }
