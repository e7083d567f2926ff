package app

import (
	"context"
	"errors"
	"time"

	"wick/agent"
	"wick/internal/market"
	"wick/internal/research"
	"wick/internal/scope"
	"wick/internal/store"
	"wick/internal/trading"
	"wick/internal/trading/broker"
	"wick/internal/trading/engine"
)

// accounts holds what the desk needs for trading besides the service.
type accounts struct {
	// visited is the database of a folder that another process owns.
	visited *store.Store
}

// openTrading opens the accounts on a database, and registers their commands.
func (d *Desk) openTrading(ctx context.Context, db *store.Store, attended bool) (err error) {
	d.Trading, err = trading.Open(ctx, trading.Options{
		DB: db.DB(), Market: d.Feed, Now: d.clock, Splits: splitSource{d}, Brokers: broker.Config{Network: d.Network, Secret: d.key},
		Attended: attended, ReadOnly: db != d.store,
		OnChange: d.changed.raise, Notify: func(text string, failure bool) { d.Notify(Notice{Text: text, Failure: failure, Lasting: true}) },
	})
	if err != nil {
		return err
	}
	d.Commands.Add(d.Trading.Commands(d.stopAgents)...)
	d.Commands.Add(d.setupCommands()...)
	d.ResearchHoldings(d.Trading.Held)
	return nil
}

// ReadAccounts opens the desk to read the accounts. If the folder is free it takes it, so that resting
// orders are settled first; if not, it reads what the owner has saved, and values it at fresh prices.
func (d *Desk) ReadAccounts(ctx context.Context) error {
	err := d.Own(ctx, agent.SessionOptions{})
	if !errors.Is(err, store.ErrInUse) {
		return err
	}
	if d.visited, err = store.Share(ctx, d.Folder); err == nil {
		err = d.Visit(ctx)
	}
	if err != nil {
		return err
	}
	return d.openTrading(ctx, d.visited, false)
}

func (d *Desk) closeTrading() {
	if d.Trading != nil {
		d.Trading.Close()
	}
	if d.visited != nil {
		_ = d.visited.Close() // nothing was written
	}
}

// Account returns the active account. It never blocks, and Changed receives when the pointer changes.
func (d *Desk) Account() *trading.Snapshot { return d.Trading.Snapshot() }

func (d *Desk) accountName() string {
	if d.Trading == nil {
		return ""
	}
	return d.Account().Name
}

// CardOf returns the approval card that a chat's call raised, as it now stands. It never blocks.
func (d *Desk) CardOf(call agent.Call) (trading.Card, bool) {
	if call.Card == nil {
		return trading.Card{}, false
	}
	return d.Trading.Latest(*call.Card), true
}

// stopAgents ends the chat's answer, unless that answer is the /halt itself.
func (d *Desk) stopAgents(sc *scope.Scope) {
	d.stopWoken()
	if d.Cycles != nil {
		d.Cycles.Halt()
	}
	if d.Session != nil && sc.Chat == "" {
		d.Session.Stop()
	}
}

// brokerKeys lists the keys of every broker's site. Each is bound to that site's host.
func brokerKeys() (keys []Key) {
	for _, site := range trading.Sites {
		keys = append(keys, Key{site.KeyName, site.Title, site.Host()}, Key{site.SecretName, site.Title, site.Host()})
	}
	return keys
}

// splitSource gives the accounts the splits that research knows of.
type splitSource struct{ desk *Desk }

func (s splitSource) Splits(ctx context.Context, symbol market.Symbol) (splits []engine.Split, asOf time.Time, err error) {
	page, err := s.desk.Research.At(s.desk.clock, time.UTC).Splits(ctx, symbol)
	if err != nil {
		return nil, asOf, err
	}
	for _, split := range page.Rows {
		splits = append(splits, engine.Split{At: split.Time, Symbol: symbol, New: split.Numerator, Old: split.Denominator})
	}
	if asOf = page.AsOf; page.State == research.NotApplicable {
		asOf = s.desk.clock()
	}
	return splits, asOf, page.Err()
}
