//go:build linux

package e2e

import (
	"syscall"
	"testing"
	"time"

	"wick/app/apptest"
)

func TestTheWindowPaintsAgainAfterASleep(t *testing.T) {
	s := newScreen(t, 1280, 720)
	s.env = append(s.env, "FYNE_CACHE=2s") // so that a short sleep outlasts it
	process := s.open()
	s.until("the candles", func() bool { return s.lastPriceRow() > 0 })
	// The sleep begins in the frame that a step of the pointer asks for, and lasts until Fyne's next sweep is due.
	s.xdotool("mousemove", 500, 300, "sleep", 1, "mousemove", 510, 310, "sleep", 0.018)
	apptest.Must(t, process.Process.Signal(syscall.SIGSTOP))
	time.Sleep(11 * time.Second)
	apptest.Must(t, process.Process.Signal(syscall.SIGCONT))
	time.Sleep(time.Second)
	before := s.picture()
	s.xdotool("mousemove", 252, 43, "click", 1)
	s.until("the click to show", func() bool { return s.picture().RGBAAt(240, 34) != before.RGBAAt(240, 34) })
}
