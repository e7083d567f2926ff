package indicator

var vwma = Definition{
	Name: "vwma", Title: "Volume Weighted Moving Average", Short: "VWMA",
	Params:  []Param{lengthParam("length", "Length", 20), sourceParam("close")},
	Outputs: []Output{{Name: "vwma"}},
	warmup:  lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		mean := newQuotient(m, a.length(0), gap)
		return func(r *run, out [][]float64) {
			turnover := r.scratch()
			for i, price := range r.source(a[1]) {
				turnover[i] = price * r.Volume[i]
			}
			mean.run(r, out[0], turnover, r.Volume)
		}
	},
}
