package trading

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"wick/internal/market"
	"wick/internal/trading/engine"
)

func (s *Service) notify(text string, failure bool) {
	if s.options.Notify != nil {
		s.options.Notify(text, failure)
	}
}

// outcome words how an order stands, with a warning if the stop that it was to give its position is not in place.
func (s *Service) outcome(account string, o engine.Order) string {
	a, _ := s.account(account) // the order was made on it
	_, held := a.Book.Positions[o.Symbol]
	stop, _ := a.Book.Nearest(o.Symbol, engine.StopLoss)
	meant := o.Status == engine.Filled && !o.Stop.IsZero() || o.Role == engine.StopLoss && (o.Reason != "" || !o.Status.Ended())
	switch confirmed := stop != nil && stop.Status == engine.Working; {
	case a.link == nil || !held:
	case meant && !confirmed || slices.Contains(a.Book.Bare(), o.Symbol):
		return o.Outcome() + ". The position has no confirmed stop; check its orders"
	case o.Status == engine.Rejected && confirmed && stop.Restored:
		return o.Outcome() + ". Its stop is in place at " + stop.Level().String()
	}
	return o.Outcome()
}

// bareWarning names the positions whose stop has not reached the broker, or is "".
func bareWarning(book *engine.Book) string {
	var names []string
	for _, symbol := range book.Bare() {
		names = append(names, symbol.Name())
	}
	if len(names) == 0 {
		return ""
	}
	return "The broker has not confirmed the stop on " + strings.Join(names, ", ") + ". Wick keeps at it while it is open; check at the broker if this lasts."
}

// announce tells the trader of orders that ended by themselves. A notice covers the one before, so failures come last.
func (s *Service) announce(account string, changes engine.Changes) {
	for _, o := range changes.Orders {
		if o.Status == engine.Filled {
			cause := map[engine.Role]string{engine.StopLoss: "the stop fired. ", engine.TakeProfit: "the target was reached. "}[o.Role]
			s.notify(account+": "+cause+o.Outcome()+s.lateness(o, changes)+".", false)
		}
	}
	for _, o := range changes.Orders {
		failed := o.Status == engine.Rejected || o.Status == engine.Expired || o.Reason == engine.EndedByBroker || o.Reason == engine.NotSent
		partnerFilled := slices.ContainsFunc(changes.Orders, func(other engine.Order) bool {
			return other.Group == o.Group && other.IsExit() && other.Status == engine.Filled
		})
		if failed && !partnerFilled {
			s.notify(account+": "+s.outcome(account, o)+".", true)
		} else if o.Restored && o.Role == engine.StopLoss && o.Status == engine.Working && o.Filled.IsZero() {
			s.notify(fmt.Sprintf("%s: the broker refused new exits for %s, so Wick placed its stop again at %s. The Orders tab says why.", account, o.Symbol.Name(), o.Level()), true)
		}
	}
}

// lateness says how long ago an order filled, if that was while Wick slept or was closed.
func (s *Service) lateness(o engine.Order, changes engine.Changes) string {
	for _, event := range slices.Backward(changes.Events) {
		if fill := event.Fill; fill != nil && fill.Order == o.ID && s.options.Now().Sub(fill.At) > 2*time.Minute {
			return ", " + market.Age(s.options.Now().Sub(fill.At)) + " ago"
		}
	}
	return ""
}
