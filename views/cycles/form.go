package cycles

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"wick/agent/cycle"
	"wick/internal/market"
	"wick/views/kit"
	"wick/views/shell"
)

// form edits a draft in place.
type form struct {
	content *fyne.Container
	// fields holds the controls by the keys of the file, so that a mistake can be shown where it is.
	fields map[string]field
	submit func()
}

type field struct {
	label   string
	control fyne.Focusable
}

func newForm(sh *shell.Shell, work *unsavedCycle, submit func()) *form {
	f, d := &form{fields: map[string]field{}, submit: submit}, &work.draft
	agents, accounts, intervals := f.choice("agent", "Agent", &d.Agent, nil), []string{}, []string{}
	shell.Go(sh, "", func(context.Context) (names []string, _ error) {
		for _, definition := range sh.Assistant.Roster.All() {
			names = append(names, definition.Name)
		}
		return names, nil
	}, func(names []string, _ error) { agents.SetOptions(names) })
	for _, account := range sh.Account().Accounts {
		accounts = append(accounts, account.Name)
	}
	for _, interval := range market.Intervals {
		intervals = append(intervals, string(interval))
	}
	instruction := kit.NewTextArea("What should the agent do when it wakes?", 2)
	instruction.SetText(d.Instruction)
	instruction.OnChanged, f.fields["instruction"] = func(text string) { d.Instruction = text }, field{"Instruction", instruction}

	wakes := kit.Column(7, kit.Label("Any of these wakes it").Bold(),
		labelled("At", kit.Row(8, kit.Grow(f.entry("schedule", "At", "a time, such as 09:00", &d.At)), kit.Bounded(130, 30, kit.Framed(f.choice("", "", &d.Days, cycle.Weekdays))))),
		labelled("Time zone", kit.Row(8, kit.Grow(f.entry("time_zone", "Time zone", "UTC, or a city", &d.Zone)), kit.Bounded(130, 30, check("Trading days", &d.TradingDays)))),
		labelled("Rule", f.entry("rule", "Rule", "such as crossover(rsi(14), 30)", &d.Rule)),
		labelled("Line or alert", kit.Framed(lineChoice(sh, work))),
		labelled("", check("Every bar's close", &d.BarClose)))
	limits := kit.Column(7, kit.Label("Limits, on top of the account's").Bold(),
		halves(f.figure("daily_budget_usd", "Model $ a day", "1", &d.Budget), f.figure("open_positions", "Most positions", "any", &d.OpenPositions)),
		halves(f.figure("order_value", "Order value, $", "any", &d.OrderValue), f.figure("position_size", "Position, %", "any", &d.PositionSize)),
		halves(f.figure("daily_loss", "Daily loss, %", "any", &d.DailyLoss), f.figure("orders_per_hour", "Orders an hour", "any", &d.OrdersPerHour)),
		labelled("Rebalance", f.entry("max_weight", "Rebalance", "no, or the top weight, such as 35%", &d.MaxWeight)),
		halves(check("Entries need a stop", &d.RequireStop), check("Ask before each order", &d.Approval)))
	f.content = kit.Column(7,
		halves(labelled("Symbols", f.entry("symbols", "Symbols", "binance:BTC/USDT, AAPL", &d.Symbols)), labelled("Bars", kit.Framed(f.choice("interval", "Bars", &d.Interval, intervals)))),
		halves(labelled("Agent", kit.Framed(agents)), labelled("More tools", f.entry("tools", "More tools", "none besides the agent's own", &d.Tools))),
		halves(labelled("Account", kit.Framed(f.choice("account", "Account", &d.Account, accounts))), labelled("", check("Show each answer as a notice", &d.Notify))),
		kit.Label("What it is asked").Bold(), kit.Grow(instruction), kit.AtLeast(0, 2), halves(wakes, limits))
	return f
}

func labelled(label string, control fyne.CanvasObject) fyne.CanvasObject {
	return kit.Row(6, kit.Bounded(98, 18, kit.Label(label)), kit.Grow(kit.Bounded(0, 30, control)))
}

// halves sets two things side by side at equal widths.
func halves(left, right fyne.CanvasObject) fyne.CanvasObject {
	return container.NewGridWithColumns(2, kit.Margins(0, 0, 8, 0, left), kit.Margins(8, 0, 0, 0, right))
}

func (f *form) entry(key, label, placeholder string, text *string) *kit.Entry {
	entry := kit.NewEntry(placeholder, *text)
	entry.OnChanged, entry.OnSubmitted = func(typed string) { *text = typed }, func(string) { f.submit() }
	f.fields[key] = field{label, entry}
	return entry
}

func (f *form) figure(key, label, placeholder string, text *string) fyne.CanvasObject {
	return labelled(label, f.entry(key, label, placeholder, text))
}

func (f *form) choice(key, label string, value *string, options []string) *kit.Select {
	if !slices.Contains(options, *value) {
		options = append(slices.Clip(options), *value)
	}
	choice := kit.NewSelect(options, func(chosen string) { *value = chosen })
	if choice.Selected = *value; key != "" {
		f.fields[key] = field{label, choice}
	}
	return choice
}

func check(label string, value *bool) *kit.Check {
	box := kit.NewCheck(label, func(checked bool) { *value = checked })
	box.Checked = *value
	return box
}
