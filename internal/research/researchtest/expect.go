package researchtest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"wick/internal/market"
	"wick/internal/research"
)

// Must returns a result, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Expect fails the test unless the rows read as the lines wanted. A missing figure reads as "?".
func Expect[T any](t testing.TB, rows []T, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		got = append(got, line(row))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
}

// ExpectStatus fails the test unless a status has a state, and a message with every part.
func ExpectStatus(t testing.TB, status research.Status, state research.State, parts ...string) {
	t.Helper()
	if status.State != state {
		t.Errorf("state %s (%s), want %s", status.State, status.Message, state)
	}
	for _, part := range parts {
		if !strings.Contains(status.Message, part) {
			t.Errorf("%q is missing from %q", part, status.Message)
		}
	}
}

func line(row any) string {
	const minute = "2006-01-02 15:04"
	var fields []any
	switch r := row.(type) {
	case research.Story:
		fields = []any{r.Time.Format(minute), r.Publisher, r.Title, r.Link, r.Body}
	case research.Report:
		fields = []any{r.Date, r.Period, r.Session, r.Estimate, r.Actual, r.SurprisePercent}
	case research.Trade:
		fields = []any{r.Date, r.Name, r.Role, r.Kind, r.Shares, r.Price, r.Value}
	case research.Event:
		fields = []any{r.Time.Format(minute), r.Currency, r.Impact, r.Title, r.Forecast, r.Previous, r.Actual}
	case research.Split:
		fields = []any{r.Time.Format(minute), r.Label(), r.Ratio()}
	case research.Marker:
		fields = []any{time.UnixMilli(r.Time).UTC().Format(minute), r.Kind, r.Label}
	default:
		fields = []any{row}
	}
	texts := make([]string, len(fields))
	for i, field := range fields {
		if texts[i] = fmt.Sprint(field); field == (*market.Number)(nil) {
			texts[i] = "?"
		}
	}
	return strings.Join(texts, "|")
}
