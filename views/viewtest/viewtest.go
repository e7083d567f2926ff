// Package viewtest runs the whole window on Fyne's software driver, for tests.
//
// That driver runs fyne.Do on the caller's goroutine, which would hide races.
// Here the test's goroutine is the UI thread, and runs queued work while it waits.
package viewtest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"github.com/zalando/go-keyring"

	"wick/agent"
	"wick/agent/llm/llmtest"
	"wick/app"
	"wick/app/cli"
	"wick/views"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/markdown"
)

// UI is an open window on an offline desk, with a scripted model.
type UI struct {
	*views.Window
	T     testing.TB
	Model *llmtest.Server
	queue chan func()
	now   func() time.Time
}

// Open starts on an empty data folder, and waits for the simulated chart.
func Open(t testing.TB) *UI { return OpenAt(t, time.Now()) }

// OpenAt is Open with the clock running from another time.
func OpenAt(t testing.TB, start time.Time) *UI {
	ahead := time.Until(start)
	return OpenOn(t, func() time.Time { return time.Now().Add(ahead) })
}

// OpenOn is Open on any clock. Each prepare is given the desk before its window opens.
func OpenOn(t testing.TB, now func() time.Time, prepare ...func(*app.Desk)) *UI {
	keyring.MockInit()
	ui := &UI{T: t, Model: llmtest.New(t), now: now}
	t.Setenv("WICK_OPENROUTER_URL", ui.Model.URL)
	t.Setenv("OPENROUTER_API_KEY", "sk-or-test")
	test.NewTempApp(t).Settings().SetTheme(look.Theme("dark"))
	ui.start(t.TempDir(), prepare...)
	t.Cleanup(ui.stop)
	return ui
}

func (ui *UI) start(folder string, prepare ...func(*app.Desk)) {
	desk, err := app.Open(app.Options{Folder: folder, Offline: true, Now: ui.now})
	ui.Check(err)
	ui.Check(desk.Own(ui.T.Context(), agent.SessionOptions{Attended: true}))
	for _, step := range prepare {
		step(desk)
	}
	saved, err := views.Restore(ui.T.Context(), desk)
	ui.Check(err)
	queue := make(chan func(), 4096)
	ui.queue, ui.Window = queue, views.NewWindow(desk, test.NewWindow(nil), func(work func()) { queue <- work }, saved)
	ui.Launch(cli.Launch{})
	ui.AwaitChart()
}

func (ui *UI) stop() {
	ui.Stop()
	ui.Check(ui.Close())
	ui.Window.Window.Close()
}

// Restart closes the window and opens it again on the same folder.
func (ui *UI) Restart() { ui.RestartAfter(func() {}) }

// RestartAfter is Restart, with something that happens while the window is closed.
func (ui *UI) RestartAfter(meanwhile func()) {
	ui.Sync()
	ui.stop()
	meanwhile()
	ui.start(ui.Folder)
}

// Check fails the test on an error.
func (ui *UI) Check(err error) {
	ui.T.Helper()
	if err != nil {
		ui.T.Fatal(err)
	}
}

// Until runs the UI thread's work until a condition holds.
func (ui *UI) Until(what string, holds func() bool) {
	ui.T.Helper()
	for deadline := time.After(20 * time.Second); !holds(); {
		select {
		case work := <-ui.queue:
			work()
		case <-time.After(5 * time.Millisecond):
		case <-deadline:
			ui.T.Fatalf("gave up waiting for %s; the window shows:\n%s", what, ui.Words())
		}
	}
}

// AwaitChart waits until the active chart has caught up with the workspace, and paints it.
func (ui *UI) AwaitChart() {
	ui.T.Helper()
	ui.Until("the chart", ui.caughtUp)
	ui.Sync()
	ui.Grid.Active().PaintNow()
}

// top returns what has the trader's attention: the top sheet or menu, or else the content.
func (ui *UI) top() fyne.CanvasObject {
	if overlay := ui.Canvas().Overlays().Top(); overlay != nil {
		return overlay
	}
	return ui.Canvas().Content()
}

// walk visits what is visible below an object, with the tappable things that each lies in.
func walk(object fyne.CanvasObject, in fyne.Tappable, visit func(fyne.CanvasObject, fyne.Tappable)) {
	if !object.Visible() {
		return
	}
	if tappable, is := object.(fyne.Tappable); is {
		in = tappable
	}
	visit(object, in)
	var children []fyne.CanvasObject
	switch parent := object.(type) {
	case *fyne.Container:
		children = parent.Objects
	case interface{ Body() fyne.CanvasObject }: // its renderer may have only shapes
		children = []fyne.CanvasObject{parent.Body()}
	case fyne.Widget:
		children = test.WidgetRenderer(parent).Objects()
	}
	for _, child := range children {
		walk(child, in, visit)
	}
}

func wordsOf(object fyne.CanvasObject) string {
	switch object := object.(type) {
	case *kit.Text:
		return object.String()
	case *markdown.View:
		return object.Text()
	case *kit.Button:
		return object.Name()
	}
	return ""
}

// Words returns all the text that is in front.
func (ui *UI) Words() string {
	var words []string
	walk(ui.top(), nil, func(object fyne.CanvasObject, _ fyne.Tappable) {
		if text := wordsOf(object); text != "" {
			words = append(words, text)
		}
	})
	return strings.Join(words, "\n")
}

// See waits until some text is in front.
func (ui *UI) See(text string) {
	ui.T.Helper()
	ui.Until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(ui.Words(), text) })
}

// Tap waits for something in front whose text starts with label, and taps the last such.
func (ui *UI) Tap(label string) {
	ui.T.Helper()
	ui.find(label).Tapped(&fyne.PointEvent{})
}

// RightClick is Tap with the other button.
func (ui *UI) RightClick(label string) {
	ui.T.Helper()
	ui.find(label).(fyne.SecondaryTappable).TappedSecondary(&fyne.PointEvent{})
}

func (ui *UI) find(label string) (target fyne.Tappable) {
	ui.T.Helper()
	ui.Until(fmt.Sprintf("a %q to tap", label), func() bool {
		walk(ui.top(), nil, func(object fyne.CanvasObject, in fyne.Tappable) {
			if _, isSheet := in.(*kit.Sheet); strings.HasPrefix(wordsOf(object), label) && in != nil && !isSheet && reflect.TypeOf(in) != reflect.TypeFor[*markdown.View]() {
				target = in
			}
		})
		return target != nil
	})
	return target
}

// All returns the things of one type that are in front.
func All[T fyne.CanvasObject](ui *UI) (found []T) {
	walk(ui.top(), nil, func(object fyne.CanvasObject, _ fyne.Tappable) {
		if match, is := object.(T); is {
			found = append(found, match)
		}
	})
	return found
}

// Type types text wherever the keyboard is.
func (ui *UI) Type(text string) {
	for _, letter := range text {
		if focused := ui.Canvas().Focused(); focused != nil {
			focused.TypedRune(letter)
		} else {
			ui.Canvas().OnTypedRune()(letter)
		}
	}
}

// Press presses a key wherever the keyboard is.
func (ui *UI) Press(key fyne.KeyName) {
	if focused := ui.Canvas().Focused(); focused != nil {
		focused.TypedKey(&fyne.KeyEvent{Name: key})
	} else {
		ui.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
	}
}

// Send types a message in the chat and presses Enter.
func (ui *UI) Send(message string) {
	ui.Chat.Focus()
	ui.Type(message)
	ui.Press(fyne.KeyReturn)
}
