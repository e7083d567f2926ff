package views

import (
	"context"
	"runtime"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"github.com/godbus/dbus/v5"

	"wick/app"
)

// stayInTray makes closing the window hide it, if the trader asked for that. The toolkit needs this before it runs.
func (w *Window) stayInTray(ctx context.Context, fyneApp fyne.App) {
	if !w.Settings().Tray {
		return
	}
	tray, possible := fyneApp.(stillApp).App.(desktop.App)
	if !possible || !hasTray(ctx) {
		w.Notify(app.Notice{Text: "This desktop has no tray, so closing the window quits Wick and stops its alerts."})
		return
	}
	tray.SetSystemTrayMenu(fyne.NewMenu("Wick", fyne.NewMenuItem("Show Wick", w.Window.Show), fyne.NewMenuItem("Halt agents", w.ask("halt"))))
	w.Window.SetCloseIntercept(func() {
		w.remember()
		w.Window.Hide()
	})
}

// hasTray reports whether an icon would show. Without a session bus the toolkit's tray panics on quitting,
// and without a host for the icon a hidden window would be out of reach.
func hasTray(ctx context.Context) (hosted bool) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx)) // it closes with ctx
	return err == nil && bus.Auth(nil) == nil && bus.Hello() == nil &&
		bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&hosted) == nil && hosted
}
