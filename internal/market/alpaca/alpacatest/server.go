// Package alpacatest is a loopback server that speaks Alpaca's stock data protocol.
package alpacatest

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/markettest"
)

// The key that the server accepts.
const (
	KeyID     = "test-key-id"
	SecretKey = "test-secret-key"
)

const (
	signedIn  = "signed in"
	maxTraded = 30
)

var timeframes = map[string]market.Interval{
	"1Min": market.Minute, "5Min": market.Minutes5, "15Min": market.Minutes15, "30Min": market.Minutes30, "1Day": market.Day,
}

// Server serves AAPL and MSFT on the free plan.
type Server struct{ *markettest.Server }

type object = map[string]any

// NewAt starts a server on a clock, until the test ends.
func NewAt(t testing.TB, now func() time.Time) *Server {
	s := &Server{Server: &markettest.Server{}}
	s.Start(t, "ALPACA", now, protocol{s}, markettest.Stock("AAPL", ""), markettest.Stock("MSFT", ""))
	return s
}

// Secret gives a provider the key that the server accepts.
func Secret(_ context.Context, name string) (string, error) {
	return map[string]string{"ALPACA_API_KEY_ID": KeyID, "ALPACA_API_SECRET_KEY": SecretKey}[name], nil
}

type protocol struct{ *Server }

func (p protocol) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("symbols")
	_, listed := p.Listing(name)
	switch {
	case r.Header.Get("APCA-API-KEY-ID") != KeyID || r.Header.Get("APCA-API-SECRET-KEY") != SecretKey:
		markettest.WriteJSON(w, http.StatusForbidden, object{"message": "forbidden."})
	case r.FormValue("feed") != "iex":
		markettest.WriteJSON(w, http.StatusForbidden, object{"message": "subscription does not permit querying recent SIP data"})
	case !listed:
		markettest.WriteJSON(w, http.StatusOK, object{name: nil})
	case r.URL.Path == "/v2/stocks/snapshots":
		days := p.Bars(name, market.Day)
		today := days[len(days)-1]
		markettest.WriteJSON(w, http.StatusOK, object{name: object{
			"latestTrade": object{"t": p.Now().UTC(), "p": today.Close, "s": 1, "c": []string{"@"}},
			"dailyBar":    row(today), "prevDailyBar": row(days[len(days)-2]),
		}})
	case r.URL.Path == "/v2/stocks/bars":
		p.bars(w, r, name)
	default:
		http.NotFound(w, r)
	}
}

func (p protocol) bars(w http.ResponseWriter, r *http.Request, name string) {
	interval, ok := timeframes[r.FormValue("timeframe")]
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	if !ok || limit < 1 || limit > 10_000 || r.FormValue("start") == "" || r.FormValue("sort") != "desc" || r.FormValue("adjustment") != "split" {
		markettest.WriteJSON(w, http.StatusBadRequest, object{"message": "this server has only split-adjusted bars, newest first"})
		return
	}
	to := int64(math.MaxInt64)
	if end, err := time.Parse(time.RFC3339, r.FormValue("end")); err == nil {
		to = end.UnixMilli()
	}
	if token, err := strconv.ParseInt(r.FormValue("page_token"), 10, 64); err == nil {
		to = token
	}
	var rows []object
	var next any
	for _, bar := range slices.Backward(p.Between(name, interval, 0, to)) {
		if len(rows) == limit {
			next = strconv.FormatInt(bar.Time, 10)
			break
		}
		rows = append(rows, row(bar))
	}
	markettest.WriteJSON(w, http.StatusOK, object{"bars": object{name: rows}, "next_page_token": next})
}

func row(bar market.Bar) object {
	return object{"t": time.UnixMilli(bar.Time).UTC(), "o": bar.Open, "h": bar.High, "l": bar.Low, "c": bar.Close, "v": bar.Volume}
}

func (protocol) Opened(client *markettest.Client, _ *http.Request) {
	client.Send([]object{{"T": "success", "msg": "connected"}})
}

func (p protocol) Received(client *markettest.Client, message []byte) {
	var request struct {
		Action, Key, Secret string
		Trades, Bars        []string
	}
	refuse := func(code int, text string) { client.Send([]object{{"T": "error", "code": code, "msg": text}}) }
	switch {
	case json.Unmarshal(message, &request) != nil:
		refuse(400, "invalid syntax")
	case request.Action == "auth" && (request.Key != KeyID || request.Secret != SecretKey):
		refuse(402, "auth failed")
	case request.Action == "auth":
		client.Set(true, signedIn)
		client.Send([]object{{"T": "success", "msg": "authenticated"}})
	case !client.Has(signedIn):
		refuse(401, "not authenticated")
	case request.Action == "subscribe" && strings.Count(strings.Join(client.Channels(), ","), "trades ")+len(request.Trades) > maxTraded:
		refuse(405, "symbol limit exceeded")
	default:
		for _, name := range request.Bars {
			if _, listed := p.Listing(name); listed {
				p.Bars(name, market.Minute) // Only intervals that have been asked for are kept up to date.
			}
			client.Set(request.Action == "subscribe", "bars "+name)
		}
		for _, name := range request.Trades {
			client.Set(request.Action == "subscribe", "trades "+name)
		}
		client.Send([]object{{"T": "subscription", "trades": request.Trades, "bars": request.Bars}})
	}
}

func (protocol) Publish(client *markettest.Client, event markettest.Event) {
	switch {
	case event.Interval == "" && client.Has("trades "+event.Name):
		client.Send([]object{{
			"T": "t", "S": event.Name, "i": event.ID, "p": event.Price, "s": event.Size, "t": time.UnixMilli(event.At).UTC(), "c": []string{"@"},
		}})
	case event.Interval == market.Minute && event.Final && client.Has("bars "+event.Name):
		frame := row(event.Bar)
		frame["T"], frame["S"] = "b", event.Name
		client.Send([]object{frame})
	}
}
