package indicator

var stddev = Definition{
	Name: "stddev", Title: "Standard Deviation", Short: "StdDev", Aliases: []string{"stdev", "std"},
	Params:  []Param{lengthParam("length", "Length", 20), sourceParam("close")},
	Outputs: []Output{{Name: "stddev"}},
	OwnPane: true,
	warmup:  lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		spread := newDeviation(m, a.length(0))
		return func(r *run, out [][]float64) { spread.run(r.scratch(), out[0], r.source(a[1])) }
	},
}
