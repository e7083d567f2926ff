package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	. "wick/internal/trading/engine"
)

const coin market.Symbol = "test:COIN"

var start = time.Date(2026, 5, 14, 12, 0, 0, 0, time.UTC)

func d(text string) decimal.Decimal {
	if text == "" {
		return decimal.Zero
	}
	return decimal.RequireFromString(text)
}

// desk is a book with 100,000, no costs and no limits, whose coin is at 100.
type desk struct {
	*Book
	Conditions
	t        *testing.T
	contract Contract
	fills    []Fill
}

func newDesk(t *testing.T) *desk {
	k := &desk{Book: &Book{}, t: t, Now: start, contract: Contract{Symbol: coin, Currency: "USD", Tick: d("0.01"), Step: d("0.001")}}
	k.Deposit(d("100000"), start)
	k.tick(100)
	return k
}

func (k *desk) collect() {
	for _, event := range k.Drain().Events {
		if event.Fill != nil {
			k.fills = append(k.fills, *event.Fill)
		}
	}
}

func (k *desk) tick(price float64) {
	k.Mark(k.contract, decimal.NewFromFloat(price), d("1"), k.Now, k.Now)
	k.Tick(k.contract.Symbol, price, k.Now)
	k.collect()
}

// bar runs the next minute.
func (k *desk) bar(open, high, low, last float64) {
	from := k.Now.UnixMilli()
	k.Now = k.Now.Add(time.Minute)
	k.Step(coin, market.Bar{Time: from, Open: open, High: high, Low: low, Close: last}, k.Now.UnixMilli())
	k.Mark(k.contract, decimal.NewFromFloat(last), d("1"), k.Now, k.Now)
	k.collect()
}

// request reads "buy 1 limit=99 stop=95": also trigger, target, trail, risk and tif.
func request(text string) Request {
	words := strings.Fields(text)
	r := Request{Symbol: coin, Side: Side(words[0]), Quantity: d(words[1])}
	for _, word := range words[2:] {
		name, value, _ := strings.Cut(word, "=")
		number, percent := strings.CutSuffix(value, "%")
		switch name {
		case "limit":
			r.Price, r.Kind = d(value), map[Kind]Kind{"": Limit, Stop: StopLimit}[r.Kind]
		case "trigger":
			r.Trigger, r.Kind = d(value), Stop
		case "trail":
			r.Trail, r.Kind = Measure{Value: d(number), Percent: percent}, Trailing
		case "risk":
			r.Risk = Measure{Value: d(number), Percent: percent}
		case "stop":
			r.Stop = d(value)
		case "target":
			r.Target = d(value)
		case "tif":
			r.TimeInForce = TimeInForce(value)
		case "kind":
			r.Kind = Kind(value)
		case "symbol":
			r.Symbol = market.Symbol(value)
		}
	}
	return r
}

// submit accepts an order and shows it no price.
func (k *desk) submit(text string) Plan {
	k.t.Helper()
	plan, err := k.Submit(request(text), k.Conditions)
	k.must(err)
	return plan
}

// place accepts an order and shows it the current price.
func (k *desk) place(text string) Plan {
	k.t.Helper()
	plan := k.submit(text)
	k.tick(k.Quotes[k.contract.Symbol].Price.InexactFloat64())
	return plan
}

func (k *desk) must(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

func (k *desk) refuses(text, cause string) {
	k.t.Helper()
	k.collect()
	if _, err := k.Submit(request(text), k.Conditions); err == nil || !strings.Contains(err.Error(), cause) {
		k.t.Errorf("%s: got %v, want a refusal with %q", text, err, cause)
	}
	if !k.Drain().Empty() {
		k.t.Errorf("%s was refused, yet changed the book", text)
	}
}

// traded checks all fills so far, written as "buy 1@100 sell 1@85".
func (k *desk) traded(want string) {
	k.t.Helper()
	var got []string
	for _, f := range k.fills {
		got = append(got, fmt.Sprintf("%s %s@%s", f.Side, f.Quantity, f.Price))
	}
	same(k.t, "fills", strings.Join(got, " "), want)
}

// open checks the open orders, written as "stop 1@95 target 1@110".
func (k *desk) open(want string) {
	k.t.Helper()
	var got []string
	for _, o := range k.Orders {
		got = append(got, fmt.Sprintf("%s %s@%s", o.Role, o.Remaining(), o.Level()))
	}
	same(k.t, "open orders", strings.Join(got, " "), want)
}

func same(t testing.TB, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}
