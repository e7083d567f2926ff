package finding

import (
	"fmt"
	"math"
	"slices"

	"wick/internal/market"
)

const (
	support    = "support"
	resistance = "resistance"

	// touchTolerance is how near, in ATR, a swing must come to touch a level or a line.
	touchTolerance = 0.5
	// levelLife is how many bars a level lasts without a touch.
	levelLife = 300
)

// level keeps the price of the swing that began it, so that it never moves.
type level struct {
	price, tolerance float64
	touches          []swing
}

// Levels returns the support and resistance in force at the last closed bar, strongest first.
//
// A level's ID, price, From and KnownAt never change. It gains touches, is support or resistance
// according to the side that the last close is on, and in the end is retired for good.
func Levels(series *market.Series) []Finding {
	h := newHistory(series)
	var levels []*level
	for _, s := range h.swings() {
		levels = retireLevels(levels, s.knownAt)
		if touched := nearestLevel(levels, s.price); touched != nil {
			touched.touches = append(touched.touches, s)
		} else {
			levels = append(levels, &level{s.price, touchTolerance * h.atr[s.bar], []swing{s}})
		}
	}
	var findings []Finding
	for _, l := range retireLevels(levels, h.Len()-1) {
		if len(l.touches) >= 2 {
			findings = append(findings, h.describeLevel(l))
		}
	}
	return strongestFirst(findings)
}

func retireLevels(levels []*level, now int) []*level {
	return slices.DeleteFunc(levels, func(l *level) bool { return now-l.touches[len(l.touches)-1].bar > levelLife })
}

// nearestLevel returns nil if price touches none.
func nearestLevel(levels []*level, price float64) *level {
	var nearest *level
	for _, l := range levels {
		distance := math.Abs(price - l.price)
		if distance <= l.tolerance && (nearest == nil || distance < math.Abs(price-nearest.price)) {
			nearest = l
		}
	}
	return nearest
}

func (h *history) describeLevel(l *level) Finding {
	outline, turns := make([]mark, len(l.touches)), map[side]int{}
	for i, touch := range l.touches {
		outline[i] = mark{touch.bar, l.price}
		turns[touch.side]++
	}
	pushes := down
	if h.Close[h.Len()-1] >= l.price {
		pushes = up
	}
	f := h.finding(pushes.pick("Support", "Resistance"), pushes.bias(), l.touches[1].knownAt, outline...)
	f.Level, f.Touches = l.price, len(l.touches)
	f.Note = fmt.Sprintf("%d touches: %d from above, %d from below", f.Touches, turns[down], turns[up])
	return f
}
