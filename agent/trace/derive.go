package trace

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// operand is a value from the data that a model may have calculated with.
type operand struct {
	match
	text  string // as the answer has it, if it does
	shown float64
	claim *claim // nil if the answer does not quote it
}

func operandOf(m match) operand { return operand{match: m, text: m.text, shown: m.value} }

// goesWith reports whether calculating with the two would mean anything.
func (o operand) goesWith(other operand) bool {
	isAmount := func(o operand) bool { return !o.percent && !o.has(oscillators...) }
	return isAmount(o) && isAmount(other) && o.value != other.value && (o.symbol == other.symbol || o.symbol == "" || other.symbol == "")
}

// formula is one way in which a figure can follow from two others.
type formula struct {
	note    string
	percent bool
	words   []string // one of which the answer must use, if there are any
	apply   func(a, b float64) float64
}

var formulas = []formula{
	{"%[1]s − %[2]s", false, nil, func(a, b float64) float64 { return a - b }},
	{"(%[1]s − %[2]s) ÷ %[2]s", true, nil, func(a, b float64) float64 { return (a - b) / b * 100 }},
	{"%[1]s ÷ %[2]s", true, []string{"atr"}, func(a, b float64) float64 { return a / b * 100 }},
	{"(%[1]s + %[2]s) ÷ 2", false, []string{"mid", "midpoint", "basis", "halfway", "midrange", "centre", "center"}, func(a, b float64) float64 { return (a + b) / 2 }},
	{"%[1]s + %[2]s", false, []string{"atr", "total", "plus", "target"}, func(a, b float64) float64 { return a + b }},
	{"%[1]s − 2 × %[2]s", false, []string{"atr"}, func(a, b float64) float64 { return a - 2*b }},
	{"%[1]s − 1.5 × %[2]s", false, []string{"atr"}, func(a, b float64) float64 { return a - 1.5*b }},
	{"%[1]s + 2 × %[2]s", false, []string{"atr"}, func(a, b float64) float64 { return a + 2*b }},
	{"%[1]s + (%[1]s − %[2]s)", false, []string{"target", "measured", "projects"}, func(a, b float64) float64 { return 2*a - b }},
	{"%[1]s × %[2]s", false, []string{"worth", "value", "cost", "costs", "notional"}, func(a, b float64) float64 { return a * b }},
}

// derive tries to get a figure from the traced ones around it, and then from values that the answer leaves unsaid.
// The status is NotFound if nothing gives it, and Doubtful if something may do so by chance.
func (t *tracer) derive(c *claim, traced []operand) (status Status, note string) {
	const neighbours = 4
	// Only those around it are sorted, so that a long answer costs no more for each figure.
	at, _ := slices.BinarySearchFunc(traced, c.start, func(o operand, start int) int { return o.claim.start - start })
	near := slices.Clone(traced[max(0, at-neighbours):min(len(traced), at+neighbours)])
	slices.SortStableFunc(near, func(a, b operand) int { return cmp.Compare(c.apart(a.claim), c.apart(b.claim)) })
	inSentence := slices.DeleteFunc(slices.Clone(near), func(o operand) bool { return o.claim.sentence != c.sentence })

	status = NotFound
	landmarks := t.landmarks()
	withPrice := slices.Concat(inSentence[:min(len(inSentence), 2)], landmarks[:min(len(landmarks), 1)])
	likely := [][]operand{inSentence, t.namedBar(c), t.periodEnds(c), withPrice}
	for i, operands := range append(likely, near, slices.Concat(near, landmarks)) {
		note, tried := c.calculate(operands)
		// A price lies in a narrow range, where a difference or a percentage could be anything.
		room := c.value
		if slices.ContainsFunc(operands, func(o operand) bool { return c.isNear(o.value) }) {
			room *= 2 * nearby
		}
		if obvious := i < len(likely) && len(operands) <= 4 && room == c.value; note != "" && (obvious || float64(tried)*c.step <= 3*maxChance*room) {
			return Derived, note
		} else if note != "" {
			status = Doubtful
		}
	}
	return status, ""
}

func (c *claim) apart(other *claim) int { return max(c.start-other.start, other.start-c.start) }

// calculate returns how two of the operands give the figure, if they do, and how many results of its size there were.
func (c *claim) calculate(operands []operand) (note string, tried int) {
	for _, f := range formulas {
		if f.percent != c.percent || f.words != nil && !overlap(f.words, c.words) && !overlap(f.words, c.likely) {
			continue
		}
		for _, a := range operands {
			for _, b := range operands {
				result := f.apply(a.value, b.value)
				if !a.goesWith(b) || !c.percent && (result < 0 || c.rounds(a.value)) {
					continue
				}
				if size := math.Abs(result); size > c.value/2 && size < c.value*2 {
					tried++
				}
				// A model calculates with the data's figures or with its own rounded ones.
				if note == "" && (c.rounds(result) || c.rounds(f.apply(a.shown, b.shown))) && (!c.percent || float64(c.sign)*result >= 0) {
					note = fmt.Sprintf(f.note, a.text, b.text)
				}
			}
		}
	}
	return note, tried
}

// namedBar returns the prices of the one bar that a claim is about, if there is one.
func (t *tracer) namedBar(c *claim) (prices []operand) {
	when := cmp.Or(c.when, c.around)
	if when == nil {
		return nil
	}
	for _, zone := range []*time.Location{time.UTC, t.zone} {
		for _, f := range t.fields {
			if f.alone || !f.has(barFields...) || len(prices) == len(barFields) {
				continue
			}
			for i := range f.facts {
				if when.covers(f, &f.facts[i], zone, t.newest) && (when.hasClock || when.newest || f.interval >= day) {
					prices = append(prices, operandOf(match{f, &f.facts[i]}))
					break
				}
			}
		}
	}
	return prices
}

var lookbackUnits = map[string]time.Duration{"hour": time.Hour, "day": day, "week": 7 * day, "month": 30 * day}

// periodEnds returns the last close, and the closes from which a claim's "last 48 bars" can be counted.
func (t *tracer) periodEnds(c *claim) (closes []operand) {
	if c.lookback == nil {
		return nil
	}
	count := max(atoi(c.lookback[0]), 1)
	for _, f := range t.fields {
		if f.alone || !f.has("close") || len(f.facts) == 0 {
			continue
		}
		last := len(f.facts) - 1
		first := last - count
		if unit, timed := lookbackUnits[c.lookback[1]]; timed {
			from := f.facts[last].time.Add(-time.Duration(count) * unit)
			first, _ = slices.BinarySearchFunc(f.facts, from, func(fact fact, from time.Time) int { return fact.time.Compare(from) })
			if f.facts[0].time.After(from.Add(f.interval)) {
				continue
			}
		}
		if first >= 0 && first < last {
			for _, i := range []int{last, first, first + 1} {
				closes = append(closes, operandOf(match{f, &f.facts[i]}))
			}
			break
		}
	}
	return closes
}

// landmarks returns the newest prices that go without saying: the last one, and the ends and extremes of the period.
func (t *tracer) landmarks() (prices []operand) {
	for _, term := range append([]string{"price"}, barFields...) {
		if i := slices.IndexFunc(t.fields, func(f *field) bool { return f.alone && f.has(term) }); i >= 0 {
			prices = append(prices, operandOf(match{t.fields[i], &t.fields[i].facts[0]}))
		}
	}
	return prices
}
