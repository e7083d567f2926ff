package readout

import (
	"math"
	"strconv"

	"wick/charts"
	"wick/internal/analysis/finding"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

// maxSettling bounds the history that is read to settle an indicator.
const maxSettling = 50_000

// BarsFor returns how many bars must be loaded so that the last count values of the indicators are settled.
func BarsFor(count int, interval market.Interval, now int64, specs ...indicator.Spec) int {
	warmup := 0
	for _, spec := range specs {
		warmup = max(warmup, spec.Warmup(interval))
		if anchor, anchored := spec.Anchor(); anchored {
			warmup = max(warmup, int((now-anchor)/interval.Duration().Milliseconds())+2)
		}
	}
	return count + min(warmup, maxSettling)
}

// Values returns the outputs of indicators at bar i, by column name.
func Values(series *market.Series, i int, specs ...indicator.Spec) map[string]market.Number {
	values := map[string]market.Number{}
	for _, spec := range specs {
		// Bars beyond the warm-up change nothing that is shown, so a long series costs no more than a short one.
		window, offset := *series, 0
		if _, anchored := spec.Anchor(); !anchored && !spec.Definition().Cumulative {
			offset = max(0, i-2*spec.Warmup(series.Interval)-1)
			window.Settled = series.Settled.Slice(offset, series.Settled.Len())
		}
		for output, column := range indicator.Compute(spec, &window) {
			values[spec.Columns()[output]] = Value(series, spec, column.At(i-offset))
		}
	}
	return values
}

// Indicator is an indicator's values over a run of bars.
type Indicator struct {
	Indicator string `json:"indicator"`
	// Latest holds the values at the last of the bars.
	Latest map[string]market.Number `json:"latest"`
	Table
}

// IndicatorOver returns an indicator's values for the bars from up to to. A volume profile gives its rows instead.
func IndicatorOver(series *market.Series, spec indicator.Spec, from, to int) Indicator {
	from = max(from, 0)
	result := Indicator{Indicator: spec.String(), Latest: map[string]market.Number{}}
	if spec.Definition().Profile {
		var profile indicator.Profile
		spec.Profile(series, from, to, &profile)
		price := func(value float64) market.Number { return Round(value, series.Instrument.Digits) }
		result.Latest = map[string]market.Number{"point_of_control": price(profile.PointOfControl), "value_area_low": price(profile.ValueLow), "value_area_high": price(profile.ValueHigh)}
		result.Columns = []string{"low", "high", "volume"}
		for _, row := range profile.Rows {
			result.Rows = append(result.Rows, []any{price(row.Low), price(row.High), Volume(row.Volume())})
		}
		return result
	}
	columns, names := indicator.Compute(spec, series), spec.Columns()
	result.Columns = append([]string{"time", "close"}, names...)
	for i := from; i < to; i++ {
		bar := BarAt(series, i)
		row := []any{bar.Time, bar.Close}
		for output := range columns {
			value := Value(series, spec, columns[output].At(i))
			row, result.Latest[names[output]] = append(row, value), value
		}
		result.Rows, result.Forming = append(result.Rows, row), bar.Forming
	}
	return result
}

// Point is a time and a price.
type Point struct {
	Time  string        `json:"time"`
	Price market.Number `json:"price"`
}

// Drawing is a drawing with the figures that it shows.
type Drawing struct {
	ID           string                   `json:"id"`
	Kind         charts.Kind              `json:"kind"`
	Label        string                   `json:"label,omitempty"`
	DrawnBy      string                   `json:"drawn_by"`
	Locked       bool                     `json:"locked,omitempty"`
	Hidden       bool                     `json:"hidden,omitempty"`
	Points       []Point                  `json:"points"`
	Levels       map[string]market.Number `json:"levels,omitempty"`
	RewardToRisk market.Number            `json:"reward_to_risk,omitzero"`
}

// DrawingOf describes a drawing.
func DrawingOf(d charts.Drawing, digits int) Drawing {
	result := Drawing{ID: d.ID, Kind: d.Kind, Label: d.Label, DrawnBy: "trader", Locked: d.Locked, Hidden: d.Hidden, Levels: map[string]market.Number{}}
	if d.Agent != "" {
		result.DrawnBy = d.Agent
	}
	for _, point := range d.Points {
		result.Points = append(result.Points, Point{market.Stamp(point.Time), market.Number(point.Price)})
	}
	for _, level := range d.AppendLevels(nil) {
		result.Levels[strconv.FormatFloat(level.Ratio, 'f', -1, 64)] = Round(level.Price, digits)
	}
	if d.Kind == charts.Position {
		result.RewardToRisk = Round(d.RewardToRisk(), 2)
		for i, name := range []string{"entry", "stop", "target"} {
			result.Levels[name] = market.Number(d.Points[i].Price)
		}
	}
	return result
}

// ChartIndicator is an indicator on a chart.
type ChartIndicator struct {
	ID        string                   `json:"id"`
	Indicator string                   `json:"indicator"`
	Hidden    bool                     `json:"hidden,omitempty"`
	Latest    map[string]market.Number `json:"latest,omitempty"`
}

// Chart is what a chart shows.
type Chart struct {
	Header
	Type       charts.Type      `json:"chart_type"`
	Scale      charts.Scale     `json:"scale"`
	Compared   []market.Symbol  `json:"compared_with,omitempty"`
	Newest     Bar              `json:"newest_bar"`
	InView     Summary          `json:"bars_in_view"`
	Indicators []ChartIndicator `json:"indicators"`
	Drawings   []Drawing        `json:"drawings"`
	Omitted    int              `json:"older_drawings_not_listed,omitempty"`
}

// ChartOf describes a chart whose series has bars.
func ChartOf(state *charts.State, chart charts.Chart, series *market.Series) Chart {
	const maxDrawings = 100
	first, end := chart.View.Visible(series)
	newest := series.Len() - 1
	result := Chart{
		Header: HeaderOf(series), Type: chart.Type, Scale: chart.Scale, Compared: chart.Compared,
		Newest: BarAt(series, newest), InView: Summarise(series, min(first, end-1), end),
		Indicators: []ChartIndicator{}, Drawings: []Drawing{},
	}
	for _, added := range chart.OrderedIndicators() {
		result.Indicators = append(result.Indicators, ChartIndicator{added.ID, added.Spec.String(), added.Hidden, Values(series, newest, added.Spec)})
	}
	drawings := state.DrawingsOn(series.Instrument.Symbol)
	result.Omitted = max(0, len(drawings)-maxDrawings)
	for _, drawing := range drawings[result.Omitted:] {
		result.Drawings = append(result.Drawings, DrawingOf(drawing, series.Instrument.Digits))
	}
	return result
}

// Finding is a level, pattern or signal.
type Finding struct {
	ID      string        `json:"id"`
	Label   string        `json:"label"`
	Bias    string        `json:"bias,omitempty"`
	From    string        `json:"from"`
	To      string        `json:"to"`
	KnownAt string        `json:"known_at"`
	Level   market.Number `json:"level,omitzero"`
	Touches int           `json:"touches,omitempty"`
	Entry   market.Number `json:"entry,omitzero"`
	Stop    market.Number `json:"stop,omitzero"`
	Target  market.Number `json:"target,omitzero"`
	Points  []Point       `json:"points,omitempty"`
	Note    string        `json:"note,omitempty"`
}

// FindingOf describes a finding in a series.
func FindingOf(series *market.Series, f finding.Finding) Finding {
	price := func(value float64) market.Number {
		if math.IsNaN(value) {
			return 0
		}
		return Round(value, series.Instrument.Digits)
	}
	result := Finding{
		ID: f.ID(), Label: f.Label, Bias: f.Bias, From: Stamp(series, f.From), To: Stamp(series, f.To), KnownAt: Stamp(series, f.KnownAt),
		Level: price(f.Level), Touches: f.Touches, Entry: price(f.Entry), Stop: price(f.Stop), Target: price(f.Target), Note: f.Note,
	}
	if len(f.Points) <= 7 { // a much-touched level is told by its count
		for _, point := range f.Points {
			result.Points = append(result.Points, Point{Stamp(series, point.Time), price(point.Price)})
		}
	}
	return result
}
