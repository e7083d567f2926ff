package replay

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/charts"
	"wick/internal/market"
)

// blind shows the past under other names, dates and prices, so that a model cannot recall what came next.
type blind struct {
	*past
	// shift is whole weeks, which keeps the weekday and the time of day.
	shift time.Duration
	masks []mask
}

// mask is one symbol's disguise. Its price is 100 at the start.
type mask struct {
	real, shown    market.Instrument
	price, volumes float64
	// names are what the trader may call it.
	names []string
}

// blindStart is about when every blind replay begins.
var blindStart = time.Date(2041, 1, 7, 0, 0, 0, 0, time.UTC)

func newBlind(ctx context.Context, p *past, instruments []market.Instrument) (*blind, error) {
	const week = 7 * 24 * time.Hour
	b := &blind{past: p, shift: blindStart.Sub(p.from).Truncate(week)}
	for i, instrument := range instruments {
		ticker, err := p.Ticker(ctx, instrument)
		if err != nil {
			return nil, err
		}
		m := mask{real: instrument, price: 100 / ticker.Last, volumes: 1, names: namesOf(original(string(instrument.Symbol)), instrument.Title), shown: market.Instrument{
			Symbol: market.Symbol(fmt.Sprintf("blind:ASSET%d", i+1)), Source: "Blind replay", Digits: 4, Currency: "USD", Step: decimal.New(1, -6),
			// Months do not survive a shift by weeks.
			Intervals: slices.DeleteFunc(slices.Clone(instrument.Intervals), func(i market.Interval) bool { return i == market.Month }),
		}}
		if len(m.shown.Intervals) == 0 || !(ticker.Last > 0) {
			return nil, fmt.Errorf("%s cannot be replayed blind; that takes prices above zero, and bars of a week or less", instrument.Symbol.Name())
		}
		if ticker.Volume > 0 {
			m.volumes = 100_000 / ticker.Volume
		}
		b.masks = append(b.masks, m)
	}
	return b, nil
}

func (b *blind) now() time.Time { return b.past.now().Add(b.shift) }

// maskOf finds a disguise by the real symbol.
func (b *blind) maskOf(symbol market.Symbol) (mask, bool) {
	i := slices.IndexFunc(b.masks, func(m mask) bool { return m.real.Symbol == symbol })
	return b.masks[max(i, 0)], i >= 0
}

func (b *blind) find(typed string) (mask, error) {
	var names []string
	for _, m := range b.masks {
		if names = append(names, m.shown.Symbol.Name()); strings.EqualFold(typed, string(m.shown.Symbol)) || strings.EqualFold(typed, m.shown.Symbol.Name()) {
			return m, nil
		}
	}
	return mask{}, fmt.Errorf("the only symbols here are %s", strings.Join(names, ", "))
}

// Resolve implements scope.Market.
func (b *blind) Resolve(_ context.Context, typed string) (market.Instrument, error) {
	m, err := b.find(strings.TrimSpace(typed))
	return m.shown, err
}

// History implements scope.Market.
func (b *blind) History(ctx context.Context, instrument market.Instrument, interval market.Interval, count int) (market.Series, error) {
	m, err := b.find(string(instrument.Symbol))
	if err != nil {
		return market.Series{}, err
	}
	series, err := b.past.History(ctx, m.real, interval, count)
	if err != nil {
		return market.Series{}, errors.New(b.text(err.Error()))
	}
	var bars market.Bars
	bars.Grow(series.Len())
	for i := range series.Len() {
		bar, round := series.At(i), m.shown.Round
		bars.Append(market.Bar{
			Time: bar.Time + b.shift.Milliseconds(), Volume: math.Round(bar.Volume*m.volumes*100) / 100,
			Open: round(bar.Open * m.price), High: round(bar.High * m.price), Low: round(bar.Low * m.price), Close: round(bar.Close * m.price),
		})
	}
	return market.NewSeries(m.shown, interval, bars, series.AsOf.Add(b.shift)), nil
}

// Ticker implements scope.Market.
func (b *blind) Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error) {
	return tickerOf(ctx, b, instrument)
}

// drawing returns a drawing in disguise, without its words.
func (b *blind) drawing(drawing charts.Drawing) (charts.Drawing, bool) {
	m, masked := b.maskOf(drawing.Symbol)
	drawing.Symbol, drawing.Label, drawing.Finding, drawing.Points = m.shown.Symbol, "", "", slices.Clone(drawing.Points)
	for i, point := range drawing.Points {
		drawing.Points[i].Time, drawing.Points[i].Price = point.Time+b.shift.Milliseconds(), m.shown.Round(point.Price*m.price)
	}
	return drawing, masked && drawing.Kind != charts.Text
}

// namesOf returns the ways to write a symbol, longest first.
func namesOf(symbol string, others ...string) []string {
	name := symbol[strings.Index(symbol, ":")+1:]
	base, _, _ := strings.Cut(name, "/")
	names := append(others, symbol, name, strings.ReplaceAll(name, "/", ""), strings.ReplaceAll(name, "/", "-"), base)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// alsoKnownAs hides the names of a cycle's own symbols too, when it is replayed on files in their place.
func (b *blind) alsoKnownAs(symbols []string) {
	for i, symbol := range symbols[:min(len(symbols), len(b.masks))] {
		b.masks[i].names = append(namesOf(symbol), b.masks[i].names...)
	}
}

// text replaces the symbols' names in what the trader wrote.
func (b *blind) text(text string) string {
	for _, m := range b.masks {
		var forms []string
		for _, name := range slices.SortedFunc(slices.Values(m.names), func(a, b string) int { return len(b) - len(a) }) {
			// A short ticker such as ON is also a word, so it is matched only as it is written.
			forms = append(forms, map[bool]string{true: "(?i)"}[len(name) > 3]+regexp.QuoteMeta(name))
		}
		text = regexp.MustCompile(`(^|\W)(?:(?:`+strings.Join(forms, ")|(?:")+`))(\W|$)`).ReplaceAllString(text, "${1}"+m.shown.Symbol.Name()+"${2}")
	}
	return text
}
