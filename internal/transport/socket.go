package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// MaxFrameBytes caps one WebSocket message.
const MaxFrameBytes = 1 << 20

const (
	pingPeriod   = 15 * time.Second
	writeTimeout = 10 * time.Second
)

// Socket is a WebSocket that notices a dead peer. One goroutine reads; any may send or close.
type Socket struct {
	service string
	conn    *websocket.Conn
	frame   bytes.Buffer
	writing sync.Mutex
	// silence counts the pings since the peer was last heard.
	silence atomic.Int32
	life    context.Context
	end     context.CancelCauseFunc
}

// Dial opens a WebSocket, which lasts until it is closed or ctx ends.
// It fails with the same errors as a Service.
func (n *Network) Dial(ctx context.Context, service, address string, header http.Header) (*Socket, error) {
	return n.dialSocket(ctx, service, address, header, pingPeriod)
}

func (n *Network) dialSocket(ctx context.Context, service, address string, header http.Header, ping time.Duration) (*Socket, error) {
	if header == nil {
		header = http.Header{"User-Agent": {userAgent}}
	}
	s := &Socket{service: service}
	s.life, s.end = context.WithCancelCause(ctx)
	dialer := websocket.Dialer{NetDialContext: n.dialFor(s.life), Proxy: n.proxy, HandshakeTimeout: 2 * connectTimeout}
	conn, response, err := dialer.DialContext(ctx, address, header) //nolint:bodyclose // the dialer has copied the body to memory
	if err != nil {
		s.Close()
		if response != nil {
			return nil, refused(service, header, response)
		}
		return nil, Unreachable(service, err)
	}
	s.conn = conn
	conn.SetReadLimit(MaxFrameBytes)
	answer := conn.PingHandler()
	conn.SetPingHandler(func(payload string) error { s.silence.Store(0); return answer(payload) })
	conn.SetPongHandler(func(string) error { s.silence.Store(0); return nil })
	go s.keepAlive(ping)
	return s, nil
}

// dialFor ties a connection to life, since the dialer does not watch its context during the handshake.
func (n *Network) dialFor(life context.Context) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := n.dial(ctx, network, address)
		if err == nil {
			context.AfterFunc(life, func() { _ = conn.Close() })
		}
		return conn, err
	}
}

// Read returns the next message, which is valid until the next call.
func (s *Socket) Read() ([]byte, error) {
	s.frame.Reset()
	_, message, err := s.conn.NextReader()
	if err == nil {
		_, err = s.frame.ReadFrom(message)
	}
	if err != nil {
		return nil, s.failure(err)
	}
	s.silence.Store(0)
	return s.frame.Bytes(), nil
}

// Send writes a message as JSON.
func (s *Socket) Send(message any) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err := s.conn.WriteJSON(message); err != nil {
		return s.failure(err)
	}
	return nil
}

// Close ends the connection, and any Read that is waiting.
func (s *Socket) Close() { s.end(nil) }

func (s *Socket) keepAlive(period time.Duration) {
	for Sleep(s.life, period) == nil {
		if s.silence.Add(1) > 2 {
			s.end(errors.New("it stopped answering pings"))
			return
		}
		// A failed ping shows as silence.
		_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout))
	}
}

func (s *Socket) failure(err error) error {
	if errors.Is(err, websocket.ErrReadLimit) {
		return tooLarge(s.service, "stream message", MaxFrameBytes)
	}
	if cause := context.Cause(s.life); cause != nil {
		err = cause
	}
	return fmt.Errorf("the stream from %s broke (%w)", s.service, err)
}
