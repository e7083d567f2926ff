package paint_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wick/charts"
	"wick/charts/paint"
	"wick/charts/raster"
	"wick/internal/analysis/analysistest"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
	_ "wick/internal/seeded"
)

var update = flag.Bool("update", false, "rewrite the golden images; look at them before you commit")

func small() paint.Frame {
	return paint.Frame{Width: 560, Height: 320, Scale: 1, Palette: paint.Dark, Zone: time.UTC, View: charts.Latest(60)}
}

// matchGolden allows a few pixels to differ, since processors round fused operations differently.
func matchGolden(t *testing.T, name string, got *image.RGBA) {
	t.Helper()
	path := filepath.Join("testdata", name+".png")
	if *update {
		var encoded bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, got); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, encoded.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(saved))
	if err != nil || decoded.Bounds() != got.Bounds() {
		t.Fatalf("%s: unreadable or of another size: %v", name, err)
	}
	different := 0
	for i, channel := range decoded.(*image.RGBA).Pix {
		if max(channel, got.Pix[i])-min(channel, got.Pix[i]) > 3 {
			different++
		}
	}
	if different > 30 {
		t.Errorf("%s differs in %d channel values; if that is meant, run the tests with -update", name, different)
	}
}

func (s *staged) change(change func(*charts.Chart)) *staged {
	chart := s.workspace.Charts[0]
	change(&chart)
	s.workspace.Charts[0] = chart
	return s
}

var chartTypes = []charts.Type{charts.Candles, charts.Hollow, charts.OHLCBars, charts.HeikinAshi, charts.Line, charts.Area}

func TestEachChartTypeLooksAsItShould(t *testing.T) {
	for _, kind := range chartTypes {
		scene := stage(walk(400), nil).change(func(chart *charts.Chart) { chart.Type = kind }).settled()
		matchGolden(t, "type_"+string(kind), new(paint.Painter).Paint(scene, small()))
	}
}

func sampleDrawing(series *market.Series, kind charts.Kind) charts.Drawing {
	at := func(back int, lift float64) charts.Point {
		return charts.Point{Time: series.TimeAt(series.Len() - back), Price: series.Instrument.Round(series.At(series.Len()-30).Close * (1 + lift))}
	}
	points := []charts.Point{at(40, -0.002), at(20, 0.002), at(14, -0.001)}
	if kind == charts.Position {
		points = []charts.Point{at(40, 0), at(8, -0.0015), at(8, 0.003)}
	}
	if kind != charts.Path {
		points = points[:kind.Points()]
	}
	return charts.Drawing{Kind: kind, Points: points, Label: "Note"}
}

func TestEachDrawingLooksAsItShouldAndCanBeHit(t *testing.T) {
	series := walk(400)
	for _, kind := range append([]charts.Kind{charts.Path}, charts.Kinds...) {
		drawing, frame := sampleDrawing(&series, kind), small()
		scene := stage(series, []charts.Drawing{drawing}).settled()
		var painter paint.Painter
		painter.Paint(scene, frame)
		first := painter.Locate(drawing.Points[0])
		if target := painter.Hit(first); target != (paint.Target{Part: paint.OnDrawing, ID: "d0"}) {
			t.Errorf("%s: its first point is %+v", kind, target)
		}
		frame.Selected = "d0"
		matchGolden(t, "drawing_"+string(kind), painter.Paint(scene, frame))
		if target := painter.Hit(first); kind != charts.VerticalLine && target.Part != paint.OnHandle {
			t.Errorf("%s, selected: its first point is %+v", kind, target)
		}
	}
}

func TestWholeScenesLookAsTheyShould(t *testing.T) {
	scaled := func(series market.Series, change func(float64) float64, digits int) market.Series {
		series.Instrument.Digits = digits
		return market.NewSeries(series.Instrument, series.Interval, analysistest.Map(series.Settled, change), time.Time{})
	}
	scale := func(scale charts.Scale) func(*charts.Chart) { return func(chart *charts.Chart) { chart.Scale = scale } }
	other := scaled(walk(400), func(price float64) float64 { return 1e6 / (price * price) }, 2)
	compared := stage(walk(400), nil).change(func(chart *charts.Chart) { chart.Compared = []market.Symbol{"test:OTHER"} })
	for name, c := range map[string]struct {
		scene *charts.Scene
		frame func(*paint.Frame)
	}{
		"light_scale2": {stage(walk(400), nil, "bb", "macd").settled(), func(f *paint.Frame) {
			f.Width, f.Height, f.Scale, f.Palette, f.Hovering, f.Pointer = 1120, 640, 2, paint.Light, true, raster.Point{X: 420, Y: 76}
		}},
		"zoomed_out":    {stage(walk(100_000), nil, "ema(2000)", "rsi(500)").settled(), func(f *paint.Frame) { f.View = charts.Latest(100_000) }},
		"ichimoku":      {stage(walk(400), nil, "ichimoku", "sar", "volume profile").settled(), func(f *paint.Frame) { f.View.Offset = 20 }},
		"sub_cent":      {stage(scaled(walk(400), func(price float64) float64 { return (price - 95) * 2e-6 }, 8), nil, "macd").settled(), func(*paint.Frame) {}},
		"log":           {stage(scaled(walk(400), func(price float64) float64 { return math.Exp((price - 97) * 2.5) }, 2), nil).change(scale(charts.Logarithmic)).settled(), func(f *paint.Frame) { f.View = charts.Latest(400) }},
		"log_through_0": {stage(scaled(walk(400), func(price float64) float64 { return price - 100 }, 2), nil).change(scale(charts.Logarithmic)).settled(), func(f *paint.Frame) { f.View = charts.Latest(400) }},
		"short_pane":    {stage(walk(400), nil, "rsi").settled(), func(f *paint.Frame) { f.Width, f.Height = 340, 182 }},
		"one_flat_bar":  {stage(*analysistest.Series(analysistest.Closes(100)), nil, "rsi").settled(), func(*paint.Frame) {}},
		"compared":      {compared.Compose(compared.workspace, 0, compared.series, market.Status{State: market.Stale}, []market.Series{other}), func(*paint.Frame) {}},
	} {
		frame := small()
		c.frame(&frame)
		matchGolden(t, name, new(paint.Painter).Paint(c.scene, frame))
	}
}

func TestMarksAndCurvesLookAsTheyShould(t *testing.T) {
	series, frame := walk(400), small()
	bought, sold := series.At(360), series.At(380)
	frame.Marks = paint.Marks{
		Badges: []paint.Badge{{Time: bought.Time, Letter: "E", Color: "blue"}, {Time: bought.Time + 1, Letter: "S", Label: "Insider sale", Color: "red"}},
		Fills:  []paint.Fill{{Time: bought.Time, Price: bought.Low, Buy: true}, {Time: sold.Time, Price: sold.High}, {Time: series.TimeAt(390), Price: series.At(390).Low, Buy: true, Hollow: true}},
		Levels: []paint.Level{{Price: 99.7, Label: "Stop 2", Color: "red", Dashed: true}},
	}
	var painter paint.Painter
	scene := stage(series, nil).settled()
	painter.Paint(scene, frame)
	frame.Hovering, frame.Pointer = true, raster.Point{X: painter.Locate(charts.Point{Time: bought.Time}).X, Y: painter.PricePane() - 28}
	matchGolden(t, "marks", painter.Paint(scene, frame))
	if target := painter.Hit(frame.Pointer); target != (paint.Target{Part: paint.OnBadge, Index: 1}) {
		t.Errorf("the upper badge is %+v", target)
	}
	curve := paint.Curve{Name: "Equity", Times: series.Settled.Time, Values: series.Settled.Close}
	matchGolden(t, "curves", new(paint.CurvePainter).Paint([]paint.Curve{curve}, 560, 160, 1, paint.Dark))
}

func TestAnOrdersLabelCanBeDraggedOverTheLegend(t *testing.T) {
	var painter paint.Painter
	scene, frame := stage(walk(400), nil, "bb").settled(), small()
	painter.Paint(scene, frame)
	width, _ := painter.Plot()
	at := raster.Point{X: width/2 - 20, Y: 38}
	if target := painter.Hit(at); target.Part != paint.OnIndicator {
		t.Fatalf("the legend is not there, but %+v", target)
	}
	frame.Marks.Levels = []paint.Level{{Price: painter.PriceAt(at.Y), Label: "Target 2 at 101.70"}}
	if painter.Paint(scene, frame); painter.Hit(at).Part != paint.OnLevel {
		t.Errorf("the pointer meets %+v", painter.Hit(at))
	}
}

func TestAnOrdersLabelKeepsOffTheLegendWhereThereIsRoom(t *testing.T) {
	var painter paint.Painter
	scene, frame := stage(walk(400), nil).settled(), small()
	const headingRow = 18
	plain := slices.Clone(painter.Paint(scene, frame).Pix)
	frame.Marks.Levels = []paint.Level{{Price: painter.PriceAt(headingRow + 2), Label: "Target 2"}}
	picture, found := painter.Paint(scene, frame), false
	width, _ := painter.Plot()
	if from := picture.PixOffset(0, headingRow-3); !slices.Equal(plain[from:from+4*int(width)], picture.Pix[from:from+4*int(width)]) {
		t.Error("the heading is covered")
	}
	for y := range 2 * headingRow {
		found = found || painter.Hit(raster.Point{X: width / 2, Y: float64(y)}).Part == paint.OnLevel
	}
	if !found {
		t.Error("the label is not near its line")
	}
}

func TestEveryLabelCanBeReachedInASmallChart(t *testing.T) {
	var painter paint.Painter
	frame := small()
	frame.Width, frame.Height = 340, 182
	for i, label := range []string{"Long ≈46.1234 · −12.50", "Stop ≈46.1234", "Target ≈46.1234", "Target ≈23.0617"} {
		frame.Marks.Levels = append(frame.Marks.Levels, paint.Level{Price: 100 + float64(i)/100, Label: label, Dashed: i > 0})
	}
	painter.Paint(stage(walk(400), nil).settled(), frame)
	pixels := make([]int, len(frame.Marks.Levels))
	for at := range frame.Width * frame.Height {
		if target := painter.Hit(raster.Point{X: float64(at % frame.Width), Y: float64(at / frame.Width)}); target.Part == paint.OnLevel {
			pixels[target.Index]++
		}
	}
	if whole := 18 * 90; slices.Min(pixels) < whole {
		t.Errorf("the labels show %v pixels", pixels)
	}
}

func TestNoDataOrViewBreaksThePainter(t *testing.T) {
	var specs []string
	for _, definition := range indicator.All() {
		if _, err := indicator.Parse(definition.Name); err == nil {
			specs = append(specs, definition.Name)
		}
	}
	var painter paint.Painter
	rapid.Check(t, func(t *rapid.T) {
		gain, lift := rapid.SampledFrom([]float64{0, 1e-10, 1, 1e12}).Draw(t, "gain"), rapid.SampledFrom([]float64{0, -100, -1e4}).Draw(t, "lift")
		bars := analysistest.Map(analysistest.Walk(3, rapid.SampledFrom([]int{1, 2, 50, 3000}).Draw(t, "bars")), func(price float64) float64 { return price*gain + lift })
		instrument := market.Instrument{Symbol: "test:ANY", Digits: rapid.IntRange(0, 12).Draw(t, "digits")}
		series := market.NewSeries(instrument, rapid.SampledFrom(market.Intervals).Draw(t, "interval"), bars, time.Time{})
		point := charts.Point{Time: rapid.Int64Range(-6e13, 2e14).Draw(t, "time"), Price: rapid.Float64Range(-1e15, 1e15).Draw(t, "price")}
		kind := rapid.SampledFrom(charts.Kinds).Draw(t, "kind")
		drawing := charts.Drawing{Kind: kind, Points: []charts.Point{point, {Time: series.Newest.Time, Price: series.Newest.Close}, point}[:kind.Points()]}
		scene := stage(series, []charts.Drawing{drawing}, rapid.SliceOfN(rapid.SampledFrom(specs), 0, 12).Draw(t, "indicators")...).change(func(chart *charts.Chart) {
			chart.Type, chart.Scale = rapid.SampledFrom(chartTypes).Draw(t, "type"), rapid.SampledFrom([]charts.Scale{charts.Linear, charts.Logarithmic, charts.Percent}).Draw(t, "scale")
		}).settled()
		frame := small()
		frame.Width, frame.Height, frame.Scale = rapid.IntRange(0, 700).Draw(t, "width"), rapid.IntRange(0, 400).Draw(t, "height"), rapid.SampledFrom([]float64{1, 1.25, 2}).Draw(t, "scale")
		frame.View = charts.View{Bars: rapid.Float64Range(charts.MinBars, charts.MaxBars).Draw(t, "span"), Offset: rapid.Float64Range(-1e7, 1e7).Draw(t, "offset"), High: rapid.SampledFrom([]float64{0, 1e-9, 1e17}).Draw(t, "high")}
		frame.Hovering, frame.Pointer, frame.Selected = true, raster.Point{X: float64(frame.Width) / 2, Y: rapid.Float64Range(-10, 400).Draw(t, "y")}, "d0"
		picture := painter.Paint(scene, frame)
		painter.Hit(frame.Pointer)
		for i := 3; i < len(picture.Pix) && frame.Width*frame.Height > 0; i += 4 {
			if picture.Pix[i] != 0xff {
				t.Fatalf("pixel %d was left unpainted", i/4)
			}
		}
		if !painter.Ready() {
			return
		}
		if price := painter.PointAt(raster.Point{X: 20, Y: 5}, true).Price; math.IsNaN(price) {
			t.Fatalf("the price under the pointer is %v", price)
		}
	})
}

func TestThePointerSnapsToABarsHigh(t *testing.T) {
	series := walk(400)
	var painter paint.Painter
	painter.Paint(stage(series, nil).settled(), small())
	bar := series.At(380)
	at := painter.Locate(charts.Point{Time: bar.Time, Price: bar.High})
	at.X, at.Y = at.X+2, at.Y-5
	want := charts.Point{Time: bar.Time, Price: series.Instrument.Round(bar.High)}
	if snapped, free := painter.PointAt(at, true), painter.PointAt(at, false); snapped != want || free.Price <= want.Price {
		t.Errorf("snapped to %v, free at %v, the high is %v", snapped, free, want)
	}
}

func TestTheRepeatedHourOfAClockChangeIsTwoBarsWithOneLabel(t *testing.T) {
	newYork, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	first := time.Date(2026, 11, 1, 5, 30, 0, 0, time.UTC).UnixMilli()
	series := market.NewSeries(market.Instrument{}, market.Hour, market.BarsOf(market.Bar{Time: first}, market.Bar{Time: market.Hour.Add(first, 1)}), time.Time{})
	for i := range 2 {
		at := time.UnixMilli(charts.TimeAt(&series, i)).In(charts.LabelZone(&series, newYork))
		if got := fmt.Sprint(charts.PositionOf(&series, at.UnixMilli()), " ", string(charts.AppendBarTime(nil, at, series.Interval))); got != fmt.Sprint(i, " 1 Nov 2026 01:30") {
			t.Error(got)
		}
	}
}
