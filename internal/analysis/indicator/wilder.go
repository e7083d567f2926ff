package indicator

import "math"

// wilder is n times the exponential average of RSI, ATR and ADX, seeded with the sum of its
// first n values. Most uses divide one by another, and the n cancels.
//
// It is passed by value and is no more than four words, so that a loop can keep several in registers.
type wilder struct {
	sum, decay float64
	wait       int
}

func newWilder(n int) wilder { return wilder{decay: wilderDecay(n), wait: n} }

func wilderDecay(n int) float64 { return float64(n-1) / float64(n) }
func wilderWarmup(n int) int    { return n + fadeTime(wilderDecay(n)) }

// next returns the state after x, and the sum. The input may begin with gaps.
func (w wilder) next(x float64) (wilder, float64) {
	if w.wait == 0 {
		w.sum = math.FMA(w.decay, w.sum, x)
	} else {
		if !math.IsNaN(x) {
			w.sum += x
			w.wait--
		}
		if w.wait > 0 {
			return w, gap
		}
	}
	return w, w.sum
}
