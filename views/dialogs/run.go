package dialogs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/agent/cycle"
	"wick/internal/market"
	"wick/views/kit"
	"wick/views/shell"
)

// OpenRun opens the receipt of a cycle's run.
func OpenRun(sh *shell.Shell, run int64) { openRun(sh, run, "") }

// openRun offers the chart of a symbol, or with "" of the one that the run woke on.
func openRun(sh *shell.Shell, run int64, symbol market.Symbol) {
	shell.Go(sh, "Opening the receipt…", func(context.Context) (*cycle.Receipt, error) { return sh.Cycles.Journal.Receipt(run) }, func(receipt *cycle.Receipt, err error) {
		if sh.Fail(err); err != nil {
			return
		}
		var buttons []fyne.CanvasObject
		if receipt.Symbol != "" {
			buttons = append(buttons, kit.NewButton(kit.Filled, "Chart as it was", sh.Action("replay", shell.Args{
				"symbol": cmp.Or(symbol, receipt.Symbol), "interval": receipt.Interval, "from": receipt.At.Format(time.RFC3339),
			})))
		}
		RunReceipt(sh, receipt, buttons...)
	})
}

// RunReceipt shows all that a run was given and did.
func RunReceipt(sh *shell.Shell, receipt *cycle.Receipt, buttons ...fyne.CanvasObject) {
	description := fmt.Sprintf("Run %d of %s · %s", receipt.Run, receipt.Cycle, Cost(agent.Cost{USD: receipt.USD()}))
	if len(receipt.Requests) > 0 {
		buttons = append(buttons, retellButton(sh, func(context.Context) ([]json.RawMessage, error) { return receipt.Requests, nil }))
	}
	zone := sh.Settings().Zone()
	Data(sh, "Receipt", description, func(context.Context) (string, error) {
		var text sections
		var log []string
		for _, entry := range receipt.Log {
			log = append(log, entry.At.In(zone).Format("2 Jan 2006 15:04:05 ")+entry.Line())
		}
		if receipt.Ended == cycle.Answer {
			text.add("Answer", receipt.Outcome)
		}
		text.add("Log", strings.Join(log, "\n"))
		for _, turn := range receipt.Turns {
			text.addTurn(turn)
		}
		for i, exchange := range receipt.Exchanges {
			text.add(fmt.Sprintf("Reply %d of %d", i+1, len(receipt.Exchanges)), agent.Wording(exchange.Reply)+exchange.Error)
		}
		text.add("The cycle's file at the time", receipt.Source)
		text.addRequests(receipt.Requests)
		return text.String(), nil
	}, buttons...)
}

// retellButton puts a receipt's requests to a model of the trader's choice.
func retellButton(sh *shell.Shell, requests shell.Work[[]json.RawMessage]) fyne.CanvasObject {
	return kit.NewButton(kit.Filled, "Ask another model…", func() {
		Prompt(sh, "Put the same inputs to", sh.Settings().Model.CheapModel(), "Ask", func(model string) {
			Data(sh, "Another model", "Each request of the receipt, as "+model+" answers it. This is paid for as usual.", func(ctx context.Context) (string, error) {
				bodies, err := requests(ctx)
				if err != nil {
					return "", err
				}
				return sh.Assistant.Retell(ctx, model, bodies)
			})
		})
	})
}
