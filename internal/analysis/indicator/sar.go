package indicator

import "wick/internal/market"

var sar = Definition{
	Name: "sar", Title: "Parabolic SAR", Short: "SAR", Aliases: []string{"psar", "parabolic"},
	Params: []Param{
		factorParam("start", "Start", 0.02).within(0.001, 1), factorParam("increment", "Increment", 0.02).within(0, 1),
		factorParam("maximum", "Maximum", 0.2).within(0.001, 1),
	},
	Outputs: []Output{{Name: "sar", Style: Dots}},
	warmup: func(a arguments, _ market.Interval) int {
		return int(reversalWarmup * max(1, 0.02/a.factor(0)))
	},
	start: func(m *memory, a arguments) kernel {
		stop := keep(m, parabola{start: a.factor(0), increment: a.factor(1), maximum: a.factor(2)})
		return func(r *run, out [][]float64) {
			for i := range r.Len() {
				out[0][i] = stop.advance(r.At(i))
			}
		}
	},
}

// parabola is a stop that speeds toward the price, and changes sides when it is hit.
type parabola struct {
	start, increment, maximum float64

	// seen stops at 3, so that the state does not record where the history began.
	seen        int
	last, older market.Bar
	// side is 1 in a rising trend and -1 in a falling one.
	side, stop, extreme, speed float64
}

// ends returns the price of a bar that is furthest along the trend, and the one furthest against it.
func (p *parabola) ends(bar market.Bar) (front, back float64) {
	if p.side > 0 {
		return bar.High, bar.Low
	}
	return bar.Low, bar.High
}

// ahead reports whether a is further along the trend than b.
func (p *parabola) ahead(a, b float64) bool { return p.side*(a-b) > 0 }

func (p *parabola) advance(bar market.Bar) float64 {
	p.seen = min(p.seen+1, 3)
	switch p.seen {
	case 1:
		p.last, p.older = bar, bar
		return gap
	case 2:
		p.side, p.speed = -1, p.start
		if bar.Close > p.last.Close {
			p.side = 1
		}
		p.extreme, _ = p.ends(bar)
		_, p.stop = p.ends(p.last)
	}
	p.stop += p.speed * (p.extreme - p.stop)
	front, back := p.ends(bar)
	if p.ahead(front, p.extreme) {
		p.extreme, p.speed = front, min(p.speed+p.increment, p.maximum)
	}
	// TradingView tests for a reversal before it holds the stop behind the last two bars; TA-Lib after.
	if p.ahead(p.stop, back) {
		p.side, p.stop, p.extreme, p.speed = -p.side, p.extreme, back, p.start
	}
	for _, earlier := range [...]market.Bar{p.last, p.older} {
		if _, back := p.ends(earlier); p.ahead(p.stop, back) {
			p.stop = back
		}
	}
	p.last, p.older = bar, p.last
	return p.stop
}
