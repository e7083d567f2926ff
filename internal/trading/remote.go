package trading

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"wick/internal/trading/broker"
	"wick/internal/trading/engine"
	"wick/internal/transport"
)

// link is an account's connection to its broker.
type link struct {
	broker.Broker
	site broker.Site
	// turn admits one conversation at a time, so that a lookup cannot overtake the order that it asks about.
	turn chan struct{}
	// reconciled holds when each symbol, and under "" the account, last agreed with the broker.
	reconciled sync.Map
}

// lostAfter is how long a broker must have had no record of an order before that is believed. Its reads can lag.
const lostAfter = 2 * time.Minute

// converse runs talk with the broker to itself, and records how that went.
func (s *Service) converse(ctx context.Context, name string, talk func(context.Context, *link) error) error {
	a, err := s.account(name)
	if err != nil {
		return err
	}
	select {
	case a.link.turn <- struct{}{}:
		defer func() { <-a.link.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// A request that is cut off leaves its outcome unknown, so only closing the service cuts one off.
	err = talk(s.life, a.link)
	var warning string
	_, saveErr := s.update(name, func(a *account) error {
		bare := bareWarning(a.Book)
		if !strings.HasPrefix(a.trouble, bare) {
			warning = bare
		}
		a.trouble = strings.TrimSpace(bare + " " + wording(err))
		return nil
	})
	if warning != "" {
		s.notify(name+": "+warning, true)
	}
	return cmp.Or(err, saveErr)
}

// deliver sends what is queued, then asks a few times what became of an order. The watcher takes over from there.
func (s *Service) deliver(name, id string) {
	pause := cmp.Or(s.options.Pause, 150*time.Millisecond)
	// Failures show in the order's status and the account's Trouble.
	_ = s.converse(s.life, name, func(ctx context.Context, l *link) (err error) {
		for attempt := range 5 {
			if attempt > 0 && transport.Sleep(ctx, pause*time.Duration(attempt-1)) != nil {
				break
			}
			a, _ := s.account(name)
			waiting := func(o *engine.Order) bool { return o.Status != engine.Working || o.ID == id && o.Kind == engine.Market }
			if !slices.ContainsFunc(a.Book.Orders, waiting) {
				break
			}
			err = s.exchange(ctx, l, name, waiting)
		}
		return err
	})
}

// sync brings an account's orders and its broker's into line.
func (s *Service) sync(ctx context.Context, name string) error {
	return s.converse(ctx, name, func(ctx context.Context, l *link) error {
		_, err := s.poll(ctx, l, name)
		return err
	})
}

// poll lists the broker's open orders, which it returns, and asks about each of Wick's that is missing or has changed.
func (s *Service) poll(ctx context.Context, l *link, name string) ([]engine.Report, error) {
	open, listErr := l.Open(ctx)
	err := s.exchange(ctx, l, name, func(o *engine.Order) bool {
		return o.Status != engine.Working || listErr == nil && !slices.ContainsFunc(withLegs(open), func(r engine.Report) bool {
			return r.BrokerID == o.BrokerID && r.Status == engine.Working && r.Filled.Equal(o.Filled) &&
				r.Quantity.Equal(o.Quantity) && r.Level().Equal(o.Level())
		})
	})
	return open, cmp.Or(listErr, err)
}

func withLegs(reports []engine.Report) []engine.Report {
	all := slices.Clone(reports)
	for _, r := range reports {
		all = append(all, r.Legs...)
	}
	return all
}

// exchange sends cancellations, looks up the chosen orders, and sends whatever is then free to go.
func (s *Service) exchange(ctx context.Context, l *link, name string, chosen func(*engine.Order) bool) (failure error) {
	a, _ := s.account(name)
	for _, o := range a.Book.Orders {
		if o.Status == engine.Cancelling {
			failure = cmp.Or(failure, l.Cancel(ctx, *o))
		}
	}
	var answers []answer
	for _, o := range a.Book.Orders {
		// Of a pair, one cannot change without the other.
		wanted := slices.ContainsFunc(a.Book.Orders, func(other *engine.Order) bool { return other.Group == o.Group && chosen(other) })
		if o.Status == engine.Queued || !wanted {
			continue
		}
		report, err := l.Lookup(ctx, *o)
		if answers = append(answers, answer{order: *o, report: report, err: err}); !errors.Is(err, broker.ErrNotFound) {
			failure = cmp.Or(failure, err)
		}
	}
	for {
		batch, err := s.record(name, answers)
		if err != nil || len(batch) == 0 {
			return cmp.Or(err, failure)
		}
		report, err := l.Place(ctx, batch...)
		answers = nil
		refusal, refused := errors.AsType[*broker.Refusal](err)
		if !refused {
			answers, failure = []answer{{order: batch[0], report: report, err: err}}, cmp.Or(failure, err)
		} else if postponed, err := s.recordRefusal(name, batch, refusal); err != nil || postponed {
			return cmp.Or(err, failure, error(refusal))
		}
	}
}

// recordRefusal saves that a batch was turned down. Exits that the broker never considered wait for the next exchange.
func (s *Service) recordRefusal(name string, batch []engine.Order, refusal *broker.Refusal) (postponed bool, err error) {
	changes, err := s.update(name, func(a *account) error {
		if postponed = refusal.Passing() && a.Book.Postpone(batch); !postponed {
			a.Book.Refuse(batch, refusal.Error(), s.options.Now())
		}
		return nil
	})
	if err == nil {
		s.announce(name, changes)
	}
	return postponed, err
}

// answer is what a broker said about an order, which is as it stood before the request.
type answer struct {
	order  engine.Order
	report engine.Report
	err    error
}

// record saves a broker's answers and, in the same step, marks the next orders as sent. It returns those.
func (s *Service) record(name string, answers []answer) (batch []engine.Order, err error) {
	changes, err := s.update(name, func(a *account) error {
		now, cash := s.options.Now(), a.Book.Cash
		for _, answer := range answers {
			if answer.err == nil && answer.report.Status != "" {
				a.Book.Apply(answer.order.ID, answer.report, now)
			}
		}
		for _, answer := range answers {
			recordFailure(a.Book, answer, now)
		}
		if !a.Book.Cash.Equal(cash) {
			a.Disputed = time.Time{} // after a fill, a statement may lag afresh
		}
		for symbol := range a.Book.Quotes {
			a.Book.FitExits(symbol, now)
		}
		batch = a.Book.Dispatch(now)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.announce(name, changes)
	return batch, nil
}

func recordFailure(book *engine.Book, answer answer, now time.Time) {
	o, err := book.Find(answer.order.ID)
	if err != nil {
		return
	}
	// A target's report may just have given its stop the id by which the broker knows it.
	if errors.Is(answer.err, broker.ErrNotFound) && o.BrokerID == answer.order.BrokerID && now.Sub(o.Since) >= lostAfter {
		book.Fail(o.ID, "the broker has no record of it")
	}
}
