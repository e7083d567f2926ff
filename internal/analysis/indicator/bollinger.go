package indicator

var bollinger = Definition{
	Name: "bb", Title: "Bollinger Bands", Short: "BB", Aliases: []string{"bollinger", "bollinger band", "bbands", "boll"},
	Params:  []Param{lengthParam("length", "Length", 20), factorParam("multiplier", "Deviations", 2), sourceParam("close")},
	Outputs: channelOutputs,
	Fills:   channelFills,
	warmup:  lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		spread, multiplier := newDeviation(m, a.length(0)), a.factor(1)
		return func(r *run, out [][]float64) {
			width := r.scratch()
			spread.run(out[0], width, r.source(a[2]))
			bands(out[1], out[2], out[0], width, multiplier)
		}
	},
}

// Every channel around the prices looks the same.
var (
	channelOutputs = []Output{{Name: "basis", Tone: Second}, {Name: "upper"}, {Name: "lower"}}
	channelFills   = []Fill{{A: 1, B: 2}}
)
