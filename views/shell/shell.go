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
