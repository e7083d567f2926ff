package apptest

import (
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/store"
	"wick/internal/trading/engine"
	"wick/internal/trading/journal"
)

// AddFills gives a folder's paper account a fill a minute up to end, after which it holds five symbols. A desk sees them once it restarts.
func AddFills(t testing.TB, folder string, fills int, end time.Time) {
	db, err := store.Share(t.Context(), folder)
	Must(t, err)
	ledger := journal.Journal{DB: db.DB()}
	accounts, _, err := ledger.Load(t.Context())
	Must(t, err)
	book, one := accounts[0].Book, decimal.NewFromInt(1)
	var updates []journal.Update
	for i := range fills {
		symbol := []market.Symbol{"demo:ALPHA", "demo:BETA", "demo:GAMMA", "demo:DELTA", "demo:MICRO"}[i%5]
		now, price := end.Add(time.Duration(i-fills)*time.Minute), 100+float64(i%7)/100
		book.Mark(engine.Contract{Symbol: symbol, Currency: "USD", Tick: decimal.New(1, -2)}, decimal.NewFromFloat(price), one, now, now)
		side := map[bool]engine.Side{true: engine.Buy, false: engine.Sell}[i < 10 || i/5%2 == 0]
		_, err := book.Submit(engine.Request{Symbol: symbol, Side: side, Quantity: one}, engine.Conditions{Now: now})
		Must(t, err)
		book.Tick(symbol, price, now)
		updates = append(updates, journal.Update{Account: accounts[0], Changes: book.Drain(), Plot: []journal.Point{journal.PointOf(book, accounts[0].Plotted)}})
	}
	Must(t, ledger.Save(nil, updates...))
	Must(t, db.Close())
}
