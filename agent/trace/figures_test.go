package trace_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"wick/agent/trace"
)

var given = []trace.Source{
	{ID: "message", Content: "Alert me at 66,000. It is 3352.1 (binance:ETH/USDT, 2026-05-14T12:10:00Z). " +
		"ema(21) = 63965.5123; rsi(14) = 65.2811; sma(50) = 62702.18 (1h bars, binance:BTC/USDT, 2026-05-14T12:10:00Z)"},
	{ID: "chip", Content: `{"symbol":"binance:BTC/USDT","interval":"1h",
		"summary":{"high":{"price":63474.46,"time":"2026-05-14T10:00:00Z"},"low":{"price":61917.84,"time":"2026-05-14T09:00:00Z"},"change_percent":-1.27},
		"columns":["time","open","high","low","close","volume"],"rows":[
		["2026-05-14T09:00:00Z",62110.5,62480.25,61917.84,62333.33,68184.2],
		["2026-05-14T10:00:00Z",62333.33,63474.46,62201.07,63120.9,1523400],
		["2026-05-14T11:00:00Z",63120.9,63301.12,62950.61,63207.77,null]]}`},
	{ID: "pepe", Content: `{"symbol":"binance:PEPE/USDT","price":0.00000812}`},
	{ID: "account", Content: `{"cash":"81234.56","trades":[{"timestamp":"2026-05-13T08:00:00Z","profit":"-13.30"}],"note":"Revenue grew 12.4%"}`},
}

// outline writes each figure as its text and what became of it.
func outline(answer string, sources []trace.Source) string {
	var lines []string
	for _, f := range trace.Figures(answer, sources, traderZone) {
		line := answer[f.Start:f.End] + " " + string(f.Status)
		switch f.Status {
		case trace.Traced:
			line = strings.TrimSpace(f.Text + " " + f.Source + " " + f.Field)
		case trace.Derived:
			line = f.Text + " = " + f.Note
		}
		if !f.Time.IsZero() {
			line += f.Time.Format(" 15:04")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestFigures(t *testing.T) {
	for answer, want := range map[string]string{
		"The high was **$63,474.46**.":               "$63,474.46 chip high 10:00",
		"A peak of 63.5k, a low of 61,918":           "63.5k chip high 10:00; 61,918 chip low 09:00",
		"It ran 61,917.84-63,474.46.":                "61,917.84 chip low 09:00; 63,474.46 chip high 10:00",
		"The high was 63\u202f474.46":                "63\u202f474.46 chip high 10:00",
		"RSI is 65.3 and the 21 EMA 63,965.51":       "65.3 message rsi(14); 63,965.51 message ema(21)",
		"RSI is at 65.":                              "65 message rsi(14)",
		"Volume was 68.18K at 09:00, 1.5M at 10:00":  "68.18K chip volume 09:00; 1.5M chip volume 10:00",
		"At 5 AM it opened at 62,110.50":             "62,110.50 chip open 09:00",
		"PEPE is $0.00000812, or 8.12e-6":            "$0.00000812 pepe price; 8.12e-6 pepe price",
		"It changed −1.27%, so it fell 1.3%":         "−1.27% chip change_percent; 1.3% chip change_percent",
		"Your 66,000 alert is set":                   "66,000 message",
		"Cash is $81,234.56 after a loss of -$13.30": "$81,234.56 account cash; -$13.30 account profit 08:00",
		"Revenue grew 12.4%":                         "12.4% account note",
		"62,333.33 may hold":                         "62,333.33 chip close 09:00",
		"Wait for a close above 63,474.46":           "63,474.46 chip high 10:00",
		"|Time|Low|\n|-|-|\n|10:00|62,201|":          "62,201 chip low 10:00",

		"From 61,917.84 to 63,474.46 is 1,556.62, or 2.5%": "61,917.84 chip low 09:00; 63,474.46 chip high 10:00; " +
			"1,556.62 = 63,474.46 − 61,917.84; 2.5% = (63,474.46 − 61,917.84) ÷ 61,917.84",
		"It gained 1.4% in the last 2 hours": "1.4% = (63207.77 − 62333.33) ÷ 62333.33",

		"The 11:00 high was 62,480.25":       "62,480.25 doubtful",
		"At 5:00 UTC it opened at 62,110.50": "62,110.50 doubtful",
		"The low was 63,474.46":              "63,474.46 doubtful",
		"The 200 SMA is 62,702.18":           "62,702.18 doubtful",
		"It rose 1.27%":                      "1.27% doubtful",
		"ETH is at 63,207.77":                "63,207.77 doubtful",
		"The high was 63,474.4":              "63,474.4 doubtful",
		"Sellers wait at 67,500 or +4.4%":    "67,500 not_found; +4.4% not_found",
		"RSI is 41.7":                        "41.7 not_found",
	} {
		if got := outline(answer, given); got != want {
			t.Errorf("%q\n got %s\nwant %s", answer, got, want)
		}
	}
}

func TestOtherNumbersAreNoFigures(t *testing.T) {
	for _, answer := range []string{
		"RSI 14", "2R", "a 2.5R target", "step 1", "close/SMA50 > 1", "close/SMA50 > 1.02", "the 200-day average", "the price is above the 200 EMA",
		"RSI is above 70", "RSI between 30 and 70", "MACD(12, 26, 9) and BB (20, 2.5)", "on 2026-05-14T09:00:00Z", "May 14, 2026 at 9:30 pm",
		"14 May", "05/14/2026", "in 2025", "1. First\n12. Twelfth", "### 2.1 Levels", "the high of 500 bars", "1,000 candles", "3 touches", "the 15m, 4h and 1M charts",
		"a 24-hour low", "order 48213977", "#12", "d_17", "a3f9-2231-77b0", "v1.2.3", "`close > 63000.5`", "```\nstop = 61000.25\n```",
		"https://a.example/64000.5", "the 61.8% retracement", "risk 1-2% of your account", "a 1.5:1 reward", "1.5x ATR", "the S&P 500", "Q3",
	} {
		if got := outline(answer, given); got != "" {
			t.Errorf("%q gives %s", answer, got)
		}
	}
}

func TestTheNewestSourceIsPreferred(t *testing.T) {
	sources := []trace.Source{{ID: "old", Content: `{"price":229.77}`}, {ID: "new", Content: `{"price":229.77}`}, {ID: "other", Content: `{"price":141.22}`}}
	if got := outline("It is 229.77", sources); got != "229.77 new price" {
		t.Error(got)
	}
}

func TestADailyBarKeepsItsTradingDay(t *testing.T) {
	tokyo := []trace.Source{{ID: "bars", Content: `{"interval":"1d","columns":["time","close"],"rows":[["2026-05-14T00:00:00+09:00",2871.5],["2026-05-15T00:00:00+09:00",2902]]}`}}
	if got := outline("It closed at 2,871.5 on May 14, not at 2,871.5 on May 13", tokyo); got != "2,871.5 bars close 15:00; 2,871.5 doubtful" {
		t.Error(got)
	}
}

func TestStoredForm(t *testing.T) {
	stored, err := json.Marshal(trace.Figures("High 63,474.46, not 70,123", given, nil))
	const want = `[{"text":"63,474.46","start":5,"end":14,"status":"traced","source":"chip","field":"high","value":"63474.46",` +
		`"symbol":"binance:BTC/USDT","time":"2026-05-14T10:00:00Z"},{"text":"70,123","start":20,"end":26,"status":"not_found"}]`
	if diff := cmp.Diff(want, string(stored)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func FuzzFigures(f *testing.F) {
	for _, source := range given {
		f.Add("On May 14 at 09:00 the **high** was -$62,480.25 (1.3%) in the last 2 bars.\n|a|b|\n|-|-|\n|14 May|65.3|", source.Content)
	}
	f.Add("1e99 0.0 $-0 9999999999999999999999k", `{"columns":["time",1],"rows":[[],3,["x",1e999]]} 5.5`)
	f.Fuzz(func(t *testing.T, answer, content string) {
		end := 0
		for _, figure := range trace.Figures(answer, append(given[:2:2], trace.Source{ID: "fuzzed", Content: content}), time.UTC) {
			if figure.Start < end || figure.End <= figure.Start || figure.Text != answer[figure.Start:figure.End] {
				t.Fatalf("%+v is out of place", figure)
			}
			if (figure.Status == trace.Traced) != (figure.Source != "" && figure.Value != "") || (figure.Status == trace.Derived) != (figure.Note != "") {
				t.Fatalf("%+v does not fit its status", figure)
			}
			end = figure.End
		}
	})
}

func BenchmarkFigures(b *testing.B) {
	for _, bars := range []int{500, 20_000} {
		b.Run(fmt.Sprint(bars), func(b *testing.B) {
			s := newScene(venues["btc"], bars, rand.New(rand.NewPCG(1, 1)))
			high := s.values["h120"]
			answer := strings.Repeat(fmt.Sprintf("Price is at %.2f with RSI 14 at %.1f, which leaves room. The high on %s was %.0f, and sellers may wait near %.0f, about 1.7%% away.\n\n",
				s.values["now"].value, s.values["rsi"].value, high.time.Format("Jan 2 at 15:04"), high.value, high.value+77), 4)
			for b.Loop() {
				trace.Figures(answer, s.sources, traderZone)
			}
		})
	}
}

func TestAListWithoutColumnsIsData(t *testing.T) {
	sources := []trace.Source{{ID: "tool", Content: `{"rows":[{"funding":141.22},{"price":229.77}]}`}}
	if got := outline("It is 229.77", sources); got != "229.77 tool price" {
		t.Error(got)
	}
}
