package backtest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/sync/errgroup"

	"wick/internal/market"
)

// MaxRuns bounds the variants of one sweep.
const MaxRuns = 5000

// Sweep is how each variant did on the bars that it was chosen on, and on later ones that had no say.
type Sweep struct {
	// Split is the start of the first held-out bar.
	Split int64
	// Rows has the best return on the earlier bars first.
	Rows []Row
}

// Row is one variant of a sweep.
type Row struct {
	Values  string  `json:"values"`
	Chosen  Figures `json:"chosen_on"`
	HeldOut Figures `json:"held_out"`
	variant variant
}

type choice struct {
	label  string
	values map[string]float64
}

var (
	sweepPart    = regexp.MustCompile(`^([a-z_][a-z0-9_]*)=(.+)$`)
	aroundMarks  = regexp.MustCompile(`\s*([=:,])\s*`)
	errSweepSize = fmt.Errorf("a sweep has at most %d runs; take larger steps or fewer names", MaxRuns)
)

// parseSweep returns every combination of "fast=5:30:5 slow=50,100". Without a sweep there is one, which is empty.
func parseSweep(text, rules string) ([]choice, error) {
	choices := []choice{{values: map[string]float64{}}}
	for part := range strings.FieldsSeq(aroundMarks.ReplaceAllString(strings.ToLower(text), "$1")) {
		match := sweepPart.FindStringSubmatch(part)
		var values []decimal.Decimal
		if match != nil {
			values = parseValues(strings.ReplaceAll(match[2], "%", ""))
		}
		if values == nil {
			return nil, fmt.Errorf("sweep: cannot read %.40q; write name=from:to:step or name=a,b,c, with spaces between names", part)
		}
		name := match[1]
		switch _, twice := choices[0].values[name]; {
		case twice:
			return nil, fmt.Errorf("sweep: %s is given twice; keep one", name)
		case name != "stop" && name != "target" && !regexp.MustCompile(`(?i)\b`+name+`\b`).MatchString(rules):
			return nil, fmt.Errorf("sweep: no rule uses %s; write it in place of a number, as in sma(%s)", name, name)
		case len(choices)*len(values) > MaxRuns:
			return nil, errSweepSize
		}
		var wider []choice
		for _, c := range choices {
			for _, value := range values {
				next := choice{strings.TrimSpace(fmt.Sprintf("%s %s=%s", c.label, name, value)), maps.Clone(c.values)}
				next.values[name] = value.InexactFloat64()
				wider = append(wider, next)
			}
		}
		choices = wider
	}
	return choices, nil
}

// parseValues reads a list or a range. It returns nil for anything else, and cuts a range short just beyond MaxRuns.
func parseValues(text string) (values []decimal.Decimal) {
	separator := map[bool]string{true: ":", false: ","}[strings.Contains(text, ":")]
	for word := range strings.SplitSeq(text, separator) {
		if !plainNumber.MatchString(strings.TrimPrefix(word, "-")) {
			return nil
		}
		values = append(values, decimal.RequireFromString(word))
	}
	if separator == "," {
		return values
	}
	bounds := append(values, decimal.NewFromInt(1))
	if values = nil; len(bounds) > 4 || !bounds[2].IsPositive() {
		return nil
	}
	for value := bounds[0]; value.LessThanOrEqual(bounds[1]) && len(values) <= MaxRuns; value = value.Add(bounds[2]) {
		values = append(values, value)
	}
	return values
}

// sweep runs every variant on all cores. Each part of the bars begins with the starting cash and no position.
func (t *Test) sweep(ctx context.Context, series *market.Series, from int, progress func()) (*Sweep, error) {
	split := series.Closed - int(float64(series.Closed-from)*t.holdOut)
	if split-from < 2 || series.Closed-split < 2 {
		return nil, fmt.Errorf("%d bars are too few to hold some out; test more of them", series.Closed-from)
	}
	rows := make([]Row, len(t.variants))
	var runs errgroup.Group
	runs.SetLimit(runtime.GOMAXPROCS(0))
	for i, v := range t.variants {
		runs.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			defer progress()
			signals := v.signals(series)
			earlier, later := t.start(series, signals, from, split), t.start(series, signals, split, series.Closed)
			err := cmp.Or(earlier.trade(ctx), later.trade(ctx))
			rows[i] = Row{v.label, earlier.figures(), later.figures(), v}
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Chosen.Return, a.Chosen.Return) })
	return &Sweep{series.TimeAt(split), rows}, nil
}

// Cells words a row: its values, then return, drawdown and trades on the earlier bars and on those held out.
func (r Row) Cells() []string {
	cells := []string{r.Values}
	for _, f := range []Figures{r.Chosen, r.HeldOut} {
		cells = append(cells, Percent(f.Return), Percent(f.MaxDrawdown), fmt.Sprint(f.ClosedTrades))
	}
	return cells
}
