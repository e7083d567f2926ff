package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// Limits bound the orders that open a position or add to one. Zero turns a limit off.
type Limits struct {
	// OrderValue is in dollars.
	OrderValue decimal.Decimal `json:"order_value"`
	// PositionSize and DailyLoss are percentages of equity, and PriceDistance one of the market price.
	PositionSize  decimal.Decimal `json:"position_size"`
	DailyLoss     decimal.Decimal `json:"daily_loss"`
	PriceDistance decimal.Decimal `json:"price_distance"`
	OpenPositions int             `json:"open_positions"`
	OrdersPerHour int             `json:"orders_per_hour"`
	// PriceAge is the age at which a price is stale, beyond a venue's stated delay. The caller judges that, in Conditions.Stale.
	PriceAge    time.Duration `json:"price_age"`
	RequireStop bool          `json:"require_stop"`
}

// DefaultLimits returns the limits of a new account, which are tighter for real money.
func DefaultLimits(realMoney bool) Limits {
	limits := Limits{
		OrderValue: decimal.NewFromInt(100_000), PositionSize: decimal.NewFromInt(80), DailyLoss: decimal.NewFromInt(5),
		PriceDistance: decimal.NewFromInt(30), OpenPositions: 20, OrdersPerHour: 120, PriceAge: 2 * time.Minute,
	}
	if realMoney {
		limits.OrderValue, limits.PositionSize, limits.OrdersPerHour = decimal.NewFromInt(5000), decimal.NewFromInt(50), 30
	}
	return limits
}

// Check is one limit as it was applied to an order.
type Check struct {
	Limit  string `json:"limit"`
	Detail string `json:"detail"`
	Passed bool   `json:"passed"`
}

// LimitError is a refusal by a limit.
type LimitError struct{ Limit, Detail, Remedy string }

func (e *LimitError) Error() string {
	return fmt.Sprintf("refused by the %s limit: %s; %s", e.Limit, e.Detail, e.Remedy)
}

const staleData = "stale data"

// Dollars words an amount, such as "1,250.00 USD".
func Dollars(amount decimal.Decimal) string {
	return string(market.AppendPrice(nil, amount.InexactFloat64(), 2)) + " USD"
}

// checklist collects checks, and the first refusal.
type checklist struct {
	checks  []Check
	refusal error
}

func (l *checklist) add(limit string, passed bool, remedy, format string, args ...any) {
	detail := fmt.Sprintf(format, args...)
	if l.checks = append(l.checks, Check{limit, detail, passed}); !passed && l.refusal == nil {
		l.refusal = &LimitError{limit, detail, remedy}
	}
}

const (
	orRaise = ", or raise the limit"
	smaller = "make the order smaller"
)

func (b *Book) checkLimits(plan Plan, c Conditions) ([]Check, error) {
	var list checklist
	o, limits := plan.Order, c.Limits
	if c.Halted && c.Origin.Agent != "" {
		list.add("Halt", false, "the trader must resume them first", "agents are halted")
	}
	if c.Stale != nil {
		list.add(staleData, false, "orders go through again once prices are live", "%v", c.Stale)
	} else if limits.PriceAge > 0 {
		list.add(staleData, true, "", "the price was %s old", market.Age(c.Now.Sub(o.Receipt.PriceAt)))
	}
	for _, unsure := range b.where(func(other *Order) bool { return other.Symbol == o.Symbol && other.Status == Unconfirmed }) {
		list.add("unconfirmed order", false, "wait until Wick has found out, and do not place it again", "the broker has not confirmed order %s", unsure.ID)
	}
	if limits.RequireStop {
		list.add("compulsory stop", !o.Stop.IsZero(), "give a stop_loss", "every entry needs a stop")
	}
	if limits.PriceDistance.IsPositive() {
		last := o.Receipt.Price
		for _, price := range slices.DeleteFunc([]decimal.Decimal{o.Price, o.Trigger}, decimal.Decimal.IsZero) {
			distance := divide(price.Sub(last).Abs(), last).Shift(2)
			list.add("price distance", distance.LessThanOrEqual(limits.PriceDistance), "check the price"+orRaise,
				"%s is %s%% from the market at %s, and the most is %s%%", price, distance.StringFixed(1), last, limits.PriceDistance)
		}
	}
	b.checkSize(&list, plan, limits)
	b.checkActivity(&list, o.Symbol, c)
	return list.checks, list.refusal
}

func (b *Book) checkSize(list *checklist, plan Plan, limits Limits) {
	o := plan.Order
	left := b.freeAfter(b.fillOf(&o, o.Quantity, plan.Price, time.Time{}, "")).Sub(b.reserved())
	list.add("cash", !left.IsNegative(), smaller+", or free some cash",
		"the order needs %s and %s is available", Dollars(b.Available().Sub(left)), Dollars(b.Available()))
	if limits.OrderValue.IsPositive() {
		list.add("order value", plan.Value.LessThanOrEqual(limits.OrderValue), smaller+orRaise,
			"the order is worth %s and the most is %s", Dollars(plan.Value), Dollars(limits.OrderValue))
	}
	if limits.PositionSize.IsPositive() {
		size, most := b.exposure(o.Terms).Add(plan.Value), percentOf(b.Equity(), limits.PositionSize)
		list.add("position size", size.LessThanOrEqual(most), smaller+orRaise,
			"the position would be %s and the most is %s (%s%% of equity)", Dollars(size), Dollars(most), limits.PositionSize)
	}
}

func (b *Book) checkActivity(list *checklist, symbol market.Symbol, c Conditions) {
	limits := c.Limits
	if limits.OpenPositions > 0 {
		symbols := map[market.Symbol]bool{}
		for held := range b.Positions {
			// A remainder too small to sell would take up a place for ever.
			if q := b.Quotes[held]; !b.Remote || q.Floor(b.Positions[held].Quantity.Abs()).IsPositive() {
				symbols[held] = true
			}
		}
		for _, o := range b.where(func(o *Order) bool { return o.Role == Entry && o.Status != Cancelling }) {
			symbols[o.Symbol] = true
		}
		adds := symbols[symbol]
		symbols[symbol] = true
		list.add("open positions", adds || len(symbols) <= limits.OpenPositions, "close one"+orRaise,
			"there would be %d, counting open entries, and the most is %d", len(symbols), limits.OpenPositions)
	}
	if limits.DailyLoss.IsPositive() {
		today := b.ProfitToday(c.Now)
		loss, most := decimal.Max(today.Neg(), decimal.Zero), percentOf(b.Equity().Sub(today), limits.DailyLoss)
		list.add("daily loss", loss.LessThan(most), "wait for midnight UTC"+orRaise,
			"today's loss is %s and the most is %s (%s%%)", Dollars(loss), Dollars(most), limits.DailyLoss)
	}
	if limits.OrdersPerHour > 0 {
		count := len(b.lastHour(c.Now)) + 1
		list.add("orders per hour", count <= limits.OrdersPerHour, "wait"+orRaise,
			"this is entry %d within an hour and the most is %d", count, limits.OrdersPerHour)
	}
}

func (b *Book) lastHour(now time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(b.Recent), func(t time.Time) bool { return now.Sub(t) >= time.Hour })
}

// exposure returns the dollars held or on order in an order's direction. A position the other way counts against it.
func (b *Book) exposure(t Terms) decimal.Decimal {
	total := t.Side.signed(b.Value(t.Symbol))
	for _, o := range b.OrdersOn(t.Symbol) {
		if o.Role == Entry && o.Side == t.Side && o.Status != Cancelling {
			total = total.Add(o.Remaining().Mul(b.expectedPrice(o.Terms)).Mul(b.Quotes[t.Symbol].Rate))
		}
	}
	return total
}

// room returns the most that an order may be worth, and what sets that bound.
func (b *Book) room(t Terms, limits Limits) (room decimal.Decimal, bound string) {
	room, bound = b.Available(), "the cash"
	if limits.OrderValue.IsPositive() && limits.OrderValue.LessThan(room) {
		room, bound = limits.OrderValue, "the order value limit"
	}
	if left := percentOf(b.Equity(), limits.PositionSize).Sub(b.exposure(t)); limits.PositionSize.IsPositive() && left.LessThan(room) {
		room, bound = left, "the position size limit"
	}
	return room, bound
}
