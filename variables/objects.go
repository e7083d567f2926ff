package variables

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"slices"

	"wick/charts"
	"wick/charts/paint"
	"wick/charts/readout"
	"wick/internal/analysis/finding"
	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

var chartVariable = Definition{
	Name: "chart", Label: "Chart", Icon: "candles", Context: true, Description: "What the chart shows: range in view, indicators and drawings",
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		series, err := r.shownSeries(ctx)
		if err != nil {
			return Value{}, err
		}
		first, end := r.chart().View.Visible(series)
		place := charts.Place{From: series.TimeAt(min(first, end-1)), To: series.TimeAt(end - 1)}
		return chipValue(fmt.Sprintf("%s · %s", r.Symbol.Name(), r.Interval), series, place, readout.ChartOf(r.Workspace.State, r.chart(), series)), nil
	},
}

var pictureVariable = Definition{
	Name: "picture", Label: "Chart picture", Icon: "picture", Context: true, Description: "A picture of the chart, for models that see",
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		if r.chart().Symbol != r.Symbol || r.chart().Interval != r.Interval {
			return Value{}, fmt.Errorf("the chart no longer shows %s %s; open it again first", r.Symbol.Name(), r.Interval)
		}
		series, err := r.shownSeries(ctx)
		if err != nil {
			return Value{}, err
		}
		var compared []market.Series
		for _, symbol := range r.chart().Compared {
			other, _ := r.Market.Shown(symbol, r.Interval)
			compared = append(compared, other)
		}
		scene := new(charts.Stage).Compose(r.Workspace, r.Chart, *series, market.Status{State: market.Static}, compared)
		// In UTC, like the times in the data that the model reads beside it.
		picture := new(paint.Painter).Paint(scene, paint.Frame{Width: 1152, Height: 672, Scale: 1, Palette: paint.Light, View: r.chart().View})
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture); err != nil {
			return Value{}, err
		}
		value := chipValue("Picture of "+r.Symbol.Name(), series, charts.Place{}, readout.HeaderOf(series))
		value.Chip.Image = encoded.Bytes()
		return value, nil
	},
}

var indicatorVariable = Definition{
	Name: "indicator", Label: "Indicator", Icon: "indicator", Context: true, Argument: "an indicator, such as rsi(14)",
	Description: "An indicator's values up to the right edge of the view",
	Suggest: func(_ context.Context, r *Request) (suggestions []Suggestion) {
		for _, added := range r.chart().OrderedIndicators() {
			suggestions = append(suggestions, Suggestion{added.Spec.String(), "On the chart"})
		}
		for _, definition := range indicator.All() {
			suggestions = append(suggestions, Suggestion{definition.Name, definition.Title})
		}
		return suggestions
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		const rows = 20
		added, err := r.chart().FindIndicator(r.Arg)
		if all := r.chart().OrderedIndicators(); r.Arg == "" && len(all) == 1 {
			added, err = all[0], nil
		} else if err != nil && r.Arg != "" {
			added.Spec, err = indicator.Parse(r.Arg)
		} else if err != nil {
			err = errors.New("name one, as in #indicator:rsi(14)")
		}
		if err != nil {
			return Value{}, err
		}
		series, err := r.chart().Series(ctx, r.Scope, readout.BarsFor(rows, r.Interval, r.Now().UnixMilli(), added.Spec))
		if err != nil {
			return Value{}, err
		}
		from, to := r.chart().View.Visible(&series)
		if !added.Spec.Definition().Profile {
			from = max(0, to-rows)
		}
		content := struct {
			readout.Header
			readout.Indicator
		}{readout.HeaderOf(&series), readout.IndicatorOver(&series, added.Spec, from, to)}
		return chipValue(added.Spec.Label(), &series, charts.Place{From: series.TimeAt(from), To: series.TimeAt(to - 1), Object: added.ID}, content), nil
	},
}

var drawingVariable = Definition{
	Name: "drawing", Label: "Drawing", Icon: "trend_line", Context: true, Argument: "a drawing's id",
	Description: "A drawing; the newest unless you give its id",
	Suggest: func(_ context.Context, r *Request) (suggestions []Suggestion) {
		for _, drawing := range slices.Backward(r.Workspace.DrawingsOn(r.Symbol)) {
			suggestions = append(suggestions, Suggestion{drawing.ID, drawing.Name() + ", by " + drawing.Author()})
		}
		return suggestions
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		drawing, err := r.Workspace.FindDrawing(r.Arg)
		if all := r.Workspace.DrawingsOn(r.Symbol); r.Arg == "" && len(all) > 0 {
			drawing, err = all[len(all)-1], nil
		} else if r.Arg == "" {
			err = errors.New("the chart has no drawings; draw one first")
		} else if err == nil && drawing.Symbol != r.Symbol {
			err = fmt.Errorf("that drawing is on %s; open that symbol first", drawing.Symbol.Name())
		}
		if err != nil {
			return Value{}, err
		}
		series, err := r.shownSeries(ctx)
		if err != nil {
			return Value{}, err
		}
		content := struct {
			readout.Header
			Drawing readout.Drawing  `json:"drawing"`
			Price   market.Number    `json:"current_price"`
			Spanned *readout.Summary `json:"bars_it_spans,omitempty"`
		}{readout.HeaderOf(series), readout.DrawingOf(drawing, series.Instrument.Digits), market.Number(series.Newest.Close), nil}
		first, last := drawing.Span()
		if from, to := max(series.Index(first), 0), series.Index(last)+1; to-from > 1 {
			content.Spanned = new(readout.Summarise(series, from, to))
		}
		label := drawing.Name()
		if drawing.Kind == charts.HorizontalLine && drawing.Label == "" {
			label = "Line at " + series.Instrument.Format(drawing.Points[0].Price)
		}
		return chipValue(label, series, charts.Place{Object: drawing.ID}, content), nil
	},
}

var (
	patternVariable = findingVariable("pattern", "Pattern", "A pattern or level that Wick found; the newest pattern unless you give an id", charts.Patterns)
	signalVariable  = findingVariable("signal", "Signal", "A signal with entry, stop and target; the newest unless you give an id", charts.Signals)
)

func findingVariable(name, label, description string, find func(*market.Series, int) []finding.Finding) Definition {
	return Definition{
		Name: name, Label: label, Icon: "analyze", Context: true, Argument: "an id", Description: description,
		Suggest: func(ctx context.Context, r *Request) (suggestions []Suggestion) {
			if series, err := charts.LoadAnalysed(ctx, r.Scope); err == nil {
				for _, found := range find(series, 20) {
					suggestions = append(suggestions, Suggestion{found.ID(), found.Label + ", " + r.barTime(series, max(series.Index(found.KnownAt), 0))})
				}
			}
			return suggestions
		},
		Resolve: func(ctx context.Context, r *Request) (Value, error) {
			series, err := charts.LoadAnalysed(ctx, r.Scope)
			if err != nil {
				return Value{}, err
			}
			var found finding.Finding
			if r.Arg != "" {
				found, err = charts.FindingByID(series, r.Arg)
			} else if newest := find(series, 1); len(newest) > 0 {
				found = newest[0]
			} else {
				err = fmt.Errorf("no %s was found in the last %d bars; try another interval", name, series.Len())
			}
			if err != nil {
				return Value{}, err
			}
			content := struct {
				readout.Header
				Finding readout.Finding `json:"finding"`
				Price   market.Number   `json:"current_price"`
			}{readout.HeaderOf(series), readout.FindingOf(series, found), market.Number(series.Newest.Close)}
			return chipValue(found.Label, series, charts.Place{From: found.From, To: found.To}, content), nil
		},
	}
}
