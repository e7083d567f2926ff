package outside

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"wick/internal/excerpt"
	"wick/internal/secrets"
	"wick/internal/transport"
)

// recipe is all that decides how a source is started. When it changes, the source is started again.
type recipe struct {
	Server
	// name is a file's or a server's, and prefix goes before a tool's name that is taken.
	name, prefix string
	python       bool
	secrets      []string
	// input is written to the program before the protocol starts.
	input string
	stamp string
	// mistake is why it cannot be started.
	mistake string
}

// connection is one run of a source.
type connection struct {
	session *mcp.ClientSession
	mask    mask
	// child is nil for a server at an address.
	child    *process
	lastLine atomic.Pointer[string]
	// hangUp ends the connection at once. Any goroutine may call it, more than once.
	hangUp context.CancelFunc
	life   context.Context
	// calls counts the calls under way, and busy lets one wait for them.
	calls atomic.Int32
	busy  sync.WaitGroup
	// stale is set when the server says that its tools have changed.
	stale atomic.Bool
	// stuck is set when it is ended for not answering.
	stuck atomic.Bool
}

// Many servers stop at a request from a newer revision instead of refusing it.
const protocolVersion = "2025-11-25"

// connect starts a source. The connection ends when life does.
func (h *Hub) connect(life context.Context, r recipe) (*connection, error) {
	if r.mistake != "" {
		return nil, errors.New(r.mistake)
	}
	values := map[string]string{}
	for _, name := range r.secrets {
		value, err := h.options.Secret(life, name, r.Host())
		if errors.Is(err, secrets.ErrUnavailable) {
			err = fmt.Errorf("it needs %s, and %w", name, err)
		}
		if values[name] = value; err != nil {
			return nil, err
		}
	}
	c := &connection{mask: newMask(values)}
	c.life, c.hangUp = context.WithCancel(life)
	way, err := h.transportFor(c, r, values)
	if err != nil {
		c.hangUp()
		return nil, err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "wick", Version: "1"}, &mcp.ClientOptions{
		Capabilities:           &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { c.stale.Store(true) },
	})
	if c.session, err = client.Connect(c.life, way, &mcp.ClientSessionOptions{ProtocolVersion: protocolVersion}); err != nil {
		defer c.hangUp()
		return nil, c.explain(err)
	}
	h.running.Go(func() {
		_ = c.session.Wait() // the call that it broke says why
		c.hangUp()
	})
	h.running.Go(func() {
		<-c.life.Done()
		_ = c.session.Close() // it is of no more use either way
	})
	return c, nil
}

func (h *Hub) transportFor(c *connection, r recipe, values map[string]string) (mcp.Transport, error) {
	server := r.Server
	if r.python {
		server.Env = maps.Clone(server.Env)
		maps.Copy(server.Env, values)
	} else {
		server = server.filled(values)
	}
	client := &http.Client{
		Transport:     sender{h.options.Network, server.Headers},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, // the network follows those that stay on the host
	}
	switch {
	case server.Command != "":
		return h.run(c, r, server)
	case server.SSE:
		return &mcp.SSEClientTransport{Endpoint: server.URL, HTTPClient: client}, nil
	}
	return &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: -1}, nil
}

// run starts a program, whose standard error goes to the log.
func (h *Hub) run(c *connection, r recipe, server Server) (mcp.Transport, error) {
	cmd := exec.Command(server.Command, server.Args...)
	cmd.Env = baseEnvironment(h.options.Network.Offline())
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if r.python {
		cmd.Dir = h.options.Folder
	}
	allowance := rate.NewLimiter(10, 500) // a tool that prints in a loop must not fill the disk
	log := func(line string) {
		if allowance.Allow() {
			line = excerpt.Clip(c.mask.text(line), 2000)
			c.lastLine.Store(&line)
			slog.Info("tool output", "source", r.name, "line", line)
		}
	}
	cmd.Stderr = &lineWriter{each: log}
	// Not StdoutPipe, which Wait would close under a reply that is still being read.
	replies, output, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout = output
	requests, err := cmd.StdinPipe()
	if err == nil {
		c.child, err = startProcess(cmd)
	}
	if _ = output.Close(); err != nil { // the child has its own copy
		return nil, errors.Join(cannotRun(server.Command, r.python, err), replies.Close())
	}
	h.running.Go(func() {
		<-c.life.Done()
		_ = requests.Close() // which asks it to leave
		c.child.endsWithin(300 * time.Millisecond)
		c.child.kill()
		<-c.child.ended
		_ = replies.Close()
	})
	_, _ = io.WriteString(requests, r.input) // a program that has ended is explained by the handshake
	return &mcp.IOTransport{Reader: newProtocolReader(replies, log), Writer: requests}, nil
}

// explain words a failure of the connection, with no secret in it.
func (c *connection) explain(err error) error {
	message := err.Error()
	if unreachable, found := errors.AsType[*transport.UnreachableError](err); found {
		message = unreachable.Error()
	} else if refused, found := errors.AsType[refusedError](err); found {
		message = refused.Error()
	} else if errors.Is(err, bufio.ErrTooLong) {
		message = fmt.Sprintf("its reply is over %d MB; ask for less", maxReplyBytes>>20)
	} else if c.stuck.Load() {
		message = "it was stopped, because another call to it hung; the next call starts it afresh"
	} else if c.child != nil && c.child.endsWithin(time.Second) {
		message = fmt.Sprintf("its process ended (%v)", cmp.Or(c.child.err, errors.New("exit status 0")))
		if line := c.lastLine.Load(); line != nil {
			message += " after printing: " + *line
		}
	}
	return errors.New(c.mask.brief(message))
}
