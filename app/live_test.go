package app_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/app"
	"wick/app/apptest"
	"wick/charts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/coinbase/coinbasetest"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
)

// launch opens a new data folder as if online, once prepare has set the venues up. They are all on loopback.
func launch(t *testing.T, prepare func(binance, coinbase *markettest.Server)) (*app.Desk, *markettest.Server) {
	apptest.Isolate(t)
	binance, coinbase := binancetest.New(t), coinbasetest.NewAt(t, time.Now)
	binance.Setenv(t)
	coinbase.Setenv(t)
	prepare(binance.Server, coinbase.Server)
	desk, err := app.Open(app.Options{Offline: true})
	apptest.Must(t, err)
	t.Cleanup(func() { apptest.Must(t, desk.Close()) })
	apptest.Must(t, desk.Own(t.Context(), agent.SessionOptions{}))
	// Offline mode keeps the test on loopback, but would begin on the simulated market.
	desk.Workspace.Redirect(0, app.SimulatedSymbol, app.LiveSymbol, market.Hour)
	desk.Follow()
	return desk, binance.Server
}

func awaitChart(t *testing.T, desk *app.Desk, symbol market.Symbol, notice string) {
	t.Helper()
	markettest.Eventually(t, "a chart of "+string(symbol)+" and the notice: "+notice, func() bool {
		scene, latest := desk.Scene(0), desk.Notice()
		told := notice == "" || latest != nil && strings.Contains(latest.Text, notice)
		return told && scene != nil && scene.Chart.Symbol == symbol && scene.Series.Instrument.Symbol == symbol && scene.Series.Len() > 0
	})
}

func TestAFirstLaunchThatReachesNoVenueOpensTheSimulatedMarket(t *testing.T) {
	desk, _ := launch(t, func(binance, coinbase *markettest.Server) {
		hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
		binance.FailWith(hangUp)
		coinbase.FailWith(hangUp)
	})
	awaitChart(t, desk, app.SimulatedSymbol, "The prices are made up")
}

func TestAFirstLaunchOfflineSaysThatItIsSimulated(t *testing.T) {
	desk := apptest.Open(t)
	desk.Follow()
	awaitChart(t, desk.Desk, app.SimulatedSymbol, "offline")
}

func TestWhereBinanceIsBlockedTheCoinOpensOnCoinbase(t *testing.T) {
	desk, _ := launch(t, func(binance, _ *markettest.Server) { binance.Fail(http.StatusUnavailableForLegalReasons) })
	awaitChart(t, desk, "coinbase:BTC/USD", "Binance is blocked here")
}

func TestAFailingSymbolLeavesTheLastGoodChart(t *testing.T) {
	desk, binance := launch(t, func(_, _ *markettest.Server) {})
	awaitChart(t, desk, app.LiveSymbol, "")
	open := func(symbol string) error {
		_, err := desk.Commands.Run(t.Context(), desk.Scope(), command.With("set_symbol", charts.SymbolArgs{Symbol: symbol}))
		return err
	}
	apptest.Refused(t, open("binance:NOPE/USDT"), "unknown symbol")

	_, err := desk.Feed.Resolve(t.Context(), "binance:ETH/USDT") // so that only its bars fail
	apptest.Must(t, err)
	binance.Fail(http.StatusBadRequest)
	apptest.Must(t, open("binance:ETH/USDT"))
	awaitChart(t, desk, app.LiveSymbol, "Could not open ETH/USDT")
}

func TestTheChartTheWatchlistAndVariablesFollowTheStream(t *testing.T) {
	desk, binance := launch(t, func(_, _ *markettest.Server) {})
	awaitChart(t, desk, app.LiveSymbol, "")
	_, err := desk.Commands.Run(t.Context(), desk.Scope(), command.With("watch", map[string]string{"symbols": "btcusdt"}))
	apptest.Must(t, err)
	markettest.Eventually(t, "the new price", func() bool {
		binance.PushPrice("BTCUSDT", 65432.1)
		scene, quotes := desk.Scene(0), desk.Quotes()
		return scene.Series.Newest.Close == 65432.1 && scene.Status.State == market.Live && quotes != nil &&
			slices.ContainsFunc(*quotes, func(quote feed.Quote) bool { return quote.Ticker.Last == 65432.1 })
	})
	binance.Fail(http.StatusBadRequest) // the chart's own bars need no request
	turn, err := desk.Assistant.Prepare(t.Context(), desk.Scope(), agent.Draft{Text: "#currentPrice #bar"})
	apptest.Must(t, err)
	apptest.Contains(t, turn.Text, "65432.1 (binance:BTC/USDT")
	apptest.Contains(t, turn.Chips[0].Content, `"close":65432.1`)
}
