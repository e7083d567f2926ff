package journeys_test

import (
	"encoding/json"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"wick/agent/llm/llmtest"
	"wick/internal/market"
	"wick/internal/market/markettest"
	"wick/internal/trading"
	"wick/views/viewtest"
)

// searchFor types into the symbol search, which also takes an interval, and waits for the chart.
func searchFor(ui *viewtest.UI, text string) {
	ui.T.Helper()
	ui.Ctrl(fyne.KeyF)
	ui.Type(text)
	ui.Press(fyne.KeyReturn)
	ui.AwaitUncovered()
	ui.AwaitChart()
}

// callingTool is a reply that calls one tool. Its arguments are a format.
func callingTool(name, arguments string, values ...any) llmtest.Response {
	return llmtest.Calls("", llmtest.Call{Name: name, Arguments: fmt.Sprintf(arguments, values...)})
}

// awaitAnswer waits until the chat has ended an answer that holds some text.
func awaitAnswer(ui *viewtest.UI, text string) {
	ui.T.Helper()
	ui.See(text)
	ui.Until("the answer to end", func() bool { return !ui.Session.Chat().Busy() && ui.Idle() })
	ui.Sync()
}

// decodeChip reads the JSON of a message's first chip of a variable. It may run on the model server's goroutine.
func decodeChip(message, variable string, into any) error {
	_, rest, _ := strings.Cut(message, `<context id="`+variable+"-")
	_, content, _ := strings.Cut(rest, "\n")
	return json.NewDecoder(strings.NewReader(content)).Decode(into)
}

// tradeUntil has a venue trade at a price until something has come of it, whenever Wick's subscription arrives.
func tradeUntil(ui *viewtest.UI, venue *markettest.Server, name string, price float64, what string, holds func() bool) {
	ui.T.Helper()
	ui.Until(what, func() bool {
		venue.PushPrice(name, price)
		return holds()
	})
}

func positionIn(ui *viewtest.UI, symbol market.Symbol) trading.Position {
	position, _ := ui.Account().Position(symbol)
	return position
}

// tradesSoFar returns the active account's trades, newest first.
func tradesSoFar(ui *viewtest.UI) []trading.Trade {
	trades, err := ui.Trading.Trades(ui.T.Context(), ui.Account().Name, trading.Page{Limit: 100})
	ui.Check(err)
	return trades
}
