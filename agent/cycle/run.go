package cycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"wick/agent"
	"wick/internal/crash"
	"wick/internal/excerpt"
	"wick/internal/trading"
)

// MaxFailures is how many runs may fail in a row before the cycle is paused.
const MaxFailures = 3

// Attendant is whoever started a run by hand. Its functions may be nil.
type Attendant struct {
	// Say is told each line of the run's log, and Confirm is asked about what needs approval.
	Say     func(Entry)
	Confirm func(ctx context.Context, question string) bool
}

// run is one waking of a cycle.
type run struct {
	*Service
	definition Definition
	event      Event
	attendant  Attendant
	receipt    Receipt
	job        *agent.Job
	// placed holds the ids of its orders.
	placed []string
	// proposed means that the trader has been asked to review its rebalance.
	proposed bool
}

// Fire starts a cycle's run for an event, unless the event has had one. It returns once the event is on record.
func (s *Service) Fire(name string, event Event) {
	_, err := s.start(context.Background(), name, event, Attendant{})
	s.report(err)
}

// Once runs a cycle now, even a paused one, and returns its receipt when it has ended.
func (s *Service) Once(ctx context.Context, name string, attendant Attendant) (*Receipt, error) {
	s.Reload(ctx)
	return s.Run(ctx, name, Event{Key: "by hand " + trading.NewID(), Reason: "it was started by hand"}, attendant)
}

// Run is Fire, but waits for the run and returns its receipt.
func (s *Service) Run(ctx context.Context, name string, event Event, attendant Attendant) (*Receipt, error) {
	done, err := s.start(ctx, name, event, attendant)
	if done == nil {
		return nil, cmp.Or(err, errors.New("that event has had its run"))
	}
	return s.Journal.Receipt(<-done)
}

// start gives the run's number on done when it has ended.
func (s *Service) start(caller context.Context, name string, event Event, attendant Attendant) (done chan int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, err := s.find(name)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(m.Err, m.trouble, s.life.Err()); err != nil {
		return nil, err
	}
	r := &run{Service: s, definition: m.Definition, event: event, attendant: attendant}
	r.receipt = Receipt{Cycle: m.Name, At: s.now().UTC(), Interval: m.Interval, Source: m.Source}
	if r.receipt.Run, err = s.Journal.claim(m.Name, event.Key); err != nil || r.receipt.Run == 0 {
		return nil, err
	}
	done = make(chan int64, 1)
	if m.busy[event.Symbol] {
		r.event.Skip = cmp.Or(event.Skip, "the run before has not ended")
	}
	if r.event.Skip != "" {
		r.finish(Skip, r.event.Skip+" ("+event.Reason+")")
		done <- r.receipt.Run
		return done, nil
	}
	m.busy[event.Symbol] = true
	s.background(func(ctx context.Context) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		defer context.AfterFunc(caller, stop)()
		// Events on other symbols wait their turn, since bars close together.
		m.turn <- struct{}{}
		_ = s.change(name, func(*member) {}) // shows it as working
		r.perform(ctx)
		s.mu.Lock()
		<-m.turn
		delete(m.busy, event.Symbol)
		s.publish()
		s.mu.Unlock()
		done <- r.receipt.Run
	})
	return done, nil
}

func (r *run) note(kind Kind, text string, usd decimal.Decimal) {
	entry := Entry{Cycle: r.receipt.Cycle, Run: r.receipt.Run, At: r.now(), Kind: kind, Text: text, USD: usd}
	if r.log(entry); r.attendant.Say != nil {
		r.attendant.Say(entry)
	}
}

func (r *run) save(ended bool) {
	if r.job != nil {
		r.receipt.Record = r.job.Record
	}
	r.report(r.Journal.saveReceipt(&r.receipt, ended))
}

func (r *run) finish(kind Kind, text string) {
	r.receipt.Ended, r.receipt.Outcome = kind, text
	r.save(true)
	r.note(kind, text, decimal.Zero)
}

// skipped is an error that ends a run without counting against the cycle.
type skipped struct{ error }

func (r *run) perform(ctx context.Context) {
	r.note(Woke, r.event.Reason, decimal.Zero)
	answer, err := r.work(ctx)
	r.logFills(ctx)
	_, isSkip := errors.AsType[skipped](err)
	switch name := r.definition.Name; {
	case err == nil:
		r.finish(Answer, answer)
		_ = r.change(name, func(m *member) { m.Failures = 0 }) // the cycle may have been deleted meanwhile
		if r.definition.Notify && !r.proposed {
			r.notify(Notice{Text: fmt.Sprintf("The cycle %s says: %s", name, opening(answer)), Run: r.receipt.Run})
		}
	case r.Halted():
		r.finish(Skip, ErrHalted.Error())
	case ctx.Err() != nil:
		r.finish(Skip, "it was stopped, and is not repeated")
	case isSkip:
		r.finish(Skip, err.Error())
	default:
		r.finish(Failure, err.Error())
		var tooMany bool
		_ = r.change(name, func(m *member) { // likewise
			m.Failures++
			tooMany = m.Failures >= MaxFailures && m.Paused == ""
		})
		if why := fmt.Sprintf("%d runs in a row failed, the last because %v", MaxFailures, err); tooMany {
			r.report(r.Pause(name, why))
			r.warn("The cycle %s is paused: %s", name, why)
		}
	}
}

// Plain returns an answer on one line, without the commonest Markdown.
func Plain(answer string) string {
	return strings.Join(strings.Fields(markup.ReplaceAllString(answer, "")), " ")
}

var markup = regexp.MustCompile("(?m)^#+ |\\*\\*|`")

// opening returns as much of an answer as suits a notice.
func opening(answer string) string { return excerpt.Clip(Plain(answer), 140) }

func (r *run) work(ctx context.Context) (answer string, err error) {
	defer crash.Recover("this", &err)
	if r.Halted() {
		return "", ErrHalted
	}
	if err := cmp.Or(ctx.Err(), r.definition.CheckSecrets(ctx, r.Secret)); err != nil {
		return "", err
	}
	if r.job, err = r.newJob(ctx); err != nil {
		return "", err
	}
	if r.definition.Rebalance != nil {
		return r.rebalance(ctx)
	}
	return r.ask(ctx, r.definition.Instruction, r.briefing())
}

func (r *run) briefing() string {
	return fmt.Sprintf("(This is an unattended run, so nobody can answer a question. You were woken because %s. Symbols: %s.)",
		r.event.Reason, strings.Join(r.definition.Symbols, ", "))
}

// ask returns the model's last words.
func (r *run) ask(ctx context.Context, message, data string) (string, error) {
	turn, err := r.job.Ask(ctx, message, data)
	if err != nil {
		return "", err
	}
	if turn.State == agent.Done {
		return strings.TrimSpace(turn.Rounds[len(turn.Rounds)-1].Text), nil
	}
	if all := r.job.Record.Exchanges; len(all) > 0 && (all[len(all)-1].Unsent || all[len(all)-1].Capped) {
		return "", skipped{errors.New(turn.Error)}
	}
	return "", cmp.Or(ctx.Err(), errors.New(turn.Error))
}
