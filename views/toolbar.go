package views

import (
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/internal/excerpt"
	"wick/internal/market"
	"wick/views/chartview"
	"wick/views/dialogs"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/orders"
	"wick/views/shell"
)

var quickIntervals = []market.Interval{market.Minute, market.Minutes5, market.Minutes15, market.Hour, market.Hours4, market.Day, market.Week}

func intervalLabel(interval market.Interval) string {
	return strings.NewReplacer("d", "D", "w", "W").Replace(string(interval))
}

// offeredIntervals returns what the active chart's venue has, or the standard ones until that is known.
func (w *Window) offeredIntervals() []market.Interval {
	if scene := w.Scene(w.Workspace.Snapshot().Active); scene != nil && len(scene.Series.Instrument.Intervals) > 0 {
		return scene.Series.Instrument.Intervals
	}
	return market.Intervals
}

func (w *Window) intervalItems() (items []*fyne.MenuItem) {
	for _, interval := range w.offeredIntervals() {
		items = append(items, kit.Item(intervalLabel(interval), w.Workspace.Snapshot().Chart().Interval == interval, w.Action("set_interval", shell.Args{"interval": interval})))
	}
	return items
}

func (w *Window) chartTypeItems() (items []*fyne.MenuItem) {
	for _, kind := range []charts.Type{charts.Candles, charts.Hollow, charts.OHLCBars, charts.HeikinAshi, charts.Line, charts.Area} {
		items = append(items, kit.Item(charts.Title(kind), w.Workspace.Snapshot().Chart().Type == kind, w.Action("set_chart_type", shell.Args{"type": kind})))
	}
	return slices.Concat(items, []*fyne.MenuItem{fyne.NewMenuItemSeparator()}, chartview.ScaleItems(w.Shell))
}

func (w *Window) layoutItems() (items []*fyne.MenuItem) {
	workspace := w.Workspace.Snapshot()
	for i, count := range []int{1, 2, charts.MaxCharts} {
		items = append(items, kit.Item([]string{"One chart", "Two charts", "Four charts"}[i], workspace.Grid == count, w.Action("set_grid", shell.Args{"charts": count})))
	}
	items = append(items, fyne.NewMenuItemSeparator(),
		kit.Item("Link symbol", workspace.LinkSymbol, w.Action("link_charts", shell.Args{"symbol": !workspace.LinkSymbol})),
		kit.Item("Link crosshair", workspace.LinkCrosshair, w.Action("link_charts", shell.Args{"crosshair": !workspace.LinkCrosshair})),
		fyne.NewMenuItemSeparator())
	for _, name := range slices.Sorted(maps.Keys(workspace.Layouts)) {
		items = append(items, fyne.NewMenuItem("Open “"+name+"”", w.Action("load_layout", shell.Args{"name": name})))
	}
	items = append(items, fyne.NewMenuItem("Save layout…", func() { dialogs.AskAndRun(w.Shell, "save_layout") }))
	if len(workspace.Layouts) > 0 {
		items = append(items, fyne.NewMenuItem("Delete a layout…", w.ask("delete_layout")))
	}
	return items
}

// pickLayout gives a saved layout to a command.
func (w *Window) pickLayout(title, id string) func() {
	return func() {
		var options []kit.Option
		for _, name := range slices.Sorted(maps.Keys(w.Workspace.Snapshot().Layouts)) {
			options = append(options, kit.Option{Title: name, Choose: w.Action(id, shell.Args{"name": name})})
		}
		kit.ShowPicker(w.Canvas(), title, "A saved layout").Among(options)
	}
}

func (w *Window) newToolbar() fyne.CanvasObject {
	name, source := kit.Label("").Bold(), kit.Label("").In(look.Muted).Shrinkable()
	symbol := kit.NewPressable(6, kit.Bounded(172, 28, kit.Pad(9, 0, kit.Row(6, name, kit.Grow(source), kit.NewIcon("search", look.Muted, 15)))), w.ask("set_symbol"))
	symbol.SetTones(look.Sunken, look.Border)
	symbol.Tip = "Change symbol, or just start typing"

	intervals := kit.Row(0)
	for _, interval := range quickIntervals {
		intervals.Add(kit.NewButton(kit.Flat, intervalLabel(interval), w.Action("set_interval", shell.Args{"interval": interval})))
	}
	more, kind := kit.MenuButton(kit.Flat, "", w.intervalItems), kit.MenuButton(kit.Flat, "", w.chartTypeItems)
	more.Tip = "All intervals"
	undo, redo := kit.IconButton("undo", "Undo", 28, w.Action("undo", nil)), kit.IconButton("redo", "Redo", 28, w.Action("redo", nil))
	compare, palette := kit.NewButton(kit.Flat, "Compare", w.ask("compare")), kit.NewButton(kit.Quiet, shortcutLabel("open_palette"), w.showPalette)
	replay := kit.NewButton(kit.Flat, "Replay", w.ask("replay"))
	palette.Tip = "Find any command"
	bar := kit.Row(2,
		symbol, kit.Divider(), intervals, more, kit.Divider(), kind, kit.NewButton(kit.Flat, "Indicators", w.ask("add_indicator")), kit.NewButton(kit.Flat, "Alert", w.ask("add_alert")), compare,
		kit.MenuButton(kit.Flat, "Layout", w.layoutItems), replay, kit.Divider(), undo, redo, kit.Grow(), palette)
	// In a narrow window these give way, in this order. The menus still have them.
	optional, fitted := []fyne.CanvasObject{compare, palette, intervals.Objects[6], intervals.Objects[0], redo, intervals.Objects[4], intervals.Objects[2], replay, kind}, float32(-1)
	fit := func() {
		fitted = bar.Size().Width
		for _, object := range optional {
			kit.Show(object, true)
		}
		for _, object := range optional {
			kit.Show(object, fitted == 0 || bar.MinSize().Width <= fitted)
		}
		kit.Relayout(bar)
	}
	bar.Objects = append(bar.Objects, kit.NewButton(kit.Flat, "Trade", w.ask("place_order")), kit.Pad(4, 0, orders.AccountButton(w.Shell, fit)), kit.NewButton(kit.Flat, "Settings", w.showSettings))

	w.OnSync(func() {
		chart, offered := w.Workspace.Snapshot().Chart(), w.offeredIntervals()
		if kit.Any(name.Set(excerpt.Clip(chart.Symbol.Name(), 12)), source.Set(charts.Title(chart.Symbol.Venue()))) {
			symbol.Relayout()
		}
		for i, interval := range quickIntervals {
			button := intervals.Objects[i].(*kit.Button)
			button.SetActive(interval == chart.Interval)
			button.SetEnabled(slices.Contains(offered, interval))
		}
		unusual := !slices.Contains(quickIntervals, chart.Interval)
		more.SetActive(unusual)
		if kit.Any(more.SetLabel(map[bool]string{true: intervalLabel(chart.Interval)}[unusual]), kind.SetLabel(charts.Title(chart.Type)), bar.Size().Width != fitted) {
			fit()
		}
		undone, redone := w.Commands.Next()
		undo.SetEnabled(undone != "")
		redo.SetEnabled(redone != "")
		undo.Tip, redo.Tip = strings.TrimSuffix("Undo: "+undone, ": "), strings.TrimSuffix("Redo: "+redone, ": ")
	})
	return kit.Pad(8, 6, bar)
}

func (w *Window) newToolRail() fyne.CanvasObject {
	const side = 30
	rail, tools := kit.Column(1), append([]charts.Kind{"", chartview.RangeTool}, charts.Kinds...)
	for _, tool := range tools {
		icon, tip := string(tool), toolTitle(tool)
		if tool == "" {
			icon = "cursor"
		}
		rail.Add(kit.IconButton(icon, tip, side, func() { w.Grid.Hold(tool) }))
	}
	snap := kit.IconButton("magnet", "Snap to a bar's prices", side, func() {
		w.Grid.Snap = !w.Grid.Snap
		w.Sync()
	})
	rail.Add(kit.Pad(4, 3, kit.Rule()))
	rail.Add(snap)
	rail.Add(kit.IconButton("objects", "Objects on this chart", side, w.showObjects))
	w.OnSync(func() {
		for i, tool := range tools {
			rail.Objects[i].(*kit.Button).SetActive(tool == w.Grid.Tool())
		}
		snap.SetActive(w.Grid.Snap)
	})
	return kit.Bounded(side+8, 0, kit.Scrolled(kit.Pad(4, 4, rail)))
}

func toolTitle(tool charts.Kind) string {
	titles := map[charts.Kind]string{
		"": "Crosshair", chartview.RangeTool: "Select bars (or Shift-drag)", charts.Channel: "Parallel channel",
		charts.FibRetracement: "Fibonacci retracement", charts.FibExtension: "Fibonacci extension", charts.Position: "Long or short position: entry, then stop",
	}
	if title, special := titles[tool]; special {
		return title
	}
	return charts.Title(tool)
}
