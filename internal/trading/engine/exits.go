package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// exitsOn returns the exits of a symbol that are not being cancelled.
func (b *Book) exitsOn(symbol market.Symbol) []*Order {
	return b.where(func(o *Order) bool { return o.Symbol == symbol && o.IsExit() && o.Status != Cancelling })
}

// partners returns the other exits of an exit's group.
func (b *Book) partners(o *Order) []*Order {
	if !o.IsExit() {
		return nil
	}
	return slices.DeleteFunc(b.exitsOn(o.Symbol), func(other *Order) bool { return other == o || other.Group != o.Group })
}

// attachExits places the stop and target of an entry for the quantity that it opened. The stop is first.
func (b *Book) attachExits(entry *Order, quantity decimal.Decimal, now time.Time) (exits []*Order) {
	if !quantity.IsPositive() {
		return nil
	}
	for _, exit := range exitsOf(entry, quantity) {
		exits = append(exits, b.add(exit, now))
	}
	return exits
}

func exitsOf(entry *Order, quantity decimal.Decimal) (exits []Order) {
	exit := Order{
		Symbol: entry.Symbol, Side: entry.Side.Opposite(), TimeInForce: GTC, Quantity: quantity,
		Group: entry.Group, Origin: entry.Origin, Receipt: entry.Receipt,
	}
	stop, target := exit, exit
	if stop.Role, stop.Kind, stop.Trigger = StopLoss, Stop, entry.Stop; !entry.Stop.IsZero() {
		exits = append(exits, stop)
	}
	if target.Role, target.Kind, target.Price = TakeProfit, Limit, entry.Target; !entry.Target.IsZero() {
		exits = append(exits, target)
	}
	return exits
}

// FitExits cancels the exits of a position that is gone, and shrinks those that are larger than it.
func (b *Book) FitExits(symbol market.Symbol, now time.Time) {
	position := b.Positions[symbol]
	for _, o := range b.exitsOn(symbol) {
		switch room := position.closes(o.Side, o.Remaining()); {
		case o.Status.Ended() || o.Status == Cancelling || room.Equal(o.Remaining()):
		case room.IsZero() || b.Remote && b.Quotes[symbol].Floor(room).IsZero():
			b.cancel(o, "its position was closed")
		case !b.Remote || o.Status == Queued:
			o.Quantity = o.Filled.Add(room)
			b.touch(o)
		default:
			b.reissue(append(b.partners(o), o), now) // Dispatch gives them their size
		}
	}
}

// Nearest returns the exit of a role that the price would reach first, or nil, and the quantity that all of that role cover.
func (b *Book) Nearest(symbol market.Symbol, role Role) (nearest *Order, covered decimal.Decimal) {
	gap := func(o *Order) decimal.Decimal { return o.Level().Sub(b.Quotes[symbol].Price).Abs() }
	for _, o := range b.exitsOn(symbol) {
		if o.Role != role {
			continue
		}
		if covered = covered.Add(o.Remaining()); nearest == nil || gap(o).LessThan(gap(nearest)) {
			nearest = o
		}
	}
	return nearest, decimal.Min(covered, b.Positions[symbol].Quantity.Abs())
}

// Protect gives a whole position a stop, a target or both, in place of any that it had. A zero price leaves that exit alone.
func (b *Book) Protect(symbol market.Symbol, stop, target decimal.Decimal, c Conditions) (Plan, error) {
	position, held := b.Positions[symbol]
	if !held {
		return Plan{}, noPosition(symbol)
	}
	q := b.Quotes[symbol]
	entry := Order{Origin: c.Origin, Receipt: b.receipt(symbol, c),
		Symbol: symbol, Side: position.ExitSide().Opposite(), Quantity: position.Quantity.Abs(), Stop: stop, Target: target}
	if !entry.HasExits() {
		return Plan{}, errors.New("give a stop, a target or both")
	}
	if err := checkAmounts(entry.Terms); err != nil {
		return Plan{}, err
	}
	entry.Stop, entry.Target = q.Round(stop), q.Round(target)
	if err := checkExits(entry.Terms, q.Price); err != nil {
		return Plan{}, err
	}

	exits := exitsOf(&entry, entry.Quantity)
	var kept, replaced []*Order
	for _, o := range b.exitsOn(symbol) {
		if slices.ContainsFunc(exits, func(exit Order) bool { return exit.Role == o.Role }) {
			replaced = append(replaced, o)
		} else {
			kept = append(kept, o)
		}
	}
	// A broker holds the position for each exit, unless two are sent as a pair.
	if b.Remote && len(kept) > 0 {
		if other := kept[0]; len(kept) > 1 || other.Kind != Limit && other.Kind != Stop || other.Remaining().LessThan(q.Floor(entry.Quantity)) {
			return Plan{}, errHeld(symbol)
		}
		exits, replaced = append(exits, successor(kept[0])), append(replaced, kept[0])
	}
	for _, o := range replaced {
		if i := slices.IndexFunc(exits, func(exit Order) bool { return exit.Role == o.Role }); b.Remote {
			exits[i].Former = formerTerms(o)
		}
		b.cancel(o, "it was replaced")
	}
	placed := b.addGroup(exits, c.Now)
	plan := Plan{Order: *placed[0], Price: placed[0].Level()}
	plan.Order.Stop, plan.Order.Target = entry.Stop, entry.Target
	return plan, nil
}

// addGroup takes in orders that cancel each other.
func (b *Book) addGroup(orders []Order, now time.Time) (added []*Order) {
	group := ""
	for _, o := range orders {
		o.Group = group
		added = append(added, b.add(o, now))
		group = added[0].Group
	}
	return added
}

func noPosition(symbol market.Symbol) error {
	return fmt.Errorf("the account holds no %s; look at the portfolio for what it holds", symbol)
}

func errHeld(symbol market.Symbol) error {
	return fmt.Errorf("the broker holds %s for its other exits; cancel one of those, or set the stop and the target together", symbol.Name())
}
