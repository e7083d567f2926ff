package views

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"strings"

	"wick/charts"
	"wick/charts/readout"
	"wick/internal/analysis/indicator"
	"wick/internal/clipboard"
	"wick/internal/command"
	"wick/internal/scope"
	"wick/internal/store"
	"wick/internal/trading"
	"wick/views/chat"
	"wick/views/cycles"
	"wick/views/dialogs"
	"wick/views/dock"
	"wick/views/kit"
	"wick/views/orders"
	"wick/views/replayview"
	"wick/views/settings"
	"wick/views/shell"
)

// register adds the commands that only a window can carry out. Agents cannot run them.
func (w *Window) register() {
	add := func(id, label string, action func()) {
		w.Commands.Add(command.New(id, label, command.Trader, func(context.Context, *scope.Scope, struct{}) (command.Result, error) {
			w.Do(action)
			return command.Result{}, nil
		}))
	}
	add("open_palette", "Commands", w.showPalette)
	add("open_settings", "Settings", w.showSettings)
	add("open_file", "Open price file", func() { dialogs.OpenFile(w.Shell) })
	add("export_csv", "Export bars and indicators as CSV", w.withBars(w.exportCSV))
	add("save_picture", "Save chart as PNG", w.withBars(w.savePicture))
	add("copy_picture", "Copy chart as PNG", w.withBars(w.copyPicture))
	add("show_objects", "Objects on this chart", w.showObjects)
	add("toggle_watchlist", "Show or hide the watchlist", func() { w.showPanel(w.left, !w.left.Content.Visible()) })
	add("toggle_chat", "Show or hide the chat", func() { w.showPanel(w.right, !w.right.Content.Visible()) })
	add("focus_chat", "Write a message", w.inChat(func() { w.Chat.Focus() }))
	add("add_to_chat", "Add to chat", func() { dialogs.PickChip(w.Shell, w.Grid.AddToChat) })
	add("review_waiting", "Review what waits for approval", w.reviewWaiting)
	add("next_symbol", "Next in the watchlist", func() { w.stepWatchlist(1) })
	add("previous_symbol", "Previous in the watchlist", func() { w.stepWatchlist(-1) })
	add("new_chat", "New chat", w.inChat(func() { w.Chat.Open("") }))
	add("chat_history", "Chat history", w.inChat(func() { w.Chat.ShowHistory(true) }))
	add("export_backup", "Back up everything", func() {
		dialogs.SaveFile(w.Shell, "Back up everything", w.Now().Format("wick-2006-01-02.zip"), func(ctx context.Context, file *os.File) error { return store.Backup(ctx, w.Folder, file) })
	})
	add("export_chat", "Export chat as Markdown", w.exportChat)
	for _, title := range dock.Titles() {
		add("show_"+strings.ToLower(title), title+" tab", func() { w.Dock.Enter(title) })
	}
	w.Commands.Add(command.New("replay", "Replay", command.Trader, func(_ context.Context, _ *scope.Scope, args replayview.Args) (command.Result, error) {
		w.Do(func() { replayview.Open(w.Shell, args) })
		return command.Result{}, nil
	}))
	add("open_manual", "Manual", func() { dialogs.Manual(w.Shell, "") })
	add("about", "About Wick", w.showAbout)
}

// asks holds the commands that have a better way to ask for their arguments than a form.
func (w *Window) asks() map[string]func() {
	search := func(title, id string) func() { return func() { dialogs.Search(w.Shell, title, id, "") } }
	tab := func(title string) func() { return func() { w.Dock.Show(title) } }
	return map[string]func(){
		"set_symbol": search("Symbol search", "set_symbol"), "compare": search("Compare with", "compare"), "watch": search("Add to watchlist", "watch"),
		"add_indicator":  func() { dialogs.Indicators(w.Shell) },
		"edit_indicator": w.showObjects, "remove_indicator": w.showObjects, "edit_drawing": w.showObjects, "remove_drawing": w.showObjects,
		"load_layout": w.pickLayout("Open a layout", "load_layout"), "delete_layout": w.pickLayout("Delete a layout", "delete_layout"),
		"place_order": func() { orders.Ticket(w.Shell, trading.OrderArgs{}) }, "set_limits": func() { orders.Limits(w.Shell) }, "set_costs": func() { orders.Costs(w.Shell) },
		"amend_order": orders.PickOrder(w.Shell, "Change an order", orders.Change), "cancel_order": orders.PickOrder(w.Shell, "Cancel an order", orders.Cancel),
		"close_position": orders.PickPosition(w.Shell, "Close a position", orders.ClosePosition), "set_exits": orders.PickPosition(w.Shell, "Protect a position", orders.Protect),
		"note_trade": tab("Trades"),
		"add_alert":  w.newAlert, "list_alerts": tab("Alerts"), "remove_alert": tab("Alerts"), "pause_alert": tab("Alerts"), "resume_alert": tab("Alerts"),
		"pause_cycle": func() { cycles.PickAction(w.Shell, "Pause ") }, "resume_cycle": func() { cycles.PickAction(w.Shell, "Resume ") },
		"approve_rebalance": w.Action("review_rebalance", nil), "reject_rebalance": w.Action("review_rebalance", nil),
		"halt":   func() { orders.Halt(w.Shell) },
		"replay": func() { replayview.Open(w.Shell, replayview.Args{}) },
		// Its read-out belongs in the chat.
		"analyze": w.inChat(func() { w.Chat.Say("/analyze") }),
	}
}

// ask returns a function that runs a command, asking for its arguments first.
func (w *Window) ask(id string) func() {
	if special := w.asks()[id]; special != nil {
		return special
	}
	return func() { dialogs.AskAndRun(w.Shell, id) }
}

func (w *Window) showPalette() {
	keys := map[string]string{}
	for id := range shortcuts {
		keys[id] = shortcutLabel(id)
	}
	var tools []kit.Option
	for _, kind := range charts.Kinds {
		tools = append(tools, kit.Option{Title: "Draw: " + toolTitle(kind), Choose: func() { w.Grid.Hold(kind) }})
	}
	dialogs.Palette(w.Shell, w.asks(), keys, tools...)
}

func (w *Window) showSettings() { settings.Show(w.Shell, w.Chat.CheckModel) }

func (w *Window) showObjects() { dialogs.Objects(w.Shell, w.Grid.AddToChat) }

func (w *Window) inChat(action func()) func() {
	return func() {
		w.showPanel(w.right, true)
		action()
	}
}

func (w *Window) exportChat() {
	if open := w.Session.Chat(); len(open.Turns) == 0 {
		w.Fail(errors.New("this chat is empty; open one from History to export it"))
	} else {
		chat.Export(w.Shell, open.ID, open.Title)
	}
}

func (w *Window) withBars(action func(*charts.Scene)) func() {
	return func() {
		if scene := w.Scene(w.Workspace.Snapshot().Active); scene == nil || scene.Series.Len() == 0 {
			w.Fail(errors.New("the chart has no bars yet; wait for them, or open another symbol"))
		} else {
			action(scene)
		}
	}
}

func fileName(scene *charts.Scene, extension string) string {
	return fmt.Sprintf("%s %s.%s", scene.Chart.Symbol.Name(), scene.Chart.Interval, extension)
}

func (w *Window) exportCSV(scene *charts.Scene) {
	var specs []indicator.Spec
	for _, study := range scene.Studies {
		if !study.Hidden {
			specs = append(specs, study.Spec)
		}
	}
	dialogs.SaveFile(w.Shell, "Export bars and indicators", fileName(scene, "csv"), func(ctx context.Context, file *os.File) (err error) {
		const batch = 100_000
		out, count := readout.NewCSV(file, specs), scene.Series.Len()
		for from := 0; from < count && err == nil; from += batch {
			err = errors.Join(out.Write(&scene.Series, from, min(from+batch, count)), ctx.Err())
		}
		return err
	})
}

func (w *Window) savePicture(scene *charts.Scene) {
	picture := w.Grid.Active().Picture()
	dialogs.SaveFile(w.Shell, "Save chart as PNG", fileName(scene, "png"), func(_ context.Context, file *os.File) error { return png.Encode(file, picture()) })
}

func (w *Window) copyPicture(*charts.Scene) {
	picture := w.Grid.Active().Picture()
	shell.Go(w.Shell, "Copying the picture…", func(ctx context.Context) (command.Result, error) {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture()); err != nil {
			return command.Result{}, err
		}
		return command.Result{Summary: "Copied the picture"}, clipboard.CopyPNG(ctx, encoded.Bytes())
	}, w.Report)
}
