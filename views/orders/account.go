package orders

import (
	"context"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"wick/internal/command"
	"wick/internal/trading"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// AccountButton shows the active account's kind and worth, and opens its menu. OnResize is called when its text changes.
func AccountButton(sh *shell.Shell, onResize func()) fyne.CanvasObject {
	label := kit.Label("").Sized(12.5)
	button := kit.NewPressable(6, kit.Pad(10, 5, label), nil)
	button.OnTap = func() {
		kit.ShowMenu(button, kit.PositionOf(button).AddXY(0, button.Size().Height+2), accountItems(sh)...)
	}
	sh.OnSync(func() {
		account := sh.Account()
		money, tone := Money(account.Real)
		button.SetTones(look.None, tone)
		text := money + " · " + Dollars(account.Equity) + " USD"
		if !strings.EqualFold(account.Name, money) {
			text = fmt.Sprintf("%s · %.12s · %s", money, account.Name, Size(account.Equity.Round(0)))
		}
		if button.Tip = account.Name + ": " + Dollars(account.Equity) + " USD"; label.In(tone).Set(text) {
			onResize()
		}
	})
	return button
}

func accountItems(sh *shell.Shell) (items []*fyne.MenuItem) {
	active := sh.Account()
	for _, account := range active.Accounts {
		label, choose := fmt.Sprintf("%s · %s USD", account.Name, Dollars(account.Equity)), sh.Action("switch_account", trading.SwitchArgs{Name: account.Name})
		if account.Site != "" {
			label += " · " + account.Site
		}
		if account.Real && account.Name != active.Name {
			choose = func() {
				ask(sh, "Trade real money on "+account.Name+"?", "Switch", "switch_account", shell.Args{"name": account.Name},
					Field{Label: "To confirm, type", Argument: "confirm", Placeholder: trading.RealMoneyPhrase})
			}
		}
		items = append(items, kit.Item(label, account.Name == active.Name, choose))
	}
	deposit := fyne.NewMenuItem("Deposit or withdraw…", func() { dialogs.AskAndRun(sh, "deposit") })
	deposit.Disabled = active.Site != ""
	return append(items, fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("New account…", func() { newAccount(sh) }), deposit,
		fyne.NewMenuItem("Limits…", func() { Limits(sh) }), fyne.NewMenuItem("Fee and slippage…", func() { Costs(sh) }))
}

func newAccount(sh *shell.Shell) {
	kinds := []trading.AccountArgs{{}, {Broker: "alpaca"}, {Broker: "binance"}}
	name, cash, kind, real := kit.NewEntry("", ""), kit.NewEntry("100000", ""), 0, false
	cashRow := kit.Field("Starting cash", cash)
	hostRow := kit.Hidden(kit.Field("Money", kit.Choices([]string{"Test money", "Real money"}, 0, func(i int) { real = i == 1 })))
	var form *dialogs.Form
	venue := kit.Choices([]string{"Wick paper", "Alpaca", "Binance spot"}, 0, func(i int) {
		kind = i
		kit.Show(cashRow, i == 0)
		kit.Show(hostRow, i > 0)
		form.Relayout()
	})
	rows := []fyne.CanvasObject{kit.Field("Name", name), kit.Field("Trades on", venue), cashRow, hostRow, kit.Note("A broker's keys go in Settings › Broker keys.")}
	form = dialogs.ShowForm(sh, "New account", "Create", rows, []*kit.Entry{name, cash}, func(form *dialogs.Form) {
		args := kinds[kind]
		if args.Name, args.Real = name.Text, real && kind > 0; kind == 0 {
			args.Cash = cash.Text
		}
		form.Run(sh.Workspace.Snapshot().Active, command.With("new_account", args))
	})
}

// Limits edits the active account's limits.
func Limits(sh *shell.Shell) {
	account := sh.Account()
	limits, args := account.Limits, shell.Args{}
	stop := kit.Choices([]string{"No", "Yes"}, map[bool]int{true: 1}[limits.RequireStop], func(i int) { args["require_stop"] = i == 1 })
	askAbove(sh, []fyne.CanvasObject{kit.Field("Require a stop", stop)}, "Limits of "+account.Name+" (0 turns one off)", "Apply", "set_limits", args,
		Field{"Order value, USD", "order_value", limits.OrderValue.String(), ""},
		Field{"Position, % of equity", "position_size", limits.PositionSize.String(), ""},
		Field{"Open positions", "open_positions", fmt.Sprint(limits.OpenPositions), ""},
		Field{"Daily loss, %", "daily_loss", limits.DailyLoss.String(), ""},
		Field{"Orders an hour", "orders_per_hour", fmt.Sprint(limits.OrdersPerHour), ""},
		Field{"From the market, %", "price_distance", limits.PriceDistance.String(), ""},
		Field{"Price age, seconds", "price_age", fmt.Sprint(limits.PriceAge.Seconds()), ""})
}

// Costs edits what the active account is charged.
func Costs(sh *shell.Shell) {
	account := sh.Account()
	ask(sh, "Costs of "+account.Name, "Apply", "set_costs", shell.Args{},
		Field{"Fee, %", "fee", account.Costs.Fee.String(), ""}, Field{"Slippage, %", "slippage", account.Costs.Slippage.String(), ""})
}

// Halt stops all agents. It is never queued behind another command.
func Halt(sh *shell.Shell) { runAtOnce(sh, "halt") }

func runAtOnce(sh *shell.Shell, id string) {
	sc := sh.Scope()
	shell.Go(sh, "", func(ctx context.Context) (command.Result, error) {
		return sh.Commands.Run(ctx, sc, command.Call{ID: id})
	}, sh.Report)
}

// HaltButton stops all agents, or lets them go on. OnResize is called when its label changes.
func HaltButton(sh *shell.Shell, onResize func()) *kit.Button {
	var pressed time.Time
	button := kit.NewButton(kit.Inline, "Halt", func() {
		if sh.Account().Halted && time.Since(pressed) < 2*kit.DoubleClick { // an alarmed double click must not resume
			return
		}
		pressed = time.Now()
		runAtOnce(sh, map[bool]string{false: "halt", true: "resume"}[sh.Account().Halted])
	})
	button.Tip = "Halt stops all agents and cancels their entry orders. Stops and targets stay."
	sh.OnSync(func() {
		halted := sh.Account().Halted
		if button.SetActive(halted); button.SetLabel(map[bool]string{false: "Halt", true: "Agents are halted · Resume"}[halted]) {
			onResize()
		}
	})
	return button
}

// RealMoneyFrame lies over the whole window, and outlines it while the active account holds real money.
func RealMoneyFrame(sh *shell.Shell) fyne.CanvasObject {
	frame := kit.Hidden(kit.Frame(look.Bad, 3))
	sh.OnSync(func() {
		if kit.Show(frame, sh.Account().Real) {
			kit.Relayout(frame)
		}
	})
	return frame
}
