package rule

import (
	"math"
	"slices"

	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// block is how many bars go through the operations at once, so that they stay in the processor's cache.
const block = 1024

// Evaluator judges one rule on a series as it grows, computing indicators only for new bars.
// Only one goroutine may use it at a time.
type Evaluator struct {
	rule   *Rule
	series *market.Series
	states []state
}

// state is what an evaluator keeps for a node.
type state struct {
	buffer []float64

	study   *indicator.Study
	columns []indicator.Column
	// source holds the settled values of a study's input from bar skip on. The bars before it are gaps.
	source []float64
	skip   int
	epoch  uint64
}

// Evaluator returns an evaluator that has seen no bars.
func (r *Rule) Evaluator() *Evaluator {
	return &Evaluator{rule: r, states: make([]state, len(r.nodes))}
}

// Signals reports for each bar whether the rule holds.
func (e *Evaluator) Signals(series *market.Series) []bool {
	e.update(series)
	signals := make([]bool, series.Len())
	for from := 0; from < len(signals); from += block {
		part := signals[from:min(from+block, len(signals))]
		for i, value := range e.values(e.rule.root, from, from+len(part)) {
			part[i] = value == 1
		}
	}
	return signals
}

// At judges bar i. The answer is not known where the rule lacks a value, as during warm-up; then it does not hold.
func (e *Evaluator) At(series *market.Series, i int) (holds, known bool) {
	if i < 0 || i >= series.Len() {
		return false, false
	}
	e.update(series)
	value := e.values(e.rule.root, i, i+1)[0]
	return value == 1, !math.IsNaN(value)
}

// Readings returns the prices and indicators that the rule names, at bar i of the series last judged. A missing one is NaN.
func (e *Evaluator) Readings(i int) map[string]float64 {
	readings := map[string]float64{}
	for _, n := range e.rule.nodes {
		if n.name != "" && e.series != nil && i < e.series.Len() {
			readings[n.name] = e.values(n, i, i+1)[0]
		}
	}
	return readings
}

func (e *Evaluator) update(series *market.Series) {
	e.series = series
	for id, n := range e.rule.nodes {
		s := &e.states[id]
		if n.kind != study || series.Len() == 0 {
			continue
		}
		if s.study == nil || s.epoch != series.Epoch || s.skip+len(s.source) > series.Settled.Len() {
			*s = state{study: indicator.NewStudy(n.spec), epoch: series.Epoch}
		}
		if n.inputs == nil {
			s.columns = s.study.Update(series)
		} else {
			s.columns = s.study.Update(e.derive(s, n.inputs[0]))
		}
	}
}

// derive returns a series whose every price is the value of a node, from its first value on.
func (e *Evaluator) derive(s *state, input *node) *market.Series {
	settled := e.series.Settled.Len()
	for from := s.skip + len(s.source); from < settled; from += block {
		for _, value := range e.values(input, from, min(from+block, settled)) {
			if value = s.bridge(value); math.IsNaN(value) {
				s.skip++
			} else {
				s.source = append(s.source, value)
			}
		}
	}
	derived, newest := *e.series, s.bridge(e.values(input, settled, settled+1)[0])
	derived.Settled = derived.Settled.Slice(s.skip, settled)
	bars, bar := &derived.Settled, &derived.Newest
	bars.Open, bars.High, bars.Low, bars.Close = s.source, s.source, s.source, s.source
	bar.Open, bar.High, bar.Low, bar.Close = newest, newest, newest, newest
	return &derived
}

// bridge repeats the source's last value in place of a gap, which an exponential average would never forget.
func (s *state) bridge(value float64) float64 {
	if math.IsNaN(value) && len(s.source) > 0 {
		return s.source[len(s.source)-1]
	}
	return value
}

// values returns a node's values for the bars from up to to, which last until it is next asked. Bars before the first are gaps.
func (e *Evaluator) values(n *node, from, to int) []float64 {
	s := &e.states[n.id]
	switch n.kind {
	case constant:
		if len(s.buffer) < to-from {
			s.buffer = slices.Repeat([]float64{n.value}, to-from)
		}
		return s.buffer[:to-from]
	case price:
		bars, bar := &e.series.Settled, e.series.Newest
		return s.read(indicator.Column{
			Settled: [...][]float64{bars.Open, bars.High, bars.Low, bars.Close, bars.Volume}[n.column],
			Newest:  [...]float64{bar.Open, bar.High, bar.Low, bar.Close, bar.Volume}[n.column],
		}, from, to)
	case output:
		running := &e.states[n.inputs[0].id]
		return s.read(running.columns[n.column], from-running.skip, to-running.skip)
	case earlier:
		return e.values(n.inputs[0], from-n.back, to-n.back)
	}
	var inputs [2][]float64
	for i, input := range n.inputs {
		inputs[i] = e.values(input, from-n.back, to)
	}
	n.do(s.room(to-from), inputs[0], inputs[1])
	return s.buffer
}

func (s *state) room(n int) []float64 {
	s.buffer = slices.Grow(s.buffer[:0], n)[:n]
	return s.buffer
}

func (s *state) read(column indicator.Column, from, to int) []float64 {
	if from >= 0 && to <= len(column.Settled) {
		return column.Settled[from:to]
	}
	values := s.room(to - from)
	for i := range values {
		if values[i] = gap; from+i >= 0 {
			values[i] = column.At(from + i)
		}
	}
	return values
}
