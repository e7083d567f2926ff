package dock

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"wick/internal/trading/backtest"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/shell"
)

const backtestDocument = "backtest"

// backtestSetup is the form as it was typed.
type backtestSetup struct {
	backtest.Args
	Bars string `json:"bars"`
}

var firstBacktest = backtestSetup{Entry: "crossover(sma(10), sma(20))", Exit: "crossunder(sma(10), sma(20))"}

type checkedSetup struct {
	*backtest.Test
	// bars is nil for the usual number.
	bars *int
}

func (s backtestSetup) check(context.Context) (checked checkedSetup, err error) {
	if typed := strings.TrimSpace(s.Bars); typed != "" {
		count, err := strconv.Atoi(typed)
		if checked.bars = &count; err != nil || count < 2 {
			return checked, fmt.Errorf("bars cannot be %.20q; give a whole number from 2, or leave it empty", typed)
		}
	}
	checked.Test, err = s.Check()
	return checked, err
}

// recall brings back the last setup that was run, and calls then.
func (t *tester) recall(then func()) {
	shell.Go(t.Shell, "", func(ctx context.Context) (saved backtestSetup, err error) {
		err = t.Recall(ctx, backtestDocument, &saved)
		return saved, err
	}, func(saved backtestSetup, err error) {
		if t.Fail(err); saved.Entry != "" && t.setup == firstBacktest {
			t.setup = saved
		}
		then()
	})
}

func (t *tester) ask() {
	setup := t.setup
	var entries []*kit.Entry
	var texts []*string
	entry := func(placeholder string, text *string) *kit.Entry {
		entries, texts = append(entries, kit.NewEntry(placeholder, *text)), append(texts, text)
		return entries[len(entries)-1]
	}
	pair := func(label string, first *kit.Entry, other string, second *kit.Entry) fyne.CanvasObject {
		return kit.Field(label, kit.Row(10, kit.Grow(first), kit.AtLeast(62, 0, kit.Label(other).Aligned(fyne.TextAlignTrailing)), kit.Grow(second)))
	}
	rows := []fyne.CanvasObject{
		kit.Field("Buy when", entry("rsi(14) < 30 and close > sma(200)", &setup.Entry)),
		kit.Field("Sell when", entry("optional, with a stop or target", &setup.Exit)),
		pair("Stop", entry("none, or 3%", &setup.Stop), "Target", entry("none, or 6%", &setup.Target)),
		pair("Fee", entry(backtest.DefaultFee, &setup.Fee), "Slippage", entry(backtest.DefaultSlippage, &setup.Slippage)),
		pair("Cash", entry(backtest.DefaultCash, &setup.Cash), "Step", entry("the symbol's", &setup.Step)),
		kit.Field("Sweep", entry("optional: fast=5:30:5 slow=50,100 stop=2,3", &setup.Sweep)),
		pair("Bars", entry(fmt.Sprint(backtest.DefaultBars, ", or a file's"), &setup.Bars), "Hold out", entry(backtest.DefaultHoldOut, &setup.HoldOut)),
		kit.Note("Long only, with all the cash. A signal comes at a close and is filled at the next open. A sweep tries values for names in the rules, such as sma(fast)."),
	}
	chart := t.Workspace.Snapshot().Chart()
	dialogs.ShowForm(t.Shell, fmt.Sprintf("Backtest on %s, %s", chart.Symbol.Name(), chart.Interval), "Run", rows, entries, func(form *dialogs.Form) {
		for i, text := range texts {
			*text = strings.TrimSpace(entries[i].Text)
		}
		t.start(setup, form.Finish)
	})
}
