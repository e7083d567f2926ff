package paint

import (
	"slices"
	"strconv"
	"time"

	"wick/charts"
	"wick/charts/raster"
)

// rank is the largest calendar unit that begins at a tick. It picks the label.
type rank int

const (
	secondRank rank = iota
	minuteRank
	dayRank
	monthRank
	yearRank
)

var rankLayouts = [...]string{"15:04:05", "15:04", "2 Jan", "Jan", "2006"}

type timeTick struct {
	x    int
	at   time.Time
	rank rank
}

const (
	day   = 24 * time.Hour
	month = 30 * day
	year  = 12 * month
)

var timeSteps = [...]time.Duration{
	time.Second, 2 * time.Second, 5 * time.Second, 15 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour,
	day, 2 * day, 4 * day, 7 * day, 14 * day, month, 2 * month, 3 * month, 6 * month,
	year, 2 * year, 5 * year, 10 * year, 25 * year, 100 * year,
}

func stepAtLeast(milliseconds float64) time.Duration {
	for _, step := range timeSteps {
		if float64(step.Milliseconds()) >= milliseconds {
			return step
		}
	}
	return timeSteps[len(timeSteps)-1]
}

// nextBoundary returns the first round time after t, on t's own calendar.
func nextBoundary(t time.Time, step time.Duration) time.Time {
	y, m, d := t.Date()
	switch {
	case step >= year:
		n := int(step / year)
		return time.Date((y/n+1)*n, 1, 1, 0, 0, 0, 0, t.Location())
	case step >= month:
		n := time.Month(step / month)
		return time.Date(y, ((m-1)/n+1)*n+1, 1, 0, 0, 0, 0, t.Location())
	case step >= day:
		n := int(step / day)
		if d = ((d-1)/n+1)*n + 1; n > 1 && d+n/2 > 30 { // too near the month's end
			m, d = m+1, 1
		}
		return time.Date(y, m, d, 0, 0, 0, 0, t.Location())
	}
	_, offset := t.Zone()
	shift := time.Duration(offset) * time.Second
	return t.Add(shift).Truncate(step).Add(step - shift)
}

func rankOf(at, before time.Time) rank {
	y, m, d := at.Date()
	switch lastY, lastM, lastD := before.Date(); {
	case y != lastY:
		return yearRank
	case m != lastM:
		return monthRank
	case d != lastD:
		return dayRank
	case at.Second() == 0:
		return minuteRank
	}
	return secondRank
}

// clock returns a bar's time for labels. A daily bar keeps its venue's date in any display zone.
func (p *Painter) clock(position int) time.Time {
	series := &p.scene.Series
	return time.UnixMilli(charts.TimeAt(series, position)).In(charts.LabelZone(series, p.frame.Zone))
}

func (p *Painter) placeTimeTicks() {
	p.timeTicks = p.timeTicks[:0]
	series, gap := &p.scene.Series, p.px(64)
	bars := max(float64(p.px(84))/p.spacing, 1)
	step := stepAtLeast(bars * float64(series.Interval.Duration().Milliseconds()))
	if step > 2*time.Hour { // from here on, closed hours count
		step = stepAtLeast(bars * charts.Pace(series))
	}
	last := p.barAt(float64(p.plotWidth))
	for position := max(p.barAt(0)-int(bars)-1, 0); position <= last; {
		boundary := nextBoundary(p.clock(position), step).UnixMilli()
		position = max(position+1, int(charts.PositionOf(series, boundary-1))+1)
		at := p.clock(position)
		tick := timeTick{raster.Pixel(p.x(float64(position))), at, rankOf(at, p.clock(position-1))}
		if step >= time.Minute {
			tick.rank = max(tick.rank, minuteRank)
		}
		if n := len(p.timeTicks); n > 0 && tick.x-p.timeTicks[n-1].x < gap {
			if tick.rank > p.timeTicks[n-1].rank {
				p.timeTicks[n-1] = tick
			}
		} else if tick.x < p.plotWidth {
			p.timeTicks = append(p.timeTicks, tick)
		}
	}
	// A few bars may lie between two round times.
	if first := raster.Pixel(p.x(0)); first >= 0 && first < p.plotWidth && (len(p.timeTicks) == 0 || p.timeTicks[0].x-first >= gap) {
		p.timeTicks = slices.Insert(p.timeTicks, 0, timeTick{first, p.clock(0), dayRank})
	}
}

func (p *Painter) paintTimeAxis() {
	middle := (p.plotHeight + p.frame.Height) / 2
	coveredFrom, coveredTo := 0, 0
	if position, shown := p.crosshairBar(); shown {
		label := p.keep(charts.AppendBarTime(append(p.clock(position).AppendFormat(p.text[:0], "Mon"), ' '), p.clock(position), p.scene.Series.Interval))
		width := p.small.Width(label) + p.px(16)
		coveredFrom = max(min(raster.Pixel(p.x(float64(position)))-width/2, p.frame.Width-width), 0)
		coveredTo = coveredFrom + width
		p.canvas.Fill(coveredFrom, p.plotHeight+p.hair(), coveredTo, p.frame.Height-p.px(2), p.palette.Tag)
		p.canvas.Text(p.small, label, coveredFrom+p.px(8), middle, inkOn(p.palette.Tag))
	}
	for _, tick := range p.timeTicks {
		label, color := p.keep(tick.at.AppendFormat(p.text[:0], rankLayouts[tick.rank])), p.palette.Muted
		if tick.rank >= monthRank {
			color = p.palette.Text
		}
		width := p.small.Width(label)
		if left := tick.x - width/2; left >= 0 && (left > coveredTo || left+width < coveredFrom) {
			p.canvas.Text(p.small, label, left, middle, color)
		}
	}
}

func appendInt(text []byte, n int) []byte { return strconv.AppendInt(text, int64(n), 10) }
