package cli_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"wick/app/apptest"
	"wick/internal/market"
	"wick/internal/market/binance/binancetest"
	"wick/internal/market/markettest"
)

const prices = "Date,Open,High,Low,Close,Volume\n" +
	"2024-03-14,0.000008,0.000009,0.000007,8.12e-6,10\n2024-03-15,1,3,1,2,20\n2024-03-18,2,5,2,4,30\n"

func rowsOf(t *testing.T, out string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	must(t, err)
	return rows
}

func TestBarsOfAFile(t *testing.T) {
	apptest.Isolate(t)
	folder := t.TempDir()
	path := write(t, folder, "my coin.csv", prices)
	out, messages := succeeds(t, "bars", path, "--indicator", "sma(2)", "--follow")
	apptest.Equal(t, "output", out, "time,open,high,low,close,volume,sma(2)\n2024-03-14T00:00:00Z,0.000008,0.000009,0.000007,0.00000812,10,\n"+
		"2024-03-15T00:00:00Z,1,3,1,2,20,1.00000406\n2024-03-18T00:00:00Z,2,5,2,4,30,3\n")
	_, kept, _ := strings.Cut(messages, "Kept as ")
	kept = strings.TrimSuffix(kept, ".\n")

	out, _ = succeeds(t, "bars", kept, "--last", "1", "--indicator", "sma(2)")
	apptest.Equal(t, "the last bar", fmt.Sprint(rowsOf(t, out)[1:]), "[[2024-03-18T00:00:00Z 2 5 2 4 30 3]]")
	out, _ = succeeds(t, "bars", kept, "--interval", "1w")
	contains(t, out, "2024-03-11T00:00:00Z,0.000008,3,0.000007,2,30\n")
	out, _ = succeeds(t, "bars", path, write(t, folder, "later.csv", "Date,Open,High,Low,Close,Volume\n2024-03-19,4,4,4,4,1\n2024-03-20,4,4,4,4,1\n"))
	apptest.Equal(t, "joined rows", len(rowsOf(t, out)), 6)

	fails(t, "no 1h bars", "bars", kept, "--interval", "1h")
	fails(t, "notes.txt", "bars", write(t, folder, "notes.txt", "Dear diary,\nnothing happened.\n"))
	doubtful := write(t, folder, "doubtful.csv", "date,close\n01/02/2024,1\n02/03/2024,2\n")
	fails(t, "--day-order", "bars", doubtful)
	out, _ = succeeds(t, "bars", doubtful, "--day-order", "day-first")
	contains(t, out, "2024-02-01T")
}

func TestBarsOfASymbolHaveSettledIndicators(t *testing.T) {
	apptest.Isolate(t)
	out, messages := succeeds(t, "bars", "demo:MICRO", "--interval", "1d", "--last", "3", "--indicator", "macd", "--indicator", "rsi")
	rows := rowsOf(t, out)
	apptest.Equal(t, "rows and columns", fmt.Sprint(len(rows), len(rows[0]), " ", rows[0][9]), "4 10 rsi(14)")
	lacks(t, out, ",,", ",\n", "e-")
	contains(t, messages, "simulated")
}

func TestBarsFromAVenueAreKeptForWhenItCannotBeReached(t *testing.T) {
	apptest.Isolate(t)
	venue := binancetest.New(t)
	venue.Setenv(t)
	live, _ := succeeds(t, "bars", "btcusdt", "--interval", "1d", "--last", "5")
	venue.Fail(451)
	fails(t, "Binance", "bars", "binance:ETH/USDT")
	t.Setenv("WICK_BINANCE_URL", "")
	cached, _ := succeeds(t, "bars", "btcusdt", "--interval", "1d", "--last", "5")
	apptest.Equal(t, "cached bars", cached, live)
}

type sharedText struct {
	sync.Mutex
	text strings.Builder
}

func (s *sharedText) Write(text []byte) (int, error) {
	s.Lock()
	defer s.Unlock()
	return s.text.Write(text)
}

func (s *sharedText) String() string {
	s.Lock()
	defer s.Unlock()
	return s.text.String()
}

func TestFollowPrintsEachBarOnceAcrossADroppedConnection(t *testing.T) {
	apptest.Isolate(t)
	venue := binancetest.New(t)
	venue.Setenv(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var out sharedText
	status := make(chan int)
	go func() {
		status <- execute(ctx, "", &out, io.Discard, "bars", "btcusdt", "--interval", "1d", "--last", "3", "--indicator", "obv", "--follow")
	}()
	closeBar := func() string {
		closed := venue.CloseBar("BTCUSDT", market.Day)
		next := market.Day.Add(closed.Time, 1)
		price := closed.Close + 10
		venue.PushBar("BTCUSDT", market.Day, market.Bar{Time: next, Open: price, High: price, Low: price, Close: price, Volume: 7}, false)
		return market.Stamp(closed.Time)
	}
	await := func(stamp string) {
		markettest.Eventually(t, "the bar of "+stamp, func() bool { return strings.Contains(out.String(), stamp) })
	}
	venue.WaitForSubscriber("kline")
	await(closeBar())
	venue.Mute(true)
	closeBar()
	missed := closeBar()
	venue.DropConnections()
	venue.Mute(false)
	await(missed)
	venue.WaitForSubscriber("kline")
	await(closeBar())
	interrupt()
	apptest.Equal(t, "status", <-status, 0)

	rows, held := rowsOf(t, out.String())[1:], venue.Bars("BTCUSDT", market.Day)
	apptest.Equal(t, "rows", len(rows), 6)
	for i, bar := range held[len(held)-1-len(rows) : len(held)-1] {
		apptest.Equal(t, "bar", rows[i][0]+" "+rows[i][4], market.Stamp(bar.Time)+" "+market.Number(bar.Close).String())
		obv, _ := strconv.ParseFloat(rows[i][6], 64)
		before, _ := strconv.ParseFloat(rows[max(i-1, 0)][6], 64)
		if i > 0 && math.Abs(math.Abs(obv-before)-bar.Volume) > 1e-3 {
			t.Errorf("OBV went from %v to %v on a volume of %v", before, obv, bar.Volume)
		}
	}
}

func TestRender(t *testing.T) {
	folder, _ := apptest.Isolate(t)
	path := filepath.Join(folder, "chart.png")
	for _, source := range []string{"demo:ALPHA", write(t, folder, "coin.csv", prices)} {
		succeeds(t, "render", source, "-o", path, "--size", "640x480", "--indicator", "rsi")
		content, err := os.ReadFile(path)
		must(t, err)
		picture, err := png.Decode(strings.NewReader(string(content)))
		must(t, err)
		apptest.Equal(t, "size", picture.Bounds().Max.String(), "(640,480)")
		colours := map[any]bool{}
		for x := range 640 {
			colours[picture.At(x, 200)] = true
		}
		apptest.Equal(t, "something is drawn", len(colours) > 2, true)
	}
	fails(t, "cannot write the picture", "render", "file:coin", "-o", filepath.Join(folder, "missing", "chart.png"))
}

// interrupter is a reader of the output who presses Ctrl+C at the first rows.
type interrupter struct {
	interrupt context.CancelFunc
	bytes     int
}

func (i *interrupter) Write(text []byte) (int, error) {
	i.interrupt()
	i.bytes += len(text)
	return len(text), nil
}

func TestAnInterruptEndsALongTable(t *testing.T) {
	apptest.Isolate(t)
	ctx, interrupt := context.WithCancel(t.Context())
	out := &interrupter{interrupt: interrupt}
	apptest.Equal(t, "status", execute(ctx, "", out, io.Discard, "bars", "demo:ALPHA", "--interval", "1m", "--last", "20000"), 130)
	apptest.Equal(t, "it stopped early", out.bytes < 100_000, true)
}
