package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"wick/internal/crash"
	"wick/internal/spelling"
)

// Permission is the trader's choice for one tool.
type Permission string

// The permissions. Without one, write tools ask and the others are allowed.
const (
	Allow Permission = "allow"
	Ask   Permission = "ask"
	Off   Permission = "off"
	// Trusted lets one outside write tool run without asking, which Allow never does.
	Trusted Permission = "trusted"
)

const (
	defaultTimeout = 45 * time.Second
	// MaxResultBytes is the size limit of one result.
	MaxResultBytes = 4 << 20
)

// Dispatcher runs tools: it checks the name, the arguments and the permission,
// bounds the time, survives a panic and logs the call. It is safe for concurrent use.
type Dispatcher struct {
	Tools []Tool
	// Outside, which may be nil, adds the trader's own.
	Outside Outside
	// Permissions returns the trader's choices by Tool.Key. It may be nil.
	Permissions func() map[string]Permission
	// Withheld, which may be nil, turns tools off whatever the trader chose.
	Withheld func(Tool) bool
	// Timeout bounds a call, not counting the wait for approval. Zero means the default.
	Timeout time.Duration
	// Failures, which may be nil, keeps what LastError returns.
	Failures *sync.Map
}

// LastError returns why a tool's latest run failed, or "" if it did not.
func (d *Dispatcher) LastError(tool Tool) string {
	if d.Failures != nil {
		if err, _ := d.Failures.Load(tool.Key()); err != nil {
			return err.(error).Error()
		}
	}
	return ""
}

// Outcome is how a call ended. JSON is always an object; after a failure it has only "error".
type Outcome struct {
	Result
	JSON string
	Err  error
}

// Failure returns the outcome of a call that did not run, or failed.
func Failure(err error) Outcome {
	encoded, _ := json.Marshal(map[string]string{"error": err.Error()}) // text always encodes
	return Outcome{JSON: string(encoded), Err: err}
}

// Permission returns what applies to a tool.
func (d *Dispatcher) Permission(tool Tool) Permission {
	var chosen Permission
	if d.Permissions != nil {
		chosen = d.Permissions()[tool.Key()]
	}
	switch {
	case chosen == Off || d.Withheld != nil && d.Withheld(tool):
		return Off
	case chosen == Trusted && tool.Source != "":
		return Allow
	case chosen == Ask || tool.Kind == Write:
		return Ask
	}
	return Allow
}

// Find returns a tool by name, whatever the case or separators.
func (d *Dispatcher) Find(name string) (Tool, error) {
	all := d.All()
	names := make([]string, len(all))
	for i, tool := range all {
		if names[i] = tool.Name; spelling.Key(tool.Name) == spelling.Key(name) {
			return tool, nil
		}
	}
	err := spelling.Unknown("tool", name, names)
	if d.Outside != nil && len(d.Outside.Problems()) > 0 {
		if spelling.Nearest(name, names) == "" { // the cause is more use than the whole list
			err = fmt.Errorf("unknown tool %.60q", name)
		}
		err = fmt.Errorf("%w (some of your tools do not work: %.600s)", err, strings.Join(d.Outside.Problems(), "; "))
	}
	return Tool{}, err
}

// Narrow returns a dispatcher with only the whitelisted tools, or all if whitelist is nil, and the extra ones.
func (d *Dispatcher) Narrow(whitelist []string, extra ...Tool) (*Dispatcher, error) {
	narrowed := *d
	narrowed.Tools, narrowed.Outside = slices.Clone(d.All()), nil
	if whitelist != nil {
		narrowed.Tools = nil
	}
	for _, name := range whitelist {
		tool, err := d.Find(name)
		if err != nil {
			return nil, err
		}
		if _, err := narrowed.Find(name); err != nil {
			narrowed.Tools = append(narrowed.Tools, tool)
		}
	}
	for _, tool := range extra {
		if _, err := narrowed.Find(tool.Name); err == nil {
			return nil, fmt.Errorf("there is already a tool named %s; give the extra one another name", tool.Name)
		}
		narrowed.Tools = append(narrowed.Tools, tool)
	}
	return &narrowed, nil
}

// Call runs a tool. Every failure comes back as an outcome that a model can read and correct.
func (d *Dispatcher) Call(ctx context.Context, env *Env, name, arguments string) Outcome {
	started := time.Now()
	result, err := d.call(ctx, env, name, arguments)
	var encoded []byte
	if err == nil {
		encoded, err = encodeObject(result.Value)
	}
	if len(encoded) > MaxResultBytes {
		err = fmt.Errorf("the result is over %d MB; ask for less", MaxResultBytes>>20)
	}
	slog.Info("tool call", "tool", name, "agent", env.Agent, "took", time.Since(started), "error", err)
	if err != nil {
		return Failure(err)
	}
	return Outcome{Result: result, JSON: string(encoded)}
}

// encodeObject wraps any other value in an object, which is what models and scripts are promised.
func encodeObject(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err == nil && encoded[0] != '{' {
		encoded = fmt.Appendf(nil, `{"result":%s}`, encoded)
	}
	return encoded, err
}

func (d *Dispatcher) call(ctx context.Context, env *Env, name, arguments string) (Result, error) {
	tool, err := d.Find(name)
	if err != nil {
		return Result{}, err
	}
	if tool.writes != nil && tool.writes(arguments) {
		tool.Kind = Write
	}
	// A call that does another tool's work is held to that tool's permission too.
	if twin, err := d.Find(twinOf(tool, arguments)); err == nil && d.Permission(tool) != Off && d.Permission(twin) != Allow {
		tool.Name = twin.Name
	}
	switch d.Permission(tool) {
	case Off:
		if d.Withheld != nil && d.Withheld(tool) {
			return Result{}, fmt.Errorf("%s cannot be used here; do without it", tool.Name)
		}
		return Result{}, fmt.Errorf("the trader has turned %s off; it can be turned on in Settings", tool.Name)
	case Ask:
		if tool.UsesAccount && tool.Kind == Write {
			return d.trade(ctx, tool, env, arguments)
		}
		// Nobody should be asked to approve arguments that cannot run.
		if err := tool.Schema.Decode([]byte(arguments), new(any)); err != nil {
			return Result{}, err
		}
		if env.Approve == nil || !env.Approve(ctx, tool, arguments) {
			return Result{}, unapproved(tool.Name)
		}
	}
	if err := ctx.Err(); err != nil {
		return Result{}, errStopped
	}
	return d.guard(ctx, tool, env, arguments)
}

// stopped is a cancellation in words that a model can pass on.
type stopped struct{}

func (stopped) Error() string { return "stopped by the trader" }
func (stopped) Unwrap() error { return context.Canceled }

var errStopped error = stopped{}

// guard runs a tool on its own goroutine, so that one that ignores its context cannot hold up the caller.
func (d *Dispatcher) guard(ctx context.Context, tool Tool, env *Env, arguments string) (Result, error) {
	timeout := d.Timeout
	if timeout == 0 {
		timeout = defaultTimeout
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// The tool works on a copy of the scope, which is taken over only if it returns in time.
	private, ownScope := *env, *env.Scope
	private.Scope = &ownScope
	done := make(chan Outcome, 1)
	go func() {
		var outcome Outcome
		defer func() { done <- outcome }()
		defer crash.Recover(tool.Name, &outcome.Err)
		outcome.Result, outcome.Err = tool.run(limited, &private, []byte(arguments))
	}()
	var outcome Outcome
	select {
	case outcome = <-done:
		*env.Scope = ownScope
	case <-limited.Done():
		// A change that is just being made must be reported, or it would have no Undo.
		select {
		case outcome = <-done:
			*env.Scope = ownScope
		case <-time.After(100 * time.Millisecond):
			outcome.Err = limited.Err()
		}
	}
	switch {
	case outcome.Err != nil && ctx.Err() != nil:
		outcome.Err = errStopped
	case outcome.Err != nil && limited.Err() != nil && tool.Warning() != "":
		outcome.Err = fmt.Errorf("%s gave no result within %v; it may have acted, so check before calling it again", tool.Name, timeout)
	case outcome.Err != nil && limited.Err() != nil:
		outcome.Err = fmt.Errorf("%s gave no result within %v; try again or ask for less", tool.Name, timeout)
	}
	if d.Failures != nil && ctx.Err() == nil {
		d.Failures.Store(tool.Key(), outcome.Err)
	}
	return outcome.Result, outcome.Err
}
