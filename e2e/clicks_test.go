//go:build linux

package e2e

import (
	"bytes"
	"encoding/binary"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wick/app/apptest"
)

// BenchmarkClicks runs from a key or click to the first pixels of its answer, with a million bars on the chart.
// Unlike the sweep it includes the painting. Run it with -benchtime 9x.
func BenchmarkClicks(b *testing.B) {
	s := newScreen(b, 1280, 720)
	s.chartWalk(1_000_000)
	s.open()
	s.until("the candles", func() bool { return s.lastPriceRow() > 0 })
	toolbar, message, dock := image.Rect(200, 26, 700, 27), image.Rect(200, 708, 600, 709), image.Rect(240, 467, 900, 468)
	const escape, fold = "key Escape", "mousemove 894 486 click 1"
	for _, c := range []struct {
		name, before, do, undo string
		watched                image.Rectangle
	}{
		{"palette", "", "key ctrl+k", escape, toolbar},
		{"search", "", "key ctrl+f", escape, toolbar},
		{"indicators", "", "key ctrl+i", escape, toolbar},
		{"settings", "", "key ctrl+comma", escape, toolbar},
		{"ticket", "", "key ctrl+t", escape, toolbar},
		{"replay", "", "key ctrl+r", escape, toolbar},
		{"manual", "", "key ctrl+slash", escape, toolbar},
		{"chart-menu", "mousemove 400 200", "click 3", escape, image.Rect(410, 230, 420, 231)},
		{"backtest-tab", "mousemove 838 676", "click 1", fold, dock},
		{"interval", "mousemove 252 43", "click 1", "key ctrl+z", image.Rect(236, 33, 268, 34)},
		{"theme", "mousemove 107 12 click 1 sleep 0.3 mousemove 140 338 sleep 4", "click 1", "key ctrl+z", message},
	} {
		b.Run(c.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				s.script("sleep 0.7 " + c.before + " sleep 0.7")
				times = append(times, s.untilChanged(c.watched, func() { s.script(strings.Replace(c.do, " ", " --delay 0 ", 1)) }))
				s.script("sleep 0.7 " + c.undo)
			}
			b.ReportMetric(times[0].Seconds()*1e3, "ms-first")
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1e3, "ms-median")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func (s *screen) script(words string) {
	var args []any
	for word := range strings.FieldsSeq(words) {
		args = append(args, word)
	}
	s.xdotool(args...)
}

// untilChanged returns how long after an act a stretch of one row of pixels changes. It reads only that, so as not to slow the window.
func (s *screen) untilChanged(row image.Rectangle, act func()) time.Duration {
	frames, err := os.Open(filepath.Join(s.frames, "Xvfb_screen0"))
	apptest.Must(s, err)
	defer func() { apptest.Must(s, frames.Close()) }()
	var header xwdHeader
	apptest.Must(s, binary.Read(frames, binary.BigEndian, &header))
	read := func() []byte {
		pixels := make([]byte, 4*row.Dx())
		_, err := frames.ReadAt(pixels, int64(header.offsetOf(row.Min)))
		apptest.Must(s, err)
		return pixels
	}
	before := read()
	act()
	acted := time.Now()
	for bytes.Equal(read(), before) {
		if time.Sleep(2 * time.Millisecond); time.Since(acted) > 5*time.Second {
			s.until("a change at "+row.String(), func() bool { return !bytes.Equal(read(), before) })
		}
	}
	return time.Since(acted)
}
