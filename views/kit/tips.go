package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"wick/views/look"
)

// tipLayer shows one tip at a time. It lies in the ordinary content, since a pop-up would take the keyboard.
type tipLayer struct {
	layer, card *fyne.Container
	text        *Text
	after       func(time.Duration, func())
	turn        int
}

var tips *tipLayer

// TipLayer returns the layer that shows tips, which goes on top of the window's content.
// After runs a function on the UI thread once a time has passed.
func TipLayer(after func(time.Duration, func())) fyne.CanvasObject {
	tips = &tipLayer{text: Label("").Sized(12).Wrapping(), after: after}
	tips.card = Hidden(Card(look.Raised, look.Outline, Pad(8, 4, tips.text)))
	tips.layer = container.NewWithoutLayout(tips.card)
	return Bounded(0, 0, tips.layer)
}

func (t *tipLayer) announce(tip string, at fyne.Position, size fyne.Size) {
	if t == nil || tip == "" {
		return
	}
	t.turn++
	turn := t.turn
	t.after(450*time.Millisecond, func() {
		if turn != t.turn {
			return
		}
		t.text.Set(tip)
		const widest, margins = 520, 16
		width := min(t.text.widthOf(tip), widest) + margins
		t.card.Resize(fyne.NewSize(width, t.card.Size().Height)) // the text wraps to this
		own, room := fyne.NewSize(width, t.card.MinSize().Height), t.layer.Size()
		at = at.Subtract(PositionOf(t.layer))
		y := at.Y + size.Height + 5
		if y+own.Height > room.Height {
			y = at.Y - own.Height - 5
		}
		Place(t.card, max(4, min(at.X, room.Width-own.Width-4)), y, own.Width, own.Height)
		t.card.Show()
		Relayout(t.card)
	})
}

func (t *tipLayer) hide() {
	if t != nil {
		t.turn++
		Show(t.card, false)
	}
}
