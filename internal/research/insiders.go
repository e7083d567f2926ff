package research

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// TradeKind says what an insider did. Only Buy and Sale are dealings in the open market.
type TradeKind string

// The kinds of trade. Tax is shares given up to pay tax or an option's price.
const (
	Buy      TradeKind = "buy"
	Sale     TradeKind = "sale"
	Grant    TradeKind = "grant"
	Exercise TradeKind = "exercise"
	Gift     TradeKind = "gift"
	Tax      TradeKind = "tax"
	Other    TradeKind = "other"
)

// TradeKinds lists every kind, and OpenMarket those that are buying and selling.
var (
	TradeKinds = []TradeKind{Buy, Sale, Grant, Exercise, Gift, Tax, Other}
	OpenMarket = []TradeKind{Buy, Sale}
)

var kindsByCode = map[string]TradeKind{
	"P": Buy, "S": Sale, "A": Grant, "M": Exercise, "X": Exercise, "O": Exercise, "C": Exercise, "G": Gift, "F": Tax,
}

// Trade is one line of an insider's report. A figure that is not known is nil.
type Trade struct {
	Record
	Date string `json:"date"`
	Name string `json:"name"`
	Role string `json:"role,omitempty"`
	// Code is the SEC's letter for the transaction, from which the library derives Kind and OpenMarket.
	Code       string    `json:"code,omitempty"`
	Kind       TradeKind `json:"kind"`
	OpenMarket bool      `json:"open_market"`
	// Shares is never negative.
	Shares    *market.Number `json:"shares"`
	Price     *market.Number `json:"price"`
	Value     *market.Number `json:"value"`
	HeldAfter *market.Number `json:"shares_held_after,omitempty"`
	// Derivative means options or the like, not the stock itself.
	Derivative bool `json:"derivative,omitempty"`
	// Planned means made under a trading plan that was set up beforehand.
	Planned   bool   `json:"prearranged_plan,omitempty"`
	Amendment bool   `json:"amendment,omitempty"`
	Filed     string `json:"filed,omitempty"`
	Link      string `json:"link,omitempty"`
}

func (t *Trade) settle() (string, time.Time) {
	t.Name, t.Role, t.Code, t.Filed, t.Link = plainLine(t.Name), plainLine(t.Role), plainLine(t.Code), plainLine(t.Filed), webLink(t.Link)
	if t.Kind = cmp.Or(kindsByCode[t.Code], Other); t.Derivative && slices.Contains(OpenMarket, t.Kind) {
		t.Kind = Other
	}
	t.OpenMarket = slices.Contains(OpenMarket, t.Kind)
	// Filings write 0 where no price applies, which does not make a grant or a gift worthless.
	t.Price, t.Value = positive(t.Price), positive(t.Value)
	if t.Value == nil && t.Price != nil && t.Shares != nil {
		t.Value = new(market.Number(exact(t.Price).Mul(exact(t.Shares)).Round(2).InexactFloat64()))
	}
	return fmt.Sprintln(t.Link, t.Filed, t.Name, t.Code, t.Derivative, t.Shares, t.Price, t.HeldAfter), onChart(t.Date)
}

func positive(figure *market.Number) *market.Number {
	if figure == nil || *figure <= 0 {
		return nil
	}
	return figure
}

func exact(figure *market.Number) decimal.Decimal { return decimal.NewFromFloat(float64(*figure)) }

// person is a trader's surname and first name, on which sources agree better than on the rest.
func (t *Trade) person() string {
	parts := words(strings.ReplaceAll(t.Name, "'", ""))
	return strings.Join(parts[:min(2, len(parts))], " ")
}

// restates reports whether t is a later filing's correction of another line.
func (t *Trade) restates(other Trade) bool {
	same := func(a, b *market.Number) bool { return a != nil && b != nil && *a == *b }
	return t.Public.After(other.Public) && t.Date == other.Date && t.Name == other.Name && t.Code == other.Code &&
		t.Derivative == other.Derivative && (same(t.Shares, other.Shares) || same(t.Price, other.Price))
}

// dayID addresses all of one day's trades of the same kind, which share a marker.
func (t *Trade) dayID(symbol market.Symbol) string { return rowID(symbol, t.Date+"-"+string(t.Kind)) }

// InsiderQuery asks for a company's insider trades.
type InsiderQuery struct {
	Symbol market.Symbol
	// Kinds, if any, are the only ones wanted.
	Kinds []TradeKind
	// ID, if set, picks one trade or those of one marker.
	ID string
	Range
}

// Insiders returns insider trades, the newest first.
func (r Reader) Insiders(ctx context.Context, query InsiderQuery) (Page[Trade], error) {
	subject := SubjectOf(query.Symbol)
	trades, err := readRecords[Trade](ctx, r, Insiders, subject, time.Time{})
	if err != nil {
		return Page[Trade]{}, err
	}
	roles := map[string]string{}
	var amendments []Trade
	for _, trade := range trades {
		if roles[trade.person()] = cmp.Or(roles[trade.person()], trade.Role); trade.Amendment {
			amendments = append(amendments, trade)
		}
	}
	trades = firstSourceWins(trades, func(t Trade) string { return t.Date + t.person() })
	trades = slices.DeleteFunc(trades, func(t Trade) bool {
		return slices.ContainsFunc(amendments, func(amendment Trade) bool { return amendment.restates(t) }) ||
			len(query.Kinds) > 0 && !slices.Contains(query.Kinds, t.Kind) ||
			query.ID != "" && query.ID != t.ID && query.ID != t.dayID(query.Symbol)
	})
	for i := range trades {
		trades[i].Role = cmp.Or(trades[i].Role, roles[trades[i].person()])
	}
	slices.SortStableFunc(trades, func(a, b Trade) int {
		return cmp.Or(b.At.Compare(a.At), strings.Compare(a.Name, b.Name), strings.Compare(string(a.Kind), string(b.Kind)))
	})
	return pageOf(trades, query.Range, r.status(Insiders, len(trades) > 0, query.ID != "" || len(query.Kinds) > 0, subject)), nil
}

// Total adds up trades of one kind. A sum is nil if any of its figures is not known.
type Total struct {
	Trades int            `json:"trades"`
	Shares *market.Number `json:"shares"`
	Value  *market.Number `json:"value"`
}

// TotalOf adds up those trades that are of a kind.
func TotalOf(trades []Trade, kind TradeKind) Total {
	add := func(sum, figure *market.Number) *market.Number {
		if sum == nil || figure == nil {
			return nil
		}
		return new(market.Number(exact(sum).Add(exact(figure)).InexactFloat64()))
	}
	total := Total{Shares: new(market.Number), Value: new(market.Number)}
	for _, trade := range trades {
		if trade.Kind == kind {
			total = Total{total.Trades + 1, add(total.Shares, trade.Shares), add(total.Value, trade.Value)}
		}
	}
	return total
}
