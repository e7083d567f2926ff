package transport

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type replyFunc func(*http.Request) (*http.Response, error)

func (f replyFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// scripted is a service without a socket, so that it can run on synctest's clock. The last handler repeats.
func scripted(config Config, handlers ...http.HandlerFunc) (service *Service, sent *[]time.Duration) {
	network, start := New(true), time.Now()
	sent = new([]time.Duration)
	network.client.Transport = replyFunc(func(r *http.Request) (*http.Response, error) {
		recorder := httptest.NewRecorder()
		*sent = append(*sent, time.Since(start))
		handlers[min(len(*sent), len(handlers))-1](recorder, r)
		if err := context.Cause(r.Context()); err != nil {
			return nil, err
		}
		return recorder.Result(), nil
	})
	config.Name, config.URL = "Venue", "http://127.0.0.1"
	return network.Service(config), sent
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestFailuresNameTheServiceAndTheCause(t *testing.T) {
	const page = "\n<!DOCTYPE html><html><title>Will be\n right back &amp; soon</title><body>…"
	for _, c := range []struct {
		handler  http.HandlerFunc
		want     string
		attempts int
	}{
		{answer(451, `{"code":0,"msg":"Restricted location"}`), "Venue is not available in this region (HTTP 451: Restricted location); use another source", 1},
		{answer(404, `{"chart":{"error":{"description":"No data"}}}`), "Venue refused the request (HTTP 404: No data)", 1},
		{answer(401, "bad\x1b[2J key"), "Venue wants a valid key (HTTP 401: bad [2J key); check the key", 1},
		{answer(418, "", "Retry-After", "120"), "Venue is limiting requests (HTTP 418); try again in 2m0s", 1},
		{answer(429, "", "Date", "Wed, 02 Sep 2026 10:00:00 GMT", "Retry-After", "Wed, 02 Sep 2026 10:01:00 GMT"), "try again in 1m0s", 1},
		{answer(503, page), `Venue is having trouble (HTTP 503: a web page titled "Will be right back & soon")`, 3},
		{answer(200, page), `Venue sent a web page titled "Will be right back & soon" in place of data`, 1},
		{answer(200, `{"price":`), "Venue sent data that Wick cannot read", 1},
		{answer(200, strings.Repeat(" ", 5000)), "Venue sent a reply larger than the limit of 4 KB", 1},
		{answer(302, "", "Location", "http://127.0.0.1:1/"), "Venue redirected to another server", 1},
		{func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "cannot reach Venue (no reply within 15s)", 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			service, sent := scripted(Config{MaxBytes: 4096}, c.handler)
			err := service.JSON(t.Context(), Request{}, new(any))
			if err == nil || !strings.Contains(err.Error(), c.want) || len(*sent) != c.attempts {
				t.Errorf("got %q after %d attempts, want %q after %d", err, len(*sent), c.want, c.attempts)
			}
		})
	}
}

func TestAKeyThatARefusalQuotesIsHidden(t *testing.T) {
	for _, body := range []string{
		"bad key ab/cd-12", `{"msg":"bad key ab\/cd-12"}`, "<title>bad key ab/cd-12</title>", strings.Repeat("x", maxDetailRunes-14) + " bad key ab/cd-12",
	} {
		service, _ := scripted(Config{}, answer(400, body))
		_, err := service.Do(t.Context(), Request{Header: http.Header{"X-MBX-APIKEY": {"ab/cd-12"}}})
		if err == nil || !strings.Contains(err.Error(), "bad key [hid") || strings.Contains(err.Error(), "ab/c") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAShortRetryAfterIsSatOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, sent := scripted(Config{}, answer(429, "", "Retry-After", "3"), answer(200, "7"))
		var got int
		if err := service.JSON(t.Context(), Request{}, &got); err != nil || got != 7 || (*sent)[1] < 3*time.Second {
			t.Errorf("got %d, %v, with requests at %v", got, err, *sent)
		}
	})
}

func TestALongRetryAfterHoldsEveryCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, sent := scripted(Config{Cooldown: time.Minute}, answer(429, ""), answer(200, ""))
		_, _ = service.Do(t.Context(), Request{})
		time.Sleep(20 * time.Second)
		_, err := service.Do(t.Context(), Request{})
		if refusal, ok := errors.AsType[*StatusError](err); !ok || refusal.RetryAfter != 40*time.Second || len(*sent) != 1 {
			t.Errorf("got %v after %d requests", err, len(*sent))
		}
		time.Sleep(40 * time.Second)
		if _, err := service.Do(t.Context(), Request{}); err != nil {
			t.Error(err)
		}
	})
}

func TestRequestsAreSpacedByTheirCost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, sent := scripted(Config{Rate: 2, Burst: 4}, answer(200, ""))
		for _, cost := range []int{4, 0, 4} {
			_, _ = service.Do(t.Context(), Request{Cost: cost})
		}
		if got := *sent; got[0] != 0 || got[1] != 500*time.Millisecond || got[2] != 2500*time.Millisecond {
			t.Errorf("sent at %v", got)
		}
	})
}

func TestOnlyAGetIsSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, sent := scripted(Config{}, answer(502, ""), answer(200, ""))
		if _, err := service.Do(t.Context(), Request{Method: http.MethodPost}); err == nil || len(*sent) != 1 {
			t.Errorf("got %v after %d requests", err, len(*sent))
		}
	})
}

func TestACutReplyIsFetchedAgain(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 1 {
			w.Header().Set("Content-Length", "100")
		}
		_, _ = io.WriteString(w, r.Header.Get("X-Key")+r.URL.RequestURI())
	}))
	defer server.Close()
	reply, err := New(true).Service(Config{Name: "Venue", URL: server.URL}).Do(t.Context(), Request{
		Path: "/bars", Query: map[string][]string{"q": {"a b"}}, Header: http.Header{"x-key": {"k"}},
	})
	if err != nil || string(reply.Body) != "k/bars?q=a+b" || reply.Date.IsZero() || calls.Load() != 2 {
		t.Errorf("got %q, %v after %d calls", reply.Body, err, calls.Load())
	}
}
