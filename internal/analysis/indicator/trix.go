package indicator

import "math"

var trix = Definition{
	Name: "trix", Title: "TRIX", Short: "TRIX",
	// "log" is TradingView's definition and "percent" is TA-Lib's.
	Params:  []Param{lengthParam("length", "Length", 18), choiceParam("scale", "Scale", "log", "percent"), sourceParam("close")},
	Outputs: []Output{{Name: "trix"}},
	OwnPane: true, Unit: Plain, Guides: []float64{0},
	warmup: tripleEMAWarmup,
	start: func(m *memory, a arguments) kernel {
		n, logarithmic := a.length(0), a[1] == "log"
		passes, previous, lastLog := []*smoother{newEMA(m, n), newEMA(m, n), newEMA(m, n)}, newLag(m, 1), keep(m, gap)
		return func(r *run, out [][]float64) {
			prices, values := r.source(a[2]), r.scratch()
			copy(values, prices)
			if logarithmic {
				for i, price := range prices {
					// A price without a logarithm repeats the last one, so that the averages recover.
					if price > 0 {
						*lastLog = math.Log(price)
					}
					values[i] = *lastLog
				}
			}
			for _, pass := range passes {
				pass.run(values, values)
			}
			for i, value := range values {
				switch last := previous.push(value); {
				case !logarithmic:
					out[0][i] = percentChange(last, value)
				case prices[i] > 0:
					out[0][i] = 10000 * (value - last)
				default:
					out[0][i] = gap
				}
			}
		}
	},
}
