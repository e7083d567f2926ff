package research

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/currency"
)

// Impact is how much an event is expected to move prices.
type Impact string

// The impacts.
const (
	High    Impact = "high"
	Medium  Impact = "medium"
	Low     Impact = "low"
	Holiday Impact = "holiday"
)

// Impacts lists the impacts, the greatest first.
var Impacts = []Impact{High, Medium, Low, Holiday}

// AllCurrencies is the currency of an event that concerns every one.
const AllCurrencies = "ALL"

// Event is an entry of the economic calendar. Its figures are display text, such as "0.4%", or "" if not known.
type Event struct {
	Record
	Time     time.Time `json:"time"`
	Title    string    `json:"title"`
	Currency string    `json:"currency"`
	Impact   Impact    `json:"impact"`
	Forecast string    `json:"forecast,omitempty"`
	Previous string    `json:"previous,omitempty"`
	Actual   string    `json:"actual,omitempty"`
}

func (e *Event) settle() (string, time.Time) {
	for _, text := range []*string{&e.Title, &e.Currency, &e.Forecast, &e.Previous, &e.Actual} {
		*text = plainLine(*text)
	}
	e.Time, e.Public, e.Currency = e.Time.UTC(), e.Time, strings.ToUpper(e.Currency)
	if e.Impact = Impact(strings.ToLower(string(e.Impact))); !slices.Contains(Impacts, e.Impact) {
		e.Impact = Low
	}
	return e.Currency + e.Title, e.Time
}

// EventQuery asks for economic events.
type EventQuery struct {
	// From is the start of this week if it is zero.
	From time.Time
	// Currencies and Impacts, if any, are the only ones wanted.
	Currencies []string
	Impacts    []Impact
	// ID, if set, picks one event of any week.
	ID string
	Range
}

func (q EventQuery) wants(e Event) bool {
	return (q.ID == "" || q.ID == e.ID) && (len(q.Impacts) == 0 || slices.Contains(q.Impacts, e.Impact)) &&
		(len(q.Currencies) == 0 || e.Currency == AllCurrencies ||
			slices.ContainsFunc(q.Currencies, func(code string) bool { return strings.EqualFold(code, e.Currency) }))
}

// Calendar is a page of events.
type Calendar struct {
	Page[Event]
	// Ends is the time of the last event known, whatever the filter. The calendar says nothing of later ones.
	Ends time.Time
}

// Events returns economic events, the earliest first.
func (r Reader) Events(ctx context.Context, query EventQuery) (Calendar, error) {
	if query.From.IsZero() && query.ID == "" {
		query.From = weekStart(r.now())
	}
	events, err := readRecords[Event](ctx, r, Events, Subject{}, query.From)
	if err != nil {
		return Calendar{}, err
	}
	if query.ID == "" {
		events = firstSourceWins(events, func(e Event) string { return e.Time.Format(time.DateOnly) + e.Currency })
	}
	slices.SortStableFunc(events, func(a, b Event) int {
		return cmp.Or(a.Time.Compare(b.Time), strings.Compare(a.Currency, b.Currency), strings.Compare(a.Title, b.Title))
	})
	var ends time.Time
	if len(events) > 0 {
		ends = events[len(events)-1].Time
	}
	events = slices.DeleteFunc(events, func(e Event) bool { return !query.wants(e) })
	return Calendar{pageOf(events, query.Range, r.status(Events, len(events) > 0, !ends.IsZero(), Subject{})), ends}, nil
}

// AtLeast returns an impact and those above it. The lowest takes in holidays too.
func AtLeast(impact Impact) []Impact {
	if i := slices.Index(Impacts, impact); i >= 0 && impact != Low {
		return Impacts[: i+1 : i+1]
	}
	return Impacts
}

// ParseCurrencies reads a list such as "USD" or "eur,gbp".
func ParseCurrencies(text string) (codes []string, _ error) {
	for _, word := range words(text) {
		unit, err := currency.ParseISO(word)
		if err != nil {
			return nil, fmt.Errorf("%.20q is not a currency; use a code such as USD or EUR", word)
		}
		if unit.String() == AllCurrencies {
			return nil, nil
		}
		codes = append(codes, unit.String())
	}
	return codes, nil
}
