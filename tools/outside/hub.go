// Package outside gives agents the trader's own tools: the Python files in a folder, and MCP servers.
//
// A small embedded host serves each Python file over MCP, so one client runs them all.
// Nothing is watched or polled: changes are noticed when tools are about to be used.
package outside

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wick/internal/transport"
	"wick/tools"
)

// Options are what a hub needs from the desk.
type Options struct {
	// Folder holds the Python files.
	Folder  string
	Network *transport.Network
	Secret  func(ctx context.Context, name, host string) (string, error)
	// Settings returns the interpreter, or "" for the default, and the servers by name.
	Settings func() (python string, servers map[string]Server)
	// OnChange is called after each change of the catalogue. It may not block.
	OnChange func(before, after *Catalogue)
	// StartTimeout bounds a source's start. Zero means the default.
	StartTimeout time.Duration
}

// Hub runs the sources of outside tools. It is safe for concurrent use, and starts nothing before it is asked.
type Hub struct {
	options   Options
	catalogue atomic.Pointer[Catalogue]
	life      context.Context
	end       context.CancelFunc
	running   sync.WaitGroup

	mu      sync.Mutex
	sources map[string]*source
	// order is the order in which sources get to claim a name: files, then servers.
	order    []string
	problems []string
}

// New returns a hub.
func New(options Options) *Hub {
	options.StartTimeout = cmp.Or(options.StartTimeout, startTimeout)
	h := &Hub{options: options, sources: map[string]*source{}}
	h.life, h.end = context.WithCancel(context.Background())
	h.catalogue.Store(&Catalogue{})
	return h
}

// Close ends every process and connection.
func (h *Hub) Close() {
	h.mu.Lock()
	h.end()
	h.mu.Unlock()
	h.running.Wait()
}

const (
	// A message waits this long for a server that it does not name.
	serverPatience = 5 * time.Second
	// What failed may have been mended elsewhere, by saving a key or installing a package.
	retryAfter = 30 * time.Second
)

// Refresh reads the folder and the settings, and starts whatever is new or changed, without waiting for it.
func (h *Hub) Refresh() { h.refresh(func(*attempt) bool { return false }) }

// Reload is Refresh, but starts every source afresh.
func (h *Hub) Reload() { h.refresh(func(*attempt) bool { return true }) }

func (h *Hub) refresh(again func(*attempt) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.life.Err() != nil {
		return
	}
	python, servers := h.options.Settings()
	recipes, problems := scanFiles(h.options.Folder, cmp.Or(python, DefaultPython()), h.options.Network.Offline())
	for _, name := range sortedKeys(servers) {
		recipes = append(recipes, recipe{Server: servers[name], name: name, prefix: name, secrets: servers[name].Secrets()})
	}
	var order []string
	changed := !slices.Equal(problems, h.problems)
	for _, r := range recipes {
		order = append(order, r.name)
		s := h.sources[r.name]
		if s == nil {
			s = &source{}
			h.sources[r.name] = s
		}
		patience := map[bool]time.Duration{true: h.options.StartTimeout, false: serverPatience}[r.python]
		if same := reflect.DeepEqual(s.recipe, r); same && !again(s.latest) {
			continue
		} else if same && s.latest.ended() && s.latest.err != nil {
			patience = 0 // it will probably fail again
		}
		s.recipe, changed = r, true
		h.restart(s, patience)
	}
	for name, s := range h.sources {
		if !slices.Contains(order, name) {
			h.retire(s.latest)
			delete(h.sources, name)
			changed = true
		}
	}
	if h.order, h.problems = order, problems; changed {
		h.publish()
	}
}

// Ready brings the tools up to date. It waits for the Python files, briefly
// for the servers, and for all of them as long as any named tool is missing.
func (h *Hub) Ready(ctx context.Context, names ...string) {
	h.refresh(func(a *attempt) bool { return a.ended() && a.err != nil && time.Since(a.started) > retryAfter })
	h.relist(ctx)
	missing := func(name string) bool {
		_, err := (&tools.Dispatcher{Tools: tools.Builtin(), Outside: h}).Find(name)
		return err != nil
	}
	h.await(ctx, func() bool { return slices.ContainsFunc(names, missing) })
}

// Settle is Refresh, but waits until every source has started or failed.
func (h *Hub) Settle(ctx context.Context) {
	h.Refresh()
	h.await(ctx, func() bool { return true })
}

func (h *Hub) await(ctx context.Context, insist func() bool) {
	for catalogue := h.Catalogue(); catalogue.Starting(); catalogue = h.Catalogue() {
		var impatient <-chan time.Time
		if !insist() {
			impatient = time.After(time.Until(catalogue.patientUntil))
		}
		select {
		case <-catalogue.replaced:
		case <-impatient:
			return
		case <-ctx.Done():
			return
		case <-h.life.Done():
			return
		}
	}
}

// relist asks again for the tools of the servers that have said they changed. Their sessions go on.
func (h *Hub) relist(ctx context.Context) {
	h.mu.Lock()
	var asking sync.WaitGroup
	for _, s := range h.sources {
		if a, r := s.latest, s.recipe; a.ended() && a.err == nil && a.conn.stale.Swap(false) {
			asking.Go(func() {
				ctx, cancel := context.WithTimeout(ctx, serverPatience)
				defer cancel()
				if functions, problems, err := a.conn.list(ctx, r); err == nil { // or else the old list stands
					h.mu.Lock()
					defer h.mu.Unlock()
					a.functions, a.problems = functions, problems
					h.publish()
				}
			})
		}
	}
	h.mu.Unlock()
	asking.Wait()
}

// Catalogue returns the sources and their tools as they now stand. It never blocks.
func (h *Hub) Catalogue() *Catalogue { return h.catalogue.Load() }

// Tools returns the tools that can be called now. It never blocks.
func (h *Hub) Tools() []tools.Tool { return h.Catalogue().tools }

// Problems returns why other tools cannot be. It never blocks.
func (h *Hub) Problems() []string { return h.Catalogue().AllProblems() }
