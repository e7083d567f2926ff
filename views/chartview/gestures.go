package chartview

import (
	"math"
	"slices"

	"wick/charts"
	"wick/charts/paint"
	"wick/charts/raster"
	"wick/views/dialogs"
)

// show displays a view that the workspace does not have yet.
func (v *View) show(view charts.View) {
	v.view = &view
	v.shell.Reach(v.slot, view)
	v.raster.Refresh()
}

func (v *View) commitView(moved bool) {
	if moved && v.view != nil {
		v.commit("set_view", *v.view)
	}
}

func (v *View) pan(from raster.Point, inPrices bool) *gesture {
	start, spacing, prices := v.currentView(), v.painter.Spacing(), v.pricesScaled()
	return &gesture{
		move: func(at raster.Point) {
			view := start.Pan(&v.scene.Series, (from.X-at.X)/spacing)
			if start.FixedPrices() && inPrices {
				view = prices(view, 1, (at.Y-from.Y)/v.painter.PricePane())
			}
			v.show(view)
		},
		end: func(moved bool) {
			if v.commitView(moved); !moved {
				v.frame.Range = charts.Place{}
			}
		},
	}
}

// pricesScaled returns a function that stretches the prices now in sight by a factor, and lifts them by a share of the pane.
func (v *View) pricesScaled() func(view charts.View, factor, lift float64) charts.View {
	low, high := v.painter.PriceAt(v.painter.PricePane()), v.painter.PriceAt(0)
	if view := v.currentView(); view.FixedPrices() {
		low, high = view.Low, view.High
	}
	forth, back := func(x float64) float64 { return x }, func(x float64) float64 { return x }
	if v.scene.Chart.Scale == charts.Logarithmic && low > 0 {
		forth, back = math.Log, math.Exp
	}
	low, high = forth(low), forth(high)
	return func(view charts.View, factor, lift float64) charts.View {
		middle, half := (low+high)/2+lift*(high-low), (high-low)/2*factor
		if low, high := back(middle-half), back(middle+half); low < high && math.Abs(low)+math.Abs(high) < 1e18 {
			view.Low, view.High = low, high
		}
		return view
	}
}

// dragPerE is the drag, in layout units, that scales an axis by a factor of e.
const dragPerE = 220

func (v *View) scalePrices(from raster.Point) *gesture {
	start, prices := v.currentView(), v.pricesScaled()
	return &gesture{end: v.commitView, move: func(at raster.Point) {
		v.show(prices(start, math.Exp((at.Y-from.Y)/v.frame.Scale/dragPerE), 0))
	}}
}

func (v *View) scaleTime(from raster.Point) *gesture {
	start := v.currentView()
	return &gesture{end: v.commitView, move: func(at raster.Point) {
		v.show(start.Zoom(&v.scene.Series, math.Exp((at.X-from.X)/v.frame.Scale/dragPerE), 1))
	}}
}

func (v *View) resizePanes(id string) *gesture {
	return &gesture{
		move: func(at raster.Point) { v.frame.Heights = v.painter.HeightsWithDivider(id, at.Y) },
		end: func(moved bool) {
			if moved {
				v.commit("resize_panes", charts.PaneArgs{Heights: v.frame.Heights})
			}
		},
	}
}

func (v *View) barTime(x float64) int64 {
	return v.scene.Series.TimeAt(min(max(v.painter.BarAt(x), 0), v.scene.Series.Len()-1))
}

func (v *View) selectRange(from raster.Point) *gesture {
	start := v.barTime(from.X)
	move := func(at raster.Point) {
		end := v.barTime(at.X)
		v.frame.Range = charts.Place{Symbol: v.scene.Chart.Symbol, From: min(start, end), To: max(start, end)}
	}
	move(from)
	return &gesture{move: move, end: func(bool) {
		v.shell.Say("Right-click to add the selected bars to the chat")
		v.Hold("")
	}}
}

func (v *View) pointAt(at raster.Point) charts.Point {
	at.Y = min(max(at.Y, 0), v.painter.PricePane())
	return v.painter.PointAt(at, v.Snap)
}

func (v *View) dragDrawing(drawing charts.Drawing, target paint.Target, from raster.Point) *gesture {
	original, series := drawing.Points, &v.scene.Series
	return &gesture{
		move: func(at raster.Point) {
			drawing.Points, v.frame.Draft = slices.Clone(original), &drawing
			if target.Part == paint.OnHandle {
				drawing.Points[target.Index] = v.pointAt(at)
				if drawing.Kind == charts.Position && target.Index > 0 { // its stop and target end together
					drawing.Points[3-target.Index].Time = drawing.Points[target.Index].Time
				}
				return
			}
			bars := v.painter.BarAt(at.X) - v.painter.BarAt(from.X)
			for i, point := range original {
				if bars != 0 { // otherwise a time that is finer than this interval is kept
					drawing.Points[i].Time = charts.TimeAt(series, int(charts.PositionOf(series, point.Time))+bars)
				}
				drawing.Points[i].Price = series.Instrument.Round(v.painter.PriceAt(v.painter.Locate(point).Y + at.Y - from.Y))
			}
		},
		end: func(moved bool) {
			if moved {
				v.commit("edit_drawing", charts.EditDrawingArgs{ID: drawing.ID, Points: charts.ArgsOf(drawing.Points)})
			}
		},
	}
}

// draw fixes one point with the press, and after a drag the next with the release. So a line takes two clicks or one drag.
func (v *View) draw(at raster.Point) *gesture {
	if v.placed == 0 {
		v.frame.Selected = ""
		v.frame.Draft = &charts.Drawing{Kind: v.tool, Points: make([]charts.Point, v.tool.Points())}
	}
	v.follow(at)
	v.placed++
	return &gesture{end: func(moved bool) {
		if moved && math.Hypot(v.frame.Pointer.X-at.X, v.frame.Pointer.Y-at.Y) > 6*v.frame.Scale {
			v.placed++
		}
		// A position takes its entry and stop; its target starts at twice the risk.
		if draft := v.frame.Draft; draft != nil && (v.placed >= len(draft.Points) || draft.Kind == charts.Position && v.placed == 2) {
			v.finishDrawing(draft)
		}
	}}
}

// follow moves the draft's unfixed points to the pointer.
func (v *View) follow(at raster.Point) {
	draft := v.frame.Draft
	for i := v.placed; i < len(draft.Points); i++ {
		draft.Points[i] = v.pointAt(at)
	}
	if draft.Kind == charts.Position {
		draft.Points[2] = charts.Point{Time: draft.Points[1].Time, Price: 3*draft.Points[0].Price - 2*draft.Points[1].Price}
	}
}

func (v *View) finishDrawing(draft *charts.Drawing) {
	args := charts.AddDrawingArgs{Kind: draft.Kind, Points: charts.ArgsOf(draft.Points), Symbol: string(v.scene.Chart.Symbol)}
	v.placed = 0
	v.Hold("")
	if draft.Kind != charts.Text {
		v.commit("add_drawing", args)
		return
	}
	v.frame.Draft = nil
	v.shell.Do(func() { // see afterClick
		dialogs.Prompt(v.shell, "Add text", "", "Add", func(text string) {
			args.Label = text
			v.commit("add_drawing", args)
		})
	})
}
