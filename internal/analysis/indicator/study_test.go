package indicator

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
)

// defaults returns every indicator that has outputs, anchored where needed at the first made-up bar.
func defaults(t testing.TB) []Spec {
	var specs []Spec
	for _, d := range All() {
		args := make([]string, len(d.Params))
		for i, param := range d.Params {
			if param.Kind == Time {
				args[i] = fmt.Sprint(analysistest.Start)
			}
		}
		spec, err := d.With(args...)
		if err != nil {
			t.Fatal(err)
		}
		if !d.Profile {
			specs = append(specs, spec)
		}
	}
	return specs
}

func drawSpec(t *rapid.T, d *Definition) Spec {
	args := make([]string, len(d.Params))
	for i, param := range d.Params {
		switch param.Kind {
		case Length:
			args[i] = fmt.Sprint(rapid.IntRange(int(param.Min), 30).Draw(t, param.Name))
		case Factor:
			args[i] = fmt.Sprint(rapid.Float64Range(param.Min, param.Max).Draw(t, param.Name))
		case Choice:
			args[i] = rapid.SampledFrom(param.Choices).Draw(t, param.Name)
		case Time:
			args[i] = fmt.Sprint(market.Hour.Add(analysistest.Start, rapid.IntRange(-5, 50).Draw(t, param.Name)))
		}
	}
	spec, err := d.With(args...)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

// drawBars returns a walk that may be tiny, huge or negative, and may have flat stretches and missing volume.
func drawBars(t *rapid.T, most int) market.Bars {
	scale := rapid.SampledFrom([]float64{1, 1e-10, 1e9}).Draw(t, "scale")
	offset := rapid.SampledFrom([]float64{0, -100, -200}).Draw(t, "offset")
	bars := analysistest.Walk(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, most).Draw(t, "bars"))
	bars = analysistest.Map(bars, func(price float64) float64 { return (price + offset) * scale })
	for range rapid.IntRange(0, 2).Draw(t, "flat stretches") {
		from := rapid.IntRange(0, bars.Len()-1).Draw(t, "from")
		price, volume := bars.Close[from], rapid.SampledFrom([]float64{0, 5, gap}).Draw(t, "volume")
		for i, to := from, min(from+rapid.IntRange(1, 60).Draw(t, "length"), bars.Len()); i < to; i++ {
			bars.Open[i], bars.High[i], bars.Low[i], bars.Close[i], bars.Volume[i] = price, price, price, price, volume
		}
	}
	return bars
}

func same(a, b float64) bool { return a == b || (math.IsNaN(a) && math.IsNaN(b)) }

// live returns a snapshot of a series that has settled n of the bars.
func live(bars market.Bars, n int, newest market.Bar, epoch uint64) *market.Series {
	newest.Time = bars.Time[n]
	return &market.Series{Interval: market.Hour, Settled: bars.Slice(0, n), Newest: newest, Epoch: epoch, Closed: n}
}

func TestBarByBarWithPreviewsEqualsTheWholeRun(t *testing.T) {
	for _, d := range append(All(), &heikinAshi) {
		t.Run(d.Name, rapid.MakeCheck(func(t *rapid.T) {
			spec, bars := drawSpec(t, d), drawBars(t, 2*maxRun+100)
			whole := Compute(spec, analysistest.Series(bars))
			study, epoch := NewStudy(spec), market.NewEpoch()
			strides := rapid.SliceOfN(rapid.SampledFrom([]int{1, 1, 1, 2, 7, 100, maxRun + 1}), 1, 5).Draw(t, "strides")
			previews := rapid.IntRange(0, 3).Draw(t, "previews")
			var columns []Column
			for n, step := 0, 0; n < bars.Len(); n, step = n+strides[step%len(strides)], step+1 {
				for i := range previews {
					study.Update(live(bars, n, bars.At((n*31+i*17)%bars.Len()), epoch))
				}
				columns = study.Update(live(bars, n, bars.At(n), epoch))
				for i, column := range columns {
					if !same(column.Newest, whole[i].At(n)) || math.IsInf(column.Newest, 0) {
						t.Fatalf("%s at bar %d = %v live and %v in the whole run", spec.Columns()[i], n, column.Newest, whole[i].At(n))
					}
				}
			}
			for i, column := range columns {
				if !slices.EqualFunc(column.Settled, whole[i].Settled[:len(column.Settled)], same) {
					t.Fatalf("the settled values of %s differ from the whole run", spec.Columns()[i])
				}
			}
		}))
	}
}

func TestATickReadsNoHistory(t *testing.T) {
	for _, spec := range defaults(t) {
		bars := analysistest.Walk(1, 2000)
		series, study := analysistest.Series(bars), NewStudy(spec)
		before := study.Update(series)
		for _, column := range [][]float64{bars.Open, bars.High, bars.Low, bars.Close, bars.Volume} {
			clear(column)
		}
		for i, column := range study.Update(series) {
			if !same(column.Newest, before[i].Newest) || &column.Settled[0] != &before[i].Settled[0] {
				t.Errorf("%s was computed again", spec.Columns()[i])
			}
		}
		if allocations := testing.AllocsPerRun(10, func() { study.Update(series) }); allocations > 1 {
			t.Errorf("a tick of %s allocates %v times", spec, allocations)
		}
	}
}

func TestSnapshotsSurviveLaterUpdates(t *testing.T) {
	bars, epoch := analysistest.Walk(1, 600), market.NewEpoch()
	spec := MustParse("macd")
	study, want := NewStudy(spec), flatten(Compute(spec, analysistest.Series(bars))[1])
	var readers sync.WaitGroup
	for n := range bars.Len() {
		snapshot := study.Update(live(bars, n, bars.At(n), epoch))[1]
		readers.Go(func() {
			if !slices.EqualFunc(flatten(snapshot), want[:n+1], same) {
				t.Errorf("the snapshot of %d bars changed", n+1)
			}
		})
	}
	study.Update(analysistest.Series(analysistest.Walk(2, 500)))
	readers.Wait()
}

func TestStudyStartsAgainForAnotherOrAnOlderSeries(t *testing.T) {
	spec, bars := MustParse("ema(5)"), analysistest.Walk(1, 100)
	study, first := NewStudy(spec), analysistest.Series(bars)
	older := live(bars, 40, bars.At(40), first.Epoch)
	for i, series := range []*market.Series{first, older, analysistest.Series(analysistest.Walk(2, 120)), {}, first} {
		if !slices.EqualFunc(flatten(study.Update(series)[0]), flatten(Compute(spec, series)[0]), same) {
			t.Errorf("update %d kept values from the series before", i)
		}
	}
}

func TestWarmupHidesWhereHistoryBegan(t *testing.T) {
	specs := append(defaults(t), MustParse("ema(200)"), MustParse("vwap(week)"), MustParse("supertrend(6,3)"), MustParse("sar(0.005,0.005,0.05)"))
	for _, spec := range specs {
		if _, anchored := spec.Anchor(); anchored || spec.Definition().Cumulative {
			continue
		}
		for seed := range uint64(5) {
			const skipped, compared = 1013, 300
			warmup := spec.Warmup(market.Hour)
			bars := analysistest.Walk(seed, skipped+warmup+compared)
			long, short := Compute(spec, analysistest.Series(bars)), Compute(spec, analysistest.Series(bars.Slice(skipped, bars.Len())))
			for i, name := range spec.Columns() {
				expectClose(t, name, flatten(short[i]), flatten(long[i])[skipped:], warmup, 2e-9)
			}
		}
	}
}

func TestHeikinAshi(t *testing.T) {
	bars := analysistest.Hourly(
		market.Bar{Open: 10, High: 14, Low: 8, Close: 12, Volume: 1},
		market.Bar{Open: 14, High: 18, Low: 13, Close: 15, Volume: 2},
		market.Bar{Open: 9, High: 10, Low: 6, Close: 7, Volume: 3},
	)
	want := analysistest.Hourly(
		market.Bar{Open: 11, High: 14, Low: 8, Close: 11, Volume: 1},
		market.Bar{Open: 11, High: 18, Low: 11, Close: 15, Volume: 2},
		market.Bar{Open: 13, High: 13, Low: 6, Close: 8, Volume: 3},
	)
	transform, epoch := NewHeikinAshi(), market.NewEpoch()
	if empty := transform.Update(&market.Series{AsOf: time.Unix(1, 0)}); empty.Len() != 0 || empty.AsOf.IsZero() {
		t.Errorf("an empty series gave %+v", empty)
	}
	first, second := transform.Update(live(bars, 1, bars.At(1), epoch)), transform.Update(live(bars, 2, bars.At(2), epoch))
	for _, series := range []market.Series{first, second} {
		for i := range series.Len() {
			if series.At(i) != want.At(i) {
				t.Errorf("bar %d = %v, want %v", i, series.At(i), want.At(i))
			}
		}
	}
	if third := transform.Update(analysistest.Series(bars)); first.Epoch != second.Epoch || first.Epoch == epoch || third.Epoch == first.Epoch {
		t.Errorf("epochs %d, %d and %d from a series of epoch %d", first.Epoch, second.Epoch, third.Epoch, epoch)
	}
}
