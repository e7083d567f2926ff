package tools

import (
	"context"
	"math"

	"wick/charts/readout"
	"wick/internal/market"
)

type tickerArgs struct {
	Symbol string `json:"symbol,omitempty" jsonschema:"such as BTC/USDT or AAPL; omit for the chart's"`
}

type tickerResult struct {
	readout.Header
	Price         market.Number `json:"price"`
	Change        market.Number `json:"change_24h"`
	ChangePercent market.Number `json:"change_24h_percent"`
	High          market.Number `json:"high_24h"`
	Low           market.Number `json:"low_24h"`
	Volume        market.Number `json:"volume_24h"`
}

var getTicker = New("get_ticker", Read, "Current price, with 24-hour change, high, low and volume.",
	func(ctx context.Context, env *Env, args tickerArgs) (Result, error) {
		instrument, err := env.Instrument(ctx, args.Symbol)
		if err != nil {
			return Result{}, err
		}
		ticker, err := env.Market.Ticker(ctx, instrument)
		if err != nil {
			return Result{}, err
		}
		change, percent := ticker.Last-ticker.Reference, ticker.ChangePercent()
		if math.IsNaN(percent) { // the venue gave no earlier price
			change = percent
		}
		return Result{
			Summary: "Read the price of " + instrument.Symbol.Name(),
			Value: tickerResult{
				Header: readout.NewHeader(instrument, "24h", ticker.At), Price: market.Number(ticker.Last),
				Change: readout.Round(change, instrument.Digits), ChangePercent: readout.Round(percent, 3),
				High: market.Number(ticker.High), Low: market.Number(ticker.Low), Volume: readout.Volume(ticker.Volume),
			},
		}, nil
	})
