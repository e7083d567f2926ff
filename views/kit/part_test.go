package kit

import (
	"reflect"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"
	"pgregory.net/rapid"

	_ "wick/internal/seeded"
	"wick/views/look"
)

// specimen is a Pressable with one of each part, in a window of its own.
type specimen struct {
	Pressable
	name, price *Text
	icon        *Icon
	window      fyne.Window
}

func newSpecimen(init func(*Pressable, fyne.Widget, float32, fyne.CanvasObject, func())) *specimen {
	s := &specimen{name: Label("BTC/USDT").Shrinkable(), price: Label("1.00"), icon: NewIcon("down", look.Muted, 14)}
	init(&s.Pressable, s, 5, Pad(9, 5, Column(2, Row(4, Grow(s.name), s.price, s.icon), Rule())), nil)
	s.window = test.NewWindow(Bounded(0, 0, s))
	s.window.Resize(fyne.NewSize(160, 50))
	return s
}

func TestAFlatPressableLooksLikeANestedOneAfterAnyChanges(t *testing.T) {
	settings := test.NewTempApp(t).Settings()
	settings.SetTheme(look.Theme("dark"))
	rapid.Check(t, func(r *rapid.T) {
		flat, nested := newSpecimen((*Pressable).InitFlat), newSpecimen((*Pressable).Init)
		defer flat.window.Close()
		defer nested.window.Close()
		for range rapid.IntRange(0, 6).Draw(r, "changes") {
			text, on := rapid.StringMatching(`[A-Z0-9]{0,14}`).Draw(r, "text"), rapid.Bool().Draw(r, "on")
			tone := rapid.SampledFrom([]look.Tone{look.Good, look.Raised, look.None}).Draw(r, "tone")
			change := rapid.SampledFrom([]func(*specimen){
				func(s *specimen) { s.name.Set(text) },
				func(s *specimen) { s.price.In(tone).Set(text) },
				func(s *specimen) { s.icon.Set("up", tone) },
				func(s *specimen) { Show(s.icon, on) },
				func(s *specimen) { Show(s.highlight, on) },
				func(s *specimen) { s.SetTones(tone, look.None) },
				func(s *specimen) { s.window.Resize(fyne.NewSize(float32(120+9*len(text)), 50)) },
			}).Draw(r, "change")
			change(flat)
			change(nested)
			nested.Relayout() // a flat one does that by itself
		}
		if !reflect.DeepEqual(flat.window.Canvas().Capture(), nested.window.Canvas().Capture()) {
			r.Fatal("the two differ")
		}
	})
}

func TestAButtonGivesFyneOnlyItsShapes(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(look.Theme("dark"))
	button := NewButton(Flat, "Buy", nil)
	button.Resize(button.MinSize())
	if shapes := test.WidgetRenderer(button).Objects(); len(shapes) != 1 || shapes[0].(*canvas.Text).Text != "Buy" {
		t.Errorf("it gives %#v", shapes)
	}
}

// movable counts the moves that would each ask for a frame.
type movable struct {
	canvas.Rectangle
	moves int
}

func (m *movable) Move(fyne.Position) { m.moves++ }

func TestAScrollAsksForNoSecondFrameAfterItsContentGrew(t *testing.T) {
	test.NewTempApp(t)
	content := &movable{}
	scroll := Scrolled(content)
	scroll.Resize(fyne.NewSize(100, 100))
	content.SetMinSize(fyne.NewSize(0, 300))
	Rescroll(scroll)
	before := content.moves
	if test.WidgetRenderer(scroll).Layout(scroll.Size()); content.moves != before {
		t.Error("the layout that Fyne does during the frame moved the content again")
	}
	content.SetMinSize(fyne.NewSize(0, 500))
	if test.WidgetRenderer(scroll).Layout(scroll.Size()); content.Size().Height != 500 {
		t.Errorf("content that grew without Rescroll is %v high", content.Size().Height)
	}
}
