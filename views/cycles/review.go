package cycles

import (
	"fmt"
	"strings"
	"time"

	"wick/agent/cycle"
	"wick/charts"
	"wick/internal/command"
	"wick/internal/trading/engine"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
	"wick/views/shell"
)

// Review previews a rebalance's orders, sales first, for the trader's answer.
func Review(sh *shell.Shell, name string, proposal *cycle.Proposal) {
	number := func(title string) kit.Heading { return kit.Heading{Title: title, Share: 1, Numeric: true} }
	table := kit.NewTable(0, kit.Heading{Title: "Order", Share: 0.6}, kit.Heading{Title: "Symbol", Share: 1.1}, kit.Heading{Title: "Size", Share: 1.4, Numeric: true}, number("About"), number("Weight now"), number("After"))
	table.Set(len(proposal.Legs), func(i int) kit.Line {
		leg := proposal.Legs[i]
		cells := []kit.Cell{
			{Text: charts.Title(leg.Side), Tone: map[engine.Side]look.Tone{engine.Buy: look.Good, engine.Sell: look.Bad}[leg.Side]}, {Text: leg.Symbol.Name()},
			{Text: orders.Size(leg.Quantity)}, {Text: orders.Dollars(leg.Value)}, {Text: leg.From.StringFixed(1) + "%"}, {Text: leg.To.StringFixed(1) + "%"},
		}
		if leg.Quantity.IsZero() {
			cells[0], cells[2], cells[3] = kit.Cell{Text: "Keep", Tone: look.Muted}, kit.Cell{}, kit.Cell{}
		}
		return kit.Line{Cells: cells}
	}, "")
	var sheet *kit.Sheet
	var answered bool
	problem := kit.Hidden(kit.Note("").In(look.Bad))
	answer := func(id string) func() {
		return func() {
			if answered {
				return
			}
			answered = true
			sh.RunOn(0, command.With(id, shell.Args{"name": name, "run": proposal.Run}), func(result command.Result, err error) {
				// It stays a moment, or the second half of a double click would land on what lies under it.
				if answered = err == nil; answered {
					sh.After(400*time.Millisecond, sheet.Close)
					sh.Say(result.Summary)
					if notice := sh.Notice(); notice != nil && notice.Call.ID == "review_rebalance" && strings.Contains(notice.Text, " "+name+" ") {
						sh.Dismiss(notice)
					}
				} else {
					problem.Set(kit.Sentence(err.Error()))
					problem.Show()
					sheet.Relayout()
				}
			})
		}
	}
	objection := kit.Label("The reviewer turned the first weights down: " + proposal.Objection).In(look.Muted).Wrapping()
	kit.Show(objection, proposal.Objection != "")
	reasons := kit.Scrolled(kit.Margins(0, 0, 10, 0, kit.Column(6, kit.Label("Why: "+proposal.Reason).Wrapping(), objection, kit.Label("The reviewer agrees: "+proposal.Review).Wrapping())))
	receipt := kit.NewButton(kit.Filled, "Receipt", func() { dialogs.OpenRun(sh, proposal.Run) })
	note := fmt.Sprintf("Market orders on %s, sized on %s. Purchases wait until the sales have filled. With real money, each order also takes a click on its card.",
		proposal.Account, proposal.At.In(sh.Settings().Zone()).Format("Mon 2 Jan at 15:04"))
	sheet = sh.Sheet("Rebalance: "+name, 720, 500, kit.Column(9, kit.Bounded(0, 100, reasons), kit.Grow(table.Content), kit.Note(note), problem, kit.Row(8,
		receipt, kit.Grow(),
		kit.NewButton(kit.Filled, "Reject", answer("reject_rebalance")), kit.NewButton(kit.Primary, "Approve these orders", answer("approve_rebalance")))))
	sh.Canvas().Focus(receipt) // which is harmless to press, and a Tab away from the answers
}
