package indicator

import (
	"runtime"
	"slices"
	"testing"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
)

func TestPiecesEqualOnePass(t *testing.T) {
	const loaded, n, ticks = 1001, 1001 + 3*minPiece + 17, 40
	walk, still := analysistest.Walk(1, n+ticks), analysistest.Walk(2, n+ticks)
	// No lead-in reaches back over this stretch, so guesses at the second piece fail.
	for i := minPiece / 2; i < minPiece+2*loaded; i++ {
		still.Open[i], still.High[i], still.Low[i], still.Close[i], still.Volume[i] = 90, 90, 90, 90, gap
	}
	compute := func(spec Spec, bars market.Bars, cores int) (columns []Column) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		study, epoch := NewStudy(spec), market.NewEpoch()
		for _, settled := range []int{loaded, n, n + 1, n + ticks - 1} {
			columns = study.Update(live(bars, settled, bars.At(settled), epoch))
		}
		return columns
	}
	for _, spec := range append(defaults(t), Spec{definition: &heikinAshi}, MustParse("ema(1)"), MustParse("sma(2000)")) {
		for name, bars := range map[string]market.Bars{"moving": walk, "still": still} {
			want := compute(spec, bars, 1)
			for i, column := range compute(spec, bars, 3) {
				if !slices.EqualFunc(flatten(column), flatten(want[i]), same) {
					t.Errorf("%s of %s prices depends on the number of cores", spec.Columns()[i], name)
				}
			}
		}
	}
}

// A wrong guess changes no value, so only this test notices an indicator that gains nothing from more cores.
func TestGuessesHoldOnOrdinaryPrices(t *testing.T) {
	series := analysistest.Series(analysistest.Walk(1, minPiece))
	for _, spec := range append(defaults(t), Spec{definition: &heikinAshi}, MustParse("macd(50,200)"), MustParse("adx(100,7)")) {
		if _, anchored := spec.Anchor(); anchored || spec.Definition().Cumulative {
			continue
		}
		whole, done := newCursor(spec, series, 0), 0
		for at := minPiece / 2; at < minPiece; at += 1999 {
			whole.advance(nil, &series.Settled, done, at)
			done = at
			if !whole.memory.equal(&guess(spec, series, at).memory) {
				t.Errorf("the guess for %s before bar %d is wrong", spec, at)
			}
		}
	}
}
