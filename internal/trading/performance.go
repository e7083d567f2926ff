package trading

import (
	"cmp"
	"context"
	"math"
	"slices"

	"wick/internal/trading/journal"
)

// Point is the equity at a moment, and the deposits up to then.
type Point = journal.Point

// Performance sums up an account. A figure that does not exist yet is NaN.
type Performance struct {
	// Curve is oldest first, and thinned to about 2,000 points.
	Curve []Point
	// Return and MaxDrawdown are percentages, which deposits and withdrawals do not move. The drawdown is zero or negative.
	Return, MaxDrawdown float64
	// Closed counts the trades that reduced a position, and WinRate is the percentage of them that gained after fees.
	Closed  int
	WinRate float64
	// ProfitFactor is their gains over their losses.
	ProfitFactor float64
}

// Performance returns an account's equity curve and figures, up to its latest prices.
func (s *Service) Performance(ctx context.Context, name string) (Performance, error) {
	a, err := s.account(name)
	if err != nil {
		return Performance{}, err
	}
	curve, err := s.journal.Curve(ctx, a.Name)
	book := a.Book
	curve = append(curve, journal.PointOf(book, s.options.Now()))
	p := Performance{Curve: thin(curve), Closed: book.Closes, WinRate: math.NaN(), ProfitFactor: math.NaN()}
	if p.Return, p.MaxDrawdown = growth(curve); book.Closes > 0 {
		p.WinRate = 100 * float64(book.Wins) / float64(book.Closes)
	}
	if book.Lost.IsPositive() {
		p.ProfitFactor = book.Won.InexactFloat64() / book.Lost.InexactFloat64()
	}
	return p, err
}

// growth chains the return of each step, leaving out the money that was paid in or out at its end.
func growth(curve []Point) (total, drawdown float64) {
	worth, peak := 1.0, 1.0
	for i := 1; i < len(curve); i++ {
		if before, after := curve[i-1], curve[i]; before.Equity > 0 {
			worth *= max(0, after.Equity-(after.Deposits-before.Deposits)) / before.Equity
			peak = max(peak, worth)
			drawdown = min(drawdown, worth/peak-1)
		}
	}
	return 100 * (worth - 1), 100 * drawdown
}

// thin keeps the ends of a curve, and the lowest and highest point of each stretch between.
func thin(curve []Point) []Point {
	const stretches = 1000
	if len(curve) <= 2*stretches {
		return curve
	}
	byEquity := func(a, b Point) int { return cmp.Compare(a.Equity, b.Equity) }
	kept := []Point{curve[0]}
	for stretch := range slices.Chunk(curve[1:len(curve)-1], len(curve)/stretches+1) {
		first, second := slices.MinFunc(stretch, byEquity), slices.MaxFunc(stretch, byEquity)
		if second.At.Before(first.At) {
			first, second = second, first
		}
		kept = append(kept, first, second)
	}
	return append(kept, curve[len(curve)-1])
}
