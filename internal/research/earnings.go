package research

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"wick/internal/market"
)

// When in the trading day a report comes.
const (
	BeforeOpen = "before_open"
	DuringDay  = "during_session"
	AfterClose = "after_close"
)

// LatestReport is how long after a quarter's end a company may report it.
const LatestReport = 90 * day

// Report is one quarter's earnings, past or coming. A figure that is not known is nil.
type Report struct {
	Record
	// Date is the day of the report, or "" if only the quarter is known.
	Date string `json:"date,omitempty"`
	// DateUntil ends the window, where the day is not fixed yet.
	DateUntil     string `json:"date_until,omitempty"`
	DateEstimated bool   `json:"date_is_estimate,omitempty"`
	Session       string `json:"session,omitempty"`
	Upcoming      bool   `json:"upcoming,omitempty"`
	// TradingDaysAway is set for a US company's coming report.
	TradingDaysAway *int `json:"trading_days_away,omitempty"`
	// Period is the day that the quarter ended, and Fiscal its name, such as "2026 Q3".
	Period          string         `json:"quarter_end,omitempty"`
	Fiscal          string         `json:"fiscal_quarter,omitempty"`
	Currency        string         `json:"currency,omitempty"`
	Estimate        *market.Number `json:"eps_estimate"`
	Actual          *market.Number `json:"eps_actual"`
	SurprisePercent *market.Number `json:"surprise_percent"`
	RevenueEstimate *market.Number `json:"revenue_estimate,omitempty"`
	Revenue         *market.Number `json:"revenue_actual,omitempty"`
	Link            string         `json:"link,omitempty"`

	// merged holds the ids of the rows that went into this one.
	merged []string
}

func (r *Report) settle() (string, time.Time) {
	r.Currency, r.Link = plainLine(r.Currency), webLink(r.Link)
	if r.SurprisePercent == nil && r.Actual != nil && r.Estimate != nil && *r.Estimate != 0 {
		r.SurprisePercent = new((*r.Actual - *r.Estimate) / market.Number(math.Abs(float64(*r.Estimate))) * 100)
	}
	if r.SurprisePercent != nil {
		r.SurprisePercent = new(market.Number(math.Round(float64(*r.SurprisePercent)*100) / 100))
	}
	return r.Date + "/" + r.Period, onChart(cmp.Or(r.Date, r.Period))
}

// sameQuarter reports whether two rows, of which one may have only a date and the other only a quarter, are one report.
func (r *Report) sameQuarter(other Report) bool {
	near := func(a, b string) bool { return onChart(a).Sub(onChart(b)).Abs() < 45*day }
	follows := func(dated, figures Report) bool {
		wait := onChart(dated.Date).Sub(onChart(figures.Period))
		return wait > 0 && wait <= LatestReport && (!dated.Upcoming || figures.Actual == nil)
	}
	switch {
	case r.Fiscal != "" && other.Fiscal != "":
		return r.Fiscal == other.Fiscal
	case r.Date != "" && other.Date != "":
		return near(r.Date, other.Date)
	case r.Period != "" && other.Period != "":
		return near(r.Period, other.Period)
	}
	return follows(*r, other) || follows(other, *r)
}

// absorb fills the gaps of a row from a less trusted one.
func (r *Report) absorb(other Report) {
	if r.Date == "" || r.DateEstimated && other.Upcoming && !other.DateEstimated {
		r.Date, r.DateUntil, r.DateEstimated, r.Upcoming = other.Date, other.DateUntil, other.DateEstimated, other.Upcoming
	}
	if r.Date == other.Date {
		r.Session, r.Link = cmp.Or(r.Session, other.Session), cmp.Or(r.Link, other.Link)
	}
	// Sources adjust earnings differently, so a result is never set against another source's estimate.
	if r.Actual == nil && (other.Actual != nil || r.Estimate == nil && other.Estimate != nil) {
		r.Estimate, r.Actual, r.SurprisePercent = other.Estimate, other.Actual, other.SurprisePercent
		r.Source, r.Public = other.Source, other.Public
	}
	r.Period, r.Fiscal, r.Currency = cmp.Or(r.Period, other.Period), cmp.Or(r.Fiscal, other.Fiscal), cmp.Or(r.Currency, other.Currency)
	r.RevenueEstimate, r.Revenue = cmp.Or(r.RevenueEstimate, other.RevenueEstimate), cmp.Or(r.Revenue, other.Revenue)
	r.merged = append(r.merged, other.ID)
}

// EarningsQuery asks for a company's reports.
type EarningsQuery struct {
	Symbol market.Symbol
	// ID, if set, picks one report.
	ID string
	Range
}

// Earnings returns one row for each quarter, the latest first, with any coming report at the top.
func (r Reader) Earnings(ctx context.Context, query EarningsQuery) (Page[Report], error) {
	subject := SubjectOf(query.Symbol)
	rows, err := readRecords[Report](ctx, r, Earnings, subject, time.Time{})
	if err != nil {
		return Page[Report]{}, err
	}
	now := r.now()
	reports := mergeReports(rows, now)
	for i := range reports {
		report := &reports[i]
		report.Upcoming = report.Upcoming && report.Actual == nil
		if report.At = onChart(cmp.Or(report.Date, report.Period)); report.Session == AfterClose {
			report.At = InNewYork(report.Date, 15, 59).UTC()
		}
		if report.Upcoming && subject.US {
			report.TradingDaysAway = new(tradingDays(now, report.Date))
		}
	}
	if query.ID != "" {
		reports = slices.DeleteFunc(reports, func(report Report) bool { return !slices.Contains(report.merged, query.ID) })
	}
	slices.SortStableFunc(reports, func(a, b Report) int { return b.At.Compare(a.At) })
	return pageOf(reports, query.Range, r.status(Earnings, len(reports) > 0, query.ID != "", subject)), nil
}

func mergeReports(rows []Report, now time.Time) (reports []Report) {
	// A row with a link is a filing. It has happened, but may be only early figures, so other sources' dates go first.
	slices.SortStableFunc(rows, func(a, b Report) int { return min(len(a.Link), 1) - min(len(b.Link), 1) })
	for _, row := range rows {
		row.Upcoming = row.Actual == nil && row.Link == "" && now.Before(EndOfDay(cmp.Or(row.DateUntil, row.Date)))
		if row.DateEstimated && !row.Upcoming {
			continue // a guess at a day that has passed
		}
		if i := slices.IndexFunc(reports, func(report Report) bool { return report.sameQuarter(row) }); i >= 0 {
			reports[i].absorb(row)
		} else {
			row.merged = []string{row.ID}
			reports = append(reports, row)
		}
	}
	return reports
}
