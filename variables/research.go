package variables

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"wick/charts"
	"wick/internal/market"
	"wick/internal/research"
	"wick/internal/research/briefing"
)

var errNoSuchRow = errors.New("that row is no longer listed; pick one from the Company or Calendar tab")

var stateLabels = map[research.State]string{
	research.Loading: "still loading", research.NoData: "no data", research.NotApplicable: "not applicable",
	research.NeedsKey: "needs a key", research.Down: "source down",
}

// researchValue makes the chip of a briefing whose rows lie at some times. An empty briefing makes
// one too, so that the model reads why it is empty and a prompt does not fail with its source.
func (r *Request) researchValue(variable, label string, header briefing.Header, times []time.Time, content any) Value {
	if note := stateLabels[header.State]; note != "" {
		label += " · " + note
	}
	chip := &Chip{Content: encode(content), AsOf: cmp.Or(header.AsOf, r.Now())}
	chip.complete(Definition{Name: variable}, r)
	// The data is real even beside a simulated chart, and may be another symbol's.
	chip.Label, chip.Symbol = label, cmp.Or(header.Symbol, r.Symbol)
	if len(times) > 0 {
		first, last := slices.MinFunc(times, time.Time.Compare), slices.MaxFunc(times, time.Time.Compare)
		chip.Place = charts.Place{Symbol: chip.Symbol, From: first.UnixMilli(), To: last.UnixMilli()}
	}
	return Value{Text: "[" + label + "]", Chip: chip}
}

// rowsValue is researchValue for records, of which the argument may have asked for certain ones.
func rowsValue[T any](r *Request, variable, label string, list briefing.List[T], at func(T) time.Time, content any) (Value, error) {
	var times []time.Time
	for _, row := range list.Rows {
		times = append(times, at(row))
	}
	if _, isRow := research.ParseID(r.Arg); isRow && len(times) == 0 {
		return Value{}, cmp.Or(list.Err(), errNoSuchRow)
	} else if isRow {
		label += times[0].Format(" · 2 Jan 2006")
	}
	return r.researchValue(variable, label, list.Header, times, content), nil
}

// companyRows reads an argument that is a symbol, the id of some of its rows, or empty.
func (r *Request) companyRows(ctx context.Context) (symbol market.Symbol, id string, err error) {
	if symbol, isRow := research.ParseID(r.Arg); isRow {
		return symbol, r.Arg, nil
	}
	symbol, err = research.Resolve(ctx, r.Scope, r.Arg)
	return symbol, "", err
}

var earningsVariable = Definition{
	Name: "earnings", Label: "Earnings", Icon: "earnings", Context: true, Argument: "a symbol or a report's id", Suggest: suggestSymbols,
	Description: "Past and coming earnings, with estimates and surprises",
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		symbol, id, err := r.companyRows(ctx)
		if err != nil {
			return Value{}, err
		}
		reports, err := briefing.Earnings(ctx, research.In(r.Scope), research.EarningsQuery{Symbol: symbol, ID: id, Limit: 6})
		if err != nil {
			return Value{}, err
		}
		return rowsValue(r, "earnings", symbol.Name()+" earnings", reports.List, func(row research.Report) time.Time { return row.At }, reports)
	},
}

var insidersVariable = Definition{
	Name: "insiders", Label: "Insider trades", Icon: "insider", Context: true, Argument: "a symbol or a trade's id", Suggest: suggestSymbols,
	Description: "Insiders' recent trades, with open-market ones kept apart",
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		symbol, id, err := r.companyRows(ctx)
		if err != nil {
			return Value{}, err
		}
		query := research.InsiderQuery{Symbol: symbol, ID: id, Limit: 15}
		if id != "" {
			query.Range = research.Everything
		}
		trades, err := briefing.Insiders(ctx, research.In(r.Scope), query)
		if err != nil {
			return Value{}, err
		}
		return rowsValue(r, "insiders", symbol.Name()+" insiders", trades.List, func(row research.Trade) time.Time { return row.At }, trades)
	},
}

var eventsVariable = Definition{
	Name: "events", Label: "Economic events", Icon: "calendar", Context: true, Argument: "currencies and an impact, as in USD,high, or an event's id",
	Description: "This week's economic events of medium or high impact",
	Suggest: func(context.Context, *Request) []Suggestion {
		return []Suggestion{{"high", "High impact only"}, {"low", "Every event"}, {"USD", "One currency"}, {"EUR,GBP,high", "Currencies and an impact"}}
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		// A split is an event too, though of one company.
		if symbol, _ := research.ParseID(r.Arg); symbol != "" {
			split, err := briefing.Split(ctx, research.In(r.Scope), symbol, r.Arg)
			if err != nil {
				return Value{}, err
			}
			return rowsValue(r, "events", symbol.Name()+" split", split, func(row research.Split) time.Time { return row.At }, split)
		}
		query, err := eventQuery(r.Arg)
		if err != nil {
			return Value{}, err
		}
		calendar, err := briefing.Events(ctx, research.In(r.Scope), query)
		if err != nil {
			return Value{}, err
		}
		label := "Economic events"
		if query.ID != "" {
			label = "Economic event"
		} else if r.Arg != "" {
			label += " · " + r.Arg
		}
		return rowsValue(r, "events", label, calendar.List, func(row research.Event) time.Time { return row.At }, calendar)
	},
}

func eventQuery(arg string) (query research.EventQuery, err error) {
	if _, isRow := research.ParseID(arg); isRow {
		return research.EventQuery{ID: arg}, nil
	}
	least, currencies := research.Medium, ""
	for word := range strings.SplitSeq(strings.ToLower(arg), ",") {
		if impact := research.Impact(strings.TrimSpace(word)); slices.Contains(research.Impacts, impact) {
			least = impact
		} else {
			currencies += " " + word
		}
	}
	query.Impacts = research.AtLeast(least)
	query.Currencies, err = research.ParseCurrencies(currencies)
	return query, err
}
