// Package alerts watches prices, drawings and rules, and reports when they are hit.
//
// A Watcher judges one Trigger on whatever series it is shown and reads no clock, so it serves
// replay as well as live data; Follow runs one on the feed. The Service keeps the trader's alerts.
package alerts

import (
	"fmt"
	"math"
	"strings"

	"wick/charts"
	"wick/internal/market"
)

// Moment says when a trigger is judged.
type Moment string

// Touch is judged at every price, and Close only when a bar has closed.
const (
	Touch Moment = "touch"
	Close Moment = "close"
)

// Direction limits a price or a drawing to being reached from one side.
type Direction string

// The directions. The zero value is either.
const (
	Up   Direction = "up"
	Down Direction = "down"
)

// Trigger is something to watch for. It has a price, a drawing or a rule; with none of them, every bar's close is a hit.
type Trigger struct {
	Symbol   market.Symbol   `json:"symbol"`
	Interval market.Interval `json:"interval"`
	Price    float64         `json:"price,omitempty"`
	// Drawing is an id. Log is set if its sloping lines are straight on a logarithmic scale.
	Drawing   string    `json:"drawing,omitempty"`
	Log       bool      `json:"log,omitempty"`
	Rule      string    `json:"rule,omitempty"`
	On        Moment    `json:"on"`
	Direction Direction `json:"direction,omitempty"`
}

func (t Trigger) hasLevels() bool { return t.Price != 0 || t.Drawing != "" }

// Describe words the condition without its symbol, such as "touches 64000". Drawing is the name of its drawing, if it has one.
func (t Trigger) Describe(drawing string) string {
	level := market.Number(t.Price).String()
	if t.Drawing != "" {
		level = drawing
	}
	switch rule := strings.Join(strings.Fields(t.Rule), " "); {
	case t.Rule != "" && t.On == Touch:
		return fmt.Sprintf("meets %s during a %s bar", rule, t.Interval)
	case t.Rule != "":
		return fmt.Sprintf("meets %s at a %s close", rule, t.Interval)
	case !t.hasLevels():
		return fmt.Sprintf("closes a %s bar", t.Interval)
	case t.On == Touch:
		return map[Direction]string{"": "touches ", Up: "rises to ", Down: "falls to "}[t.Direction] + level
	}
	return fmt.Sprintf("closes %s %s on %s", map[Direction]string{"": "through", Up: "above", Down: "below"}[t.Direction], level, t.Interval)
}

// Watchable reports whether a kind of drawing has lines that a price can reach.
func Watchable(kind charts.Kind) bool {
	switch kind {
	case charts.HorizontalLine, charts.Rectangle, charts.FibRetracement, charts.FibExtension, charts.Position:
		return true
	}
	return slopes(kind)
}

func slopes(kind charts.Kind) bool {
	return kind == charts.TrendLine || kind == charts.Ray || kind == charts.Channel
}

// levelsOf returns the prices of a drawing's lines at bar i. Every line runs on to the right for ever.
func levelsOf(d *charts.Drawing, log bool, series *market.Series, i int) (levels []float64) {
	if fibonacci := d.AppendLevels(nil); fibonacci != nil {
		for _, level := range fibonacci {
			levels = append(levels, level.Price)
		}
		return levels
	}
	if !slopes(d.Kind) {
		for _, point := range d.Points {
			levels = append(levels, point.Price)
		}
		return levels
	}
	// Lines are straight from bar to bar, as the chart draws them, however much time lies between.
	scale, unscale := func(price float64) float64 { return price }, func(y float64) float64 { return y }
	if log {
		scale, unscale = math.Log, math.Exp
	}
	a, b := d.Points[0], d.Points[1]
	bars := charts.PositionOf(series, b.Time) - charts.PositionOf(series, a.Time)
	if bars == 0 {
		return nil
	}
	through := func(point charts.Point) float64 {
		return unscale(scale(point.Price) + (scale(b.Price)-scale(a.Price))/bars*(float64(i)-charts.PositionOf(series, point.Time)))
	}
	if d.Kind == charts.Channel {
		return []float64{through(a), through(d.Points[2])}
	}
	return []float64{through(a)}
}
