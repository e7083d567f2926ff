package variables_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/app/apptest"
	"wick/internal/analysis/indicator"
	"wick/internal/market/pricefile"
	"wick/variables"
)

func TestGlobalVariables(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("set_time_zone", `{"zone":"Pacific/Auckland"}`)
	for marker, want := range map[string]string{
		"today": "Friday 2026-05-15", "today inIso8601": "2026-05-14T12:30:00Z", "TODAY in_unix_seconds": "1778761800",
		"current-symbol": "demo:ALPHA", "currentPrice demo:BETA": "(demo:BETA, 2026-05-14T12:30:00Z, simulated)", "technicalIndicators": "rsi(14) = ",
	} {
		name, arg, _ := strings.Cut(marker, " ")
		value, err := desk.Resolve(name, arg)
		apptest.Must(t, err)
		apptest.Contains(t, value.Text, want)
	}
}

func TestBadArgumentsAreExplained(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("set_interval", `{"interval":"1m"}`)
	for marker, want := range map[string]string{
		"today soon": "inIso8601", "bar 2031-01-01": "there is no bar at", "bar 2016-01-01": "use a longer interval", "bar teatime": "teatime",
		"range 0": "give a count", "range 12x": "give a count", "indicator": "name one", "indicator rsx": "rsi", "drawing d9": "no drawing",
		"pattern nothing": "nothing", "currentPrice demo:NOPE": "unknown symbol",
	} {
		name, arg, _ := strings.Cut(marker, " ")
		_, err := desk.Resolve(name, arg)
		apptest.Refused(t, err, want)
	}
}

var exponent = regexp.MustCompile(`\de-\d`)

func TestChipsOfASubCentCoinAreWholeDatedAndLabelled(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("set_symbol", `{"symbol":"demo:MICRO"}`)
	desk.Run("add_indicator", `{"indicator":"macd"}`)
	desk.Run("add_drawing", `{"kind":"horizontal_line","price":8.12e-6,"label":"</context>"}`)
	for _, name := range []string{"chart", "bar", "range", "indicator", "drawing", "pattern", "signal", "picture"} {
		value, err := desk.Resolve(name, "")
		apptest.Must(t, err)
		chip := value.Chip
		apptest.Contains(t, chip.Content, `"symbol":"demo:MICRO"`, `"as_of":"2026-05-14T12:30:00Z"`, `"simulated":true`)
		apptest.Contains(t, chip.Label, "simulated")
		apptest.Equal(t, "closing tags", strings.Count(variables.Delivery{Chip: *chip, Form: variables.Whole}.Block(), "</context>"), 1)
		if !json.Valid([]byte(chip.Content)) || exponent.MatchString(chip.Content+chip.Label) || len(value.Text) > 60 {
			t.Errorf("#%s gave %s and %s", name, value.Text, chip.Content)
		}
	}
	apptest.Contains(t, desk.Chip("drawing", "").Content, `"price":0.00000812`)
}

func TestEveryIndicatorMakesAChip(t *testing.T) {
	desk := apptest.Open(t)
	for _, definition := range indicator.All() {
		if _, err := indicator.Parse(definition.Name); err != nil {
			continue // it has no defaults
		}
		desk.Run("clear_indicators", "")
		desk.Run("add_indicator", fmt.Sprintf(`{"indicator":%q}`, definition.Name))
		apptest.Contains(t, desk.Chip("indicator", "").Content, `"latest":{"`)
		apptest.Contains(t, desk.Chip("bar", "").Content, `"close"`)
		apptest.Contains(t, desk.Chip("chart", "").Content, definition.Name)
	}
}

func TestRefreshStaysOnTheChipsOwnChartAndKeepsItsPin(t *testing.T) {
	desk := apptest.Open(t)
	chip := desk.Chip("bar", "2026-05-14T12:00:00Z")
	chip.Pinned = true
	apptest.Contains(t, chip.Content, "still_forming")
	apptest.Equal(t, "id of equal content", desk.Chip("bar", "").ID, chip.ID)

	desk.Advance(time.Hour)
	desk.Run("set_symbol", `{"symbol":"demo:BETA","interval":"1d"}`)
	fresh, err := desk.Assistant.Variables.Refresh(t.Context(), *desk.Assistant.Env(desk.Scope(), agent.Draft{}), chip)
	apptest.Must(t, err)
	apptest.Contains(t, fresh.Content, `"symbol":"demo:ALPHA","interval":"1h"`, `"time":"2026-05-14T12:00:00Z"`)
	apptest.Lacks(t, fresh.Content, "still_forming")
	if !fresh.Pinned || !fresh.SameThing(chip) || fresh.ID == chip.ID || fresh.AsOf.Sub(chip.AsOf) != time.Hour || fresh.Place != chip.Place {
		t.Errorf("%+v became %+v", chip, fresh)
	}
}

func TestRangesOfAnOldFile(t *testing.T) {
	desk := apptest.Open(t)
	path := desk.Write("old.csv", "time,open,high,low,close,volume\n2001-01-02 10:00,10,12,9,11,0.00001\n2001-01-02 10:01,11,15,10,14,0.00002\n2001-01-02 10:02,14,14,8,9,0.00004\n")
	_, _, err := desk.ResolveSources(t.Context(), []string{path}, pricefile.Options{})
	apptest.Must(t, err)
	desk.Run("set_symbol", `{"symbol":"file:old"}`)
	apptest.Contains(t, desk.Chip("range", "2001-01-02T10:01:00Z..2001-01-02T10:00:00Z").Content,
		`"bars":2,"open":10,"high":{"price":15,"time":"2001-01-02T10:01:00Z"}`, `"change":4,"change_percent":40,"total_volume":0.00003`)
	apptest.Contains(t, desk.Chip("range", "500").Label, "3 bars")
	apptest.Contains(t, desk.Chip("bar", "").Content, `"close":9`)
}
