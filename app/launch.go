package app

import (
	"context"
	"path/filepath"
	"reflect"

	"wick/agent"
	"wick/internal/market/pricefile"
	"wick/internal/owner"
)

// Launch is what the window is asked to open. All of it may be empty.
type Launch struct {
	Sources  []string
	Interval string
	Files    pricefile.Options `json:"-"`
}

var showWindow = NewRequest("show", func(_ context.Context, d *Desk, _ owner.Caller, launch Launch) (shown bool, err error) {
	if d.attended {
		d.relaunch.Store(&launch)
		d.changed.raise()
	}
	return d.attended, nil
})

// OwnWindow takes the folder for a window, waiting for any command that has it.
// If a window has it, that one is given the launch instead, and owned is false.
func (d *Desk) OwnWindow(ctx context.Context, launch Launch, say func(string)) (owned bool, err error) {
	return d.ownOr(ctx, agent.SessionOptions{Attended: true}, say, func() error {
		err := d.makePortable(ctx, &launch)
		var shown bool
		if err == nil {
			shown, err = showWindow.hand(ctx, d, owner.Caller{}, launch)
		}
		if err == nil && !shown {
			return owner.ErrAbsent
		}
		return err
	})
}

// makePortable lets another process open a launch's files. It has another working folder, and not the flags that say how to read them.
func (d *Desk) makePortable(ctx context.Context, launch *Launch) (err error) {
	if len(launch.Sources) == 0 || !IsFile(launch.Sources[0]) {
		return nil
	}
	if !reflect.ValueOf(launch.Files).IsZero() {
		instrument, _, err := d.ResolveSources(ctx, launch.Sources, launch.Files)
		launch.Sources = []string{string(instrument.Symbol)}
		return err
	}
	for i := 0; i < len(launch.Sources) && err == nil; i++ {
		launch.Sources[i], err = filepath.Abs(launch.Sources[i])
	}
	return err
}

// Relaunched returns, once, what a second start of the window asked for, or nil. It never blocks.
func (d *Desk) Relaunched() *Launch { return d.relaunch.Swap(nil) }
