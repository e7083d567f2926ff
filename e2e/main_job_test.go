//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/agent/llm/llmtest"
	"wick/charts"
	"wick/charts/paint"
	"wick/charts/raster"
	"wick/internal/market"
	"wick/internal/market/binance/binancetest"
	"wick/internal/store"
)

var screenshot = flag.String("screenshot", "", "save the main job's picture to this file")

// Parts of the window at its first size.
var (
	plot      = image.Rect(232, 130, 820, 520)
	priceAxis = image.Rect(900, 70, 906, 660)
	stepIcons = image.Rect(930, 110, 950, 560)
)

// lastPriceRow returns the top of the last price's tag, or 0.
func (s *screen) lastPriceRow() int {
	for _, shade := range []raster.Color{paint.Dark.Up, paint.Dark.Down} {
		if found := s.find(priceAxis, shade.NRGBA(), 0); len(found) > 0 {
			return found[0].Y
		}
	}
	return 0
}

// steps returns the rows of the chat's finished tool calls, by their green ticks.
func (s *screen) steps() (rows []int) {
	for _, at := range s.find(stepIcons, paint.Dark.Up.NRGBA(), 40) {
		if len(rows) == 0 || at.Y > rows[len(rows)-1]+15 {
			rows = append(rows, at.Y)
		}
	}
	return rows
}

func (s *screen) shows(shade raster.Color) bool { return len(s.find(plot, shade.NRGBA(), 6)) > 150 }

var chipBar = regexp.MustCompile(`"bar":\{"time":"([^"]+)","open":[\d.]+,"high":([\d.]+)`)

func TestTheMainJob(t *testing.T) {
	s, venue, model := newScreen(t, 1280, 720), binancetest.New(t), llmtest.New(t)
	model.RequireKey("sk-or-test")
	s.env = append(s.env, "WICK_BINANCE_URL="+venue.URL, "WICK_BINANCE_WS_URL="+venue.WSURL, "WICK_OPENROUTER_URL="+model.URL, "OPENROUTER_API_KEY=sk-or-test")
	for _, args := range []string{`{"command":"watch","args":{"symbols":"binance:BTC/USDT binance:ETH/USDT binance:PEPE/USDT"}}`, `{"command":"add_indicator","args":{"indicator":"rsi"}}`} {
		if output, err := s.command("tool", "run_chart_command", args).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	first := s.open("binance:BTC/USDT")

	// Bars arrive over the WebSocket and the chart moves.
	venue.WaitForSubscriber("btcusdt@kline_1h")
	s.until("the candles", func() bool { return s.lastPriceRow() > 0 && s.saved().Chart().Symbol == "binance:BTC/USDT" })
	bars, before := venue.Bars("BTCUSDT", market.Hour), s.lastPriceRow()
	instrument := market.Instrument{Digits: 2}
	venue.PushPrice("BTCUSDT", instrument.Round(bars[len(bars)-1].Close*1.004))
	s.until("the last price to rise", func() bool { return s.lastPriceRow() > 0 && s.lastPriceRow() < before })

	// A right-click adds a chip. Its item is the first of the menu.
	spot := image.Pt(640, 200)
	s.click(spot, 3)
	s.until("the menu", func() bool { return len(s.find(plot, raster.RGB(0x232a39).NRGBA(), 0)) > 2000 })
	s.click(spot.Add(image.Pt(30, 16)), 1)
	s.until("the chip", func() bool {
		draft, _ := store.Peek(t.Context(), s.home, "chat") // retried until it is there
		return strings.Contains(string(draft), `"variable":"bar"`)
	})

	// The model knows the bar only from the chip, and streams two tool calls.
	const message = "add the 21 EMA and mark this bar's high"
	chip := func(request llmtest.Request) (at, high string) {
		if match := chipBar.FindStringSubmatch(request.Messages[1].Content); match != nil {
			return match[1], match[2]
		}
		return "", "0"
	}
	model.Reply(llmtest.Func(func(request llmtest.Request) llmtest.Response {
		_, high := chip(request)
		return llmtest.Calls("", llmtest.Call{Name: "draw_indicator", Arguments: `{"indicator":"ema(21)"}`},
			llmtest.Call{Name: "draw_on_chart", Arguments: `{"kind":"horizontal_line","label":"Bar high","price":` + high + `}`})
	}), llmtest.Func(func(request llmtest.Request) llmtest.Response {
		_, high := chip(request)
		price, _ := strconv.ParseFloat(high, 64) // checked below
		return llmtest.Text(fmt.Sprintf("I added the **21 EMA** and marked this bar's high at %s. A close through that line would show whether it still holds.", instrument.Format(price)))
	}), llmtest.Text("EMA and bar high"))
	s.xdotool("type", "--delay", 4, message)
	s.xdotool("key", "Return")
	s.until("both drawings", func() bool {
		return len(s.steps()) == 2 && len(model.Requests()) == 3 && s.shows(paint.Dark.Highlight()) && s.shows(paint.Dark.Accent()) && len(s.saved().Drawings) == 1
	})

	request := model.Requests()[0]
	at, _ := chip(request)
	clicked := slices.IndexFunc(bars, func(bar market.Bar) bool { return market.Stamp(bar.Time) == at })
	if clicked < 0 || !strings.HasSuffix(request.Last().Content, message) {
		t.Fatalf("the model was sent:\n%s", request.Last().Content)
	}
	line := s.saved().DrawingsOn("binance:BTC/USDT")[0]
	if line.Kind != charts.HorizontalLine || line.Points[0].Price != bars[clicked].High {
		t.Errorf("drew %+v, and the venue's high is %v", line, bars[clicked].High)
	}
	if *screenshot != "" {
		s.click(spot.Add(image.Pt(-250, 150)), 3)
		time.Sleep(time.Second)
		s.save(*screenshot)
		s.click(image.Pt(100, 600), 1)
	}

	// Undo on the first row removes the EMA alone.
	s.click(image.Pt(1243, s.steps()[0]+4), 1)
	s.until("the EMA to go", func() bool { return !s.shows(paint.Dark.Highlight()) && len(s.steps()) == 1 })

	// A command hands its work to the window, and a second start only brings that forward.
	if output, err := s.command("tool", "get_chart_state").CombinedOutput(); err != nil || !strings.Contains(string(output), line.ID) {
		t.Errorf("a command beside the window got %v: %s", err, output)
	}
	if output, err := s.command().CombinedOutput(); err != nil || !strings.Contains(string(output), "already open") {
		t.Errorf("a second start got %v: %s", err, output)
	}

	// A restart restores the rest: the line, and the chat with one step done and one undone.
	if err := stop(first); err != nil {
		t.Fatal(err)
	}
	s.until("the window to close", func() bool { return s.lastPriceRow() == 0 })
	s.open()
	s.until("the restored window", func() bool { return s.shows(paint.Dark.Accent()) && len(s.steps()) == 1 })
	if restored := s.saved(); s.shows(paint.Dark.Highlight()) || len(restored.Chart().Indicators) != 1 || restored.Drawings[line.ID].Points[0] != line.Points[0] {
		t.Errorf("restored %+v", restored.State)
	}
}
