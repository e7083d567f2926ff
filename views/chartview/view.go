// Package chartview is the chart widget: it shows a scene, and turns the pointer's gestures into commands.
package chartview

import (
	"image"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"wick/app"
	"wick/charts"
	"wick/charts/paint"
	"wick/charts/raster"
	"wick/internal/command"
	"wick/internal/market"
	"wick/views/kit"
	"wick/views/look"
)

// View is one chart.
type View struct {
	widget.BaseWidget
	*Grid
	slot    int
	painter paint.Painter
	raster  *canvas.Raster
	layers  *fyne.Container
	scene   *charts.Scene
	// frame holds what the pointer is doing. The size and the rest are filled in when it is painted.
	frame paint.Frame
	// view is the trader's own while a gesture, or the command that ends it, is under way.
	view *charts.View
	// settled is the workspace version that makes the drafts unnecessary; unsettled counts commands still on their way.
	settled   uint64
	unsettled int
	countdown time.Duration
	pointing
	marking

	state              *fyne.Container
	headline, detail   *kit.Text
	simulate           *kit.Button
	jump, activeBorder fyne.CanvasObject
}

func newView(grid *Grid, slot int) *View {
	v := &View{Grid: grid, slot: slot}
	v.raster = canvas.NewRaster(v.paint)
	v.raster.ScaleMode = canvas.ImageScalePixels
	v.headline = kit.Label("").Sized(look.Large).Wrapping().Aligned(fyne.TextAlignCenter)
	v.detail = kit.Note("").Aligned(fyne.TextAlignCenter)
	v.simulate = kit.NewButton(kit.Filled, "Open the simulated market", func() {
		v.run("set_symbol", charts.SymbolArgs{Symbol: string(app.SimulatedSymbol)})
	})
	v.state = kit.Centred(420, kit.Column(8, v.headline, v.detail, kit.Row(0, kit.Grow(), v.simulate, kit.Grow())))
	jump := kit.IconButton("now", "Jump to now", 28, func() { v.run("go_to_now", nil) })
	v.jump = kit.Hidden(kit.Margins(0, 0, 96, 38, kit.Column(0, kit.Grow(), kit.Row(0, kit.Grow(), kit.Card(look.Raised, look.Outline, jump)))))
	v.activeBorder = kit.Hidden(kit.Frame(look.Link, 1))
	v.layers = kit.Bounded(160, 120, v.raster, v.state, v.jump, v.activeBorder)
	v.ExtendBaseWidget(v)
	return v
}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.layers) }

var emptyScene charts.Scene

func (v *View) paint(width, height int) image.Image {
	v.frame.Width, v.frame.Height, v.frame.Scale = width, height, paint.ScaleOf(width, v.Size().Width)
	if units := v.Size().Width; units > 0 {
		v.pixelsPerUnit = float64(width) / float64(units)
	}
	v.frame.Palette, v.frame.Zone, v.frame.Now = look.Palette(), v.shell.Settings().Zone(), v.shell.Now()
	if v.scene == nil {
		return v.painter.Paint(&emptyScene, v.frame)
	}
	v.frame.View = v.currentView()
	return v.painter.Paint(v.scene, v.frame)
}

func (v *View) currentView() charts.View {
	if v.view != nil {
		return *v.view
	}
	return v.scene.Chart.View
}

func (v *View) ready() bool { return v.scene != nil && v.scene.Series.Len() > 0 && v.painter.Ready() }

func (v *View) sync(workspace *charts.Snapshot) {
	scene, stale := v.shell.Scene(v.slot), false
	if scene != v.scene {
		if scene == nil || v.scene == nil || scene.Chart.Symbol != v.scene.Chart.Symbol || scene.Chart.Interval != v.scene.Chart.Interval {
			v.reset()
		}
		v.scene, stale = scene, true
	}
	if v.settled != 0 && v.unsettled == 0 && scene != nil && scene.Version >= v.settled && v.gesture == nil && v.wheeling == nil {
		v.settled, v.view, v.frame.Heights, stale = 0, nil, nil, true
		if v.placed == 0 {
			v.frame.Draft = nil
		}
	}
	if v.frame.Highlight != v.shell.Highlight || v.frame.Zone != v.shell.Settings().Zone() {
		v.frame.Highlight, stale = v.shell.Highlight, true
	}
	if left := v.shownCountdown(); left != v.countdown {
		v.countdown, stale = left, true
	}
	if v.syncMarks() || stale {
		v.raster.Refresh()
	}
	kit.Show(v.activeBorder, workspace.Grid > 1 && workspace.Active == v.slot)
	v.syncState(workspace.Charts[v.slot])
}

// shownCountdown changes only when the countdown's text does.
func (v *View) shownCountdown() time.Duration {
	if v.scene == nil {
		return 0
	}
	left := charts.UntilClose(v.scene, v.shell.Now())
	if left < paint.FineCountdown {
		return left.Truncate(time.Second)
	}
	return left.Truncate(time.Minute)
}

// syncState covers a chart without bars with the reason for that.
func (v *View) syncState(chart charts.Chart) {
	empty := v.scene == nil || v.scene.Series.Len() == 0
	headline, detail, failed := "Loading "+chart.Symbol.Name()+"…", "", false
	if empty && v.scene != nil {
		switch status := v.scene.Status; {
		case status.Err != nil:
			headline, detail, failed = "No data for "+chart.Symbol.Name(), kit.Sentence(status.Err.Error()), true
		case status.State != market.Loading:
			headline, detail = "No bars", "The venue has none for "+chart.Symbol.Name()+" at "+string(chart.Interval)+". Try another interval."
		}
	}
	changes := []bool{
		kit.Show(v.state, empty), empty && v.headline.Set(headline), v.detail.Set(detail), kit.Show(v.simulate, failed),
		kit.Show(v.jump, !empty && v.currentView().Anchor != 0),
	}
	if kit.Any(changes...) {
		kit.Relayout(v.layers)
	}
}

// reset forgets all that the pointer began.
func (v *View) reset() {
	v.view, v.gesture, v.wheeling, v.placed, v.moving = nil, nil, nil, 0, false
	v.mergeLayers()
	v.frame.Draft, v.frame.Heights, v.frame.Selected, v.frame.Range = nil, nil, "", charts.Place{}
}

func (v *View) run(id string, args any) {
	v.shell.RunOn(v.slot, command.With(id, args), v.shell.Report)
}

// commit runs the command that ends a gesture. Its draft stays on screen until the scene has caught up, so nothing jumps back.
func (v *View) commit(id string, args any) {
	v.unsettled++
	v.shell.RunOn(v.slot, command.With(id, args), func(result command.Result, err error) {
		v.unsettled, v.settled = v.unsettled-1, v.shell.Workspace.Snapshot().Version
		if v.shell.Report(result, err); err == nil && id == "add_drawing" {
			v.frame.Selected = result.Object
		}
	})
}

// Picture returns a new image of the chart as it is showing, without the pointer's marks. Call the result off the UI thread.
func (v *View) Picture() func() image.Image {
	scene, frame := v.scene, paint.Frame{Width: v.frame.Width, Height: v.frame.Height, Scale: v.frame.Scale, Palette: v.frame.Palette, Zone: v.frame.Zone, View: v.frame.View, Marks: v.frame.Marks}
	return func() image.Image { return new(paint.Painter).Paint(scene, frame) }
}

// Locate returns where a time and price lie in the widget.
func (v *View) Locate(point charts.Point) fyne.Position {
	at := v.painter.Locate(point)
	return fyne.NewPos(float32(at.X/v.pixelsPerUnit), float32(at.Y/v.pixelsPerUnit))
}

func (v *View) pixel(at fyne.Position) raster.Point {
	return raster.Point{X: float64(at.X) * v.pixelsPerUnit, Y: float64(at.Y) * v.pixelsPerUnit}
}

// PaintNow paints a frame at one pixel a unit, as the driver would. Gestures need one to know where things lie.
func (v *View) PaintNow() { v.paint(int(v.Size().Width), int(v.Size().Height)) }
