package backtest_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"wick/internal/analysis/analysistest"
	"wick/internal/market"
	_ "wick/internal/seeded"
	"wick/internal/shareddata"
	"wick/internal/trading/backtest"
)

var smaCross = backtest.Args{Entry: "crossover(sma(10), sma(20))", Exit: "crossunder(sma(10), sma(20))"}

func run(t rapid.TB, args backtest.Args, bars market.Bars) *backtest.Result {
	t.Helper()
	test, err := args.Check()
	if err != nil {
		t.Fatal(err)
	}
	result, err := test.Run(context.Background(), analysistest.Series(bars), bars.Len(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func near(t rapid.TB, what string, got market.Number, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 1e-6) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestReferenceRunsTradeForTrade(t *testing.T) {
	bars, _ := analysistest.Reference(t, "indicators", "aapl_1d.csv")
	var summaries map[string]map[string]float64
	if err := json.Unmarshal(shareddata.Read(t, "backtest", "summary.json"), &summaries); err != nil {
		t.Fatal(err)
	}
	bracketed := smaCross
	bracketed.Stop, bracketed.Target = "3%", "6%"
	for name, args := range map[string]backtest.Args{"sma10_20_long": smaCross, "sma10_20_long_sl3_tp6": bracketed} {
		result, summary := run(t, args, bars), summaries[name]
		report := result.Report(1000, 0)
		_, trades := analysistest.Reference(t, "backtest", name+".trades.csv")
		_, equity := analysistest.Reference(t, "backtest", name+".equity.csv")
		if len(report.Trades) != len(trades["shares"]) || len(result.Equity) != len(equity["equity"]) {
			t.Fatalf("%s: %d trades over %d bars", name, len(report.Trades), len(result.Equity))
		}
		for i, trade := range report.Trades {
			for column, got := range map[string]market.Number{
				"entry_bar": market.Number(trade.EntryBar), "exit_bar": market.Number(trade.ExitBar), "entry_price": trade.EntryPrice,
				"exit_price": trade.ExitPrice, "shares": trade.Quantity, "commission": trade.Fees, "pnl_net": *trade.Profit,
			} {
				near(t, fmt.Sprint(name, " trade ", i, " ", column), got, trades[column][i])
			}
		}
		for i, want := range equity["equity"] {
			near(t, fmt.Sprint(name, " equity ", i), market.Number(result.Equity[i]), want)
		}
		for figure, got := range map[string]market.Number{
			"closed_trades": market.Number(report.ClosedTrades), "open_shares_at_end": report.Open.Quantity, "final_equity": report.FinalEquity,
			"return_pct": report.Return, "max_drawdown_pct": report.MaxDrawdown, "win_rate_pct": report.WinRate,
		} {
			near(t, name+" "+figure, got, summary[figure])
		}
	}
}

func bar(open, high, low, last float64) market.Bar {
	return market.Bar{Open: open, High: high, Low: low, Close: last}
}

func TestFills(t *testing.T) {
	signal, calm := bar(100, 100, 100, 100), bar(101, 102, 99, 101)
	for name, c := range map[string]struct {
		slippage string
		after    []market.Bar
		want     string
	}{
		"the rule sells at the next open": {"", []market.Bar{calm, bar(101, 103, 101, 103), bar(104, 120, 80, 104)}, "1 101 → 3 104 rule"},
		"a gap fills beyond the stop":     {"", []market.Bar{calm, bar(85, 86, 84, 85)}, "1 101 → 2 85 stop"},
		"stop and target is the stop":     {"", []market.Bar{calm, bar(101, 120, 90, 101)}, "1 101 → 2 95 stop"},
		"the target is live at once":      {"", []market.Bar{bar(101, 111, 101, 102)}, "1 101 → 1 110 target"},
		"an entry below its stop":         {"", []market.Bar{bar(90, 99, 90, 99)}, "1 90 → 1 90 stop"},
		"slippage costs on both sides":    {"1%", []market.Bar{calm, bar(101, 101, 94, 96)}, "1 102.01 → 2 94.05 stop"},
	} {
		args := backtest.Args{Entry: "close == 100", Exit: "close == 103", Stop: "5%", Target: "10%", Slippage: c.slippage}
		trade := run(t, args, analysistest.Hourly(append([]market.Bar{signal}, c.after...)...)).Report(9, 0).Trades[0]
		if got := fmt.Sprint(trade.EntryBar, trade.EntryPrice, " → ", trade.ExitBar, trade.ExitPrice, " ", trade.Reason); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestFigures(t *testing.T) {
	result := run(t, backtest.Args{Entry: "close == 10", Exit: "close != 10", Cash: "100", Fee: "0"}, analysistest.Closes(10, 10, 12, 12, 10, 10, 9, 9))
	for name, pair := range map[string][2]market.Number{
		"equity": {result.FinalEquity, 108}, "drawdown": {result.MaxDrawdown, -10}, "wins": {result.WinRate, 50}, "holding": {result.Holding, -10},
		"profit factor": {result.ProfitFactor, 20.0 / 12}, "average": {result.AverageTrade, 4}, "exposure": {result.Exposure, 50},
		// The returns are 0.2, -0.1 and six zeros, in a year of 8,766 hours.
		"sharpe": {result.Sharpe, market.Number(0.0125 / math.Sqrt(0.04875/7) * math.Sqrt(8766))},
	} {
		near(t, name, pair[0], float64(pair[1]))
	}
	curves := result.Curves(2)
	near(t, "the thinned drawdown", market.Number(slices.Min(curves.Drawdown)), -10)
	near(t, "the holding's end", market.Number(curves.Holding[len(curves.Holding)-1]), 90)
}

func TestNothingTradedIsExplained(t *testing.T) {
	for entry, want := range map[string]string{"close > 0": "2 entries were skipped", "close < 0": "never held"} {
		result := run(t, backtest.Args{Entry: entry, Stop: "1%"}, analysistest.Closes(64000, 64000, 64000))
		encoded, err := json.Marshal(result.Report(9, 9))
		if err != nil || !strings.Contains(string(encoded), want) || !strings.Contains(string(encoded), `"win_rate_pct":null`) {
			t.Errorf("%s: %s, %v", entry, encoded, err)
		}
	}
}

func TestBadArguments(t *testing.T) {
	for want, change := range map[string]func(*backtest.Args){
		`entry rule: column 1, at "smaa > 1"`: func(a *backtest.Args) { a.Entry = "smaa > 1" },
		"exit rule: column":                   func(a *backtest.Args) { a.Exit = "close >" },
		"give an exit rule, a stop":           func(a *backtest.Args) { a.Exit = " " },
		`fee cannot be "0.001"`:               func(a *backtest.Args) { a.Fee = "0.001" },
		`stop cannot be "100%"`:               func(a *backtest.Args) { a.Stop = "100%" },
		`stop cannot be "-1%"`:                func(a *backtest.Args) { a.Sweep = "stop=-1,2" },
		`cash cannot be "1e999999"`:           func(a *backtest.Args) { a.Cash = "1e999999" },
		`step cannot be "0"`:                  func(a *backtest.Args) { a.Step = "0" },
		"no rule uses fast":                   func(a *backtest.Args) { a.Sweep = "fast=1:5" },
		`cannot read "stop=5:1"`:              func(a *backtest.Args) { a.Sweep = "stop=5:1" },
		`cannot read "stop=1:5:0"`:            func(a *backtest.Args) { a.Sweep = "stop=1:5:0" },
		"at most 5000 runs":                   func(a *backtest.Args) { a.Sweep = "stop=1:90 target=1:999999999" },
		"hold-out above 0%":                   func(a *backtest.Args) { a.Sweep, a.HoldOut = "stop=1,2", "0%" },
	} {
		args := smaCross
		change(&args)
		if _, err := args.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func withFuture(bars market.Bars, from int, seed uint64) market.Bars {
	changed, other := bars.Slice(0, from), analysistest.Walk(seed, bars.Len())
	changed.Extend(other.Slice(from, bars.Len()))
	return changed
}

func TestSweepChoosesWithoutTheHeldOutBars(t *testing.T) {
	args := backtest.Args{Entry: "crossover(sma(fast), sma(Slow))", Exit: "crossunder(sma(fast), sma(slow))", Sweep: "fast = 5:15:5 slow=20, 40 stop=0.5%,1%"}
	bars := analysistest.Walk(3, 2000)
	rows, others := run(t, args, bars).Sweep.Rows, run(t, args, withFuture(bars, 1400, 9)).Sweep.Rows
	if len(rows) != 12 || !slices.IsSortedFunc(rows, func(a, b backtest.Row) int { return int(1e9 * (b.Chosen.Return - a.Chosen.Return)) }) {
		t.Fatalf("want 12 rows, the best first: %v", rows)
	}
	alone := smaCross
	alone.Stop = "1%"
	for i, row := range rows {
		if row.Values != others[i].Values || row.Chosen.Return != others[i].Chosen.Return || row.HeldOut.Return == others[i].HeldOut.Return {
			t.Errorf("row %d: the held-out bars should change only their own figures", i)
		}
	}
	row := rows[slices.IndexFunc(rows, func(r backtest.Row) bool { return r.Values == "fast=10 slow=20 stop=1" })]
	near(t, "a variant run alone", run(t, alone, bars.Slice(0, 1400)).Return, float64(row.Chosen.Return))

	test, _ := args.Check()
	ctx, cancel := context.WithCancel(t.Context())
	var ended atomic.Int32
	if _, err := test.Run(ctx, analysistest.Series(bars), 2000, func() { ended.Add(1); cancel() }); !errors.Is(err, context.Canceled) || ended.Load() == 0 {
		t.Errorf("cancelling after the first run gave %v", err)
	}
}

func TestLaterBarsChangeNoTrade(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := backtest.Args{
			Entry: rapid.SampledFrom([]string{"close > highest(high, 5)[1]", "rsi(4) < 40", "true"}).Draw(t, "entry"), Exit: "crossunder(close, ema(6))",
			Stop: rapid.SampledFrom([]string{"", "0.2%"}).Draw(t, "stop"), Target: rapid.SampledFrom([]string{"", "0.3%"}).Draw(t, "target"), Slippage: "0.01%", Step: "0.001",
		}
		bars, clock := analysistest.Walk(rapid.Uint64().Draw(t, "seed"), 120), rapid.IntRange(2, 119).Draw(t, "clock")
		before := func(result *backtest.Result) []backtest.TradeRow {
			return slices.DeleteFunc(result.Report(999, 0).Trades, func(row backtest.TradeRow) bool { return row.ExitBar >= clock })
		}
		result, other := run(t, args, bars), run(t, args, withFuture(bars, clock, 5))
		if diff := cmp.Diff(before(result), before(other)); diff != "" || !slices.Equal(result.Equity[:clock], other.Equity[:clock]) {
			t.Fatalf("a later bar changed the past: %s", diff)
		}
		report, total := result.Report(999, 0), market.Number(10000)
		for _, trade := range report.Trades {
			total += *trade.Profit
		}
		if open := report.Open; open != nil {
			total += open.Quantity*(market.Number(bars.Close[119])-open.EntryPrice) - open.Fees
		}
		near(t, "cash plus profits", total, float64(result.FinalEquity))
	})
}

var export = flag.String("export", "", "a file to which BenchmarkSMACross writes its bars, for testdata/peers.py")

func exportBars(b *testing.B, bars market.Bars) {
	text := []byte("Time,Open,High,Low,Close\n")
	for i := range bars.Len() {
		text = fmt.Appendf(text, "%d,%v,%v,%v,%v\n", bars.Time[i], bars.Open[i], bars.High[i], bars.Low[i], bars.Close[i])
	}
	if err := os.WriteFile(*export, text, 0o600); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkSMACross times indicators, signals, fills and figures. The fee is small so that the cash lasts.
func BenchmarkSMACross(b *testing.B) {
	args := smaCross
	args.Cash, args.Fee = "1000000", "0.001%"
	for _, n := range []int{100_000, 1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			// The walk is folded back on itself, since over millions of bars it would drift to any price.
			walk := analysistest.Map(analysistest.Walk(1, 100_000), market.Instrument{Digits: 4}.Round)
			var bars market.Bars
			for i := range n {
				next := walk.At(min(i%200_000, 199_999-i%200_000))
				if i%200_000 >= 100_000 {
					next.Open, next.Close = next.Close, next.Open
				}
				next.Time = int64(i+1) * 60_000
				bars.Append(next)
			}
			if *export != "" {
				exportBars(b, bars)
			}
			for b.Loop() {
				result := run(b, args, bars)
				b.ReportMetric(float64(result.ClosedTrades), "trades")
				b.ReportMetric(float64(result.FinalEquity), "equity")
			}
		})
	}
}
