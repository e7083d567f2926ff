package engine

import "github.com/shopspring/decimal"

// Every decimal operation allocates, and most of those in a fill are with zero or one. These
// give the same results without that work, which a backtest would repeat for every trade.

func plus(a, b decimal.Decimal) decimal.Decimal {
	switch {
	case b.IsZero():
		return a
	case a.IsZero():
		return b
	}
	return a.Add(b)
}

func minus(a, b decimal.Decimal) decimal.Decimal {
	switch {
	case b.IsZero():
		return a
	case a.Exponent() == b.Exponent() && a.Equal(b):
		return decimal.Zero
	}
	return a.Sub(b)
}

func times(a, b decimal.Decimal) decimal.Decimal {
	if a.IsZero() || b.Exponent() == 0 && b.Equal(one) {
		return a
	}
	return a.Mul(b)
}
