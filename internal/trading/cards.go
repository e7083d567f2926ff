package trading

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/scope"
	"wick/internal/trading/engine"
)

// CardState is how a card stands.
type CardState string

// A pending card takes one answer. An approved one is Placing until it is Done or has Failed.
const (
	Pending   CardState = "pending"
	Placing   CardState = "placing"
	Done      CardState = "done"
	Failed    CardState = "failed"
	Rejected  CardState = "rejected"
	Expired   CardState = "expired"
	Withdrawn CardState = "withdrawn"
)

// Card asks the trader to approve an action on one account. One that you were given never changes.
type Card struct {
	ID string `json:"id"`
	Preview
	Verb    Verb          `json:"verb"`
	Origin  engine.Origin `json:"origin,omitzero"`
	State   CardState     `json:"state"`
	Expires time.Time     `json:"expires"`
	// Edited means that the trader changed the terms.
	Edited bool `json:"edited,omitempty"`
	// Outcome says how it ended, and Result is the order as it stood then.
	Outcome string        `json:"outcome,omitempty"`
	Result  *engine.Order `json:"result,omitempty"`

	action Action
	// ended is closed, by finish, once the state is final.
	ended  chan struct{}
	finish func()
}

// Editable reports whether the card is for a new order that still waits.
func (c Card) Editable() bool { return c.State == Pending && (c.Verb == Place || c.Verb == Close) }

// Err says why an ended card did nothing, in words for a model. It is nil if the card is Done.
func (c Card) Err() error {
	switch c.State {
	case Done:
		return nil
	case Failed:
		return errors.New("the trader approved it, but it failed: " + c.Outcome)
	case Rejected:
		return fmt.Errorf("the trader rejected it (%s), so nothing was done; do not ask again unless told to", c.Title)
	default:
		return fmt.Errorf("the approval card was %s before the trader approved it, so nothing was done: %s", c.State, c.Outcome)
	}
}

const (
	// CardLife is how long a card waits.
	CardLife  = 5 * time.Minute
	keptCards = 20

	byClick    = "a click on its card"
	byTerminal = "the command line"
)

// cardDrift is the move, in percent, that ends the card of an entry.
var cardDrift = decimal.New(5, -1)

// Propose checks an action and raises its card. A refusal raises none.
func (s *Service) Propose(ctx context.Context, sc *scope.Scope, args Asker) (Card, error) {
	action, err := s.bind(ctx, sc, args)
	if err != nil {
		return Card{}, err
	}
	return s.propose(ctx, action)
}

func (s *Service) propose(ctx context.Context, action Action) (Card, error) {
	if a, _ := s.account(action.account); s.options.ReadOnly {
		return Card{}, errReadOnly
	} else if a.Real && !s.options.Attended && action.Verb != Cancel {
		return Card{}, errNeedsClick
	}
	if err := action.inMandate(); err != nil {
		return Card{}, err
	}
	preview, err := s.preview(ctx, action)
	if err != nil {
		return Card{}, err
	}
	ended := make(chan struct{})
	card := Card{
		ID: "card-" + NewID()[:12], Preview: preview, Verb: action.Verb, Origin: action.origin, State: Pending, Expires: s.options.Now().Add(CardLife),
		action: action.fixed(preview.Plan), ended: ended, finish: sync.OnceFunc(func() { close(ended) }),
	}
	defer s.stir()
	err = s.change(func(d *draft) error {
		if i := slices.IndexFunc(d.cards, func(other Card) bool { return action.Intent != "" && other.action.Intent == action.Intent }); i >= 0 && d.cards[i].open() {
			card = d.cards[i] // a second click on the ticket
			return nil
		}
		if i := slices.IndexFunc(d.cards, func(other Card) bool { return !other.open() }); i >= 0 && len(d.cards) >= keptCards {
			d.cards = slices.Delete(d.cards, i, i+1)
		}
		d.cards = append(d.cards, card)
		return ctx.Err() // nobody would wait for the card of a caller who has left
	})
	return card, err
}

func (c Card) open() bool { return c.State == Pending || c.State == Placing }

// Attended reports whether a window shows the cards, and answers them.
func (s *Service) Attended() bool { return s.options.Attended }

// Card returns a card as it now stands. It knows the open ones and the last few that ended.
func (s *Service) Card(id string) (Card, bool) {
	cards := s.current.Load().cards
	if i := slices.IndexFunc(cards, func(c Card) bool { return c.ID == id }); i >= 0 {
		return cards[i], true
	}
	return Card{}, false
}

// Latest returns the present form of a card that was kept, as in a chat.
func (s *Service) Latest(kept Card) Card {
	if card, known := s.Card(kept.ID); known {
		return card
	}
	if kept.open() {
		kept.State, kept.Outcome = Withdrawn, "Wick was closed meanwhile; the Orders tab shows whether it was placed"
	}
	return kept
}

type lapsedError struct{ error }

// lapse says why a card no longer stands, at a price that may be zero for unknown. A move never keeps the trader from getting out.
func (c Card) lapse(price decimal.Decimal, now time.Time) error {
	switch moved := price.Sub(c.Last).Abs().Shift(2).GreaterThan(c.Last.Mul(cardDrift)); {
	case !now.Before(c.Expires):
		return lapsedError{fmt.Errorf("it had no answer within %s", market.Age(CardLife))}
	case moved && price.IsPositive() && c.watchesPrice():
		return lapsedError{fmt.Errorf("the price moved from %s to %s", c.Last, price)}
	}
	return nil
}

func (c Card) watchesPrice() bool { return c.Verb != Cancel && !c.Order.IsExit() }

// expireCards ends the cards whose time is up, and those that a symbol's price has left behind.
func (s *Service) expireCards(symbol market.Symbol, price decimal.Decimal) {
	for _, card := range s.current.Load().cards {
		known := decimal.Zero
		if card.action.symbol == symbol {
			known = price
		}
		if err := card.lapse(known, s.options.Now()); err != nil && card.State == Pending {
			_, _ = s.endCard(card.ID, Expired, err.Error()) // an earlier answer stands
		}
	}
}
