package indicator

import "math"

// wilder is the exponential average of RSI, ATR and ADX, seeded with the mean of its first n values.
//
// It is passed by value and is no more than four words, so that a loop can keep several in registers.
type wilder struct {
	value, decay, share float64
	wait                int
}

func newWilder(n int) wilder { return wilder{decay: wilderDecay(n), share: 1 / float64(n), wait: n} }

func wilderDecay(n int) float64 { return float64(n-1) / float64(n) }
func wilderWarmup(n int) int    { return n + fadeTime(wilderDecay(n)) }

// next returns the state after x, and the average. The input may begin with gaps.
func (w wilder) next(x float64) (wilder, float64) {
	if w.wait == 0 {
		w.value = math.FMA(w.decay, w.value, w.share*x)
	} else {
		if !math.IsNaN(x) {
			w.value += w.share * x
			w.wait--
		}
		if w.wait > 0 {
			return w, gap
		}
	}
	return w, w.value
}
