package sweep

import (
	"encoding/json"
	"strings"
	"time"

	"wick/internal/schema"
)

const (
	restingOrder = `{"symbol": "demo:ALPHA", "side": "buy", "amount": 1, "order_type": "limit", "price": 20}`
	entryRule    = "crossover(sma(10), sma(20))"
	exitRule     = "crossunder(sma(10), sma(20))"
)

// A sample is how a tool or a command is called. Before is a call whose object takes the place of $id, and after one that tidies up.
type sample struct{ args, before, after string }

// samples go by name. Anything else gets usualValues for its required arguments.
var samples = map[string]sample{
	"get_ticker":               {args: `{"symbol": "demo:ALPHA"}`},
	"get_klines":               {args: `{"interval": "1h", "limit": 1000}`},
	"get_market_data":          {args: `{"period": "1y"}`},
	"get_stock_news":           {args: `{"symbol": "yahoo:ACME"}`},
	"get_stock_earnings":       {args: `{"symbol": "yahoo:ACME"}`},
	"get_stock_insider_trades": {args: `{"symbol": "yahoo:ACME"}`},
	"get_recent_trades":        {args: `{"limit": 1000}`},
	"size_position":            {args: `{"symbol": "demo:ALPHA", "side": "buy", "stop_loss": 20, "risk": 500}`},
	"run_backtest":             {args: `{"entry": "` + entryRule + `", "exit": "` + exitRule + `"}`},
	"run_chart_command":        {args: `{"command": "analyze"}`},
	"draw_on_chart":            {args: `{"kind": "horizontal_line", "price": 640}`},
	"add_drawing":              {args: `{"kind": "horizontal_line", "price": 640}`},
	"create_alert":             {args: `{"symbol": "demo:ALPHA", "price": 90000}`},
	"add_alert":                {args: `{"symbol": "demo:ALPHA", "price": 90000}`},
	"place_order":              {args: `{"symbol": "demo:ALPHA", "side": "buy", "amount": 1}`},
	"cancel_order":             {args: `{"order_id": "$id"}`, before: "place_order " + restingOrder},
	"amend_order":              {args: `{"order_id": "$id", "price": 21}`, before: "place_order " + restingOrder},
	"close_position":           {args: `{"symbol": "demo:ALPHA", "amount": 1}`},
	"set_exits":                {args: `{"symbol": "demo:ALPHA", "stop_loss": 20}`},

	"undo":              {before: "clear_drawings"},
	"redo":              {before: "clear_drawings\nundo"},
	"set_interval":      {args: `{"interval": "5m"}`},
	"set_colors":        {args: `{"preset": "color_blind"}`},
	"remove_comparison": {before: `compare {"symbol": "demo:BETA"}`},
	"edit_indicator":    {args: `{"id": "$id", "indicator": "sma(30)"}`, before: `add_indicator {"indicator": "sma(50)"}`},
	"remove_indicator":  {before: `add_indicator {"indicator": "sma(50)"}`},
	"move_pane":         {args: `{"id": "$id", "direction": "up"}`, before: `add_indicator {"indicator": "atr"}`},
	"resize_panes":      {args: `{"heights": {"$id": 0.5}}`, before: `add_indicator {"indicator": "atr"}`},
	"edit_drawing":      {args: `{"id": "d1000000", "color": "red"}`},
	"remove_drawing":    {args: `{"id": "d1000000"}`},
	"draw_finding":      {args: `{"id": "$finding"}`},
	"set_grid":          {args: `{"charts": 4}`},
	"link_charts":       {args: `{"symbol": true}`},
	"load_layout":       {before: "set_grid {\"charts\": 4}\nsave_layout {\"name\": \"night\"}\nset_grid {\"charts\": 1}"},
	"delete_layout":     {before: `save_layout {"name": "night"}`},
	"unwatch":           {args: `{"symbol": "binance:C0/USDT"}`},
	"move_watched":      {args: `{"symbol": "binance:C0/USDT", "position": 3}`},
	"delete_watchlist":  {before: `open_watchlist {"name": "night"}`},
	"set_theme":         {args: `{"theme": "light"}`},
	"set_time_zone":     {args: `{"zone": "Asia/Tokyo"}`},
	"new_account":       {args: `{"name": "$fresh"}`, after: `switch_account {"name": "Paper"}`},
	"switch_account":    {args: `{"name": "Paper"}`, before: "new_account {\"name\": \"$fresh\"}\nswitch_account {\"name\": \"$fresh\"}"},
	"set_limits":        {args: `{"open_positions": 50}`},
	"set_costs":         {args: `{"fee": "0.1%"}`},
	"note_trade":        {args: `{"trade": 5, "text": "$fresh"}`},
	"toggle_watchlist":  {after: "toggle_watchlist"},
	"toggle_chat":       {after: "toggle_chat"},
	"halt":              {after: "resume"},
	"remove_alert":      {before: `add_alert {"symbol": "demo:ALPHA", "price": 90000}`},
	"pause_alert":       {before: `add_alert {"symbol": "demo:ALPHA", "price": 90000}`},
	"resume_alert":      {before: "add_alert {\"symbol\": \"demo:ALPHA\", \"price\": 90000}\npause_alert {\"id\": \"$id\"}"},
	"execute_drawing": {
		args: `{"id": "$id"}`, after: `reject_card {"card": "$id"}`,
		before: `add_drawing {"symbol": "demo:ALPHA", "kind": "position", "points": [{"price": 20}, {"price": 15}, {"price": 30}]}`,
	},
}

// unswept says why something is not timed here.
var unswept = map[string]string{
	"execute_signal":    "it needs a signal that is still open; analyze and execute_drawing do its two halves",
	"approve_rebalance": "it needs a model's weights, and then does what place_order does",
	"reject_rebalance":  "it needs a model's weights",
	"review_rebalance":  "it needs a model's weights",
	"copy_picture":      "it needs the system's clipboard; save_picture encodes the same picture",
}

var usualValues = map[string]any{
	"symbol": "demo:ALPHA", "symbols": "demo:ALPHA", "indicator": "stoch(14,3,3)", "query": "C1", "rule": "rsi(14) < 50", "id": "$id",
	"contextElementId": "$id", "name": "night", "date": time.Now().Add(-30 * time.Hour).Format(time.RFC3339), "amount": 100, "extended": true,
}

func sampleOf(name string, arguments schema.Schema) sample {
	found, values := samples[name], map[string]any{}
	for _, field := range arguments.Fields() {
		if field.Required && len(field.Choices) > 0 {
			values[field.Name] = field.Choices[len(field.Choices)/2]
		} else if field.Required {
			values[field.Name] = usualValues[field.Name]
		}
	}
	if found.args == "" {
		encoded, _ := json.Marshal(values) // they are plain values
		found.args = string(encoded)
	}
	return found
}

// blanks holds what the $names of samples stand for.
type blanks map[string]string

func (b blanks) fill(text string) string {
	for name, value := range b {
		text = strings.ReplaceAll(text, "$"+name, value)
	}
	return text
}

// variableArgs are for the variables that have nothing to say of an imported file.
var variableArgs = map[string]string{
	"news": "yahoo:ACME", "earnings": "yahoo:ACME", "insiders": "yahoo:ACME", "marketNews": "stocks", "position": "demo:ALPHA", "range": "2000", "indicator": "rsi(14)",
}
