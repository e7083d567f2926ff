package yahoo

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/url"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
)

// Yahoo does not say how late its prices are. These are the exchanges' usual terms.
const (
	foreignDelay = 15 * time.Minute
	futuresDelay = 10 * time.Minute
)

// meta heads every chart reply. Any field may be missing.
type meta struct {
	Symbol, Currency, InstrumentType, ShortName, LongName string
	ExchangeTimezoneName, DataGranularity                 string
	FirstTradeDate, PriceHint                             feed.Figure
	RegularMarketTime                                     int64
	RegularMarketPrice, RegularMarketVolume               feed.Figure
	RegularMarketDayHigh, RegularMarketDayLow             feed.Figure
	PreviousClose, ChartPreviousClose                     feed.Figure
	CurrentTradingPeriod                                  struct{ Regular struct{ Start, End int64 } }
}

// today asks for one day, the only range whose "previous close" is yesterday's.
func (p *Provider) today(ctx context.Context, name string) (chart, error) {
	return p.chart(ctx, name, url.Values{"interval": {"1d"}, "range": {"1d"}})
}

// Describe implements feed.Provider.
func (p *Provider) Describe(ctx context.Context, name string) (market.Instrument, error) {
	c, err := p.today(ctx, name)
	if err != nil {
		return market.Instrument{}, err
	}
	m := c.Meta
	zone, err := time.LoadLocation(m.ExchangeTimezoneName)
	if err != nil {
		return market.Instrument{}, fmt.Errorf("%s puts %s in the unknown time zone %.40q; use another source", title, name, m.ExchangeTimezoneName)
	}
	instrument := market.Instrument{
		Symbol: symbolOf(cmp.Or(m.Symbol, name)), Title: cmp.Or(m.LongName, m.ShortName),
		Market: marketOf(m.InstrumentType), Currency: m.Currency, Zone: zone,
		Digits: digits(m.RegularMarketPrice.Value, m.hint()),
	}
	switch {
	case m.InstrumentType == "CRYPTOCURRENCY":
	case m.InstrumentType == "CURRENCY":
		instrument.Hours.Calendar = market.ForexWeek
	case m.InstrumentType == "FUTURE":
		instrument.Hours.Calendar, instrument.Delay = market.FuturesWeek, futuresDelay
	case zone.String() == market.NewYork().String():
		instrument.Hours = market.Hours{Calendar: market.USStocks, HasExtended: m.InstrumentType == "EQUITY" || m.InstrumentType == "ETF"}
	default:
		instrument.Hours, instrument.Delay = m.weekdays(zone), foreignDelay
	}
	return instrument, nil
}

func (m meta) weekdays(zone *time.Location) market.Hours {
	clock := func(seconds int64) time.Duration {
		hour, minute, _ := time.Unix(seconds, 0).In(zone).Clock()
		return time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
	}
	regular := m.CurrentTradingPeriod.Regular
	hours := market.Hours{Calendar: market.Weekdays, Open: clock(regular.Start), Close: clock(regular.End)}
	if hours.Close <= hours.Open {
		hours.Open, hours.Close = 0, 24*time.Hour
	}
	return hours
}

func (m meta) hint() int {
	switch {
	case m.PriceHint.Known:
		return int(m.PriceHint.Value)
	case m.InstrumentType == "CURRENCY":
		return 4
	}
	return 2
}

// Ticker implements feed.Exchange.
func (p *Provider) Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error) {
	c, err := p.today(ctx, instrument.Symbol.Name())
	if err != nil {
		return market.Ticker{}, err
	}
	m := c.Meta
	if !m.RegularMarketPrice.Known {
		return market.Ticker{}, fmt.Errorf("%s has no current price for %s; it may no longer trade", title, instrument.Symbol.Name())
	}
	reference := cmp.Or(m.PreviousClose, m.ChartPreviousClose)
	day := feed.BarOf(0, reference, m.RegularMarketDayHigh, m.RegularMarketDayLow, m.RegularMarketPrice, m.RegularMarketVolume)
	return roundBar(day, instrument.Digits).Ticker(m.RegularMarketTime * 1000), nil
}

// digits widens Yahoo's hint to four significant figures below 1, where the
// hint would wipe out a sub-cent coin or a stock's split-adjusted early years.
func digits(price float64, hint int) int {
	if size := math.Abs(price); size > 0 && size < 1 {
		hint = max(hint, 3-int(math.Floor(math.Log10(size))))
	}
	return min(max(hint, 0), 15)
}

// round removes the noise of Yahoo's 32-bit prices.
func round(price float64, hint int) float64 {
	return market.Instrument{Digits: digits(price, hint)}.Round(price)
}

func roundBar(bar market.Bar, hint int) market.Bar {
	bar.Open, bar.High, bar.Low, bar.Close = round(bar.Open, hint), round(bar.High, hint), round(bar.Low, hint), round(bar.Close, hint)
	return bar
}
