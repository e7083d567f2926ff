package cli_test

import (
	"encoding/json"
	"testing"

	"wick/app/apptest"
)

func TestABacktestIsTheSameFromTheCommandAndTheTool(t *testing.T) {
	folder, _ := apptest.Isolate(t)
	path := write(t, folder, "acme.csv", "date,open,high,low,close\n2024-01-01,10,10,10,10\n2024-01-02,10,12,10,12\n2024-01-03,13,14,13,14\n2024-01-04,14,14,14,14\n")
	out, _ := succeeds(t, "backtest", path, "--entry", "close == 10", "--exit", "close > 11", "--cash", "101", "--fee", "1%", "--json")
	contains(t, out, `"closed_trades":1,"final_equity":128.7,`, `"win_rate_pct":100`, `"max_drawdown_pct":0`, `"return_pct":27.42`,
		`"entry_time":"2024-01-02T00:00:00Z","entry_price":10`, `"exit_price":13,"exit_reason":"rule","quantity":10,"fees":2.3,"profit":27.7`)
	tool, _ := succeeds(t, "tool", "run_backtest", `{"symbol": "file:acme", "interval": "1d", "entry": "close == 10", "exit": "close > 11", "cash": 101, "fee": "1%"}`)
	apptest.Equal(t, "the tool's result", tool, out)
	fails(t, `entry rule: column 1, at "smaa(3) > 1"`, "backtest", path, "--entry", "smaa(3) > 1", "--exit", "true")
	fails(t, "entry rule: the rule is empty", "backtest", path)
}

func TestASweepOnASymbolWarmsUpFirst(t *testing.T) {
	apptest.Isolate(t)
	line := []string{"backtest", "demo:ALPHA", "--entry", "sma(n) > 0", "--exit", "false", "--sweep", "n=50,100", "--last", "60"}
	out, messages := succeeds(t, line...)
	contains(t, out+messages, "60 bars of 1h", "The best of 2 runs", "Held-out return", "n=100", "simulated", "hindsight")
	var report struct {
		Open struct {
			Bar int `json:"entry_bar"`
		} `json:"open_trade"`
	}
	out, _ = succeeds(t, append(line, "--json")...)
	must(t, json.Unmarshal([]byte(out), &report))
	apptest.Equal(t, "the first entry's bar", report.Open.Bar, 1)
}
