//go:build linux

package e2e

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// countFrames counts how often a band across the middle of the screen changes, until done is closed.
func (s *screen) countFrames(done <-chan struct{}) (frames int) {
	file, err := os.Open(filepath.Join(s.frames, "Xvfb_screen0"))
	if err != nil {
		s.Error(err)
		return 0
	}
	defer func() { _ = file.Close() }() // only read from
	info, _ := file.Stat()              // it is open
	band, last := make([]byte, 16<<10), uint32(0)
	for tick := time.Tick(4 * time.Millisecond); ; {
		select {
		case <-done:
			return frames
		case <-tick:
		}
		if _, err := file.ReadAt(band, info.Size()/2); err != nil {
			s.Error(err)
		}
		if sum := crc32.ChecksumIEEE(band); sum != last {
			frames, last = frames+1, sum
		}
	}
}

// BenchmarkPresentedFrame drags the chart to and fro in a window of 1600x900, faster than frames can follow.
// It counts the frames that reach the screen, and all of the program's CPU time, the GL driver's included.
func BenchmarkPresentedFrame(b *testing.B) {
	for _, count := range []int{10_000, 100_000, 1_000_000} {
		for _, view := range []string{"pan", "panAll"} {
			b.Run(fmt.Sprint(view, "/", count), func(b *testing.B) {
				s := newScreen(b, 1600, 900)
				s.chartWalk(count)
				process := s.open()
				s.xdotool("search", "--onlyvisible", "--name", "Wick", "windowmove", "%1", 0, 0, "windowsize", "%1", 1600, 900, "sleep", 2)
				if view == "panAll" {
					s.zoomOut()
				}
				drag := []any{"mousemove", 500, 300, "mousedown", 1}
				for step := range 600 {
					drag = append(drag, "mousemove", 500+3*max(step%200-100, 100-step%200), 300, "sleep", 0.006)
				}
				for b.Loop() {
					done, counted := make(chan struct{}), make(chan int)
					go func() { counted <- s.countFrames(done) }()
					before, started := s.cpuSeconds(process), time.Now()
					s.xdotool(append(drag, "mouseup", 1)...)
					close(done)
					frames := float64(<-counted)
					b.ReportMetric(frames/time.Since(started).Seconds(), "frames/s")
					b.ReportMetric((s.cpuSeconds(process)-before)*1000/frames, "cpu-ms/frame")
				}
			})
		}
	}
}
