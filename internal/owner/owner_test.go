package owner_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"wick/internal/owner"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// serve answers in a folder whose path is too long for a socket. Entered and left receive as a "hang" begins and ends.
func serve(t *testing.T) (folder string, server *owner.Server, entered, left chan struct{}) {
	folder, entered, left = filepath.Join(t.TempDir(), strings.Repeat("long", 30)), make(chan struct{}, 1), make(chan struct{}, 1)
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	server, err := owner.Listen(folder, func(ctx context.Context, name string, input json.RawMessage, caller owner.Caller) (any, error) {
		switch name {
		case "hang":
			entered <- struct{}{}
			<-ctx.Done()
			left <- struct{}{}
			return nil, ctx.Err()
		case "panic":
			panic("oops")
		case "talk":
			caller.Say("got " + string(input))
			return []bool{caller.Confirm(ctx, "yes?"), caller.Confirm(ctx, "no?")}, nil
		}
		return nil, errors.New("no such request")
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return folder, server, entered, left
}

func TestProgressQuestionsAndFailuresReachTheCaller(t *testing.T) {
	folder, _, _, _ := serve(t)
	var said string
	caller := owner.Caller{Say: func(text string) { said = text }, Confirm: func(_ context.Context, question string) bool { return question == "yes?" }}
	for name, want := range map[string]string{"panic": "failed inside Wick (oops)", "other": "no such request"} {
		if err := owner.Call(t.Context(), folder, name, nil, nil, caller); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	var answers [2]bool
	if err := owner.Call(t.Context(), folder, "talk", 7, &answers, caller); err != nil || said != "got 7" || answers != [2]bool{true, false} {
		t.Errorf("got %v, %q, %v", answers, said, err)
	}
}

func TestACallerThatLeavesCancelsItsRequest(t *testing.T) {
	folder, _, entered, left := serve(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-entered; cancel() }()
	if err := owner.Call(ctx, folder, "hang", nil, nil, owner.Caller{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-left
}

func TestARequestThatWasCutShortIsNotTakenForOneThatNeverRan(t *testing.T) {
	folder, server, entered, _ := serve(t)
	closed := make(chan struct{})
	go func() { <-entered; server.Close(); close(closed) }()
	if err := owner.Call(t.Context(), folder, "hang", nil, nil, owner.Caller{}); err == nil || errors.Is(err, owner.ErrAbsent) {
		t.Errorf("got %v", err)
	}
	<-closed
	if err := owner.Call(t.Context(), folder, "talk", nil, nil, owner.Caller{}); !errors.Is(err, owner.ErrAbsent) {
		t.Errorf("after closing, got %v", err)
	}
}

func TestTheSocketIsPrivateSurvivesNonsenseAndIsRemoved(t *testing.T) {
	folder, server, _, _ := serve(t)
	address, err := os.ReadFile(filepath.Join(folder, "wick.owner"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{string(address), filepath.Dir(string(address))} {
		if info, err := os.Stat(path); runtime.GOOS != "windows" && (err != nil || info.Mode().Perm()&0o077 != 0) {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	conn, err := net.Dial("unix", string(address))
	if err != nil {
		t.Fatal(err)
	}
	var reply struct{ Text string }
	_, err = conn.Write([]byte("hello\n"))
	reader := json.NewDecoder(conn)
	if err := errors.Join(err, reader.Decode(&reply), reader.Decode(&reply), conn.Close()); err != nil || !strings.Contains(reply.Text, "not JSON") {
		t.Errorf("got %q, %v", reply.Text, err)
	}
	server.Close()
	if _, err := os.Stat(filepath.Dir(string(address))); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the socket's folder is left: %v", err)
	}
}
