package sweep

import (
	"crypto/rand"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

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
	for name, bars := range map[string]int{"drawings": 2000, "history": ui.Scene(0).Series.Len()} {
		inView := steps(fmt.Sprintf(`/set_view {"bars": %d, "anchor": 0, "offset": 0, "low": 0, "high": 0}`, bars))
		add("hover_over_all_"+name, inView, func() { ui.Grid.Active().MouseMoved(viewtest.Mouse(fyne.NewPos(300, 200), 0)) })
		add("drag_all_"+name, inView, func() { ui.Drag(fyne.NewPos(300, 330), fyne.NewPos(340, 330), 0) })
	}
	add("open_chat", nil, func() { ui.Chat.Open(ui.longChat) })
	add("search_chats", steps("/chat_history"), func() { ui.Fill("Search chats", rand.Text()) })
	add("send", inChat(func() { ui.Chat.Focus(); ui.Type("Where is support? #range:100 ") }), func() { ui.Press(fyne.KeyReturn) })
	add("typing", inChat(ui.Chat.Focus), func() { ui.Type("#"); ui.Press(fyne.KeyBackspace) })
	add("receipt", inChat(steps()), tap("Receipt"))
	add("cycle_log", steps("/show_cycles", "List"), tap("Log"))
	add("cycle_editor", steps("/show_cycles", "List"), tap("night"))
	add("trade_receipt", steps("/show_trades"), tap("Buy"))
	add("backtest", steps("/show_backtest", "Set up…"), func() { ui.Press(fyne.KeyReturn) })
	add("replay_by_hand", steps("/replay"), func() { ui.Press(fyne.KeyReturn) })
	add("replay_step", func() { steps("/replay")(); ui.Finish(func() { ui.Press(fyne.KeyReturn) }) }, tap("Step"))
	add("ticket", steps(simulated), func() { orders.Ticket(ui.Shell, trading.OrderArgs{}) })
	// These come last, since they leave the lists scrolled.
	for _, list := range [][]string{{"/show_orders"}, {"/show_trades"}, {"/show_alerts"}, {"/show_cycles", "Log"}} {
		add("end_of_"+list[0][len("/show_"):], steps(list...), func() {
			for _, rows := range viewtest.All[*widget.List](ui.UI) {
				rows.ScrollToBottom()
			}
		})
	}
	return trials
}
