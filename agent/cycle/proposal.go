package cycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/scope"
	"wick/internal/trading"
	"wick/internal/trading/engine"
)

// Proposal is a reviewed rebalance. One that you were given never changes.
type Proposal struct {
	Run     int64     `json:"run"`
	At      time.Time `json:"at"`
	Account string    `json:"account"`
	// Reason is the main model's, and Review the cheap one's.
	Reason string `json:"reason"`
	Review string `json:"review"`
	// Objection is why the cheap model turned the first weights down, or "".
	Objection string `json:"objection,omitempty"`
	// Legs has the sales first.
	Legs []Leg `json:"legs"`
	// Approval says how the trader agreed, or is "" while it waits for that.
	Approval string `json:"approval,omitempty"`
}

// Lines words the legs.
func (p *Proposal) Lines() (lines []string) {
	for _, leg := range p.Legs {
		lines = append(lines, leg.Describe())
	}
	if lines == nil {
		return []string{"Keep everything in cash"}
	}
	return lines
}

// A proposal waits a day for its approval. Its sales may then wait out a long weekend.
const (
	proposalLife = 24 * time.Hour
	placingLife  = 6 * 24 * time.Hour
)

// drift is the move, in percent, after which the previewed orders no longer stand.
var drift = decimal.NewFromInt(2)

const haltedRebalance = "agents were halted, so no more of the rebalance is placed"

var errNoProposal = errors.New("that rebalance no longer waits for approval; the log says what became of it")

// waiting returns a cycle whose proposal, of a run, has had no answer.
func (s *Service) waiting(name string, run int64) (*member, error) {
	m, err := s.find(name)
	if err == nil && (m.Proposal == nil || m.Proposal.Approval != "") {
		err = errNoProposal
	} else if err == nil && m.Proposal.Run != run {
		err = fmt.Errorf("run %d no longer waits for approval, or never did; the rebalance that waits is run %d", run, m.Proposal.Run)
	}
	return m, err
}

// Approve places the orders of the rebalance that a run proposed. The first answer wins. With real money each order still raises its card.
func (s *Service) Approve(ctx context.Context, name string, run int64) error {
	s.mu.Lock()
	m, err := s.waiting(name, run)
	if err != nil {
		s.mu.Unlock()
		return err
	}
	definition, proposal := m.Definition, m.Proposal
	s.mu.Unlock()
	if err := s.stands(ctx, definition, proposal); err != nil {
		return err
	}
	approved, first := *proposal, false
	approved.Approval = "the trader, with the rest of its rebalance"
	err = s.change(name, func(m *member) {
		if first = m.Proposal == proposal; first {
			m.Proposal = &approved
		}
	})
	if err == nil && !first {
		return errNoProposal
	}
	// In a window, cards may need clicks, so the orders go out in the background. A command waits to hear how they went.
	if err != nil || s.Assistant.Trading.Attended() {
		s.Settle(ctx)
		return err
	}
	m.turn <- struct{}{}
	defer func() { _ = s.change(name, func(*member) { <-m.turn }) }() // if the cycle is gone, so is its turn
	defer s.logFills(ctx)
	s.mu.Lock()
	stands := m.Proposal == &approved
	s.mu.Unlock()
	if !stands {
		return nil // a tick has placed them meanwhile
	}
	return s.place(ctx, definition, &approved)
}

// stands says why previewed orders may not be placed now.
func (s *Service) stands(ctx context.Context, d Definition, proposal *Proposal) error {
	switch {
	case d.Err != nil:
		return d.Err
	case s.Halted():
		return ErrHalted
	case s.now().Sub(proposal.At) > proposalLife:
		return errors.New("this rebalance is over a day old; run the cycle again")
	}
	sc := s.scopeFor(d, proposal.Run)
	sc.Account = proposal.Account
	for _, leg := range proposal.Legs {
		if leg.Quantity.IsZero() {
			continue
		}
		preview := s.Assistant.Trading.Preview(ctx, sc, leg.args())
		if preview.Last.IsZero() || leg.Side == engine.Sell && preview.Refusal != "" {
			return fmt.Errorf("%s cannot be traded now: %s", leg.Symbol.Name(), preview.Refusal)
		}
		if preview.Last.Sub(leg.Price).Abs().Shift(2).GreaterThan(leg.Price.Mul(drift)) {
			return fmt.Errorf("%s has moved from %s to %s since these orders were sized; run the cycle again", leg.Symbol.Name(), leg.Price, preview.Last)
		}
	}
	return nil
}

// Reject drops the rebalance that a run proposed.
func (s *Service) Reject(name string, run int64) error {
	s.mu.Lock()
	m, err := s.waiting(name, run)
	if err != nil {
		s.mu.Unlock()
		return err
	}
	name = m.Name
	s.mu.Unlock()
	return s.drop(name, run, Skip, "the trader rejected the rebalance, so the account is untouched")
}

// drop ends a run's proposal, and logs why unless that is "".
func (s *Service) drop(name string, run int64, kind Kind, why string) error {
	return s.change(name, func(m *member) {
		if m.Proposal == nil || m.Proposal.Run != run {
			return
		}
		if m.Proposal = nil; why != "" {
			s.log(Entry{Cycle: name, Run: run, Kind: kind, Text: why})
		}
	})
}

// tend ends a proposal that no longer stands, and carries on with an approved one unless the cycle is at work.
func (s *Service) tend(status Status) {
	proposal, age := status.Proposal, s.now().Sub(status.Proposal.At)
	switch {
	case s.Halted():
		s.report(s.drop(status.Name, proposal.Run, Skip, haltedRebalance))
	case age > placingLife || proposal.Approval == "" && age > proposalLife:
		s.report(s.drop(status.Name, proposal.Run, Skip, "the rebalance waited too long, so no more of it is placed"))
	case proposal.Approval != "" && status.Err == nil:
		s.mu.Lock()
		defer s.mu.Unlock()
		m, err := s.find(status.Name)
		if err != nil || m.Proposal != proposal {
			return
		}
		select {
		case m.turn <- struct{}{}:
		default:
			return
		}
		s.background(func(ctx context.Context) {
			if err := s.place(ctx, status.Definition, proposal); err != nil && ctx.Err() == nil {
				s.warn("The rebalance of %s stopped: %v", status.Name, err)
			}
			s.logFills(ctx)
			_ = s.change(status.Name, func(*member) { <-m.turn }) // if the cycle is gone, so is its turn
		})
	}
}

// place sends the orders that have not been sent. Purchases wait until every sale has filled, which may be at a later call.
func (s *Service) place(ctx context.Context, d Definition, proposal *Proposal) error {
	accounts, sc, mandate := s.Assistant.Trading, s.scopeFor(d, proposal.Run), d.mandate(proposal.Run)
	sc.Account, mandate.Approval = proposal.Account, proposal.Approval
	for i, leg := range proposal.Legs {
		if leg.Quantity.IsZero() || leg.Order != "" {
			continue
		}
		// After a crash, the order may be in the ledger and not yet in the proposal.
		order, err := accounts.Placed(ctx, proposal.Account, mandate.Bind(leg.args()))
		if err == nil && order == nil && leg.Side == engine.Buy {
			var sold bool
			if sold, err = s.sold(ctx, mandate, proposal); err == nil && !sold {
				return nil
			}
		}
		if err == nil && order == nil {
			order, err = s.send(ctx, sc, mandate, leg)
		}
		if ctx.Err() != nil && order == nil {
			return ctx.Err()
		}
		if err != nil {
			err = fmt.Errorf("%s was not placed, nor any order after it: %w", leg.Describe(), err)
			return errors.Join(err, s.drop(d.Name, proposal.Run, Refusal, err.Error()))
		}
		s.log(Entry{Cycle: d.Name, Run: proposal.Run, Kind: Order, Text: order.Outcome()})
		next := *proposal
		next.Legs = slices.Clone(next.Legs)
		next.Legs[i].Order = order.ID
		stands := false
		if err := s.change(d.Name, func(m *member) {
			if stands = m.Proposal == proposal; stands {
				m.Proposal = &next
			}
		}); err != nil || !stands {
			return err
		}
		proposal = &next
	}
	return s.drop(d.Name, proposal.Run, Order, "")
}

// sold reports whether all of a proposal's sales have filled. It fails if one has ended without.
func (s *Service) sold(ctx context.Context, mandate *trading.Mandate, proposal *Proposal) (bool, error) {
	for _, leg := range proposal.Legs {
		if leg.Side != engine.Sell || leg.Order == "" {
			continue
		}
		order, err := s.Assistant.Trading.Placed(ctx, proposal.Account, mandate.Bind(leg.args()))
		switch {
		case err != nil || order == nil || !order.Status.Ended():
			return false, err
		case order.Status != engine.Filled:
			return false, errors.New("a sale did not fill: " + order.Outcome())
		}
	}
	return true, nil
}

func (s *Service) send(ctx context.Context, sc *scope.Scope, mandate *trading.Mandate, leg Leg) (*engine.Order, error) {
	if s.Halted() {
		return nil, ErrHalted
	}
	card, err := s.Assistant.Trading.Propose(ctx, sc, mandate.Bind(leg.args()))
	if err != nil {
		return nil, err
	}
	s.Assistant.Trading.Grant(ctx, mandate, card) // with real money, the card waits for its click
	if card = s.Assistant.Trading.Await(ctx, card); card.Err() != nil {
		return nil, card.Err()
	}
	return card.Result, nil
}
