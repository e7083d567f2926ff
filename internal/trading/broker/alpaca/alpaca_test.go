package alpaca

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"wick/internal/shareddata"
	"wick/internal/trading/broker"
	"wick/internal/trading/broker/brokertest"
	"wick/internal/trading/engine"
	"wick/internal/transport"
)

var anOrder = engine.Order{ID: "w1",
	Symbol: "yahoo:BRK-B", Side: engine.Sell, Kind: engine.Trailing, TimeInForce: engine.GTC, Quantity: decimal.New(1, 3),
	Trigger: decimal.New(98, 0), Trail: engine.Measure{Value: decimal.New(2, 0), Percent: true}}

// answering returns a client of a server that gives one reply to everything.
func answering(t *testing.T, status int, body string) broker.Broker {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }))
	t.Cleanup(server.Close)
	t.Setenv("WICK_ALPACA_PAPER_URL", server.URL)
	return connect(broker.Config{Site: Paper, Network: transport.New(true), Secret: brokertest.Keys})
}

func TestATrailingStopOnTheWire(t *testing.T) {
	name, err := answering(t, 200, "").Name(anOrder.Symbol)
	body, _ := json.Marshal(newOrder(name, []engine.Order{anOrder}))
	if want := `{"client_order_id":"w1","symbol":"BRK.B","side":"sell","type":"trailing_stop","time_in_force":"gtc","qty":"1000","trail_percent":"2"}`; err != nil || string(body) != want {
		t.Errorf("%s, %v", body, err)
	}
}

func TestOnlyACertainFailureIsARefusal(t *testing.T) {
	for _, c := range []struct {
		status  int
		body    string
		refusal bool
	}{
		{403, `{"code":40310000,"message":"insufficient buying power"}`, true}, {422, `{"message":"bad"}`, true}, {401, `no`, true},
		{422, `{"code":40010001,"message":"client_order_id must be unique"}`, false}, {504, ``, false}, {200, `{}`, false},
		{200, `{"id":"a","status":"filled","filled_qty":"1","filled_avg_price":null}`, false},
	} {
		_, err := answering(t, c.status, c.body).Place(t.Context(), anOrder)
		if _, refusal := errors.AsType[*broker.Refusal](err); err == nil || refusal != c.refusal {
			t.Errorf("%d %s: %v (a refusal: %t)", c.status, c.body, err, refusal)
		}
	}
}

func TestAnUnknownStatusLeavesAnOrderOpen(t *testing.T) {
	if report, err := answering(t, 200, `{"id":"a","status":"pending_review"}`).Lookup(t.Context(), anOrder); err != nil || report.Status != engine.Working {
		t.Errorf("%v, %v", report.Status, err)
	}
}

func TestTheVendorsExamples(t *testing.T) {
	read := func(name string) []byte { return shareddata.Read(t, "payloads", "alpaca", name) }
	report, err := answering(t, 200, string(read("order_accepted.json"))).Place(t.Context(), anOrder)
	var held position
	err = errors.Join(err, json.Unmarshal(read("position_AAPL.json"), &held))
	if got := fmt.Sprint([]any{report.Status, report.Describe(), held.holding(), err}); got != "[working buy 2 AAPL, limit 150 {2 174.78} <nil>]" {
		t.Error(got)
	}
	if _, err := answering(t, 422, string(read("error_subpenny.json"))).Place(t.Context(), anOrder); err == nil || !strings.Contains(err.Error(), "sub-penny") {
		t.Error(err)
	}
}
