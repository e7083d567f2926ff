package finding

import (
	"fmt"
	"math"
	"slices"

	"wick/internal/market"
)

const (
	// A signal's stop is stopDistance ATR from its entry, and its target reward times as far the other way.
	stopDistance, reward = 2, 2
	// A breakout leaves the range of channelBars bars.
	channelBars = 20
	// A breakout or an RSI signal within restBars of one like it is part of the same move.
	restBars = 10
)

// Signals returns crosses, breakouts and the ends of overbought and oversold spells, oldest first.
func Signals(series *market.Series) []Finding {
	h := newHistory(series)
	return oldestFirst(slices.Concat(
		h.averageCrosses("sma(50)", "sma(200)", "Golden cross", "Death cross"),
		h.averageCrosses("ema(9)", "ema(21)", "Bullish EMA cross", "Bearish EMA cross"),
		h.macdCrosses(), h.breakouts(), h.rsiReturns(),
	))
}

func (h *history) signal(label string, s side, bar int, note string) Finding {
	f := h.finding(label, s.bias(), bar, h.closeAt(bar))
	entry, risk := h.Close[bar], stopDistance*h.atr[bar]
	f.plan(s, entry, s.move(entry, -risk), s.move(entry, reward*risk))
	f.Note = note
	return f
}

// crosses calls found at each bar where lead changes its sign. A lead within rounding of zero,
// for values of the given size, has none.
func crosses(n int, lead func(bar int) (by, size float64), found func(bar int, s side)) {
	var last side
	for bar := range n {
		if by, size := lead(bar); math.Abs(by) > 1e-12*math.Abs(size) {
			now := side(math.Copysign(1, by))
			if now == -last {
				found(bar, now)
			}
			last = now
		}
	}
}

func (h *history) averageCrosses(fastSpec, slowSpec, upLabel, downLabel string) (findings []Finding) {
	fast, slow := h.compute(fastSpec)[0], h.compute(slowSpec)[0]
	lead := func(bar int) (float64, float64) { return fast[bar] - slow[bar], slow[bar] }
	crosses(h.Len(), lead, func(bar int, s side) {
		note := fastSpec + s.pick(" crossed above ", " crossed below ") + slowSpec
		findings = append(findings, h.signal(s.pick(upLabel, downLabel), s, bar, note))
	})
	return findings
}

// macdCrosses keeps only the crosses back toward zero. The others are wobbles within a trend.
func (h *history) macdCrosses() (findings []Finding) {
	macd := h.compute("macd(12,26,9)")
	lead := func(bar int) (float64, float64) { return macd[2][bar], h.Close[bar] }
	crosses(h.Len(), lead, func(bar int, s side) {
		if s.past(0, macd[0][bar]) > 0 {
			note := s.pick("MACD crossed above its signal line below zero", "MACD crossed below its signal line above zero")
			findings = append(findings, h.signal(s.pick("Bullish MACD cross", "Bearish MACD cross"), s, bar, note))
		}
	})
	return findings
}

func (h *history) breakouts() (findings []Finding) {
	channel := h.compute(fmt.Sprintf("donchian(%d)", channelBars))
	for i, s := range [...]side{up, down} {
		edges, last := channel[1+i], 0
		for bar := channelBars; bar < h.Len(); bar++ {
			edge := edges[bar-1]
			if s.past(h.Close[bar], edge) <= 0 {
				continue
			}
			if bar-last > restBars {
				note := fmt.Sprintf("closed %s of the %d bars before, %s", s.pick("above the high", "below the low"), channelBars, h.text(edge))
				f := h.signal(s.pick("Breakout", "Breakdown"), s, bar, note)
				f.Level = edge
				findings = append(findings, f)
			}
			last = bar
		}
	}
	return findings
}

// rsiReturns signals when RSI comes back from an extreme, because it can stay at one for a whole trend.
func (h *history) rsiReturns() (findings []Finding) {
	rsi := h.compute("rsi(14)")[0]
	for _, s := range [...]side{up, down} {
		limit, last := s.move(50, -20), 0
		for bar := 1; bar < h.Len(); bar++ {
			// RSI also returns to 50 when prices have long stood still, which is no signal.
			returned := s.past(limit, rsi[bar-1]) > 0 && s.past(rsi[bar], limit) >= 0 && h.Close[bar] != h.Close[bar-1]
			if !returned {
				continue
			}
			if bar-last > restBars {
				note := fmt.Sprintf("RSI 14 came back %s %.0f, to %.1f", s.pick("above", "below"), limit, rsi[bar])
				findings = append(findings, h.signal(s.pick("Oversold", "Overbought"), s, bar, note))
			}
			last = bar
		}
	}
	return findings
}
