package finnhub

import (
	"context"
	"time"

	"wick/internal/market"
	"wick/internal/research"
)

// currencies holds the countries whose events are kept: those of the major currencies.
var currencies = map[string]string{
	"US": "USD", "EU": "EUR", "DE": "EUR", "FR": "EUR", "IT": "EUR", "ES": "EUR", "GB": "GBP",
	"JP": "JPY", "CH": "CHF", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "CN": "CNY",
}

func (s Source) events(ctx context.Context, request research.Request) (events []research.Event, _ error) {
	var reply struct {
		EconomicCalendar []struct {
			Event, Country, Impact, Time, Unit string
			Actual, Estimate, Prev             *market.Number
		}
	}
	err := s.get(ctx, "/calendar/economic", during(request, 7, 14), &reply)
	for _, row := range reply.EconomicCalendar {
		at, err := time.Parse(time.DateTime, row.Time)
		currency, major := currencies[row.Country]
		if err != nil || !major {
			continue
		}
		if currency == "EUR" && row.Country != "EU" {
			row.Event += " (" + row.Country + ")"
		}
		events = append(events, research.Event{
			Time: at, Title: row.Event, Currency: currency, Impact: research.Impact(row.Impact),
			Forecast: withUnit(row.Estimate, row.Unit), Previous: withUnit(row.Prev, row.Unit), Actual: withUnit(row.Actual, row.Unit),
		})
	}
	return events, err
}

func withUnit(figure *market.Number, unit string) string {
	if figure == nil {
		return ""
	}
	return figure.String() + unit
}
