package alerts

import (
	"errors"
	"slices"
	"time"

	"wick/charts"
	"wick/internal/analysis/rule"
	"wick/internal/market"
)

const (
	// lateAfter is the age, beyond a venue's stated delay, at which a hit is marked late.
	lateAfter = 2 * time.Minute
	// rest keeps a price that hovers at a level from being reported every minute.
	rest = 5 * time.Minute
	// maxReach bounds the bars that are loaded to catch up.
	maxReach = 50_000
)

// The reasons why a watcher cannot judge. It tries again at each check.
var (
	ErrNoDrawing = errors.New("its drawing has been deleted; undo that, or delete the alert")
	ErrRestated  = errors.New("past prices have changed, as after a split; check the level, and start the alert again")
	ErrNoValue   = errors.New("a value that its rule needs is missing; there may be too few bars, or no volume")
)

// Cursor is how far a watcher has come. Save it with each hit, and a restart repeats none and misses none.
// Times are Unix milliseconds.
type Cursor struct {
	// Since is when watching began. If it is zero, that is at the first check.
	Since int64 `json:"since,omitempty"`
	// Bar is the last one judged, as it then stood, and Seen the time of that data.
	Bar  market.Bar `json:"bar,omitzero"`
	Seen int64      `json:"seen,omitempty"`
	// Fired is the bar of the last hit, and Held whether the rule held on the last closed bar.
	Fired int64 `json:"fired,omitempty"`
	Held  bool  `json:"held,omitempty"`
	// Points are where the drawing stood.
	Points []charts.Point `json:"points,omitempty"`
}

// Hit is the first time that a trigger was met since the last check.
type Hit struct {
	// Bar is the start of the bar that it happened in, and Latest that of the last of Count hits.
	Bar    int64 `json:"bar"`
	Latest int64 `json:"latest"`
	Count  int   `json:"count"`
	// Price is the level that was touched, or else the bar's close.
	Price market.Number `json:"price"`
	// Late is set if it happened while Wick was asleep, closed or cut off.
	Late bool `json:"late,omitempty"`
}

// Watcher judges one trigger. Only one goroutine may use it at a time.
type Watcher struct {
	Trigger Trigger
	Cursor  Cursor

	drawings  Drawings
	drawing   charts.Drawing
	rule      *rule.Rule
	evaluator *rule.Evaluator
	// levels holds those of two neighbouring bars, since every tick asks for the same.
	levels [2]barLevels
}

type barLevels struct {
	epoch  uint64
	bar    int
	prices []float64
}

// Drawings finds a drawing as it now stands.
type Drawings func(id string) (charts.Drawing, bool)

// NewWatcher returns a watcher that carries on from a cursor, which may be zero. Drawings may be nil if the trigger has none.
func NewWatcher(trigger Trigger, cursor Cursor, drawings Drawings) (w *Watcher, err error) {
	w = &Watcher{Trigger: trigger, Cursor: cursor, drawings: drawings}
	if trigger.Rule != "" {
		if w.rule, err = rule.Compile(trigger.Rule); err != nil {
			return nil, err
		}
		w.evaluator = w.rule.Evaluator()
	}
	return w, nil
}

// NeedsOlder reports whether a series lacks bars that were missed, or that the rule or the drawing rests on.
func (w *Watcher) NeedsOlder(series *market.Series, now time.Time) bool {
	if series.Len() == 0 || series.Len() >= maxReach {
		return false
	}
	from := series.Newest.Time
	if w.Cursor.Bar.Time != 0 {
		from = w.Cursor.Bar.Time
	} else if w.Cursor.Since != 0 {
		from = w.Cursor.Since
	}
	if w.findDrawing(now) == nil && slopes(w.drawing.Kind) {
		first, _ := w.drawing.Span()
		from = min(from, first)
	}
	return series.TimeAt(0) > from || w.rule != nil && series.Index(from) < w.rule.Bars(0, series.Interval, now)
}

// findDrawing looks the drawing up. Watching starts afresh if it has moved, so that dragging it across the price is no hit.
func (w *Watcher) findDrawing(now time.Time) error {
	if w.Trigger.Drawing == "" {
		return nil
	}
	drawing, exists := w.drawings(w.Trigger.Drawing)
	if !slices.Equal(drawing.Points, w.Cursor.Points) {
		w.Cursor, w.levels = Cursor{Since: now.UnixMilli(), Points: drawing.Points}, [2]barLevels{}
	}
	if w.drawing = drawing; !exists {
		return ErrNoDrawing
	}
	return nil
}

// Check judges what is new in a series, which must be sound up to its first bar that has not closed.
// It returns nil if nothing was hit. A hit may come with ErrNoValue.
func (w *Watcher) Check(series *market.Series, now time.Time) (hit *Hit, err error) {
	if err := w.findDrawing(now); err != nil {
		return nil, err
	}
	// Bars after the first open one may lie beyond a gap that is still being filled.
	last, first := min(series.Closed, series.Len()-1), 0
	if w.Trigger.On != Touch {
		last, first = series.Closed-1, 1
	}
	if last < 0 {
		return nil, nil
	}
	c := &w.Cursor
	if c.Bar.Time == 0 {
		w.begin(series, last, first, now)
	}
	at := series.Index(c.Bar.Time)
	if at >= 0 && w.Trigger.hasLevels() && series.At(at).Restates(c.Bar) {
		return nil, ErrRestated
	}
	for i := max(at+first, 0); i <= last; i++ {
		bar, price, met := series.At(i), 0.0, false
		if price, met, err = w.judge(series, i, bar); met && w.rested(bar) {
			if c.Fired = bar.Time; hit == nil {
				hit = &Hit{Bar: bar.Time, Price: market.Number(price), Late: w.late(series, bar, now)}
			}
			hit.Latest, hit.Count = bar.Time, hit.Count+1
		}
		c.Bar, c.Bar.Volume = bar, 0 // a missing volume has no JSON
	}
	if series.Closed >= series.Len()-1 {
		c.Seen = series.AsOf.UnixMilli()
	}
	return hit, err
}

// begin puts the cursor where the series stood when watching began.
func (w *Watcher) begin(series *market.Series, last, first int, now time.Time) {
	c := &w.Cursor
	if c.Since == 0 {
		c.Since = now.UnixMilli()
	}
	if now.Sub(time.UnixMilli(c.Since)) > time.Second {
		last = max(0, min(last, series.Index(c.Since)-first))
	}
	c.Bar, c.Bar.Volume, c.Seen = series.At(last), 0, c.Since
}

func (w *Watcher) rested(bar market.Bar) bool {
	if w.Trigger.On == Touch && w.Trigger.hasLevels() {
		return bar.Time >= w.Cursor.Fired+rest.Milliseconds()
	}
	return bar.Time > w.Cursor.Fired
}

func (w *Watcher) late(series *market.Series, bar market.Bar, now time.Time) bool {
	_, happened := series.Instrument.BarSpan(series.Interval, bar.Time)
	if w.Trigger.On == Touch {
		happened = series.Instrument.NextOpen(max(bar.Time, w.Cursor.Seen))
	} else if happened > now.UnixMilli() {
		// A stock's day closes long before its bar's span ends. It did so at some time since the last look.
		happened = w.Cursor.Seen
	}
	return now.Sub(time.UnixMilli(happened)) > lateAfter+series.Instrument.Delay
}

func (w *Watcher) judge(series *market.Series, i int, bar market.Bar) (price float64, met bool, err error) {
	switch {
	case w.rule != nil:
		holds, known := w.evaluator.At(series, i)
		if met = holds && !w.Cursor.Held; i < series.Closed {
			w.Cursor.Held = holds
		}
		if !known {
			err = ErrNoValue
		}
		return bar.Close, met, err
	case !w.Trigger.hasLevels():
		return bar.Close, true, nil
	case w.Trigger.On == Touch:
		price, met = w.touched(series, i, bar)
		return price, met, nil
	}
	return bar.Close, w.closedThrough(series, i), nil
}

// touched returns a level that the price has reached or jumped since it was last seen.
func (w *Watcher) touched(series *market.Series, i int, bar market.Bar) (level float64, met bool) {
	seen, before := w.Cursor.Bar, i-1
	if seen.Time == bar.Time {
		// Of a bar that has been seen, only a new extreme is news.
		if before = i; bar.High <= seen.High {
			bar.High = bar.Close
		}
		if bar.Low >= seen.Low {
			bar.Low = bar.Close
		}
	}
	earlier := w.levelsAt(series, before)
	for line, level := range w.levelsAt(series, i) {
		if w.wanted(seen.Close < earlier[line] && bar.High >= level, seen.Close > earlier[line] && bar.Low <= level) {
			return series.Instrument.Round(level), true
		}
	}
	return 0, false
}

func (w *Watcher) closedThrough(series *market.Series, i int) bool {
	for line, level := range w.levelsAt(series, i) {
		// A close exactly on the line is on neither side, so the one before it decides.
		before := 0.0
		for j := i - 1; j >= 0 && before == 0; j-- {
			before = series.At(j).Close - w.levelsAt(series, j)[line]
		}
		if now := series.At(i).Close - level; w.wanted(before < 0 && now > 0, before > 0 && now < 0) {
			return true
		}
	}
	return false
}

func (w *Watcher) wanted(up, down bool) bool {
	return up && w.Trigger.Direction != Down || down && w.Trigger.Direction != Up
}

func (w *Watcher) levelsAt(series *market.Series, i int) []float64 {
	kept := &w.levels[i&1]
	if kept.epoch != series.Epoch || kept.bar != i {
		*kept = barLevels{series.Epoch, i, []float64{w.Trigger.Price}}
		if w.Trigger.Drawing != "" {
			kept.prices = levelsOf(&w.drawing, w.Trigger.Log, series, i)
		}
	}
	return kept.prices
}
