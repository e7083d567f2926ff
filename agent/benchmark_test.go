package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"wick/agent"
	"wick/app"
	"wick/app/apptest"
	"wick/variables"
)

// instant stands in for the network, so that a benchmark times Wick alone.
type instant func(request *http.Request) (stream io.ReadCloser)

func (reply instant) Do(request *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: reply(request)}, nil
}

func finished(deltas string) io.ReadCloser {
	return io.NopCloser(strings.NewReader(deltas + `data: {"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"cost":0.000001}}` + "\n\n"))
}

func delta(text string) string {
	return fmt.Sprintf(`data: {"choices":[{"delta":{"content":%q}}]}`+"\n\n", text)
}

// fill saves a chat in which every question has a chip of 50 bars and every answer is 1 KB.
func fill(b *testing.B, desk *apptest.Desk, messages int) {
	desk.Assistant.Models.Network = instant(func(*http.Request) io.ReadCloser { return finished(delta(strings.Repeat("word ", 200))) })
	chip := desk.Chip("range", "50")
	for range messages / 2 {
		answered(b, desk.Ask("what about this?", chip))
	}
}

// BenchmarkSend reports the time from Send to the request, for ten chips that hold 500 bars in all.
func BenchmarkSend(b *testing.B) {
	desk := apptest.Open(b)
	var chips []variables.Chip
	for i := range 10 {
		chips = append(chips, desk.Chip("range", fmt.Sprint(41+2*i)))
	}
	var sent time.Time
	var waited time.Duration
	desk.Assistant.Models.Network = instant(func(*http.Request) io.ReadCloser {
		waited += time.Since(sent)
		return finished(delta("Seen."))
	})
	for b.Loop() {
		must(b, desk.Session.Open(b.Context(), ""))
		sent = time.Now()
		answered(b, desk.Ask("compare these", chips...))
	}
	b.ReportMetric(float64(waited.Nanoseconds())/float64(b.N), "ns/op")
}

// mark is a place in a stream that runs a function when the reader gets to it.
type mark func()

func (reached mark) Read([]byte) (int, error) {
	reached()
	return 0, io.EOF
}

// BenchmarkToken reports the cost of one more token, from its bytes to the published chat.
func BenchmarkToken(b *testing.B) {
	const tokens = 200
	for _, c := range []struct {
		name           string
		size, messages int
	}{{"1KB", 1 << 10, 0}, {"64KB", 64 << 10, 0}, {"1000messages", 1 << 10, 1000}} {
		b.Run(c.name, func(b *testing.B) {
			desk := apptest.Open(b)
			desk.Configure(func(s *app.Settings) { s.Model.Cheap = "summariser" })
			fill(b, desk, c.messages)
			var took time.Duration
			streams := 0
			desk.Assistant.Models.Network = instant(func(request *http.Request) io.ReadCloser {
				if body, _ := io.ReadAll(request.Body); strings.Contains(string(body), "summariser") {
					return finished(delta("A summary."))
				}
				streams++
				var started time.Time
				return io.NopCloser(io.MultiReader(
					strings.NewReader(delta(strings.Repeat("x", c.size))), mark(func() { started = time.Now() }),
					strings.NewReader(strings.Repeat(delta("word "), tokens)), mark(func() { took += time.Since(started) }),
					finished("")))
			})
			for b.Loop() {
				if c.messages == 0 {
					must(b, desk.Session.Open(b.Context(), ""))
				}
				answered(b, desk.Send(agent.Draft{Text: "go on"}))
			}
			b.ReportMetric(float64(took.Nanoseconds())/float64(streams*tokens), "ns/op")
		})
	}
}

func BenchmarkOpenChat(b *testing.B) {
	desk := apptest.Open(b)
	fill(b, desk, 1000)
	id := desk.Session.Chat().ID
	for b.Loop() {
		must(b, desk.Session.Open(b.Context(), id))
	}
}
