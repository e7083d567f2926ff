package orders

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/shopspring/decimal"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
)

// Field is a line of a form: the argument that it sets, and its present value.
type Field struct{ Label, Argument, Value, Placeholder string }

func text(amount decimal.Decimal) string {
	if amount.IsZero() {
		return ""
	}
	return amount.String()
}

// ask runs a command with some arguments, and with those fields that the trader changed or that have no value to keep.
func ask(sh *shell.Shell, title, verb, id string, args shell.Args, fields ...Field) {
	askAbove(sh, nil, title, verb, id, args, fields...)
}

// askAbove is ask with more rows at the end, which set their own arguments.
func askAbove(sh *shell.Shell, more []fyne.CanvasObject, title, verb, id string, args shell.Args, fields ...Field) {
	var rows []fyne.CanvasObject
	var entries []*kit.Entry
	for _, field := range fields {
		entry := kit.NewEntry(field.Placeholder, field.Value)
		rows, entries = append(rows, kit.Field(field.Label, entry)), append(entries, entry)
	}
	sc := sh.Scope()
	dialogs.ShowForm(sh, title, verb, append(rows, more...), entries, func(form *dialogs.Form) {
		for i, field := range fields {
			if delete(args, field.Argument); strings.TrimSpace(entries[i].Text) != field.Value {
				args[field.Argument] = strings.TrimSpace(entries[i].Text)
			}
		}
		form.RunIn(sc, command.With(id, args))
	})
}

// ClosePosition asks how much of a position to close at market.
func ClosePosition(sh *shell.Shell, position trading.Position) func() {
	return func() {
		ask(sh, fmt.Sprintf("Close %s at market (%s held)", position.Symbol.Name(), Size(position.Quantity.Abs())), "Close position", "close_position", shell.Args{"symbol": position.Symbol},
			Field{Label: "Amount", Argument: "amount", Placeholder: "All of it; or units, or 50%"})
	}
}

// Protect asks for a position's stop and target.
func Protect(sh *shell.Shell, position trading.Position) func() {
	return func() {
		ask(sh, "Protect "+position.Symbol.Name(), "Apply", "set_exits", shell.Args{"symbol": position.Symbol},
			Field{"Stop", "stop_loss", text(position.Stop), "None"}, Field{"Target", "take_profit", text(position.Target), "None"})
	}
}

// PositionItems are what can be done to a position.
func PositionItems(sh *shell.Shell, position trading.Position) []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Stop and target…", Protect(sh, position)),
		fyne.NewMenuItem("Close all or part…", ClosePosition(sh, position)),
		fyne.NewMenuItem("Close part at a price…", func() {
			side := map[bool]string{true: "sell", false: "buy"}[position.Quantity.IsPositive()]
			Ticket(sh, trading.OrderArgs{Symbol: string(position.Symbol), Side: side, OrderType: "limit", Amount: "50%"})
		}),
	}
}

// OrderItems are what can be done to an open order.
func OrderItems(sh *shell.Shell, order engine.Order) []*fyne.MenuItem {
	return []*fyne.MenuItem{fyne.NewMenuItem("Change…", Change(sh, order)), fyne.NewMenuItem("Cancel order", Cancel(sh, order))}
}

// Cancel cancels an open order.
func Cancel(sh *shell.Shell, order engine.Order) func() {
	return sh.Action("cancel_order", trading.CancelArgs{Order: order.ID})
}

// Change asks for an open order's new terms.
func Change(sh *shell.Shell, order engine.Order) func() {
	fields := []Field{{"Amount", "amount", text(order.Quantity), ""}}
	if !order.Trigger.IsZero() {
		fields = append(fields, Field{"Trigger price", "trigger_price", text(order.Trigger), ""})
	}
	if !order.Price.IsZero() {
		fields = append(fields, Field{"Limit price", "price", text(order.Price), ""})
	}
	if order.Role == engine.Entry {
		fields = append(fields, Field{"Stop", "stop_loss", text(order.Stop), "None"}, Field{"Target", "take_profit", text(order.Target), "None"})
	}
	return func() { ask(sh, order.Describe(), "Apply", "amend_order", shell.Args{"order_id": order.ID}, fields...) }
}

// Note edits the note on a trade.
func Note(sh *shell.Shell, account string, trade trading.Trade) {
	dialogs.Prompt(sh, "Note on: "+Filled(trade), trade.Note, "Save", func(note string) {
		sh.Run("note_trade", trading.NoteArgs{Trade: trade.Number, Text: note, Account: account})
	})
}

func checkLines(checked *engine.Receipt) (lines []string) {
	if checked == nil {
		return nil
	}
	if checked.Approval != "" {
		lines = append(lines, "Approved by "+checked.Approval+".")
	}
	lines = append(lines, "The limits were checked with the market at "+Exact(checked.Price)+":")
	for _, check := range checked.Checks {
		lines = append(lines, fmt.Sprintf("%s %s: %s", map[bool]string{true: "✓", false: "×"}[check.Passed], check.Limit, check.Detail))
	}
	return lines
}

// Receipt shows how a trade came about.
func Receipt(sh *shell.Shell, account string, number int64) {
	zone := sh.Settings().Zone()
	shell.Go(sh, "Opening the receipt…", func(ctx context.Context) (trading.Receipt, error) { return sh.Trading.Receipt(ctx, account, number) }, func(receipt trading.Receipt, err error) {
		if sh.Fail(err); err != nil {
			return
		}
		const layout = "2 Jan 2006 15:04:05 MST"
		lines := []string{
			fmt.Sprintf("%s, on %s. Asked by %s.", receipt.At.In(zone).Format(layout), account, Who(receipt.Origin)),
			fmt.Sprintf("Filled from the %s, for a fee of %s USD.", receipt.Basis, Dollars(receipt.Fee)),
		}
		if !receipt.Rate.Equal(decimal.NewFromInt(1)) {
			lines = append(lines, fmt.Sprintf("Converted at %s USD per %s.", receipt.Rate, receipt.Currency))
		}
		if receipt.Closed.IsPositive() {
			lines = append(lines, fmt.Sprintf("It closed %s for %s USD, after the fees of both sides.", receipt.Closed, Profit(receipt.Profit).Text))
			net := receipt.Price.Mul(receipt.Rate).Sub(receipt.Fee.Div(receipt.Quantity)).Mul(receipt.Closed)
			if cost := net.Sub(receipt.Profit); receipt.Side == engine.Sell && cost.IsPositive() {
				share := market.AppendPercent(nil, receipt.Profit.Shift(2).Div(cost).InexactFloat64())
				lines = append(lines, fmt.Sprintf("That is %s on the %s USD that it cost, fee included.", share, Dollars(cost)))
			}
		}
		if order := receipt.Placed; order != nil {
			lines = append(lines, "", "Order: "+order.Describe()+", placed "+order.Placed.In(zone).Format(layout)+".")
			if order.HasExits() {
				lines = append(lines, fmt.Sprintf("Stop %s · target %s", Exact(order.Stop), Exact(order.Target)))
			}
			lines = append(lines, checkLines(order.Receipt)...)
		}
		if receipt.Note != "" {
			lines = append(lines, "", "Note: "+receipt.Note)
		}
		var sheet *kit.Sheet
		buttons := []fyne.CanvasObject{kit.NewButton(kit.Filled, "Note…", func() { sheet.Close(); Note(sh, account, receipt.Trade) })}
		if origin := receipt.Origin; origin.Chat != "" {
			buttons = append(buttons, kit.NewButton(kit.Filled, "What the model had", func() { dialogs.TurnReceipt(sh, origin.Chat, origin.Turn, receipt.Symbol) }))
		}
		sheet = dialogs.Notes(sh, fmt.Sprintf("Trade %d · %s", number, Filled(receipt.Trade)), strings.Join(lines, "\n"), buttons...)
	})
}
