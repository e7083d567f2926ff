package trace

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// Among hundreds of bars almost any price matches something. So a match counts
// only within a pool: the facts that fit what the answer says about the figure.
// It is sure if the pool is so thin that an invented figure would hardly hit it.
const (
	maxChance = 0.03
	// An invented figure lies about this near to real ones, as a share of its value.
	nearby = 0.03
	// A field that is named and has at most this many values nearby is matched however coarse the figure.
	fewValues = 2
)

// match is a fact and the field that holds it.
type match struct {
	*field
	*fact
}

// pool describes the facts that fit one reading of a claim.
type pool struct {
	terms     []string // its fields have one of these, unless there are none
	named     bool     // the answer names the field, and does not only suggest it
	prominent bool     // only prominent facts
	when      *moment
	zone      *time.Location
}

// tracer matches the claims of one answer.
type tracer struct {
	*data
	zone *time.Location
}

// trace returns a claim's status, and its match if that is Traced.
func (t *tracer) trace(c *claim) (Status, match) {
	if !slices.ContainsFunc(t.fields, c.resemblesAny) {
		return NotFound, match{}
	}
	var matches []match
	fields := t.fieldsFor(c)
	for _, f := range fields {
		for i := range f.facts {
			if fact := &f.facts[i]; c.rounds(fact.value) && float64(c.sign)*fact.value >= 0 {
				matches = append(matches, match{f, fact})
			}
		}
	}
	span := t.span(c)
	for _, p := range t.pools(c) {
		inPool := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !p.hasField(m.field) || !t.holds(p, m) })
		if found, sure := t.judge(c, p, fields, inPool, span); sure {
			return Traced, found
		}
	}
	return Doubtful, match{}
}

func (c *claim) resemblesAny(f *field) bool {
	return c.hasUnitOf(f) && slices.ContainsFunc(f.facts, func(fact fact) bool { return c.resembles(fact.value) })
}

func (c *claim) hasUnitOf(f *field) bool {
	return c.percent == f.percent || c.percent && f.has(oscillators...)
}

// fieldsFor returns the fields that a claim could be about.
func (t *tracer) fieldsFor(c *claim) []*field {
	isNamed := func(f *field) bool { return slices.Contains(c.words, baseOf(f.symbol)) }
	anyNamed := slices.ContainsFunc(t.fields, isNamed)
	return slices.DeleteFunc(slices.Clone(t.fields), func(f *field) bool {
		return !c.hasUnitOf(f) || !c.allows(f) || anyNamed && f.symbol != "" && !isNamed(f)
	})
}

// baseOf returns the "btc" of "binance:BTC/USDT".
func baseOf(symbol string) string {
	base, _, _ := strings.Cut(symbol[strings.IndexByte(symbol, ':')+1:], "/")
	return strings.ToLower(base)
}

// pools lists the readings of a claim, the narrowest first.
func (t *tracer) pools(c *claim) (pools []pool) {
	words := slices.DeleteFunc(slices.Clone(c.words), func(word string) bool { return word == "price" })
	if c.percent && !c.weak {
		words = append(words, "percent")
	}
	add := func(scope pool) {
		if len(words) > 0 {
			pools = append(pools, pool{words, true, scope.prominent, scope.when, scope.zone})
		}
		if len(c.likely) > 0 {
			pools = append(pools, pool{c.likely, false, scope.prominent, scope.when, scope.zone})
		}
		pools = append(pools, scope)
	}
	if when := cmp.Or(c.when, c.around); when != nil {
		// The data is in UTC and the trader is not, and models use either without saying so.
		add(pool{when: when, zone: time.UTC})
		if !when.utc && t.zone != time.UTC {
			add(pool{when: when, zone: t.zone})
		}
	}
	if c.when == nil {
		add(pool{prominent: true})
		if !c.sameSentence {
			add(pool{})
		}
	}
	return pools
}

func (p pool) hasField(f *field) bool { return p.terms == nil || f.has(p.terms...) }

func (t *tracer) holds(p pool, m match) bool {
	return (!p.prominent || m.prominent(m.fact)) && (p.when == nil || p.when.covers(m.field, m.fact, p.zone, t.newest))
}

// span returns the width of the range in which an invented figure would lie.
func (t *tracer) span(c *claim) float64 {
	const crowd = 50
	low, high, count := c.value, c.value, 0
	for _, f := range t.fields {
		for i := range f.facts {
			if value := f.facts[i].value; c.isNear(value) {
				low, high, count = min(low, value), max(high, value), count+1
			}
		}
	}
	if count >= crowd && low >= 0 {
		return high - low // a quiet market's whole range can be narrower
	}
	return 2 * nearby * c.value
}

func (c *claim) isNear(value float64) bool {
	return math.Abs(math.Abs(value)-c.value) <= max(nearby*c.value, c.step)
}

// judge picks the match that a pool points to, and reports whether it is more than chance.
func (t *tracer) judge(c *claim, p pool, fields []*field, matches []match, span float64) (best match, sure bool) {
	if len(matches) == 0 {
		return match{}, false
	}
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(a.age-b.age, cmp.Compare(c.distance(a), c.distance(b)), a.rank()-b.rank())
	})
	if p.named {
		if extreme := t.extreme(c, p, matches); extreme.fact != nil {
			return extreme, true
		}
	}
	best = matches[0]
	if !best.prominent(best.fact) && slices.ContainsFunc(matches, best.rivals) {
		return match{}, false
	}
	if best.alone && best.time.IsZero() && !c.weak && c.distance(best) == 0 {
		return best, true // a round figure that the trader or a drawing gave
	}
	most := int(maxChance * span / c.step)
	if p.named && (p.prominent || p.when != nil) || p.terms != nil && p.when != nil && p.when.hasClock {
		most = max(most, fewValues)
	}
	return best, t.fewerThan(most+1, c, p, fields)
}

func (c *claim) distance(m match) float64 { return math.Abs(math.Abs(m.value) - c.value) }

// rank orders equal values: one with a bar is more use, and an open only repeats the close before it.
func (m match) rank() int {
	switch {
	case m.time.IsZero():
		return 2
	case m.has("open"):
		return 1
	}
	return 0
}

// rivals reports whether another match leaves it open which bar is meant.
func (m match) rivals(other match) bool {
	return other.age == m.age && !other.time.IsZero() && !other.time.Equal(m.time) && (other.value != m.value || other.rank() == m.rank())
}

// fewerThan reports whether the pool has fewer than limit different values near the figure.
func (t *tracer) fewerThan(limit int, c *claim, p pool, fields []*field) bool {
	values := map[float64]bool{}
	for _, f := range fields {
		if !p.hasField(f) {
			continue
		}
		for i := range f.facts {
			if fact := &f.facts[i]; c.isNear(fact.value) && t.holds(p, match{f, fact}) {
				if values[fact.value] = true; len(values) >= limit {
					return false
				}
			}
		}
	}
	return true
}

// extreme returns the match, if any, that is the high, low, open or close of a whole day or table, where the claim says so.
func (t *tracer) extreme(c *claim, p pool, matches []match) match {
	if p.prominent || p.when != nil && p.when.hasClock {
		return match{}
	}
	var seen []*field
	for _, m := range matches {
		if m.alone || slices.Contains(seen, m.field) {
			continue
		}
		seen = append(seen, m.field)
		for _, kind := range among(c.named, barFields) {
			if m.has(barFields...) && !m.has(kind) {
				continue
			}
			var top *fact
			for i := range m.facts {
				if fact := &m.facts[i]; (top == nil || beats(kind, fact, top)) && t.holds(p, match{m.field, fact}) {
					top = fact
				}
			}
			if found := (match{m.field, top}); slices.Contains(matches, found) {
				return found
			}
		}
	}
	return match{}
}

// beats compares a fact with one from an earlier row.
func beats(kind string, later, earlier *fact) bool {
	return kind == "close" || kind == "high" && later.value > earlier.value || kind == "low" && later.value < earlier.value
}
