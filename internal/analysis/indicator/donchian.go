package indicator

var donchian = Definition{
	Name: "donchian", Title: "Donchian Channels", Short: "DC", Aliases: []string{"donchian channel"},
	Params:  []Param{lengthParam("length", "Length", 20)},
	Outputs: channelOutputs,
	Fills:   channelFills,
	warmup:  lengthWarmup,
	start: func(m *memory, a arguments) kernel {
		channel := newExtremes(m, a.length(0))
		return func(r *run, out [][]float64) {
			channel.run(out[1], out[2], r.High, r.Low)
			midpoint(out[0], out[1], out[2])
		}
	},
}
