package chartview

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"wick/charts"
	"wick/charts/paint"
	"wick/charts/raster"
	"wick/charts/readout"
	"wick/internal/market"
	"wick/variables"
	"wick/views/kit"
	"wick/views/shell"
)

// TappedSecondary implements fyne.SecondaryTappable. The first item always adds what was clicked to the chat.
func (v *View) TappedSecondary(event *fyne.PointEvent) {
	if !v.ready() {
		return
	}
	v.finishWheel()
	if v.tool != "" {
		v.Hold("")
		return
	}
	kit.ShowMenu(v, event.AbsolutePosition, v.menuAt(v.pixel(event.Position))...)
}

// ShowRightClick opens the menu that a right-click in the middle of the prices would.
func (v *View) ShowRightClick() {
	v.Hold("")
	at := fyne.NewPos(v.Size().Width/2, v.Size().Height/3)
	v.TappedSecondary(&fyne.PointEvent{Position: at, AbsolutePosition: kit.PositionOf(v).Add(at)})
}

func (v *View) chatItem(label, variable, arg string) *fyne.MenuItem {
	return fyne.NewMenuItem("Add "+label+" to chat", func() {
		v.frame.Range = charts.Place{}
		v.raster.Refresh()
		v.AddToChat(v.slot, variable, arg)
	})
}

func (v *View) item(label, id string, args any) *fyne.MenuItem {
	return fyne.NewMenuItem(label, func() { v.run(id, args) })
}

func (v *View) menuAt(at raster.Point) []*fyne.MenuItem {
	target, series := v.painter.Hit(at), &v.scene.Series
	if target.Part == paint.OnPriceAxis || target.Part == paint.OnTimeAxis {
		return v.axisMenu()
	}
	if menu := v.actionsAt(target).menu; menu != nil {
		return menu()
	}
	if around := v.painter.DrawingAround(at); target.Part == paint.OnPrices && around != "" {
		target = paint.Target{Part: paint.OnDrawing, ID: around}
	}
	var adds, edits []*fyne.MenuItem
	if selected := v.frame.Range; selected.From != 0 {
		count := series.Index(selected.To) - series.Index(selected.From) + 1
		adds = append(adds, v.chatItem(fmt.Sprintf("these %d bars", count), "range", variables.RangeArg(selected.From, selected.To)))
	}
	bar := v.painter.BarAt(at.X)
	var barItem []*fyne.MenuItem
	if bar >= 0 && bar < series.Len() {
		barItem = append(barItem, v.chatItem("this bar", "bar", market.Stamp(series.TimeAt(bar))))
		// A click on the candle itself means the bar, even if a line runs through it.
		if price := v.painter.PriceAt(at.Y); target.Part == paint.OnIndicator && price >= series.At(bar).Low && price <= series.At(bar).High {
			adds, barItem = append(adds, barItem...), nil
		}
	}
	if added, isIndicator := v.scene.Chart.Indicators[target.ID]; isIndicator {
		adds, edits = append(adds, v.chatItem(added.Spec.Label(), "indicator", added.Spec.String())), v.indicatorMenu(added)
	} else if drawing := v.scene.Drawing(target.ID); drawing != nil {
		v.Select(drawing.ID)
		adds, edits = append(adds, v.drawingChatItems(drawing)...), slices.Concat(v.drawingAlertItems(drawing), v.setupItems(drawing), v.drawingMenu(drawing))
	} else if target.Part == paint.OnComparison {
		edits = append(edits, v.item("Remove comparison", "remove_comparison", shell.Args{"symbol": target.ID}))
	} else {
		point := v.pointAt(at)
		edits = append(append(v.priceAlertItems(point.Price), v.orderItems(point.Price)...),
			v.item("Draw a line at "+series.Instrument.Format(point.Price), "add_drawing", charts.AddDrawingArgs{Kind: charts.HorizontalLine, Points: charts.ArgsOf([]charts.Point{point})}),
			v.item("Anchor a VWAP here", "add_indicator", charts.AddIndicatorArgs{Indicator: "avwap(" + market.Stamp(v.barTime(at.X)) + ")"}),
			v.item("Replay from this bar", "replay", shell.Args{"from": market.Stamp(series.Interval.Add(min(v.barTime(at.X), series.Newest.Time), 1))}),
			fyne.NewMenuItem("Copy price", func() { v.shell.Copy(readout.Round(point.Price, series.Instrument.Digits).String()) }),
			v.item("Reset view", "reset_view", nil))
	}
	whole := []*fyne.MenuItem{v.chatItem("the chart", "chart", ""), v.chatItem("chart picture", "picture", ""), fyne.NewMenuItemSeparator()}
	return slices.Concat(adds, barItem, whole, edits)
}

func (v *View) drawingChatItems(drawing *charts.Drawing) []*fyne.MenuItem {
	items := []*fyne.MenuItem{v.chatItem("this "+strings.ToLower(charts.Title(drawing.Kind)), "drawing", drawing.ID)}
	if drawing.Finding != "" && drawing.Kind == charts.Position {
		items = append(items, v.chatItem("this signal", "signal", drawing.Finding))
	} else if drawing.Finding != "" {
		items = append(items, v.chatItem("this finding", "pattern", drawing.Finding))
	}
	return items
}

func (v *View) indicatorMenu(added charts.Indicator) []*fyne.MenuItem {
	items := []*fyne.MenuItem{
		fyne.NewMenuItem("Settings…", func() { v.open(paint.Target{Part: paint.OnIndicator, ID: added.ID}) }),
		v.item(map[bool]string{false: "Hide", true: "Show"}[added.Hidden], "edit_indicator", charts.EditIndicatorArgs{ID: added.ID, Hidden: new(!added.Hidden)}),
	}
	panes := slices.DeleteFunc(v.scene.Chart.OrderedIndicators(), func(other charts.Indicator) bool { return !other.Spec.Definition().OwnPane })
	if i := slices.IndexFunc(panes, func(other charts.Indicator) bool { return other.ID == added.ID }); i >= 0 {
		if i > 0 {
			items = append(items, v.item("Move pane up", "move_pane", shell.Args{"id": added.ID, "direction": "up"}))
		}
		if i < len(panes)-1 {
			items = append(items, v.item("Move pane down", "move_pane", shell.Args{"id": added.ID, "direction": "down"}))
		}
	}
	return append(items, v.item("Remove "+added.Spec.Label(), "remove_indicator", shell.Args{"id": added.ID}))
}

func (v *View) drawingMenu(drawing *charts.Drawing) []*fyne.MenuItem {
	remove := v.item("Delete", "remove_drawing", shell.Args{"id": drawing.ID})
	remove.Disabled = drawing.Locked
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Settings…", func() { v.open(paint.Target{Part: paint.OnDrawing, ID: drawing.ID}) }),
		v.item(map[bool]string{false: "Lock", true: "Unlock"}[drawing.Locked], "edit_drawing", charts.EditDrawingArgs{ID: drawing.ID, Locked: new(!drawing.Locked)}),
		remove,
	}
}

func (v *View) axisMenu() []*fyne.MenuItem {
	return append(ScaleItems(v.shell), fyne.NewMenuItemSeparator(), v.item("Fit prices", "reset_price_axis", nil), v.item("Reset view", "reset_view", nil))
}

// ScaleItems returns the menu items that choose the active chart's price scale.
func ScaleItems(sh *shell.Shell) (items []*fyne.MenuItem) {
	for _, scale := range []charts.Scale{charts.Linear, charts.Logarithmic, charts.Percent} {
		items = append(items, kit.Item(charts.Title(scale)+" scale", sh.Workspace.Snapshot().Chart().Scale == scale, sh.Action("set_scale", shell.Args{"scale": scale})))
	}
	return items
}
