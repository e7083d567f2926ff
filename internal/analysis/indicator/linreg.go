package indicator

var linreg = Definition{
	Name: "linreg", Title: "Linear Regression", Short: "LinReg", Aliases: []string{"lsma", "linearreg", "regression"},
	Params:  []Param{lengthParam("length", "Length", 14), sourceParam("close")},
	Outputs: []Output{{Name: "linreg"}},
	warmup:  lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		plain, tilted := newAverage(m, a.length(0)), newWeighted(m, a.length(0))
		return func(r *run, out [][]float64) {
			prices, mean, weightedMean := r.source(a[1]), r.scratch(), r.scratch()
			plain.run(mean, prices)
			tilted.run(weightedMean, prices)
			for i := range mean {
				// The weighted mean lies a third of the way from the middle of the fitted line to its end.
				out[0][i] = mean[i] + 3*(weightedMean[i]-mean[i])
			}
		}
	},
}
