package replayview

import (
	"context"
	"fmt"
	"sync"

	"wick/agent/replay"
	"wick/charts"
	"wick/charts/paint"
	"wick/internal/market"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/views/orders"
)

// table is a replay with what draws it. Its lock gives it to one background task at a time.
type table struct {
	sync.Mutex
	*replay.Session
	workspace *charts.Snapshot
	stage     charts.Stage
	fills     []paint.Fill
	revision  uint64
}

// moment is what the sheet shows. It never changes.
type moment struct {
	scene         *charts.Scene
	marks         paint.Marks
	account       *trading.Snapshot
	played, total int
}

func (t *table) moment(ctx context.Context) (m moment, err error) {
	series, err := t.Series(ctx)
	if err != nil {
		return m, err
	}
	m.scene, m.account = t.stage.Compose(t.workspace, 0, series, market.Status{State: market.Static, Complete: true}, nil), t.Assistant.Trading.Snapshot()
	m.played, m.total = t.Progress()
	if m.account.Revision != t.revision {
		trades, err := t.Trades(ctx)
		if t.revision = m.account.Revision; err != nil {
			return m, err
		}
		for _, trade := range trades[len(t.fills):] {
			at := min(trade.At.UnixMilli(), series.Newest.Time) // a fill at a close belongs to the bar that closed
			t.fills = append(t.fills, paint.Fill{Time: at, Price: trade.Price.InexactFloat64(), Buy: trade.Side == engine.Buy, Label: orders.Filled(trade)})
		}
	}
	m.marks.Fills = t.fills
	for _, position := range m.account.Positions {
		label := fmt.Sprintf("%s %s · %s", map[bool]string{false: "Long", true: "Short"}[position.Quantity.IsNegative()], orders.ShortSize(position.Quantity.Abs()), orders.Profit(position.OpenProfit).Text)
		m.marks.Levels = append(m.marks.Levels, paint.Level{Price: position.Average.InexactFloat64(), Label: label, Color: "blue"})
	}
	for _, order := range m.account.Orders {
		if color := (map[engine.Role]charts.Color{engine.Entry: "amber", engine.StopLoss: "red", engine.TakeProfit: "green"})[order.Role]; !order.Level().IsZero() {
			m.marks.Levels = append(m.marks.Levels, paint.Level{Price: order.Level().InexactFloat64(), Label: orders.Purpose(order), Color: color, Dashed: true})
		}
	}
	return m, nil
}
