package trading_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/store"
	"wick/internal/trading"
	"wick/internal/trading/broker"
	"wick/internal/trading/broker/brokertest"
	"wick/internal/trading/engine"
	"wick/internal/transport"
)

const (
	btc  market.Symbol = "binance:BTC/USDT"
	pepe market.Symbol = "binance:PEPE/USDT"
	aapl market.Symbol = "yahoo:AAPL"
)

// start is a Thursday, while New York and London trade.
var start = time.Date(2026, 3, 12, 15, 0, 0, 0, time.UTC)

func d(text string) decimal.Decimal { return decimal.RequireFromString(text) }

// prices is a market whose clock, prices and failures a test sets. Its bars are made of the prices that were set.
type prices struct {
	scope.Market
	mu           sync.Mutex
	now          time.Time
	instruments  map[market.Symbol]market.Instrument
	trades       map[market.Symbol][]market.Ticker
	down, noBars bool
	splits       []engine.Split
	splitsAsOf   time.Time
}

func newPrices() *prices {
	p := &prices{now: start, instruments: map[market.Symbol]market.Instrument{}, trades: map[market.Symbol][]market.Ticker{}}
	p.list(market.Instrument{Symbol: btc, Market: market.Crypto, Currency: "USDT", Digits: 2, Step: d("0.00001"), MinValue: d("5")}, 100)
	p.list(market.Instrument{Symbol: pepe, Market: market.Crypto, Currency: "USDT", Digits: 8, Step: d("1"), MinValue: d("1")}, 0.00000812)
	p.list(market.Instrument{Symbol: aapl, Market: market.Stocks, Currency: "USD", Digits: 2, Zone: market.NewYork(), Hours: market.Hours{Calendar: market.USStocks}}, 100)
	return p
}

func (p *prices) list(instrument market.Instrument, price float64) {
	instrument.Source, instrument.Intervals = "Test", market.Intervals
	p.instruments[instrument.Symbol] = instrument
	p.trades[instrument.Symbol] = []market.Ticker{{Last: price, At: p.now.Add(-instrument.Delay)}}
}

func (p *prices) Now() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now
}

func (p *prices) wait(by time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now = p.now.Add(by)
}

// trade moves the clock on, and then the price.
func (p *prices) trade(after time.Duration, symbol market.Symbol, price float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now = p.now.Add(after)
	p.trades[symbol] = append(p.trades[symbol], market.Ticker{Last: price, At: p.now.Add(-p.instruments[symbol].Delay)})
}

func (p *prices) Resolve(_ context.Context, text string) (market.Instrument, error) {
	for symbol, instrument := range p.instruments {
		if text == string(symbol) || text == symbol.Name() {
			return instrument, nil
		}
	}
	return market.Instrument{}, fmt.Errorf("unknown symbol %q", text)
}

func (p *prices) Ticker(_ context.Context, instrument market.Instrument) (market.Ticker, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down {
		return market.Ticker{}, errors.New("cannot reach Test")
	}
	trades := p.trades[instrument.Symbol]
	return trades[len(trades)-1], nil
}

func (p *prices) History(_ context.Context, instrument market.Instrument, interval market.Interval, count int) (market.Series, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var bars []market.Bar
	for _, trade := range p.trades[instrument.Symbol] {
		bar := market.Bar{Time: instrument.BarStart(interval, trade.At.UnixMilli()), Open: trade.Last, High: trade.Last, Low: trade.Last, Close: trade.Last}
		if last := len(bars) - 1; last >= 0 && bars[last].Time == bar.Time {
			bars[last] = bars[last].Join(bar)
		} else {
			bars = append(bars, bar)
		}
	}
	if p.noBars { // as the feed does, from its cache
		return market.NewSeries(instrument, interval, market.BarsOf(bars[0]), start), nil
	}
	return market.NewSeries(instrument, interval, market.BarsOf(bars[max(0, len(bars)-count):]...), p.now), nil
}

func (p *prices) Splits(context.Context, market.Symbol) ([]engine.Split, time.Time, error) {
	if p.splitsAsOf.IsZero() {
		return p.splits, p.Now(), nil
	}
	return p.splits, p.splitsAsOf, nil
}

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// desk is a service with its commands, on a database in memory.
type desk struct {
	*trading.Service
	*prices
	t        fataler
	options  trading.Options
	commands *command.Registry
	agent    string
	notices  sync.Map
}

func newDesk(t testing.TB) *desk {
	db, err := store.Memory(context.Background())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return openDesk(t, db, newPrices())
}

func openDesk(t fataler, db *store.Store, p *prices) *desk {
	k := &desk{prices: p, t: t}
	k.options = trading.Options{
		DB: db.DB(), Market: p, Now: p.Now, Splits: p, Attended: true, Pause: time.Millisecond,
		Brokers: broker.Config{Network: transport.New(true), Secret: brokertest.Keys, Rate: 1e9},
		Notify:  func(text string, _ bool) { k.notices.Store(text, true) },
	}
	k.restart()
	return k
}

func (k *desk) restart() {
	if k.Service != nil {
		k.Close()
	}
	var err error
	k.Service, err = trading.Open(context.Background(), k.options)
	must(k.t, err)
	k.commands = command.NewRegistry()
	k.commands.Add(k.Commands(func(*scope.Scope) {})...)
}

func (k *desk) scope() *scope.Scope {
	return &scope.Scope{Agent: k.agent, Account: k.Snapshot().Name, Symbol: btc, Now: k.Now, Market: k.prices}
}

// try runs a command as it would be typed, without the slash.
func (k *desk) try(line string) (command.Result, error) {
	id, words, _ := strings.Cut(line, " ")
	found, err := k.commands.Find(id, false)
	must(k.t, err)
	args, err := found.Schema.FromWords(words)
	must(k.t, err)
	sc := k.scope()
	sc.Agent = ""
	return k.commands.Run(context.Background(), sc, command.Call{ID: id, Args: args})
}

func (k *desk) run(line string) command.Result {
	k.t.Helper()
	result, err := k.try(line)
	must(k.t, err)
	return result
}

func (k *desk) refuses(line, cause string) {
	k.t.Helper()
	_, err := k.try(line)
	refused(k.t, err, cause)
}

func (k *desk) refresh() *trading.Snapshot {
	k.t.Helper()
	snapshot, err := k.Refresh(context.Background(), "")
	must(k.t, err)
	return snapshot
}

// move sets a price ten seconds on, and lets the account see it.
func (k *desk) move(symbol market.Symbol, price float64) {
	k.t.Helper()
	k.trade(10*time.Second, symbol, price)
	k.refresh()
}

func (k *desk) history() []trading.Trade {
	k.t.Helper()
	trades, err := k.Trades(context.Background(), "", trading.Page{Limit: 1 << 20})
	must(k.t, err)
	return trades
}

// traded checks all fills, oldest first, written as "buy 1@100 sell 1@85".
func (k *desk) traded(want string) {
	k.t.Helper()
	got := ""
	for _, f := range k.history() {
		got = fmt.Sprintf("%s %s@%s %s", f.Side, f.Quantity, f.Price, got)
	}
	same(k.t, "fills", strings.TrimSpace(got), want)
}

// open checks the open orders, written as "stop 1@95 target 1@110". A status other than working follows in brackets.
func (k *desk) open(want string) {
	k.t.Helper()
	var got []string
	for _, o := range k.Snapshot().Orders {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s@%s(%s)", o.Role, o.Remaining(), o.Level(), o.Status), "(working)"))
	}
	same(k.t, "open orders", strings.Join(got, " "), want)
}

func (k *desk) order(role engine.Role) string {
	for _, o := range k.Snapshot().Orders {
		if o.Role == role {
			return o.ID
		}
	}
	return "none"
}

func (k *desk) noticed(text string) {
	k.t.Helper()
	var all []string
	for notice := range k.notices.Range {
		all = append(all, fmt.Sprint(notice))
	}
	holds(k.t, strings.Join(all, "\n"), text)
}

func (k *desk) propose(args trading.Asker) trading.Card {
	k.t.Helper()
	card, err := k.Propose(context.Background(), k.scope(), args)
	must(k.t, err)
	return card
}

func (k *desk) approve(card trading.Card) trading.Card {
	k.t.Helper()
	card, err := k.Approve(context.Background(), card.ID)
	must(k.t, err)
	return card
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func refused(t fataler, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("got %v, want a refusal with %q", err, cause)
	}
}

func holds(t fataler, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is missing from %q", part, text)
	}
}

func same(t fataler, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Fatalf("%s: got %v, want %s", what, got, want)
	}
}
