package transport

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

func serveSocket(t *testing.T, serve func(*websocket.Conn)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			serve(conn)
			<-t.Context().Done()
			_ = conn.Close()
		}
	}))
	t.Cleanup(server.Close)
	return "ws" + strings.TrimPrefix(server.URL, "http")
}

func dial(ctx context.Context, t *testing.T, ping time.Duration, serve func(*websocket.Conn)) *Socket {
	socket, err := New(true).dialSocket(ctx, "Venue", serveSocket(t, serve), nil, ping)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(socket.Close)
	return socket
}

func TestASocketAnswersPingsWithTheirPayload(t *testing.T) {
	socket := dial(t.Context(), t, time.Hour, func(conn *websocket.Conn) {
		_, message, _ := conn.ReadMessage()
		conn.SetPongHandler(func(payload string) error { return conn.WriteMessage(websocket.TextMessage, []byte(payload)) })
		_ = conn.WriteMessage(websocket.PingMessage, message)
		_, _, _ = conn.ReadMessage()
	})
	if err := socket.Send(42); err != nil {
		t.Fatal(err)
	}
	if frame, err := socket.Read(); err != nil || string(frame) != "42\n" {
		t.Errorf("got %q, %v", frame, err)
	}
}

func TestASocketEndsWithItsCause(t *testing.T) {
	oversized := dial(t.Context(), t, time.Hour, func(conn *websocket.Conn) {
		_ = conn.WriteMessage(websocket.TextMessage, make([]byte, MaxFrameBytes+1))
	})
	deaf := dial(t.Context(), t, time.Millisecond, func(*websocket.Conn) {})
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := dial(ctx, t, time.Hour, func(*websocket.Conn) {})
	cancel()
	for socket, want := range map[*Socket]string{
		oversized: "Venue sent a stream message larger than the limit of 1024 KB",
		deaf:      "the stream from Venue broke (it stopped answering pings)",
		cancelled: "context canceled",
	} {
		if _, err := socket.Read(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARefusedHandshakeIsAStatusError(t *testing.T) {
	server := httptest.NewServer(answer(429, "Slow down", "Retry-After", "30"))
	defer server.Close()
	_, err := New(true).Dial(t.Context(), "Venue", "ws"+strings.TrimPrefix(server.URL, "http"), nil)
	if refusal, ok := errors.AsType[*StatusError](err); !ok || refusal.RetryAfter != 30*time.Second || refusal.Detail != "Slow down" {
		t.Errorf("got %v", err)
	}
}

// The guard goes by name, so it refuses this spelling of the test's own server.
func TestOfflineRefusesBeforeAnyLookup(t *testing.T) {
	address := strings.Replace(serveSocket(t, func(*websocket.Conn) {}), "127.0.0.1", "localhost.", 1)
	network := New(true)
	_, streamErr := network.Dial(t.Context(), "Venue", address, nil)
	_, requestErr := network.Service(Config{Name: "Venue", URL: "http" + strings.TrimPrefix(address, "ws")}).Do(t.Context(), Request{})
	for _, err := range []error{streamErr, requestErr} {
		if _, ok := errors.AsType[*UnreachableError](err); !ok || !errors.Is(err, ErrOffline) {
			t.Errorf("got %v", err)
		}
	}
}
