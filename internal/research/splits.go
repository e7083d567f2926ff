package research

import (
	"context"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// Split turns every Denominator shares into Numerator shares. The two are kept apart, since a third has no exact decimal.
type Split struct {
	Record
	// Time is the opening of the first session at the new price.
	Time        time.Time       `json:"time"`
	Numerator   decimal.Decimal `json:"new_shares"`
	Denominator decimal.Decimal `json:"old_shares"`
}

// Ratio returns the new shares for each old one: 4 in a 4:1 split, 0.1 in a 1:10 reverse split.
func (s *Split) Ratio() decimal.Decimal { return s.Numerator.Div(s.Denominator) }

// Label names the split, such as "Split 4:1".
func (s *Split) Label() string { return "Split " + s.Numerator.String() + ":" + s.Denominator.String() }

func (s *Split) settle() (string, time.Time) {
	if !s.Numerator.IsPositive() || !s.Denominator.IsPositive() {
		return "", time.Time{}
	}
	s.Time, s.Public = s.Time.UTC(), s.Time
	return "", s.Time
}

// Splits returns all of a stock's splits that have taken effect, the oldest first.
func (r Reader) Splits(ctx context.Context, symbol market.Symbol) (Page[Split], error) {
	subject := SubjectOf(symbol)
	splits, err := readRecords[Split](ctx, r, Splits, subject, time.Time{})
	if err != nil {
		return Page[Split]{}, err
	}
	now, seen := r.now(), map[string]bool{}
	// A ledger must not apply a split twice because its source restated the hour.
	splits = slices.DeleteFunc(splits, func(split Split) bool {
		date := split.Time.Format(time.DateOnly)
		repeated := seen[date]
		seen[date] = true
		return repeated || split.Time.After(now)
	})
	slices.SortFunc(splits, func(a, b Split) int { return a.Time.Compare(b.Time) })
	return Page[Split]{splits, len(splits), r.status(Splits, len(splits) > 0, false, subject)}, nil
}
