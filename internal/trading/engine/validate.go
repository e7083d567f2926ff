package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"
)

// largest is beyond any real price or quantity.
var largest = decimal.New(1, 15)

func checkAmounts(t Terms) error {
	names := []string{"amount", "price", "trigger_price", "trail", "stop_loss", "take_profit"}
	for i, value := range []decimal.Decimal{t.Quantity, t.Price, t.Trigger, t.Trail.Value, t.Stop, t.Target} {
		if value.IsNegative() || value.GreaterThan(largest) {
			return fmt.Errorf("%s cannot be %s; give a figure above zero and of a real size", names[i], value)
		}
	}
	return nil
}

// checkShape finds the mistakes that need no price to see.
func checkShape(t Terms) error {
	switch {
	case t.Side != Buy && t.Side != Sell:
		return fmt.Errorf("%.20q is not a side; use buy or sell", t.Side)
	case !slices.Contains([]Kind{Market, Limit, Stop, StopLimit, Trailing}, t.Kind):
		return fmt.Errorf("%.20q is not an order type; use market, limit, stop, stop_limit or trailing_stop", t.Kind)
	case !slices.Contains([]TimeInForce{GTC, Day, IOC, FOK}, t.TimeInForce):
		return fmt.Errorf("%.20q is not a time in force; use gtc, day, ioc or fok", t.TimeInForce)
	case t.TimeInForce.immediate() && t.Kind != Market && t.Kind != Limit:
		return fmt.Errorf("a %s order waits for its trigger, so it cannot be %s; use gtc or day", t.Kind.Label(), t.TimeInForce)
	}
	for _, field := range []struct {
		name          string
		given, needed bool
	}{
		{"price", !t.Price.IsZero(), t.Kind == Limit || t.Kind == StopLimit},
		{"trigger_price", !t.Trigger.IsZero(), t.Kind == Stop || t.Kind == StopLimit},
		{"trail", !t.Trail.IsZero(), t.Kind == Trailing},
	} {
		if field.needed && !field.given {
			return fmt.Errorf("a %s order needs a %s above zero; give one", t.Kind.Label(), field.name)
		}
		if field.given && !field.needed {
			return fmt.Errorf("a %s order takes no %s; leave it out, or choose another order_type", t.Kind.Label(), field.name)
		}
	}
	return checkAmounts(t)
}

// onGrid returns the terms with their prices on the venue's ticks, and a trailing stop's first trigger.
func (b *Book) onGrid(t Terms) (Terms, error) {
	q := b.Quotes[t.Symbol]
	if !t.Price.IsZero() {
		if t.Price = q.roundLimit(t.Side, t.Price); t.Price.IsZero() {
			return t, fmt.Errorf("the price is below the tick of %s; raise it", q.Tick)
		}
	}
	t.Trigger, t.Stop, t.Target = q.Round(t.Trigger), q.Round(t.Stop), q.Round(t.Target)
	if t.Kind == Trailing {
		if distance := t.Trail.Of(q.Price); distance.GreaterThanOrEqual(q.Price) || distance.LessThan(q.Tick) {
			return t, fmt.Errorf("a trail of %s must be at least a tick and less than the price of %s; change it", t.Trail, q.Price)
		}
		if t.Trigger = b.trailFrom(t, q.Price); !t.Trail.Percent {
			t.Trail.Value = q.Round(t.Trail.Value)
		}
	}
	return t, nil
}

func beyond(side Side) string { return map[Side]string{Buy: "above", Sell: "below"}[side] }

func checkTrigger(t Terms, last decimal.Decimal) error {
	if !t.Trigger.IsZero() && t.Side.sign()*t.Trigger.Cmp(last) <= 0 {
		return fmt.Errorf("the trigger %s is on the wrong side: a %s stop goes %s the price of %s; move it, or use a market order",
			t.Trigger, t.Side, beyond(t.Side), last)
	}
	return nil
}

// checkExits makes sure that the stop is a loss and the target a gain, seen from a price.
func checkExits(t Terms, from decimal.Decimal) error {
	holding := map[Side]string{Buy: "long", Sell: "short"}[t.Side]
	if !t.Stop.IsZero() && t.Side.sign()*t.Stop.Cmp(from) >= 0 {
		return fmt.Errorf("the stop %s is on the wrong side; for a %s, put it %s %s", t.Stop, holding, beyond(t.Side.Opposite()), from)
	}
	if !t.Target.IsZero() && t.Side.sign()*t.Target.Cmp(from) <= 0 {
		return fmt.Errorf("the target %s is on the wrong side; for a %s, put it %s %s", t.Target, holding, beyond(t.Side), from)
	}
	return nil
}

// onStep rounds a quantity down to the step, and checks the venue's minimum. On
// paper the last of a position can always be sold, so that nothing is stranded.
func (b *Book) onStep(t Terms, price decimal.Decimal) (decimal.Decimal, error) {
	if !t.Quantity.IsPositive() {
		return t.Quantity, errors.New("the amount must be above zero")
	}
	q, position := b.Quotes[t.Symbol], b.Positions[t.Symbol]
	quantity := q.Floor(t.Quantity)
	sellsAll := !b.Remote && t.Side == position.ExitSide() && t.Quantity.Equal(position.Quantity.Abs())
	tooSmall := quantity.IsZero() || quantity.Mul(price).LessThan(q.MinValue)
	switch {
	case tooSmall && sellsAll:
		return t.Quantity, nil
	case quantity.IsZero():
		return quantity, fmt.Errorf("%s trades in steps of %s, and %s is less than one; raise the amount", t.Symbol.Name(), q.Step, t.Quantity)
	case tooSmall:
		return quantity, fmt.Errorf("the order is worth %s %s, below the venue's minimum of %s; raise the amount", quantity.Mul(price), q.Currency, q.MinValue)
	}
	return quantity, nil
}
