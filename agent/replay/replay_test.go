package replay_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/agent/replay"
	"wick/app"
	"wick/app/apptest"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/trading"
)

var (
	must     = apptest.Must
	contains = apptest.Contains
	lacks    = apptest.Lacks
	refused  = apptest.Refused
)

const watcher = `instruction = "Trade demo:ALPHA, or ALPHA for short, on #today."
symbols = ["demo:ALPHA"]
interval = "15m"
[trigger]
rule = "crossover(rsi(14), 40)"
[limits]
require_stop = true
`

var (
	chartLine = regexp.MustCompile(`\(Chart: (\S+),`)
	priceText = regexp.MustCompile(`"price":([\d.]+)`)
)

// trader reads the price, then buys with a stop and a target 1% away.
var trader = llmtest.Func(func(request llmtest.Request) llmtest.Response {
	switch len(request.Messages) {
	case 2:
		return llmtest.Calls("", llmtest.Call{ID: "a", Name: "get_ticker", Arguments: "{}"}, llmtest.Call{ID: "b", Name: "get_klines", Arguments: `{"limit":3}`})
	case 5:
		price, _ := strconv.ParseFloat(priceText.FindStringSubmatch(request.Messages[3].Content)[1], 64)
		return llmtest.Calls("", llmtest.Call{ID: "c", Name: "place_order", Arguments: fmt.Sprintf(`{"symbol":%q,"side":"buy","amount":"%.4f","stop_loss":"%.2f","take_profit":"%.2f"}`,
			chartLine.FindStringSubmatch(request.Messages[1].Content)[1], 5000/price, price*0.99, price*1.01)})
	}
	return llmtest.Text("Bought.")
}).Times(1e6)

func play(t *testing.T, desk *apptest.Desk, setup replay.Setup) *replay.Recording {
	t.Helper()
	trial, _, _, err := desk.PrepareTrial(t.Context(), "watcher", setup)
	must(t, err)
	defer trial.Close()
	recording, err := desk.PlayTrial(t.Context(), trial, nil)
	must(t, err)
	return recording
}

func deskWith(t *testing.T, text string) *apptest.Desk {
	desk := apptest.Open(t)
	desk.Write("cycles/watcher.toml", text)
	return desk
}

func TestARecordedRunReplaysIdenticallyWithNoModel(t *testing.T) {
	desk := deskWith(t, watcher)
	trial, cost, free, err := desk.PrepareTrial(t.Context(), "watcher", replay.Setup{})
	must(t, err)
	wakes := trial.Estimate(cycle.Amount{}.Decimal).Wakes
	trial.Close()
	contains(t, cost, fmt.Sprintf("wakes %d times in 500 bars", wakes), "likely to cost")
	apptest.Equal(t, "free, or requests so far", free || len(desk.Model.Requests()) > 0, false)

	desk.Model.Reply(llmtest.RateLimited(0), llmtest.Error(http.StatusBadRequest, "a hiccup"), trader)
	recorded := play(t, desk, replay.Setup{})
	apptest.Equal(t, "runs", len(recorded.Receipts), wakes)
	contains(t, recorded.Note, "1 of its")
	if score := recorded.Score; score.Fills < 4 || !score.Fees.IsPositive() || score.ModelUSD.InexactFloat64() != float64(3*(wakes-1))/1000 {
		t.Errorf("score: %v", score.Cells())
	}
	apptest.Equal(t, "the live account", desk.Account().Equity.String(), "100000")

	requests := len(desk.Model.Requests())
	t.Setenv("OPENROUTER_API_KEY", "")
	desk.Advance(30 * 24 * time.Hour)
	desk.Run("deposit", `{"amount":"5"}`)
	desk.Restart()
	loaded, err := desk.Replays().Load(t.Context(), recorded.Number)
	must(t, err)
	must(t, replay.Again(t.Context(), desk.ForReplay(), loaded))
	apptest.Equal(t, "requests", len(desk.Model.Requests()), requests)

	desk.Write("prompts/trader.md", "Be bold.")
	refused(t, replay.Again(t.Context(), desk.ForReplay(), loaded), agent.ErrDiverged.Error(), "call 1")
}

func TestABlindRunHidesSymbolDatesAndPrices(t *testing.T) {
	desk := deskWith(t, "tools = [\"get_stock_news\"]\n"+watcher)
	desk.Model.Reply(trader)
	from := apptest.Start.Add(-48 * time.Hour)
	open := play(t, desk, replay.Setup{From: from})
	before := len(desk.Model.Requests())
	contains(t, string(desk.LastRequest().Body), "ALPHA", "2026-", "get_stock_news")
	blind := play(t, desk, replay.Setup{From: from, Blind: true})
	for _, request := range desk.Model.Requests()[before:] {
		lacks(t, string(request.Body), "ALPHA", "Demo", "2026", "get_stock_news", "search_symbols")
	}
	contains(t, desk.LastRequest().Messages[1].Content, "Trade ASSET1, or ASSET1 for short")
	apptest.Equal(t, "runs", len(blind.Receipts), len(open.Receipts))
	if price := blind.Trades[0].Price.InexactFloat64(); price < 85 || price > 115 {
		t.Errorf("the first price is %v", price)
	}
	apptest.Equal(t, "weekday and time", blind.Trades[0].At.Format("Mon 15:04"), open.Trades[0].At.Format("Mon 15:04"))
	apptest.Equal(t, "return", fmt.Sprintf("%.1f", blind.Score.Return), fmt.Sprintf("%.1f", open.Score.Return))
	must(t, replay.Again(t.Context(), desk.ForReplay(), blind))

	card, err := desk.ScorecardOf(t.Context(), blind)
	must(t, err)
	var names []string
	for _, line := range card.Lines {
		names = append(names, line.Name)
	}
	contains(t, strings.Join(names, "|"), "1: watcher on ", "|2: watcher on ", ", blind|Holding|Rule: crossover(rsi(14), 30)")
}

func TestADrawnLineAndAScheduleWakeItInReplay(t *testing.T) {
	desk := deskWith(t, strings.Replace(watcher, `rule = "crossover(rsi(14), 40)"`, "alert = \"a1\"\nschedule = \"5 0 * * *\"", 1))
	series, err := desk.Scope().OnChart(t.Context(), apptest.Start.Add(-48*time.Hour).UnixMilli(), 0)
	must(t, err)
	line := desk.Run("add_drawing", fmt.Sprintf(`{"kind":"horizontal_line","points":[{"price":%v}]}`, series.At(1).Close)).Object
	desk.Run("add_alert", fmt.Sprintf(`{"drawing":%q,"on":"close","interval":"15m","repeat":true}`, line))
	desk.Model.Reply(llmtest.Text("Seen.").Times(1e6))
	recording := play(t, desk, replay.Setup{})
	log, _ := json.Marshal(recording.Log())
	contains(t, string(log), "ALPHA closes through", `"at":"2026-05-12T00:15:00Z","kind":"woke","text":"it was scheduled for 2026-05-12 00:05`)
	desk.Run("remove_alert", `{"id":"a1"}`)
	must(t, replay.Again(t.Context(), desk.ForReplay(), recording))
}

func TestTheDailyCapEndsAReplayEarlyAndKeepsIt(t *testing.T) {
	desk := deskWith(t, watcher)
	desk.Configure(func(s *app.Settings) { s.Model.DailyCapUSD = 0.004 })
	desk.Model.Reply(trader)
	recording := play(t, desk, replay.Setup{})
	contains(t, recording.Note, "ended early", "cap")
	apptest.Equal(t, "runs", len(recording.Receipts), 2)
	must(t, replay.Again(t.Context(), desk.ForReplay(), recording))
}

func TestTradingByHand(t *testing.T) {
	desk := apptest.Open(t)
	desk.Run("set_costs", `{"fee":"0","slippage":"0"}`)
	from := time.Date(2026, 1, 5, 1, 0, 0, 0, time.UTC)
	var bars market.Bars
	for i, price := range []float64{100, 100, 85, 110} {
		bars.Append(market.Bar{Time: from.Add(time.Duration(i-1) * time.Hour).UnixMilli(), Open: price, High: price + 1, Low: price - 1, Close: price, Volume: 1})
	}
	session, err := replay.Open(t.Context(), liveOn(desk, bars, market.Instrument{}), replay.Setup{Symbols: []string{"file:X"}, Interval: market.Hour, From: from})
	must(t, err)
	defer session.Close()
	_, err = session.Run(t.Context(), command.With("place_order", trading.OrderArgs{Symbol: "X", Side: "buy", Amount: "100", StopLoss: "97.5"}))
	must(t, err)
	for stepped := true; stepped; {
		stepped, err = session.Step(t.Context())
		must(t, err)
	}
	trades, err := session.Trades(t.Context())
	must(t, err)
	apptest.Equal(t, "fills, the stop at the gap's open", fmt.Sprint(trades[0].Price, trades[1].Price, len(trades)), "100 85 2")
	own, err := session.Score(t.Context(), "Me", nil)
	must(t, err)
	apptest.Equal(t, "score", fmt.Sprintf("%.2f %.2f", own.Return, own.MaxDrawdown), "-1.50 -1.50")
	others, err := session.Benchmarks(t.Context())
	must(t, err)
	apptest.Equal(t, "holding and the rule", fmt.Sprintf("%.1f %.1f %.1f", others[0].Return, others[0].MaxDrawdown, others[1].Return), "10.0 -15.0 0.0")
}

// On daily bars a stock's market is shut at every stop of the clock, so each order waits for the next open.
func TestARebalanceOfStocksBuysOnlyOnceItsSalesHaveFilled(t *testing.T) {
	desk := apptest.Open(t)
	zone, err := time.LoadLocation("America/New_York")
	must(t, err)
	var bars market.Bars
	for _, day := range []int{2, 3, 4, 5, 6, 9, 10, 11, 12, 13, 16} {
		bars.Append(market.Bar{Time: time.Date(2026, 2, day, 0, 0, 0, 0, zone).UnixMilli(), Open: 100, High: 100, Low: 100, Close: 100, Volume: 1})
	}
	live := liveOn(desk, bars.Slice(0, 10), market.Instrument{Zone: zone, Hours: market.Hours{Calendar: market.USStocks}, Intervals: []market.Interval{market.Day}})
	d := cycle.Parse("weekly", "instruction = \"Weigh.\"\nsymbols = [\"file:X\", \"file:Y\"]\ninterval = \"1d\"\n[trigger]\nschedule = \"0 15 * * TUE\"\n[rebalance]\nmax_weight = 70")
	for _, symbol := range []string{"X", "Y"} {
		desk.Model.Reply(llmtest.Calls("", llmtest.Call{Name: "submit_weights", Arguments: `{"reason":"","weights":[{"symbol":"` + symbol + `","percent":70},{"symbol":"cash","percent":30}]}`}),
			llmtest.Text("Sent."), llmtest.Text("Yes."))
	}
	trial, err := replay.Prepare(t.Context(), live, d, replay.Setup{From: time.UnixMilli(bars.Time[1])})
	must(t, err)
	defer trial.Close()
	recording, err := trial.Play(t.Context(), nil, nil)
	must(t, err)
	var fills []string
	for _, trade := range recording.Trades {
		fills = append(fills, fmt.Sprint(trade.Side, " ", trade.Symbol.Name(), " ", trade.At.In(zone).Day()))
	}
	apptest.Equal(t, "fills", strings.Join(fills, ", "), "buy X 4, sell X 11, buy Y 12")
}

func TestBadSetups(t *testing.T) {
	desk := deskWith(t, watcher)
	for want, setup := range map[string]replay.Setup{
		"in the future":         {From: apptest.Start.Add(time.Hour)},
		"starts before it ends": {From: apptest.Start.Add(-time.Hour), To: apptest.Start.Add(-9 * time.Hour)},
		"no bar has closed":     {From: apptest.Start},
		"over 100000 bars":      {From: apptest.Start.AddDate(-5, 0, 0)},
		"NOPE":                  {Symbols: []string{"demo:NOPE"}},
		"entry":                 {Rule: replay.Rule{Entry: "rsi(", Exit: "close > 0"}},
	} {
		_, _, _, err := desk.PrepareTrial(t.Context(), "watcher", setup)
		refused(t, err, want)
	}
	trial, _, _, err := desk.PrepareTrial(t.Context(), "watcher", replay.Setup{})
	must(t, err)
	defer trial.Close()
	desk.Run("halt", "{}")
	_, _, _, err = desk.PrepareTrial(t.Context(), "watcher", replay.Setup{})
	refused(t, err, "halted")
	_, err = desk.PlayTrial(t.Context(), trial, nil)
	refused(t, err, "halted")
}
