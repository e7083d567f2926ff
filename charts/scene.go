package charts

import (
	"slices"
	"strconv"

	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// Scene is all that one chart shows at one moment. It never changes.
type Scene struct {
	// Version is that of the workspace snapshot it was made from.
	Version uint64
	Chart   Chart
	Colors  Colors
	// Series holds the real bars, and Drawn those on the screen, which differ for Heikin-Ashi.
	Series, Drawn            market.Series
	Status                   market.Status
	High, Low, Close, Volume Track
	Studies                  []Study
	Drawings                 []Drawing
	Compared                 []market.Series
	// Rough means that composing again gives a scene that is quicker to draw zoomed out.
	Rough bool
}

// Study is an indicator with its values.
type Study struct {
	Indicator
	Definition *indicator.Definition
	Label      string
	Outputs    []Track
	// Shifts holds how many bars ahead each output is drawn.
	Shifts []int
}

// Stage makes the scenes of one chart. It keeps what it computed, so a tick
// costs the same at any length of history. Only one goroutine may use it.
type Stage struct {
	prices   [4]summary
	heikin   *indicator.HeikinAshi
	studies  map[indicator.Spec]*staged
	version  uint64
	drawings []Drawing
}

type staged struct {
	*indicator.Study
	summaries []summary
}

// Compose returns the scene of a chart of the workspace.
func (s *Stage) Compose(workspace *Snapshot, slot int, series market.Series, status market.Status, compared []market.Series) *Scene {
	chart := workspace.Charts[slot]
	if s.version != workspace.Version {
		s.version, s.drawings = workspace.Version, workspace.DrawingsOn(chart.Symbol)
	}
	scene := &Scene{
		Version: workspace.Version, Chart: chart, Colors: workspace.Colors,
		Series: series, Drawn: series, Status: status, Drawings: s.drawings, Compared: compared,
	}
	if chart.Type != HeikinAshi {
		s.heikin = nil
	} else {
		if s.heikin == nil {
			s.heikin = indicator.NewHeikinAshi()
		}
		scene.Drawn = s.heikin.Update(&series)
	}
	settled, newest, epoch := &scene.Drawn.Settled, scene.Drawn.Newest, scene.Drawn.Epoch
	scene.High = scene.track(&s.prices[0], indicator.Column{Settled: settled.High, Newest: newest.High}, epoch)
	scene.Low = scene.track(&s.prices[1], indicator.Column{Settled: settled.Low, Newest: newest.Low}, epoch)
	scene.Close = scene.track(&s.prices[2], indicator.Column{Settled: settled.Close, Newest: newest.Close}, epoch)
	scene.Volume = scene.track(&s.prices[3], indicator.Column{Settled: settled.Volume, Newest: newest.Volume}, epoch)
	s.composeStudies(scene)
	return scene
}

func (scene *Scene) track(s *summary, column indicator.Column, epoch uint64) Track {
	track, ready := s.track(column, epoch)
	scene.Rough = scene.Rough || !ready
	return track
}

func (s *Stage) composeStudies(scene *Scene) {
	kept := map[indicator.Spec]*staged{}
	for _, added := range scene.Chart.OrderedIndicators() {
		study := Study{Indicator: added, Definition: added.Spec.Definition(), Label: added.Spec.Label()}
		if !added.Hidden {
			running := s.studies[added.Spec]
			if running == nil {
				running = &staged{indicator.NewStudy(added.Spec), make([]summary, len(study.Definition.Outputs))}
			}
			kept[added.Spec] = running
			for i, column := range running.Update(&scene.Series) {
				study.Outputs = append(study.Outputs, scene.track(&running.summaries[i], column, scene.Series.Epoch))
				study.Shifts = append(study.Shifts, added.Spec.Shift(i))
			}
		}
		scene.Studies = append(scene.Studies, study)
	}
	s.studies = kept
}

// maxWarmup bounds the history that is loaded only to settle an indicator.
const maxWarmup = 20_000

// Warmup returns how many bars before the first one in sight the chart's indicators need.
func (c Chart) Warmup() (bars int) {
	for _, added := range c.Indicators {
		if !added.Hidden {
			bars = max(bars, added.Spec.Warmup(c.Interval))
		}
	}
	return min(bars, maxWarmup)
}

// NeedsOlder reports whether a view, or an indicator in it, reaches back past the loaded history.
func (scene *Scene) NeedsOlder(view View) bool {
	series := &scene.Series
	if series.Len() == 0 || scene.Status.Complete {
		return false
	}
	anchoredEarlier := slices.ContainsFunc(scene.Studies, func(study Study) bool {
		anchor, anchored := study.Spec.Anchor()
		return anchored && anchor < series.TimeAt(0) && PositionOf(series, anchor) > -maxJump
	})
	first, _ := view.Visible(series)
	return anchoredEarlier || float64(first) < float64(scene.Chart.Warmup())+view.Bars/2
}

// Drawing returns the scene's drawing with an id, or nil.
func (scene *Scene) Drawing(id string) *Drawing {
	for i := range scene.Drawings {
		if scene.Drawings[i].ID == id {
			return &scene.Drawings[i]
		}
	}
	return nil
}

// Still returns the scene of a series' last count bars with some indicators, apart from any workspace.
func Still(series market.Series, specs []indicator.Spec, count int) *Scene {
	state := NewState(series.Instrument.Symbol)
	chart := newChart(series.Instrument.Symbol, series.Interval)
	chart.View = Latest(float64(count) / 0.95)
	for i, spec := range specs {
		id := "i" + strconv.Itoa(i)
		chart.Indicators[id] = Indicator{ID: id, Spec: spec, Order: i, Hue: chart.hueFor(spec)}
	}
	state.Charts[0] = chart
	return new(Stage).Compose(&Snapshot{State: &state}, 0, series, market.Status{State: market.Static, Complete: true}, nil)
}
