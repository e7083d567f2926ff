package cli_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	alpacadata "wick/internal/market/alpaca/alpacatest"
	binancedata "wick/internal/market/binance/binancetest"
	"wick/internal/research/finnhub/finnhubtest"
	"wick/internal/trading/broker/binance"
	"wick/internal/trading/broker/binance/binancetest"
	"wick/internal/trading/broker/brokertest"
)

func TestAKeyThatAServerEchoesIsNeverShownStoredOrSentOn(t *testing.T) {
	folder, model := apptest.Isolate(t)
	binancedata.New(t).Setenv(t)
	binancetest.Start(t, binance.Testnet).SetPrice("BTCUSDT", 64000)
	alpacadata.NewAt(t, time.Now).Setenv(t)
	finnhubtest.Start(t)
	keys := []string{apptest.Key, brokertest.Key, brokertest.Secret}
	for name, key := range map[string]string{"FINNHUB_API_KEY": "finnhub-7c1e9a", "ALPACA_API_KEY_ID": "PKALPACA3B8D", "ALPACA_API_SECRET_KEY": "alpaca-5f20c4"} {
		t.Setenv(name, key)
		keys = append(keys, key)
	}
	echo := apptest.Echo(http.StatusBadRequest)
	apptest.Intercept(t, "WICK_FINNHUB_URL", func(*http.Request) http.HandlerFunc { return echo })
	apptest.Intercept(t, "WICK_ALPACA_URL", func(*http.Request) http.HandlerFunc { return echo })
	apptest.Intercept(t, "WICK_BINANCE_TESTNET_URL", func(r *http.Request) http.HandlerFunc {
		return map[string]http.HandlerFunc{http.MethodPost: echo}[r.Method]
	})
	model.Reply(llmtest.Calls("", llmtest.Call{Name: "get_ticker", Arguments: `{"symbol":"alpaca:AAPL"}`}, llmtest.Call{Name: "get_stock_news", Arguments: `{"market":"stocks"}`}),
		llmtest.Error(http.StatusBadRequest, "echoed "+apptest.Key))
	succeeds(t, "ask", "/new_account Testnet broker=binance")
	succeeds(t, "ask", "/switch_account Testnet")

	var said strings.Builder
	for _, args := range [][]string{
		{"ask", "~get_stock_news How is Apple?"}, {"ask", "/place_order binance:BTC/USDT buy 0.001"}, {"tool", "get_stock_news", `{"market":"stocks"}`}, {"doctor"},
	} {
		before := said.Len()
		execute(t.Context(), "", &said, &said, args...)
		contains(t, said.String()[before:], "echoed")
	}
	contains(t, string(model.Requests()[1].Body), "Alpaca refused the request", "Finnhub refused the request")
	lacks(t, said.String()+string(model.Requests()[1].Body), keys...)
	contains(t, string(apptest.Stored(t, folder)["the receipts"]), "echoed")
	apptest.NoneStored(t, folder, keys...)
}
