package chartview

import (
	"fmt"

	"wick/charts/paint"
	"wick/internal/trading/backtest"
	"wick/internal/trading/engine"
)

// markedTrades is how many of a backtest's newest trades are drawn.
const markedTrades = 2000

// backtestLayer shows the last backtest's trades on the series that it ran on.
func (v *View) backtestLayer() func() *layer {
	var made *layer
	var shown *backtest.Result
	return func() *layer {
		result := v.shell.Backtest
		if result == nil || result.Series.Instrument.Symbol != v.scene.Chart.Symbol || result.Series.Interval != v.scene.Chart.Interval {
			made, shown = nil, nil
		} else if result != shown {
			made, shown = &layer{}, result
			add := func(fill *engine.Fill, label string) {
				drawn := paint.Fill{Time: fill.At.UnixMilli(), Price: fill.Price.InexactFloat64(), Buy: fill.Side == engine.Buy, Hollow: true}
				drawn.Label = fmt.Sprintf("Backtest: %s at %s%s", fill.Side, result.Series.Instrument.Format(drawn.Price), label)
				made.fills = append(made.fills, mark[paint.Fill]{drawn: drawn})
			}
			for _, trade := range result.Trades[max(0, len(result.Trades)-markedTrades):] {
				if add(trade.Entry, ""); trade.Exit != nil {
					add(trade.Exit, fmt.Sprintf(" by the %s, profit %s", trade.Reason(), trade.Exit.Profit.StringFixed(2)))
				}
			}
		}
		return made
	}
}
