package indicator

var momentum = Definition{
	Name: "mom", Title: "Momentum", Short: "Mom",
	Params:  []Param{lengthParam("length", "Length", 10), sourceParam("close")},
	Outputs: []Output{{Name: "mom"}},
	OwnPane: true, Guides: []float64{0},
	warmup: lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		earlier := newLag(m, a.length(0))
		return func(r *run, out [][]float64) {
			for i, price := range r.source(a[1]) {
				out[0][i] = price - earlier.push(price)
			}
		}
	},
}
