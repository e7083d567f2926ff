package paint

import (
	"image"
	"math"
	"slices"

	"wick/charts"
	"wick/charts/raster"
)

func (p *Painter) paintDrawings() {
	draft := p.frame.Draft
	p.captions = p.captions[:0]
	for i := range p.scene.Drawings {
		if d := &p.scene.Drawings[i]; !d.Hidden && (draft == nil || draft.ID != d.ID) {
			p.paintDrawing(d, d.ID == p.frame.Selected)
		}
	}
	if draft != nil {
		p.paintDrawing(draft, true)
	}
}

func (p *Painter) paintDrawing(d *charts.Drawing, selected bool) {
	pane, f := &p.panes[0], p.sketch(d)
	p.clipTo(pane)
	switch d.Kind {
	case charts.VerticalLine:
		p.canvas.Clip(image.Rect(0, 0, p.plotWidth, p.plotHeight))
	case charts.HorizontalLine:
		if y := pane.row(d.Points[0].Price); y >= pane.top && y < pane.bottom {
			p.tags = append(p.tags, tag{pane: pane, value: d.Points[0].Price, color: f.strokes[0].color})
		}
	}
	for _, a := range f.areas {
		if a.a.Y == a.b.Y {
			top, bottom := raster.Pixel(min(a.a.Y, a.a.Y+a.depth)), raster.Pixel(max(a.a.Y, a.a.Y+a.depth))
			p.canvas.Tint(raster.Pixel(a.a.X), top, raster.Pixel(a.b.X), bottom, a.color, raster.Eighth)
		} else {
			p.canvas.Stretch(a.a.X, a.b.X, a.a.Y, a.b.Y, a.a.Y+a.depth, a.b.Y+a.depth)
			p.canvas.TintBand(a.color, raster.Sixteenth)
		}
	}
	highlighted := d.ID != "" && d.ID == p.frame.Highlight.Object
	for _, s := range f.strokes {
		width := max(d.Width, 1)
		if highlighted {
			s.color, width = p.palette.Highlight(), width+1
		}
		p.paintStroke(s, width, d.Dashed)
	}
	for i, n := range f.notes {
		if area := p.noteArea(n); area.Overlaps(image.Rect(0, pane.top, p.plotWidth, pane.bottom)) {
			switch caption := d.Label != "" && i == len(f.notes)-1; {
			case (!caption || d.Finding != "") && !selected && len(f.handles) > 1 && math.Abs(f.handles[0].X-f.handles[len(f.handles)/2].X) < float64(p.px(10)):
				continue // on a longer interval it is a sliver, and its words only clutter
			case !caption:
				p.canvas.Fill(area.Min.X-p.px(3), area.Min.Y+p.px(1), area.Max.X+p.px(3), area.Max.Y-p.px(1), p.palette.Background)
			case d.Kind != charts.Text:
				var free bool
				if area, free = p.clearOfCaptions(area); !free && !selected && !highlighted {
					continue // printed over another, neither could be read
				}
				fallthrough
			default:
				p.veil(area.Inset(p.px(2)))
			}
			if highlighted {
				n.color = p.palette.Highlight()
			}
			p.canvas.Text(p.small, f.letters[n.from:n.to], area.Min.X, (area.Min.Y+area.Max.Y)/2, n.color)
		}
	}
	if selected {
		ring := p.palette.Accent()
		if d.Locked {
			ring = p.palette.Muted
		}
		for _, handle := range f.handles {
			p.canvas.Disc(handle, 5*p.frame.Scale, ring)
			p.canvas.Disc(handle, 3.4*p.frame.Scale, p.palette.Background)
		}
	}
}

// clearOfCaptions moves a caption a row or two, and reports whether that keeps it off the earlier ones.
func (p *Painter) clearOfCaptions(area image.Rectangle) (image.Rectangle, bool) {
	for _, rows := range [...]int{0, 1, -1, 2, -2} {
		if moved := area.Add(image.Pt(0, rows*p.px(16))); !slices.ContainsFunc(p.captions, moved.Overlaps) {
			p.captions = append(p.captions, moved.Inset(p.px(2)))
			return moved, true
		}
	}
	return area, false
}

// veil fades what lies behind text, which keeps that readable over bars.
func (p *Painter) veil(area image.Rectangle) {
	p.canvas.Tint(area.Min.X-p.px(3), area.Min.Y, area.Max.X+p.px(3), area.Max.Y, p.palette.Background, raster.Half)
}

func (p *Painter) noteArea(n note) image.Rectangle {
	width := p.small.Width(p.figure.letters[n.from:n.to])
	left, middle := raster.Pixel(n.at.X-n.align*float64(width)), raster.Pixel(n.at.Y)
	if n.at.X < float64(p.plotWidth) { // one whose place is in sight is not cut by the axis
		left = min(left, p.plotWidth-width-p.px(4))
	}
	return image.Rect(left, middle-p.px(8), left+width, middle+p.px(8))
}

// paintStroke puts level and upright lines on whole pixels, which keeps them sharp.
func (p *Painter) paintStroke(s stroke, width int, dashed bool) {
	dash := 0
	if s.guide {
		width = 1
	}
	if dashed || s.guide {
		dash = p.px(4)
	}
	if s.from.X != s.to.X && s.from.Y != s.to.Y {
		p.canvas.Line(s.from, s.to, raster.Pen{Color: s.color, Width: (float64(width) + 0.3) * p.frame.Scale, Dash: dash})
		return
	}
	thickness := width * p.hair()
	left, top := raster.Pixel(min(s.from.X, s.to.X))-thickness/2, raster.Pixel(min(s.from.Y, s.to.Y))-(thickness-p.hair())/2
	right, bottom := raster.Pixel(max(s.from.X, s.to.X))-thickness/2, raster.Pixel(max(s.from.Y, s.to.Y))-(thickness-p.hair())/2
	p.canvas.Rule(left, top, right+thickness, bottom+thickness, s.color, dash)
}
