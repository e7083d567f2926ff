package paint

import (
	"image"
	"math"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// Action is what a legend button does.
type Action int

// The legend's buttons.
const (
	NoAction Action = iota
	ToggleHidden
	Edit
	SendToChat
	Remove
)

// button is an area that the pointer can hit.
type button struct {
	area   image.Rectangle
	target Target
}

// writer sets the words of a legend from left to right, wrapping at the plot's edge.
type writer struct {
	*Painter
	x, y int
}

func (w *writer) left() int      { return w.px(12) }
func (w *writer) rowHeight() int { return w.px(20) }

func (w *writer) newRow() { w.x, w.y = w.left(), w.y+w.rowHeight() }

func (w *writer) makeRoom(width int) {
	if w.x > w.left() && w.x+width > w.plotWidth-w.px(4) {
		w.newRow()
	}
}

func (w *writer) word(font *raster.Font, text []byte, color raster.Color, gap float64) {
	width := font.Width(text)
	w.makeRoom(width)
	w.legendWords = append(w.legendWords, image.Rect(w.x, w.y-w.px(7), w.x+width, w.y+w.px(7)))
	for range 2 {
		w.veil(image.Rect(w.x+w.px(1), w.y-w.px(8), w.x+width+w.px(gap-4), w.y+w.px(8)))
	}
	w.x = w.canvas.Text(font, text, w.x, w.y, color) + w.px(gap)
}

func (w *writer) value(name string, unit indicator.Unit, value float64, color raster.Color) {
	if name != "" {
		w.makeRoom(w.body.Width(w.keep(w.appendValue(w.bytes(name), unit, value))) + w.px(4))
		w.word(w.body, w.bytes(name), w.palette.Muted, 4)
	}
	w.word(w.body, w.keep(w.appendValue(w.text[:0], unit, value)), color, 9)
}

func (w *writer) badge(text []byte, color raster.Color) {
	width := w.small.Width(text) + w.px(12)
	w.makeRoom(width)
	w.canvas.Fill(w.x, w.y-w.px(8), w.x+width, w.y+w.px(9), w.palette.Background.Mix(color, 44))
	w.canvas.Text(w.small, text, w.x+w.px(6), w.y, color)
	w.x += width + w.px(9)
}

func (p *Painter) paintLegends() {
	bar, prices := p.readBar(), &p.panes[0]
	p.clipTo(prices)
	p.legendWords = p.legendWords[:0]
	w := writer{p, p.px(12), p.px(18)}
	w.heading(bar)
	for i := range p.scene.Compared {
		w.newRow()
		w.comparison(i, bar)
	}
	for i := range p.scene.Studies {
		if study := &p.scene.Studies[i]; !study.Definition.OwnPane || study.Hidden {
			w.newRow()
			w.study(study, bar)
		}
	}
	for i := range p.panes[1:] {
		pane := &p.panes[i+1]
		p.clipTo(pane)
		w.x, w.y = w.left(), pane.top+p.px(13)
		w.study(pane.study, bar)
	}
}

func (w *writer) heading(i int) {
	scene := w.scene
	instrument, bar := &scene.Series.Instrument, scene.Drawn.At(i)
	w.word(w.bold, w.keep(append(append(w.bytes(instrument.Symbol.Name()), " · "...), scene.Series.Interval...)), w.palette.Text, 10)
	if instrument.Symbol.Simulated() {
		w.badge(w.bytes("Simulated"), w.palette.Highlight())
	}
	if instrument.Delay > 0 {
		w.badge(w.keep(append(appendInt(w.bytes("Delayed "), int(instrument.Delay.Minutes())), " min"...)), w.palette.Highlight())
	}
	if state := scene.Status.State; state == market.Stale || state == market.Offline {
		w.badge(w.bytes(state.String()), w.palette.Named[7])
	}
	if scene.Chart.Type == charts.HeikinAshi {
		w.badge(w.bytes("Heikin-Ashi"), w.palette.Muted)
	}
	if scene.Chart.Scale == charts.Logarithmic && !w.panes[0].log {
		w.badge(w.bytes("Linear: a log scale needs prices above zero"), w.palette.Highlight())
	}
	color := w.palette.bySign(bar.Close - bar.Open)
	// A small chart gives the whole bar only under the crosshair.
	_, pointed := w.crosshairBar()
	whole := pointed || w.plotWidth > w.px(roomyPlot)
	if whole {
		w.value("O", indicator.Price, bar.Open, color)
		w.value("H", indicator.Price, bar.High, color)
		w.value("L", indicator.Price, bar.Low, color)
	}
	w.value("C", indicator.Price, bar.Close, color)
	if before := scene.Close.At(max(i-1, 0)); i > 0 && before != 0 {
		change := (bar.Close - before) / math.Abs(before) * 100
		w.word(w.body, w.keep(market.AppendPercent(w.text[:0], change)), w.palette.bySign(change), 9)
	}
	if whole && bar.Volume > 0 {
		w.value("Vol", indicator.Volume, bar.Volume, w.palette.Muted)
	}
}

func (w *writer) comparison(i, bar int) {
	top, symbol, pane := w.y, w.scene.Chart.Compared[i], &w.panes[0]
	w.word(w.body, w.bytes(symbol.Name()), w.palette.Muted, 8)
	if symbol.Simulated() {
		w.badge(w.bytes("Simulated"), w.palette.Highlight())
	}
	if value := w.rebased(pane, &w.scene.Compared[i], bar); pane.base > 0 && !math.IsNaN(value) {
		w.word(w.body, w.axisLabel(pane, value), w.comparisonColor(i), 9)
	} else {
		w.word(w.body, w.bytes("no data"), w.palette.Muted, 9)
	}
	w.endRow(top, OnComparison, string(symbol), Remove)
}

func (w *writer) study(study *charts.Study, bar int) {
	top, color := w.y, w.palette.Muted
	if study.ID == w.frame.Highlight.Object {
		color = w.palette.Highlight()
	}
	w.word(w.body, w.bytes(study.Label), color, 8)
	if study.Hidden {
		w.word(w.body, w.bytes("hidden"), w.palette.Background.Mix(color, 150), 9)
	}
	for i := range study.Outputs {
		value, color := math.NaN(), w.palette.Output(&study.Indicator, i)
		if at := bar - study.Shifts[i]; at >= 0 && at < w.scene.Series.Len() {
			value = study.Outputs[i].At(at)
		}
		if study.Definition.Outputs[i].Tone == indicator.Signed && value < 0 {
			color = w.palette.Down
		}
		name := ""
		if len(study.Outputs) > 3 { // too many to tell apart by colour
			name = study.Definition.Outputs[i].Name
		}
		w.value(name, study.Definition.Unit, value, color)
	}
	w.endRow(top, OnIndicator, study.ID, ToggleHidden)
}

// endRow records the row and, while the pointer is on it, shows its buttons from first to Remove.
func (w *writer) endRow(top int, part Part, id string, first Action) {
	size := w.rowHeight()
	width := int(Remove-first+1) * size
	left := min(w.x, w.plotWidth-width)
	row := image.Rect(0, top-size/2, left+width, w.y+size/2)
	if pointer := w.pointer(); pointer.In(row) {
		for action := first; action <= Remove; action, left = action+1, left+size {
			area := image.Rect(left, w.y-size/2, left+size, w.y+size/2)
			background, ink := w.palette.Background.Mix(w.palette.Text, 18), w.palette.Muted
			if pointer.In(area) {
				background, ink = w.palette.Background.Mix(w.palette.Text, 44), w.palette.Text
			}
			w.canvas.Fill(area.Min.X, area.Min.Y, area.Max.X, area.Max.Y, background)
			w.icon(action, area, ink)
			w.buttons = append(w.buttons, button{area, Target{Part: part, ID: id, Action: action}})
		}
	}
	w.buttons = append(w.buttons, button{row, Target{Part: part, ID: id}})
}

// icons are outlines on a grid of 20 by 20: an eye, a pencil, a speech bubble and a cross.
var icons = [...][][]raster.Point{
	ToggleHidden: {outline(3, 10, 6, 6.8, 10, 5.5, 14, 6.8, 17, 10, 14, 13.2, 10, 14.5, 6, 13.2, 3, 10), outline(10, 8.5, 11.5, 10, 10, 11.5, 8.5, 10, 10, 8.5)},
	Edit:         {outline(4.5, 15.5, 5.3, 12, 13, 4.3, 15.7, 7, 8, 14.7, 4.5, 15.5)},
	SendToChat:   {outline(4.5, 5.5, 15.5, 5.5, 15.5, 13.5, 9.5, 13.5, 6.5, 16.5, 6.5, 13.5, 4.5, 13.5, 4.5, 5.5)},
	Remove:       {outline(5.5, 5.5, 14.5, 14.5), outline(14.5, 5.5, 5.5, 14.5)},
}

func outline(coordinates ...float64) (points []raster.Point) {
	for i := 0; i < len(coordinates); i += 2 {
		points = append(points, raster.Point{X: coordinates[i], Y: coordinates[i+1]})
	}
	return points
}

func (p *Painter) icon(action Action, area image.Rectangle, color raster.Color) {
	at := func(point raster.Point) raster.Point {
		return raster.Point{X: float64(area.Min.X) + point.X*p.frame.Scale, Y: float64(area.Min.Y) + point.Y*p.frame.Scale}
	}
	for _, points := range icons[action] {
		for i, next := range points[1:] {
			p.canvas.Line(at(points[i]), at(next), raster.Pen{Color: color, Width: 1.2 * p.frame.Scale})
		}
	}
}
