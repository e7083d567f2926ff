// Package shell is what every view shares: the desk, the window, and the one crossing between the UI thread and everything that blocks.
package shell

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"wick/app"
	"wick/charts"
	"wick/internal/command"
	"wick/internal/crash"
	"wick/internal/trading/backtest"
	"wick/views/kit"
)

// Shell's methods are for the UI thread, except Do.
type Shell struct {
	*app.Desk
	Window fyne.Window
	// Selection is the text that the trader last selected.
	Selection string
	// Highlight is the place of the chip or figure under the pointer.
	Highlight charts.Place
	// Backtest is the result whose trades the chart shows, or nil.
	Backtest *backtest.Result
	Drafts   Drafts

	dispatch func(func())
	life     context.Context
	end      context.CancelFunc
	working  sync.WaitGroup
	syncers  []*func()
	tasks    []*Task
	running  int
	// lastCommand closes when the commands queued so far have run.
	lastCommand chan struct{}
	opening     *Task
	said        string
	saidAt      time.Time
}

// New returns a shell. Dispatch runs a function on the UI thread, for as long as there is one.
func New(desk *app.Desk, window fyne.Window, dispatch func(func())) *Shell {
	s := &Shell{Desk: desk, Window: window, Drafts: Drafts{}, dispatch: dispatch, lastCommand: make(chan struct{})}
	s.life, s.end = context.WithCancel(context.Background())
	close(s.lastCommand)
	return s
}

// Do runs a function on the UI thread, unless the window has closed. Any goroutine may call it.
func (s *Shell) Do(work func()) {
	if s.life.Err() == nil {
		s.dispatch(work)
	}
}

// After runs a function on the UI thread once a time has passed.
func (s *Shell) After(wait time.Duration, work func()) { time.AfterFunc(wait, func() { s.Do(work) }) }

// OnSync adds a function that brings a view up to date with the desk. It is called often, so it must be cheap when nothing changed.
func (s *Shell) OnSync(sync func()) (remove func()) {
	s.syncers = append(s.syncers, &sync)
	sync()
	return func() {
		s.syncers = slices.DeleteFunc(slices.Clone(s.syncers), func(other *func()) bool { return other == &sync })
	}
}

// Sync brings every view up to date.
func (s *Shell) Sync() {
	for _, sync := range s.syncers {
		(*sync)()
	}
}

// Start syncs the views whenever the desk changes, and each second for what ages. At most one sync is ever waiting.
func (s *Shell) Start() {
	// Words come faster than they can be read, and each frame repaints the whole window.
	const frame, streamingFrame = 15 * time.Millisecond, 50 * time.Millisecond
	s.working.Go(func() {
		for s.life.Err() == nil {
			synced := make(chan struct{})
			s.Do(func() { s.Sync(); close(synced) })
			pause := time.After(frame)
			if s.Session.Chat().Busy() {
				pause = time.After(streamingFrame)
			}
			select {
			case <-synced:
				<-pause
			case <-s.life.Done():
			}
			select {
			case <-s.Changed():
			case <-time.After(time.Until(time.Now().Truncate(time.Second).Add(time.Second + 2*frame))):
			case <-s.life.Done():
			}
		}
	})
}

// Stop lets queued commands finish, briefly, and then ends all background work.
func (s *Shell) Stop() {
	select {
	case <-s.lastCommand:
	case <-time.After(time.Second):
	}
	s.end()
	s.working.Wait()
}

// Work is something that may block.
type Work[T any] = func(context.Context) (T, error)

// Task is work in the background.
type Task struct {
	Label   string
	Cancel  context.CancelFunc
	started time.Time
	ended   bool
}

// Go runs work off the UI thread, then done on it, unless it was cancelled.
// If it takes long and has a label, the status bar shows it with a Cancel button.
func Go[T any](s *Shell, label string, work Work[T], done func(T, error)) *Task {
	return start(s, label, work, done, make(chan struct{}))
}

// start closes handedBack once done is in the UI thread's queue.
func start[T any](s *Shell, label string, work Work[T], done func(T, error), handedBack chan<- struct{}) *Task {
	ctx, cancel := context.WithCancel(s.life)
	task := &Task{Label: label, Cancel: cancel, started: time.Now()}
	if label != "" {
		s.tasks = append(s.tasks, task)
		s.After(slowTask, s.Sync)
	}
	s.running++
	s.working.Go(func() {
		defer close(handedBack)
		result, err := guarded(ctx, work)
		s.Do(func() {
			task.ended = true
			s.running--
			s.tasks = slices.DeleteFunc(s.tasks, func(other *Task) bool { return other == task })
			if ctx.Err() == nil {
				done(result, err)
			}
			cancel()
			s.Sync()
		})
	})
	return task
}

func guarded[T any](ctx context.Context, work Work[T]) (result T, err error) {
	defer crash.Recover("that", &err)
	return work(ctx)
}

// Stop cancels a task. It may be nil.
func (t *Task) Stop() {
	if t != nil {
		t.Cancel()
	}
}

// Running reports whether a task, which may be nil, has yet to end.
func (t *Task) Running() bool { return t != nil && !t.ended }

const slowTask = 80 * time.Millisecond

// Idle reports whether no labelled task, such as a command, is under way.
func (s *Shell) Idle() bool { return len(s.tasks) == 0 }

// Settled reports whether no task at all is under way.
func (s *Shell) Settled() bool { return s.running == 0 }

// SlowTask returns the oldest task that is taking long, or nil.
func (s *Shell) SlowTask() *Task {
	if len(s.tasks) > 0 && time.Since(s.tasks[0].started) >= slowTask {
		return s.tasks[0]
	}
	return nil
}

// Try runs work that has no result, and shows its failure as a notice.
func (s *Shell) Try(label string, work func(context.Context) error) {
	Go(s, label, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }, func(_ struct{}, err error) { s.Fail(err) })
}

// Fail shows an error as a notice. A nil or cancelled one shows nothing.
func (s *Shell) Fail(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		s.Notify(app.Notice{Text: err.Error(), Failure: true, Passing: true})
	}
}

// Say shows a short confirmation in the status bar.
func (s *Shell) Say(text string) { s.said, s.saidAt = text, time.Now() }

// Said returns the confirmation that is showing, or "".
func (s *Shell) Said() string {
	if time.Since(s.saidAt) > 4*time.Second {
		return ""
	}
	return s.said
}

// Copy puts text on the clipboard.
func (s *Shell) Copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	s.Say("Copied")
	s.Sync()
}

// Canvas returns the window's canvas.
func (s *Shell) Canvas() fyne.Canvas { return s.Window.Canvas() }

// Sheet opens a sheet over the window.
func (s *Shell) Sheet(title string, width, height float32, content fyne.CanvasObject) *kit.Sheet {
	return kit.ShowSheet(s.Canvas(), title, width, height, content)
}

// Args are a command's arguments by name.
type Args = map[string]any

// Run runs a command on the active chart, and reports how it went.
func (s *Shell) Run(id string, args any) {
	s.RunOn(s.Workspace.Snapshot().Active, command.With(id, args), s.Report)
}

// Action returns a function that runs a command.
func (s *Shell) Action(id string, args any) func() { return func() { s.Run(id, args) } }

// Report shows a command's summary in the status bar, or its failure as a notice.
func (s *Shell) Report(result command.Result, err error) {
	if s.Fail(err); err != nil || result.Group != "" {
		return
	}
	s.Say(result.Summary)
	if notice := s.Notice(); notice != nil && notice.Passing {
		s.Dismiss(notice)
	}
}

// RunOn queues a command for a chart. Commands run in the order given, off the UI thread.
func (s *Shell) RunOn(slot int, call command.Call, done func(command.Result, error)) {
	Queue(s, "Working…", func(ctx context.Context) (command.Result, error) {
		return s.Commands.Run(ctx, s.ScopeOf(slot), call)
	}, done, call.ID == "set_symbol")
}

// Queue is Go, but waits for the commands before it, and its result follows theirs.
// Work that opens a symbol cancels the last such, which would only delay it.
func Queue[T any](s *Shell, label string, work Work[T], done func(T, error), opensSymbol bool) *Task {
	before, finished := s.lastCommand, make(chan struct{})
	s.lastCommand = finished
	task := start(s, label, func(ctx context.Context) (result T, err error) {
		if <-before; ctx.Err() != nil {
			return result, ctx.Err()
		}
		return work(ctx)
	}, done, finished)
	if opensSymbol {
		s.opening.Stop()
		s.opening, task.Label = task, "Opening the symbol…"
	}
	return task
}
