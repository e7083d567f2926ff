//go:build linux

// Package e2e runs the built program in a real window, under Xvfb, with xdotool for mouse and keyboard.
package e2e

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"wick/charts"
	"wick/internal/store"
)

var installed = flag.String("program", "", "test this installed program instead of building one")

// built compiles the program once, with the real window driver.
var built = sync.OnceValues(func() (string, error) {
	if *installed != "" {
		return *installed, nil
	}
	path, _ := filepath.Abs(filepath.Join("..", "bin", "wick-e2e"))
	if output, err := exec.Command("go", "build", "-o", path, "wick").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

// screen is a display of its own, with a data folder.
type screen struct {
	testing.TB
	program, display, frames, home string
	env                            []string
}

func newScreen(t testing.TB, width, height int) *screen {
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("%v; \"make test\" installs it", err)
		}
	}
	program, err := built()
	if err != nil {
		t.Fatal(err)
	}
	s := &screen{TB: t, program: program, frames: t.TempDir(), home: t.TempDir()}
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", s.frames, "-screen", "0", fmt.Sprintf("%dx%dx24", width, height))
	output, _ := server.StdoutPipe() // fails only on a command that has started
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stop(server) })
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	s.display = ":" + strings.TrimSpace(number)
	// No session bus, so that nobody's real keyring is asked.
	s.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "DISPLAY=" + s.display, "WICK_HOME=" + s.home,
		"LANG=en_US.UTF-8", "TZ=UTC", "FYNE_SCALE=1", "DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(s.frames, "no-bus"),
	}
	return s
}

func stop(process *exec.Cmd) error {
	if process.ProcessState != nil {
		return nil
	}
	_ = process.Process.Signal(syscall.SIGTERM) // it may have ended already
	return process.Wait()
}

func (s *screen) command(args ...string) *exec.Cmd {
	process := exec.Command(s.program, append([]string{"--offline"}, args...)...)
	process.Env = s.env
	return process
}

func (s *screen) start(args ...string) *exec.Cmd {
	process := s.command(args...)
	var output bytes.Buffer
	process.Stderr = &output
	if err := process.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() {
		if err := stop(process); err != nil || output.Len() > 0 {
			s.Errorf("wick ended with %v:\n%s", err, &output)
		}
	})
	return process
}

// open starts the program and gives its window the keyboard, as a window manager would.
func (s *screen) open(args ...string) *exec.Cmd {
	process := s.start(args...)
	s.until("the window", func() bool {
		search := exec.Command("xdotool", "search", "--onlyvisible", "--name", "Wick", "windowfocus")
		search.Env = s.env
		return search.Run() == nil
	})
	return process
}

func (s *screen) xdotool(args ...any) {
	s.Helper()
	command := exec.Command("xdotool")
	for _, arg := range args {
		command.Args = append(command.Args, fmt.Sprint(arg))
	}
	command.Env = s.env
	if output, err := command.CombinedOutput(); err != nil {
		s.Fatalf("%v: %v %s", command.Args, err, output)
	}
}

func (s *screen) click(at image.Point, button int) {
	s.xdotool("mousemove", at.X, at.Y, "sleep", 0.2, "click", button)
}

// xwdHeader starts the file in which Xvfb keeps the frame buffer.
type xwdHeader struct {
	Size          uint32
	_             [3]uint32
	Width, Height uint32
	_             [13]uint32
	Colours       uint32
}

func (h xwdHeader) offsetOf(pixel image.Point) int {
	return int(h.Size+12*h.Colours) + 4*(pixel.Y*int(h.Width)+pixel.X)
}

// picture reads the frame buffer.
func (s *screen) picture() *image.RGBA {
	dump, err := os.ReadFile(filepath.Join(s.frames, "Xvfb_screen0"))
	if err != nil {
		s.Fatal(err)
	}
	var header xwdHeader
	if _, err := binary.Decode(dump, binary.BigEndian, &header); err != nil {
		s.Fatal(err)
	}
	picture, pixels := image.NewRGBA(image.Rect(0, 0, int(header.Width), int(header.Height))), dump[header.offsetOf(image.Point{}):]
	for i := 0; i < len(picture.Pix); i += 4 {
		picture.Pix[i], picture.Pix[i+1], picture.Pix[i+2], picture.Pix[i+3] = pixels[i+2], pixels[i+1], pixels[i], 0xff
	}
	return picture
}

// find returns the pixels of an area that are close to a colour, row by row.
func (s *screen) find(area image.Rectangle, want color.NRGBA, tolerance uint8) (found []image.Point) {
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= tolerance }
	picture := s.picture()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if got := picture.RGBAAt(x, y); near(got.R, want.R) && near(got.G, want.G) && near(got.B, want.B) {
				found = append(found, image.Pt(x, y))
			}
		}
	}
	return found
}

func (s *screen) save(path string) {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, s.picture()); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, encoded.Bytes(), 0o644); err != nil {
		s.Fatal(err)
	}
}

func (s *screen) until(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			path := filepath.Join(os.TempDir(), "wick-failure.png")
			s.save(path)
			s.Fatalf("gave up waiting for %s; the screen is in %s", what, path)
		}
	}
}

// saved returns the workspace as it is on disk.
func (s *screen) saved() *charts.Snapshot {
	encoded, _ := store.Peek(s.Context(), s.home, "workspace") // the first one may not be written yet
	workspace, err := charts.OpenWorkspace(encoded, nil)
	if err != nil {
		return charts.NewWorkspace(charts.NewState("none:"), nil).Snapshot()
	}
	return workspace.Snapshot()
}
