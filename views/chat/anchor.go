package chat

import (
	"slices"

	"fyne.io/fyne/v2"

	"wick/views/kit"
)

// anchor is the layout around the transcript. When its room changes and the text wraps anew, it keeps the reader's place.
type anchor struct{ transcript *transcript }

func (a anchor) MinSize([]fyne.CanvasObject) fyne.Size { return a.transcript.scroll.MinSize() }

func (a anchor) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	t := a.transcript
	if size == t.scroll.Size() {
		return
	}
	following, top := t.atBottom(), t.scroll.Offset.Y
	read := slices.IndexFunc(t.turns, func(turn *turnView) bool { return turn.shelf.Position().Y+turn.shelf.Size().Height > top })
	var share float32 // of that turn, above the top
	if read >= 0 {
		share = (top - t.turns[read].shelf.Position().Y) / max(t.turns[read].shelf.Size().Height, 1)
	}
	t.scroll.Resize(size)
	if kit.Rescroll(t.scroll); following {
		t.scroll.ScrollToBottom()
	} else if read >= 0 {
		shelf := t.turns[read].shelf
		t.scroll.ScrollToOffset(fyne.NewPos(0, float32(int(shelf.Position().Y+share*shelf.Size().Height+0.5))))
	}
	t.shelve()
}

func (t *transcript) atBottom() bool {
	return t.scroll.Offset.Y >= t.scroll.Content.Size().Height-t.scroll.Size().Height-24
}
