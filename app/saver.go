package app

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
)

// saver writes the workspace and the window's own state behind their changes.
type saver struct {
	unsaved       signal
	stop, stopped chan struct{}
	pending       sync.Map // document name to its JSON, as a string
	saving        sync.Mutex
	savedVersion  uint64
	chatFailure   atomic.Pointer[error]
}

func (d *Desk) startSaver() {
	d.stop, d.stopped, d.savedVersion = make(chan struct{}), make(chan struct{}), d.Workspace.Snapshot().Version
	go func() {
		defer close(d.stopped)
		for {
			select {
			case <-d.unsaved:
				if err := d.save(); err != nil {
					d.Notify(Notice{Text: err.Error(), Failure: true})
				}
			case <-d.stop:
				return
			}
		}
	}()
}

// save leaves what it could not write pending, so that the next change tries again.
func (d *Desk) save() (err error) {
	d.saving.Lock()
	defer d.saving.Unlock()
	if snapshot := d.Workspace.Snapshot(); snapshot.Version != d.savedVersion {
		if err = d.store.SaveDocument(context.Background(), workspaceDocument, snapshot.Encode()); err == nil {
			d.savedVersion = snapshot.Version
		}
	}
	for name, body := range d.pending.Range {
		if failure := d.store.SaveDocument(context.Background(), name.(string), []byte(body.(string))); failure != nil {
			return errors.Join(err, failure)
		}
		d.pending.CompareAndDelete(name, body)
	}
	return err
}

func (d *Desk) stopSaver() error {
	if d.stop == nil {
		return nil
	}
	close(d.stop)
	<-d.stopped
	return d.save()
}

func (d *Desk) saveFailed(err error) {
	d.chatFailure.Store(&err)
	d.Notify(Notice{Text: err.Error(), Failure: true})
}

func (d *Desk) lostChat() error {
	if err := d.chatFailure.Load(); err != nil {
		return *err
	}
	return nil
}

// Remember saves a value of the window's under a name, soon. It never blocks.
func (d *Desk) Remember(name string, value any) {
	encoded, err := json.Marshal(value)
	if err != nil {
		slog.Error("cannot encode", "document", name, "error", err)
		return
	}
	d.pending.Store(name, string(encoded))
	d.unsaved.raise()
}

// Recall fills value with what Remember saved, and leaves it alone if nothing was. It reads the disk.
func (d *Desk) Recall(ctx context.Context, name string, value any) error {
	saved, err := d.store.Document(ctx, name)
	if err != nil || saved == nil {
		return err
	}
	return json.Unmarshal(saved, value)
}
