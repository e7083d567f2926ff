package markettest

import (
	"bytes"
	"net/http"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/feed"
)

// Replay is a protocol of fixed bytes, for recordings and odd cases.
type Replay struct {
	// Reply returns the body for a request, or nil for a 404.
	Reply func(*http.Request) []byte
	// Frames holds one stream message a line. They follow the client's first message, or its arrival if Eager.
	Frames []byte
	Eager  bool
}

// Serve starts the replay and points the provider of a service, such as "BINANCE", at it.
func (r Replay) Serve(t testing.TB, service string) *Server {
	s := &Server{}
	s.Start(t, service, time.Now, r)
	s.Setenv(t)
	return s
}

func (r Replay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if body := r.Reply(request); body == nil {
		http.NotFound(w, request)
	} else {
		_, _ = w.Write(body)
	}
}

// Opened implements Protocol.
func (r Replay) Opened(client *Client, _ *http.Request) {
	if r.Eager {
		r.Received(client, nil)
	}
}

// Received implements Protocol. The stream ends with its frames.
func (r Replay) Received(client *Client, _ []byte) {
	if client.Has("replayed") {
		return
	}
	client.Set(true, "replayed")
	for frame := range bytes.Lines(r.Frames) {
		client.SendRaw(frame)
	}
	client.hangUp()
}

// Publish implements Protocol.
func (Replay) Publish(*Client, Event) {}

// Always returns a Reply that gives one body whatever is asked.
func Always(body []byte) func(*http.Request) []byte {
	return func(*http.Request) []byte { return body }
}

// Drain subscribes to symbols' minute bars, and returns every update up to the error that ends the stream.
func Drain(t testing.TB, exchange feed.Exchange, symbols ...market.Symbol) (updates []feed.Update, _ error) {
	var topics []feed.Topic
	for _, symbol := range symbols {
		topics = append(topics, feed.Topic{Symbol: symbol, Interval: market.Minute})
	}
	stream, err := exchange.Connect(t.Context(), topics)
	for err == nil {
		updates, err = stream.Read(updates)
	}
	return updates, err
}
