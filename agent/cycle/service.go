package cycle

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"wick/agent"
	"wick/internal/alerts"
	"wick/internal/market"
	"wick/internal/market/feed"
	"wick/internal/scope"
	"wick/tools"
)

// Options are what cycles run on. Those down to Halted are required.
type Options struct {
	Journal   Journal
	Assistant *agent.Assistant
	// Scope returns a new scope, whose clock and data every run uses.
	Scope func() *scope.Scope
	// Definitions reads the cycles.
	Definitions func() []Definition
	Halted      func() bool

	// Secret fails if a secret cannot be had.
	Secret func(ctx context.Context, name string) error
	// Feed and Alerts are watched for the triggers. Without them only Fire and the schedule wake a cycle.
	Feed   *feed.Feed
	Alerts *alerts.Service
	// Withheld turns more tools off, and Tape answers in place of the model.
	Withheld func(tools.Tool) bool
	Tape     *agent.Tape
	// OnChange is called when the snapshot changes, OnEntry for each line of the log, and Notify for what the trader should see. None may block.
	OnChange func()
	OnEntry  func(Entry)
	Notify   func(Notice)
}

// Notice is something that the trader should see. Run, unless it is 0, has an answer to read or, with Proposes, a rebalance to review.
type Notice struct {
	Text              string
	Failure, Proposes bool
	Run               int64
}

// Service owns the cycles. It is safe for concurrent use. Snapshot and Stop never wait for the disk; the other methods may block.
type Service struct {
	Options
	life              context.Context
	end               context.CancelFunc
	wake              chan struct{}
	working, watching sync.WaitGroup
	// stoppable is replaced at each Stop.
	stoppable atomic.Pointer[stoppable]
	snapshot  atomic.Pointer[Snapshot]
	logged    atomic.Uint64
	pruned    atomic.Int64

	// reloading orders the reads of the folder, and mu guards the members and their saved states.
	reloading, mu sync.Mutex
	members       []*member
	started       bool
	fills
}

type stoppable struct {
	context.Context
	stop context.CancelFunc
}

// member is a cycle and how it stands.
type member struct {
	Definition
	state
	// trouble is why a sound file cannot run now, such as a missing secret.
	trouble error
	// unwatched is why the market cannot be watched for it yet.
	unwatched error
	// silent is why its alert cannot fire, or "".
	silent string
	// doubt is why a symbol could not be looked up at lookedUp, or "".
	doubt    string
	lookedUp time.Time
	unwatch  context.CancelFunc
	// turn is held by the run, or the rebalance, that is under way. Busy has the symbols whose events run or wait for it.
	turn chan struct{}
	busy map[market.Symbol]bool
}

// New returns a service that has read nothing yet.
func New(options Options) *Service {
	s := &Service{Options: options, wake: make(chan struct{}, 1)}
	s.life, s.end = context.WithCancel(context.Background())
	s.snapshot.Store(&Snapshot{})
	s.Stop()
	if s.Alerts != nil {
		context.AfterFunc(s.life, s.Alerts.Subscribe(func(report alerts.Report) { go s.alerted(report) }))
	}
	return s
}

// Stop ends the runs that are under way. Later events start new ones.
func (s *Service) Stop() {
	ctx, stop := context.WithCancel(s.life)
	if old := s.stoppable.Swap(&stoppable{ctx, stop}); old != nil {
		old.stop()
	}
}

// Halt is Stop, and also drops the rebalances that wait. It may block.
func (s *Service) Halt() {
	s.Stop()
	for _, status := range s.Snapshot().Cycles {
		if status.Proposal != nil {
			s.report(s.drop(status.Name, status.Proposal.Run, Skip, haltedRebalance))
		}
	}
}

// Close stops everything, and waits until that is on record.
func (s *Service) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.working.Wait()
}

// Wait returns once no run is under way. Nothing may start one meanwhile.
func (s *Service) Wait() { s.working.Wait() }

// tickPeriod is how often the clock and the folder are looked at. A timer set for the next run would overrun a sleep.
const tickPeriod = 10 * time.Second

// Follow runs the cycles until ctx ends. With no cycles it sleeps until one is saved.
func (s *Service) Follow(ctx context.Context) {
	defer s.watching.Wait()
	for ctx.Err() == nil {
		s.Tick(ctx)
		var again <-chan time.Time
		if len(s.Snapshot().Cycles) > 0 {
			again = time.After(time.Until(time.Now().Truncate(tickPeriod).Add(tickPeriod)))
		}
		select {
		case <-again:
		case <-s.wake:
		case <-ctx.Done():
		}
	}
}

// Wake has Follow read the folder now. It never blocks.
func (s *Service) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// lateness is how long after its time a scheduled run still starts.
const lateness = time.Hour

// Tick reads the folder, starts what is scheduled, and carries on with what waits.
func (s *Service) Tick(ctx context.Context) {
	s.Reload(ctx)
	for _, status := range s.Snapshot().Cycles {
		s.keepWatch(ctx, status.Name)
		if sc := s.Scope(); status.Active() {
			now := sc.Now()
			sc.Now = func() time.Time { return now }
			if event, due := status.Due(ctx, sc, status.since, lateness); due && ctx.Err() == nil {
				s.Fire(status.Name, event)
				s.report(s.change(status.Name, func(m *member) { m.Since = now }))
			} else if status.Trigger.Schedule != "" && status.since.Sub(now) > time.Minute {
				// A time that has had its run gets no other, so going back repeats nothing.
				s.log(Entry{Cycle: status.Name, Kind: Skip, Text: "the clock was set back by " + market.Age(status.since.Sub(now)) + "; the schedule goes on from now"})
				s.report(s.change(status.Name, func(m *member) { m.Since = now }))
			}
		}
	}
	s.Settle(ctx)
	s.LookUp(ctx)
	s.prune()
}

// Settle logs new fills, and carries on with approved rebalances.
func (s *Service) Settle(ctx context.Context) {
	s.logFills(ctx)
	for _, status := range s.Snapshot().Cycles {
		if status.Proposal != nil {
			s.tend(status)
		}
	}
}

// background runs work that Stop ends and Close waits for. The caller holds mu.
func (s *Service) background(work func(context.Context)) {
	if ctx := s.stoppable.Load(); s.life.Err() == nil {
		s.working.Go(func() { work(ctx) })
	}
}

func (s *Service) now() time.Time { return s.Scope().Now() }

func (s *Service) log(entry Entry) { s.logOnce(entry, "") }

func (s *Service) logOnce(entry Entry, trade string) {
	if entry.At.IsZero() {
		entry.At = s.now()
	}
	added, err := s.Journal.add(entry, trade)
	if s.report(err); !added {
		return
	}
	if s.logged.Add(1); s.OnEntry != nil {
		s.OnEntry(entry)
	}
	s.changed()
}

// Logged rises with each line of the log. It never blocks.
func (s *Service) Logged() uint64 { return s.logged.Load() }

func (s *Service) changed() {
	if s.OnChange != nil {
		s.OnChange()
	}
}

func (s *Service) notify(notice Notice) {
	if s.Notify != nil {
		s.Notify(notice)
	}
}

func (s *Service) warn(format string, args ...any) {
	s.notify(Notice{Text: fmt.Sprintf(format, args...), Failure: true})
}

func (s *Service) report(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		slog.Error("cycles", "error", err)
		s.warn("%v", err)
	}
}
