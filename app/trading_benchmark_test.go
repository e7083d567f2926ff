package app_test

import (
	"fmt"
	"testing"
	"time"

	"wick/app/apptest"
	"wick/internal/trading"
	"wick/tools"
)

func BenchmarkAccounts(b *testing.B) {
	for _, fills := range []int{0, 100_000} {
		b.Run(fmt.Sprint(fills, " fills"), func(b *testing.B) {
			d := apptest.Open(b)
			apptest.AddFills(b, d.Folder, fills, apptest.Start)
			d.Restart()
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
