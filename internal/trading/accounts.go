package trading

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"wick/internal/trading/broker"
	"wick/internal/trading/broker/alpaca"
	"wick/internal/trading/broker/binance"
	"wick/internal/trading/engine"
	"wick/internal/trading/journal"
)

// Sites lists the hosts of every broker. To add a broker, list its sites here and its id in AccountArgs.
var Sites = []broker.Site{alpaca.Paper, alpaca.Live, binance.Testnet, binance.Live}

func siteOf(id string, realMoney bool) (broker.Site, error) {
	for _, site := range Sites {
		if site.Broker == id && site.Real == realMoney {
			return site, nil
		}
	}
	return broker.Site{}, fmt.Errorf("this Wick knows no broker %q; update Wick", id)
}

// connect readies a stored account for use.
func (s *Service) connect(saved journal.Account) (account, error) {
	saved.Book.Prefix = s.prefix
	if saved.Broker == "" {
		return account{Account: saved}, nil
	}
	config := s.options.Brokers
	site, err := siteOf(saved.Broker, saved.Real)
	if config.Site = site; err != nil {
		return account{}, err
	}
	return account{Account: saved, link: &link{Broker: site.Connect(config), site: site, turn: make(chan struct{}, 1)}}, nil
}

func (s *Service) newPaper(name string, cash decimal.Decimal) journal.Update {
	book, now := &engine.Book{Costs: engine.DefaultCosts}, s.options.Now()
	book.Deposit(cash, now)
	return journal.Update{Account: journal.Account{Name: name, Limits: engine.DefaultLimits(false), Book: book, Plotted: now}, Changes: book.Drain(), Plot: []Point{journal.PointOf(book, now)}}
}

// AccountArgs describe a new account.
type AccountArgs struct {
	Name   string `json:"name"`
	Cash   string `json:"cash,omitempty" jsonschema:"dollars to start a paper account with; 100000 if empty"`
	Broker string `json:"broker,omitempty" enum:"alpaca binance" jsonschema:"omit for Wick's own paper trading"`
	Real   bool   `json:"real_money,omitempty" jsonschema:"use the broker's live host instead of its test host"`
}

var accountName = regexp.MustCompile(`^[\pL\d][\pL\d _-]{0,39}$`)

func (s *Service) accountFrom(args AccountArgs) (journal.Update, error) {
	name := strings.TrimSpace(args.Name)
	cash, err := parseAmount("cash", args.Cash)
	switch {
	case err != nil:
		return journal.Update{}, err
	case !accountName.MatchString(name):
		return journal.Update{}, errors.New("an account's name takes up to 40 letters, digits, spaces, - and _")
	case args.Broker != "" && args.Cash != "":
		return journal.Update{}, errors.New("a broker's account has the cash that the broker reports; leave cash out")
	case args.Broker != "":
		site, err := siteOf(args.Broker, args.Real)
		book := &engine.Book{Remote: true, Costs: engine.Costs{Fee: site.Fee, Slippage: engine.DefaultCosts.Slippage}}
		return journal.Update{Account: journal.Account{Name: name, Broker: site.Broker, Real: site.Real, Limits: engine.DefaultLimits(site.Real), Book: book}}, err
	case args.Real:
		return journal.Update{}, errors.New("real money needs a broker; name one")
	case args.Cash == "":
		cash = startingCash
	case !cash.IsPositive():
		return journal.Update{}, errors.New("cash must be above zero")
	}
	return s.newPaper(name, cash), nil
}

// newAccount adds an account, and leaves the active one alone.
func (s *Service) newAccount(args AccountArgs) error {
	update, err := s.accountFrom(args)
	if err != nil {
		return err
	}
	added, err := s.connect(update.Account)
	if err != nil {
		return err
	}
	return s.change(func(d *draft) error {
		if _, err := d.index(added.Name); err == nil {
			return fmt.Errorf("there is already an account named %s; choose another name", added.Name)
		}
		for _, other := range d.accounts {
			if added.link != nil && other.Broker == added.Broker && other.Real == added.Real {
				return fmt.Errorf("%s already uses the keys for %s; switch to that account", other.Name, added.link.site.Title)
			}
		}
		d.accounts, d.updates = append(d.accounts, added), append(d.updates, update)
		return nil
	})
}

// RealMoneyPhrase is what the trader types to switch to real money.
const RealMoneyPhrase = "real money"

// SwitchArgs choose the active account.
type SwitchArgs struct {
	Name    string `json:"name"`
	Confirm string `json:"confirm,omitempty" jsonschema:"the words real money, for an account that holds it"`
}

func (s *Service) switchAccount(ctx context.Context, args SwitchArgs) (string, error) {
	a, err := s.account(args.Name)
	if err != nil {
		return "", err
	}
	if a.Real && !strings.EqualFold(strings.TrimSpace(args.Confirm), RealMoneyPhrase) {
		return "", fmt.Errorf(`%s trades real money; to switch to it, add confirm="%s"`, a.Name, RealMoneyPhrase)
	}
	// With positions at stake the switch goes ahead, so that the trader can still see and close them.
	if a.link != nil {
		if err := s.reconcile(ctx, a.Name, nil); err != nil && len(a.Book.Quotes) == 0 {
			return "", err
		}
	}
	return a.Name, s.change(func(d *draft) error {
		d.Active = a.Name
		return nil
	})
}

func (s *Service) deposit(name string, amount decimal.Decimal) error {
	_, err := s.update(name, func(a *account) error {
		switch {
		case a.link != nil:
			return fmt.Errorf("%s is at %s; move money there, and Wick will see it", a.Name, a.link.site.Title)
		case amount.IsZero():
			return errors.New("the amount is zero; give dollars to pay in, or a negative figure to take out")
		case amount.IsNegative() && amount.Neg().GreaterThan(a.Book.Available()):
			return fmt.Errorf("only %s is free to take out; close a position or cancel an order first", engine.Dollars(a.Book.Available()))
		}
		a.Book.Deposit(amount, s.options.Now())
		return nil
	})
	return err
}

// halt stops agents from opening positions on any account, withdraws their cards and cancels their entries.
func (s *Service) halt(ctx context.Context) (cancelled int, err error) {
	var atBrokers []string
	var withdrawn []Card
	err = s.change(func(d *draft) error {
		d.Halted = true
		for _, a := range d.accounts {
			changes, err := s.edit(d, a.Name, func(a *account) error {
				cancelled += a.Book.CancelAgentEntries()
				return nil
			})
			if err != nil {
				return err
			}
			if a.link != nil && !changes.Empty() {
				atBrokers = append(atBrokers, a.Name)
			}
		}
		for i, card := range d.cards {
			if card.State == Pending && card.Origin.Agent != "" {
				d.cards[i].State, d.cards[i].Outcome = Withdrawn, "the trader halted all agents"
				withdrawn = append(withdrawn, card)
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	for _, card := range withdrawn {
		card.finish()
	}
	for _, name := range atBrokers {
		if failure := s.sync(ctx, name); failure != nil {
			err = fmt.Errorf("agents are halted, but %s has not confirmed its cancellations (%w); Wick keeps asking", name, failure)
		}
	}
	return cancelled, err
}

func (s *Service) resume() error {
	return s.change(func(d *draft) error {
		d.Halted = false
		return nil
	})
}
