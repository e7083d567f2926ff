package finding

import "wick/internal/market"

// candlestick is one pattern, as TA-Lib defines it. Like TA-Lib's, the rules do not ask for a trend before it.
type candlestick struct {
	label string
	// bars is how many candles the rule is given, oldest first.
	bars int
	// bias is empty for a pattern that comes in both directions.
	bias    string
	matches func(c []candle) bool
}

var candlesticks = []candlestick{
	{"Doji", 1, Neutral, func(c []candle) bool {
		// TA-Lib also counts a bar in which the price never moved.
		return c[0].body() <= c[0].sliver && c[0].High > c[0].Low
	}},
	{"Hammer", 2, Bullish, func(c []candle) bool { return c[1].hammerShaped() && c[1].bottom() <= c[0].Low+c[0].near }},
	{"Inverted hammer", 2, Bullish, func(c []candle) bool { return c[1].starShaped() && c[1].gaps(down, c[0]) }},
	{"Hanging man", 2, Bearish, func(c []candle) bool { return c[1].hammerShaped() && c[1].bottom() >= c[0].High-c[0].near }},
	{"Shooting star", 2, Bearish, func(c []candle) bool { return c[1].starShaped() && c[1].gaps(up, c[0]) }},
	{"Engulfing", 2, "", func(c []candle) bool { return c[1].side() != c[0].side() && c[1].holds(c[0]) && !c[0].holds(c[1]) }},
	{"Harami", 2, "", func(c []candle) bool { return c[0].long() && !c[1].long() && c[0].holds(c[1]) }},
	{"Piercing", 2, Bullish, func(c []candle) bool { return pierces(up, c) && c[1].Open < c[0].Low && c[1].long() }},
	{"Dark cloud", 2, Bearish, func(c []candle) bool { return pierces(down, c) && c[1].Open > c[0].High }},
	{"Morning star", 3, Bullish, func(c []candle) bool { return star(up, c) }},
	{"Evening star", 3, Bearish, func(c []candle) bool { return star(down, c) }},
	{"Three white soldiers", 3, Bullish, soldiers},
	{"Three black crows", 4, Bearish, crows},
	{"Marubozu", 1, "", func(c []candle) bool {
		return c[0].long() && c[0].upperShadow() < c[0].sliver && c[0].lowerShadow() < c[0].sliver
	}},
}

// Candlesticks returns the candlestick patterns, oldest first. The outline is the close of each bar that a rule looks at.
func Candlesticks(series *market.Series) []Finding {
	h := newHistory(series)
	var findings []Finding
	var recent [4]candle
	for bar := range h.Len() {
		copy(recent[:], recent[1:])
		recent[len(recent)-1] = h.candle(bar)
		for _, pattern := range candlesticks {
			first, candles := bar+1-pattern.bars, recent[len(recent)-pattern.bars:]
			if first >= pattern.firstBar() && pattern.matches(candles) {
				findings = append(findings, h.describeCandles(pattern, first, candles))
			}
		}
	}
	return findings
}

// firstBar is the earliest bar at which the pattern can begin.
func (p candlestick) firstBar() int {
	if p.label == "Engulfing" {
		// It compares no sizes with earlier bars.
		return 1
	}
	return candleContext
}

func (h *history) describeCandles(pattern candlestick, first int, candles []candle) Finding {
	outline := make([]mark, len(candles))
	for i := range outline {
		outline[i] = h.closeAt(first + i)
	}
	f := h.finding(pattern.label, pattern.bias, first+len(candles)-1, outline...)
	if pattern.bias == "" {
		// One candle points its own way, and a pair turns against its first.
		s := candles[0].side()
		if len(candles) > 1 {
			s = -s
		}
		f.Bias, f.Label = s.bias(), s.pick("Bullish ", "Bearish ")+f.Kind
	}
	return f
}

// pierces is a long candle against s, and then one that closes in the far half of its body.
func pierces(s side, c []candle) bool {
	return c[0].side() == -s && c[0].long() && c[1].side() == s && c[1].retraces(c[0], 0.5) && s.past(c[0].Open, c[1].Close) > 0
}

// star is a long candle against s, a short one that gaps further, and a long one well back into the first.
func star(s side, c []candle) bool {
	return c[0].side() == -s && c[0].long() &&
		!c[1].long() && c[1].gaps(-s, c[0]) &&
		c[2].side() == s && c[2].long() && c[2].retraces(c[0], 0.3)
}

// soldiers is three white candles that close near their highs, each a step above the last and not much shorter.
func soldiers(c []candle) bool {
	for i, this := range c {
		if this.side() != up || this.upperShadow() >= this.sliver {
			return false
		}
		if i == 0 {
			continue
		}
		last := c[i-1]
		steps := this.Close > last.Close && this.Open > last.Open && this.Open <= last.Close+last.near
		if !steps || this.body() <= last.body()-last.far {
			return false
		}
	}
	return c[2].long()
}

// crows is a white candle, and then three black ones that close near their lows, each opening inside the last.
func crows(c []candle) bool {
	for i := 1; i < len(c); i++ {
		this, last := c[i], c[i-1]
		if this.side() != down || this.lowerShadow() >= this.sliver {
			return false
		}
		steps := this.Close < last.Close && this.Open < last.Open && this.Open > last.Close
		if i > 1 && !steps {
			return false
		}
	}
	return c[0].side() == up && c[0].High > c[1].Close
}
