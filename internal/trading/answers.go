package trading

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
)

// ErrAnswered is the cause when a card has already had its answer, as after a double click.
var ErrAnswered = errors.New("that card has already been answered")

// shift changes a card if it is in a state. It is the only way that a card is answered, so the first answer wins.
func (s *Service) shift(id string, from CardState, change func(*Card)) (card Card, err error) {
	err = s.change(func(d *draft) error {
		i := slices.IndexFunc(d.cards, func(c Card) bool { return c.ID == id })
		if i < 0 {
			return fmt.Errorf("%w, or is from before Wick was started", ErrAnswered)
		}
		if card = d.cards[i]; card.State != from {
			return fmt.Errorf("%w: it is %s", ErrAnswered, card.State)
		}
		change(&d.cards[i])
		card = d.cards[i]
		return nil
	})
	if err == nil && !card.open() {
		card.finish()
		s.stir()
	}
	return card, err
}

func (s *Service) endCard(id string, state CardState, outcome string) (Card, error) {
	return s.shift(id, Pending, func(c *Card) { c.State, c.Outcome = state, outcome })
}

// Reject answers a card with no.
func (s *Service) Reject(_ context.Context, id string) (Card, error) {
	return s.endCard(id, Rejected, "the trader rejected it")
}

// Approve answers a card with the trader's click, and returns it once it has ended. The error is
// only for a card that had an answer already; whether the order went through is in the card.
func (s *Service) Approve(ctx context.Context, id string) (Card, error) {
	if !s.options.Attended {
		return s.Confirm(ctx, id)
	}
	return s.approve(ctx, id, byClick)
}

// Confirm is Approve for a yes on the command line, which never covers real money.
func (s *Service) Confirm(ctx context.Context, id string) (Card, error) {
	return s.approve(ctx, id, byTerminal)
}

func (s *Service) approve(ctx context.Context, id, how string) (Card, error) {
	card, err := s.shift(id, Pending, func(c *Card) { c.State = Placing })
	if err != nil {
		return card, err
	}
	defer card.finish() // even if the service is closed meanwhile
	if card.Edited {
		how += ", after editing it"
	}
	order, err := s.execute(ctx, card.action, how, func(price decimal.Decimal) error { return card.lapse(price, s.options.Now()) })
	return s.shift(id, Placing, func(c *Card) {
		if c.State, c.Outcome = Done, s.outcome(card.Account, order); order.ID != "" {
			c.Result = &order
		}
		if _, lapsed := errors.AsType[lapsedError](err); lapsed {
			c.State, c.Outcome = Expired, err.Error()
		} else if err != nil {
			c.State, c.Outcome = Failed, err.Error()
		}
	})
}

// Edit gives a pending card new terms on the same account and symbol. It then waits for its answer afresh.
func (s *Service) Edit(ctx context.Context, id string, args OrderArgs) (Card, error) {
	card, _ := s.Card(id)
	if card.State != Pending {
		return card, ErrAnswered
	}
	if !card.Editable() {
		return card, errors.New("only a new order can be edited; reject the card, and make the change by hand")
	}
	edited, err := args.Action()
	if err != nil {
		return card, err
	}
	if typed := market.Symbol(args.Symbol); typed != card.action.symbol && args.Symbol != card.action.symbol.Name() {
		return card, fmt.Errorf("the card is for %s; reject it, and use the ticket for another symbol", card.action.symbol)
	}
	action := card.action
	action.Request = edited.Request
	preview, err := s.preview(ctx, action)
	if err != nil {
		return card, err
	}
	return s.shift(id, Pending, func(c *Card) {
		c.Preview, c.action, c.Edited, c.Expires = preview, action.fixed(preview.Plan), true, s.options.Now().Add(CardLife)
	})
}

// Await returns a card once it has ended. If ctx ends first, it withdraws the card, unless that has been approved.
func (s *Service) Await(ctx context.Context, card Card) Card {
	for stopped := ctx.Done(); ; {
		latest := s.Latest(card)
		if !latest.open() {
			return latest
		}
		select {
		case <-card.ended:
			return s.Latest(card)
		case <-s.life.Done():
			latest.State, latest.Outcome = Withdrawn, "Wick was closed; the Orders tab shows whether it was placed"
			return latest
		case <-stopped:
			stopped = nil
			_, _ = s.endCard(card.ID, Withdrawn, "not placed: the answer was stopped") // an earlier answer stands
		case <-time.After(max(time.Second, latest.Expires.Sub(s.options.Now()))):
			s.expireCards("", decimal.Zero)
		}
	}
}
