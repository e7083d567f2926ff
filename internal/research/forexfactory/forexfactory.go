// Package forexfactory reads this week's economic calendar from Forex Factory, without a key. The file is unofficial.
package forexfactory

import (
	"context"
	"time"

	"wick/internal/research"
	"wick/internal/transport"
)

const name = "Forex Factory"

type source struct{ service *transport.Service }

// New returns the source, on Forex Factory's host or on WICK_FOREXFACTORY_URL.
func New(network *transport.Network) research.Source {
	// The host allows about two downloads in five minutes.
	return source{network.Service(transport.Config{
		Name: name, URL: transport.BaseURL("forexfactory", "https://nfs.faireconomy.media"), MaxBytes: 2 << 20, Cooldown: 5 * time.Minute,
	})}
}

func (source) Name() string { return name }

func (source) Covers(kind research.Kind, _ research.Subject) bool { return kind == research.Events }

func (s source) Fetch(ctx context.Context, _ research.Request) (batch research.Batch, _ error) {
	var rows []struct{ Title, Country, Date, Impact, Forecast, Previous string }
	err := s.service.JSON(ctx, transport.Request{Path: "/ff_calendar_thisweek.json"}, &rows)
	for _, row := range rows {
		if at, err := time.Parse(time.RFC3339, row.Date); err == nil {
			batch.Events = append(batch.Events, research.Event{
				Time: at, Title: row.Title, Currency: row.Country, Impact: research.Impact(row.Impact), Forecast: row.Forecast, Previous: row.Previous,
			})
		}
	}
	return batch, err
}
