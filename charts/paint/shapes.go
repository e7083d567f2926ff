package paint

import (
	"math"
	"strconv"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/market"
)

// figure is a drawing in pixels. Painting and hit-testing both read it, so they cannot disagree.
type figure struct {
	handles []raster.Point
	strokes []stroke
	areas   []area
	notes   []note
	letters []byte
	levels  []charts.Level
}

type stroke struct {
	from, to raster.Point
	color    raster.Color
	// A guide is always thin and dashed.
	guide bool
}

// area lies between the line from a to b and the same line moved down by depth.
type area struct {
	a, b  raster.Point
	depth float64
	color raster.Color
}

type note struct {
	// at is the middle of the left, centre or right edge, as align is 0, 0.5 or 1.
	at       raster.Point
	align    float64
	from, to int // in letters
	color    raster.Color
}

func (f *figure) line(from, to raster.Point, color raster.Color) {
	f.strokes = append(f.strokes, stroke{from, to, color, false})
}

func (f *figure) box(a, b raster.Point, color raster.Color) {
	f.areas = append(f.areas, area{raster.Point{X: min(a.X, b.X), Y: a.Y}, raster.Point{X: max(a.X, b.X), Y: a.Y}, b.Y - a.Y, color})
}

// note places the letters that were added since the last note.
func (f *figure) note(x, y, align float64, color raster.Color) {
	from := 0
	if n := len(f.notes); n > 0 {
		from = f.notes[n-1].to
	}
	if from < len(f.letters) {
		f.notes = append(f.notes, note{raster.Point{X: x, Y: y}, align, from, len(f.letters), color})
	}
}

func (f *figure) write(text string) { f.letters = append(f.letters, text...) }

func (p *Painter) place(point charts.Point) raster.Point {
	x := raster.Pixel(p.x(charts.PositionOf(&p.scene.Series, point.Time)))
	return raster.Point{X: p.centre(slot{x: x}), Y: p.panes[0].y(point.Price)}
}

// sketch works out a drawing's figure. It is valid until the next call.
func (p *Painter) sketch(d *charts.Drawing) *figure {
	f := &p.figure
	*f = figure{f.handles[:0], f.strokes[:0], f.areas[:0], f.notes[:0], f.letters[:0], f.levels[:0]}
	for _, point := range d.Points {
		f.handles = append(f.handles, p.place(point))
	}
	color := p.palette.Resolve(d.Color, p.palette.Accent())
	a, b := f.handles[0], f.handles[min(1, len(f.handles)-1)]
	pane, lift := &p.panes[0], float64(p.px(10))
	// The caption goes above the highest point unless the kind says otherwise.
	caption := a
	for _, handle := range f.handles {
		if handle.Y < caption.Y {
			caption = handle
		}
	}
	caption.Y -= lift
	align := 0.5

	switch d.Kind {
	case charts.HorizontalLine:
		f.line(raster.Point{Y: a.Y}, raster.Point{X: float64(p.plotWidth), Y: a.Y}, color)
		f.handles[0].X = min(max(a.X, 2*lift), float64(p.plotWidth)-2*lift)
		caption.X, align = float64(p.plotWidth)-lift, 1
	case charts.VerticalLine:
		f.line(raster.Point{X: a.X}, raster.Point{X: a.X, Y: float64(p.plotHeight)}, color)
		f.handles[0].Y = float64(pane.top+pane.bottom) / 2
		caption, align = raster.Point{X: a.X + lift/2, Y: float64(pane.bottom) * 0.8}, 0
	case charts.Ray:
		far := 1e6 / max(math.Hypot(b.X-a.X, b.Y-a.Y), 1)
		f.line(a, raster.Point{X: b.X + (b.X-a.X)*far, Y: b.Y + (b.Y-a.Y)*far}, color)
	case charts.Rectangle:
		f.box(a, b, color)
		corners := [...]raster.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}, a}
		for i := range 4 {
			f.line(corners[i], corners[i+1], color)
		}
		caption, align = raster.Point{X: max(min(a.X, b.X), min(0, max(a.X, b.X))), Y: max(a.Y, b.Y) + lift}, 0
	case charts.Channel:
		f.channel(a, b, f.handles[2], color)
	case charts.FibRetracement, charts.FibExtension:
		p.sketchLevels(d, color)
	case charts.Arrow:
		f.arrow(a, b, lift, color)
		caption = raster.Point{X: a.X, Y: a.Y + math.Copysign(lift, a.Y-b.Y)}
	case charts.Text:
		caption, align, color = raster.Point{X: a.X + lift*0.7, Y: a.Y}, 0, p.palette.Resolve(d.Color, p.palette.Text)
		f.line(a, a, color)
	case charts.Ruler:
		p.sketchRuler(d)
		caption = raster.Point{X: (a.X + b.X) / 2, Y: max(a.Y, b.Y) + lift}
	case charts.Position:
		p.sketchPosition(d)
		caption = raster.Point{X: (a.X + b.X) / 2, Y: min(b.Y, f.handles[2].Y) - lift}
	default:
		for i, next := range f.handles[1:] {
			f.line(f.handles[i], next, color)
		}
	}
	f.write(d.Label)
	if d.Agent != "" && d.Label != "" && d.Kind != charts.Text {
		f.write(" · drawn by ")
		f.write(d.Agent)
	}
	f.note(caption.X, caption.Y, align, color)
	return f
}

func (f *figure) channel(a, b, through raster.Point, color raster.Color) {
	if a.X > b.X {
		a, b = b, a
	}
	depth := through.Y - a.Y
	if b.X > a.X {
		depth -= (b.Y - a.Y) / (b.X - a.X) * (through.X - a.X)
	}
	lower := func(point raster.Point, by float64) raster.Point { return raster.Point{X: point.X, Y: point.Y + by} }
	f.areas = append(f.areas, area{a, b, depth, color})
	f.handles[2] = raster.Point{X: (a.X + b.X) / 2, Y: (a.Y+b.Y)/2 + depth}
	f.line(a, b, color)
	f.line(lower(a, depth), lower(b, depth), color)
	f.strokes = append(f.strokes, stroke{lower(a, depth/2), lower(b, depth/2), color, true})
}

func (f *figure) arrow(from, to raster.Point, size float64, color raster.Color) {
	f.line(from, to, color)
	heading := math.Atan2(from.Y-to.Y, from.X-to.X)
	for _, spread := range [...]float64{-0.45, 0.45} {
		sin, cos := math.Sincos(heading + spread)
		f.line(to, raster.Point{X: to.X + cos*size, Y: to.Y + sin*size}, color)
	}
}

func (p *Painter) writePrice(price float64) {
	p.figure.letters = market.AppendPrice(p.figure.letters, price, p.scene.Series.Instrument.Digits)
}

func (p *Painter) writeChange(from, to float64) {
	p.figure.letters = market.AppendPercent(p.figure.letters, (to-from)/math.Abs(from)*100)
}

func (p *Painter) sketchLevels(d *charts.Drawing, color raster.Color) {
	f := &p.figure
	for i, next := range f.handles[1:] {
		f.strokes = append(f.strokes, stroke{f.handles[i], next, p.palette.Muted, true})
	}
	left, right := min(f.handles[0].X, f.handles[1].X), max(f.handles[0].X, f.handles[1].X)
	if d.Kind == charts.FibExtension {
		left, right = f.handles[2].X, f.handles[2].X+right-left
	}
	f.levels = d.AppendLevels(f.levels)
	lastLabel := math.Inf(1)
	for _, level := range f.levels {
		y := p.panes[0].y(level.Price)
		f.line(raster.Point{X: left, Y: y}, raster.Point{X: right, Y: y}, color)
		if math.Abs(y-lastLabel) < float64(p.px(12)) {
			continue
		}
		lastLabel = y
		f.letters = strconv.AppendFloat(f.letters, level.Ratio, 'f', -1, 64)
		f.write("  ")
		p.writePrice(level.Price)
		f.note(left-float64(p.px(6)), y, 1, color)
	}
}

func (p *Painter) sketchRuler(d *charts.Drawing) {
	f, from, to := &p.figure, d.Points[0], d.Points[1]
	a, b := f.handles[0], f.handles[1]
	color := p.palette.Resolve(d.Color, p.palette.bySign(to.Price-from.Price))
	middle := (a.X + b.X) / 2
	f.box(a, b, color)
	for _, y := range [...]float64{a.Y, b.Y} {
		f.strokes = append(f.strokes, stroke{raster.Point{X: a.X, Y: y}, raster.Point{X: b.X, Y: y}, color, true})
	}
	f.arrow(raster.Point{X: middle, Y: a.Y}, raster.Point{X: middle, Y: b.Y}, float64(p.px(7)), color)
	p.writePrice(to.Price - from.Price)
	f.write("  ")
	p.writeChange(from.Price, to.Price)
	f.write("  ")
	series := &p.scene.Series
	f.letters = appendInt(f.letters, int(math.Abs(charts.PositionOf(series, to.Time)-charts.PositionOf(series, from.Time))))
	f.write(" bars")
	f.note(middle, min(a.Y, b.Y)-float64(p.px(10)), 0.5, color)
}

func (p *Painter) sketchPosition(d *charts.Drawing) {
	f := &p.figure
	entry, inset := f.handles[0], float64(p.px(10))
	left, right := entry.X, max(f.handles[1].X, f.handles[2].X, entry.X+p.spacing)
	for i, name := range [...]string{"Stop ", "Target "} {
		edge, color := f.handles[i+1].Y, [...]raster.Color{p.palette.Down, p.palette.Up}[i]
		f.box(entry, raster.Point{X: right, Y: edge}, color)
		f.line(raster.Point{X: left, Y: edge}, raster.Point{X: right, Y: edge}, color)
		f.write(name)
		p.writePrice(d.Points[i+1].Price)
		f.write("  ")
		p.writeChange(d.Points[0].Price, d.Points[i+1].Price)
		if ratio := d.RewardToRisk(); i == 1 && ratio > 0 {
			f.write("  ")
			f.letters = market.AppendPrice(f.letters, ratio, 2)
			f.write("R")
		}
		// The label sits inside its zone if there is room.
		inward := math.Copysign(inset, entry.Y-edge)
		if math.Abs(entry.Y-edge) < 2*inset {
			inward = -inward
		}
		f.note(left+inset/2, edge+inward, 0, color)
	}
	f.line(entry, raster.Point{X: right, Y: entry.Y}, p.palette.Muted)
	f.write("Entry ")
	p.writePrice(d.Points[0].Price)
	f.note(left-inset, entry.Y, 1, p.palette.Muted)
}
