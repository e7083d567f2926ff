// Package analysistest makes price series for the tests of indicators and findings.
package analysistest

import (
	"bytes"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/shareddata"
)

// Start is the time of the first made-up bar, a Monday.
var Start = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli()

// Series wraps hourly bars, all of them closed.
func Series(bars market.Bars) *market.Series {
	series := market.NewSeries(market.Instrument{Digits: 2}, market.Hour, bars, time.Time{})
	return &series
}

// Hourly returns the bars with their times set an hour apart.
func Hourly(bars ...market.Bar) market.Bars {
	columns := market.BarsOf(bars...)
	for i := range columns.Time {
		columns.Time[i] = market.Hour.Add(Start, i)
	}
	return columns
}

// Closes returns bars that each trade at one price.
func Closes(prices ...float64) market.Bars {
	bars := make([]market.Bar, len(prices))
	for i, price := range prices {
		bars[i] = market.Bar{Open: price, High: price, Low: price, Close: price, Volume: 10}
	}
	return Hourly(bars...)
}

// Walk returns a random walk from 100, which is the same for the same seed.
func Walk(seed uint64, n int) market.Bars {
	random := rand.New(rand.NewPCG(seed, 1))
	bars, price := make([]market.Bar, n), 100.0
	for i := range bars {
		open := price * (1 + 0.0003*random.NormFloat64())
		price = open * math.Exp(0.002*random.NormFloat64())
		bars[i] = market.Bar{
			Open: open, Close: price, Volume: 1 + 1000*random.Float64(),
			High: max(open, price) * (1 + 0.0008*random.ExpFloat64()),
			Low:  min(open, price) * (1 - 0.0008*random.ExpFloat64()),
		}
	}
	return Hourly(bars...)
}

// Map returns a copy of bars with change applied to every price. A change that reverses their order turns the bars upside down.
func Map(bars market.Bars, change func(float64) float64) market.Bars {
	var changed market.Bars
	changed.Grow(bars.Len())
	for i := range bars.Len() {
		bar := bars.At(i)
		high, low := change(bar.High), change(bar.Low)
		bar.Open, bar.High, bar.Low, bar.Close = change(bar.Open), max(high, low), min(high, low), change(bar.Close)
		changed.Append(bar)
	}
	return changed
}

// Reference reads third-party bars, and every column of the file by its name. Empty cells are NaN.
// A file of results alone gives no bars.
func Reference(t testing.TB, path ...string) (market.Bars, map[string][]float64) {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(shareddata.Read(t, path...))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	columns := map[string][]float64{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			value, err := strconv.ParseFloat(row[i], 64)
			if stamp, timeErr := time.Parse(time.RFC3339, row[i]); timeErr == nil {
				value = float64(stamp.Unix())
			} else if err != nil {
				value = math.NaN()
			}
			name = strings.ToLower(name)
			columns[name] = append(columns[name], value)
		}
	}
	bars := market.Bars{Open: columns["open"], High: columns["high"], Low: columns["low"], Close: columns["close"], Volume: columns["volume"]}
	for i := range bars.Close {
		bars.Time = append(bars.Time, int64(columns["time"][i])*1000)
	}
	return bars, columns
}
