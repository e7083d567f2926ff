package views

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"

	"wick/internal/console"
	"wick/views/kit"
)

var (
	errNoDisplay = errors.New("there is no display to open the window on; see wick --help for the commands that need none")
	errNoOpenGL  = errors.New("the window needs OpenGL 2.1, which this display does not offer; install or update the graphics driver " +
		"(Mesa, on Linux and in a virtual machine), or see wick --help for the commands that need no window")
)

// checkDisplay fails where it is plain, before anything is opened, that no window can show.
func checkDisplay() error {
	switch {
	case !canShowWindows:
		return errors.New("this build, made with -tags ci, has no window; see wick --help for its commands, or build without that tag")
	case runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "":
		return nil
	case os.Getenv("WAYLAND_DISPLAY") != "":
		return errors.New("the window needs XWayland, and DISPLAY is not set; turn XWayland on in your desktop's settings")
	}
	return errNoDisplay
}

// openWindow returns the window that is not shown yet. The toolkit panics if the display does not answer.
func openWindow(fyneApp fyne.App, title string) (window fyne.Window, err error) {
	defer func() {
		if cause := recover(); strings.HasPrefix(fmt.Sprint(cause), "NotInitialized") {
			err = fmt.Errorf("DISPLAY=%s does not answer, so %w", os.Getenv("DISPLAY"), errNoDisplay)
		} else if cause != nil {
			panic(cause)
		}
	}()
	window = fyneApp.NewWindow(title)
	askForFlatWindows()
	return window, nil
}

// showAndRun is the toolkit's ShowAndRun, which without OpenGL would run for ever and show nothing.
func showAndRun(fyneApp fyne.App, window fyne.Window) (err error) {
	// X11 takes the first title as the window's class, by which a desktop finds its launcher and icon.
	title := window.Title()
	window.SetTitle("Wick")
	window.Show()
	window.SetTitle(title)
	if native, is := window.(driver.NativeWindow); is {
		native.RunNative(func(handle any) {
			switch handle {
			case driver.X11WindowContext{}, driver.WindowsWindowContext{}, driver.MacWindowContext{}:
				err = errNoOpenGL
			}
		})
	}
	if err == nil {
		fyneApp.Run()
	} else if text := kit.Sentence(err.Error()); fromDesktop() && !console.Alert("Wick cannot start", text) {
		fyneApp.SendNotification(fyne.NewNotification("Wick cannot start", text))
	}
	return err
}
