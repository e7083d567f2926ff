package outside

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wick/internal/excerpt"
	"wick/internal/schema"
	"wick/internal/spelling"
)

const (
	startTimeout = 40 * time.Second
	maxTools     = 200
)

// source is a file or a server. The hub's lock guards its fields.
type source struct {
	recipe recipe
	// latest is the newest attempt to start it, and listed the newest that has ended.
	latest, listed *attempt
}

// attempt is one start of a source. Once done is closed, the hub's lock guards its fields.
type attempt struct {
	started time.Time
	// patience is how long after its start a message waits for it.
	patience time.Duration
	cancel   context.CancelFunc
	done     chan struct{}
	readOnly []string

	conn      *connection
	functions []function
	problems  []string
	err       error
	// checked, if set, is closed once it is known whether the source survived a call that was given up.
	checked chan struct{}
}

// function is a tool as its source describes it.
type function struct {
	name, description string
	schema            schema.Schema
	readOnly          bool
}

func (a *attempt) ended() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

// restart starts a source afresh. Its old process first finishes the calls that it has. The caller holds the lock.
func (h *Hub) restart(s *source, patience time.Duration) {
	h.retire(s.latest)
	life, cancel := context.WithCancel(h.life)
	a, r := &attempt{started: time.Now(), patience: patience, cancel: cancel, done: make(chan struct{}), readOnly: s.recipe.ReadOnly}, s.recipe
	s.latest = a
	h.running.Go(func() {
		timer := time.AfterFunc(h.options.StartTimeout, cancel)
		if a.conn, a.err = h.connect(life, r); a.err == nil {
			a.functions, a.problems, a.err = a.conn.list(life, r)
		}
		if !timer.Stop() {
			a.functions, a.err = nil, fmt.Errorf("it did not start within %v; wick.log has what it printed", h.options.StartTimeout)
		}
		if len(a.functions) == 0 {
			cancel() // nothing could ever call it
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		if close(a.done); s.latest == a && h.life.Err() == nil {
			slog.Info("tools loaded", "source", r.name, "tools", len(a.functions), "problems", a.problems, "error", a.err)
			s.listed = a
			h.publish()
		}
	})
}

// retire ends an attempt, which may be nil, once its calls have. The caller holds the lock.
func (h *Hub) retire(a *attempt) {
	switch {
	case a == nil:
	case a.ended() && a.err == nil:
		h.running.Go(func() {
			a.conn.busy.Wait()
			a.cancel()
		})
	default:
		a.cancel()
	}
}

// list returns the usable tools, and what is wrong with the others.
func (c *connection) list(ctx context.Context, r recipe) (functions []function, problems []string, err error) {
	var names []string
	for params := new(mcp.ListToolsParams); ; {
		page, err := c.session.ListTools(ctx, params)
		if err != nil {
			return nil, nil, c.explain(err)
		}
		if failure, _ := page.Meta["wick/failure"].(string); failure != "" {
			return nil, nil, errors.New(c.mask.brief(failure))
		}
		reported, _ := page.Meta["wick/problems"].([]any)
		for _, problem := range reported {
			problems = append(problems, c.mask.brief(fmt.Sprint(problem)))
		}
		for _, tool := range page.Tools {
			if names = append(names, tool.Name); len(names) > maxTools {
				return functions, append(problems, fmt.Sprintf("only its first %d tools are offered", maxTools)), nil
			}
			arguments, err := schema.From(c.mask.value(tool.InputSchema))
			if err != nil {
				problems = append(problems, c.mask.brief(fmt.Sprintf("%s is left out, as its schema cannot be read: %v", tool.Name, err)))
				continue
			}
			functions = append(functions, function{tool.Name, excerpt.Clip(c.mask.text(tool.Description), 2000), arguments, slices.Contains(r.ReadOnly, tool.Name)})
		}
		if params.Cursor = page.NextCursor; params.Cursor == "" {
			break
		}
	}
	for _, name := range r.ReadOnly {
		if !slices.Contains(names, name) && len(names) > 0 {
			problems = append(problems, c.mask.brief("read_only has an "+spelling.Unknown("tool", name, names).Error()))
		}
	}
	return functions, problems, nil
}

// acquire returns a source's running attempt, starting it again if it has changed or died. The caller must end with conn.busy.Done.
func (h *Hub) acquire(ctx context.Context, name string) (*attempt, error) {
	h.Refresh()
	for restarted := false; ; {
		h.mu.Lock()
		s := h.sources[name]
		if s == nil || h.life.Err() != nil {
			h.mu.Unlock()
			return nil, fmt.Errorf("%s has been removed", name)
		}
		a, wait := s.latest, s.latest.done
		switch {
		case !a.ended():
			restarted = true
		case a.checked != nil:
			wait = a.checked
		case a.err == nil && a.conn.life.Err() == nil:
			a.conn.busy.Add(1)
			h.mu.Unlock()
			return a, nil
		case restarted:
			h.mu.Unlock()
			return nil, fmt.Errorf("%s cannot be used: %w", name, cmp.Or(a.err, errors.New("it has no working tool; see Settings")))
		default:
			h.restart(s, 0)
			wait, restarted = s.latest.done, true
		}
		h.mu.Unlock()
		select {
		case <-wait:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// call runs a function once. It never tries again, since a call that failed may have acted.
func (h *Hub) call(ctx context.Context, sourceName string, f function, arguments json.RawMessage) (any, error) {
	a, err := h.acquire(ctx, sourceName)
	if err != nil {
		return nil, err
	}
	defer a.conn.busy.Done()
	// The call was let through without approval on the strength of this.
	if f.readOnly && !slices.Contains(a.readOnly, f.name) {
		return nil, fmt.Errorf("%s no longer has %s as a read-only tool; send the message again", sourceName, f.name)
	}
	if a.conn.calls.Add(1) == 1 {
		a.conn.lastLine.Store(nil) // what an earlier call printed does not explain this one
	}
	reply, err := a.conn.session.CallTool(ctx, &mcp.CallToolParams{Name: f.name, Arguments: arguments})
	others := a.conn.calls.Add(-1)
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err == nil:
		return a.conn.valueOf(reply)
	case ctx.Err() != nil:
		// Stopping one call must not cut another short, unless the time is up.
		if others == 0 || errors.Is(ctx.Err(), context.DeadlineExceeded) {
			h.checkHung(a)
		}
		return nil, ctx.Err()
	case refused && (refusal.Code > -32000 || refusal.Code < -32099): // the SDK uses that range for failures of the connection
		return nil, errors.New(a.conn.mask.brief(refusal.Message))
	}
	defer a.conn.hangUp()
	if err = fmt.Errorf("%s failed: %w", sourceName, a.conn.explain(err)); !f.readOnly {
		err = fmt.Errorf("%w; the call may have acted, so check before making it again", err)
	}
	return nil, err
}

// checkHung ends a process that no longer answers, as when a tool blocks Python's event loop. Later calls wait for the verdict.
func (h *Hub) checkHung(a *attempt) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if a.checked != nil || h.life.Err() != nil {
		return
	}
	a.checked = make(chan struct{})
	h.running.Go(func() {
		ctx, cancel := context.WithTimeout(a.conn.life, time.Second)
		defer cancel()
		giveUp := func() {
			a.conn.stuck.Store(true)
			a.conn.hangUp()
		}
		defer context.AfterFunc(ctx, giveUp)() // even the request can block, on a full pipe
		if a.conn.session.Ping(ctx, nil) != nil {
			giveUp()
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		close(a.checked)
		a.checked = nil
	})
}
