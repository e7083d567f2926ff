package charts

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"wick/internal/analysis/finding"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
)

// AnalysedBars is how many of the newest bars are searched for findings.
const AnalysedBars = 1000

// Analysed cuts a series to the bars that are searched, so that findings do not depend on how far the chart was scrolled.
func Analysed(series *market.Series) *market.Series {
	return new(series.Tail(AnalysedBars))
}

// LoadAnalysed returns the scope's bars that are searched for findings.
func LoadAnalysed(ctx context.Context, sc *scope.Scope) (*market.Series, error) {
	instrument, err := sc.Instrument(ctx, "")
	if err != nil {
		return nil, err
	}
	series, err := sc.Recent(ctx, instrument, sc.Interval, AnalysedBars)
	return Analysed(&series), err
}

func firstOf(findings []finding.Finding, limit int) []finding.Finding {
	return findings[:min(limit, len(findings))]
}

func newestFirst(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(b.KnownAt, a.KnownAt) })
	return findings
}

// Levels returns the strongest support and resistance, with up to a third of the limit left for trend lines.
func Levels(series *market.Series, limit int) []finding.Finding {
	lines := firstOf(finding.TrendLines(series), limit/3)
	levels := finding.Levels(series)
	// The nearest on each side of the price come first: those are the ones that matter now.
	price := series.Newest.Close
	for _, side := range []float64{-1, 1} {
		nearest := -1
		for i, level := range levels {
			if gap := side * (level.Level - price); gap >= 0 && (nearest < 0 || gap < side*(levels[nearest].Level-price)) {
				nearest = i
			}
		}
		if nearest > 0 {
			level := levels[nearest]
			levels = slices.Insert(slices.Delete(levels, nearest, nearest+1), 0, level)
		}
	}
	return append(firstOf(levels, limit-len(lines)), lines...)
}

// Patterns returns the newest patterns. Candlestick patterns are far more common, so they get at most half the limit.
func Patterns(series *market.Series, limit int) []finding.Finding {
	shapes := firstOf(newestFirst(finding.Patterns(series)), (limit+1)/2)
	return newestFirst(append(shapes, firstOf(newestFirst(finding.Candlesticks(series)), limit-len(shapes))...))
}

// Signals returns the newest signals.
func Signals(series *market.Series, limit int) []finding.Finding {
	return firstOf(newestFirst(finding.Signals(series)), limit)
}

// FindingByID returns a finding of any kind.
func FindingByID(series *market.Series, id string) (finding.Finding, error) {
	for _, find := range []func(*market.Series) []finding.Finding{
		finding.Levels, finding.TrendLines, finding.Patterns, finding.Signals, finding.Candlesticks, finding.Swings,
	} {
		for _, found := range find(series) {
			if found.ID() == strings.TrimSpace(id) {
				return found, nil
			}
		}
	}
	return finding.Finding{}, fmt.Errorf("%s %s has no finding %.60q; findings belong to one symbol and interval, so search the chart's again",
		series.Instrument.Symbol.Name(), series.Interval, id)
}

type findingArgs struct {
	ID string `json:"id" jsonschema:"of a level, pattern or signal"`
}

func (w *Workspace) findingCommands() []command.Command {
	return []command.Command{
		command.New("analyze", "Analyse the chart", command.Everyone, w.analyze),
		command.New("draw_finding", "Draw a finding", command.Everyone, func(ctx context.Context, sc *scope.Scope, args findingArgs) (command.Result, error) {
			series, err := LoadAnalysed(ctx, sc)
			if err != nil {
				return command.Result{}, err
			}
			found, err := FindingByID(series, args.ID)
			if err != nil {
				return command.Result{}, err
			}
			return w.edit(func(d *draft) error {
				d.summarise("Drew %s", strings.ToLower(found.Label))
				return d.addFinding(series, found, sc.Agent)
			})
		}),
	}
}

// addFinding draws a finding once: drawing it again updates it.
func (d *draft) addFinding(series *market.Series, found finding.Finding, agent string) error {
	drawing := drawingOf(series, found)
	drawing.Agent = agent
	for id, earlier := range d.Drawings {
		if earlier.Finding == drawing.Finding && earlier.Symbol == drawing.Symbol {
			if drawing.ID, d.result.Object = id, id; !earlier.Locked {
				d.Drawings[id] = drawing
			}
			return nil
		}
	}
	return d.add(drawing)
}

func drawingOf(series *market.Series, found finding.Finding) Drawing {
	at := func(t int64, price float64) Point { return Point{t, series.Instrument.Round(price)} }
	drawing := Drawing{
		Symbol: series.Instrument.Symbol, Kind: Path, Label: found.Label, Finding: found.ID(),
		Color: map[string]Color{finding.Bullish: "green", finding.Bearish: "red", finding.Neutral: "gray"}[found.Bias],
	}
	for _, point := range found.Points {
		drawing.Points = append(drawing.Points, at(point.Time, point.Price))
	}
	from, to := series.Index(found.From), series.Index(found.To)
	switch hasTrade := !math.IsNaN(found.Entry + found.Stop + found.Target); {
	case found.Touches > 0 && !math.IsNaN(found.Level):
		drawing.Kind, drawing.Points, drawing.Dashed = HorizontalLine, []Point{at(found.From, found.Level)}, true
		drawing.Label = fmt.Sprintf("%s, %d touches", found.Label, found.Touches)
	case found.Touches > 0:
		drawing.Kind, drawing.Points = Ray, []Point{drawing.Points[0], drawing.Points[len(drawing.Points)-1]}
	case hasTrade && len(found.Points) < 3:
		end := TimeAt(series, series.Index(found.KnownAt)+20)
		drawing.Kind, drawing.Points = Position, []Point{at(found.KnownAt, found.Entry), at(end, found.Stop), at(end, found.Target)}
	case to-from < 5 || len(found.Points) < 2: // a few candles: box them
		low, high := math.Inf(1), math.Inf(-1)
		for i := from; i <= to; i++ {
			low, high = min(low, series.At(i).Low), max(high, series.At(i).High)
		}
		drawing.Kind, drawing.Points = Rectangle, []Point{at(TimeAt(series, from-1), high), at(TimeAt(series, to+1), low)}
	}
	return drawing
}

// analyze reads out and draws the trend, levels and patterns, with no model.
func (w *Workspace) analyze(ctx context.Context, sc *scope.Scope, _ struct{}) (command.Result, error) {
	const recentBars, enoughBars = 120, 30
	series, err := LoadAnalysed(ctx, sc)
	if err != nil {
		return command.Result{}, err
	}
	if series.Closed < enoughBars {
		return command.Result{}, fmt.Errorf("an analysis needs %d closed bars and this chart has %d; choose a shorter interval", enoughBars, series.Closed)
	}
	recent := func(findings []finding.Finding) []finding.Finding {
		return slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.KnownAt < TimeAt(series, series.Len()-recentBars) })
	}
	levels, patterns := Levels(series, 5), recent(Patterns(series, 6))
	slices.SortStableFunc(levels, func(a, b finding.Finding) int { return cmp.Compare(b.Level, a.Level) })
	// A doji says nothing of direction, and the chart has room for few labels.
	patterns = firstOf(slices.DeleteFunc(patterns, func(f finding.Finding) bool { return f.Bias == finding.Neutral }), 3)
	return w.edit(func(d *draft) error {
		for _, found := range slices.Concat(levels, patterns) {
			if err := d.addFinding(series, found, sc.Agent); err != nil {
				return err
			}
		}
		d.summarise("Drew %d levels and %d patterns", len(levels), len(patterns))
		d.result.Object, d.result.Report = "", report(series, sc.Zone, levels, patterns, recent(Signals(series, 2)))
		return nil
	})
}

func report(series *market.Series, zone *time.Location, levels, patterns, signals []finding.Finding) string {
	var text strings.Builder
	instrument := series.Instrument
	direction, reason := finding.Trend(series)
	fmt.Fprintf(&text, "**%s · %s** is at %s", instrument.Symbol.Name(), series.Interval, instrument.Format(series.Newest.Close))
	if instrument.Symbol.Simulated() {
		text.WriteString(" (simulated)")
	}
	fmt.Fprintf(&text, ". The trend is **%s**. %s\n", direction, reason)
	for i, findings := range [][]finding.Finding{levels, patterns, signals} {
		fmt.Fprintf(&text, "\n**%s**\n", [...]string{"Levels", "Patterns", "Signals"}[i])
		if len(findings) == 0 {
			text.WriteString("- None lately\n")
		}
		for _, f := range findings {
			known := AppendBarTime(nil, time.UnixMilli(f.KnownAt).In(LabelZone(series, zone)), series.Interval)
			name := f.Label
			if !strings.Contains(strings.ToLower(name), f.Bias) {
				name += " (" + f.Bias + ")"
			}
			switch {
			case f.Touches > 0 && !math.IsNaN(f.Level):
				fmt.Fprintf(&text, "- %s at %s, %d touches\n", f.Label, instrument.Format(f.Level), f.Touches)
			case f.Touches > 0:
				fmt.Fprintf(&text, "- %s, %d touches\n", f.Label, f.Touches)
			case !math.IsNaN(f.Entry):
				fmt.Fprintf(&text, "- %s, %s: entry %s, stop %s, target %s\n", name, known,
					instrument.Format(f.Entry), instrument.Format(f.Stop), instrument.Format(f.Target))
			default:
				fmt.Fprintf(&text, "- %s, %s\n", name, known)
			}
		}
	}
	return text.String()
}
