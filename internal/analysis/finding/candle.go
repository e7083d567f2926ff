package finding

import "wick/internal/market"

// candle is a bar, with the sizes of the bars before it that it is judged against. The sizes are TA-Lib's defaults.
type candle struct {
	market.Bar
	// usualBody divides long bodies from short ones.
	usualBody float64
	// sliver is a body or a shadow that is next to nothing, and near and far are distances between bars.
	sliver, near, far float64
}

// candleContext is how many earlier bars a candle is judged against.
const candleContext = 10

func (h *history) candle(bar int) candle {
	var bodies, ranges, recentRanges float64
	for i := max(bar-candleContext, 0); i < bar; i++ {
		earlier := candle{Bar: h.At(i)}
		bodies += earlier.body()
		ranges += earlier.High - earlier.Low
		if bar-i <= 5 {
			recentRanges += earlier.High - earlier.Low
		}
	}
	return candle{h.At(bar), bodies / candleContext, 0.1 * (ranges / candleContext), 0.2 * (recentRanges / 5), 0.6 * (recentRanges / 5)}
}

func (c candle) top() float64         { return max(c.Open, c.Close) }
func (c candle) bottom() float64      { return min(c.Open, c.Close) }
func (c candle) body() float64        { return c.top() - c.bottom() }
func (c candle) upperShadow() float64 { return c.High - c.top() }
func (c candle) lowerShadow() float64 { return c.bottom() - c.Low }
func (c candle) long() bool           { return c.body() > c.usualBody }
func (c candle) short() bool          { return c.body() < c.usualBody }

// side is up for a white candle, which a doji counts as, and down for a black one.
func (c candle) side() side {
	if c.Close >= c.Open {
		return up
	}
	return down
}

// hammerShaped is a short body at the top of a long shadow.
func (c candle) hammerShaped() bool {
	return c.short() && c.lowerShadow() > c.body() && c.upperShadow() < c.sliver
}

// starShaped is a short body at the foot of a long shadow.
func (c candle) starShaped() bool {
	return c.short() && c.upperShadow() > c.body() && c.lowerShadow() < c.sliver
}

// holds reports whether the body of c covers that of other.
func (c candle) holds(other candle) bool {
	return c.top() >= other.top() && c.bottom() <= other.bottom()
}

// gaps reports whether the whole body of c lies beyond that of other, in the direction of s.
func (c candle) gaps(s side, other candle) bool {
	if s == up {
		return c.bottom() > other.top()
	}
	return c.top() < other.bottom()
}

// retraces reports whether c closes back through more than a share of the body of other.
func (c candle) retraces(other candle, share float64) bool {
	back := -other.side()
	return back.past(c.Close, back.move(other.Close, other.body()*share)) > 0
}
