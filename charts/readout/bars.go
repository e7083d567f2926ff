// Package readout puts market data and chart objects into the JSON that models
// read, so that tools and chips give the same figures in the same form.
package readout

import (
	"math"
	"strconv"
	"time"

	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// Header says where data came from and how far it can be trusted.
type Header struct {
	Symbol         market.Symbol   `json:"symbol"`
	Interval       market.Interval `json:"interval,omitempty"`
	Source         string          `json:"source"`
	AsOf           string          `json:"as_of"`
	Simulated      bool            `json:"simulated,omitempty"`
	DelayedMinutes int             `json:"delayed_minutes,omitempty"`
}

// NewHeader describes data of an instrument.
func NewHeader(instrument market.Instrument, interval market.Interval, asOf time.Time) Header {
	return Header{
		instrument.Symbol, interval, instrument.Source, asOf.UTC().Format(time.RFC3339),
		instrument.Symbol.Simulated(), int(instrument.Delay.Minutes()),
	}
}

// HeaderOf describes a series.
func HeaderOf(series *market.Series) Header {
	return NewHeader(series.Instrument, series.Interval, series.AsOf)
}

// Stamp returns a bar's time in UTC. A daily bar of a venue elsewhere gets its
// venue's offset instead, so that the date that is written is the trading day.
func Stamp(series *market.Series, t int64) string {
	if series.Interval.Intraday() {
		return market.Stamp(t)
	}
	return time.UnixMilli(t).In(series.Instrument.Location()).Format(time.RFC3339)
}

// Round returns a figure with at most the given decimals.
func Round(value float64, digits int) market.Number {
	return market.Number(market.Instrument{Digits: digits}.Round(value)) + 0
}

// Volume drops the noise that adding up volumes leaves, and keeps the smallest one whole.
func Volume(volume float64) market.Number {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(volume, 'g', 14, 64), 64) // it reads what it writes
	return market.Number(rounded)
}

// Value rounds an indicator's value to two decimals more than the chart shows.
func Value(series *market.Series, spec indicator.Spec, value float64) market.Number {
	if spec.Definition().Unit == indicator.Price {
		return Round(value, series.Instrument.Digits+2)
	}
	return Round(value, 4)
}

// Bar is one bar with its fields named.
type Bar struct {
	Time    string        `json:"time"`
	Open    market.Number `json:"open"`
	High    market.Number `json:"high"`
	Low     market.Number `json:"low"`
	Close   market.Number `json:"close"`
	Volume  market.Number `json:"volume"`
	Forming bool          `json:"still_forming,omitempty"`
}

// BarAt returns bar i.
func BarAt(series *market.Series, i int) Bar {
	bar := series.At(i)
	return Bar{
		Stamp(series, bar.Time), market.Number(bar.Open), market.Number(bar.High), market.Number(bar.Low),
		market.Number(bar.Close), Volume(bar.Volume), i == series.Len()-1 && i >= series.Closed,
	}
}

// Table holds rows, oldest first, without repeating the column names.
type Table struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	Forming bool     `json:"last_row_still_forming,omitempty"`
}

// Bars returns the bars from up to to.
func Bars(series *market.Series, from, to int) Table {
	table := Table{Columns: []string{"time", "open", "high", "low", "close", "volume"}, Rows: [][]any{}}
	for i := max(from, 0); i < to; i++ {
		bar := BarAt(series, i)
		table.Rows = append(table.Rows, []any{bar.Time, bar.Open, bar.High, bar.Low, bar.Close, bar.Volume})
		table.Forming = bar.Forming
	}
	return table
}

// Extreme is a price and the bar it was reached on.
type Extreme struct {
	Price market.Number `json:"price"`
	Time  string        `json:"time"`
}

// Summary describes a run of bars.
type Summary struct {
	From          string        `json:"from"`
	To            string        `json:"to"`
	Bars          int           `json:"bars"`
	Open          market.Number `json:"open"`
	High          Extreme       `json:"high"`
	Low           Extreme       `json:"low"`
	Close         market.Number `json:"close"`
	Change        market.Number `json:"change"`
	ChangePercent market.Number `json:"change_percent"`
	Volume        market.Number `json:"total_volume"`
}

// merge returns the bars from up to to as one, and those of its high and low.
func merge(series *market.Series, from, to int) (whole market.Bar, highAt, lowAt int64) {
	whole = series.At(from)
	highAt, lowAt = whole.Time, whole.Time
	for i := from + 1; i < to; i++ {
		bar := series.At(i)
		if bar.High > whole.High {
			whole.High, highAt = bar.High, bar.Time
		}
		if bar.Low < whole.Low {
			whole.Low, lowAt = bar.Low, bar.Time
		}
		if whole.Close = bar.Close; math.IsNaN(whole.Volume) {
			whole.Volume = bar.Volume
		} else if !math.IsNaN(bar.Volume) {
			whole.Volume += bar.Volume
		}
	}
	return whole, highAt, lowAt
}

// Summarise describes the bars from up to to, of which there must be at least one.
func Summarise(series *market.Series, from, to int) Summary {
	whole, highAt, lowAt := merge(series, from, to)
	change := whole.Close - whole.Open
	return Summary{
		From: Stamp(series, whole.Time), To: Stamp(series, series.TimeAt(to-1)), Bars: to - from,
		Open: market.Number(whole.Open), Close: market.Number(whole.Close),
		High:   Extreme{market.Number(whole.High), Stamp(series, highAt)},
		Low:    Extreme{market.Number(whole.Low), Stamp(series, lowAt)},
		Change: Round(change, series.Instrument.Digits), ChangePercent: Round(change/math.Abs(whole.Open)*100, 2),
		Volume: Volume(whole.Volume),
	}
}

// Outline merges the bars from up to to into at most the given number of rows.
func Outline(series *market.Series, from, to, rows int) Table {
	table := Table{Columns: []string{"time", "bars_merged", "open", "high", "low", "close"}}
	for step := (to - from + rows - 1) / rows; from < to; from += step {
		end := min(from+step, to)
		bar, _, _ := merge(series, from, end)
		table.Rows = append(table.Rows, []any{
			Stamp(series, bar.Time), end - from, market.Number(bar.Open), market.Number(bar.High), market.Number(bar.Low), market.Number(bar.Close),
		})
	}
	return table
}
