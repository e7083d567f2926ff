package finding

import (
	"math"
	"strconv"
	"strings"

	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// history is the closed bars of a series.
type history struct {
	market.Bars
	series market.Series
	// atr is the yardstick at each bar.
	atr []float64
}

const atrLength = 14

func newHistory(series *market.Series) *history {
	n := min(series.Closed, series.Len())
	h := &history{Bars: series.Settled.Slice(0, min(n, series.Settled.Len()))}
	if n > h.Len() {
		h.Append(series.Newest)
	}
	h.series = market.NewSeries(series.Instrument, series.Interval, h.Bars, series.AsOf)
	h.atr = h.compute("atr(" + strconv.Itoa(atrLength) + ")")[0]
	// Until the average has enough bars, make do with the ranges so far.
	sum := 0.0
	for i := range min(n, atrLength-1) {
		sum += h.High[i] - h.Low[i]
		h.atr[i] = sum / float64(i+1)
	}
	return h
}

// compute returns each output of an indicator.
func (h *history) compute(spec string) [][]float64 {
	var outputs [][]float64
	for _, column := range indicator.Compute(indicator.MustParse(spec), &h.series) {
		outputs = append(outputs, append(column.Settled, column.Newest)[:h.Len()])
	}
	return outputs
}

// mark is a price at a bar.
type mark struct {
	bar   int
	price float64
}

// tip returns the high or the low of a bar.
func (h *history) tip(s side, bar int) mark {
	if s == up {
		return mark{bar, h.High[bar]}
	}
	return mark{bar, h.Low[bar]}
}

// furthest returns the first highest high, or lowest low, of the bars from first to last.
func (h *history) furthest(s side, first, last int) mark {
	best := h.tip(s, first)
	for bar := first + 1; bar <= last; bar++ {
		if tip := h.tip(s, bar); s.past(tip.price, best.price) > 0 {
			best = tip
		}
	}
	return best
}

func (h *history) closeAt(bar int) mark { return mark{bar, h.Close[bar]} }

// line runs through two marks. It is straight in bars, as it is on the chart.
type line struct{ a, b mark }

func horizontal(price float64) line { return line{mark{0, price}, mark{1, price}} }

func (l line) at(bar int) float64 {
	return l.a.price + (l.b.price-l.a.price)*float64(bar-l.a.bar)/float64(l.b.bar-l.a.bar)
}

// finding returns a finding that spans its outline, with its kind made from its label.
func (h *history) finding(label, bias string, knownAt int, outline ...mark) Finding {
	points, none := make([]Point, len(outline)), math.NaN()
	for i, m := range outline {
		points[i] = Point{h.Time[m.bar], m.price}
	}
	return Finding{
		Kind: strings.ReplaceAll(strings.ToLower(label), " ", "_"), Label: label, Bias: bias,
		From: points[0].Time, To: points[len(points)-1].Time, KnownAt: h.Time[knownAt], Points: points,
		Level: none, Entry: none, Stop: none, Target: none,
	}
}

// text formats a price for a note.
func (h *history) text(price float64) string {
	return strconv.FormatFloat(price, 'f', h.series.Instrument.Digits, 64)
}
