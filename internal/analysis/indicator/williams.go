package indicator

var williams = Definition{
	Name: "willr", Title: "Williams %R", Short: "Will %R", Aliases: []string{"williams", "wpr", "%r"},
	Params:  []Param{lengthParam("length", "Length", 14)},
	Outputs: []Output{{Name: "willr", Tone: Third}},
	OwnPane: true, Unit: Plain, Guides: []float64{-80, -20}, Bounds: []float64{-100, 0},
	warmup: lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		position := newPosition(m, a.length(0))
		return func(r *run, out [][]float64) {
			position.run(r, out[0], r.High, r.Low, r.Close)
			for i := range out[0] {
				out[0][i] -= 100
			}
		}
	},
}
