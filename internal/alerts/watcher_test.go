package alerts_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wick/charts"
	"wick/internal/alerts"
	"wick/internal/analysis/analysistest"
	"wick/internal/market"
	_ "wick/internal/seeded"
)

// tape shows a watcher hourly bars as a live series would.
type tape struct {
	t       rapid.TB
	watcher *alerts.Watcher
	bars    market.Bars
	epoch   uint64
	drawing charts.Drawing
}

func newTape(t rapid.TB, trigger alerts.Trigger, bars market.Bars, drawing charts.Drawing) *tape {
	tp := &tape{t: t, bars: bars, epoch: market.NewEpoch(), drawing: drawing}
	tp.resume(trigger, alerts.Cursor{})
	return tp
}

func (tp *tape) resume(trigger alerts.Trigger, cursor alerts.Cursor) {
	var err error
	tp.watcher, err = alerts.NewWatcher(trigger, cursor, func(string) (charts.Drawing, bool) { return tp.drawing, tp.drawing.Points != nil })
	if err != nil {
		tp.t.Fatal(err)
	}
}

func (tp *tape) restart() {
	var cursor alerts.Cursor
	saved, err := json.Marshal(tp.watcher.Cursor)
	if err = errors.Join(err, json.Unmarshal(saved, &cursor)); err != nil {
		tp.t.Fatal(err)
	}
	tp.epoch = market.NewEpoch()
	tp.resume(tp.watcher.Trigger, cursor)
}

// show ends the series with bar i in some state, a number of minutes into it. At 60 it has closed.
func (tp *tape) show(i int, newest market.Bar, minutes int) (*alerts.Hit, error) {
	newest.Time = tp.bars.Time[i]
	now := time.UnixMilli(newest.Time).Add(time.Duration(minutes) * time.Minute)
	return tp.watcher.Check(&market.Series{
		Instrument: market.Instrument{Digits: 8}, Interval: market.Hour, Settled: tp.bars.Slice(0, i), Newest: newest, Epoch: tp.epoch, Closed: i + minutes/60, AsOf: now,
	}, now)
}

func (tp *tape) closeBar(i int) *alerts.Hit {
	hit, err := tp.show(i, tp.bars.At(i), 60)
	if err != nil && !errors.Is(err, alerts.ErrNoValue) {
		tp.t.Fatal(err)
	}
	return hit
}

func (tp *tape) play() (hits []int) {
	for i := range tp.bars.Len() {
		if tp.closeBar(i) != nil {
			hits = append(hits, i)
		}
	}
	return hits
}

func drawn(kind charts.Kind, barsAndPrices ...float64) charts.Drawing {
	d := charts.Drawing{ID: "d1", Kind: kind}
	for pair := range slices.Chunk(barsAndPrices, 2) {
		d.Points = append(d.Points, charts.Point{Time: market.Hour.Add(analysistest.Start, int(pair[0])), Price: pair[1]})
	}
	return d
}

func TestWhatIsAHit(t *testing.T) {
	bars := analysistest.Closes(10, 11, 12, 11, 14, 12, 13, 9)
	touch, through := alerts.Trigger{Drawing: "d1", On: alerts.Touch}, alerts.Trigger{Drawing: "d1", On: alerts.Close}
	for name, c := range map[string]struct {
		trigger alerts.Trigger
		drawing charts.Drawing
		want    string
	}{
		"reached or jumped":       {trigger: alerts.Trigger{Price: 12, On: alerts.Touch}, want: "[2 4 5 7]"},
		"only upward":             {trigger: alerts.Trigger{Price: 12, On: alerts.Touch, Direction: alerts.Up}, want: "[2 4]"},
		"a close on it is none":   {trigger: alerts.Trigger{Price: 12, On: alerts.Close}, want: "[4 7]"},
		"a rule turning true":     {trigger: alerts.Trigger{Rule: "close >= 12", On: alerts.Close}, want: "[2 4]"},
		"a rule already true":     {trigger: alerts.Trigger{Rule: "close > 1", On: alerts.Close}, want: "[1]"},
		"each close":              {trigger: alerts.Trigger{On: alerts.Close}, want: "[1 2 3 4 5 6 7]"},
		"a line runs on":          {through, drawn(charts.TrendLine, 0, 8.5, 1, 9.5), "[3 4 5]"},
		"a line on a log scale":   {alerts.Trigger{Drawing: "d1", On: alerts.Close, Log: true}, drawn(charts.Ray, 0, 4, 1, 5), "[5]"},
		"either side of a box":    {touch, drawn(charts.Rectangle, 0, 9.5, 1, 13.5), "[4 5 7]"},
		"a channel's other side":  {through, drawn(charts.Channel, 0, 1, 1, 2, 2, 10.5), "[3 4 5]"},
		"Fibonacci levels":        {touch, drawn(charts.FibRetracement, 0, 13.5, 1, 100), "[4 5]"},
		"an upright line is none": {touch, drawn(charts.TrendLine, 1, 1, 1, 20), "[]"},
	} {
		if got := fmt.Sprint(newTape(t, c.trigger, bars, c.drawing).play()); got != c.want {
			t.Errorf("%s: hits at %s, want %s", name, got, c.want)
		}
	}
}

func TestOnlyWhatHappensAfterwardsInABarCounts(t *testing.T) {
	tp := newTape(t, alerts.Trigger{Price: 0.00000812, On: alerts.Touch}, analysistest.Closes(8e-6, 8e-6), charts.Drawing{})
	for minute, step := range []struct {
		high, last float64
		hits       bool
	}{{8.2e-6, 8e-6, false}, {8.2e-6, 8.1e-6, false}, {8.3e-6, 8.1e-6, true}, {8.4e-6, 8.4e-6, false}} {
		hit, err := tp.show(1, market.Bar{Open: 8e-6, High: step.high, Low: 8e-6, Close: step.last, Volume: math.NaN()}, 30+minute)
		if err != nil || (hit != nil) != step.hits || hit != nil && (hit.Late || hit.Price.String() != "0.00000812") {
			t.Errorf("step %d: %+v, %v", minute, hit, err)
		}
		tp.restart()
	}
}

func TestMovingADrawingIsNoHitAndASplitIsNoticed(t *testing.T) {
	tp := newTape(t, alerts.Trigger{Drawing: "d1", On: alerts.Touch}, analysistest.Closes(10, 12, 12, 16, 16), drawn(charts.HorizontalLine, 0, 20))
	tp.closeBar(0)
	if tp.drawing = drawn(charts.HorizontalLine, 0, 11); tp.closeBar(1) != nil {
		t.Error("a move from before the line was there counted")
	}
	tp.drawing = charts.Drawing{}
	if _, err := tp.show(2, tp.bars.At(2), 1); !errors.Is(err, alerts.ErrNoDrawing) {
		t.Errorf("a deleted drawing gave %v", err)
	}
	if tp.drawing = drawn(charts.HorizontalLine, 0, 15); tp.closeBar(2) != nil || tp.closeBar(3) == nil {
		t.Error("the restored drawing is not watched")
	}
	tp.bars = analysistest.Map(tp.bars, func(price float64) float64 { return price / 4 })
	if hit, err := tp.show(4, tp.bars.At(4), 1); hit != nil || !errors.Is(err, alerts.ErrRestated) {
		t.Errorf("a split gave %v, %v", hit, err)
	}
}

func TestSleepsAndRestartsLoseAndRepeatNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trigger := rapid.SampledFrom([]alerts.Trigger{{Price: 100.1}, {Drawing: "d1"}, {Rule: "close > sma(5)"}}).Draw(t, "trigger")
		trigger.On = rapid.SampledFrom([]alerts.Moment{alerts.Touch, alerts.Close}).Draw(t, "on")
		bars, line := analysistest.Walk(rapid.Uint64().Draw(t, "seed"), 80), drawn(charts.TrendLine, 0, 99.8, 40, 100.2)
		awake, dozing := newTape(t, trigger, bars, line).play(), newTape(t, trigger, bars, line)
		dozing.closeBar(0)
		for i := 0; i < 79; {
			from := i
			if i = min(79, i+rapid.IntRange(0, 15).Draw(t, "sleep")); rapid.Bool().Draw(t, "restart") {
				dozing.restart()
			}
			missed := slices.DeleteFunc(slices.Clone(awake), func(bar int) bool { return bar <= from || bar > i })
			switch hit := dozing.closeBar(i); {
			case hit == nil && len(missed) == 0:
			case hit == nil || hit.Count != len(missed) || hit.Bar != bars.Time[missed[0]]:
				t.Fatalf("bars %d to %d: got %+v, want the hits %v", from, i, hit, missed)
			case trigger.On == alerts.Close && hit.Late != (missed[0] < i):
				t.Fatalf("the hit of bar %d, reported at bar %d, has Late %v", missed[0], i, hit.Late)
			}
		}
	})
}
