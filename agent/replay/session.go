package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/agent"
	"wick/charts"
	"wick/internal/alerts"
	"wick/internal/command"
	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/scope"
	"wick/internal/store"
	"wick/internal/trading"
	"wick/internal/trading/engine"
	"wick/tools"
)

// Live is what a replay borrows from the running desk. It changes none of it, but for the model's spending.
type Live struct {
	Assistant *agent.Assistant
	Scope     *scope.Scope
	// Alerts may be nil if no cycle names one.
	Alerts *alerts.Service
}

// Setup says what is replayed. Open fills in the rest, and the same Setup then gives the same replay.
type Setup struct {
	// The clock moves from close to close of the first symbol's bars.
	Symbols  []string        `json:"symbols"`
	Interval market.Interval `json:"interval"`
	// From is DefaultBars before the end if it is zero, and To the newest close.
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`
	Blind bool      `json:"blind,omitempty"`
	// Account is the one whose equity, limits and costs the scratch account starts with.
	Account string `json:"account"`
	// Rule is the scorecard's plain rule, which buys on Entry and sells on Exit. It is DefaultRule if empty.
	Rule  Rule   `json:"rule"`
	Start *Start `json:"start,omitempty"`
}

// Start is what a replay copied from the desk.
type Start struct {
	Cash   decimal.Decimal `json:"cash"`
	Limits engine.Limits   `json:"limits"`
	Costs  engine.Costs    `json:"costs"`
	// Drawings are those that lie wholly before the start, and the one that Alert watches.
	Drawings map[string]charts.Drawing `json:"drawings,omitempty"`
	Alert    *alerts.Alert             `json:"alert,omitempty"`
}

// DefaultBars is the length of a replay whose start is not given.
const DefaultBars = 500

// Session is a replay under way. Only one goroutine may use it at a time, and its methods may block.
type Session struct {
	Setup Setup
	// Assistant runs on the scratch account.
	Assistant *agent.Assistant

	live        Live
	past        *past
	blind       *blind
	instruments []market.Instrument
	// closes are the times that the clock stops at, from the start, and at is where it stands.
	closes  []int64
	at      int
	scratch *store.Store
	// equity has a value for each stop so far.
	equity []float64
}

// Open loads the bars and stands at the start. Close it when done.
func Open(ctx context.Context, live Live, setup Setup) (*Session, error) {
	s := &Session{Setup: setup, live: live}
	s.Setup.Rule = cmp.Or(setup.Rule, DefaultRule)
	if err := cmp.Or(s.Setup.Rule.check(), s.findCloses(ctx)); err != nil {
		return nil, err
	}
	err := s.copyStart(ctx)
	if err == nil && setup.Blind {
		s.blind, err = newBlind(ctx, s.past, s.instruments)
	}
	if err == nil {
		s.scratch, err = store.Memory(ctx)
	}
	if err != nil {
		return nil, err
	}
	if err := s.openAccount(); err != nil {
		return nil, errors.Join(err, s.scratch.Close())
	}
	return s, nil
}

func (s *Session) findCloses(ctx context.Context) (err error) {
	setup := &s.Setup
	if setup.Interval.Duration() < time.Minute || len(setup.Symbols) == 0 {
		return errors.New("a replay takes a symbol, and bars of a minute or longer; choose a longer interval")
	}
	if setup.From.After(s.live.Scope.Now()) {
		return errors.New("the start is in the future; choose a past bar")
	}
	if setup.From.IsZero() {
		if setup.From, err = s.defaultStart(ctx); err != nil {
			return err
		}
	}
	s.past = newPast(s.live.Scope, setup.Interval, setup.From)
	for _, typed := range setup.Symbols {
		instrument, err := s.past.Resolve(ctx, typed)
		if err == nil {
			_, err = scope.IntervalFor(instrument, string(setup.Interval), "")
		}
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(s.instruments, func(other market.Instrument) bool { return other.Symbol == instrument.Symbol }) {
			s.instruments = append(s.instruments, instrument)
		}
	}
	series, err := s.past.whole(ctx, s.instruments[0], setup.Interval)
	if err != nil {
		return err
	}
	first, end := max(closedBy(series, setup.From.UnixMilli()), 1)-1, series.Closed
	if !setup.To.IsZero() {
		end = closedBy(series, setup.To.UnixMilli())
	}
	if end <= first {
		return fmt.Errorf("%s has no closed %s bar in that stretch; check that it starts before it ends", s.instruments[0].Symbol.Name(), setup.Interval)
	}
	for i := first; i < min(end, first+MaxBars+1); i++ {
		s.closes = append(s.closes, endOf(series, i))
	}
	setup.From, setup.To, setup.Symbols = time.UnixMilli(s.closes[0]).UTC(), time.UnixMilli(s.closes[len(s.closes)-1]).UTC(), nil
	s.past.from = setup.From
	s.past.clock.Store(s.closes[0])
	for _, instrument := range s.instruments {
		setup.Symbols = append(setup.Symbols, original(string(instrument.Symbol)))
	}
	return nil
}

// defaultStart leaves a third of a short history for the indicators.
func (s *Session) defaultStart(ctx context.Context) (time.Time, error) {
	live := s.live.Scope
	instrument, err := live.Market.Resolve(ctx, s.Setup.Symbols[0])
	if err != nil {
		return time.Time{}, err
	}
	count, to := 2*DefaultBars, s.Setup.To
	if instrument.Symbol.Venue() == "file" && !to.IsZero() {
		count = feed.MaxBars
	} else if !to.IsZero() {
		count += int(min(max(0, live.Now().Sub(to))/s.Setup.Interval.Duration(), MaxBars))
	}
	series, err := live.Market.History(ctx, instrument, s.Setup.Interval, count)
	end := series.Closed
	if !to.IsZero() {
		end = closedBy(&series, to.UnixMilli())
	}
	if err != nil || end == 0 {
		return time.Time{}, cmp.Or(err, fmt.Errorf("%s has no %s bars to replay; try another interval or a later end", instrument.Symbol.Name(), s.Setup.Interval))
	}
	return time.UnixMilli(endOf(&series, max(end-1-DefaultBars, end/3))), nil
}

func (s *Session) copyStart(ctx context.Context) error {
	if s.Setup.Start != nil {
		return nil
	}
	account, err := s.live.Assistant.Trading.Refresh(ctx, s.Setup.Account)
	if err != nil {
		return err
	}
	if !account.Equity.IsPositive() {
		return fmt.Errorf("a replay starts with the equity of %s, which has none; use another account", account.Name)
	}
	start := &Start{Cash: account.Equity.Round(0), Limits: account.Limits, Costs: account.Costs, Drawings: map[string]charts.Drawing{}}
	for id, drawing := range s.live.Assistant.Workspace.Snapshot().Drawings {
		if _, last := drawing.Span(); last < s.closes[0] && slices.Contains(s.Setup.Symbols, string(drawing.Symbol)) {
			start.Drawings[id] = drawing
		}
	}
	s.Setup.Start = start
	return nil
}

// openAccount makes the scratch account, and an assistant whose tools reach nothing else.
func (s *Session) openAccount() error {
	sc, start := s.Scope(), s.Setup.Start
	accounts, err := trading.Open(context.Background(), trading.Options{DB: s.scratch.DB(), Market: sc.Market, Now: sc.Now, Prefix: "r"})
	if err != nil {
		return err
	}
	assistant := *s.live.Assistant
	assistant.Trading, assistant.Commands, assistant.Workspace = accounts, command.NewRegistry(), s.workspace()
	assistant.Commands.Add(accounts.Commands(func(*scope.Scope) {})...)
	s.Assistant, s.equity = &assistant, []float64{start.Cash.InexactFloat64()}
	return accounts.Imitate(trading.DefaultAccount, start.Cash, start.Limits, start.Costs)
}

func (s *Session) workspace() *charts.Workspace {
	state := charts.NewState(s.shown(s.instruments[0].Symbol), s.shownSymbols()...)
	chart := state.Charts[0]
	chart.Interval = s.Setup.Interval
	state.Charts[0] = chart
	for id, drawing := range s.Setup.Start.Drawings {
		drawing.Symbol = replayed(drawing.Symbol)
		if s.blind == nil {
			state.Drawings[id] = drawing
		} else if masked, shown := s.blind.drawing(drawing); shown {
			state.Drawings[id] = masked
		}
	}
	return charts.NewWorkspace(state, func() {})
}

// shown returns the name that a symbol goes by in the replay.
func (s *Session) shown(symbol market.Symbol) market.Symbol {
	if s.blind == nil || symbol == "" {
		return symbol
	}
	m, _ := s.blind.maskOf(symbol) // one without a mask is woken on the first
	return m.shown.Symbol
}

func (s *Session) shownSymbols() (symbols []market.Symbol) {
	for _, instrument := range s.instruments {
		symbols = append(symbols, s.shown(instrument.Symbol))
	}
	return symbols
}

// Scope returns a new scope at the replay's clock, on its data and its account.
func (s *Session) Scope() *scope.Scope {
	sc := &scope.Scope{
		Account: trading.DefaultAccount, Symbol: s.shown(s.instruments[0].Symbol), Interval: s.Setup.Interval,
		Zone: s.live.Scope.Zone, Now: s.past.now, Market: s.past, Research: s.live.Scope.Research,
	}
	if s.blind != nil {
		sc.Now, sc.Market, sc.Research = s.blind.now, s.blind, nil
	}
	return sc
}

// Withholds reports whether a tool is off: the trader's own cannot honour the clock, and research would unmask a blind replay.
func (s *Session) Withholds(tool tools.Tool) bool {
	researches := strings.HasPrefix(tool.Name, "get_stock_") || tool.Name == "get_economic_events"
	return tool.Source != "" || tool.Kind == tools.Chart || tool.Name == "search_symbols" || s.blind != nil && researches
}

// Close drops the scratch account.
func (s *Session) Close() {
	s.Assistant.Trading.Close()
	_ = s.scratch.Close() // it is in memory
}
