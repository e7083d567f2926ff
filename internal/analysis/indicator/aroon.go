package indicator

import "math"

var aroon = Definition{
	Name: "aroon", Title: "Aroon", Short: "Aroon",
	Params:  []Param{lengthParam("length", "Length", 14)},
	Outputs: []Output{{Name: "up", Tone: Up}, {Name: "down", Tone: Down}},
	OwnPane: true, Unit: Plain, Guides: []float64{50}, Bounds: []float64{0, 100},
	warmup: lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		highs, lows := newFreshness(m, a.length(0)), newFreshness(m, a.length(0))
		return func(r *run, out [][]float64) {
			for i := range r.Len() {
				out[0][i], out[1][i] = highs.push(r.High[i]), lows.push(-r.Low[i])
			}
		}
	},
}

// freshness is 100 when the newest of the last n+1 values is their highest, and 0 when the oldest is.
// Of equal values the newer counts.
type freshness struct {
	recent *lag
	peak   float64
	age    int
}

func newFreshness(m *memory, n int) *freshness {
	return keep(m, freshness{recent: newLag(m, n), peak: math.Inf(-1)})
}

func (f *freshness) push(x float64) float64 {
	ring := f.recent.ring
	n := len(ring)
	if f.age++; f.age > n {
		// The peak has left the window.
		f.peak = math.Inf(-1)
		for i := range n {
			if value := ring[(f.recent.next+i)%n]; value >= f.peak {
				f.peak, f.age = value, n-i
			}
		}
	}
	if x >= f.peak {
		f.peak, f.age = x, 0
	}
	if math.IsNaN(f.recent.push(x)) {
		return gap
	}
	return 100 * float64(n-f.age) / float64(n)
}
