package shell

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"wick/app"
	"wick/internal/command"
	"wick/internal/crash"
)

// Work is something that may block.
type Work[T any] = func(context.Context) (T, error)

// Task is work in the background.
type Task struct {
	Label   string
	Cancel  context.CancelFunc
	started time.Time
	ended   bool
	// reports is set if done is called even after Cancel, and cancelled once that has happened.
	reports, cancelled bool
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
			if task.cancelled = ctx.Err() != nil; !task.cancelled || task.reports {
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

// Queue is Go, but waits for the commands before it, and its result follows theirs.
// It reports even if cancelled, since that may have come too late.
// Work that opens a symbol silently cancels the last such, which would only delay it.
func Queue[T any](s *Shell, label string, work Work[T], done func(T, error), opensSymbol bool) (task *Task) {
	before, finished := s.lastCommand, make(chan struct{})
	s.lastCommand = finished
	task = start(s, label, func(ctx context.Context) (result T, err error) {
		if <-before; ctx.Err() != nil {
			return result, ctx.Err()
		}
		return work(ctx)
	}, func(result T, err error) {
		if task.cancelled && errors.Is(err, context.Canceled) {
			err = cancelledError{}
			s.Say("Cancelled")
		}
		if done(result, err); task.cancelled && err == nil {
			commanded, _ := any(result).(command.Result)
			s.Notify(app.Notice{Text: strings.TrimSpace("It was too late to cancel. " + commanded.Summary)})
		}
	}, finished)
	if task.reports = !opensSymbol; opensSymbol {
		s.opening.Stop()
		s.opening, task.Label = task, "Opening the symbol…"
	}
	return task
}

// cancelledError is context.Canceled in words that a form can show.
type cancelledError struct{}

func (cancelledError) Error() string { return "you cancelled it" }
func (cancelledError) Unwrap() error { return context.Canceled }
