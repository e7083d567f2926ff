package app_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/charts"
	"wick/internal/command"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/markettest"
	"wick/internal/trading"
	"wick/internal/trading/broker/alpaca"
	"wick/internal/trading/broker/alpaca/alpacatest"
	"wick/internal/trading/engine"
)

// tradingDesk is an attended desk that follows BTC/USDT on a loopback Binance, at 64,000.
type tradingDesk struct {
	*apptest.Desk
	t     *testing.T
	venue *binancetest.Server
}

func openTradingDesk(t *testing.T) tradingDesk {
	d := tradingDesk{Desk: apptest.OpenWith(t, agent.SessionOptions{Attended: true}), t: t}
	d.venue = binancetest.NewAt(t, d.Scope().Now)
	t.Setenv("WICK_BINANCE_URL", d.venue.URL)
	t.Setenv("WICK_BINANCE_WS_URL", d.venue.WSURL)
	d.Restart()
	d.venue.PushPrice("BTCUSDT", 64000)
	d.Follow()
	return d
}

// trade repeats a price, since the stream may only just be subscribing, until a condition holds.
func (d tradingDesk) trade(price float64, until func(*trading.Snapshot) bool) {
	d.t.Helper()
	d.Advance(time.Second)
	markettest.Eventually(d.t, fmt.Sprint("the account to see ", price), func() bool {
		d.venue.PushPrice("BTCUSDT", price)
		time.Sleep(10 * time.Millisecond)
		return until(d.Account())
	})
}

// askForCard sends a message, and returns the card that the answer then waits on.
func askForCard(t *testing.T, d *apptest.Desk, text string) (card trading.Card) {
	t.Helper()
	apptest.Must(t, d.Session.Send(t.Context(), d.Scope(), agent.Draft{Text: text}))
	markettest.Eventually(t, "a card", func() (raised bool) {
		chat := d.Session.Chat()
		turn := chat.Turns[len(chat.Turns)-1]
		for _, call := range turn.Calls() {
			card, raised = d.CardOf(call)
		}
		if !raised && !chat.Busy() {
			t.Fatalf("no card was raised: %s %+v", turn.Error, turn.Calls())
		}
		return raised
	})
	return card
}

func calling(name, arguments string) llmtest.Response {
	return llmtest.Calls("", llmtest.Call{Name: name, Arguments: arguments})
}

func cardArgs(card trading.Card) string { return `{"card":"` + card.ID + `"}` }

func TestOneWholeTrade(t *testing.T) {
	d := openTradingDesk(t)
	const terms = `"symbol":"binance:BTC/USDT","side":"buy","price":63000,"stop_loss":62000,"take_profit":65000`
	d.Model.Reply(calling("size_position", `{`+terms+`,"risk":"0.5%"}`), llmtest.Func(func(request llmtest.Request) llmtest.Response {
		var sized struct{ Amount json.Number }
		if err := json.Unmarshal([]byte(request.Last().Content), &sized); err != nil {
			t.Error(err)
		}
		return calling("place_order", `{`+terms+`,"order_type":"limit","amount":`+sized.Amount.String()+`}`)
	}), llmtest.Text("It is working."))

	card := askForCard(t, d.Desk, "@Trader long the retest")
	apptest.Contains(t, card.Describe(), "Buy 0.4396 BTC/USDT, limit 63000 on Paper, stop 62000, target 65000, risk 500.00 USD")
	d.Run("approve_card", cardArgs(card))
	d.Run("approve_card", cardArgs(card))
	apptest.Contains(t, d.Session.Wait().Calls()[1].Result, `"status":"working"`, `"account":"Paper"`)

	d.trade(62990, func(a *trading.Snapshot) bool { return len(a.Positions) == 1 })
	d.trade(64000, func(a *trading.Snapshot) bool { return a.Positions[0].Last.IntPart() == 64000 })
	d.Run("close_position", `{"symbol":"BTC/USDT","amount":"50%"}`)
	d.Run("amend_order", `{"order_id":"`+d.Account().Orders[0].ID+`","level":63000}`)
	position := d.Account().Positions[0]
	apptest.Equal(t, "position", fmt.Sprint(position.Quantity, position.Average, position.Stop, position.Target, position.Protected), "0.2198 63000 63000 65000 0.2198")
	d.trade(62995, func(a *trading.Snapshot) bool { return len(a.Positions) == 0 })
	markettest.Eventually(t, "a notice of the fill", func() bool { return strings.Contains(d.Notice().Text, "Sold 0.2198 BTC/USDT at 62987.4") })
	markettest.Eventually(t, "the watcher to let go", func() bool { return !d.venue.Subscribed("btcusdt") })

	d.Restart()
	orders, err := d.Trading.EndedOrders(t.Context(), "", 0, 10)
	apptest.Must(t, err)
	var endings []string
	for _, o := range orders {
		endings = append(endings, fmt.Sprint(o.Role, " ", o.Status))
	}
	apptest.Equal(t, "orders", strings.Join(endings, ", "), "close filled, target cancelled, stop filled, entry filled")
	marks, err := d.Trading.Marks(t.Context(), "", "binance:BTC/USDT")
	apptest.Must(t, err)
	account := d.Account()
	apptest.Equal(t, "net profit", marks[1].Profit.Add(marks[2].Profit).String(), account.Equity.Sub(account.Deposits).String())
	apptest.Equal(t, "who asked", marks[0].Origin, engine.Origin{Agent: "Trader", Chat: d.Session.Chat().ID})
	kept, _ := d.CardOf(d.Session.Chat().Turns[0].Calls()[1])
	apptest.Equal(t, "the card in the saved chat", fmt.Sprint(kept.State, " ", kept.Outcome), "done Working: buy 0.4396 BTC/USDT, limit 63000")
}

func TestTheModelIsToldHowItsCardEnded(t *testing.T) {
	d := openTradingDesk(t)
	for told, answer := range map[string]func(trading.Card){
		"the trader rejected it": func(card trading.Card) { d.Run("reject_card", cardArgs(card)) },
		"the price moved from": func(card trading.Card) {
			d.trade(card.Last.InexactFloat64()+1000, func(a *trading.Snapshot) bool { return len(a.Cards) == 0 })
		},
		`"edited_by_trader":true`: func(card trading.Card) {
			d.Run("edit_card", `{"card":"`+card.ID+`","symbol":"BTC/USDT","side":"buy","amount":0.02}`)
			d.Run("approve_card", cardArgs(card))
		},
	} {
		d.Model.Reply(calling("place_order", `{"symbol":"binance:BTC/USDT","side":"buy","amount":0.1}`), llmtest.Text("Noted."))
		card := askForCard(t, d.Desk, "@Trader buy")
		apptest.Equal(t, "cards on show", len(d.Account().Cards), 1)
		answer(card)
		apptest.Contains(t, d.Session.Wait().Calls()[0].Result, told)
	}
	apptest.Equal(t, "held", d.Account().Positions[0].Quantity.String(), "0.02")
}

const buyAlpha = `{"symbol":"demo:ALPHA","side":"buy","amount":1}`

func TestHaltStopsTheAnswerAndARetryKeepsItsAccount(t *testing.T) {
	d := apptest.OpenWith(t, agent.SessionOptions{Attended: true})
	d.Model.Reply(calling("place_order", buyAlpha))
	card := askForCard(t, d, "@Trader buy")
	d.Run("halt", "")
	apptest.Equal(t, "the answer", d.Session.Wait().State, agent.Stopped)
	apptest.Equal(t, "the card", d.Trading.Latest(card).State, trading.Withdrawn)

	d.Run("new_account", `{"name":"Other"}`)
	d.Run("switch_account", `{"name":"Other"}`)
	d.Model.Reply(calling("get_portfolio_status", `{}`), calling("place_order", buyAlpha), llmtest.Text("I am halted."))
	apptest.Must(t, d.Session.Retry(d.Scope()))
	calls := d.Session.Wait().Calls()
	apptest.Contains(t, calls[1].Result+calls[2].Result, `"account":"Paper"`, `"agents_halted":true`, "refused by the Halt limit")
	apptest.Equal(t, "/halt in the chat", d.Ask("/halt").State, agent.Done)
}

func TestAgentsReachNoTradingCommand(t *testing.T) {
	d := apptest.Open(t)
	for _, c := range append(d.Trading.Commands(nil), command.Command{ID: "execute_signal"}, command.Command{ID: "execute_drawing"}) {
		_, err := d.Commands.Find(c.ID, true)
		apptest.Refused(t, err, c.ID)
	}
	d.Model.Reply(calling("place_order", buyAlpha), llmtest.Text("Denied."))
	apptest.Contains(t, d.Ask("@Trader buy").Calls()[0].Result, "needs the trader's approval")
	apptest.Equal(t, "positions and cards", len(d.Account().Positions)+len(d.Account().Cards), 0)
}

func TestASignalAndAPositionBoxBecomeCards(t *testing.T) {
	d := apptest.OpenWith(t, agent.SessionOptions{Attended: true})
	_, err := d.Commands.Run(t.Context(), d.Scope(), command.Call{ID: "execute_drawing"})
	apptest.Refused(t, err, "no such position box")
	for attempt := 0; ; attempt++ {
		series, err := charts.LoadAnalysed(t.Context(), d.Scope())
		apptest.Must(t, err)
		if signals := charts.Signals(series, 20); signals[0].KnownAt == series.TimeAt(series.Closed-1) || attempt == 200 {
			apptest.Contains(t, d.Ask("/execute_signal id="+signals[len(signals)-1].ID()).Error, "is over")
			d.Run("draw_finding", `{"id":"`+signals[0].ID()+`"}`)
			break
		}
		d.Advance(time.Hour)
	}
	box := askForCard(t, d, "/execute_drawing risk=100")
	apptest.Equal(t, "a resting entry", box.Order.Kind != engine.Market && box.Risk.Round(0).IntPart() == 100, true)
	d.Run("reject_card", cardArgs(box))
	apptest.Equal(t, "the turn", d.Session.Wait().State, agent.Done)

	card := askForCard(t, d, "/execute_signal risk=0.1%")
	apptest.Equal(t, "orders before approval", len(d.Account().Orders), 0)
	d.Run("approve_card", cardArgs(card))
	apptest.Contains(t, d.Session.Wait().Calls()[0].Result, `"status":"filled"`)
	position := d.Account().Positions[0]
	apptest.Equal(t, "exits", fmt.Sprint(position.Stop, position.Target), fmt.Sprint(box.Order.Stop, box.Order.Target))
}

func TestAccountChips(t *testing.T) {
	d := apptest.Open(t)
	for name, cause := range map[string]string{"position": "holds no demo:ALPHA", "trade": "no trades yet"} {
		_, err := d.Resolve(name, "")
		apptest.Refused(t, err, cause)
	}
	apptest.Contains(t, d.Chip("performance", "").Content, `"return_pct":0`, `"win_rate_pct":null`)
	d.Run("place_order", `{"symbol":"demo:MICRO","side":"buy","amount":1e8,"stop_loss":1e-6}`)
	first := d.Chip("trade", "")
	d.Run("close_position", `{"symbol":"MICRO","amount":"25%"}`)

	apptest.Contains(t, d.Chip("position", "demo:MICRO").Content, `"quantity":75000000,"average_cost":0.0000`, `"stop_loss":0.000001`, `"role":"stop"`)
	apptest.Equal(t, "label", d.Chip("portfolio", "").Label, "Portfolio · Paper")
	apptest.Contains(t, d.Chip("portfolio", "").Content, `"holdings":{"demo:MICRO":75000000}`, `"simulated":true`)
	apptest.Contains(t, d.Chip("performance", "").Content, `"closed_trades":1,"win_rate_pct":0`)
	apptest.Contains(t, d.Chip("trade", "").Content, `"profit":-`, "only reduces a position")
	apptest.Contains(t, d.Chip(first.Variable, first.Arg).Content, `"side":"buy"`, `"limit":"order value"`)
}

func TestABrokersKeyGoesOnlyToItsOwnHost(t *testing.T) {
	d := apptest.Open(t)
	apptest.Equal(t, "host", d.KeyNamed("ALPACA_LIVE_API_KEY_ID").Host, "api.alpaca.markets")
	apptest.Must(t, d.Secrets.Keep("ALPACA_LIVE_API_KEY_ID", "api.alpaca.markets", "live-key"))
	venue := alpacatest.Start(t, alpaca.Live)
	t.Setenv(alpaca.Live.KeyName, "")
	d.Run("new_account", `{"name":"Live","broker":"alpaca","real_money":true}`)
	apptest.Contains(t, d.Ask(`/switch_account Live confirm="real money"`).Error, "was saved for api.alpaca.markets")
	apptest.Equal(t, "account and orders", fmt.Sprint(d.Account().Name, len(venue.Orders())), "Paper0")
}
