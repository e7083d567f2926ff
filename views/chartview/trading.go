package chartview

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/charts"
	"wick/charts/paint"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/views/orders"
	"wick/views/shell"
)

// tradingLayer shows the active account's position, orders and fills.
func (v *View) tradingLayer() func() *layer {
	var made *layer
	var account *trading.Snapshot
	var symbol market.Symbol
	var fills []mark[paint.Fill]
	var loading *shell.Task
	return func() *layer {
		now, sh := v.shell.Account(), v.shell
		if now == account && symbol == v.scene.Chart.Symbol {
			return made
		}
		if another := account == nil || now.Name != account.Name || symbol != v.scene.Chart.Symbol; another || now.Revision != account.Revision {
			if loading.Stop(); another {
				fills = nil
			}
			shown := v.scene.Chart.Symbol
			loading = shell.Go(sh, "", func(ctx context.Context) ([]trading.Mark, error) { return sh.Trading.Marks(ctx, now.Name, shown) }, func(trades []trading.Mark, err error) {
				sh.Fail(err)
				fills = v.fillMarks(now.Name, trades)
				made = v.accountLayer(account, fills)
			})
		}
		account, symbol = now, v.scene.Chart.Symbol
		made = v.accountLayer(account, fills)
		return made
	}
}

func (v *View) fillMarks(account string, trades []trading.Mark) (marks []mark[paint.Fill]) {
	for _, trade := range trades {
		open := func() { orders.Receipt(v.shell, account, trade.Number) }
		fill := paint.Fill{Time: trade.At.UnixMilli(), Price: trade.Level.InexactFloat64(), Buy: trade.Side == engine.Buy, Label: orders.Filled(trade.Trade)}
		marks = append(marks, mark[paint.Fill]{drawn: fill, open: open, menu: func() []*fyne.MenuItem {
			return []*fyne.MenuItem{v.chatItem("this trade", "trade", fmt.Sprint(trade.Number)), fyne.NewMenuItem("Receipt", open)}
		}})
	}
	return marks
}

func (v *View) accountLayer(account *trading.Snapshot, fills []mark[paint.Fill]) *layer {
	if v.scene == nil {
		return nil
	}
	made, symbol := &layer{fills: fills}, v.scene.Chart.Symbol
	if position, held := account.Position(symbol); held {
		side := map[bool]string{false: "Long", true: "Short"}[position.Quantity.IsNegative()]
		level := paint.Level{Price: position.Average.InexactFloat64(), Color: "blue", Label: fmt.Sprintf("%s %s · %s", side, orders.ShortSize(position.Quantity.Abs()), orders.Profit(position.OpenProfit).Text)}
		made.levels = append(made.levels, mark[paint.Level]{drawn: level, menu: func() []*fyne.MenuItem {
			return append([]*fyne.MenuItem{v.chatItem("this position", "position", string(symbol))}, orders.PositionItems(v.shell, position)...)
		}})
	}
	for _, order := range account.Orders {
		if order.Symbol != symbol {
			continue
		}
		if !order.Level().IsZero() { // a market order that waits for the open has only its exits to show
			made.levels = append(made.levels, v.orderLevel(order, orders.Purpose(order), order.Level().InexactFloat64(), "level"))
		}
		if !order.Stop.IsZero() {
			made.levels = append(made.levels, v.orderLevel(order, "Once filled, stop", order.Stop.InexactFloat64(), "stop_loss"))
		}
		if !order.Target.IsZero() {
			made.levels = append(made.levels, v.orderLevel(order, "Once filled, target", order.Target.InexactFloat64(), "take_profit"))
		}
	}
	for _, card := range account.Cards {
		if card.State == trading.Pending && card.Verb == trading.Place && card.Account == account.Name && card.Order.Symbol == symbol {
			made.levels = append(made.levels, v.proposedLevels(card)...)
		}
	}
	if len(made.levels)+len(made.fills) == 0 {
		return nil
	}
	return made
}

// proposedLevels show where an order that waits for approval would lie. They cannot be dragged; a click opens its card.
func (v *View) proposedLevels(card trading.Card) (marks []mark[paint.Level]) {
	order := card.Order
	for _, level := range []paint.Level{
		{Price: order.Level().InexactFloat64(), Label: "Proposed " + strings.ToLower(orders.Purpose(order)), Color: "amber", Dashed: true},
		{Price: order.Stop.InexactFloat64(), Label: "Proposed stop", Color: "red", Dashed: true},
		{Price: order.Target.InexactFloat64(), Label: "Proposed target", Color: "green", Dashed: true},
	} {
		if level.Price > 0 {
			marks = append(marks, mark[paint.Level]{drawn: level, open: func() { orders.Review(v.shell, card) }})
		}
	}
	return marks
}

// orderLevel returns one of an order's lines. Dragging it amends the named argument.
func (v *View) orderLevel(order engine.Order, label string, price float64, argument string) mark[paint.Level] {
	color := charts.Color("amber")
	if order.Role == engine.StopLoss || argument == "stop_loss" {
		color = "red"
	} else if order.Role == engine.TakeProfit || argument == "take_profit" {
		color = "green"
	}
	return mark[paint.Level]{
		drawn: paint.Level{Price: price, Label: label, Color: color, Dashed: true},
		menu:  func() []*fyne.MenuItem { return orders.OrderItems(v.shell, order) },
		move: func(price float64, done func()) {
			v.shell.RunOn(v.slot, command.With("amend_order", shell.Args{"order_id": order.ID, argument: market.Number(price).String()}), func(result command.Result, err error) {
				v.shell.Report(result, err)
				done()
			})
		},
	}
}

// orderItems offer the two orders that would rest at a price.
func (v *View) orderItems(price float64) (items []*fyne.MenuItem) {
	series := &v.scene.Series
	if series.Instrument.Symbol.Venue() == "file" || price <= 0 {
		return nil
	}
	for _, side := range []engine.Side{engine.Buy, engine.Sell} {
		order := trading.OrderArgs{Symbol: string(series.Instrument.Symbol), Side: string(side), OrderType: string(engine.Limit), Price: market.Number(price).String()}
		if (side == engine.Buy) != (price < series.Newest.Close) {
			order.OrderType, order.TriggerPrice, order.Price = string(engine.Stop), order.Price, ""
		}
		items = append(items, fyne.NewMenuItem(fmt.Sprintf("%s %s here…", charts.Title(side), order.OrderType), func() { orders.Ticket(v.shell, order) }))
	}
	return append(items, fyne.NewMenuItemSeparator())
}

// setupItems offer to trade a position box, which is also how a signal is drawn.
func (v *View) setupItems(drawing *charts.Drawing) []*fyne.MenuItem {
	if drawing.Kind != charts.Position {
		return nil
	}
	return []*fyne.MenuItem{v.item("Order this position…", "execute_drawing", app.SetupArgs{ID: drawing.ID})}
}
