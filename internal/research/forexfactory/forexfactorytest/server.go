// Package forexfactorytest serves the weekly economic calendar on loopback.
package forexfactorytest

import (
	"testing"

	"wick/internal/research/researchtest"
)

// Path is where the calendar is served.
const Path = "/ff_calendar_thisweek.json"

// Start serves the week of researchtest.Now until the test ends.
func Start(t testing.TB) *researchtest.Server {
	s := researchtest.Start(t, "forexfactory", nil)
	s.Reply(Path, `[
		{"title":"Undated","country":"NZD","date":"","impact":"Low","forecast":"","previous":""},
		{"title":"CPI m/m","country":"USD","date":"2026-05-12T08:30:00-04:00","impact":"High","forecast":"0.3%","previous":"0.2%"},
		{"title":"Ministers Meet","country":"All","date":"2026-05-13T04:00:00-04:00","impact":"Medium","forecast":"","previous":""},
		{"title":"Bank Holiday","country":"CHF","date":"2026-05-14T02:00:00-04:00","impact":"Holiday","forecast":"","previous":""},
		{"title":"Flash GDP q/q","country":"EUR","date":"2026-05-15T05:00:00-04:00","impact":"High","forecast":"0.1%","previous":"0.0%"}]`)
	return s
}
