package readout

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"wick/internal/analysis/indicator"
	"wick/internal/market"
)

func coin() *market.Series {
	return new(market.NewSeries(market.Instrument{Symbol: "demo:MICRO", Digits: 8}, market.Minute, market.BarsOf(
		market.Bar{Time: 0, Open: 8e-6, High: 9e-6, Low: 7e-6, Close: 8.12e-6, Volume: 0.1},
		market.Bar{Time: 60_000, Open: 8.12e-6, High: 1e-5, Low: 8e-6, Close: 9e-6, Volume: math.NaN()},
		market.Bar{Time: 120_000, Open: 9e-6, High: 1e-5, Low: 6e-6, Close: 6e-6, Volume: 0.2},
	), time.Unix(180, 0)))
}

func wantJSON(t *testing.T, value any, want string) {
	t.Helper()
	if got, err := json.Marshal(value); err != nil || string(got) != want {
		t.Errorf("got %s (%v)\nwant %s", got, err, want)
	}
}

func TestASummaryIsExactAndPassesOverMissingVolume(t *testing.T) {
	wantJSON(t, Summarise(coin(), 0, 3), `{"from":"1970-01-01T00:00:00Z","to":"1970-01-01T00:02:00Z","bars":3,"open":0.000008,`+
		`"high":{"price":0.00001,"time":"1970-01-01T00:01:00Z"},"low":{"price":0.000006,"time":"1970-01-01T00:02:00Z"},`+
		`"close":0.000006,"change":-0.000002,"change_percent":-25,"total_volume":0.3}`)
}

func TestAnOutlineCoversEveryBar(t *testing.T) {
	wantJSON(t, Outline(coin(), 0, 3, 2).Rows, `[["1970-01-01T00:00:00Z",2,0.000008,0.00001,0.000007,0.000009],["1970-01-01T00:02:00Z",1,0.000009,0.00001,0.000006,0.000006]]`)
}

func TestOnlyAFormingBarIsCalledSo(t *testing.T) {
	series := coin()
	series.Closed = 2
	wantJSON(t, []bool{Bars(coin(), 0, 3).Forming, Bars(series, 0, 2).Forming, Bars(series, 0, 3).Forming}, `[false,false,true]`)
}

func TestRoundingLeavesNoNegativeZero(t *testing.T) {
	wantJSON(t, []market.Number{Round(-0.001, 2), Round(math.NaN(), 2), Volume(math.NaN())}, `[0,null,null]`)
}

func TestCSVKeepsDigitsAndLeavesGapsEmpty(t *testing.T) {
	var out strings.Builder
	if err := NewCSV(&out, []indicator.Spec{indicator.MustParse("donchian(3)")}).Write(coin(), 0, 2); err != nil {
		t.Fatal(err)
	}
	_, rows, _ := strings.Cut(out.String(), "\n")
	if want := "1970-01-01T00:00:00Z,0.000008,0.000009,0.000007,0.00000812,0.1,,,\n1970-01-01T00:01:00Z,0.00000812,0.00001,0.000008,0.000009,,,,\n"; rows != want {
		t.Errorf("got\n%swant\n%s", rows, want)
	}
}
