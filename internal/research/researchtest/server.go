// Package researchtest is the part of a loopback source that no protocol changes: its
// replies, its log and its faults. Each source's test server adds its checks and sample data.
package researchtest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"wick/internal/research"
	"wick/internal/secrets"
)

// Now is the day of the sample data, all of which is made up. It is about the company Acme, yahoo:ACME.
var Now = time.Date(2026, 5, 14, 12, 30, 0, 0, time.UTC)

// Gate applies a protocol's checks. It reports whether it has answered the request itself.
type Gate func(w http.ResponseWriter, r *http.Request) (answered bool)

type route struct {
	address *url.URL
	status  int
	body    string
}

// Server is a source on loopback. It is safe for concurrent use.
type Server struct {
	URL string

	gate     Gate
	mu       sync.Mutex
	routes   []route
	requests []string
	fault    int
}

// Start serves until the test ends, at the address in WICK_<SERVICE>_URL. The gate may be nil.
func Start(t testing.TB, service string, gate Gate) *Server {
	s := &Server{gate: gate}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	t.Setenv("WICK_"+strings.ToUpper(service)+"_URL", s.URL)
	return s
}

// Reply answers requests for a path that have at least the query given with it. The latest match wins.
func (s *Server) Reply(address, body string) { s.ReplyWith(address, http.StatusOK, body) }

// ReplyWith is Reply with another status.
func (s *Server) ReplyWith(address string, status int, body string) {
	parsed, err := url.Parse(address)
	if err != nil {
		panic(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes = slices.Insert(s.routes, 0, route{parsed, status, body})
}

// Fail answers every request with an HTTP status and a web page. Zero ends the fault.
func (s *Server) Fail(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = status
}

// Requests lists the path and query of every request so far.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.URL.RequestURI())
	fault, reply := s.fault, route{status: http.StatusNotFound, body: `{"error":"Not Found"}`}
	if i := slices.IndexFunc(s.routes, func(route route) bool { return route.matches(r.URL) }); i >= 0 {
		reply = s.routes[i]
	}
	s.mu.Unlock()
	if fault != 0 {
		reply = route{status: fault, body: "<html><title>Request Denied</title></html>"}
	} else if s.gate != nil && s.gate(w, r) {
		return
	}
	w.WriteHeader(reply.status)
	_, _ = io.WriteString(w, reply.body) // the client may have left
}

func (r route) matches(address *url.URL) bool {
	for name, values := range r.address.Query() {
		if address.Query().Get(name) != values[0] {
			return false
		}
	}
	return r.address.Path == address.Path
}

// Require returns a gate that refuses requests whose header lacks a value.
func Require(header, value string, status int) Gate {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.Header.Get(header), value) {
			return false
		}
		http.Error(w, `{"error":"refused"}`, status)
		return true
	}
}

// Key is the value that every test server takes for a key.
const Key = "research-test-key"

// Secret returns a supplier of keys that gives one value for every name, or no key if that is "".
func Secret(value string) research.Secret {
	return func(_ context.Context, name string) (string, error) {
		if value == "" {
			return "", fmt.Errorf("%s is %w", name, secrets.ErrNotFound)
		}
		return value, nil
	}
}

// Read returns a reader of some sources, through a library in memory whose clock stands at now.
func Read(t testing.TB, now time.Time, sources ...research.Source) research.Reader {
	clock := func() time.Time { return now }
	library := research.New(research.Config{Sources: sources, Now: clock})
	t.Cleanup(library.Close)
	return library.At(clock, time.UTC)
}
