// Package market holds the vocabulary of market data: symbols, intervals, bars
// and series. Its sub-packages fetch that data.
package market

import (
	"math"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// Symbol is a venue and a name in their canonical spelling, such as "binance:BTC/USDT".
type Symbol string

// Venue returns the part before the colon.
func (s Symbol) Venue() string {
	venue, _, _ := strings.Cut(string(s), ":")
	return venue
}

// Name returns the part after the colon.
func (s Symbol) Name() string {
	_, name, _ := strings.Cut(string(s), ":")
	return name
}

// Simulated reports whether the symbol's prices are made up.
func (s Symbol) Simulated() bool { return s.Venue() == "demo" }

// Instrument is what is known about a symbol.
type Instrument struct {
	Symbol Symbol
	// Title is the long name, such as "Apple Inc.". It may be empty.
	Title string
	// Source names the venue to people, such as "Binance".
	Source string
	// Digits is the number of decimals in a price, from the tick size.
	Digits int
	// Zone is the time zone in which the venue's days begin. Nil means UTC.
	Zone *time.Location
	// Delay is how far the venue's data runs behind the market.
	Delay time.Duration
	// Intervals lists what can be charted, shortest first.
	Intervals []Interval
	// Market is Stocks, Forex or Crypto, or empty for a file.
	Market string
	// Currency is what prices are in, where known. "GBp" is pence.
	Currency string
	// Hours says when it trades. The zero value is around the clock.
	Hours Hours
	// Tick and Step are the venue's units of price and quantity, and MinValue
	// is its smallest order. Each is zero where the venue does not say.
	Tick, Step, MinValue decimal.Decimal
}

// Location returns Zone, or UTC.
func (i Instrument) Location() *time.Location {
	if i.Zone == nil {
		return time.UTC
	}
	return i.Zone
}

// Round rounds a price to the instrument's digits.
func (i Instrument) Round(price float64) float64 {
	scale := math.Pow10(i.Digits)
	return math.Round(price*scale) / scale
}

// Ticker is a price with the figures of its last 24 hours, or of its last trading day.
type Ticker struct {
	Last float64
	// Reference is the price that the change is measured from.
	Reference         float64
	High, Low, Volume float64
	At                time.Time
}

// ChangePercent returns the move from Reference to Last, or NaN without a reference.
func (t Ticker) ChangePercent() float64 {
	if t.Reference == 0 {
		return math.NaN()
	}
	return (t.Last - t.Reference) / math.Abs(t.Reference) * 100
}

// Ticker returns the figures of a bar that spans a day. Its close is the price
// at a time in Unix milliseconds, or at an unknown time if that is zero.
func (b Bar) Ticker(at int64) Ticker {
	ticker := Ticker{Last: b.Close, Reference: b.Open, High: b.High, Low: b.Low, Volume: b.Volume}
	if at != 0 {
		ticker.At = time.UnixMilli(at).UTC()
	}
	return ticker
}
