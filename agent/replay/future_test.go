package replay_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"wick/agent"
	"wick/agent/cycle"
	"wick/agent/replay"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/research/sources/sourcestest"
	"wick/internal/scope"
	_ "wick/internal/seeded"
	"wick/internal/trading"
	"wick/tools"
	"wick/variables"
)

// fixed is a source whose every symbol has the same bars, and that hides none of them.
type fixed struct {
	scope.Market
	instrument market.Instrument
	bars       market.Bars
}

func (f fixed) Resolve(_ context.Context, typed string) (market.Instrument, error) {
	instrument := f.instrument
	instrument.Symbol = market.Symbol(typed)
	return instrument, nil
}

func (f fixed) History(_ context.Context, instrument market.Instrument, interval market.Interval, _ int) (market.Series, error) {
	resampler := market.Resampler{Interval: interval}
	series := resampler.Apply(market.NewSeries(instrument, instrument.Intervals[0], f.bars, apptest.Start), true)
	series.Closed = series.Len()
	return series, nil
}

func liveOn(desk *apptest.Desk, bars market.Bars, instrument market.Instrument) replay.Live {
	if instrument.Digits, instrument.Source = 2, "File"; instrument.Intervals == nil {
		instrument.Intervals = []market.Interval{market.Hour, market.Hours4, market.Day, market.Week}
	}
	live := desk.ForReplay()
	live.Scope.Market = fixed{instrument: instrument, bars: bars}
	return live
}

// walk adds hourly bars up to a count.
func walk(bars market.Bars, count int, start time.Time, seed uint64) market.Bars {
	dice, price := rand.New(rand.NewPCG(seed, 0)), 100.0
	for i := bars.Len(); i < count; i++ {
		if i > 0 {
			price = bars.Close[i-1]
		}
		round := market.Instrument{Digits: 2}.Round
		next := round(price * (1 + dice.NormFloat64()/100))
		bars.Append(market.Bar{
			Time: start.Add(time.Duration(i) * time.Hour).UnixMilli(), Open: price, Close: next, Volume: float64(1 + dice.IntN(99)),
			High: round(max(price, next) + dice.Float64()), Low: round(min(price, next) - dice.Float64()),
		})
	}
	return bars
}

// arguments gives the tools that need some, and has others look at longer bars, whose newest is still forming.
var arguments = map[string][]string{
	"get_klines":          {`{"interval":"4h"}`, `{"interval":"1d"}`, `{"symbol":"file:OTHER"}`},
	"get_market_data":     {`{"period":"5d"}`},
	"calculate_indicator": {`{"indicator":"rsi(14)"}`, `{"indicator":"ichimoku"}`, `{"indicator":"sma(3)","interval":"1d"}`},
	"scan_watchlist":      {`{"rule":"close > sma(5)"}`},
	"run_backtest":        {`{"entry":"crossover(close, sma(5))","exit":"crossunder(close, sma(5))"}`},
	"size_position":       {`{"side":"buy","stop_loss":"1","risk":"1%"}`},
}

// everything returns what each tool and variable gives at the replay's clock.
func everything(ctx context.Context, session *replay.Session) map[string]string {
	seen, assistant := map[string]string{}, session.Assistant
	for _, tool := range tools.Builtin() {
		for _, given := range append(arguments[tool.Name], "{}") {
			if tool.Kind == tools.Read && !session.Withholds(tool) {
				env := &tools.Env{Scope: session.Scope(), Workspace: assistant.Workspace, Commands: assistant.Commands, Trading: assistant.Trading}
				env.Research = nil // news has a test of its own
				seen[tool.Name+given] = assistant.Tools.Call(ctx, env, tool.Name, given).JSON
			}
		}
	}
	for _, variable := range variables.Builtin() {
		sc := session.Scope()
		sc.Research = nil
		value, err := assistant.Variables.Begin(assistant.Env(sc, agent.Draft{})).Resolve(ctx, variable.Name, "")
		encoded, _ := json.Marshal(value)
		seen["#"+variable.Name] = fmt.Sprint(string(encoded), err)
	}
	return seen
}

func TestNothingAfterTheClockChangesAnythingBeforeIt(t *testing.T) {
	if checks := flag.Lookup("rapid.checks"); checks.Value.String() == checks.DefValue {
		must(t, flag.Set("rapid.checks", "6"))
	}
	desk := apptest.Open(t)
	desk.Configure(func(s *app.Settings) { s.Model.DailyCapUSD = 1000 })
	desk.Model.Reply(trader)
	d := cycle.Parse("watcher", "instruction = \"Trade. #technicalIndicators\"\nsymbols = [\"file:X\"]\n[trigger]\nrule = \"crossover(close, sma(8))\"")
	traded := 0
	rapid.Check(t, func(r *rapid.T) {
		start := time.Date(2026, 1, 5, 0, rapid.SampledFrom([]int{0, 30}).Draw(r, "minutes off the grid"), 0, 0, time.UTC)
		first := rapid.IntRange(60, 150).Draw(r, "first")
		known := first + rapid.IntRange(1, 40).Draw(r, "played")
		past, blind := walk(market.Bars{}, known, start, rapid.Uint64().Draw(r, "past")), rapid.Bool().Draw(r, "blind")
		clock := start.Add(time.Duration(known) * time.Hour)

		// The replay runs to the end of each future, and is looked at as it passes the clock.
		outcome := func(label string) (seen map[string]string) {
			bars := walk(past.Slice(0, known), known+rapid.IntRange(1, 30).Draw(r, label+" length"), start, rapid.Uint64().Draw(r, label))
			bars.High[known], bars.Low[known] = bars.High[known]+float64(rapid.IntRange(0, 50).Draw(r, label+" spike")), bars.Low[known]/2
			trial, err := replay.Prepare(t.Context(), liveOn(desk, bars, market.Instrument{}), d, replay.Setup{From: start.Add(time.Duration(first) * time.Hour), Blind: blind})
			if err != nil {
				r.Fatal(err)
			}
			defer trial.Close()
			var now time.Time
			recording, err := trial.Play(t.Context(), nil, func(played, _ int) {
				if played == known-first {
					seen, now = everything(t.Context(), trial.Session), trial.Scope().Now()
				}
			})
			if err != nil || !blind && !now.Equal(clock) {
				r.Fatal(err, now, clock)
			}
			for _, receipt := range recording.Receipts {
				if !receipt.At.After(now) {
					seen[fmt.Sprint("run at ", receipt.At)] = fmt.Sprintf("%s", receipt.Requests)
				}
			}
			// A fill in the next bar is dated at its start, which is the clock.
			before := slices.DeleteFunc(recording.Trades, func(trade trading.Trade) bool { return !trade.At.Before(now) })
			seen["trades"], traded = fmt.Sprint(before), traded+len(before)
			return seen
		}
		one := outcome("one")
		if diff := cmp.Diff(one, outcome("other")); diff != "" {
			r.Fatal(diff)
		}
		for name, given := range arguments {
			lacks(t, one[name+given[0]], `"error"`)
		}
	})
	if traded == 0 {
		t.Error("no replay traded")
	}
}

func TestNewsAndTodayStopAtTheClock(t *testing.T) {
	desk := apptest.Open(t)
	sourcestest.Start(t)
	desk.Restart()
	live := liveOn(desk, walk(market.Bars{}, 100, apptest.Start.Add(-100*time.Hour), 1), market.Instrument{Currency: "USD"})
	session, err := replay.Open(t.Context(), live, replay.Setup{Symbols: []string{"yahoo:ACME"}, Interval: market.Hour, From: apptest.Start.Add(-24 * time.Hour)})
	must(t, err)
	defer session.Close()
	news := func() string {
		return desk.Tools.Call(t.Context(), &tools.Env{Scope: session.Scope()}, "get_stock_news", "{}").JSON
	}
	const latest = `"published":"2026-05-14T11:30:00Z"`
	contains(t, everything(t.Context(), session)["#today"], "2026-05-13")
	for range 23 {
		lacks(t, news(), latest, `"error"`)
		_, err = session.Step(t.Context())
		must(t, err)
	}
	contains(t, news(), latest)
	apptest.Equal(t, "an outside tool is off", session.Withholds(tools.Tool{Name: "weather", Kind: tools.Read, Source: "weather.py"}), true)
}
