package alpaca

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/alpaca/alpacatest"
	"wick/internal/market/feed"
	"wick/internal/market/markettest"
	"wick/internal/shareddata"
	"wick/internal/transport"
)

const greeting = `[{"T":"success","msg":"connected"}]` + "\n" + `[{"T":"success","msg":"authenticated"}]` + "\n"

func serve(t *testing.T, replay markettest.Replay) *Provider {
	replay.Frames = append([]byte(greeting), replay.Frames...)
	replay.Serve(t, "ALPACA")
	return New(transport.New(true), alpacatest.Secret)
}

func recorded(t *testing.T, name string) *Provider {
	content := shareddata.Read(t, "payloads", "alpaca", name)
	return serve(t, markettest.Replay{Reply: markettest.Always(content), Frames: content})
}

func TestAMissingOrWrongKeySaysWhatToDo(t *testing.T) {
	alpacatest.NewAt(t, time.Now).Setenv(t)
	for _, secret := range []Secret{
		func(context.Context, string) (string, error) { return "", errors.New("not set") },
		func(context.Context, string) (string, error) { return "", nil },
		func(context.Context, string) (string, error) { return "hunter2", nil },
	} {
		p := New(transport.New(true), secret)
		_, requestErr := p.Describe(t.Context(), "AAPL")
		_, streamErr := p.Connect(t.Context(), nil)
		for _, err := range []error{requestErr, streamErr} {
			if err == nil || !strings.Contains(err.Error(), "wick key set ALPACA_API_KEY_ID") || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v", err)
			}
		}
	}
}

func TestAStreamThatEchoesTheKeyDoesNotGiveItAway(t *testing.T) {
	frame := `[{"T":"error","code":400,"msg":"cannot use ` + alpacatest.KeyID + ":" + alpacatest.SecretKey + `"}]`
	stream, err := serve(t, markettest.Replay{Frames: []byte(frame)}).Connect(t.Context(), nil)
	for err == nil {
		_, err = stream.Read(nil)
	}
	if err == nil || !strings.Contains(err.Error(), "cannot use [hidden]:[hidden]") {
		t.Errorf("got %v", err)
	}
}

func TestTheKeyDoesNotFollowAStreamToAnotherHost(t *testing.T) {
	server := alpacatest.NewAt(t, time.Now)
	t.Setenv("WICK_ALPACA_URL", "")
	t.Setenv("WICK_ALPACA_WS_URL", server.WSURL)
	if _, err := New(transport.New(true), alpacatest.Secret).Connect(t.Context(), nil); err == nil || server.Connections() != 0 {
		t.Errorf("got %v with %d connections", err, server.Connections())
	}
}

func TestSymbolsPastTheTradeLimitMoveWithTheirBars(t *testing.T) {
	server := alpacatest.NewAt(t, func() time.Time { return time.Date(2026, time.September, 2, 15, 0, 0, 0, time.UTC) })
	server.Setenv(t)
	var topics []feed.Topic
	for i := range 99 {
		topics = append(topics, feed.Topic{Symbol: market.Symbol(fmt.Sprint("alpaca:S", i))})
	}
	stream, err := New(transport.New(true), alpacatest.Secret).Connect(t.Context(), append(topics, feed.Topic{Symbol: "alpaca:AAPL"}))
	if err != nil {
		t.Fatal(err)
	}
	server.WaitForSubscriber("bars AAPL")
	closed := server.CloseBar("AAPL", market.Minute)
	var updates []feed.Update
	for err == nil && len(updates) == 0 {
		updates, err = stream.Read(nil)
	}
	if len(updates) != 2 || updates[0].Bar != closed || updates[1].Kind != feed.KindTrade || updates[1].Price != closed.Close {
		t.Errorf("got %+v, %v", updates, err)
	}
}

func TestAnEmptyPageIsNotTheEnd(t *testing.T) {
	p := serve(t, markettest.Replay{Reply: func(r *http.Request) []byte {
		if r.FormValue("page_token") != "a+b=" {
			return []byte(`{"bars":null,"next_page_token":"a+b="}`)
		}
		return []byte(`{"bars":{"AAPL":[{"t":"2026-09-02T04:00:00Z","o":2,"h":4,"l":1,"c":3,"v":5}]},"next_page_token":null}`)
	}})
	page, err := p.Bars(t.Context(), feed.Request{Instrument: usStock("AAPL"), Interval: market.Day, Limit: 5})
	if err != nil || len(page.Bars) != 1 || !page.Last {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestRecordedBars(t *testing.T) {
	for file, first := range map[string]market.Bar{
		"bars_META_1Day_page1.json": {Time: 1654660800000, Open: 194.67, High: 202.03, Low: 194.41, Close: 196.64, Volume: 22211813},
		"bars_META_1Day_page2.json": {Time: 1654833600000, Open: 183.04, High: 183.1, Low: 175.02, Close: 175.57, Volume: 27398594},
	} {
		page, err := recorded(t, file).Bars(t.Context(), feed.Request{Instrument: usStock("META"), Interval: market.Day})
		if err != nil || len(page.Bars) != 2 || page.Bars[0] != first || page.Last || usStock("").BarStart(market.Day, first.Time) != first.Time {
			t.Errorf("%s: got %+v, %v", file, page, err)
		}
	}
	for file, request := range map[string]feed.Request{
		"bars_AMZN_15Min.json": {Instrument: usStock("AMZN"), Interval: market.Minutes15},
		"bars_multi_1Day.json": {Instrument: usStock("AAPL"), Interval: market.Day},
	} {
		_, rows, _ := bytes.Cut(shareddata.Read(t, "payloads", "alpaca", file), []byte(request.Instrument.Symbol.Name()))
		rows, _, _ = bytes.Cut(rows, []byte("]"))
		if page, err := recorded(t, file).Bars(t.Context(), request); err != nil || len(page.Bars) == 0 || len(page.Bars) != bytes.Count(rows, []byte("{")) {
			t.Errorf("%s: got %+v, %v", file, page, err)
		}
	}
}

func TestRecordedSnapshots(t *testing.T) {
	p := recorded(t, "snapshots.json")
	for name, reference := range map[string]float64{"AAPL": 131.46, "MSFT": 253.34} {
		if got, err := p.Ticker(t.Context(), usStock(name)); err != nil || got.Reference != reference || got.At.Year() != 2021 {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	if _, err := p.Describe(t.Context(), "INVALID"); !errors.Is(err, feed.ErrUnknownSymbol) {
		t.Errorf("got %v", err)
	}
}

func TestRecordedStreams(t *testing.T) {
	updates, _ := markettest.Drain(t, recorded(t, "ws_data_frames.jsonl"), "alpaca:AAPL", "alpaca:SPY")
	minute := market.Bar{Time: 1614021300000, Open: 388.985, High: 389.13, Low: 388.975, Close: 389.12, Volume: 49378}
	if want := []feed.Update{
		{Kind: feed.KindTrade, Symbol: "alpaca:AAPL", At: 1614009104208, Price: 126.55, Size: 1},
		{Kind: feed.KindBar, Symbol: "alpaca:SPY", At: 1614021359999, Interval: market.Minute, Bar: minute, Final: true},
	}; !slices.Equal(updates, want) {
		t.Errorf("got %+v", updates)
	}
	for frame := range bytes.Lines(shareddata.Read(t, "payloads", "alpaca", "ws_control_frames.jsonl")) {
		updates, err := markettest.Drain(t, serve(t, markettest.Replay{Frames: frame}), "alpaca:AAPL")
		if len(updates) > 0 || strings.Contains(err.Error(), "Alpaca refused the stream") != bytes.Contains(frame, []byte(`"error"`)) {
			t.Errorf("%s: got %v, %v", frame, updates, err)
		}
	}
}
