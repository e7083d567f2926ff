package sweep

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/agent/cycle"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/apptest"
	"wick/charts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/demo"
	"wick/internal/market/markettest"
	"wick/internal/market/pricefile"
	"wick/internal/market/yahoo/yahootest"
	"wick/internal/research/researchtest"
	"wick/internal/research/sources/sourcestest"
	"wick/internal/store"
)

var must = apptest.Must

// size is how much a desk holds. Turns are those of its longest chat.
type size struct {
	name                                                                string
	bars, watched, drawings, chats, turns, alerts, fills, orders, lines int
}

var (
	tiny  = size{"tiny", 3000, 3, 5, 2, 2, 5, 20, 2, 10}
	usual = size{"usual", 100_000, 50, 200, 50, 20, 100, 2000, 20, 5000}
	// A watchlist holds at most 500, and one place is left for adding to it.
	large = size{"large", 1_000_000, charts.MaxWatched - 1, 2000, 500, 200, 1000, 20_000, 200, 50_000}
)

// world is a filled data folder, and loopback servers for everything outside.
// The chart shows the imported file with the drawings; the fills, orders and alerts are on the simulated market.
type world struct {
	size
	folder, priceFile, longChat string
	end                         time.Time
}

const (
	imported = "file:history"
	night    = "instruction = 'Trade.'\nsymbols = ['demo:ALPHA']\ninterval = '1d'\ndaily_budget_usd = 100\n[trigger]\nbar_close = true\n"
)

func newWorld(t testing.TB, size size) *world {
	folder, model := apptest.Isolate(t)
	w := &world{size, folder, filepath.Join(t.TempDir(), "history.csv"), "", time.Now().Truncate(time.Hour)}
	model.Reply(llmtest.Text("The price is **640.25**, and sellers wait near 655.\n\n" + strings.Repeat("- It holds above the average.\n", 20)).Times(1 << 30))
	state := charts.NewState(imported)
	var coins []markettest.Listing
	for i := range size.watched {
		coins = append(coins, markettest.Listing{Name: fmt.Sprintf("C%dUSDT", i), Walk: demo.Walk{Seed: uint64(i), Price: 100, Digits: 2, Volatility: 0.01, Volume: 1e6}})
		state.Watchlists[state.Watchlist] = append(state.Watchlists[state.Watchlist], market.Symbol(fmt.Sprintf("binance:C%d/USDT", i)))
	}
	binancetest.NewAt(t, time.Now, coins...).Setenv(t)
	sourcestest.Start(t)
	yahootest.NewAt(t, time.Now, markettest.Stock("ACME", "Acme")).Setenv(t)
	t.Setenv("FINNHUB_API_KEY", researchtest.Key)

	w.writePrices(t, &state)
	db, err := store.Own(t.Context(), folder)
	must(t, err)
	must(t, db.SaveDocument(t.Context(), "workspace", charts.NewWorkspace(state, nil).Snapshot().Encode()))
	_, err = db.DB().ExecContext(t.Context(), `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
		INSERT INTO cycle_log (cycle, run, at, kind, text, usd) SELECT 'night', 0, ?2 - 60000 * (?1 - i), ?3, 'It read the chart and did nothing.', '0.0001' FROM n`,
		size.lines, w.end.UnixMilli(), cycle.Model)
	must(t, err)
	must(t, db.Close())
	must(t, own(t, folder).Close()) // which makes the paper account
	apptest.AddFills(t, folder, size.fills, w.end)
	desk := own(t, folder)
	w.use(t, desk)
	must(t, desk.Close())
	return w
}

// writePrices makes the price file, and spreads drawings over its newest 2,000 bars.
func (w *world) writePrices(t testing.TB, state *charts.State) {
	end := w.end.UnixMilli()
	bars := demo.Walk{Seed: 7, Price: 640, Digits: 2, Volatility: 0.025, Volume: 1e6}.Bars(market.Minute, end-int64(w.bars)*60_000, end-1)
	text := bytes.NewBufferString("time,open,high,low,close,volume\n")
	for _, bar := range bars {
		fmt.Fprintf(text, "%s,%.2f,%.2f,%.2f,%.2f,%.0f\n", market.Stamp(bar.Time), bar.Open, bar.High, bar.Low, bar.Close, bar.Volume)
	}
	must(t, os.WriteFile(w.priceFile, text.Bytes(), 0o600))
	chart := state.Charts[0]
	chart.Interval = market.Minute
	state.Charts[0] = chart
	for i := range w.drawings {
		from, to := bars[len(bars)-40-i*2000/w.drawings], bars[len(bars)-1-i*2000/w.drawings]
		drawing := charts.Drawing{
			ID: fmt.Sprint("d", 1_000_000+i), Symbol: imported, Kind: []charts.Kind{charts.TrendLine, charts.Rectangle}[i%2], Label: fmt.Sprint("Zone ", i),
			Points: []charts.Point{{Time: from.Time, Price: from.Low}, {Time: to.Time, Price: to.High}},
		}
		state.Drawings[drawing.ID] = drawing
	}
}

// use adds the rest as a trader would.
func (w *world) use(t testing.TB, desk *app.Desk) {
	_, _, err := desk.ResolveSources(t.Context(), []string{w.priceFile}, pricefile.Options{})
	must(t, err)
	must(t, desk.ChangeSettings(func(s *app.Settings) { s.Model.DailyCapUSD = 1000 }))
	must(t, os.MkdirAll(string(desk.CycleFolder()), 0o700))
	must(t, os.WriteFile(desk.CycleFolder().Path("night"), []byte(night), 0o600))
	for _, spec := range []string{"ema(21)", "bb(20,2)", "rsi(14)", "macd"} {
		run(t, desk, fmt.Sprintf(`add_indicator {"indicator": %q}`, spec))
	}
	run(t, desk, `set_limits {"orders_per_hour": 0, "price_distance": 0, "daily_loss": 0, "position_size": 0, "order_value": 0}`)
	run(t, desk, `deposit {"amount": 10000000}`)
	run(t, desk, `place_order {"symbol": "demo:ALPHA", "side": "buy", "amount": 1000}`)
	for range w.orders {
		run(t, desk, "place_order "+restingOrder)
	}
	for i := range w.alerts {
		run(t, desk, fmt.Sprintf(`add_alert {"symbol": "demo:%s", "price": %d, "interval": "1h"}`, []string{"ALPHA", "BETA"}[i%2], 100_000+i))
	}
	for i := range w.chats + w.turns - 1 {
		if i < w.chats {
			must(t, desk.Session.Open(t.Context(), ""))
		}
		must(t, desk.Session.Send(t.Context(), desk.Scope(), agent.Draft{Text: fmt.Sprint("Question ", i, ": where is support? #range:50")}))
		apptest.Equal(t, "the turn's error", desk.Session.Wait().Error, "")
	}
	w.longChat = desk.Session.Chat().ID
}

func own(t testing.TB, folder string) *app.Desk {
	desk, err := app.Open(app.Options{Folder: folder, Offline: true})
	must(t, err)
	must(t, desk.Own(t.Context(), agent.SessionOptions{}))
	return desk
}

// copy returns a folder of its own with all that the world's holds.
func (w *world) copy(t testing.TB) string {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(w.folder)))
	return folder
}

// open returns a desk that owns a copy.
func (w *world) open(t testing.TB) *app.Desk {
	desk := own(t, w.copy(t))
	t.Cleanup(func() { must(t, desk.Close()) })
	return desk
}

// callOf reads a command's id and, after a space, its arguments.
func callOf(line string) command.Call {
	id, args, _ := strings.Cut(line, " ")
	return command.Call{ID: id, Args: []byte(args)}
}

func run(t testing.TB, desk *app.Desk, line string) command.Result {
	t.Helper()
	result, err := desk.Commands.Run(t.Context(), desk.Scope(), callOf(line))
	must(t, err)
	return result
}
