package alerts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"wick/charts"
	"wick/internal/market"
	"wick/internal/scope"
)

// The limits of an alert's texts, in characters.
const (
	maxNote        = 200
	maxInstruction = 4000
)

// Args describe an alert.
type Args struct {
	Symbol      string    `json:"symbol,omitempty"`
	Price       *float64  `json:"price,omitempty"`
	Drawing     string    `json:"drawing,omitempty" jsonschema:"a drawing's id"`
	Rule        string    `json:"rule,omitempty" jsonschema:"such as crossover(rsi(14), 30) and close > sma(200)"`
	On          Moment    `json:"on,omitempty" enum:"touch close" jsonschema:"default: touch, but close for a rule"`
	Direction   Direction `json:"direction,omitempty" enum:"up down"`
	Interval    string    `json:"interval,omitempty"`
	Repeat      bool      `json:"repeat,omitempty"`
	Note        string    `json:"note,omitempty"`
	Instruction string    `json:"instruction,omitempty" jsonschema:"wakes an agent with this on a hit; needs approval"`
	Agent       string    `json:"agent,omitempty"`
}

// Wakes reports whether the alert would wake an agent.
func (a Args) Wakes() bool { return strings.TrimSpace(a.Instruction) != "" }

// ArgsOf returns what would make an alert again.
func ArgsOf(a Alert) Args {
	args := Args{
		Symbol: string(a.Symbol), Drawing: a.Drawing, Rule: a.Rule, On: a.On, Direction: a.Direction, Interval: string(a.Wake.ChartInterval),
		Repeat: a.Repeat, Note: a.Note, Instruction: a.Wake.Instruction, Agent: a.Wake.Agent,
	}
	if a.Price != 0 {
		args.Price = &a.Price
	}
	return args
}

func (a Args) check() error {
	given := 0
	for _, is := range []bool{a.Price != nil, a.Drawing != "", a.Rule != ""} {
		if is {
			given++
		}
	}
	switch {
	case given != 1:
		return errors.New("an alert watches one thing; give a price, a drawing or a rule")
	case a.Price != nil && !(*a.Price > 0 && *a.Price < 1e15):
		return errors.New("the price must be above zero and of a real size")
	case a.Rule != "" && a.Direction != "":
		return errors.New("a rule has no direction; leave it out, and use crossover or crossunder")
	case a.Agent != "" && !a.Wakes():
		return errors.New("say what the agent should do when it is woken")
	case utf8.RuneCountInString(a.Note) > maxNote:
		return fmt.Errorf("a note has at most %d characters; shorten it", maxNote)
	case utf8.RuneCountInString(a.Instruction) > maxInstruction:
		return fmt.Errorf("an instruction has at most %d characters; shorten it", maxInstruction)
	}
	return nil
}

// build checks arguments against the market and the workspace.
func (s *Service) build(ctx context.Context, sc *scope.Scope, args Args) (Alert, error) {
	args.Rule = strings.TrimSpace(args.Rule)
	if err := args.check(); err != nil {
		return Alert{}, err
	}
	drawing, exists := s.Drawing(args.Drawing)
	switch {
	case args.Drawing != "" && !exists:
		return Alert{}, fmt.Errorf("there is no drawing %.20q; get_chart_state gives their ids", args.Drawing)
	case exists && !Watchable(drawing.Kind):
		return Alert{}, fmt.Errorf("a %s has no level to reach; use a line, a channel, a rectangle, a Fibonacci tool or a position", strings.ToLower(charts.Title(drawing.Kind)))
	}
	instrument, err := sc.Instrument(ctx, cmp.Or(args.Symbol, string(drawing.Symbol)))
	switch {
	case err != nil:
		return Alert{}, err
	case exists && instrument.Symbol != drawing.Symbol:
		return Alert{}, fmt.Errorf("drawing %s is on %s; leave the symbol out", drawing.ID, drawing.Symbol)
	case instrument.Symbol.Venue() == "file":
		return Alert{}, errors.New("a price file gets no new prices; set the alert on a live symbol")
	}
	interval, err := scope.IntervalFor(instrument, args.Interval, sc.Interval)
	if err != nil {
		return Alert{}, err
	}
	trigger := Trigger{Symbol: instrument.Symbol, Interval: interval, Drawing: args.Drawing, Rule: args.Rule, On: cmp.Or(args.On, Touch), Direction: args.Direction}
	if args.Rule != "" {
		trigger.On = cmp.Or(args.On, Close)
	} else if args.Price != nil {
		trigger.Price = *args.Price
	}
	if slopes(drawing.Kind) {
		trigger.Log = s.options.Workspace.Snapshot().Charts[sc.Chart].Scale == charts.Logarithmic
	} else if trigger.hasLevels() && trigger.On == Touch {
		// A level is the same on every interval, and short bars show best what happened during a sleep.
		trigger.Interval, _ = scope.IntervalFor(instrument, "", market.Minute) // only a typed one can fail
	}
	name := "the " + strings.ToLower(charts.Title(drawing.Kind))
	if drawing.Label != "" {
		name = "“" + drawing.Label + "”"
	}
	alert := Alert{
		Trigger: trigger, Condition: trigger.Describe(name), Note: strings.Join(strings.Fields(args.Note), " "), Repeat: args.Repeat, Author: sc.Agent, State: Active,
		Wake: Wake{args.Agent, strings.TrimSpace(args.Instruction), sc.Account, interval},
	}
	if args.Wakes() {
		own := *sc
		own.Symbol, own.Interval = instrument.Symbol, interval
		err = s.options.CheckWake(ctx, &own, alert.Wake)
	}
	return alert, err
}

// start gives an active alert a watcher that begins now. It notes the present price if it can, so that a move in the first bar counts.
func (s *Service) start(ctx context.Context, sc *scope.Scope, alert Alert) (e *entry, err error) {
	if e = (&entry{Alert: alert}); alert.State != Active {
		return e, nil
	}
	now := s.options.Now()
	drawing, _ := s.Drawing(alert.Drawing)
	e.Trouble = ""
	if e.watcher, err = NewWatcher(alert.Trigger, Cursor{Since: now.UnixMilli(), Points: drawing.Points}, s.Drawing); err != nil {
		return nil, fmt.Errorf("rule: %w", err)
	}
	if !alert.hasLevels() {
		return e, nil
	}
	limited, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if instrument, err := sc.Instrument(limited, string(alert.Symbol)); err == nil {
		if series, err := sc.Recent(limited, instrument, alert.Interval, 3); err == nil && now.Sub(series.AsOf) < lateAfter {
			_, _ = e.watcher.Check(&series, now) // a first check finds nothing, and trouble shows once it is watched
		}
	}
	return e, ctx.Err()
}
