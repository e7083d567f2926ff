package markettest

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"sync"

	"wick/internal/market"
	"wick/internal/market/demo"
)

// Depth is how many bars back each interval's history goes, closed hours included.
const Depth = 12_000

// Listing is a symbol that a server offers.
type Listing struct {
	// Name is its spelling on the wire.
	Name string
	// Instrument gives its calendar.
	Instrument market.Instrument
	// Walk gives its history up to the server's start. After that only pushes move it.
	Walk demo.Walk
}

// Stock returns a US stock with extended hours, whose prices follow from its name.
func Stock(name, title string) Listing {
	hours := market.Hours{Calendar: market.USStocks, HasExtended: true}
	return Listing{
		Name:       name,
		Instrument: market.Instrument{Title: title, Market: market.Stocks, Zone: market.NewYork(), Hours: hours},
		Walk:       demo.Walk{Seed: uint64(crc32.ChecksumIEEE([]byte(name))), Price: 400, Digits: 2, Volatility: 0.015, Volume: 5e7},
	}
}

// Event is a change in a symbol's prices.
type Event struct {
	Name string
	// At is its time in Unix milliseconds, which never goes back.
	At int64
	// Interval, Bar and Final describe a changed bar. A trade has no Interval.
	Interval market.Interval
	Bar      market.Bar
	Final    bool
	// ID, Price and Size describe a trade. IDs count up from 1.
	ID          int64
	Price, Size float64
}

type listing struct {
	Listing
	born int64

	mu     sync.Mutex
	bars   map[market.Interval][]market.Bar
	trades []Event
	latest int64
}

// Names lists the symbols, sorted.
func (s *Server) Names() []string { return slices.Sorted(maps.Keys(s.listings)) }

// Listing returns a symbol's description.
func (s *Server) Listing(name string) (Listing, bool) {
	if l, ok := s.listings[name]; ok {
		return l.Listing, true
	}
	return Listing{}, false
}

// Bars returns a copy of the bars that the server holds, oldest first. The last is forming.
func (s *Server) Bars(name string, interval market.Interval) []market.Bar {
	l := s.listings[name]
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.series(interval))
}

// Between returns the bars that start within two inclusive times.
func (s *Server) Between(name string, interval market.Interval, from, to int64) []market.Bar {
	return slices.DeleteFunc(s.Bars(name, interval), func(bar market.Bar) bool { return bar.Time < from || bar.Time > to })
}

// Day returns a symbol's newest daily bar, which its ticker is made of.
func (s *Server) Day(name string) market.Bar {
	l := s.listings[name]
	l.mu.Lock()
	defer l.mu.Unlock()
	days := l.series(market.Day)
	return days[len(days)-1]
}

// PushPrice trades one unit now. That moves the forming bar of every interval,
// or closes it and opens the next if its time is up.
func (s *Server) PushPrice(name string, price float64) {
	l := s.listings[name]
	l.mu.Lock()
	l.latest = max(l.latest, s.Now().UnixMilli())
	trade := Event{Name: name, At: l.latest, ID: int64(len(l.trades) + 1), Price: price, Size: 1}
	l.trades = append(l.trades, trade)
	events := []Event{trade}
	for interval := range l.bars {
		events = append(events, l.apply(interval, trade)...)
	}
	l.mu.Unlock()
	s.publish(events...)
}

// PushBar stores a bar at one interval, in place of any with its time, and streams it.
func (s *Server) PushBar(name string, interval market.Interval, bar market.Bar, final bool) {
	l := s.listings[name]
	l.mu.Lock()
	bars := l.series(interval)
	if i, found := slices.BinarySearchFunc(bars, bar.Time, func(b market.Bar, t int64) int { return cmp.Compare(b.Time, t) }); found {
		bars[i] = bar
	} else {
		l.bars[interval] = slices.Insert(bars, i, bar)
	}
	l.latest = max(l.latest, s.Now().UnixMilli())
	event := Event{Name: name, At: l.latest, Interval: interval, Bar: bar, Final: final}
	l.mu.Unlock()
	s.publish(event)
}

// CloseBar ends the forming bar of one interval, ahead of the clock, and opens the next. It returns the closed bar.
func (s *Server) CloseBar(name string, interval market.Interval) market.Bar {
	bars := s.Bars(name, interval)
	last := bars[len(bars)-1]
	s.PushBar(name, interval, last, true)
	s.PushBar(name, interval, flat(s.listings[name].Instrument.NextBar(interval, last.Time), last.Close, 0), false)
	return last
}

// Split divides every price in a symbol's history by ratio, as a venue does after a stock split.
func (s *Server) Split(name string, ratio float64) {
	l := s.listings[name]
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Walk.Price /= ratio
	clear(l.bars)
	l.trades = nil
}

func (s *Server) publish(events ...Event) {
	for _, client := range s.listeners() {
		for _, event := range events {
			s.protocol.Publish(client, event)
		}
	}
}

// series makes an interval's history when it is first asked for.
func (l *listing) series(interval market.Interval) []market.Bar {
	if _, made := l.bars[interval]; made {
		return l.bars[interval]
	}
	// A calendar with bells needs its hours and days built from half hours.
	part, from := interval, interval.Add(l.born, 1-Depth)
	if l.Instrument.Hours.Calendar != market.AlwaysOpen && interval.Duration() > market.Minutes30.Duration() {
		part, from = market.Minutes30, max(from, market.Day.Add(l.born, -200))
	}
	hours := l.Instrument
	hours.Hours.Extended = hours.Hours.HasExtended && interval.Intraday()
	var bars []market.Bar
	for _, bar := range l.Walk.Bars(part, from, l.born) {
		if !hours.OpenAt(bar.Time) {
			continue
		}
		bar.Time = l.Instrument.BarStart(interval, bar.Time)
		if last := len(bars) - 1; last >= 0 && bars[last].Time == bar.Time {
			bars[last] = bars[last].Join(bar)
		} else {
			bars = append(bars, bar)
		}
	}
	l.bars[interval] = bars
	for _, trade := range l.trades {
		l.apply(interval, trade)
	}
	return l.bars[interval]
}

func (l *listing) apply(interval market.Interval, trade Event) (events []Event) {
	bars := l.bars[interval]
	report := func(final bool) {
		events = append(events, Event{Name: l.Name, At: trade.At, Interval: interval, Bar: bars[len(bars)-1], Final: final})
	}
	bar, last := flat(l.Instrument.BarStart(interval, trade.At), trade.Price, trade.Size), len(bars)-1
	if bar.Time > bars[last].Time {
		report(true)
		bars = append(bars, bar)
	} else {
		bars[last] = bars[last].Join(bar)
	}
	report(false)
	l.bars[interval] = bars
	return events
}

func flat(start int64, price, volume float64) market.Bar {
	return market.Bar{Time: start, Open: price, High: price, Low: price, Close: price, Volume: volume}
}
