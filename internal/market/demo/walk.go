package demo

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"wick/internal/market"
)

const (
	second = int64(1000)
	minute = 60 * second
	hour   = 60 * minute
	day    = 24 * hour
	// A split keeps the likeliest of this many tries, which stops lone spikes.
	tries = 6
)

var (
	genesis = time.Date(2015, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	// lengths are the bar lengths that a day splits into, each a multiple of the next.
	lengths = []int64{day, 4 * hour, hour, 30 * minute, 15 * minute, 5 * minute, minute, second}
)

// Walk is a made-up price history that is a pure function of time.
//
// It is built from the top down. Each day's bar comes from layered noise, and
// any bar splits into shorter ones that add up to it exactly. So all intervals
// agree, and a bar costs the same wherever in history it lies.
type Walk struct {
	Seed uint64
	// Price is the level that it wanders around, and Digits the decimals kept.
	Price  float64
	Digits int
	// Volatility is the usual daily move, as a fraction, and Volume the usual daily volume.
	Volatility, Volume float64
}

// Bars returns the bars of a standard interval from the one that holds from, as
// they stood at now. The last is the forming one. Times are Unix milliseconds.
func (w Walk) Bars(interval market.Interval, from, now int64) []market.Bar {
	if now < genesis {
		return nil
	}
	c := cutter{walk: w, interval: interval, from: interval.Floor(max(from, genesis)), now: now - now%second}
	c.level = max(0, slices.Index(lengths, interval.Duration().Milliseconds()))
	for start := max(genesis, c.from-c.from%day); start <= c.now; start += day {
		bar, volatility := w.day(start)
		c.visit(bar, volatility, 0)
	}
	instrument := market.Instrument{Digits: w.Digits}
	for i := range c.bars {
		bar := &c.bars[i]
		for _, price := range []*float64{&bar.Open, &bar.High, &bar.Low, &bar.Close} {
			*price = instrument.Round(w.Price * math.Exp(*price))
		}
	}
	return c.bars
}

// cutter collects the bars of one request. Until the end, prices are logarithms relative to Walk.Price.
type cutter struct {
	walk      Walk
	interval  market.Interval
	level     int
	from, now int64
	bars      []market.Bar
}

// visit adds a bar whole if it is short enough and over, and otherwise those of its parts that have begun.
func (c *cutter) visit(bar market.Bar, volatility float64, level int) {
	end := bar.Time + lengths[level]
	switch {
	case end <= c.from || bar.Time > c.now:
	case level >= c.level && end <= c.now:
		c.add(bar)
	case lengths[level] == second:
		c.add(market.Bar{Time: bar.Time, Open: bar.Open, High: bar.Open, Low: bar.Open, Close: bar.Open})
	default:
		parts, volatility := c.walk.split(bar, volatility, level)
		for _, part := range parts {
			c.visit(part, volatility, level+1)
		}
	}
}

func (c *cutter) add(bar market.Bar) {
	bar.Time = c.interval.Floor(bar.Time)
	if last := len(c.bars) - 1; last >= 0 && c.bars[last].Time == bar.Time {
		c.bars[last] = c.bars[last].Join(bar)
	} else {
		c.bars = append(c.bars, bar)
	}
}

func (w Walk) day(start int64) (bar market.Bar, volatility float64) {
	n := (start - genesis) / day
	volatility = w.Volatility * math.Exp(0.3*w.noise(-1, n, 16))
	dice := w.dice(start, -2)
	bar = candle(dice, w.midnight(n), w.midnight(n+1), volatility)
	bar.Time = start
	busy := (bar.High - bar.Low) / (1.6 * w.Volatility)
	bar.Volume = math.Round(w.Volume * (0.3 + 0.7*busy) * math.Exp(0.2*dice.NormFloat64()))
	return bar, volatility
}

// midnight returns the price at the start of day n. Slow layers make trends, and ranges where they cancel.
func (w Walk) midnight(n int64) (price float64) {
	for layer := range 9 {
		period := int64(1) << layer
		price += 0.5 * w.Volatility * math.Sqrt(float64(period)) * w.noise(layer+len(lengths), n, period)
	}
	return price
}

// noise joins random values, one each period, with straight lines.
func (w Walk) noise(layer int, n, period int64) float64 {
	left, right := w.dice(n/period, layer).NormFloat64(), w.dice(n/period+1, layer).NormFloat64()
	return left + (right-left)*float64(n%period)/float64(period)
}

func (w Walk) dice(at int64, purpose int) *rand.Rand {
	mix := func(x uint64) uint64 { // SplitMix64, since neighbouring seeds must not give related values.
		x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
		x = (x ^ x>>27) * 0x94d049bb133111eb
		return x ^ x>>31
	}
	key := mix(mix(w.Seed<<8+uint64(purpose+2)) + uint64(at))
	return rand.New(rand.NewPCG(key, mix(key)))
}

// split divides a bar into the next shorter length, and returns the parts' volatility too.
func (w Walk) split(bar market.Bar, volatility float64, level int) ([]market.Bar, float64) {
	dice, n := w.dice(bar.Time, level), int(lengths[level]/lengths[level+1])
	// A wide bar was a busy one, so its parts move more.
	volatility = (0.7*volatility + 0.3*(bar.High-bar.Low)/1.6) / math.Sqrt(float64(n))
	parts, try := make([]market.Bar, n), make([]market.Bar, n)
	var high, low float64
	for i := range tries {
		h, l := bridge(dice, try, bar.Open, bar.Close, volatility)
		if i == 0 || math.Abs(h-bar.High)+math.Abs(l-bar.Low) < math.Abs(high-bar.High)+math.Abs(low-bar.Low) {
			parts, try, high, low = try, parts, h, l
		}
	}

	// Stretch what lies outside the body, so that the parts reach the bar's extremes exactly.
	top, bottom := max(bar.Open, bar.Close), min(bar.Open, bar.Close)
	fit := func(price float64) float64 {
		switch {
		case price > top:
			return bar.High - (bar.High-top)*(high-price)/(high-top)
		case price < bottom:
			return bar.Low + (bottom-bar.Low)*(price-low)/(bottom-low)
		}
		return price
	}
	var weights float64
	for i, part := range parts {
		part = market.Bar{Open: fit(part.Open), High: fit(part.High), Low: fit(part.Low), Close: fit(part.Close)}
		part.Time = bar.Time + int64(i)*lengths[level+1]
		part.Volume = (part.High - part.Low + 0.3*volatility) * (0.7 + 0.6*dice.Float64())
		parts[i], weights = part, weights+part.Volume
	}
	// Whole numbers add up exactly.
	var share, given float64
	for i := range parts {
		share += parts[i].Volume
		parts[i].Volume = math.Round(bar.Volume*share/weights) - given
		given += parts[i].Volume
	}
	return parts, volatility
}

// bridge fills bars with a random walk from open to end, and returns its extremes.
func bridge(dice *rand.Rand, bars []market.Bar, open, end, volatility float64) (high, low float64) {
	high, low = open, open
	for i := range bars {
		left, next := float64(len(bars)-i), end
		if left > 1 {
			next = open + (end-open)/left + volatility*math.Sqrt((left-1)/left)*dice.NormFloat64()
		}
		bars[i], open = candle(dice, open, next, volatility), next
		high, low = max(high, bars[i].High), min(low, bars[i].Low)
	}
	return high, low
}

// candle draws the extremes that a Brownian path from open to end would have.
func candle(dice *rand.Rand, open, end, volatility float64) market.Bar {
	reach := func() float64 {
		return math.Sqrt((end-open)*(end-open)+2*volatility*volatility*(dice.ExpFloat64()+1e-6)) / 2
	}
	middle := (open + end) / 2
	return market.Bar{Open: open, High: middle + reach(), Low: middle - reach(), Close: end}
}
