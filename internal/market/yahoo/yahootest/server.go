// Package yahootest is a loopback server that speaks Yahoo Finance's chart, search and streamer protocols.
package yahootest

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/demo"
	"wick/internal/market/markettest"
)

// Server serves AAPL, MSFT and EURUSD=X.
type Server struct{ *markettest.Server }

type object = map[string]any

// reachDays is how far back Yahoo serves each intraday interval.
var reachDays = map[market.Interval]int{market.Minute: 30, market.Minutes5: 60, market.Minutes15: 60, market.Hour: 730}

// NewAt starts a server on a clock, with any further symbols, until the test ends.
func NewAt(t testing.TB, now func() time.Time, more ...markettest.Listing) *Server {
	london, err := time.LoadLocation("Europe/London")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Server: &markettest.Server{}}
	s.Start(t, "YAHOO", now, protocol{s}, append(more, markettest.Stock("AAPL", "Apple Inc."), markettest.Stock("MSFT", "Microsoft Corporation"),
		markettest.Listing{
			Name:       "EURUSD=X",
			Instrument: market.Instrument{Title: "EUR/USD", Market: market.Forex, Zone: london, Hours: market.Hours{Calendar: market.ForexWeek}},
			Walk:       demo.Walk{Seed: 31, Price: 1.1, Digits: 4, Volatility: 0.004},
		})...)
	return s
}

type protocol struct{ *Server }

func (p protocol) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	listing, listed := p.Listing(strings.TrimPrefix(r.URL.Path, "/v8/finance/chart/"))
	switch {
	case !strings.HasPrefix(r.UserAgent(), "Mozilla/"):
		http.Error(w, "Edge: Too Many Requests", http.StatusTooManyRequests)
	case r.URL.Path == "/v1/finance/search":
		quotes := []object{}
		for _, name := range p.Names() {
			l, _ := p.Listing(name)
			if strings.Contains(strings.ToLower(name+" "+l.Instrument.Title), strings.ToLower(r.FormValue("q"))) {
				quotes = append(quotes, object{"symbol": name, "longname": l.Instrument.Title, "quoteType": quoteType(l)})
			}
		}
		markettest.WriteJSON(w, http.StatusOK, object{"quotes": quotes})
	case listed:
		p.chart(w, r, listing)
	default:
		refuse(w, http.StatusNotFound, "No data found, symbol may be delisted")
	}
}

func (p protocol) chart(w http.ResponseWriter, r *http.Request, l markettest.Listing) {
	interval, days := market.Interval(r.FormValue("interval")), p.Bars(l.Name, market.Day)
	today := days[len(days)-1]
	from, _ := strconv.ParseInt(r.FormValue("period1"), 10, 64)
	to, _ := strconv.ParseInt(r.FormValue("period2"), 10, 64)
	if r.FormValue("range") != "" {
		from, to = today.Time/1000, p.Now().Unix()+1
	}
	reach, intraday := reachDays[interval]
	switch {
	case !intraday && interval != market.Day || from >= to:
		refuse(w, http.StatusBadRequest, "Invalid input")
		return
	case intraday && from < p.Now().AddDate(0, 0, -reach).Unix(), interval == market.Minute && to-from > 8*86400:
		refuse(w, http.StatusUnprocessableEntity, "The requested range is not available")
		return
	}

	bars := p.Between(l.Name, interval, from*1000, to*1000-1)
	if intraday && r.FormValue("includePrePost") != "true" {
		bars = slices.DeleteFunc(bars, func(bar market.Bar) bool { return !l.Instrument.OpenAt(bar.Time) })
	}
	var stamps []int64
	quote := map[string][]float64{}
	for _, bar := range bars {
		// Days are stamped with their first trade, and prices have been through 32 bits.
		if !intraday {
			bar.Time = l.Instrument.NextOpen(bar.Time)
		}
		stamps, quote["volume"] = append(stamps, bar.Time/1000), append(quote["volume"], bar.Volume)
		for column, price := range map[string]float64{"open": bar.Open, "high": bar.High, "low": bar.Low, "close": bar.Close} {
			quote[column] = append(quote[column], float64(float32(price)))
		}
	}
	meta := object{
		"symbol": l.Name, "longName": l.Instrument.Title, "currency": "USD", "instrumentType": quoteType(l),
		"exchangeTimezoneName": l.Instrument.Location().String(), "priceHint": l.Walk.Digits, "dataGranularity": interval,
		"firstTradeDate": days[0].Time / 1000, "chartPreviousClose": days[len(days)-2].Close,
		"regularMarketPrice": today.Close, "regularMarketTime": p.Now().Unix(), "regularMarketVolume": today.Volume,
		"regularMarketDayHigh": today.High, "regularMarketDayLow": today.Low,
	}
	result := object{"meta": meta, "timestamp": stamps, "indicators": object{"quote": []any{quote}}}
	markettest.WriteJSON(w, http.StatusOK, object{"chart": object{"result": []object{result}, "error": nil}})
}

func quoteType(l markettest.Listing) string {
	if l.Instrument.Market == market.Forex {
		return "CURRENCY"
	}
	return "EQUITY"
}

func refuse(w http.ResponseWriter, status int, description string) {
	failure := object{"code": http.StatusText(status), "description": description}
	markettest.WriteJSON(w, status, object{"chart": object{"result": nil, "error": failure}})
}

func (protocol) Opened(*markettest.Client, *http.Request) {}

func (protocol) Received(client *markettest.Client, message []byte) {
	var request struct{ Subscribe, Unsubscribe []string }
	if json.Unmarshal(message, &request) == nil {
		client.Set(true, request.Subscribe...)
		client.Set(false, request.Unsubscribe...)
	}
}

func (p protocol) Publish(client *markettest.Client, event markettest.Event) {
	if event.Interval != "" || !client.Has(event.Name) {
		return
	}
	l, _ := p.Listing(event.Name)
	// Protobuf fields 1 (symbol), 2 (price), 3 (time), 27 (decimals) and 7 (the regular session).
	message := append([]byte{0x0a, byte(len(event.Name))}, event.Name...)
	message = binary.LittleEndian.AppendUint32(append(message, 0x15), math.Float32bits(float32(event.Price)))
	message = binary.AppendVarint(append(message, 0x18), event.At)
	message = binary.AppendVarint(append(message, 0xd8, 0x01), int64(l.Walk.Digits))
	if l.Instrument.OpenAt(event.At) {
		message = append(message, 0x38, 1)
	}
	client.Send(object{"type": "pricing", "message": message})
}
