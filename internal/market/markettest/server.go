// Package markettest is the part of a loopback venue that no protocol changes:
// its prices, its connections and its faults. Each provider's test server adds the wire format.
package markettest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"wick/internal/market"
)

const patience = 20 * time.Second

// Protocol is a venue's wire format.
type Protocol interface {
	// ServeHTTP answers everything but streams.
	http.Handler
	// Opened and Received handle a stream client's arrival and its messages.
	Opened(client *Client, request *http.Request)
	Received(client *Client, message []byte)
	// Publish tells a client about an event, if it has subscribed to it.
	Publish(client *Client, event Event)
}

// Server is a venue on loopback. Its symbols go by their names on the wire. It is safe for concurrent use.
type Server struct {
	// URL and WSURL are the base URLs for requests and streams.
	URL, WSURL string
	// Now is the venue's clock.
	Now func() time.Time

	t        testing.TB
	service  string
	protocol Protocol
	listings map[string]*listing

	mu          sync.Mutex
	clients     []*Client
	connections int
	requests    []string
	fault       http.HandlerFunc
	muted       bool
}

// Start serves the protocol of a service, such as "BINANCE", until the test ends.
// The protocol may already hold the server, so nothing needs setting once requests can come.
func (s *Server) Start(t testing.TB, service string, now func() time.Time, protocol Protocol, listings ...Listing) {
	s.Now, s.t, s.service, s.protocol, s.listings = now, t, service, protocol, map[string]*listing{}
	for _, l := range listings {
		s.listings[l.Name] = &listing{Listing: l, born: now().UnixMilli(), bars: map[market.Interval][]market.Bar{}}
	}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL, s.WSURL = server.URL, "ws"+strings.TrimPrefix(server.URL, "http")
	t.Cleanup(func() {
		server.Close()
		s.DropConnections()
	})
}

// Setenv points the providers that the test makes from now on at the server.
func (s *Server) Setenv(t testing.TB) {
	t.Setenv("WICK_"+s.service+"_URL", s.URL)
	t.Setenv("WICK_"+s.service+"_WS_URL", s.WSURL)
}

// Fail answers every request and new stream with an HTTP status. Zero ends the fault.
func (s *Server) Fail(status int) {
	if status == 0 {
		s.FailWith(nil)
		return
	}
	s.FailWith(func(w http.ResponseWriter, _ *http.Request) {
		if status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "1")
		}
		http.Error(w, http.StatusText(status), status)
	})
}

// FailWith has fault answer every request and new stream. Nil ends the fault.
func (s *Server) FailWith(fault http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// Mute keeps streams open but silent, while prices move on.
func (s *Server) Mute(muted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.muted = muted
}

// DropConnections cuts every stream.
func (s *Server) DropConnections() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, client := range s.clients {
		_ = client.conn.Close()
	}
	s.clients = nil
}

// Broadcast sends a raw frame to every stream.
func (s *Server) Broadcast(frame []byte) {
	for _, client := range s.listeners() {
		client.SendRaw(frame)
	}
}

// Requests returns the path and query of each request so far, without the streams.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Connections returns how many streams have ever been opened.
func (s *Server) Connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connections
}

// Subscribed reports whether a stream has a channel whose name holds text, in any case.
func (s *Server) Subscribed(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.clients, func(client *Client) bool {
		return slices.ContainsFunc(client.Channels(), func(channel string) bool {
			return strings.Contains(strings.ToLower(channel), strings.ToLower(text))
		})
	})
}

// WaitForSubscriber waits until Subscribed(text), and fails the test if that never comes.
func (s *Server) WaitForSubscriber(text string) {
	s.t.Helper()
	Eventually(s.t, "a subscription to "+text, func() bool { return s.Subscribed(text) })
}

// Eventually waits for a condition, and fails the test if it never holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// WriteJSON answers a request.
func WriteJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *Server) listeners() []*Client {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.muted {
		return nil
	}
	return slices.Clone(s.clients)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	isStream := websocket.IsWebSocketUpgrade(r)
	s.mu.Lock()
	fault := s.fault
	if !isStream {
		s.requests = append(s.requests, r.URL.RequestURI())
	}
	s.mu.Unlock()
	w.Header().Set("Date", s.Now().UTC().Format(http.TimeFormat))
	switch {
	case fault != nil:
		fault(w, r)
	case isStream:
		s.serveStream(w, r)
	default:
		s.protocol.ServeHTTP(w, r)
	}
}

func (s *Server) serveStream(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	client := &Client{conn: conn, channels: map[string]bool{}}
	s.mu.Lock()
	s.clients, s.connections = append(s.clients, client), s.connections+1
	s.mu.Unlock()
	s.protocol.Opened(client, r)
	for {
		_, message, err := conn.ReadMessage()
		if err != nil {
			break
		}
		s.protocol.Received(client, message)
	}
	_ = conn.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients = slices.DeleteFunc(s.clients, func(other *Client) bool { return other == client })
}
