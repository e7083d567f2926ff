package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"wick/agent/cycle"
	"wick/app"
	"wick/internal/trading"
	"wick/views/cycles"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
)

// newApprovalBar shows the oldest call from another program that waits for the trader.
// The bar can only deny it or open it, so that a click meant for the chart approves nothing.
func (w *Window) newApprovalBar() fyne.CanvasObject {
	var shown *app.Approval
	text := kit.Label("").Sized(12.5).Wrapping()
	review, deny := kit.NewButton(kit.Primary, "Review", func() { w.review(shown) }), kit.NewButton(kit.Filled, "Deny", func() { shown.Decide(false) })
	bar := kit.Hidden(kit.Layers(kit.NewSurface(look.Warm, look.None, 0), kit.Margins(12, 4, 6, 4, kit.Row(8, kit.Grow(text), review, deny))))
	w.OnSync(func() {
		waiting, message := w.Approvals(), ""
		if len(waiting) > 0 {
			shown, message = waiting[0], fmt.Sprintf("%s asks to run %s.", waiting[0].Client, waiting[0].Tool.Name)
		}
		if len(waiting) > 1 {
			message += fmt.Sprintf(" %d more are waiting.", len(waiting)-1)
		}
		if kit.Any(text.Set(message), kit.Show(bar, message != "")) {
			w.relayout()
		}
	})
	return bar
}

// reviewWaiting hands the keyboard to whatever waits for the trader: an order, a tool in the chat, another program's call, or a rebalance.
func (w *Window) reviewWaiting() {
	cards, calls := w.Account().Cards, w.Approvals()
	switch i := slices.IndexFunc(cards, func(card trading.Card) bool { return card.State == trading.Pending }); {
	case i >= 0:
		orders.Review(w.Shell, cards[i])
	case w.Chat.Waits():
		w.inChat(w.Chat.FocusQuestion)()
	case len(calls) > 0:
		w.review(calls[0])
	case slices.ContainsFunc(w.Cycles.Snapshot().Cycles, cycle.Status.Waits):
		cycles.ReviewWaiting(w.Shell)
	default:
		w.Say("Nothing waits for approval")
		w.Sync()
	}
}

func (w *Window) review(approval *app.Approval) {
	var sheet *kit.Sheet
	decide := func(allow bool) func() {
		return func() {
			approval.Decide(allow)
			sheet.Close()
		}
	}
	warning := kit.Label(approval.Tool.Warning()).In(look.Bad).Wrapping()
	kit.Show(warning, approval.Tool.Warning() != "")
	deny := kit.NewButton(kit.Filled, "Deny", decide(false))
	sheet = w.Sheet("Allow "+approval.Tool.Name+"?", 520, 360, kit.Column(9,
		warning, kit.Note(approval.Client+" asks to run it once, with these arguments:"),
		kit.Grow(dialogs.Excerpt(w.Shell, "Arguments of "+approval.Tool.Name, approval.Arguments)),
		kit.Row(8, kit.Grow(), deny, kit.NewButton(kit.Primary, "Allow once", decide(true))),
	))
	w.Canvas().Focus(deny)
	sheet.OnClosed = w.OnSync(func() {
		if !slices.Contains(w.Approvals(), approval) { // its client gave up
			sheet.Close()
		}
	})
}
