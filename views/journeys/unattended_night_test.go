package journeys_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/widget"
	"github.com/shopspring/decimal"

	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/market/markettest"
	"wick/internal/trading/engine"
	"wick/views/kit"
	"wick/views/shell"
	"wick/views/viewtest"
)

// nightMarket is a Binance whose 15m closes the test chooses. Bitcoin has slid to 100,000, which leaves its RSI far below 30.
type nightMarket struct {
	*markettest.Server
	clock *skippingClock
}

func startNightMarket(t *testing.T) nightMarket {
	clock := clockFrom(time.Date(2026, 5, 13, 21, 0, 5, 0, time.UTC))
	m := nightMarket{startVenues(t, clock.now).binance, clock}
	for left := 100; left >= 0; left-- {
		m.trade(100_000 + 100*float64(left))
		clock.skip(15 * time.Minute)
	}
	m.trade(100_000)
	return m
}

func (m nightMarket) trade(bitcoin float64) {
	m.PushPrice("ETHUSDT", 3000)
	m.PushPrice("PEPEUSDT", 0.00001)
	m.PushPrice("BTCUSDT", bitcoin)
}

// closeAt ends the bar at a price, and waits until the chart has it.
func (m nightMarket) closeAt(ui *viewtest.UI, price float64) {
	ui.T.Helper()
	m.trade(price)
	m.clock.skip(15 * time.Minute)
	ui.Until("the bar to close", func() bool {
		m.trade(price)
		scene := ui.Scene(0)
		return scene.Status.State == market.Live && scene.Series.Newest.Time == m.clock.now().Truncate(15*time.Minute).UnixMilli()
	})
}

// fillInNightCycle draws a line at 102,000, and leaves the form of a cycle that watches it ready to be saved.
func fillInNightCycle(ui *viewtest.UI, symbols, instruction string) {
	searchFor(ui, "binance:BTC/USDT")
	searchFor(ui, "15m")
	ui.Run("add_drawing", shell.Args{"kind": "horizontal_line", "points": []shell.Args{{"price": 102_000}}})
	ui.Until("the line", func() bool { return len(ui.Workspace.Snapshot().Drawings) == 1 })
	pickFromPalette(ui, "add a cycle", "level")
	fillLabelled(ui, "Name", "night", "Symbols", symbols, "What it is asked", instruction, "Rule", "crossover(rsi(14), 30)", "Model $ a day", "$1", "Most positions", "2")
	besideLabel[*kit.Select](ui, "Line or alert").SetSelected("A close through 102000 on BTC/USDT (d1)")
	tickBox(ui, "Entries need a stop", true)
	tickBox(ui, "Ask before each order", false)
}

// A cycle is left to trade overnight, while the provider throttles, a reply is malformed and Wick restarts.
func TestAnUnattendedNight(t *testing.T) {
	venue := startNightMarket(t)
	ui := viewtest.OpenOn(t, venue.clock.now)
	fillInNightCycle(ui, "btcusdt, ethusdt, pepeusdt", "Buy if the level holds.")
	ui.Tap("Save and start")
	ui.See("crossover(rsi(14), 30) on 15m or alert a1\n$0.00 of $1.00\nWatching")
	ui.Until("the cycle to watch", func() bool { return venue.Subscribed("pepeusdt@kline_15m") })
	venue.closeAt(ui, 99_900)
	apptest.Equal(t, "requests without a trigger", len(ui.Model.Requests()), 0)

	buy := func(symbol, amount, more string) llmtest.Response {
		return callingTool("place_order", `{"symbol":"binance:%s/USDT","side":"buy","amount":%q%s}`, symbol, amount, more)
	}
	protected := buy("BTC", "0.1", `,"stop_loss":"99000"`)
	ui.Model.Reply(llmtest.RateLimited(0).Times(2), buy("BTC", "0.1", ""), protected, protected, llmtest.Text("RSI turned, so I bought."))
	venue.closeAt(ui, 101_000)
	awaitLogged(ui, cycle.Answer, "RSI turned")
	ui.See("The cycle night: Bought 0.1 BTC/USDT")

	ui.Model.Reply(llmtest.Raw(http.StatusOK, "application/json", `{"choices":[{`))
	venue.closeAt(ui, 102_500)
	awaitLogged(ui, cycle.Failure, "cut off")

	// The next close comes while Wick is down, and is acted on once it is back.
	ui.Model.Reply(buy("ETH", "1", `,"stop_loss":"2900"`), buy("PEPE", "1000000", `,"stop_loss":"0.000009"`), llmtest.Text("Two is the most."))
	ui.RestartAfter(func() {
		venue.trade(101_500)
		venue.clock.skip(15 * time.Minute)
		venue.trade(101_500)
	})
	awaitLogged(ui, cycle.Answer, "Two is the most.")

	ui.Model.Reply(buy("BTC", "0.05", `,"order_type":"limit","price":"99500","stop_loss":"98500"`), llmtest.Hang("Let me think"))
	venue.closeAt(ui, 102_500)
	ui.Until("the model to hang", func() bool { return len(ui.Model.Requests()) == 12 })
	ui.Tap("Halt")
	awaitLogged(ui, cycle.Skip, "halted")
	ui.See("1 cycle halted")
	ui.Until("only the two stops to be left", func() bool {
		open := ui.Account().Orders
		return len(open) == 2 && open[0].Role == engine.StopLoss && open[1].Role == engine.StopLoss
	})
	venue.closeAt(ui, 98_000)
	ui.Until("the skip and the stop's fill", func() bool {
		ui.Cycles.Wake()
		return countLogged(ui, cycle.Skip) == 2 && countLogged(ui, cycle.Fill) == 3
	})
	apptest.Equal(t, "requests after the halt", len(ui.Model.Requests()), 12)

	var traded []string
	for _, trade := range tradesSoFar(ui) {
		traded = append(traded, string(trade.Side)+" "+trade.Quantity.String()+" "+trade.Symbol.Name())
	}
	apptest.Equal(t, "the trades", strings.Join(traded, ", "), "sell 0.1 BTC/USDT, buy 1 ETH/USDT, buy 0.1 BTC/USDT")
	for kind, want := range map[cycle.Kind]int{cycle.Woke: 5, cycle.Model: 12, cycle.Order: 3, cycle.Refusal: 2, cycle.Failure: 1} {
		if got := countLogged(ui, kind); got != want {
			t.Errorf("%d lines of the kind %s, want %d: %v", got, kind, want, slices.DeleteFunc(cycleLog(ui), func(e cycle.Entry) bool { return e.Kind != kind }))
		}
	}
	shown, cents := scrollThroughLog(ui), decimal.Zero
	apptest.Contains(t, shown, "asked again", "rate limit", "compulsory stop", "open positions limit", "not placed again", "agents are halted", "$0.0010")
	for _, entry := range cycleLog(ui) {
		apptest.Contains(t, shown, entry.Text)
		cents = cents.Add(entry.USD)
	}
	billed, _, err := ui.Assistant.Models.Spending.Spent(t.Context(), ui.Now().Add(-24*time.Hour))
	ui.Check(err)
	apptest.Equal(t, "the cents in the log", cents.String(), billed.String())
}

// staleFeed is rightly logged whenever the feed sees the test's clock skip before the next trade has come.
var staleFeed = regexp.MustCompile(`^it cannot watch the market: (some bars from Binance may be missing|Binance has sent nothing new)`)

func countLogged(ui *viewtest.UI, kind cycle.Kind) (count int) {
	for _, entry := range cycleLog(ui) {
		if entry.Kind == kind && !staleFeed.MatchString(entry.Text) {
			count++
		}
	}
	return count
}

// scrollThroughLog returns all that the window shows as the log goes by.
func scrollThroughLog(ui *viewtest.UI) (shown string) {
	pickFromPalette(ui, "cycles' log")
	ui.See("What happened")
	log, entries := besideLabel[*widget.List](ui, "What happened"), cycleLog(ui)
	ui.See(entries[len(entries)-1].Text)
	for row := range entries {
		log.ScrollTo(row)
		shown += ui.Words()
	}
	return shown
}
