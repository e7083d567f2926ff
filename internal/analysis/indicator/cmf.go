package indicator

var cmf = Definition{
	Name: "cmf", Title: "Chaikin Money Flow", Short: "CMF", Aliases: []string{"chaikin"},
	Params:  []Param{lengthParam("length", "Length", 20)},
	Outputs: []Output{{Name: "cmf", Tone: Fourth}},
	OwnPane: true, Unit: Plain, Guides: []float64{0},
	warmup: lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		share := newQuotient(m, a.length(0), 0)
		return func(r *run, out [][]float64) {
			flow := r.scratch()
			for i := range flow {
				flow[i] = moneyFlow(r.At(i))
			}
			share.run(r, out[0], flow, r.Volume)
		}
	},
}
