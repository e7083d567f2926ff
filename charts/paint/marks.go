package paint

import (
	"image"
	"slices"
	"sort"

	"wick/charts"
	"wick/charts/raster"
	"wick/internal/analysis/indicator"
)

// Badge is an event on the time axis, such as an earnings report.
type Badge struct {
	Time          int64
	Letter, Label string
	Color         charts.Color
}

// Fill is a trade on a bar.
type Fill struct {
	Time  int64
	Price float64
	Buy   bool
	Label string
	// Hollow marks a trade that was only simulated.
	Hollow bool
}

// Level is the price of a position or an order.
type Level struct {
	Price float64
	Label string
	Color charts.Color
	// Dashed marks what has yet to happen. Its label is followed by its price, since another tag may cover its own.
	Dashed bool
}

// Marks are what other parts of Wick put on a chart. Badges and fills are sorted by time.
type Marks struct {
	Badges []Badge
	Fills  []Fill
	Levels []Level
}

// roomyPlot is the width from which labels and legends are written in full.
const roomyPlot = 440

// mostMarks bounds the badges and the fills of one frame, keeping the newest.
const mostMarks = 400

func (p *Painter) pointer() image.Point {
	if !p.frame.Hovering {
		return image.Pt(-1, -1)
	}
	return image.Pt(raster.Pixel(p.frame.Pointer.X), raster.Pixel(p.frame.Pointer.Y))
}

// inSight returns the range of sorted marks whose times lie in the plot.
func (p *Painter) inSight(count int, timeOf func(int) int64) (from, to int) {
	series := &p.scene.Series
	first, end := charts.TimeAt(series, p.barAt(0)), charts.TimeAt(series, p.barAt(float64(p.plotWidth))+1)
	to = sort.Search(count, func(i int) bool { return timeOf(i) >= end })
	return max(sort.Search(to, func(i int) bool { return timeOf(i) >= first }), to-mostMarks), to
}

func (p *Painter) mark(centre raster.Point, radius int, part Part, index int) image.Rectangle {
	x, y := raster.Pixel(centre.X), raster.Pixel(centre.Y)
	area := image.Rect(x-radius, y-radius, x+radius+1, y+radius+1)
	p.buttons = append(p.buttons, button{area: area, target: Target{Part: part, Index: index}})
	return area
}

func (p *Painter) paintMarks() {
	pane := &p.panes[0]
	p.clipTo(pane)
	for _, level := range p.frame.Marks.Levels {
		if y := pane.row(level.Price); y >= pane.top && y < pane.bottom {
			color, dash := p.palette.Resolve(level.Color, p.palette.Accent()), map[bool]int{true: p.px(5)}[level.Dashed]
			p.canvas.Rule(0, y, p.plotWidth, y+p.hair(), color, dash)
			p.tags = append(p.tags, tag{pane: pane, value: level.Price, color: color})
		}
	}
	p.paintTrades()
	p.paintBadges()
}

// paintLevelLabels follows the legends, which must never keep a trader from reading or dragging a stop.
func (p *Painter) paintLevelLabels() {
	p.clipTo(&p.panes[0])
	for i, level := range p.frame.Marks.Levels {
		p.paintLevelLabel(i, level)
	}
}

func (p *Painter) paintLevelLabel(index int, level Level) {
	pane, color := &p.panes[0], p.palette.Resolve(level.Color, p.palette.Accent())
	y, half := pane.row(level.Price), p.px(9)
	if y < pane.top || y >= pane.bottom {
		return
	}
	label := p.bytes(level.Label)
	if level.Dashed && p.plotWidth > p.px(roomyPlot) {
		label = p.keep(p.appendValue(append(label, " at "...), indicator.Price, level.Price))
	}
	// The label stands clear of the newest bars.
	left := max(p.plotWidth/2-p.small.Width(label)/2, 0)
	area := p.clearOfLabels(image.Rect(left, y-half, left+p.small.Width(label)+p.px(14), y+half))
	p.canvas.Fill(area.Min.X, area.Min.Y, area.Max.X, area.Max.Y, color)
	p.canvas.Fill(area.Min.X+p.hair(), area.Min.Y+p.hair(), area.Max.X-p.hair(), area.Max.Y-p.hair(), p.palette.Background)
	p.canvas.Text(p.small, label, area.Min.X+p.px(7), area.Min.Y+half, color)
	// Only its label is a handle, so that panning across the line cannot move an order.
	p.buttons = append(p.buttons, button{area: area, target: Target{Part: OnLevel, Index: index}})
}

// clearOfLabels finds a level's label a free place in its own row, or else in the nearest. It covers the legend only where that
// would take it more than a row from its line.
func (p *Painter) clearOfLabels(wanted image.Rectangle) image.Rectangle {
	if area, found := p.roomNear(wanted, 2, p.legendWords); found {
		return area
	}
	area, _ := p.roomNear(wanted, 4, nil)
	return area
}

// roomNear looks for room in a label's own row, and then up to some half rows below and above it.
func (p *Painter) roomNear(wanted image.Rectangle, reach int, words []image.Rectangle) (image.Rectangle, bool) {
	pane, steps := image.Rect(0, p.panes[0].top, p.plotWidth, p.panes[0].bottom), [...]int{0, 1, -1, 2, -2, 3, -3, 4, -4}
	for _, halfRows := range steps[:1+2*reach] {
		moved := wanted.Add(image.Pt(0, halfRows*wanted.Dy()/2))
		if area, free := p.slideLabel(moved, words); free && (halfRows == 0 || area.In(pane)) {
			return area, true
		}
	}
	return wanted, false
}

// slideLabel moves a label off some words and the labels already placed: to the left, and to the right once that side is full.
func (p *Painter) slideLabel(wanted image.Rectangle, words []image.Rectangle) (image.Rectangle, bool) {
	for _, leftward := range [...]bool{true, false} {
		for area := wanted; area.Min.X >= 0 && area.Max.X <= p.plotWidth; {
			var obstacle image.Rectangle
			if i := slices.IndexFunc(words, area.Overlaps); i >= 0 {
				obstacle = words[i]
			} else if i := slices.IndexFunc(p.buttons, func(b button) bool { return b.target.Part == OnLevel && b.area.Overlaps(area) }); i >= 0 {
				obstacle = p.buttons[i].area
			}
			switch {
			case obstacle.Empty():
				return area, true
			case leftward:
				area = area.Add(image.Pt(obstacle.Min.X-area.Max.X-p.px(4), 0))
			default:
				area = area.Add(image.Pt(obstacle.Max.X-area.Min.X+p.px(4), 0))
			}
		}
	}
	return wanted, false
}

func (p *Painter) paintTrades() {
	fills, size := p.frame.Marks.Fills, 5.5*p.frame.Scale
	from, to := p.inSight(len(fills), func(i int) int64 { return fills[i].Time })
	for i := from; i < to; i++ {
		// An arrowhead whose tip is the price: from below for a buy, from above for a sale.
		tip, color, back := p.place(charts.Point{Time: fills[i].Time, Price: fills[i].Price}), p.palette.Accent(), 1.8*size
		if !fills[i].Buy {
			color, back = p.palette.Named[5], -back
		}
		for row := 0.0; row < 1.8*size; row++ {
			y, reach := raster.Pixel(tip.Y+row*back/(1.8*size)), int(row/1.8)
			p.canvas.Fill(raster.Pixel(tip.X)-reach, y, raster.Pixel(tip.X)+reach+1, y+1, color)
			if inner := reach - p.hair(); fills[i].Hollow && inner > 0 && row < 1.8*size-float64(p.hair()) {
				p.canvas.Fill(raster.Pixel(tip.X)-inner, y, raster.Pixel(tip.X)+inner+1, y+1, p.palette.Background)
			}
		}
		if area := p.mark(raster.Point{X: tip.X, Y: tip.Y + back/2}, p.px(7), OnFill, i); p.pointer().In(area) {
			p.hint, p.hintAt = fills[i].Label, area
		}
	}
}

func (p *Painter) paintBadges() {
	badges, radius := p.frame.Marks.Badges, p.px(8)
	from, to := p.inSight(len(badges), func(i int) int64 { return badges[i].Time })
	lastX, stacked := -1e9, 0
	for i := from; i < to; i++ {
		centre := p.place(charts.Point{Time: badges[i].Time})
		if stacked++; centre.X-lastX >= float64(2*radius) {
			lastX, stacked = centre.X, 0
		} else if stacked > 3 {
			continue // zoom in, or see the tabs, for the rest
		}
		centre.Y = float64(p.panes[0].bottom-radius-p.px(3)-stacked*(2*radius+p.px(1))) + 0.5
		color, letter := p.palette.Resolve(badges[i].Color, p.palette.Muted), p.bytes(badges[i].Letter)
		p.canvas.Disc(centre, float64(radius), color)
		p.canvas.Disc(centre, float64(radius)-1.2*p.frame.Scale, p.palette.Background)
		p.canvas.Text(p.small, letter, raster.Pixel(centre.X+0.5)-p.small.Width(letter)/2, raster.Pixel(centre.Y), color)
		if area := p.mark(centre, radius, OnBadge, i); p.pointer().In(area) {
			p.hint, p.hintAt = badges[i].Label, area
		}
	}
}

// paintHint names the mark under the pointer.
func (p *Painter) paintHint() {
	if p.hint == "" {
		return
	}
	p.unclip()
	text := p.bytes(p.hint)
	width, bottom := p.small.Width(text)+p.px(16), max(p.hintAt.Min.Y-p.px(4), p.px(22))
	left := max(min(p.hintAt.Min.X-width/2, p.plotWidth-width), 0)
	p.canvas.Fill(left, bottom-p.px(22), left+width, bottom, p.palette.Tag)
	p.canvas.Text(p.small, text, left+p.px(8), bottom-p.px(11), inkOn(p.palette.Tag))
	p.hint = ""
}
