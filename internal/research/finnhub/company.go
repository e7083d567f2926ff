package finnhub

import (
	"context"
	"fmt"
	"net/url"

	"wick/internal/market"
	"wick/internal/research"
)

type quarter struct{ Year, Quarter int }

func (q quarter) name() string {
	if q.Year == 0 || q.Quarter == 0 {
		return ""
	}
	return fmt.Sprintf("%d Q%d", q.Year, q.Quarter)
}

var sessions = map[string]string{"bmo": research.BeforeOpen, "dmh": research.DuringDay, "amc": research.AfterClose}

// earnings returns the calendar's dates and the history's results as rows of their own, which the library joins.
func (s Source) earnings(ctx context.Context, request research.Request) (reports []research.Report, _ error) {
	var calendar struct {
		EarningsCalendar []struct {
			quarter
			Date, Hour                                             string
			EPSEstimate, EPSActual, RevenueEstimate, RevenueActual *market.Number
		}
	}
	if err := s.get(ctx, "/calendar/earnings", during(request, 30, 120), &calendar); err != nil {
		return nil, err
	}
	for _, row := range calendar.EarningsCalendar {
		report := research.Report{
			Date: row.Date, Session: sessions[row.Hour], Fiscal: row.name(),
			Estimate: row.EPSEstimate, Actual: row.EPSActual, RevenueEstimate: row.RevenueEstimate, Revenue: row.RevenueActual,
		}
		if report.Public = research.EndOfDay(row.Date); report.Session == research.BeforeOpen {
			report.Public = research.InNewYork(row.Date, 9, 30)
		}
		reports = append(reports, report)
	}
	var history []struct {
		quarter
		Period                            string
		Estimate, Actual, SurprisePercent *market.Number
	}
	err := s.get(ctx, "/stock/earnings", url.Values{"symbol": {request.DottedTicker()}}, &history)
	for _, row := range history {
		report := research.Report{Period: row.Period, Fiscal: row.name(), Estimate: row.Estimate, Actual: row.Actual, SurprisePercent: row.SurprisePercent,
			Public: research.EndOfDay(row.Period).Add(research.LatestReport)}
		reports = append(reports, report)
	}
	return reports, err
}

func (s Source) insiders(ctx context.Context, request research.Request) (trades []research.Trade, _ error) {
	var reply struct {
		Data []struct {
			Name, TransactionCode, TransactionDate, FilingDate string
			// Share is the holding afterwards, and Change the signed size of the trade.
			Share, Change, TransactionPrice *market.Number
			IsDerivative                    bool
		}
	}
	err := s.get(ctx, "/stock/insider-transactions", during(request, 365, 1), &reply)
	for _, row := range reply.Data {
		if row.Change != nil {
			*row.Change = max(*row.Change, -*row.Change)
		}
		trades = append(trades, research.Trade{
			Public: research.EndOfDay(row.FilingDate),
			Date:   row.TransactionDate, Filed: row.FilingDate, Name: row.Name, Code: row.TransactionCode,
			Shares: row.Change, Price: row.TransactionPrice, HeldAfter: row.Share, Derivative: row.IsDerivative,
		})
	}
	return trades, err
}
