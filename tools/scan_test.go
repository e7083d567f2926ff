package tools_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/scope"
)

// throttled never gets round to one symbol.
type throttled struct{ scope.Market }

func (m throttled) Resolve(ctx context.Context, name string) (market.Instrument, error) {
	if name == "demo:GAMMA" {
		<-ctx.Done()
		return market.Instrument{}, ctx.Err()
	}
	return m.Market.Resolve(ctx, name)
}

func TestAScanThatRunsOutOfTimeKeepsWhatItJudged(t *testing.T) {
	desk := apptest.Open(t)
	env := desk.ToolEnv()
	env.Market, desk.Tools.Timeout = throttled{env.Market}, 2*time.Second
	outcome := desk.Tools.Call(t.Context(), env, "scan_watchlist", `{"rule": "close < 0", "symbols": ["demo:BETA", "demo:GAMMA"]}`)
	apptest.Contains(t, outcome.JSON, `"no_match":["demo:BETA"]`, `"out_of_time_scan_these_again":["demo:GAMMA"]`)
	apptest.Equal(t, "summary", outcome.Summary, "Scanned 1 symbols: 0 match; there was no time for 1 more")
	tooMany := `{"rule": "close < 0", "symbols": [` + strings.Repeat(`"demo:BETA",`, 500) + `"demo:BETA"]}`
	apptest.Refused(t, desk.Tools.Call(t.Context(), env, "scan_watchlist", tooMany).Err, "at most 500")
}
