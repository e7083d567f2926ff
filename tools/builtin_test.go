package tools_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"wick/app/apptest"
	"wick/charts/readout"
	"wick/internal/analysis/indicator"
	"wick/internal/market/pricefile"
	"wick/tools"
)

func callOn(t *testing.T, desk *apptest.Desk, name, arguments string) tools.Outcome {
	return desk.Tools.Call(t.Context(), &tools.Env{Scope: desk.Scope(), Workspace: desk.Workspace, Commands: desk.Commands}, name, arguments)
}

type reading struct {
	readout.Header
	Summary readout.Summary
	Rows    [][]any
	Latest  map[string]*float64
	Note    string
}

func readOn(t *testing.T, desk *apptest.Desk, name, arguments string) (result reading) {
	t.Helper()
	outcome := callOn(t, desk, name, arguments)
	apptest.Must(t, outcome.Err)
	apptest.Must(t, json.Unmarshal([]byte(outcome.JSON), &result))
	return result
}

func TestNamesAndSchemasSuitModelServers(t *testing.T) {
	seen := map[string]bool{}
	for _, tool := range tools.Builtin() {
		schema, err := json.Marshal(tool.Schema.JSON())
		apptest.Must(t, err)
		apptest.Lacks(t, string(schema), `"null"`, "$ref")
		if !regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(tool.Name) || seen[tool.Name] || tool.Description == "" {
			t.Errorf("%s needs a plain name of its own and a description", tool.Name)
		}
		seen[tool.Name] = true
	}
}

func TestToolsReadTheSymbolThatWasAskedForWithAllItsDigits(t *testing.T) {
	desk := apptest.Open(t)
	for name, more := range map[string]string{
		"get_ticker": "", "get_klines": "", "get_market_data": "", "find_levels": "", "find_patterns": "", "generate_signals": "",
		"calculate_indicator": `,"indicator":"atr"`,
	} {
		result := callOn(t, desk, name, `{"symbol":"demo:micro"`+more+`}`).JSON
		apptest.Contains(t, result, `"symbol":"demo:MICRO"`, `"interval":`, `"source":"Demo"`, `"as_of":"2026-05-14T12:30:00Z"`, `"simulated":true`, "0.0000")
		if regexp.MustCompile(`\de-\d|:-0[,}]`).MatchString(result) {
			t.Errorf("%s has an exponent or a negative zero: %s", name, result)
		}
		apptest.Contains(t, callOn(t, desk, name, `{"symbol":null`+more+`}`).JSON, `"symbol":"demo:ALPHA"`)
		for _, symbol := range []string{"null", "demo:NOPE", desk.Write("secret.csv", "time,close\n2026-01-01,1\n"), "file:../secret.csv"} {
			if outcome := callOn(t, desk, name, fmt.Sprintf(`{"symbol":%q%s}`, symbol, more)); outcome.Err == nil {
				t.Errorf("%s read %s: %.200s", name, symbol, outcome.JSON)
			}
		}
	}
}

func TestPeriods(t *testing.T) {
	desk := apptest.Open(t)
	for period, want := range map[string]string{
		"": "2026-05-01 14 1d", "5d": "2026-05-10 5 1d", "1mo": "2026-04-15 30 1d", "1y": "2025-05-15 365 1d", "2 Weeks": "2026-05-01 14 1d",
		"ytd": "2026-01-01 134 1d", "1d": "2026-05-13 24 1h",
	} {
		result := readOn(t, desk, "get_market_data", fmt.Sprintf(`{"period":%q}`, period))
		apptest.Equal(t, period, fmt.Sprint(result.Summary.From[:10], " ", result.Summary.Bars, " ", result.Interval), want)
		apptest.Equal(t, "rows", len(result.Rows), min(14, result.Summary.Bars))
		apptest.Equal(t, "note", result.Note, "")
	}
	apptest.Contains(t, readOn(t, desk, "get_market_data", `{"period":"20y"}`).Note, "history begins later")
	desk.Advance(17 * 24 * time.Hour)
	apptest.Equal(t, "a month before 31 May", readOn(t, desk, "get_market_data", `{"period":"1mo"}`).Summary.From[:10], "2026-05-01")
}

func TestAPeriodOfAFileEndsWithTheFile(t *testing.T) {
	desk := apptest.Open(t)
	lines := []string{"date,open,high,low,close"}
	for day := range 400 {
		lines = append(lines, time.Date(2019, 12, 31-399+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)+",2,3,1,2")
	}
	_, _, err := desk.ResolveSources(t.Context(), []string{desk.Write("old.csv", strings.Join(lines, "\n"))}, pricefile.Options{})
	apptest.Must(t, err)
	apptest.Equal(t, "bars", readOn(t, desk, "get_market_data", `{"symbol":"file:old","period":"ytd"}`).Summary.Bars, 365)
	apptest.Contains(t, callOn(t, desk, "calculate_indicator", `{"symbol":"file:old","indicator":"sma(500)"}`).JSON, `"sma(500)":null`)
}

func TestBadValuesAreNeverGuessedAt(t *testing.T) {
	desk := apptest.Open(t)
	for _, c := range [][3]string{
		{"get_market_data", `{"period":"1m"}`, "not a period"},
		{"get_market_data", `{"period":"9999y"}`, "up to 100 years"},
		{"get_klines", `{"limit":0}`, "from 1 to 5000"},
		{"get_klines", `{"interval":"7m"}`, "7m"},
		{"get_klines", `{"ticker":"demo:BETA"}`, `no argument "ticker"`},
		{"calculate_indicator", `{"indicator":"rsi(0)"}`, "rsi"},
		{"search_symbols", `{"query":"a","market":"bonds"}`, "stocks, forex, crypto"},
		{"run_chart_command", `{"command":"restore","args":{"patch":"{}"}}`, "unknown command"},
		{"run_chart_command", `{"command":"set_symbol"}`, "symbol is missing"},
	} {
		apptest.Refused(t, callOn(t, desk, c[0], c[1]).Err, c[2])
	}
}

func TestChartToolsChangeTheChartAndSayHow(t *testing.T) {
	desk := apptest.Open(t)
	drawn := callOn(t, desk, "draw_on_chart", `{"kind":"Horizontal Line","price":"8.12e-6","symbol":"demo:MICRO"}`)
	apptest.Contains(t, drawn.JSON, "at 0.00000812 on MICRO", `"symbol":"demo:MICRO"`)
	apptest.Contains(t, callOn(t, desk, "run_chart_command", `{"command":"setSymbol","args":"{\"symbol\":\"demo:MICRO\"}"}`).JSON, "Opened MICRO")
	apptest.Contains(t, callOn(t, desk, "get_chart_state", "").JSON, `"price":0.00000812`, `"id":"d1"`)
	apptest.Must(t, desk.Commands.Revert(t.Context(), desk.Scope(), *drawn.Change))
	apptest.Contains(t, callOn(t, desk, "get_chart_state", "").JSON, `"drawings":[]`)
	apptest.Contains(t, callOn(t, desk, "run_chart_command", `{"command":"list"}`).JSON, "set_theme{")
	apptest.Contains(t, callOn(t, desk, "search_symbols", `{"query":"tech stocks"}`).JSON, "yahoo:AAPL")
}

func TestTheToolAndTheChartGiveTheFigureOfTheWholeHistory(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("set_symbol", `{"symbol":"demo:MICRO"}`)
	instrument, err := desk.Scope().Instrument(t.Context(), "")
	apptest.Must(t, err)
	history, err := desk.Feed.History(t.Context(), instrument, "1h", 10_000)
	apptest.Must(t, err)
	for _, definition := range indicator.All() {
		spec, err := indicator.Parse(definition.Name)
		if err != nil || definition.Profile || definition.Cumulative { // these depend on where the bars begin
			continue
		}
		fromTool := readOn(t, desk, "calculate_indicator", fmt.Sprintf(`{"indicator":%q}`, definition.Name)).Latest
		fromChart := readout.Values(&history, history.Len()-1, spec)
		for output, column := range indicator.Compute(spec, &history) {
			name, got := spec.Columns()[output], ""
			if fromTool[name] != nil {
				got = readout.Value(&history, spec, *fromTool[name]).String()
			}
			want := readout.Value(&history, spec, column.Newest).String()
			apptest.Equal(t, name+" from the tool", got, want)
			apptest.Equal(t, name+" from the chart", fromChart[name].String(), want)
			if want == "0" && column.Newest != 0 {
				t.Errorf("%s is %g, and was rounded away", name, column.Newest)
			}
		}
	}
}
