package llm_test

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"wick/agent/llm"
	"wick/agent/llm/llmtest"
	"wick/internal/transport"
)

func routerAt(t *testing.T, address string) (llm.Doer, llm.Server) {
	network, server := transport.New(true), llm.Servers[0]
	t.Cleanup(network.Close)
	server.BaseURL = address
	return network, server
}

func callbackOf(t *testing.T, page string) string {
	t.Helper()
	address, err := url.Parse(page)
	equal(t, "error", nil, err)
	return address.Query().Get("callback_url")
}

func TestSignIn(t *testing.T) {
	network, server := routerAt(t, llmtest.New(t).URL)
	var callback, shown string
	key, err := llm.SignIn(t.Context(), network, server, func(page string) (err error) {
		callback = callbackOf(t, page)
		stray, _ := llmtest.Visit(callback + "x?code=1")
		equal(t, "another path is not found", true, strings.Contains(stray, "404"))
		shown, err = llmtest.Visit(page)
		return err
	})
	equal(t, "error", nil, err)
	equal(t, "key", llmtest.SignedInKey, key)
	equal(t, "page", "Wick is connected to OpenRouter. You can close this tab.\n", shown)
	if _, err := llmtest.Visit(callback); err == nil {
		t.Error("the port is still open")
	}
}

func TestSignInAnswersABrowserThatComesLater(t *testing.T) {
	network, server := routerAt(t, llmtest.New(t).URL)
	visited := make(chan error)
	key, err := llm.SignIn(t.Context(), network, server, func(page string) error {
		go func() { visited <- llmtest.Browse(page) }()
		return nil
	})
	equal(t, "errors", nil, errors.Join(err, <-visited))
	equal(t, "key", llmtest.SignedInKey, key)
}

func TestSignInFailures(t *testing.T) {
	returning := func(query string) func(string) error {
		return func(page string) error { return llmtest.Browse(callbackOf(t, page) + query) }
	}
	router := llmtest.New(t).URL
	for _, c := range []struct {
		address string
		open    func(string) error
		says    string
	}{
		{router, returning("?code=old"), "may have expired"},
		{router, returning("?error=access_denied"), "access_denied"},
		{router, returning(""), "not approved"},
		{router, func(string) error { return errors.New("no display") }, "no display"},
		{answering(t, "{}"), returning("?code=1"), "cannot read"},
		{"nowhere", nil, "no valid address"},
	} {
		network, server := routerAt(t, c.address)
		key, err := llm.SignIn(t.Context(), network, server, c.open)
		equal(t, "key", "", key)
		_ = failure(t, err, c.says)
	}
	_, err := llm.SignIn(t.Context(), nil, llm.Server{BaseURL: router}, nil)
	_ = failure(t, err, "paste a key")
}

func TestSignInGivesUp(t *testing.T) {
	network, server := routerAt(t, llmtest.New(t).URL)
	_, err := llm.SignInWithin(t.Context(), 10*time.Millisecond, network, server, func(string) error { return nil })
	_ = failure(t, err, "nothing came back")

	ctx, cancel := context.WithCancel(t.Context())
	_, err = llm.SignIn(ctx, network, server, func(string) error { cancel(); return nil })
	equal(t, "cancelled", true, errors.Is(err, context.Canceled))
}
