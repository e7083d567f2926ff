// Package trading runs the accounts. It feeds prices to the engine, saves each change
// before anything is shown or sent, talks to brokers, and holds the cards that wait for approval.
//
// Every order, from the ticket, the chart or an agent, is an Action that goes through Service.execute.
package trading

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shopspring/decimal"

	"wick/internal/market"
	"wick/internal/spelling"
	"wick/internal/trading/broker"
	"wick/internal/trading/engine"
	"wick/internal/trading/journal"
)

// DefaultAccount is the built-in paper account.
const DefaultAccount = "Paper"

var startingCash = decimal.NewFromInt(100_000)

// Market is a source of prices.
type Market interface {
	Resolve(ctx context.Context, text string) (market.Instrument, error)
	Ticker(ctx context.Context, instrument market.Instrument) (market.Ticker, error)
	History(ctx context.Context, instrument market.Instrument, interval market.Interval, count int) (market.Series, error)
}

// SplitSource knows of stock splits.
type SplitSource interface {
	// Splits returns those that have taken effect, oldest first, and when that was last confirmed.
	Splits(ctx context.Context, symbol market.Symbol) (splits []engine.Split, asOf time.Time, err error)
}

// Options are what a service runs on. DB, Market and Now are required.
type Options struct {
	DB     *sql.DB
	Market Market
	Now    func() time.Time
	Splits SplitSource
	// Brokers is the configuration of every broker's client, but for its Site.
	Brokers broker.Config
	// Pause is the first wait between lookups of an order that a broker has just been sent. The default is 150 ms.
	Pause time.Duration
	// Attended means that a window shows the cards. Without one, no order goes out with real money.
	Attended bool
	// ReadOnly is for a process that does not own the accounts. It values positions, and fills nothing.
	ReadOnly bool
	// Prefix begins every order's id. It is random unless set, as a replay does to get the same ids each time.
	Prefix string
	// OnChange is called when the snapshot changes, and Notify when something happened unasked. Neither may block.
	OnChange func()
	Notify   func(text string, failure bool)
}

// Service owns the accounts. It is safe for concurrent use. Methods that take a context may block; the others never do.
type Service struct {
	options Options
	journal journal.Journal
	life    context.Context
	end     context.CancelFunc
	wake    chan struct{}
	// prefix makes order ids unique at a broker, even after a backup is restored.
	prefix string

	// mu orders all changes. It is held while saving, and never while on the network.
	mu      sync.Mutex
	current atomic.Pointer[state]

	rates  memo[string, decimal.Decimal]
	splits memo[market.Symbol, knownSplits]
}

// state is everything that the service knows at one moment. A change works on a copy.
type state struct {
	journal.Switches
	accounts []account
	cards    []Card
	snapshot *Snapshot
	revision uint64
}

type account struct {
	journal.Account
	// link is nil for paper.
	link *link
	// looks says when each symbol's price was last asked for, and how that went. It is never changed in place.
	looks map[market.Symbol]look
	// trouble is the last failure to reach the broker.
	trouble string
}

// Open loads the accounts, and makes the paper account if there is none. It touches no network.
func Open(ctx context.Context, options Options) (*Service, error) {
	s := &Service{options: options, journal: journal.Journal{DB: options.DB}, wake: make(chan struct{}, 1), prefix: cmp.Or(options.Prefix, "w"+NewID()[:8]+"-")}
	saved, switches, err := s.journal.Load(ctx)
	if err != nil {
		return nil, err
	}
	s.life, s.end = context.WithCancel(context.Background())
	first := &state{Switches: switches}
	if len(saved) == 0 {
		update := s.newPaper(DefaultAccount, startingCash)
		first.Active, saved = DefaultAccount, []journal.Account{update.Account}
		if !options.ReadOnly {
			err = s.journal.Save(&first.Switches, update)
		}
	}
	for i := 0; i < len(saved) && err == nil; i++ {
		var loaded account
		loaded, err = s.connect(saved[i])
		first.accounts = append(first.accounts, loaded)
	}
	if err != nil {
		s.end()
		return nil, err
	}
	first.snapshot = s.snapshotOf(first, first.Active, 1)
	s.current.Store(first)
	return s, nil
}

// NewID returns an id for an intent. A ticket takes one when it opens, so that a second click places nothing.
func NewID() string { return strings.ToLower(rand.Text()) }

// Close stops the service, once any save has finished. An order that is on its way is looked up at the next start.
func (s *Service) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end()
}

var (
	errClosed   = errors.New("the accounts have been closed; start Wick again")
	errReadOnly = errors.New("another Wick owns the accounts; make the change there, or close it")
)

// index finds an account by name. An empty name is the active account's.
func (st *state) index(name string) (int, error) {
	if name == "" {
		name = st.Active
	}
	var names []string
	for i, a := range st.accounts {
		if names = append(names, a.Name); spelling.Key(a.Name) == spelling.Key(name) {
			return i, nil
		}
	}
	return 0, spelling.Unknown("account", name, names)
}

// account returns an account as it now stands. Its book must not be changed.
func (s *Service) account(name string) (account, error) {
	st := s.current.Load()
	i, err := st.index(name)
	return st.accounts[i], err
}

// draft is a change in the making.
type draft struct {
	state
	updates []journal.Update
	// quiet is set when nothing that is shown has changed.
	quiet bool
}

// change applies edit whole or not at all: first on disk, then for readers.
func (s *Service) change(edit func(*draft) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return errClosed
	}
	before := s.current.Load()
	d := &draft{state: *before}
	d.accounts, d.cards = slices.Clone(d.accounts), slices.Clone(d.cards)
	if err := edit(d); err != nil {
		return err
	}
	var switches *journal.Switches
	if d.Switches != before.Switches {
		switches = &d.Switches
	}
	if switches != nil || len(d.updates) > 0 {
		if s.options.ReadOnly {
			return errReadOnly
		}
		if err := s.journal.Save(switches, d.updates...); err != nil {
			return err
		}
		d.revision++
	}
	if !d.quiet {
		d.snapshot = s.snapshotOf(&d.state, d.Active, before.snapshot.Version+1)
	}
	s.current.Store(new(d.state))
	if len(d.updates) > 0 {
		s.stir()
	}
	if !d.quiet && s.options.OnChange != nil {
		s.options.OnChange()
	}
	return nil
}

// plotPeriod is how often the equity of open positions is recorded.
const plotPeriod = 15 * time.Minute

// edit changes a copy of one account, and marks it to be saved if its orders, ledger or settings have changed.
func (s *Service) edit(d *draft, name string, change func(*account) error) (engine.Changes, error) {
	i, err := d.index(name)
	if err != nil {
		return engine.Changes{}, err
	}
	old := d.accounts[i]
	a := &d.accounts[i]
	a.Book = old.Book.Clone()
	if err := change(a); err != nil {
		return engine.Changes{}, err
	}
	a.Book.Forget()
	update, now := journal.Update{Changes: a.Book.Drain()}, s.options.Now()
	plot := len(update.Events) > 0 || len(a.Book.Positions) > 0 && now.Sub(a.Plotted) >= plotPeriod && !a.Book.Equity().Equal(old.Book.Equity())
	// Once the day's opening profit is saved, a restart cannot reset the daily loss.
	newDay := len(a.Book.Positions) > 0 && !a.Book.Today.Equal(old.Book.Today)
	if s.options.ReadOnly {
		plot, newDay = false, false
	}
	if plot {
		// An account that held only cash was flat until now.
		if len(old.Book.Positions) == 0 && len(a.Book.Positions) > 0 && now.Sub(a.Plotted) >= time.Minute {
			update.Plot = []Point{journal.PointOf(old.Book, now)}
		}
		update.Plot, a.Plotted = append(update.Plot, journal.PointOf(a.Book, now)), now
	}
	reset := a.Limits != old.Limits || a.Book.Costs != old.Book.Costs || !a.Disputed.Equal(old.Disputed)
	if update.Account = a.Account; plot || newDay || reset || !update.Empty() {
		d.updates = append(d.updates, update)
	}
	return update.Changes, nil
}

// update is change for one account. It reports what happened to its book.
func (s *Service) update(name string, change func(*account) error) (changes engine.Changes, err error) {
	err = s.change(func(d *draft) (err error) {
		before := d.snapshot
		changes, err = s.edit(d, name, change)
		d.quiet = err == nil && len(d.updates) == 0 && before.looksLike(s.snapshotOf(&d.state, d.Active, 0))
		return err
	})
	return changes, err
}

// stir has the watcher look again at what needs watching.
func (s *Service) stir() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
