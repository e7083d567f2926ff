package app_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/store"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/internal/trading/journal"
	"wick/tools"
)

// deskWithFills returns a desk whose paper account has been through some fills, and holds five symbols.
func deskWithFills(b *testing.B, fills int) *apptest.Desk {
	d := apptest.Open(b)
	db, err := store.Share(b.Context(), d.Folder)
	apptest.Must(b, err)
	ledger := journal.Journal{DB: db.DB()}
	accounts, _, err := ledger.Load(b.Context())
	apptest.Must(b, err)
	book, one := accounts[0].Book, decimal.NewFromInt(1)
	var updates []journal.Update
	for i := range fills {
		symbol := []market.Symbol{"demo:ALPHA", "demo:BETA", "demo:GAMMA", "demo:DELTA", "demo:MICRO"}[i%5]
		now, price := apptest.Start.Add(time.Duration(i-fills)*time.Minute), 100+float64(i%7)/100
		book.Mark(engine.Contract{Symbol: symbol, Currency: "USD", Tick: decimal.New(1, -2)}, decimal.NewFromFloat(price), one, now, now)
		side := map[bool]engine.Side{true: engine.Buy, false: engine.Sell}[i < 10 || i/5%2 == 0]
		_, err := book.Submit(engine.Request{Terms: engine.Terms{Symbol: symbol, Side: side, Quantity: one}}, engine.Conditions{Now: now})
		apptest.Must(b, err)
		book.Tick(symbol, price, now)
		updates = append(updates, journal.Update{Account: accounts[0], Changes: book.Drain(), Plot: true})
	}
	apptest.Must(b, ledger.Save(nil, updates...))
	apptest.Must(b, db.Close())
	d.Restart()
	return d
}

func BenchmarkAccounts(b *testing.B) {
	for _, fills := range []int{0, 100_000} {
		b.Run(fmt.Sprint(fills, " fills"), func(b *testing.B) {
			d := deskWithFills(b, fills)
			measure := func(name string, work func() error) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						apptest.Must(b, work())
					}
				})
			}
			measure("restart", func() error {
				d.Restart()
				return nil
			})
			measure("portfolio", func() error {
				d.Advance(10 * time.Second) // so that every price is fetched again
				return d.Tools.Call(b.Context(), &tools.Env{Scope: d.Scope(), Trading: d.Trading}, "get_portfolio_status", "").Err
			})
			measure("trades", func() error {
				_, err := d.Trading.Trades(b.Context(), "", trading.Page{Limit: 100})
				return err
			})
			measure("marks", func() error {
				_, err := d.Trading.Marks(b.Context(), "", "demo:ALPHA")
				return err
			})
			measure("performance", func() error {
				_, err := d.Trading.Performance(b.Context(), "")
				return err
			})
		})
	}
}
