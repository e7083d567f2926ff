package llm

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// OpenRouter's codes last no longer.
const signInLimit = 10 * time.Minute

// SignIn gets an API key from OpenRouter by PKCE. It passes the address of the
// sign-in page to open, which should show it in a browser, and blocks until the
// browser comes back to a port on this computer, ctx ends or ten minutes pass.
//
// The error is ctx's own, or else an *Error.
func SignIn(ctx context.Context, network Doer, server Server, open func(url string) error) (key string, err error) {
	key, err = signInWithin(ctx, signInLimit, network, server, open)
	if err != nil {
		return "", cmp.Or(ctx.Err(), err)
	}
	return key, nil
}

func signInWithin(ctx context.Context, limit time.Duration, network Doer, server Server, open func(string) error) (string, error) {
	server.NeedsKey = false
	client := New(network, server, "")
	base, valid := client.address()
	if !server.CanSignIn() {
		return "", client.fail(noSignIn, nil)
	} else if !valid {
		return "", client.fail(badAddress, nil)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", client.fail(noSignIn, err)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	// The protocol has no state parameter, so a secret path keeps other pages from ending the sign-in.
	s := &signIn{client: client, verifier: rand.Text() + rand.Text(), path: "/" + rand.Text(), done: make(chan struct{})}
	callback := &http.Server{Handler: s, ReadHeaderTimeout: lookupIdleLimit, BaseContext: func(net.Listener) context.Context { return ctx }}
	var serving sync.WaitGroup
	serving.Go(func() { _ = callback.Serve(listener) }) // it ends only when closed
	defer serving.Wait()
	defer func() { _ = callback.Close() }()

	if err := open(s.page(base, listener.Addr().(*net.TCPAddr).Port)); err != nil {
		return "", client.fail(noSignIn, fmt.Errorf("no browser opened: %w", err))
	}
	select {
	case <-s.done:
		return s.key, s.err
	case <-ctx.Done():
		return "", client.fail(unfinishedSignIn, errors.New("nothing came back in "+spoken(limit)))
	}
}

// signIn is one attempt, and the handler for the returning browser.
type signIn struct {
	client         *Client
	verifier, path string

	once sync.Once
	done chan struct{} // closed once key or err is set, and the browser has been told
	key  string
	err  error
}

func (s *signIn) page(base *url.URL, port int) string {
	challenge := sha256.Sum256([]byte(s.verifier))
	query := url.Values{
		// OpenRouter documents "localhost", and not its number.
		"callback_url":          {fmt.Sprintf("http://localhost:%d%s", port, s.path)},
		"code_challenge":        {base64.RawURLEncoding.EncodeToString(challenge[:])},
		"code_challenge_method": {"S256"},
	}
	return (&url.URL{Scheme: base.Scheme, Host: base.Host, Path: "/auth", RawQuery: query.Encode()}).String()
}

func (s *signIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != s.path || r.Method != http.MethodGet {
		http.NotFound(w, r)
		return
	}
	s.once.Do(func() {
		defer close(s.done)
		message := "Wick is connected to " + s.client.server.Name + ". You can close this tab.\n"
		if s.key, s.err = s.exchange(r.Context(), r.URL.Query()); s.err != nil {
			message = s.err.Error() + ".\n"
		}
		// The page must be whole and on its way before the listener closes.
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Content-Length", fmt.Sprint(len(message)))
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, _ = fmt.Fprint(w, message) // a browser that has left changes nothing
		_ = http.NewResponseController(w).Flush()
	})
}

func (s *signIn) exchange(ctx context.Context, query url.Values) (string, error) {
	if query.Get("code") == "" {
		return "", s.client.fail(unfinishedSignIn, errors.New(cmp.Or(query.Get("error"), "it was not approved")))
	}
	body, _ := json.Marshal(object{"code": query.Get("code"), "code_verifier": s.verifier, "code_challenge_method": "S256"}) // strings cannot fail
	var reply struct {
		Key string `json:"key"`
	}
	err := s.client.send(ctx, "/auth/keys", body, lookupIdleLimit, func(body *replyBody) error { return body.decode(&reply) })
	key := strings.TrimSpace(reply.Key)
	if failure, failed := errors.AsType[*Error](err); failed {
		if failure.problem == forbidden || failure.problem == wrongKey || failure.problem == refused {
			failure.problem = staleSignIn
		}
		return "", failure
	} else if key == "" {
		return "", s.client.fail(malformed, nil)
	}
	return key, nil
}
