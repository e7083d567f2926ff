package sweep

import (
	"fyne.io/fyne/v2"

	"wick/agent"
	"wick/internal/trading"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/orders"
	"wick/views/viewtest"
)

// otherClicks are those that no registry lists.
func (ui window) otherClicks() (trials []trial) {
	// A step is a command such as "/show_trades", or the start of a label to tap.
	steps := func(steps ...string) func() {
		return func() {
			for _, step := range steps {
				if step[0] == '/' {
					ui.Finish(func() { ui.RunOn(0, callOf(step[1:]), ui.Report) })
				} else {
					ui.Finish(func() { ui.Tap(step) })
				}
			}
		}
	}
	add := func(name string, before, action func()) {
		trials = append(trials, ui.click("click/"+name, before, action))
	}
	tap := func(label string) func() { return func() { ui.Tap(label) } }
	typing := func(text string) func() { return func() { viewtest.All[*kit.Entry](ui.UI)[0].SetText(text) } }
	inChat := func(then func()) func() { return func() { ui.Finish(ui.openLongChat); then() } }
	const simulated = `/set_symbol {"symbol": "demo:ALPHA"}`

	for _, page := range []string{"Data keys", "Broker keys", "Tools", "Python and MCP", "Prompts", "Display"} {
		add("settings/"+page, steps("/open_settings"), tap(page))
	}
	for _, export := range []string{"export_csv", "save_picture", "export_backup", "export_chat"} {
		add(export, inChat(steps("/"+export)), ui.saveAs)
	}
	add("export_trades", steps("/show_trades", "Export CSV"), ui.saveAs)
	add("search", nil, func() { dialogs.Search(ui.Shell, "Symbol search", "set_symbol", "C1") })
	add("palette_typing", steps("/open_palette"), typing("draw"))
	add("watchlist_row", nil, tap("C1/USDT"))
	add("back_to_the_file", steps(simulated), ui.Action("set_symbol", map[string]string{"symbol": imported}))
	add("chart_menu", nil, func() { ui.Grid.Active().ShowRightClick() })
	add("open_chat", nil, func() { ui.Chat.Open(ui.longChat) })
	add("search_chats", steps("/chat_history"), func() {
		for _, entry := range viewtest.All[*kit.Entry](ui.UI) {
			if entry.PlaceHolder == "Search chats" {
				entry.SetText(entry.Text + "x")
			}
		}
	})
	add("send", inChat(steps()), func() {
		ui.Finish(func() { ui.Send("Where is support? #range:100 ") })
		ui.Until("the answer", func() bool { turns := ui.Session.Chat().Turns; return turns[len(turns)-1].State != agent.Running })
	})
	add("receipt", inChat(steps()), tap("Receipt"))
	add("cycle_log", steps("/show_cycles"), tap("Log"))
	add("cycle_editor", steps("/show_cycles"), tap("night"))
	add("trade_receipt", steps("/show_trades"), tap("Buy"))
	add("backtest", steps("/show_backtest", "Set up…"), func() { ui.Press(fyne.KeyReturn) })
	add("replay_by_hand", steps("/replay"), func() { ui.Press(fyne.KeyReturn) })
	add("ticket", steps(simulated), func() { orders.Ticket(ui.Shell, trading.OrderArgs{}) })
	return trials
}
