package chartview

import (
	"errors"
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"wick/charts"
	"wick/charts/paint"
	"wick/charts/raster"
	"wick/views/dialogs"
	"wick/views/shell"
)

// pointing is the state of the pointer on one chart.
type pointing struct {
	pixelsPerUnit float64
	gesture       *gesture
	// wheeling identifies the latest turn of the wheel, until its view has been committed.
	wheeling *int
	// placed counts the fixed points of the drawing being made.
	placed    int
	hovered   paint.Target
	pressedAt time.Time
	pressedOn raster.Point
}

// gesture is what a press does while it is dragged, and when it ends. Either may be nil.
type gesture struct {
	move  func(raster.Point)
	end   func(moved bool)
	moved bool
}

// MouseIn implements desktop.Hoverable.
func (v *View) MouseIn(event *desktop.MouseEvent) { v.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (v *View) MouseMoved(event *desktop.MouseEvent) { v.hover(v.pixel(event.Position)) }

func (v *View) hover(at raster.Point) {
	if !v.ready() {
		return
	}
	v.frame.Pointer, v.frame.Hovering = at, true
	if v.gesture == nil {
		v.hovered = v.painter.Hit(at)
	}
	if v.placed > 0 {
		v.follow(at)
	}
	v.shareCrosshair(v, charts.TimeAt(&v.scene.Series, v.painter.BarAt(at.X)))
	v.raster.Refresh()
}

// MouseOut implements desktop.Hoverable.
func (v *View) MouseOut() {
	v.frame.Hovering = false
	v.shareCrosshair(v, 0)
	v.raster.Refresh()
}

// Cursor implements desktop.Cursorable.
func (v *View) Cursor() desktop.Cursor {
	switch part := v.hovered.Part; {
	case part == paint.OnPriceAxis || part == paint.OnDivider:
		return desktop.VResizeCursor
	case part == paint.OnTimeAxis:
		return desktop.HResizeCursor
	case v.tool == "" && part >= paint.OnIndicator:
		return desktop.PointerCursor
	}
	return desktop.CrosshairCursor
}

// MouseDown implements desktop.Mouseable. Implementing DoubleTapped instead would delay every click.
func (v *View) MouseDown(event *desktop.MouseEvent) {
	if v.shell.Workspace.Snapshot().Active != v.slot {
		v.shell.Workspace.Activate(v.slot)
	}
	v.shell.Canvas().Unfocus()
	if event.Button != desktop.MouseButtonPrimary || !v.ready() {
		return
	}
	at := v.pixel(event.Position)
	target := v.painter.Hit(at)
	double := time.Since(v.pressedAt) < 350*time.Millisecond && math.Hypot(at.X-v.pressedOn.X, at.Y-v.pressedOn.Y) < 4*v.frame.Scale
	v.pressedAt, v.pressedOn = time.Now(), at
	inPlot := target.Part != paint.OnPriceAxis && target.Part != paint.OnTimeAxis
	switch {
	case inPlot && (v.tool == RangeTool || v.tool == "" && event.Modifier&fyne.KeyModifierShift != 0):
		v.gesture = v.selectRange(at)
	case inPlot && v.tool != "" && v.tool != charts.VerticalLine && v.placed == 0 && at.Y > v.painter.PricePane():
		v.shell.Fail(errors.New("drawings are anchored to prices, so start one in the price pane"))
	case inPlot && v.tool != "":
		v.gesture = v.draw(at)
	case v.actionsAt(target).move != nil:
		v.gesture = v.dragLevel(target.Index, v.actionsAt(target).move)
	case v.actionsAt(target).open != nil:
		v.gesture = &gesture{end: v.afterClick(v.actionsAt(target).open)}
	case target.Part == paint.OnBadge:
		v.gesture = &gesture{end: v.afterClick(func() { v.TappedSecondary(&event.PointEvent) })}
	case target.Action != paint.NoAction:
		v.gesture = &gesture{end: v.afterClick(func() { v.pressButton(target) })}
	case double && v.opens(target):
		v.gesture = &gesture{end: v.afterClick(func() { v.open(target) })}
	default:
		v.gesture = v.gestureOn(target, at)
	}
	v.raster.Refresh()
}

// afterClick delays an action until the toolkit has finished with the click, which ends by taking the keyboard from any sheet.
func (v *View) afterClick(action func()) func(bool) {
	return func(bool) { v.shell.Do(action) }
}

func (v *View) gestureOn(target paint.Target, at raster.Point) *gesture {
	v.frame.Selected = ""
	switch target.Part {
	case paint.OnPriceAxis:
		return v.scalePrices(at)
	case paint.OnTimeAxis:
		return v.scaleTime(at)
	case paint.OnDivider:
		return v.resizePanes(target.ID)
	case paint.OnDrawing, paint.OnHandle:
		if drawing := v.scene.Drawing(target.ID); drawing != nil {
			if v.frame.Selected = target.ID; !drawing.Locked {
				return v.dragDrawing(*drawing, target, at)
			}
		}
	}
	return v.pan(at, target.Part != paint.OnPane)
}

// Dragged implements fyne.Draggable. MouseMoved is silent during a drag, so the crosshair moves from here.
func (v *View) Dragged(event *fyne.DragEvent) {
	at := v.pixel(event.Position)
	if g := v.gesture; g != nil && v.ready() {
		if g.moved = true; g.move != nil {
			g.move(at)
		}
	}
	v.hover(at)
}

// DragEnd implements fyne.Draggable.
func (v *View) DragEnd() { v.release() }

// MouseUp implements desktop.Mouseable.
func (v *View) MouseUp(*desktop.MouseEvent) { v.release() }

func (v *View) release() {
	if g := v.gesture; g != nil {
		if v.gesture = nil; g.end != nil && v.ready() {
			g.end(g.moved)
		}
		v.raster.Refresh()
	}
}

// Scrolled implements fyne.Scrollable: the wheel zooms about the pointer, and sideways scrolling pans.
func (v *View) Scrolled(event *fyne.ScrollEvent) {
	const notch, zoomPerNotch, rest = 25, 1.16, 250 * time.Millisecond
	if !v.ready() || v.gesture != nil {
		return
	}
	at, view, series := v.pixel(event.Position), v.currentView(), &v.scene.Series
	width, _ := v.painter.Plot()
	factor := math.Pow(zoomPerNotch, min(max(-float64(event.Scrolled.DY)/notch, -5), 5))
	switch delta := event.Scrolled; {
	case math.Abs(float64(delta.DX)) > math.Abs(float64(delta.DY)):
		view = view.Pan(series, -float64(delta.DX)*2*v.pixelsPerUnit/width*view.Bars)
	case v.painter.Hit(at).Part == paint.OnPriceAxis:
		view = v.pricesScaled()(view, factor, 0)
	default:
		view = view.Zoom(series, factor, min(at.X/width, 1))
	}
	v.show(view)
	turn := new(int)
	v.wheeling = turn
	v.shell.After(rest, func() {
		if v.wheeling == turn {
			v.finishWheel()
		}
	})
}

func (v *View) finishWheel() {
	if v.wheeling != nil {
		v.wheeling = nil
		v.commitView(true)
	}
}

func (v *View) pressButton(target paint.Target) {
	added := v.scene.Chart.Indicators[target.ID]
	switch {
	case target.Part == paint.OnComparison:
		v.run("remove_comparison", shell.Args{"symbol": target.ID})
	case target.Action == paint.ToggleHidden:
		v.run("edit_indicator", charts.EditIndicatorArgs{ID: target.ID, Hidden: new(!added.Hidden)})
	case target.Action == paint.Edit:
		v.open(target)
	case target.Action == paint.SendToChat:
		v.AddToChat(v.slot, "indicator", added.Spec.String())
	case target.Action == paint.Remove:
		v.run("remove_indicator", shell.Args{"id": target.ID})
	}
}

// opens reports whether a double click on a target does anything.
func (v *View) opens(target paint.Target) bool {
	return slices.Contains([]paint.Part{paint.OnPriceAxis, paint.OnTimeAxis, paint.OnIndicator, paint.OnDrawing, paint.OnHandle}, target.Part)
}

func (v *View) open(target paint.Target) {
	switch target.Part {
	case paint.OnPriceAxis:
		v.run("reset_price_axis", nil)
	case paint.OnTimeAxis:
		v.run("reset_view", nil)
	case paint.OnIndicator:
		dialogs.EditIndicator(v.shell, v.slot, target.ID)
	default:
		dialogs.EditDrawing(v.shell, target.ID, v.scene.Series.Instrument)
	}
}
