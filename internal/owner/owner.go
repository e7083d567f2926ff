// Package owner carries requests to the process that owns the data folder, over a socket that only this user can open.
//
// A connection carries one request, as lines of JSON. Closing it cancels the request.
package owner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
)

// ErrAbsent means that nobody took the request, so none of it ran.
var ErrAbsent = errors.New("no Wick is taking requests")

// Caller is whoever waits for a request's result. Its functions may be called from any goroutine until the request ends.
type Caller struct {
	// Say shows a line of progress.
	Say func(message string)
	// Confirm asks a question, and reports whether the answer was yes.
	Confirm func(ctx context.Context, question string) bool
}

// A socket's path is limited to about 100 bytes, so it lies in a temporary folder and this file names it.
func addressFile(folder string) string { return filepath.Join(folder, "wick.owner") }

type request struct {
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// message is a line from the owner. The caller answers a question with true or false.
type message struct {
	Kind   kind            `json:"kind"`
	Text   string          `json:"text,omitempty"`
	Output json.RawMessage `json:"output,omitempty"`
}

type kind string

const (
	ready    kind = "ready"
	progress kind = "progress"
	question kind = "question"
	done     kind = "done"
	failed   kind = "failed"
)

// Call has a folder's owner carry out a request, and reads its result into output.
func Call(ctx context.Context, folder, name string, input, output any, caller Caller) error {
	encoded, err := json.Marshal(input)
	if err != nil {
		return err
	}
	address, err := os.ReadFile(addressFile(folder))
	if err != nil {
		return ErrAbsent
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", string(address))
	if err != nil {
		return ErrAbsent
	}
	defer func() { _ = conn.Close() }() // the result is in, or lost already
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	reader, writer := json.NewDecoder(conn), json.NewEncoder(conn)
	// Nothing is sent before the greeting, so an owner that is just leaving never drops a request half done.
	if reader.Decode(new(message)) != nil {
		return ErrAbsent
	}
	for err = writer.Encode(request{name, encoded}); err == nil; {
		var next message
		switch err = reader.Decode(&next); next.Kind {
		case progress:
			caller.Say(next.Text)
		case question:
			err = writer.Encode(caller.Confirm(ctx, next.Text))
		case done:
			return json.Unmarshal(next.Output, output)
		case failed:
			return errors.New(next.Text)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("the running Wick closed before it answered (%w); check what was done before trying again", err)
}
