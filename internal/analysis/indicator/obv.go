package indicator

import (
	"cmp"
	"math"
)

var obv = Definition{
	Name: "obv", Title: "On Balance Volume", Short: "OBV",
	Outputs: []Output{{Name: "obv"}},
	OwnPane: true, Unit: Volume, Cumulative: true,
	start: func(m *memory, _ arguments) kernel {
		previous, sum := newLag(m, 1), keep(m, total(0))
		return func(r *run, out [][]float64) {
			for i, price := range r.Close {
				out[0][i] = gap
				if last := previous.push(price); !math.IsNaN(last) {
					out[0][i] = sum.add(float64(cmp.Compare(price, last)) * r.Volume[i])
				}
			}
		}
	},
}

// total is a running sum that shows a gap for a gap, and then carries on.
type total float64

func (t *total) add(x float64) float64 {
	if math.IsNaN(x) {
		return gap
	}
	*t += total(x)
	return float64(*t)
}
