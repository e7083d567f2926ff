package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"wick/agent"
	"wick/internal/owner"
	"wick/internal/store"
)

// Request is work for whichever process owns the data folder. In and Out travel as JSON.
type Request[In, Out any] struct {
	name string
	run  func(context.Context, *Desk, owner.Caller, In) (Out, error)
}

// handlers is filled as packages are initialised, and only read afterwards.
var handlers = map[string]func(context.Context, *Desk, owner.Caller, json.RawMessage) (any, error){}

// NewRequest defines a request, which every owner then takes. Use it only for a package-level variable.
func NewRequest[In, Out any](name string, run func(context.Context, *Desk, owner.Caller, In) (Out, error)) Request[In, Out] {
	handlers[name] = func(ctx context.Context, d *Desk, caller owner.Caller, raw json.RawMessage) (any, error) {
		var sent parcel[In]
		if err := json.Unmarshal(raw, &sent); err != nil {
			return nil, errOtherVersion
		}
		if sent.Offline && !d.Network.Offline() {
			return parcel[Out]{}, nil
		}
		out, err := run(ctx, d, caller, sent.Content)
		// The caller takes the answer to mean that its change is on disk. An error in its place would invite a second order.
		if failure := d.save(); failure != nil {
			caller.Say(failure.Error())
		}
		return parcel[Out]{d.Network.Offline(), out}, err
	}
	return Request[In, Out]{name, run}
}

// parcel says whether its sender is offline, since an owner that is online cannot keep that promise for a caller.
type parcel[T any] struct {
	Offline bool
	Content T
}

var (
	errOtherVersion = errors.New("the running Wick is another version; close it and try again")
	errOwnerOnline  = errors.New("the running Wick is online, so it cannot do this offline; leave out --offline, or close it")
)

// hand has the owner carry the request out.
func (r Request[In, Out]) hand(ctx context.Context, d *Desk, caller owner.Caller, in In) (Out, error) {
	var reply parcel[Out]
	err := owner.Call(ctx, d.Folder, r.name, parcel[In]{d.Network.Offline(), in}, &reply, caller)
	if err == nil && d.Network.Offline() && !reply.Offline {
		err = errOwnerOnline
	}
	return reply.Content, err
}

// Do hands the request to the owner. If there is none, d, which must only have been opened, takes the folder and does the work.
func (r Request[In, Out]) Do(ctx context.Context, d *Desk, caller owner.Caller, in In) (out Out, err error) {
	owned, err := d.ownOr(ctx, agent.SessionOptions{}, caller.Say, func() (err error) {
		out, err = r.hand(ctx, d, caller, in)
		return err
	})
	if !owned {
		return out, err
	}
	defer d.drain(ctx)
	return r.run(ctx, d, caller, in)
}

// ownerWait is longer than one tool call can take.
const ownerWait = time.Minute

// ownOr takes the folder, or else calls hand. It waits while the folder is held by a process that does not take the work.
func (d *Desk) ownOr(ctx context.Context, options agent.SessionOptions, say func(string), hand func() error) (owned bool, err error) {
	const pause = 25 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		if err = d.Own(ctx, options); !errors.Is(err, store.ErrInUse) {
			return err == nil, err
		}
		if handed := hand(); !errors.Is(handed, owner.ErrAbsent) {
			return false, handed
		}
		if waited == ownerWait {
			return false, err
		}
		if waited == time.Second {
			say("Waiting for another wick command to finish…")
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// listen takes other processes' requests. Without the socket all else still works, so a failure is only reported.
func (d *Desk) listen() {
	var err error
	d.server, err = owner.Listen(d.Folder, func(ctx context.Context, name string, input json.RawMessage, caller owner.Caller) (any, error) {
		if handler, known := handlers[name]; known {
			slog.Info("request", "name", name)
			return handler(ctx, d, caller, input)
		}
		return nil, errOtherVersion
	})
	if err != nil {
		d.Notify(Notice{Text: fmt.Sprintf("Other wick commands cannot reach this one (%v); check the system's temporary folder.", err), Failure: true})
	}
}

// drain finishes the work that others handed over while this process did its own.
func (d *Desk) drain(ctx context.Context) {
	if d.server != nil {
		d.server.Drain(ctx)
	}
}
