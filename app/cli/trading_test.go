package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"wick/app/apptest"
	marketdata "wick/internal/market/binance/binancetest"
	"wick/internal/trading/broker/binance"
	"wick/internal/trading/broker/binance/binancetest"
)

const buyAlpha = `{"symbol":"demo:ALPHA","side":"buy","amount":0.12345678}`

func TestYesApprovesOneOrderAndLiftsNoLimit(t *testing.T) {
	apptest.Isolate(t)
	fails(t, "needs the trader's approval", "tool", "place_order", buyAlpha)
	fails(t, "refused by the cash limit", "tool", "place_order", `{"symbol":"demo:ALPHA","side":"buy","amount":"1000000"}`, "--yes")
	fails(t, "symbol is missing", "tool", "place_order", `{"side":"buy","amount":1}`, "--yes")
	fails(t, `no argument "account"`, "tool", "place_order", `{"symbol":"demo:ALPHA","side":"buy","amount":1,"account":"Live"}`, "--yes")
	out, _ := succeeds(t, "tool", "get_portfolio_status")
	apptest.Contains(t, out, `"worth_usd":100000,"cash":100000`, `"holdings":{}`)

	out, _ = succeeds(t, "tool", "place_order", buyAlpha, "--yes")
	apptest.Contains(t, out, `"status":"filled"`, `"filled_amount":0.12345678,"fill_price":`, `"simulated":true`)
	fails(t, "needs the trader's approval", "tool", "close_position", `{"symbol":"demo:ALPHA"}`)
	succeeds(t, "tool", "set_exits", `{"symbol":"demo:ALPHA","stop_loss":1}`, "--yes")
	out, _ = succeeds(t, "tool", "get_open_orders")
	var listed struct {
		Orders []struct {
			ID string `json:"order_id"`
		}
	}
	apptest.Must(t, json.Unmarshal([]byte(out), &listed))
	out, _ = succeeds(t, "tool", "cancel_order", `{"order_id":"`+listed.Orders[0].ID+`"}`, "--yes")
	apptest.Contains(t, out, `"status":"cancelled"`)
	succeeds(t, "tool", "close_position", `{"symbol":"demo:ALPHA"}`, "--yes")
	out, _ = succeeds(t, "tool", "get_recent_trades", `{"limit":1}`)
	apptest.Contains(t, out, `"side":"sell","quantity":0.12345678`, `"profit":`)
	apptest.Lacks(t, out, `"buy"`)
}

func TestRestingOrdersAreSettledBeforeACommandReadsTheAccount(t *testing.T) {
	desk := apptest.Open(t)
	// In thirty days the price is sure to have left so narrow a bracket.
	desk.Advance(time.Since(apptest.Start) - 30*24*time.Hour)
	desk.Run("place_order", buyAlpha)
	last := desk.Account().Positions[0].Last.InexactFloat64()
	desk.Run("set_exits", fmt.Sprintf(`{"symbol":"demo:ALPHA","stop_loss":%f,"take_profit":%f}`, last*0.999, last*1.001))

	out, _ := succeeds(t, "tool", "get_portfolio_status") // beside the owner
	apptest.Contains(t, out, `"holdings":{"demo:ALPHA":0.12345678}`)

	folder := t.TempDir()
	for _, name := range []string{"wick.db", "wick.db-wal"} {
		content, err := os.ReadFile(filepath.Join(desk.Folder, name))
		apptest.Must(t, err)
		apptest.Must(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	t.Setenv("WICK_HOME", folder)
	out, _ = succeeds(t, "tool", "get_portfolio_status")
	apptest.Contains(t, out, `"holdings":{}`, `"open_orders":0`)
}

func TestYesNeverCoversRealMoney(t *testing.T) {
	apptest.Isolate(t)
	venue := binancetest.Start(t, binance.Live)
	prices := marketdata.New(t)
	t.Setenv("WICK_BINANCE_URL", prices.URL)
	succeeds(t, "ask", "/new_account Live broker=binance real_money=true")
	succeeds(t, "ask", `/switch_account Live confirm="real money"`)
	fails(t, "takes a click", "tool", "place_order", `{"symbol":"binance:BTC/USDT","side":"buy","amount":0.001}`, "--yes")
	fails(t, "takes a click", "ask", "/place_order binance:BTC/USDT buy 0.001")
	apptest.Equal(t, "orders at the broker", len(venue.Orders()), 0)
}
