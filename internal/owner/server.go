package owner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"

	"wick/internal/crash"
)

// Handler carries out a request. Its context ends when the caller leaves or the server closes.
type Handler func(ctx context.Context, name string, input json.RawMessage, caller Caller) (output any, err error)

// Server takes the requests for one data folder.
type Server struct {
	folder   string
	listener net.Listener
	handle   Handler
	life     context.Context
	end      context.CancelFunc
	serving  sync.WaitGroup
}

const (
	socketName      = "wick.sock"
	maxRequestBytes = 32 << 20
)

// Listen starts to take requests. The caller must hold the folder's lock until Close has returned.
func Listen(folder string, handle Handler) (*Server, error) {
	removeSocket(folder)                      // one that a crash left
	private, err := os.MkdirTemp("", "wick-") // only this user can enter it
	if err != nil {
		return nil, err
	}
	s, address := &Server{folder: folder, handle: handle}, filepath.Join(private, socketName)
	if s.listener, err = net.Listen("unix", address); err != nil {
		return nil, errors.Join(err, os.Remove(private))
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.serving.Go(s.accept)
	if err := errors.Join(os.Chmod(address, 0o600), os.WriteFile(addressFile(folder), []byte(address), 0o600)); err != nil {
		s.Close()
		return nil, errors.Join(err, os.RemoveAll(private))
	}
	return s, nil
}

// removeSocket tidies up. What it cannot remove does no harm.
func removeSocket(folder string) {
	address, _ := os.ReadFile(addressFile(folder))
	_ = os.Remove(addressFile(folder))
	if path := string(address); filepath.Base(path) == socketName {
		_ = os.Remove(path)
		_ = os.Remove(filepath.Dir(path))
	}
}

// Drain takes no more requests, and waits for those under way. It cancels them if ctx ends.
func (s *Server) Drain(ctx context.Context) {
	defer context.AfterFunc(ctx, s.end)()
	_ = s.listener.Close() // it may be closed already
	s.serving.Wait()
}

// Close cancels the requests under way, and waits for them to end.
func (s *Server) Close() {
	s.end()
	s.Drain(s.life)
	removeSocket(s.folder)
}

func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			_ = s.listener.Close() // or later callers would wait for ever
			return
		}
		s.serving.Go(func() { s.serve(conn) })
	}
}

func (s *Server) serve(conn net.Conn) {
	ctx, cancel := context.WithCancel(s.life)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	var writing, asking sync.Mutex
	send := func(next message) {
		writing.Lock()
		defer writing.Unlock()
		if json.NewEncoder(conn).Encode(next) != nil {
			cancel()
		}
	}
	send(message{Kind: ready})
	var asked request
	reader := json.NewDecoder(io.LimitReader(conn, maxRequestBytes))
	if err := reader.Decode(&asked); err != nil {
		send(message{Kind: failed, Text: fmt.Sprintf("the request is not JSON of under %d MB; send less", maxRequestBytes>>20)})
		return
	}
	answers := make(chan bool)
	s.serving.Go(func() {
		defer cancel()
		for yes := false; reader.Decode(&yes) == nil; {
			select {
			case answers <- yes:
			case <-ctx.Done():
			}
		}
	})
	output, err := s.run(ctx, asked, Caller{
		Say: func(text string) { send(message{Kind: progress, Text: text}) },
		Confirm: func(waiting context.Context, text string) bool {
			asking.Lock()
			defer asking.Unlock()
			send(message{Kind: question, Text: text})
			select {
			case yes := <-answers:
				return yes
			case <-waiting.Done():
				cancel() // a late yes must not answer the next question
			case <-ctx.Done():
			}
			return false
		},
	})
	if err != nil {
		send(message{Kind: failed, Text: err.Error()})
		return
	}
	send(message{Kind: done, Output: output})
}

// run keeps a request's panic from taking the window with it.
func (s *Server) run(ctx context.Context, asked request, caller Caller) (_ json.RawMessage, err error) {
	defer crash.Recover("this", &err)
	output, err := s.handle(ctx, asked.Name, asked.Input, caller)
	if err != nil {
		return nil, err
	}
	return json.Marshal(output)
}
