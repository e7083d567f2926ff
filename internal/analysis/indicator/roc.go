package indicator

var roc = Definition{
	Name: "roc", Title: "Rate of Change", Short: "ROC",
	Params:  []Param{lengthParam("length", "Length", 10), sourceParam("close")},
	Outputs: []Output{{Name: "roc"}},
	OwnPane: true, Unit: Plain, Guides: []float64{0},
	warmup: lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		earlier := newLag(m, a.length(0))
		return func(r *run, out [][]float64) {
			for i, price := range r.source(a[1]) {
				out[0][i] = percentChange(earlier.push(price), price)
			}
		}
	},
}
