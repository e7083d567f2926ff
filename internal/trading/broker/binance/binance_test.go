package binance

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"wick/internal/shareddata"
	"wick/internal/trading/broker"
	"wick/internal/trading/broker/brokertest"
	"wick/internal/trading/engine"
	"wick/internal/transport"
)

var anOrder = engine.Order{ID: "w1", Symbol: "binance:BTC/USDT", Side: engine.Buy, Kind: engine.Market}

// answering returns a client of a server that gives one reply to everything.
func answering(t *testing.T, status int, body string) broker.Broker {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }))
	t.Cleanup(server.Close)
	t.Setenv("WICK_BINANCE_TESTNET_URL", server.URL)
	return connect(broker.Config{Site: Testnet, Network: transport.New(true), Secret: brokertest.Keys})
}

func TestSignature(t *testing.T) {
	const payload = "symbol=LTCBTC&side=BUY&type=LIMIT&timeInForce=GTC&quantity=1&price=0.1&recvWindow=5000&timestamp=1499827319559"
	if got := sign("example", payload); got != "9ebe3dd1b73989633688df6bb297eb194c0fa071f3b2d515544d1bc682c9d30f" {
		t.Error(got)
	}
}

func TestOnlyACertainFailureIsARefusal(t *testing.T) {
	for _, c := range []struct {
		status  int
		body    string
		refusal bool
	}{
		{400, `{"code":-1013,"msg":"Filter failure: NOTIONAL"}`, true}, {429, `{"code":-1015,"msg":"Too many orders"}`, true}, {451, `blocked`, true},
		{400, `{"code":-1006,"msg":"unknown"}`, false}, {400, `{"code":-1007,"msg":"timeout"}`, false}, {408, ``, false}, {502, `<html>`, false},
		{400, `{"code":-2010,"msg":"Duplicate order sent."}`, false}, {200, `<html>`, false}, {200, `{"orderId":1,"status":"FILLED"}`, false},
	} {
		_, err := answering(t, c.status, c.body).Place(t.Context(), anOrder)
		if _, refusal := errors.AsType[*broker.Refusal](err); err == nil || refusal != c.refusal || strings.Contains(err.Error(), "signature") {
			t.Errorf("%d %s: %v (a refusal: %t)", c.status, c.body, err, refusal)
		}
	}
}

func TestAnEmptyAccountReplyIsNotAnEmptyAccount(t *testing.T) {
	if _, err := answering(t, 200, `{}`).Statement(t.Context()); err == nil {
		t.Error("it would have sold every position in the ledger")
	}
}

func TestTheVendorsExamples(t *testing.T) {
	recorded := func(name string) broker.Broker {
		return answering(t, 200, string(shareddata.Read(t, "payloads", "binance", name)))
	}
	full, fullErr := recorded("order_new_full.json").Place(t.Context(), anOrder)
	ack, ackErr := recorded("order_new_ack.json").Place(t.Context(), anOrder)
	found, foundErr := recorded("order_query.json").Lookup(t.Context(), anOrder)
	account, accountErr := recorded("account.json").Statement(t.Context())
	err := errors.Join(fullErr, ackErr, foundErr, accountErr, recorded("order_cancel.json").Cancel(t.Context(), anOrder))
	got := fmt.Sprint([]any{full.Status, full.Filled, full.Fee, ack.Status == "", found.Status, found.ID, found.Kind, account.Holdings["binance:BTC/USDT"].Quantity, err})
	if got != "[filled 10 39.983 true working myOrder1 limit 4723846.89208129 <nil>]" {
		t.Error(got)
	}
}
