//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"wick/internal/market"
	"wick/internal/market/binance/binancetest"
)

func (s *screen) proc(process *exec.Cmd, file string) string {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", process.Process.Pid, file))
	if err != nil {
		s.Fatal(err)
	}
	return string(content)
}

func (s *screen) residentMB(process *exec.Cmd) float64 {
	kilobytes, _ := strconv.ParseFloat(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindStringSubmatch(s.proc(process, "status"))[1], 64)
	return kilobytes * 1024 / 1e6
}

func (s *screen) cpuSeconds(process *exec.Cmd) (seconds float64) {
	const ticksPerSecond = 100
	for _, field := range strings.Fields(s.proc(process, "stat"))[13:15] {
		ticks, _ := strconv.ParseFloat(field, 64)
		seconds += ticks / ticksPerSecond
	}
	return seconds
}

func (s *screen) tool(name, arguments string) {
	if output, err := s.command("tool", name, arguments).CombinedOutput(); err != nil {
		s.Fatalf("%v: %s", err, output)
	}
}

// chartWalk puts a file of so many bars on the chart, with three averages and an RSI.
func (s *screen) chartWalk(count int) {
	var text bytes.Buffer
	for i := range count {
		price := 100 + 20*math.Sin(float64(i)/5e4) + math.Sin(float64(i)/30)
		fmt.Fprintf(&text, "%d,%.2f,%.2f,%.2f,%.2f,%d\n", 1_600_000_020+60*i, price, price+0.3, price-0.2, price+0.1, 100+i%77)
	}
	path := filepath.Join(s.TempDir(), "walk.csv")
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		s.Fatal(err)
	}
	if output, err := s.command("ask", "/add_indicator rsi", "--chart", path).CombinedOutput(); err != nil {
		s.Fatalf("%v: %s", err, output)
	}
	for _, spec := range []string{"ema(20)", "ema(50)", "ema(200)"} {
		s.tool("draw_indicator", `{"indicator":"`+spec+`"}`)
	}
}

// zoomOut turns the wheel until a million bars are in sight.
func (s *screen) zoomOut() {
	s.xdotool("sleep", 1, "mousemove", 815, 300, "click", "--repeat", 70, "--delay", 30, 5, "sleep", 3)
}

// BenchmarkFirstFrame runs from the start of the process until the window shows candles.
func BenchmarkFirstFrame(b *testing.B) { firstFrames(b, newScreen(b, 1280, 720)) }

// BenchmarkFirstFrameWithSlowServers is the same with ten MCP servers that never answer.
func BenchmarkFirstFrameWithSlowServers(b *testing.B) {
	s, settings := newScreen(b, 1280, 720), ""
	for i := range 10 {
		settings += fmt.Sprintf("[mcp_servers.slow%d]\ncommand = 'sleep'\nargs = ['60']\n", i)
	}
	if err := os.WriteFile(filepath.Join(s.home, "settings.toml"), []byte(settings), 0o600); err != nil {
		b.Fatal(err)
	}
	firstFrames(b, s)
}

func firstFrames(b *testing.B, s *screen) {
	for b.Loop() {
		process := s.start()
		s.until("the candles", func() bool { return s.lastPriceRow() > 0 })
		b.StopTimer()
		_ = stop(process) // its cleanup reports a failure
		s.until("the window to close", func() bool { return s.lastPriceRow() == 0 })
		b.StartTimer()
	}
}

// BenchmarkIdle leaves the window alone on the simulated market, which ticks every two seconds, with the cursor in the message box.
func BenchmarkIdle(b *testing.B) {
	const span = 30 * time.Second
	s := newScreen(b, 1280, 720)
	process := s.open()
	s.xdotool("sleep", 2, "key", "ctrl+l", "sleep", 5)
	for b.Loop() {
		before := s.cpuSeconds(process)
		time.Sleep(span)
		b.ReportMetric((s.cpuSeconds(process)-before)/span.Seconds()*100, "%core")
	}
}

// BenchmarkMemory charts a file with four indicators, zooms out until all of it is in sight, and reads the resident memory.
func BenchmarkMemory(b *testing.B) {
	for _, count := range []int{10_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := newScreen(b, 1280, 720)
			s.chartWalk(count)
			process := s.open()
			for b.Loop() {
				s.zoomOut()
				b.ReportMetric(s.residentMB(process), "MB")
			}
		})
	}
}

// BenchmarkFlood streams 20,000 messages a second for a minute, and times how long a shortcut takes to show its sheet meanwhile.
func BenchmarkFlood(b *testing.B) {
	const rate, span = 20_000, time.Minute
	s, venue := newScreen(b, 1280, 720), binancetest.New(b)
	s.env = append(s.env, "WICK_BINANCE_URL="+venue.URL, "WICK_BINANCE_WS_URL="+venue.WSURL)
	process := s.open("binance:BTC/USDT")
	venue.WaitForSubscriber("btcusdt@kline_1h")
	s.until("the candles", func() bool { return s.lastPriceRow() > 0 })
	for b.Loop() {
		bars := venue.Bars("BTCUSDT", market.Hour)
		bar, started, sent := bars[len(bars)-1], time.Now(), make(chan int)
		go func() {
			count := 0
			for ; time.Since(started) < span; time.Sleep(time.Millisecond) {
				for ; count < int(time.Since(started).Seconds()*rate) && time.Since(started) < span; count++ {
					bar.Close, bar.Volume = math.Round(bar.Low+(bar.High-bar.Low)*float64(count%997)/997), bar.Volume+0.01
					venue.PushBar("BTCUSDT", market.Hour, bar, false)
				}
			}
			sent <- count
		}()
		var slowest time.Duration
		var early float64
		for time.Since(started) < span-2*time.Second {
			pressed := time.Now()
			s.xdotool("key", "ctrl+i")
			s.until("the sheet to dim the chart", func() bool { return s.lastPriceRow() == 0 })
			slowest = max(slowest, time.Since(pressed))
			s.xdotool("key", "Escape", "sleep", 1)
			if early == 0 && time.Since(started) > span/2 {
				early = s.residentMB(process)
			}
		}
		b.ReportMetric(float64(<-sent)/time.Since(started).Seconds(), "messages/s")
		b.ReportMetric(float64(slowest.Milliseconds()), "ms-slowest-sheet")
		b.ReportMetric(s.residentMB(process)-early, "MB-growth-2nd-half")
	}
}
