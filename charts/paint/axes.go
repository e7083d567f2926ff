package paint

import (
	"image"
	"math"
	"time"

	"wick/charts"
	"wick/charts/raster"
)

type valueTick struct {
	y     int
	value float64
}

// tag is a coloured label on a value axis. Later ones cover earlier ones.
type tag struct {
	pane      *pane
	value     float64
	color     raster.Color
	countdown bool
}

// roundStep returns the first of 1, 2, 2.5 and 5 times a power of ten that is
// at least rough, and that a label with the given digits can show.
func roundStep(rough float64, digits int) float64 {
	tick := math.Pow10(-digits)
	power := math.Pow10(int(math.Floor(math.Log10(max(rough, tick) * 1.000001))))
	for _, multiple := range [...]float64{1, 2, 2.5, 5} {
		if multiple*power >= rough && (multiple != 2.5 || power > 2*tick) {
			return multiple * power
		}
	}
	return 10 * power
}

func (p *Painter) placeValueTicks(pane *pane) {
	pane.firstTick = len(p.valueTicks)
	add := func(value float64) {
		if y := pane.row(value); y >= pane.top && y < pane.bottom {
			p.valueTicks = append(p.valueTicks, valueTick{y, value})
		}
	}
	gap := min(float64(p.px(48)), max(float64(pane.bottom-pane.top)/8, float64(p.px(24))))
	if pane.study != nil {
		gap = float64(p.px(30))
	}
	if pane.study != nil && len(pane.study.Definition.Guides) > 1 {
		for _, guide := range pane.study.Definition.Guides {
			add(guide)
		}
		pane.endTick = len(p.valueTicks)
		return
	}
	// Ticks are round in what the axis shows: label = value*gain + offset.
	gain, offset, digits := 1.0, 0.0, p.digits(pane.unit)
	if pane.base > 0 {
		gain, offset, digits = 100/pane.base, -100, 2
	}
	// The step is worked out afresh at each tick, since it grows along a log scale.
	y := float64(pane.bottom)
	for count := 0; y >= float64(pane.top) && count < 100; count++ {
		value := pane.valueAt(y)
		step := roundStep((pane.valueAt(y-gap)-value)*gain, digits)
		lead := 1e-6
		if pane.log && count > 0 {
			lead = 0.6
		}
		value = (math.Ceil((value*gain+offset)/step+lead)*step - offset) / gain
		add(value)
		y = pane.y(value)
	}
	pane.endTick = len(p.valueTicks)
}

func (p *Painter) paintAxes() {
	for i := range p.panes {
		p.paintValueAxis(&p.panes[i])
	}
	p.unclip()
	p.paintTimeAxis()
}

func (p *Painter) paintValueAxis(pane *pane) {
	p.canvas.Clip(image.Rect(p.plotWidth, pane.top, p.frame.Width, pane.bottom))
	left, half := p.plotWidth+p.px(8), p.px(7)
	labelled := -p.frame.Height
	for _, tick := range p.valueTicks[pane.firstTick:pane.endTick] {
		// An indicator's guides come too close in a short pane.
		crowded := max(tick.y-labelled, labelled-tick.y) < p.px(12)
		if top, bottom := tick.y-half, tick.y+half; top >= pane.top && bottom <= pane.bottom && !crowded && !p.covered(p.tags, pane, top, bottom) {
			p.canvas.Text(p.small, p.axisLabel(pane, tick.value), left, tick.y, p.palette.Muted)
			labelled = tick.y
		}
	}
	for i, tag := range p.tags {
		top, bottom := p.tagRows(tag)
		if tag.pane != pane || p.covered(p.tags[i+1:], pane, top+p.px(4), top+p.px(14)) {
			continue
		}
		p.canvas.Fill(p.plotWidth, top, p.frame.Width, bottom, tag.color)
		p.canvas.Text(p.small, p.axisLabel(pane, tag.value), left, top+p.px(9), inkOn(tag.color))
		if tag.countdown {
			p.canvas.Text(p.small, p.keep(appendCountdown(p.text[:0], p.untilClose())), left, top+p.px(23), tag.color.Mix(inkOn(tag.color), 200))
		}
	}
}

// covered reports whether a tag lies over some rows. Half a figure is worse than none.
func (p *Painter) covered(tags []tag, pane *pane, from, to int) bool {
	for _, tag := range tags {
		if top, bottom := p.tagRows(tag); tag.pane == pane && to > top && from < bottom {
			return true
		}
	}
	return false
}

// tagRows keeps a tag inside its pane, so that a price out of sight still shows at the edge.
func (p *Painter) tagRows(t tag) (top, bottom int) {
	height := p.px(18)
	if t.countdown {
		height = p.px(32)
	}
	top = max(min(t.pane.row(t.value)-p.px(9), t.pane.bottom-height), t.pane.top)
	return top, top + height
}

func (p *Painter) untilClose() time.Duration {
	if p.frame.Now.IsZero() {
		return 0
	}
	return charts.UntilClose(p.scene, p.frame.Now)
}

// appendCountdown shows seconds only in the last minutes, so that an idle chart is not redrawn every second.
func appendCountdown(text []byte, left time.Duration) []byte {
	count := func(n time.Duration, unit string) { text = append(appendInt(text, int(n)), unit...) }
	switch {
	case left >= 24*time.Hour:
		count(left/(24*time.Hour), "d ")
		count(left/time.Hour%24, "h")
	case left >= time.Hour:
		count(left/time.Hour, "h ")
		count(left/time.Minute%60, "m")
	case left >= FineCountdown:
		count(left/time.Minute, " min")
	default:
		text = time.Time{}.Add(left).AppendFormat(text, "04:05")
	}
	return text
}

// FineCountdown is how long before the close the countdown starts to show seconds.
const FineCountdown = 2 * time.Minute
