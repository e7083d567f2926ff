package paint

import (
	"wick/charts"
	"wick/charts/raster"
)

// profileWidth is how much of the plot the longest row of a volume profile takes.
const profileWidth = 0.2

// paintProfile draws the volume at each price, for the bars in sight, from the right edge.
func (p *Painter) paintProfile(study *charts.Study) {
	if !study.Definition.Profile {
		return
	}
	profile, pane := &p.profile, &p.panes[0]
	study.Spec.Profile(&p.scene.Series, p.first, p.end, profile)
	if len(profile.Rows) == 0 {
		return
	}
	stretch := float64(p.plotWidth) * profileWidth / profile.Rows[profile.Control].Volume()
	for i, row := range profile.Rows {
		strength := raster.Eighth
		if i >= profile.AreaFirst && i <= profile.AreaLast {
			strength = raster.Quarter
		}
		top := pane.row(row.High)
		bottom := max(pane.row(row.Low)-p.hair(), top+1)
		split := p.plotWidth - int(row.Up*stretch)
		p.canvas.Tint(split, top, p.plotWidth, bottom, p.palette.Up, strength)
		p.canvas.Tint(split-int(row.Down*stretch), top, split, bottom, p.palette.Down, strength)
	}
	y := pane.row(profile.PointOfControl)
	p.canvas.Fill(0, y, p.plotWidth, y+p.hair(), p.palette.Output(&study.Indicator, 0))
}
