package backtest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

// Trade is a position from its entry to its exit. Bars are places in the series.
type Trade struct {
	EntryBar, ExitBar int
	// Entry and Exit are the ledger's own. Exit is nil while the position is open.
	Entry, Exit *engine.Fill
}

// Result is how a test went. After a sweep it is that of the best variant, over all the bars.
type Result struct {
	Series *market.Series
	// From is the first bar tested. Equity has a value for each close from there on.
	From   int
	Equity []float64
	Figures
	// Trades has the oldest first. Only the last can be open.
	Trades []Trade
	// Notes say what the figures alone would hide.
	Notes []string
	Sweep *Sweep
}

// Run tests the newest count bars that have closed. Earlier ones only warm the rules up.
// Progress, which may be nil, is called from any goroutine as each variant of a sweep ends.
func (t *Test) Run(ctx context.Context, series *market.Series, count int, progress func()) (result *Result, err error) {
	result = &Result{Series: series, From: max(0, series.Closed-count)}
	if series.Closed-result.From < 2 {
		return nil, fmt.Errorf("a backtest needs at least two closed bars, and there are %d; use a shorter interval or more bars", series.Closed-result.From)
	}
	best := t.variants[0]
	if t.sweeps {
		if progress == nil {
			progress = func() {}
		}
		if result.Sweep, err = t.sweep(ctx, series, result.From, progress); err != nil {
			return nil, err
		}
		best = result.Sweep.Rows[0].variant
		result.Notes = append(result.Notes, fmt.Sprintf("These figures are for %s, which was chosen with hindsight; judge it by its held-out bars.", best.label))
	}
	r := t.start(series, best.signals(series), result.From, series.Closed)
	r.curve = make([]float64, series.Closed-result.From)
	if err := r.trade(ctx); err != nil {
		return nil, err
	}
	result.Equity, result.Figures, result.Trades = r.curve, r.figures(), r.trades
	if r.unaffordable > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("%d entries were skipped, since the cash did not pay for one step of %s; raise the cash or lower the step.", r.unaffordable, r.contract.Step))
	} else if len(r.trades) == 0 {
		result.Notes = append(result.Notes, "The entry rule never held, so nothing was traded.")
	}
	return result, nil
}

// signals is a variant with its rules judged at every bar. Exits is nil without an exit rule.
type signals struct {
	variant
	entries, exits []bool
}

func (v variant) signals(series *market.Series) signals {
	s := signals{variant: v, entries: v.entry.Signals(series)}
	if v.exit != nil {
		s.exits = v.exit.Signals(series)
	}
	return s
}

// run is one account trading the bars from up to to.
type run struct {
	signals
	tally
	series   *market.Series
	from, to int
	book     engine.Book
	contract engine.Contract
	// stopShare and targetShare give the exits from the signal's close. They are zero where there is none.
	stopShare, targetShare decimal.Decimal
	trades                 []Trade
	unaffordable           int
}

var one = decimal.NewFromInt(1)

func (t *Test) start(series *market.Series, s signals, from, to int) *run {
	// There is no tick, since past prices that were adjusted for splits lie on none.
	contract := engine.Contract{Symbol: series.Instrument.Symbol, Step: t.step}
	if t.step.IsZero() {
		contract.Step = engine.ContractOf(series.Instrument).Step
	}
	r := &run{signals: s, tally: newTally(t.cash.InexactFloat64()), series: series, from: from, to: to, book: engine.Book{Costs: t.costs}, contract: contract}
	if !s.stop.IsZero() {
		r.stopShare = one.Sub(s.stop.Shift(-2))
	}
	if !s.target.IsZero() {
		r.targetShare = one.Add(s.target.Shift(-2))
	}
	began := time.UnixMilli(series.TimeAt(from))
	r.book.Deposit(t.cash, began)
	r.book.Mark(contract, one, one, began, began)
	return r
}

// trade goes from one trade to the next. The engine is shown only the bars on which something can fill.
func (r *run) trade(ctx context.Context) error {
	for i := r.from; i < r.to && ctx.Err() == nil; {
		wait := slices.Index(r.entries[i:r.to-1], true)
		if wait < 0 {
			r.rest(i-r.from, r.to-r.from)
			break
		}
		r.rest(i-r.from, i+wait+1-r.from)
		i = r.hold(i + wait + 1)
	}
	return ctx.Err()
}

// hold buys at the open of a bar, and returns the bar on which the account is next without a position.
func (r *run) hold(first int) int {
	bar, stop, target := r.series.At(first), decimal.Zero, decimal.Zero
	if !(bar.Low > 0) {
		return first
	}
	if !r.stopShare.IsZero() || !r.targetShare.IsZero() {
		signal := decimal.NewFromFloat(r.series.At(first - 1).Close)
		stop, target = signal.Mul(r.stopShare), signal.Mul(r.targetShare)
	}
	if !r.book.BuyAll(r.contract.Symbol, decimal.NewFromFloat(bar.Open), stop, target, time.UnixMilli(bar.Time)) {
		r.unaffordable++
		return first
	}
	if !r.step(first, bar) {
		return first
	}
	cash, quantity := roughly(r.book.Cash), roughly(r.trades[len(r.trades)-1].Entry.Quantity)
	// A hair is added, so that no bar on which the engine would fill an exit is passed over.
	floor, ceiling, leaving := roughly(stop)*(1+1e-12), cmp.Or(roughly(target)*(1-1e-12), unreachable), false
	for i := first; ; {
		if r.note(i-r.from, cash+quantity*bar.Close); i+1 == r.to {
			return r.to
		}
		r.barsHeld++
		signalled := r.exits != nil && r.exits[i]
		i++
		if bar = r.series.At(i); signalled && !leaving {
			leaving = true
			r.book.CloseAll(r.contract.Symbol, time.UnixMilli(bar.Time))
		}
		if (leaving || bar.Low <= floor || bar.High >= ceiling) && !r.step(i, bar) {
			return i
		}
	}
}

const unreachable = 1e300

// roughly converts an amount to within the last digit or two, many times faster than the exact conversion.
func roughly(amount decimal.Decimal) float64 {
	digits, _ := amount.Coefficient().Float64()
	return digits / math.Pow10(-int(amount.Exponent()))
}

// step runs the orders against bar i, and reports whether a position is left.
func (r *run) step(i int, bar market.Bar) (held bool) {
	r.book.Step(r.contract.Symbol, bar, bar.Time+1)
	for _, event := range r.book.DrainEvents() {
		switch fill := event.Fill; {
		case fill == nil:
		case fill.Side == engine.Buy:
			r.trades = append(r.trades, Trade{EntryBar: i, Entry: fill})
		default:
			last := &r.trades[len(r.trades)-1]
			last.ExitBar, last.Exit, r.idle = i, fill, roughly(r.book.Cash)
		}
	}
	return len(r.book.Positions) > 0
}
