package engine

import "github.com/shopspring/decimal"

// Tightened returns the stricter of each pair of limits.
func (l Limits) Tightened(by Limits) Limits {
	amount := func(a, b decimal.Decimal) decimal.Decimal {
		if a.IsZero() || b.IsPositive() && b.LessThan(a) {
			return b
		}
		return a
	}
	return Limits{
		OrderValue: amount(l.OrderValue, by.OrderValue), PositionSize: amount(l.PositionSize, by.PositionSize),
		DailyLoss: amount(l.DailyLoss, by.DailyLoss), PriceDistance: amount(l.PriceDistance, by.PriceDistance),
		OpenPositions: stricter(l.OpenPositions, by.OpenPositions), OrdersPerHour: stricter(l.OrdersPerHour, by.OrdersPerHour),
		PriceAge: stricter(l.PriceAge, by.PriceAge), RequireStop: l.RequireStop || by.RequireStop,
	}
}

func stricter[T ~int | ~int64](a, b T) T {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
