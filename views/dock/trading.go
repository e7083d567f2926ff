package dock

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/charts/paint"
	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
	"wick/views/shell"
)

// onAccount returns a sync that calls show when the active account has changed.
func (d *Dock) onAccount(show func(*trading.Snapshot)) func() {
	var shown *trading.Snapshot
	return func() {
		if account := d.Account(); account != shown {
			shown = account
			show(account)
		}
	}
}

func (d *Dock) chart(symbol market.Symbol) func() {
	return d.Action("set_symbol", charts.SymbolArgs{Symbol: string(symbol)})
}

func sideCell(side engine.Side) kit.Cell {
	return kit.Cell{Text: charts.Title(side), Tone: map[engine.Side]look.Tone{engine.Buy: look.Good, engine.Sell: look.Bad}[side]}
}

func (d *Dock) positionsPage() page {
	table := kit.NewTable(58, kit.Heading{Title: "Symbol", Share: 1.1}, numeric("Size", 1), numeric("Average", 1), numeric("Last", 1), numeric("Stop", 1), numeric("Target", 1), numeric("Open P&L", 1))
	return page{table.Content, d.onAccount(func(account *trading.Snapshot) {
		message := account.Trouble
		for _, position := range account.Positions {
			if position.Stale != "" {
				message = cmp.Or(message, position.Symbol.Name()+": "+position.Stale)
			}
		}
		if len(account.Positions) == 0 {
			message = cmp.Or(message, "No positions. Press Trade, or right-click a price on the chart.")
		}
		table.Set(len(account.Positions), func(i int) kit.Line {
			p := account.Positions[i]
			stop := kit.Cell{Text: orders.Price(p.Stop, p.Digits)}
			if !p.Stop.IsZero() && p.Protected.LessThan(p.Quantity.Abs()) {
				stop = kit.Cell{Text: stop.Text + " (part)", Tone: look.Accent}
			}
			target := kit.Cell{Text: orders.Price(p.Target, p.Digits)}
			if slices.ContainsFunc(account.Orders, func(o engine.Order) bool {
				return o.Symbol == p.Symbol && o.Role == engine.TakeProfit && o.Price.Equal(p.Target) && o.Remaining().LessThan(p.Quantity.Abs())
			}) {
				target.Text += " (part)"
			}
			return kit.Line{
				Cells: []kit.Cell{
					{Text: p.Symbol.Name()}, {Text: orders.ShortSize(p.Quantity)}, {Text: orders.Price(p.Average, p.Digits)},
					{Text: orders.Price(p.Last, p.Digits), Tone: map[bool]look.Tone{true: look.Muted}[p.Stale != ""]}, stop, target, orders.Profit(p.OpenProfit),
				},
				Open: d.chart(p.Symbol), Action: fyne.NewMenuItem("Close…", orders.ClosePosition(d.Shell, p)),
				Menu: func() []*fyne.MenuItem {
					return append([]*fyne.MenuItem{d.chatItem("this position", "position", string(p.Symbol)), d.chatItem("the portfolio", "portfolio", "")}, orders.PositionItems(d.Shell, p)...)
				},
			}
		}, kit.Sentence(message))
	})}
}

func (d *Dock) orderLine(order engine.Order) kit.Line {
	kind, price := charts.Title(order.Kind), order.Level()
	if order.Kind == engine.StopLimit {
		kind = "Stop, limit " + orders.Exact(order.Price)
	}
	if order.Kind == engine.Trailing {
		kind = "Trail " + order.Trail.String()
	} else if order.IsExit() && order.Role != engine.Close {
		kind = charts.Title(order.Role)
	} else if order.HasExits() {
		kind += " + exits"
	}
	if order.Status == engine.Filled {
		price = order.FillPrice()
	}
	status := kit.Cell{Text: charts.Title(order.Status.Label()), Tone: map[engine.Status]look.Tone{engine.Rejected: look.Bad, engine.Unconfirmed: look.Accent}[order.Status]}
	who, _, _ := strings.Cut(orders.Who(order.Origin), ",") // the column is narrow
	line := kit.Line{
		Cells: []kit.Cell{
			{Text: d.when(order.Placed), Tone: look.Muted}, {Text: order.Symbol.Name()}, sideCell(order.Side), {Text: kind},
			{Text: orders.ShortSize(order.Quantity)}, {Text: orders.Exact(price)}, status, {Text: who, Tone: look.Muted},
		},
		Open: func() { dialogs.Notes(d.Shell, order.Describe(), kit.Sentence(order.Outcome())) },
	}
	if !order.Status.Ended() {
		items := orders.OrderItems(d.Shell, order)
		line.Open, line.Menu, line.Action = d.chart(order.Symbol), func() []*fyne.MenuItem { return items }, fyne.NewMenuItem("Cancel", items[1].Action)
	}
	return line
}

// stored returns a fetch of a list whose length is not known, and that grows as it is scrolled.
func stored[T any](ifEmpty string, fetch func(ctx context.Context, offset, limit int) ([]T, error)) func(context.Context, int, int) (fetched[T], error) {
	return func(ctx context.Context, offset, limit int) (fetched[T], error) {
		rows, err := fetch(ctx, offset, limit+1)
		return fetched[T]{rows[:min(len(rows), limit)], offset + len(rows), map[bool]string{true: ifEmpty}[offset+len(rows) == 0], len(rows) > limit}, err
	}
}

func (d *Dock) ordersPage() page {
	newTable := func(actionWidth float32) *kit.Table {
		return kit.NewTable(actionWidth, kit.Heading{Title: "Placed", Share: 2.2}, kit.Heading{Title: "Symbol", Share: 1.1}, kit.Heading{Title: "Side", Share: 0.55}, kit.Heading{Title: "Type", Share: 0.9},
			numeric("Size", 0.9), numeric("Price", 1.1), kit.Heading{Title: "Status", Share: 1}, kit.Heading{Title: "By", Share: 0.9})
	}
	open, ended := newTable(58), newPaged(d.Shell, newTable(0), d.orderLine)
	tables := kit.Layers(open.Content, kit.Hidden(ended.table.Content))
	showOpen := d.onAccount(func(account *trading.Snapshot) {
		message := cmp.Or(account.Trouble, map[bool]string{true: "No open orders."}[len(account.Orders) == 0])
		open.Set(len(account.Orders), func(i int) kit.Line { return d.orderLine(account.Orders[i]) }, kit.Sentence(message))
	})
	sync := func() {
		if account := d.Account(); open.Content.Visible() {
			showOpen()
		} else {
			ended.load(account.Name, account.Revision, stored("No order has ended yet.", func(ctx context.Context, offset, limit int) ([]engine.Order, error) {
				return d.Trading.EndedOrders(ctx, account.Name, offset, limit)
			}))
		}
	}
	choices := kit.Choices([]string{"Open", "Ended"}, 0, func(i int) {
		kit.Show(open.Content, i == 0)
		kit.Show(ended.table.Content, i == 1)
		sync()
		kit.Relayout(tables)
	})
	return page{withFilters(tables, choices), sync}
}

func (d *Dock) tradesPage() page {
	table := kit.NewTable(0, numeric("ID", 0.45), kit.Heading{Title: "Time", Share: 2.1}, kit.Heading{Title: "Symbol", Share: 1.1}, kit.Heading{Title: "Side", Share: 0.55},
		numeric("Size", 0.9), numeric("Price", 1.1), numeric("Fee", 0.7), numeric("Profit", 0.9), kit.Heading{Title: "Note", Share: 1})
	list := newPaged(d.Shell, table, func(trade trading.Trade) kit.Line {
		account, profit := d.Account().Name, kit.Cell{}
		if trade.Closed.IsPositive() {
			profit = orders.Profit(trade.Profit)
		}
		return kit.Line{
			Cells: []kit.Cell{
				{Text: fmt.Sprint(trade.Number), Tone: look.Muted}, {Text: d.when(trade.At), Tone: look.Muted}, {Text: trade.Symbol.Name()}, sideCell(trade.Side), {Text: orders.ShortSize(trade.Quantity)},
				{Text: orders.Exact(trade.Price)}, {Text: orders.Dollars(trade.Fee)}, profit, {Text: trade.Note, Tone: look.Muted},
			},
			Open: func() { orders.Receipt(d.Shell, account, trade.Number) },
			Menu: func() []*fyne.MenuItem {
				return []*fyne.MenuItem{
					d.chatItem("this trade", "trade", fmt.Sprint(trade.Number)), fyne.NewMenuItem("Note…", func() { orders.Note(d.Shell, account, trade) }),
					fyne.NewMenuItem("Show on the chart", func() {
						d.chart(trade.Symbol)()
						d.Run("go_to_date", shell.Args{"date": trade.At.Format(time.RFC3339)})
					}),
				}
			},
		}
	})
	export := kit.NewButton(kit.Quiet, "Export CSV…", func() {
		account := d.Account().Name
		dialogs.SaveFile(d.Shell, "Export the ledger", account+" ledger.csv", func(ctx context.Context, file *os.File) error { return d.Trading.Export(ctx, account, file) })
	})
	return page{withFilters(table.Content, kit.Grow(), export), func() {
		account := d.Account()
		list.load(account.Name, account.Revision, stored("No trades yet.", func(ctx context.Context, offset, limit int) ([]trading.Trade, error) {
			return d.Trading.Trades(ctx, account.Name, trading.Page{Skip: offset, Limit: limit})
		}))
	}}
}

func (d *Dock) equityPage() page {
	plot, figures, values := kit.NewPlot(), kit.Column(1), map[string]*kit.Text{}
	for _, name := range []string{"Return", "Max drawdown", "Win rate", "Profit factor", "Realised", "Open P&L", "Fees", "Cash"} {
		values[name] = kit.Label("–").Sized(12.5).Shrinkable().Aligned(fyne.TextAlignTrailing)
		figures.Add(kit.Row(6, kit.Label(name).In(look.Muted).Sized(12), kit.Grow(values[name])))
	}
	figures.Add(kit.Row(0, kit.NewButton(kit.Inline, "Add to chat", func() { d.AddToChat("performance", "") })))
	var loading *shell.Task
	var loaded [2]any
	return page{kit.Across(kit.Bounded(210, 0, kit.Scrolled(kit.Pad(12, 6, figures))), kit.Rule(), kit.Grow(plot)), d.onAccount(func(account *trading.Snapshot) {
		for name, cell := range map[string]kit.Cell{
			"Realised": orders.Profit(account.Realised), "Open P&L": orders.Profit(account.OpenProfit), "Fees": {Text: orders.Dollars(account.Fees)}, "Cash": {Text: orders.Dollars(account.Cash)},
		} {
			values[name].In(cmp.Or(cell.Tone, look.Text)).Set(cell.Text)
		}
		// The curve is read again after a trade, and otherwise once a minute.
		state := [2]any{account.Name + fmt.Sprint(account.Revision), d.Now().Minute()}
		if state == loaded {
			return
		}
		loading.Stop()
		loaded, loading = state, shell.Go(d.Shell, "", func(ctx context.Context) (trading.Performance, error) {
			return d.Trading.Performance(ctx, account.Name)
		}, func(p trading.Performance, err error) {
			d.Fail(err)
			values["Return"].Set(string(market.AppendPercent(nil, p.Return)))
			values["Max drawdown"].Set(string(market.AppendPercent(nil, p.MaxDrawdown)))
			values["Win rate"].Set(map[bool]string{true: fmt.Sprintf("%.0f%% of %d", p.WinRate, p.Closed), false: "–"}[p.Closed > 0])
			values["Profit factor"].Set(string(market.AppendPrice(nil, p.ProfitFactor, 2)))
			equity, deposits := paint.Curve{Name: "Equity"}, paint.Curve{Name: "Paid in", Color: "gray"}
			add := func(at time.Time, worth, paidIn float64) {
				equity.Times, equity.Values, deposits.Values = append(equity.Times, at.UnixMilli()), append(equity.Values, worth), append(deposits.Values, paidIn)
			}
			for i, point := range p.Curve {
				if before := p.Curve[max(i-1, 0)].Deposits; before != point.Deposits { // a deposit is a step, not a gain over time
					add(point.At, point.Equity-point.Deposits+before, before)
				}
				add(point.At, point.Equity, point.Deposits)
			}
			deposits.Times = equity.Times
			plot.Set(deposits, equity)
		})
	})}
}
