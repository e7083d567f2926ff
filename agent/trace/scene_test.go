package trace_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"wick/agent/trace"
	"wick/charts/readout"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

var traderZone = time.FixedZone("EDT", -4*60*60)

// venue is a market to make up bars for. The fewer digits a price has, the more bars share it.
type venue struct {
	symbol                    market.Symbol
	interval                  market.Interval
	digits                    int
	price, volatility, volume float64
}

var venues = map[string]venue{
	"btc":  {"binance:BTC/USDT", market.Hour, 2, 64000, 0.004, 900},
	"eth":  {"binance:ETH/USDT", market.Hour, 2, 3350, 0.005, 14000},
	"aapl": {"yahoo:AAPL", market.Day, 2, 230, 0.012, 5e7},
	"eur":  {"yahoo:EURUSD=X", market.Hour, 5, 1.084, 0.0007, 3000},
	"pepe": {"binance:PEPE/USDT", market.Hour, 8, 0.00000812, 0.01, 4e10},
}

// known is a value that a model was given, and its bar if it has one.
type known struct {
	value float64
	time  time.Time
}

// scene is what a model is given: a message with indicator values, a range chip and two tool results.
type scene struct {
	venue
	series  market.Series
	sources []trace.Source
	values  map[string]known // by the names that the answers use
}

func newScene(v venue, bars int, random *rand.Rand) *scene {
	instrument := market.Instrument{Symbol: v.symbol, Digits: v.digits, Source: "test"}
	at, price := time.Date(2026, 5, 16, 0, 0, 0, 0, time.UTC).Add(-time.Duration(bars)*v.interval.Duration()), v.price
	var all market.Bars
	for range bars {
		at = at.Add(v.interval.Duration())
		last := price * (1 + random.NormFloat64()*v.volatility)
		wick := func() float64 { return random.ExpFloat64() * v.volatility * price / 2 }
		all.Append(market.Bar{
			Time: at.UnixMilli(), Open: instrument.Round(price), Close: instrument.Round(last),
			High: instrument.Round(max(price, last) + wick()), Low: instrument.Round(min(price, last) - wick()),
			Volume: math.Round(v.volume*(0.4+random.ExpFloat64())*100) / 100,
		})
		price = last
	}
	s := &scene{venue: v, series: market.NewSeries(instrument, v.interval, all, at.Add(23*time.Minute)), values: map[string]known{}}
	s.addMessage()
	s.addChip()
	s.addResults()
	return s
}

func (s *scene) add(id string, content any) {
	encoded, err := json.Marshal(content)
	if err != nil {
		panic(err)
	}
	s.sources = append(s.sources, trace.Source{ID: id, Content: string(encoded)})
}

func (s *scene) addMessage() {
	parts := []string{"close = " + market.Number(s.series.Newest.Close).String()}
	for _, named := range []string{
		"atr atr(14)", "lower bb(20,2).lower", "upper bb(20,2).upper", "ema ema(21)", "hist macd(12,26,9).histogram",
		"macd macd(12,26,9).macd", "signal macd(12,26,9).signal", "rsi rsi(14)", "sma sma(50)",
	} {
		name, column, _ := strings.Cut(named, " ")
		spec, _, _ := strings.Cut(column, ".")
		value := readout.Values(&s.series, s.series.Len()-1, indicator.MustParse(spec))[column]
		s.values[name], parts = known{value: float64(value)}, append(parts, column+" = "+value.String())
	}
	s.sources = append(s.sources, trace.Source{ID: "message", Content: fmt.Sprintf("What do you make of these 500 bars? %s (%s bars, %s, %s)",
		strings.Join(parts, "; "), s.interval, s.symbol, s.series.AsOf.Format(time.RFC3339))})
}

func (s *scene) addChip() {
	n := s.series.Len()
	summary := readout.Summarise(&s.series, 0, n)
	s.add("chip", struct {
		readout.Header
		Summary readout.Summary `json:"summary"`
		readout.Table
	}{readout.HeaderOf(&s.series), summary, readout.Bars(&s.series, 0, n)})

	for name, value := range map[string]market.Number{"chg": summary.Change, "pct": summary.ChangePercent, "vol": summary.Volume} {
		s.values[name] = known{value: float64(value)}
	}
	// Bar i gives o, h, l, c and v, and its day O, H, L and C.
	days := map[string]map[string]known{}
	for i := range n {
		bar := s.series.At(i)
		at := time.UnixMilli(bar.Time).UTC()
		for letter, value := range map[string]float64{"o": bar.Open, "h": bar.High, "l": bar.Low, "c": bar.Close, "v": bar.Volume} {
			s.values[fmt.Sprint(letter, i)] = known{value, at}
		}
		day := days[at.Format(time.DateOnly)]
		if day == nil {
			day = map[string]known{"O": {bar.Open, at}, "L": {bar.Low, at}}
			days[at.Format(time.DateOnly)] = day
		}
		extend(day, "H", "L", bar)
		day["C"] = known{bar.Close, at}
		if i == 0 {
			s.values["lo"] = day["L"]
		}
		extend(s.values, "hi", "lo", bar)
	}
	for i := range n {
		for letter, value := range days[time.UnixMilli(s.series.TimeAt(i)).UTC().Format(time.DateOnly)] {
			s.values[fmt.Sprint(letter, i)] = value
		}
	}
	s.values["now"] = s.values[fmt.Sprint("c", n-1)]
}

func extend(values map[string]known, high, low string, bar market.Bar) {
	at := time.UnixMilli(bar.Time).UTC()
	if bar.High > values[high].value {
		values[high] = known{bar.High, at}
	}
	if bar.Low < values[low].value {
		values[low] = known{bar.Low, at}
	}
}

func (s *scene) addResults() {
	n := s.series.Len()
	rsi := readout.IndicatorOver(&s.series, indicator.MustParse("rsi(14)"), n-20, n)
	s.add("rsi", struct {
		readout.Header
		readout.Indicator
	}{readout.HeaderOf(&s.series), rsi})
	for i, row := range rsi.Rows {
		s.values[fmt.Sprint("rsi", n-20+i)] = known{float64(row[2].(market.Number)), time.UnixMilli(s.series.TimeAt(n - 20 + i)).UTC()}
	}

	day := readout.Summarise(&s.series, n-int(24*time.Hour/s.interval.Duration()), n)
	ticker := map[string]any{"symbol": s.symbol, "interval": "24h", "price": day.Close}
	for name, value := range map[string]market.Number{
		"high_24h": day.High.Price, "low_24h": day.Low.Price, "change_24h": day.Change, "change_24h_percent": day.ChangePercent, "volume_24h": day.Volume,
	} {
		ticker[name], s.values[name] = value, known{value: float64(value)}
	}
	s.add("ticker", ticker)
}
