package yahoo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/research"
	"wick/internal/transport"
)

// figure is a number that Yahoo writes bare, as {"raw": n}, as {} or not at all.
type figure struct{ Raw *market.Number }

func (f *figure) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("{")) {
		return json.Unmarshal(text, (*struct{ Raw *market.Number })(f))
	}
	return json.Unmarshal(text, &f.Raw)
}

// time reads the figure as Unix seconds. It is zero if the figure is missing.
func (f figure) time() time.Time {
	if f.Raw == nil {
		return time.Time{}
	}
	return time.Unix(int64(*f.Raw), 0).UTC()
}

func (f figure) date(zone *time.Location) string {
	if f.Raw == nil {
		return ""
	}
	return f.time().In(zone).Format(time.DateOnly)
}

type summary struct {
	CalendarEvents struct {
		Earnings struct {
			EarningsDate                    []figure
			IsEarningsDateEstimate          bool
			EarningsAverage, RevenueAverage figure
		}
	}
	EarningsHistory struct {
		History []struct {
			Quarter, EPSActual, EPSEstimate, SurprisePercent figure
			Currency                                         string
		}
	}
	InsiderTransactions struct {
		Transactions []struct {
			FilerName, FilerRelation, TransactionText string
			StartDate, Shares, Value                  figure
		}
	}
}

func (s source) summary(ctx context.Context, ticker, modules string) (summary, error) {
	var reply struct{ QuoteSummary struct{ Result []summary } }
	switch err := s.session.get(ctx, "/v10/finance/quoteSummary/"+url.PathEscape(ticker), url.Values{"modules": {modules}}, &reply); {
	case notListed(err):
		return summary{}, research.ErrNotApplicable
	case err != nil:
		return summary{}, err
	case len(reply.QuoteSummary.Result) == 0:
		return summary{}, transport.Unreadable(s.name, errors.New("the reply holds no company data"))
	}
	return reply.QuoteSummary.Result[0], nil
}

func (s source) earnings(ctx context.Context, subject research.Subject) (reports []research.Report, _ error) {
	found, err := s.summary(ctx, subject.Ticker, "calendarEvents,earningsHistory")
	for _, past := range found.EarningsHistory.History {
		report := research.Report{Period: past.Quarter.date(time.UTC), Currency: past.Currency, Estimate: past.EPSEstimate.Raw, Actual: past.EPSActual.Raw}
		if fraction := past.SurprisePercent.Raw; fraction != nil {
			report.SurprisePercent = new(*fraction * 100)
		}
		report.Public = past.Quarter.time().Add(research.LatestReport) // the day of the report is not given
		reports = append(reports, report)
	}
	next, zone := found.CalendarEvents.Earnings, time.UTC
	if len(next.EarningsDate) == 0 {
		return reports, err
	}
	if subject.US {
		zone = market.NewYork()
	}
	first, last := next.EarningsDate[0], next.EarningsDate[len(next.EarningsDate)-1]
	report := research.Report{Date: first.date(zone), DateEstimated: next.IsEarningsDateEstimate, Estimate: next.EarningsAverage.Raw, RevenueEstimate: next.RevenueAverage.Raw}
	if until := last.date(zone); until != report.Date {
		report.DateUntil, report.DateEstimated = until, true
	}
	if subject.US && !report.DateEstimated && first.time().In(zone).Hour() >= 16 {
		report.Session = research.AfterClose
	}
	return append(reports, report), err
}

// codes gives the SEC's letter for the words that Yahoo begins a description with.
var codes = map[string]string{
	"Purchase": "P", "Sale": "S", "Stock Award": "A", "Stock Gift": "G", "Conversion of Exercise": "M",
}

// filingDelay covers the two business days that an insider has to file, across any holiday.
const filingDelay = 7 * 24 * time.Hour

func (s source) insiders(ctx context.Context, ticker string) (trades []research.Trade, _ error) {
	found, err := s.summary(ctx, ticker, "insiderTransactions")
	if errors.Is(err, research.ErrNotApplicable) {
		// Many companies abroad lack only this module, so their calendar tells them from funds.
		_, err = s.summary(ctx, ticker, "calendarEvents")
	}
	for _, row := range found.InsiderTransactions.Transactions {
		trade := research.Trade{Date: row.StartDate.date(time.UTC), Name: row.FilerName, Role: row.FilerRelation, Shares: row.Shares.Raw, Value: row.Value.Raw}
		for opening, code := range codes {
			if strings.HasPrefix(row.TransactionText, opening) {
				trade.Code = code
			}
		}
		trade.Public = row.StartDate.time().Add(filingDelay)
		trades = append(trades, trade)
	}
	return trades, err
}
