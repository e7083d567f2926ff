package paint_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"wick/charts"
	"wick/charts/paint"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// walk returns the benchmark's random walk of one-minute bars (xorshift32, seed 1).
func walk(count int) market.Series {
	state := uint32(1)
	random := func() float64 {
		state ^= state << 13
		state ^= state >> 17
		state ^= state << 5
		return float64(state) / (1 << 32)
	}
	var bars market.Bars
	bars.Grow(count)
	for i, price := 0, 100.0; i < count; i++ {
		bar := market.Bar{Time: (1_600_000_000 + int64(i)*60) * 1000, Open: price}
		price *= 1 + (random()-0.5)*0.004
		bar.Close = price
		bar.High = max(bar.Open, price) * (1 + random()*0.001)
		bar.Low = min(bar.Open, price) * (1 - random()*0.001)
		bar.Volume = 100 + random()*900
		bars.Append(bar)
	}
	return market.NewSeries(market.Instrument{Symbol: "test:WALK", Digits: 2}, market.Minute, bars, time.Time{})
}

// staged composes scenes of a series as the window does.
type staged struct {
	charts.Stage
	workspace *charts.Snapshot
	series    market.Series
}

func stage(series market.Series, drawings []charts.Drawing, specs ...string) *staged {
	var parsed []indicator.Spec
	for _, spec := range specs {
		parsed = append(parsed, indicator.MustParse(spec))
	}
	state := charts.NewState(series.Instrument.Symbol)
	state.Charts[0] = charts.Still(series.Tail(1), parsed, 110).Chart
	for i, drawing := range drawings {
		drawing.ID, drawing.Symbol = fmt.Sprint("d", i), series.Instrument.Symbol
		state.Drawings[drawing.ID] = drawing
	}
	return &staged{workspace: &charts.Snapshot{State: &state, Version: 1}, series: series}
}

func (s *staged) scene() *charts.Scene {
	return s.Compose(s.workspace, 0, s.series, market.Status{State: market.Live}, nil)
}

// settled returns the scene that follows a rough first one.
func (s *staged) settled() *charts.Scene {
	s.scene()
	return s.scene()
}

func peerScene(count int) *staged {
	return stage(walk(count), nil, "ema(20)", "ema(50)", "ema(200)", "rsi(14)")
}

// showing returns a 1600x900 frame of the bars from up to and including to.
func showing(series *market.Series, from, to int) paint.Frame {
	view := charts.View{Bars: float64(to - from + 1), Anchor: series.TimeAt(to)}
	return paint.Frame{Width: 1600, Height: 900, Scale: 1, Palette: paint.Dark, Zone: time.UTC, View: view}
}

// steps returns the changes of each case. As for the peers, indicator values are worked out before the timing.
func steps(s *staged) map[string]func(*paint.Painter, int) {
	rough, scene, n := s.scene(), s.scene(), s.series.Len()
	var ticks [10]*charts.Scene
	for k := range ticks {
		bar := &s.series.Newest
		bar.Close = bar.Low + (bar.High-bar.Low)*float64(k)/10
		ticks[k] = s.scene()
	}
	return map[string]func(*paint.Painter, int){
		// A new painter: its image, fonts and glyphs all count.
		"first":  func(*paint.Painter, int) { new(paint.Painter).Paint(rough, showing(&s.series, n-200, n-1)) },
		"pan200": func(p *paint.Painter, k int) { p.Paint(scene, showing(&s.series, n-200-k%500, n-1-k%500)) },
		"tick":   func(p *paint.Painter, k int) { p.Paint(ticks[k%10], showing(&s.series, n-200, n-1)) },
		"panAll": func(p *paint.Painter, k int) {
			pixel := int(math.Ceil(float64(n) / 1540))
			p.Paint(scene, showing(&s.series, k%8*pixel, n-1-(7-k%8)*pixel))
		},
	}
}

func run(b *testing.B, step func(*paint.Painter, int)) {
	var painter paint.Painter
	step(&painter, 0)
	b.ReportAllocs()
	for k := 0; b.Loop(); k++ {
		step(&painter, k)
	}
}

// BenchmarkDraw paints candles, volume, three averages and an RSI pane at 1600x900.
func BenchmarkDraw(b *testing.B) {
	for _, name := range []string{"first", "pan200", "tick", "panAll"} {
		for _, count := range []int{10_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) { run(b, steps(peerScene(count))[name]) })
		}
	}
}

// BenchmarkTick is the work between a tick and its frame, which happens off the UI thread.
func BenchmarkTick(b *testing.B) {
	for _, count := range []int{10_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := peerScene(count)
			for s.settled(); b.Loop(); {
				s.scene()
			}
		})
	}
}

// crowdedScene has 10 indicators, and 200 drawings of every kind, all in sight.
func crowdedScene() *staged {
	series := walk(10_000)
	var drawings []charts.Drawing
	for i := range 200 {
		at := func(ahead int, lift float64) charts.Point {
			bar := series.At(series.Len() - 200 + (i*37)%170 + ahead)
			return charts.Point{Time: bar.Time, Price: bar.Close * (1 + lift)}
		}
		kind := charts.Kinds[i%len(charts.Kinds)]
		points := []charts.Point{at(0, 0), at(10+i%15, -0.002), at(10+i%15, 0.003)}
		drawings = append(drawings, charts.Drawing{Kind: kind, Points: points[:kind.Points()], Label: map[bool]string{true: "Note"}[kind == charts.Text]})
	}
	return stage(series, drawings, "ema(20)", "ema(50)", "sma(200)", "bb", "vwap", "supertrend", "sar", "rsi", "macd", "stoch")
}

// BenchmarkCrowded pans a chart with 10 indicators and 200 drawings.
func BenchmarkCrowded(b *testing.B) {
	s := crowdedScene()
	scene, n := s.settled(), s.series.Len()
	run(b, func(p *paint.Painter, k int) { p.Paint(scene, showing(&s.series, n-200-k%10, n-1-k%10)) })
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	for name, s := range map[string]*staged{"plain": peerScene(30_000), "crowded": crowdedScene()} {
		for step, paintStep := range steps(s) {
			if step == "first" {
				continue
			}
			var painter paint.Painter
			paintStep(&painter, 3)
			if allocations := testing.AllocsPerRun(3, func() { paintStep(&painter, 3) }); allocations > 0 {
				t.Errorf("%s %s: %v allocations", name, step, allocations)
			}
		}
	}
}
