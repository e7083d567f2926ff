package trading

import (
	"slices"

	"wick/internal/trading/engine"
)

func (s *Service) notify(text string, failure bool) {
	if s.options.Notify != nil {
		s.options.Notify(text, failure)
	}
}

// announce tells the trader of orders that ended by themselves. A notice replaces the one before, so failures come last.
func (s *Service) announce(account string, changes engine.Changes) {
	for _, o := range changes.Orders {
		if o.Status == engine.Filled {
			s.notify(account+": "+o.Outcome()+".", false)
		}
	}
	for _, o := range changes.Orders {
		failed := o.Status == engine.Rejected || o.Status == engine.Expired || o.Reason == engine.EndedByBroker || o.Reason == engine.NotSent
		partnerFilled := slices.ContainsFunc(changes.Orders, func(other engine.Order) bool {
			return other.Group == o.Group && other.IsExit() && other.Status == engine.Filled
		})
		if failed && !partnerFilled {
			s.notify(account+": "+o.Outcome()+".", true)
		}
	}
}
