package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"wick/internal/scope"
	"wick/internal/store"
	"wick/tools"
)

// Session owns the open chat. Chat, Stop and Decide never block; the other methods may, so keep them off the UI thread.
type Session struct {
	assistant *Assistant
	store     *store.Store
	options   SessionOptions
	chat      atomic.Pointer[Chat]
	// operating orders the calls that start, end or replace a turn; changing orders updates of the chat; saving orders writes.
	operating, changing, saving sync.Mutex
	stop                        atomic.Pointer[context.CancelFunc]
	decision                    atomic.Pointer[chan bool]
	answering, titling          sync.WaitGroup
	life                        context.Context
	end                         context.CancelFunc
	unattended                  bool
}

// SessionOptions adapt a session to the window or the command line.
type SessionOptions struct {
	// OnChange is called after each change of the chat, and OnError when saving fails. Neither may block.
	OnChange func()
	OnError  func(error)
	// Attended means that Decide answers approvals and new chats get a title from the cheap model.
	Attended bool
	// Approve, if set, answers approvals instead.
	Approve func(ctx context.Context, tool tools.Tool, arguments string) bool
}

// NewSession starts on an empty chat.
func NewSession(assistant *Assistant, db *store.Store, options SessionOptions) *Session {
	s := newSession(assistant, db, options)
	assistant.Commands.OnUndo(s.markUndone)
	return s
}

// Beside starts a chat for the command line, which leaves the open one alone.
func (s *Session) Beside(approve func(ctx context.Context, tool tools.Tool, arguments string) bool) *Session {
	return newSession(s.assistant, s.store, SessionOptions{OnChange: func() {}, OnError: s.options.OnError, Approve: approve})
}

// Unattended starts a chat that nobody is watching. Its orders wait on approval cards, and any other call that needs approval is denied.
func (s *Session) Unattended() *Session {
	beside := s.Beside(func(context.Context, tools.Tool, string) bool { return false })
	beside.unattended = true
	return beside
}

func newSession(assistant *Assistant, db *store.Store, options SessionOptions) *Session {
	s := &Session{assistant: assistant, store: db, options: options}
	s.life, s.end = context.WithCancel(context.Background())
	s.chat.Store(&Chat{ID: rand.Text()})
	return s
}

// Chat returns the open chat.
func (s *Session) Chat() *Chat { return s.chat.Load() }

func (s *Session) update(change func(*Chat)) {
	s.changing.Lock()
	next := *s.Chat()
	change(&next)
	s.chat.Store(&next)
	s.changing.Unlock()
	s.options.OnChange()
}

var errBusy = errors.New("an answer is still being written; wait for it, or press Stop")

// Send starts to answer a draft, and returns once the message is in the chat.
// After an error nothing was sent, so the caller should keep the draft.
func (s *Session) Send(ctx context.Context, sc *scope.Scope, draft Draft) error {
	draft.Agent = cmp.Or(draft.Agent, s.Chat().Agent)
	turn, err := s.assistant.Prepare(ctx, sc, draft)
	if err != nil {
		return err
	}
	s.operating.Lock()
	defer s.operating.Unlock()
	if s.Chat().Busy() {
		return errBusy
	}
	s.start(*sc, turn, len(s.Chat().Turns), draft.Cheap)
	return nil
}

// Retry takes up the last turn where it failed or was stopped. Tools that already ran do not run again.
func (s *Session) Retry(sc *scope.Scope) error {
	s.operating.Lock()
	defer s.operating.Unlock()
	turns := s.Chat().Turns
	if len(turns) == 0 || turns[len(turns)-1].State == Done || s.Chat().Busy() {
		return errors.New("only the last message can be retried, after it failed or was stopped")
	}
	turn := turns[len(turns)-1].clone()
	turn.State, turn.Error, turn.NeedsSettings = Running, "", false
	turn.Rounds = slices.DeleteFunc(turn.Rounds, func(round Round) bool { return len(round.Calls) == 0 })
	// The turn keeps its own scope, whatever the trader has opened since.
	own, reached := *sc, cmp.Or(turn.Reached, Subject{turn.Symbol, turn.Interval})
	own.Chart, own.Symbol, own.Interval = turn.Chart, reached.Symbol, reached.Interval
	own.Account = cmp.Or(turn.Account, own.Account)
	s.start(own, turn, len(turns)-1, false)
	return nil
}

func (s *Session) start(sc scope.Scope, turn *Turn, position int, cheap bool) {
	s.answering.Wait()
	ctx, stop := context.WithCancel(s.life)
	s.stop.Store(&stop)
	sc.Chat, sc.Turn = s.Chat().ID, position
	job := &answering{Assistant: s.assistant, chat: *s.Chat(), scope: &sc, cheap: cheap, approve: s.options.Approve, terminal: !s.options.Attended && !s.unattended}
	job.chat.Turns = job.chat.Turns[:position:position]
	show := func() {
		s.update(func(chat *Chat) {
			chat.Turns = append(job.chat.Turns[:position:position], turn.clone())
			chat.Summary, chat.Summarised, chat.Title = job.chat.Summary, job.chat.Summarised, cmp.Or(chat.Title, firstWords(turn.Typed))
		})
	}
	// What a tool did must be on record, with its Undo, even if Wick is killed before the answer ends.
	acted := func() { s.saveTurn(position, nil) }
	job.loop = loop{models: s.assistant.Models, tally: &meter{Cost: turn.Cost}, turn: turn, publish: show, acted: acted}
	if s.options.Attended {
		job.approve = func(ctx context.Context, _ tools.Tool, _ string) bool { return s.awaitDecision(ctx, show) }
	}
	if turn.Agent != "" {
		s.update(func(chat *Chat) { chat.Agent = turn.Agent })
	}
	show()
	s.answering.Go(func() {
		defer stop()
		// The request need not wait for the disk.
		var saved sync.WaitGroup
		saved.Go(func() { s.saveTurn(position, nil) })
		job.answer(ctx)
		saved.Wait()
		show()
		s.saveTurn(position, job.tally.requests)
		if chat := s.Chat(); s.options.Attended && position == 0 && turn.State == Done && turn.Agent != "" {
			s.titling.Go(func() { s.entitle(chat) })
		}
	})
}

func firstWords(text string) string {
	const longest = 40
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > longest {
		letters = append(letters[:longest], '…')
	}
	return string(letters)
}

// entitle asks the cheap model for a title. On any failure the first words stay.
func (s *Session) entitle(chat *Chat) {
	const instruction = "Give this trading conversation a title of at most four words. Reply with the title alone."
	turn := chat.Turns[0]
	if chat.Title != firstWords(turn.Typed) || chat.Title == turn.Typed && len(chat.Title) < 24 {
		return // renamed, or short enough already
	}
	settings := s.assistant.Models.Settings()
	settings.Fallback = false
	models := *s.assistant.Models
	models.Settings = func() Settings { return settings }
	title, err := models.instruct(s.life, &meter{}, instruction, turn.Typed+"\n\n"+firstWords(turn.Answer()), CheckReply)
	if now := s.Chat(); err == nil && now.ID == chat.ID && now.Title == chat.Title {
		s.report(s.Rename(s.life, chat.ID, firstWords(strings.Trim(title, "\"'*#. "))))
	}
}

func (s *Session) awaitDecision(ctx context.Context, show func()) bool {
	decision := make(chan bool, 1)
	s.decision.Store(&decision)
	defer s.decision.Store(nil)
	show()
	select {
	case allowed := <-decision:
		return allowed
	case <-ctx.Done():
		return false
	}
}

// Decide answers the call that is waiting for approval. The first answer wins.
func (s *Session) Decide(allow bool) {
	if decision := s.decision.Swap(nil); decision != nil {
		*decision <- allow
	}
}

// Stop ends the answer that is being written, keeping what has arrived.
func (s *Session) Stop() {
	if stop := s.stop.Load(); stop != nil {
		(*stop)()
	}
}

// Wait returns the last turn once it has ended and been saved.
func (s *Session) Wait() *Turn {
	s.operating.Lock()
	defer s.operating.Unlock()
	s.answering.Wait()
	turns := s.Chat().Turns
	if len(turns) == 0 {
		return nil
	}
	return turns[len(turns)-1]
}

// Close stops any answer and waits until it is saved.
func (s *Session) Close() {
	s.end()
	s.Wait()
	s.titling.Wait()
}

// Pin sets the agent that answers from now on, or with "" goes back to the default.
func (s *Session) Pin(agent string) {
	s.update(func(chat *Chat) { chat.Agent = agent })
	s.report(s.saveChat(s.life))
}

func (s *Session) markUndone(changeID string, undone bool) {
	mine := slices.ContainsFunc(s.Chat().Turns, func(turn *Turn) bool {
		return slices.ContainsFunc(turn.Calls(), func(call Call) bool { return call.Change != nil && call.Change.ID == changeID })
	})
	if !mine {
		return
	}
	s.update(func(chat *Chat) {
		marks := map[string]bool{}
		maps.Copy(marks, chat.Undone)
		marks[changeID], chat.Undone = undone, marks
	})
	s.report(s.saveChat(s.life))
}

func (s *Session) report(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		s.options.OnError(err)
	}
}
